//! Filters that cross face edges: mips, blur and GGX prefiltering.

use anyhow::Result;
use glam::{Vec3, Vec4, vec2};

use super::{Cube, Map, face_direction, solid_angle_density, texel_center};
use crate::{
    job::Progress,
    picture::{Image, color::luminance},
};

pub fn level_count(size: usize) -> usize {
    size.ilog2() as usize + 1
}

/// The next mip, by a tent that reaches into the neighbouring faces.
pub fn halved(cube: &Cube) -> Cube {
    let size = (cube.size() / 2).max(1);
    let reach = 0.75 / size as f32;
    Cube(std::array::from_fn(|face| {
        Image::from_fn(size, size, |x, y| {
            let center = texel_center(x as isize, y as isize, size);
            let taps = [
                vec2(-1.0, -1.0),
                vec2(1.0, -1.0),
                vec2(-1.0, 1.0),
                vec2(1.0, 1.0),
            ]
            .map(|to| center + to * reach);
            let sum: Vec4 = taps
                .iter()
                .map(|at| cube.sample(face_direction(face, *at)) * solid_angle_density(*at))
                .sum();
            sum / taps.into_iter().map(solid_angle_density).sum::<f32>()
        })
    }))
}

pub fn mips(top: Cube) -> Vec<Cube> {
    std::iter::successors(Some(top), |cube| (cube.size() > 1).then(|| halved(cube))).collect()
}

/// Mips that hold GGX reflections, with perceptual roughness `level / last level`.
pub fn ggx_mips(top: Cube, progress: &Progress) -> Result<Vec<Cube>> {
    let (size, last) = (top.size(), level_count(top.size()) - 1);
    let top = Map::Cube(top);
    let tree = LightTree::new(&top, size.next_power_of_two(), &progress.span(0.0, 0.1))?;
    let Map::Cube(top) = top else {
        unreachable!("it was made a cube above")
    };
    let mut levels = vec![top];
    for level in 1..=last {
        let alpha = (level as f32 / last as f32).powi(2);
        // The distribution times N·L, with the view along the normal.
        let lobe =
            |cos: f32| cos.max(0.0) / ((0.5 + 0.5 * cos) * (alpha * alpha - 1.0) + 1.0).powi(2);
        let done = |level: usize| 1.0 - 0.9 * 0.25f32.powi(level as i32);
        let span = progress.span(done(level - 1), done(level));
        levels.push(tree.convolve(size >> level, (2.0 * alpha).min(0.5), 1.5, lobe, &span)?);
    }
    Ok(levels)
}

/// A Gaussian blur whose standard deviation is `radius_deg`, at no more resolution than the result needs.
pub fn blurred(map: &Map, radius_deg: f32, progress: &Progress) -> Result<Cube> {
    let size = map
        .face_size()
        .min((300.0 / radius_deg).clamp(32.0, 1024.0) as usize);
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
            let (face, x, y) = (
                index / (size * size),
                even_bits(index),
                even_bits(index >> 1),
            );
            let position = texel_center(x as isize, y as isize, size);
            let (center, solid_angle) = (
                face_direction(face, position).normalize(),
                solid_angle_density(position),
            );
            let solid_angle = solid_angle / (size * size) as f32;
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
                (
                    cos_of(reach + edge(level)),
                    if is_fine {
                        2.0
                    } else {
                        cos_of(edge(level) / OPENING)
                    },
                )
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
    parent.bright_center = (parent.bright_center / parent.bright_center.abs().max_element())
        .normalize_or(parent.center);
    parent
}
