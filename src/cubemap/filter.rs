//! Filters that cross face edges: mips, blur and GGX prefiltering.

use anyhow::Result;
use glam::{DVec4, Vec2, Vec3, Vec4, vec2};
use rayon::prelude::*;

use super::{Cube, Map, face_direction, solid_angle_density, texel_center};
use crate::{
    job::Progress,
    picture::{Image, color::luminance},
};

/// Just past the chord of a right angle, where N·L ends.
const HEMISPHERE_REACH: f32 = 1.5;
/// A kernel that fills the hemisphere still varies over this chord, at its rim.
const WIDEST_KERNEL: f32 = 0.5;

pub fn level_count(size: usize) -> usize {
    size.ilog2() as usize + 1
}

/// The next mip, by a tent that reaches into the neighbouring faces. It has the same mean radiance.
pub fn halved(cube: &Cube) -> Cube {
    let size = (cube.size() / 2).max(1);
    // Bilinear taps, in halves of a new texel. Two give the weights 1 3 3 1; an odd size needs more to miss no texel.
    let offsets: &[f32] = if cube.size().is_multiple_of(2) {
        &[-0.75, 0.75]
    } else {
        &[-0.9, -0.3, 0.3, 0.9]
    };
    let tent = |face: usize, center: Vec2| {
        let mut sum = Vec4::ZERO;
        let mut weights = 0.0;
        for &down in offsets {
            for &across in offsets {
                let tap = center + vec2(across, down) / size as f32;
                let weight = solid_angle_density(tap);
                sum += cube.sample(face_direction(face, tap)) * weight;
                weights += weight;
            }
        }
        sum / weights
    };
    let mut half = Cube(std::array::from_fn(|face| {
        Image::from_fn(size, size, |x, y| {
            tent(face, texel_center(x as isize, y as isize, size))
        })
    }));
    // The tent counts a sun a little more or less according to where it lies, most of all in the smallest levels.
    let correction = (mean_radiance(cube) / mean_radiance(&half))
        .as_vec4()
        .with_w(1.0);
    let correction = Vec4::select(correction.is_finite_mask(), correction, Vec4::ONE);
    for face in &mut half.0 {
        face.pixels
            .par_iter_mut()
            .for_each(|pixel| *pixel *= correction);
    }
    half
}

/// Makes up for the blur of resampling and of a bilinear lookup. A texel stays within the range of
/// its neighbours, so that a lamp gets no dark ring.
pub fn sharpened(cube: &Cube) -> Cube {
    const AMOUNT: f32 = 0.8;
    let size = cube.size();
    Cube(std::array::from_fn(|face| {
        Image::from_fn(size, size, |x, y| {
            let at = |(dx, dy)| cube.texel(face, x as isize + dx, y as isize + dy);
            let own = at((0, 0));
            let round = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(at);
            let mean = round.iter().sum::<Vec4>() / 4.0;
            let least = round.into_iter().fold(own, Vec4::min);
            let most = round.into_iter().fold(own, Vec4::max);
            let sharp = (own + AMOUNT * (own - mean)).max(least).min(most);
            Vec4::from_array(std::array::from_fn(|channel| {
                drawn_in(sharp[channel], least[channel], most[channel])
            }))
        })
    }))
}

/// A lamp is so far above white that a texel which it barely covers shows as white too, and the lamp looks larger.
/// So a value on such a step, from `least` to `most`, is drawn toward the dark side.
fn drawn_in(value: f32, least: f32, most: f32) -> f32 {
    const STEP_OF_A_LAMP: f32 = 60.0;
    const MOST_BEND: f32 = 0.6;
    let step = most - least;
    let share = (value - least) / step.max(f32::MIN_POSITIVE);
    least + step * share.powf(1.0 + MOST_BEND * (step / STEP_OF_A_LAMP).min(1.0))
}

fn mean_radiance(cube: &Cube) -> DVec4 {
    let size = cube.size();
    let row_sums = |y: usize| {
        let mut energy = DVec4::ZERO;
        let mut solid_angle = 0.0;
        for x in 0..size {
            let weight = f64::from(solid_angle_density(texel_center(
                x as isize, y as isize, size,
            )));
            for face in &cube.0 {
                energy += face.at(x, y).as_dvec4() * weight;
                solid_angle += weight;
            }
        }
        (energy, solid_angle)
    };
    // Summed in order, so that the result does not depend on the threads.
    let (energies, solid_angles): (Vec<DVec4>, Vec<f64>) =
        (0..size).into_par_iter().map(row_sums).unzip();
    energies.iter().sum::<DVec4>() / solid_angles.iter().sum::<f64>()
}

