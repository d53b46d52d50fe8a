//! Which facets lie in each direction from the middle of a stone. With it a shader finds where a ray leaves in a few
//! lookups, however many facets there are. It depends on the shape alone.
//!
//! The upper and the lower half of all directions are each a square of cells. A cell holds the wall that fills most of
//! it, and the numbers of the next two. The numbered walls follow the cells. `facet_table.wgsl` is the reader.
//! A smooth stone and a cluster have tables of their own kinds, for `smooth_table.wgsl` and `crystal_table.wgsl`.

use std::collections::HashSet;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4, vec2, vec3};
use rayon::prelude::*;

use super::{Stone, bvh::Bvh, flat_normal, shapes::Crystals};
use crate::picture::Image;

/// Cells along the edge of each half, and the width of the texture.
const SIDE: usize = 64;
/// Two numbers below this fit exactly in one `f32`.
const MOST_WALLS: usize = 1 << 12;
/// A finer mesh keeps one triangle for each cell of a grid this wide, which leaves fewer than `MOST_WALLS`.
const THINNED_SIDE: usize = 45;
/// Normals within 0.3° of each other belong to one facet.
const SAME_FACET_COS: f32 = 0.999_986;
/// A cell also lists the walls this far outside it, in cells, so that an edge is known from both sides.
const MARGIN: f32 = 0.15;
const SAMPLES_PER_SIDE: usize = 7;
/// Keeps a flat mesh from dividing by zero.
const LEAST_SIZE: f32 = 1e-4;

pub struct FacetTable {
    /// Walls are measured from here. It is the mean of the vertices, which puts a girdle between the two halves.
    pub center: Vec3,
    /// The table's own space is the stone's, divided by this. The stone fills a cube there, so that a long or a flat
    /// one wastes no cells.
    pub half_size: Vec3,
    /// Of the stone's bottom and top, in the table's space.
    pub heights: Vec2,
    /// Rows of `SIDE`.
    texels: Vec<Vec4>,
}

impl FacetTable {
    pub fn new(stone: &Stone) -> Self {
        if let Some(crystals) = &stone.cluster {
            return Self::of_cluster(crystals);
        }
        let points = &stone.positions;
        let center = points.iter().sum::<Vec3>() / points.len() as f32;
        let offsets = || points.iter().map(|point| point - center);
        let low = offsets().fold(Vec3::splat(-LEAST_SIZE), Vec3::min);
        let high = offsets().fold(Vec3::splat(LEAST_SIZE), Vec3::max);
        let half_size = high.max(-low);
        let texels = match &stone.smooth_normals {
            Some(normals) => smooth_texels(stone, normals, center, half_size),
            None => faceted_texels(stone, center, half_size),
        };
        Self {
            center,
            half_size,
            heights: vec2(low.y, high.y) / half_size.y,
            texels,
        }
    }

    /// The table of the crystals' one shape, and then a row of the transforms from the cluster's space into that.
    fn of_cluster(crystals: &Crystals) -> Self {
        let mut table = Self::new(&crystals.shape);
        let table_from_shape = Affine3A::from_scale(table.half_size.recip())
            * Affine3A::from_translation(-table.center);
        let mut row = vec![Vec4::ZERO; SIDE];
        for (texels, placement) in row.chunks_mut(3).zip(&crystals.cluster_from_shape) {
            let rows = Mat4::from(table_from_shape * placement.inverse());
            texels.copy_from_slice(&[0, 1, 2].map(|index| rows.row(index)));
        }
        row[SIDE - 1].x = crystals.cluster_from_shape.len() as f32;
        table.texels.extend(row);
        Self {
            center: Vec3::ZERO,
            half_size: Vec3::ONE,
            ..table
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.texels.as_slice())
    }

    pub fn to_image(&self) -> Image {
        let rows = self.texels.len() / SIDE;
        Image::from_fn(SIDE, rows, |x, y| self.texels[y * SIDE + x])
    }
}

