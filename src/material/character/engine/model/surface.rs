//! A character's surface as triangles, by marching tetrahedra, which have no ambiguous case and so leave no hole.

use anyhow::Result;
use glam::{Affine3A, UVec3, Vec3, uvec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{geometry::write::Mesh, job::Progress, material::character::Figure};

/// Along the longest side.
const CELLS: f32 = 96.0;
/// The six tetrahedra round a cube's diagonal. A corner's bits are its x, y and z.
const TETRAHEDRA: [[u32; 4]; 6] = [
    [0, 1, 3, 7],
    [0, 1, 5, 7],
    [0, 2, 3, 7],
    [0, 2, 6, 7],
    [0, 4, 5, 7],
    [0, 4, 6, 7],
];
/// A vertex keeps this share of its edge from each end, so that no two coincide.
const END_CLEARANCE: f32 = 0.02;

/// A triangle's mean depth under a sphere is this share of its middle's.
const SAG_MADE_GOOD: f32 = 0.75;

/// A vertex goes this share of the way to the true surface. All the way, two could meet.
const SETTLING: f32 = 0.9;

/// Two nodes of the lattice: one inside the character, and then one outside.
type Edge = (u32, u32);

/// Nodes round the character, by index, with the distance to its surface at each.
struct Lattice {
    origin: Vec3,
    step: f32,
    counts: UVec3,
    distances: Vec<f32>,
}

impl Lattice {
    fn new(figure: &Figure) -> Self {
        let (min, max) = figure.bounding_box(&Affine3A::IDENTITY);
        let swell = figure.swell();
        let step = ((max - min).max_element() + 2.0 * swell).max(1e-3) / CELLS;
        // The outermost nodes lie clear of the character, so that its surface closes.
        let origin = min - swell - 1.5 * step;
        let counts = ((max + swell - origin) / step).ceil().as_uvec3() + 3;
        let mut lattice = Self {
            origin,
            step,
            counts,
            distances: Vec::new(),
        };
        let nodes = (0..counts.element_product()).into_par_iter();
        let distances = nodes.map(|node| figure.distance(lattice.place(node)));
        lattice.distances = distances.collect();
        lattice
    }

    fn coordinates(&self, node: u32) -> UVec3 {
        let UVec3 { x, y, .. } = self.counts;
        uvec3(node % x, node / x % y, node / (x * y))
    }

    fn place(&self, node: u32) -> Vec3 {
        self.origin + self.coordinates(node).as_vec3() * self.step
    }

    /// Each by its lowest node.
    fn cubes(&self) -> impl Iterator<Item = u32> {
        let last = self.counts - UVec3::ONE;
        let nodes = 0..self.counts.element_product();
        nodes.filter(move |node| self.coordinates(*node).cmplt(last).all())
    }

    fn corner(&self, cube: u32, bits: u32) -> u32 {
        let stride = uvec3(1, self.counts.x, self.counts.x * self.counts.y);
        cube + uvec3(bits & 1, bits >> 1 & 1, bits >> 2).dot(stride)
    }

    fn is_crossed(&self, cube: u32) -> bool {
        let is_inside = |bits| self.distances[self.corner(cube, bits) as usize] < 0.0;
        (1..8).any(|bits| is_inside(bits) != is_inside(0))
    }

    /// The triangles in a tetrahedron, by the edges that their corners lie on.
    fn triangles(&self, mut corners: [u32; 4]) -> Vec<[Edge; 3]> {
        let is_inside = |corner: &u32| self.distances[*corner as usize] < 0.0;
        corners.sort_by_key(|corner| !is_inside(corner));
        let [a, b, c, d] = corners;
        match corners.into_iter().filter(is_inside).count() {
            1 => vec![[(a, b), (a, c), (a, d)]],
            2 => vec![[(a, c), (a, d), (b, d)], [(a, c), (b, d), (b, c)]],
            3 => vec![[(a, d), (b, d), (c, d)]],
            _ => Vec::new(),
        }
    }

    /// Where the surface crosses an edge.
    fn crossing(&self, (inner, outer): Edge) -> Vec3 {
        let below = self.distances[inner as usize];
        let above = self.distances[outer as usize];
        let share = (below / (below - above)).clamp(END_CLEARANCE, 1.0 - END_CLEARANCE);
        self.place(inner).lerp(self.place(outer), share)
    }

    /// Midpoints give the same winding as the true vertices, and are never near to a line.
    fn faces_inward(&self, edges: [Edge; 3]) -> bool {
        let at = |node| self.coordinates(node).as_vec3();
        let [p, q, r] = edges.map(|(inner, outer)| at(inner) + at(outer));
        let (inner, outer) = edges[0];
        (q - p).cross(r - p).dot(at(outer) - at(inner)) < 0.0
    }
}

/// With no more triangles than `budget`, unless its separate pieces and holes need more.
pub fn surface(figure: &Figure, budget: usize, progress: &Progress) -> Result<Mesh> {
    let mut mesh = fine_surface(figure, progress)?;
    let (min, max) = mesh.bounds();
    // Flat stretches are not divided just to use the budget up.
    let mut error = 2e-4 * min.distance(max);
    let fine = mesh.part(&mesh.triangles);
    while mesh.triangles.len() > budget && error < min.distance(max) {
        progress.report(0.75)?;
        mesh = fine.simplified(budget as f32 / fine.triangles.len() as f32, error);
        error *= 4.0;
    }
    let mut mesh = without_fins(&mesh);
    // Corners on a round surface leave the faces inside it, which would shrink the outline.
    let mut sags = vec![(0.0, 0.0); mesh.positions.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        let sag = figure.distance((a + b + c) / 3.0);
        triangle.iter().for_each(|vertex| {
            sags[*vertex as usize] = (
                sags[*vertex as usize].0 + sag,
                sags[*vertex as usize].1 + 1.0,
            )
        });
    }
    for ((position, normal), (sum, count)) in mesh.positions.iter_mut().zip(&mesh.normals).zip(sags)
    {
        *position -= *normal * SAG_MADE_GOOD * sum / count;
    }
    soften_creases(&mut mesh);
    Ok(mesh)
}

/// Vertices fall on either side of a tight join by chance, and their true normals would shade it with teeth. Where a
/// normal is far from those of its triangles, it takes theirs, and the normal map makes up the rest.
fn soften_creases(mesh: &mut Mesh) {
    let mut around = vec![Vec3::ZERO; mesh.positions.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        triangle
            .iter()
            .for_each(|vertex| around[*vertex as usize] += (b - a).cross(c - a));
    }
    for (normal, around) in mesh.normals.iter_mut().zip(around) {
        let around = around.normalize_or(*normal);
        let share = crate::cubemap::generate::smoothstep(0.1, 0.3, normal.distance(around));
        *normal = normal.lerp(around, share).normalize_or(around);
    }
}

/// Simplifying can fold two triangles back to back, which enclose nothing.
fn without_fins(mesh: &Mesh) -> Mesh {
    let sorted = |triangle: &[u32; 3]| {
        let mut corners = *triangle;
        corners.sort_unstable();
        corners
    };
    let mut counts = FxHashMap::<_, u32>::default();
    mesh.triangles
        .iter()
        .for_each(|triangle| *counts.entry(sorted(triangle)).or_default() += 1);
    let kept: Vec<_> = mesh
        .triangles
        .iter()
        .copied()
        .filter(|triangle| counts[&sorted(triangle)] == 1)
        .collect();
    mesh.part(&kept)
}

fn fine_surface(figure: &Figure, progress: &Progress) -> Result<Mesh> {
    let lattice = Lattice::new(figure);
    let mut mesh = Mesh::default();
    let mut known = FxHashMap::default();
    for cube in lattice.cubes() {
        progress.report(0.5 * cube as f32 / lattice.distances.len() as f32)?;
        if !lattice.is_crossed(cube) {
            continue;
        }
        let tetrahedra = TETRAHEDRA.map(|corners| corners.map(|bits| lattice.corner(cube, bits)));
        for edges in tetrahedra
            .into_iter()
            .flat_map(|corners| lattice.triangles(corners))
        {
            let mut triangle = edges.map(|edge| {
                let add = || mesh.add_vertex(lattice.crossing(edge), Vec3::ZERO);
                *known.entry(edge).or_insert_with(add)
            });
            if lattice.faces_inward(edges) {
                triangle.swap(1, 2);
            }
            mesh.triangles.push(triangle);
        }
    }
    let vertices = mesh.positions.par_iter_mut().zip(&mut mesh.normals);
    vertices.for_each(|(position, normal)| {
        *normal = figure.normal(*position);
        *position -= *normal
            * figure
                .distance(*position)
                .clamp(-lattice.step, lattice.step)
            * SETTLING;
    });
    Ok(mesh)
}