pub fn mips(top: Cube) -> Vec<Cube> {
    std::iter::successors(Some(top), |cube| (cube.size() > 1).then(|| halved(cube))).collect()
}

/// Mips that hold GGX reflections, with perceptual roughness `level / last level`.
pub fn ggx_mips(top: Cube, progress: &Progress) -> Result<Vec<Cube>> {
    /// Even the narrowest lobe, that of the largest face's first mip, is wider than these texels.
    const LARGEST_TREE: usize = 1024;
    let size = top.size();
    let last = level_count(size) - 1;
    let top = Map::Cube(top);
    let tree_size = size.next_power_of_two().min(LARGEST_TREE);
    let tree = LightTree::new(&top, tree_size, &progress.span(0.0, 0.1))?;
    let Map::Cube(top) = top else {
        unreachable!("it was made a cube above")
    };
    let mut levels = vec![top];
    for level in 1..=last {
        let alpha = (level as f32 / last as f32).powi(2);
        // The GGX distribution times N·L, with the view along the normal (Karis 2013, "Real Shading in Unreal
        // Engine 4"). The half vector's squared cosine is 0.5 + 0.5 cos.
        let lobe =
            |cos: f32| cos.max(0.0) / ((0.5 + 0.5 * cos) * (alpha * alpha - 1.0) + 1.0).powi(2);
        // Each level has a quarter of the texels of the one before.
        let done = |level: usize| 1.0 - 0.9 * 0.25f32.powi(level as i32);
        let span = progress.span(done(level - 1), done(level));
        let width = (2.0 * alpha).min(WIDEST_KERNEL);
        levels.push(tree.convolve(size >> level, width, HEMISPHERE_REACH, lobe, &span)?);
    }
    Ok(levels)
}

/// What a white matt surface reflects when it faces each way: irradiance over π.
pub fn diffuse(map: &Map, rotation_deg: f32, progress: &Progress) -> Result<Cube> {
    /// It varies so slowly that more texels would add nothing.
    const SIZE: usize = 32;
    /// Fine enough that a sun keeps its direction.
    const TREE_SIZE: usize = 128;
    let turned = Map::Cube(map.to_cube(TREE_SIZE, rotation_deg, progress)?);
    let tree = LightTree::new(&turned, TREE_SIZE, progress)?;
    let lambert = |cos: f32| cos.max(0.0);
    tree.convolve(SIZE, WIDEST_KERNEL, HEMISPHERE_REACH, lambert, progress)
}

/// A Gaussian blur whose standard deviation is `radius_deg`, at no more resolution than the result needs.
pub fn blurred(map: &Map, radius_deg: f32, progress: &Progress) -> Result<Cube> {
    /// A face of 300 texels has about three to a degree, and so three to the radius.
    const SIZE_FOR_ONE_DEGREE: f32 = 300.0;
    let needed = (SIZE_FOR_ONE_DEGREE / radius_deg).clamp(32.0, 1024.0);
    let size = map.face_size().min(needed as usize);
    let tree = LightTree::new(map, size.next_power_of_two(), &progress.span(0.0, 0.3))?;
    // A kernel narrower than a texel could fall between texels.
    let sigma = radius_deg.to_radians().max(0.7 / size as f32);
    tree.convolve(
        size,
        2.0 * sigma,
        4.0 * sigma,
        |cos| ((cos - 1.0) / (sigma * sigma)).exp(),
        &progress.span(0.3, 1.0),
    )
}

/// A patch of the sphere, seen from afar as one light.
#[derive(Clone, Copy, Default)]
struct Patch {
    /// Radiance times solid angle.
    energy: Vec4,
    solid_angle: f32,
    /// Weighted by energy, so that a sun keeps its place in a large patch.
    bright_center: Vec3,
    center: Vec3,
}

/// A quadtree over each face. A convolution takes small patches near its peak and large ones in its tail, so it has
/// no sampling noise, and a cost that hardly grows with the width of the kernel.
struct LightTree {
    /// From 6 patches down to texels. The children of patch `i` are `4i..4i + 4`.
    levels: Vec<Vec<Patch>>,
}