fn faceted_texels(stone: &Stone, center: Vec3, half_size: Vec3) -> Vec<Vec4> {
    let mut walls = walls_around(stone, center);
    walls.iter_mut().for_each(|wall| *wall *= half_size);
    let mut texels = vec![Vec4::ZERO; 2 * SIDE * SIDE];
    let numbers: Vec<_> = (0..walls.len()).collect();
    for (cells, up) in texels.chunks_mut(SIDE * SIDE).zip([1.0, -1.0]) {
        let half = Half { walls: &walls, up };
        half.fill(cells, 0, 0, SIDE, &numbers);
    }
    texels.extend(walls.iter().map(|wall| wall.extend(0.0)));
    texels.resize(texels.len().next_multiple_of(SIDE), Vec4::ZERO);
    texels
}

/// The wall that touches the stone at each node of a grid whose outer nodes lie on the two halves' common edge. The
/// -1 in `w` tells a shader that the table is of this kind.
fn smooth_texels(stone: &Stone, normals: &[[Vec3; 3]], center: Vec3, half_size: Vec3) -> Vec<Vec4> {
    /// Keeps a wall in a deep fold from cutting through the middle.
    const LEAST_REACH: f32 = 0.3;
    let corners: Vec<_> = stone.corners().collect();
    let (bvh, order) = Bvh::new(corners.len(), |index| corners[index], |_| None);
    let node = |index: usize| {
        let flat = vec2((index % SIDE) as f32, (index / SIDE % SIDE) as f32) * 2.0
            / (SIDE - 1) as f32
            - 1.0;
        let up = if index < SIDE * SIDE { 1.0 } else { -1.0 };
        // The nudge keeps the ray off the edges of a mesh that is laid out on the same axes.
        let toward = (vec3(flat.x, up * (1.0 - flat.abs().max_element()), flat.y) * half_size
            + vec3(1e-4, 2e-4, 3e-4))
        .normalize();
        let origin = center + 3.0 * toward;
        let (reach, normal) =
            bvh.cast(origin, -toward, |_| true)
                .map_or((1.0, toward), |(place, travel)| {
                    let triangle = order[place] as usize;
                    let [a, b, c] =
                        corners[triangle].map(|corner| corner - (origin - travel * toward));
                    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(Vec3::length);
                    let normal: Vec3 = (0..3)
                        .map(|corner| weights[corner] * normals[triangle][corner])
                        .sum();
                    ((3.0 - travel).max(LEAST_SIZE), normal.normalize_or(toward))
                });
        let thinnest = half_size.min_element() * LEAST_REACH;
        (normal / (reach * normal.dot(toward)).max(thinnest) * half_size).extend(-1.0)
    };
    (0..2 * SIDE * SIDE).into_par_iter().map(node).collect()
}

/// Each facet's normal over its distance from `center`. A facet in a dent is pushed out until it only touches the
/// stone, so the walls always enclose a convex shape, which for a convex stone is the stone.
fn walls_around(stone: &Stone, center: Vec3) -> Vec<Vec3> {
    let area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length();
    let mut triangles: Vec<_> = stone.corners().collect();
    // Large triangles first, since slivers have unreliable normals.
    triangles.sort_by(|a, b| area(b).total_cmp(&area(a)));
    // The bounding box closes a mesh that is open.
    let box_normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    if triangles.len() + box_normals.clone().count() > MOST_WALLS {
        let mut taken = HashSet::new();
        triangles.retain(|corners| {
            let toward = corners.iter().sum::<Vec3>() / 3.0 - center;
            taken.insert(cell_index(toward, THINNED_SIDE))
        });
    }
    let mut normals = Vec::<Vec3>::new();
    for normal in triangles.into_iter().map(flat_normal).chain(box_normals) {
        if !normals.iter().any(|kept| kept.dot(normal) > SAME_FACET_COS) {
            normals.push(normal);
        }
    }
    let wall = |normal: Vec3| {
        let heights = stone.positions.iter().map(|at| normal.dot(at - center));
        normal / heights.fold(LEAST_SIZE, f32::max)
    };
    normals.into_par_iter().map(wall).collect()
}