/// A patch is split while its edge is more than this share of its distance, or of the kernel's width.
const OPENING: f32 = 0.35;

impl LightTree {
    fn new(map: &Map, size: usize, progress: &Progress) -> Result<Self> {
        let cube = map.to_cube(size, 0.0, progress)?;
        let even_bits = |code: usize| {
            (0..size.ilog2())
                .map(|bit| (code >> (2 * bit) & 1) << bit)
                .sum::<usize>()
        };
        let leaf = |index: usize| {
            // Texels are numbered along a Z curve, so that four in a row share a parent.
            let face = index / (size * size);
            let x = even_bits(index);
            let y = even_bits(index >> 1);
            let position = texel_center(x as isize, y as isize, size);
            let center = face_direction(face, position).normalize();
            let solid_angle = solid_angle_density(position) / (size * size) as f32;
            Patch {
                energy: cube.0[face].at(x, y) * solid_angle,
                solid_angle,
                bright_center: center,
                center,
            }
        };
        let mut levels = vec![(0..6 * size * size).map(leaf).collect::<Vec<_>>()];
        while let Some(finest) = levels.first().filter(|level| level.len() > 6) {
            levels.insert(0, finest.chunks(4).map(merge).collect());
        }
        Ok(Self { levels })
    }

    /// `kernel` takes the cosine of an angle. It varies over `width` and ends at `reach`, both chords of the sphere.
    fn convolve(
        &self,
        size: usize,
        width: f32,
        reach: f32,
        kernel: impl Fn(f32) -> f32 + Sync,
        progress: &Progress,
    ) -> Result<Cube> {
        let edge = |level: usize| 2.0 / (1 << level) as f32;
        let cos_of = |chord: f32| 1.0 - chord * chord / 2.0;
        // For each level, the cosine below which a patch is out of reach, and the one above which it is split.
        let bounds: Vec<_> = (0..self.levels.len())
            .map(|level| {
                let is_fine = level + 1 == self.levels.len() || edge(level) <= OPENING * width;
                let out_of_reach = cos_of(reach + edge(level));
                let split = if is_fine {
                    f32::INFINITY
                } else {
                    cos_of(edge(level) / OPENING)
                };
                (out_of_reach, split)
            })
            .collect();
        let mut faces = Vec::new();
        for face in 0..6 {
            progress.report(face as f32 / 6.0)?;
            faces.push(Image::from_fn(size, size, |x, y| {
                let direction =
                    face_direction(face, texel_center(x as isize, y as isize, size)).normalize();
                let mut total = (Vec4::ZERO, 0.0);
                self.gather(0, 0..6, direction, &bounds, &kernel, &mut total);
                total.0 / total.1
            }));
        }
        Ok(Cube(faces.try_into().expect("six faces")))
    }

    fn gather(
        &self,
        level: usize,
        patches: std::ops::Range<usize>,
        direction: Vec3,
        bounds: &[(f32, f32)],
        kernel: &impl Fn(f32) -> f32,
        total: &mut (Vec4, f32),
    ) {
        let (out_of_reach, split) = bounds[level];
        for (index, patch) in patches.clone().zip(&self.levels[level][patches]) {
            let cos = patch.center.dot(direction);
            if cos > split {
                self.gather(
                    level + 1,
                    4 * index..4 * index + 4,
                    direction,
                    bounds,
                    kernel,
                    total,
                );
            } else if cos > out_of_reach {
                total.0 += patch.energy * kernel(patch.bright_center.dot(direction).min(1.0));
                total.1 += patch.solid_angle * kernel(cos.min(1.0));
            }
        }
    }
}

fn merge(children: &[Patch]) -> Patch {
    let mut parent = Patch::default();
    for child in children {
        parent.energy += child.energy;
        parent.solid_angle += child.solid_angle;
        parent.center += child.center * child.solid_angle;
        parent.bright_center += child.bright_center * luminance(child.energy.truncate());
    }
    parent.center = parent.center.normalize();
    // Scaled first, since the square of a sun's energy may overflow.
    let scaled = parent.bright_center / parent.bright_center.abs().max_element();
    parent.bright_center = scaled.normalize_or(parent.center);
    parent
}