/// Each half of the directions is projected onto a square pyramid, and that is seen from above.
fn cell_index(toward: Vec3, side: usize) -> usize {
    let size = toward.abs();
    let place = vec2(toward.x, toward.z) / (size.y + size.x.max(size.z));
    let bin = |along: f32| (((0.5 + 0.5 * along) * side as f32) as usize).min(side - 1);
    (usize::from(toward.y < 0.0) * side + bin(place.y)) * side + bin(place.x)
}

/// The directions above or below the centre. The wall in a direction is the one whose dot with it is greatest.
struct Half<'a> {
    walls: &'a [Vec3],
    /// 1 or -1.
    up: f32,
}

impl Half<'_> {
    /// `place` is in cells.
    fn direction(&self, place: Vec2) -> Vec3 {
        let flat = 2.0 * place / SIDE as f32 - 1.0;
        vec3(flat.x, self.up * (1.0 - flat.abs().max_element()), flat.y)
    }

    fn wall_toward(&self, direction: Vec3, among: &[usize]) -> usize {
        let height = |number: &usize| self.walls[*number].dot(direction);
        // Of equal walls the last wins, and the first is the larger facet.
        let from_last = among.iter().copied().rev();
        from_last
            .max_by(|a, b| height(a).total_cmp(&height(b)))
            .unwrap_or_default()
    }

    /// Fills a square of cells. Each quarter is handed only the walls that may show in it.
    fn fill(&self, cells: &mut [Vec4], column: usize, row: usize, side: usize, among: &[usize]) {
        let low = vec2(column as f32, row as f32) - MARGIN;
        let width = side as f32 + 2.0 * MARGIN;
        if side == 1 {
            cells[row * SIDE + column] = self.cell(low, width, among);
            return;
        }
        let among = self.possible_walls(low, width, among);
        let half = side / 2;
        for (right, down) in [(0, 0), (half, 0), (0, half), (half, half)] {
            self.fill(cells, column + right, row + down, half, &among);
        }
    }

    /// Drops each wall that the middle's wall hides all over a square. The pyramid's ridges run along the diagonals of
    /// the squares that they cross, so the corners and the apex bound every direction in one.
    fn possible_walls(&self, low: Vec2, width: f32, among: &[usize]) -> Vec<usize> {
        let apex = Vec2::splat(SIDE as f32 / 2.0).clamp(low, low + width);
        let middle = self.walls[self.wall_toward(self.direction(low + width / 2.0), among)];
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| low + width * corner);
        let bounds: Vec<_> = corners
            .into_iter()
            .chain([apex])
            .map(|place| self.direction(place))
            .collect();
        let may_show = |number: &usize| {
            let lead = self.walls[*number] - middle;
            bounds.iter().any(|direction| lead.dot(*direction) >= 0.0)
        };
        among.iter().copied().filter(may_show).collect()
    }

    fn cell(&self, low: Vec2, width: f32, among: &[usize]) -> Vec4 {
        let step = width / (SAMPLES_PER_SIDE - 1) as f32;
        let mut shown: Vec<_> = (0..SAMPLES_PER_SIDE * SAMPLES_PER_SIDE)
            .map(|i| vec2((i % SAMPLES_PER_SIDE) as f32, (i / SAMPLES_PER_SIDE) as f32))
            .map(|sample| self.wall_toward(self.direction(low + step * sample), among))
            .collect();
        shown.sort_unstable();
        let mut runs: Vec<_> = shown.chunk_by(|a, b| a == b).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        // A cell with fewer than three walls repeats its last.
        let [first, second, third] = [0, 1, 2].map(|rank| runs[rank.min(runs.len() - 1)][0]);
        self.walls[first].extend((second * MOST_WALLS + third) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        preset::{CutShape, Import, Shading},
        testing::{faceted_ball, random_direction},
    };

    fn read(name: &str, text: &str) -> Stone {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let import = Import {
            shading: Shading::Flat,
            ..Import::default()
        };
        Stone::read(&path, &import, &mut |_| ()).unwrap()
    }

    /// How far the surface lies from the centre, by the three walls of the cell in that direction.
    fn reach(table: &FacetTable, direction: Vec3) -> f32 {
        let direction = direction / table.half_size;
        let cell = table.texels[cell_index(direction, SIDE)];
        let numbered = |number: usize| table.texels[2 * SIDE * SIDE + number];
        let numbers = cell.w as usize;
        let walls = [
            cell,
            numbered(numbers / MOST_WALLS),
            numbered(numbers % MOST_WALLS),
        ];
        let heights = walls.map(|wall| wall.truncate().dot(direction));
        1.0 / Vec3::from(heights).max_element()
    }

    #[test]
    fn a_cell_holds_the_facet_in_nearly_every_direction() {
        let mut random = fastrand::Rng::with_seed(14);
        let shapes = [CutShape::Round, CutShape::Marquise, CutShape::Princess];
        let cuts = shapes.map(|shape| Stone::from_cut(&shape.standard_cut()).unwrap());
        let balls = [12, 700].map(|count| read("ball.gcs", &faceted_ball(count)));
        for stone in cuts.iter().chain(&balls) {
            let table = FacetTable::new(stone);
            assert!(table.bytes() < 150_000);
            let planes = &stone.convex.as_ref().unwrap().planes;
            let mut misses = 0;
            for _ in 0..2000 {
                let direction = random_direction(&mut random);
                let closeness = |plane: &Vec4| {
                    let normal = plane.truncate();
                    normal.dot(direction) / (plane.w - normal.dot(table.center))
                };
                let exact = 1.0 / planes.iter().map(closeness).fold(0.0, f32::max);
                let error = (reach(&table, direction) - exact).abs();
                assert!(error < 0.01, "{error} off with {} planes", planes.len());
                misses += usize::from(error > 2e-4);
            }
            assert!(misses < 10, "{misses} with {} planes", planes.len());
        }
    }

    #[test]
    fn the_walls_enclose_a_dented_an_open_and_a_flat_mesh() {
        let mut random = fastrand::Rng::with_seed(15);
        let corners = "v 1 0 0\nv 0 0 1\nv -1 0 0\nv 0 1 0\n";
        let stones = [
            Stone::from_cut(&CutShape::Heart.standard_cut()).unwrap(),
            read("open.obj", &format!("{corners}f 1 2 4\nf 2 3 4\n")),
            read("flat.obj", &format!("{corners}f 1 2 3\n")),
        ];
        for stone in &stones {
            let table = FacetTable::new(stone);
            assert!(table.texels.iter().all(|texel| texel.is_finite()));
            for offset in stone.positions.iter().map(|point| point - table.center) {
                assert!(reach(&table, offset) > 0.999);
            }
            for _ in 0..500 {
                let reach = reach(&table, random_direction(&mut random));
                assert!((0.0..2.5).contains(&reach), "{reach}");
            }
        }
    }

    #[test]
    fn a_mesh_of_more_facets_than_can_be_numbered_keeps_its_shape() {
        const RINGS: usize = 60;
        let point = |ring: usize, step: usize| {
            let angles = vec2(ring as f32, step as f32) * std::f32::consts::PI / RINGS as f32;
            let around = Vec2::from_angle(angles.y) * angles.x.sin();
            format!("v {} {} {}\n", around.x, angles.x.cos(), around.y)
        };
        let quad = |index: usize| {
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)];
            let points = corners.map(|(down, on)| point(index % RINGS + down, index / RINGS + on));
            points.concat() + "f -4 -3 -2 -1\n"
        };
        let stone = read(
            "ball.obj",
            &(0..2 * RINGS * RINGS).map(quad).collect::<String>(),
        );
        assert!(stone.facet_count > MOST_WALLS);
        let table = FacetTable::new(&stone);
        assert!(table.texels.len() <= 2 * SIDE * SIDE + MOST_WALLS);
        let mut random = fastrand::Rng::with_seed(16);
        for _ in 0..500 {
            let reach = reach(&table, random_direction(&mut random));
            assert!((reach - 1.0).abs() < 0.01, "{reach}");
        }
    }
}
