//! Triangle meshes for other programs.

use std::fmt::Write;

use glam::{Affine3A, DAffine3, Vec2, Vec3};
use meshoptimizer_rs::{
    Attributes, Positions, SimplifyOptions, SimplifySettings, Workspace, simplify_with_attributes,
};
use rustc_hash::FxHashMap;

use crate::geometry::{Stone, flat_normal};

/// Corners share a vertex where their normals round to the same multiple of this.
const NORMAL_STEP: f32 = 1e-4;

#[derive(Clone, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Each of these two is empty, or has one entry a vertex.
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// Where only one of two meshes has an attribute, the other's vertices get `blank`.
fn append_attribute<T: Copy>(
    own: &mut Vec<T>,
    other: &[T],
    [own_count, other_count]: [usize; 2],
    blank: T,
) {
    if !own.is_empty() || !other.is_empty() {
        own.resize(own_count, blank);
        own.extend(other);
        own.resize(own_count + other_count, blank);
    }
}

impl Mesh {
    pub fn is_painted(&self) -> bool {
        !self.uvs.is_empty() || !self.colors.is_empty()
    }

    /// A faceted stone has flat normals, unless the file's are kept.
    pub fn of_stone(stone: &Stone, transform: DAffine3, keep_normals: bool) -> Self {
        let kept = stone.shading_normals(keep_normals);
        let mut mesh = Self::default();
        let mut known = FxHashMap::default();
        for (index, points) in stone.corners().enumerate() {
            let normals = kept.map_or([flat_normal(points); 3], |normals| normals[index]);
            let triangle = [0, 1, 2].map(|corner| {
                let position = transform.transform_point3(points[corner].as_dvec3());
                let normal = normals[corner];
                let rounded = (normal / NORMAL_STEP).round().as_ivec3();
                let vertex = known.entry((stone.triangles[index][corner], rounded));
                *vertex.or_insert_with(|| mesh.add_vertex(position.as_vec3(), normal))
            });
            mesh.triangles.push(triangle);
        }
        mesh
    }

    /// Returns its index.
    pub fn add_vertex(&mut self, position: Vec3, normal: Vec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal);
        self.positions.len() as u32 - 1
    }

    /// Adds the vertex halfway between two, and returns its index.
    pub fn add_middle(&mut self, a: u32, b: u32) -> u32 {
        let [a, b] = [a as usize, b as usize];
        if !self.uvs.is_empty() {
            self.uvs.push(self.uvs[a].midpoint(self.uvs[b]));
        }
        if !self.colors.is_empty() {
            self.colors.push(self.colors[a].midpoint(self.colors[b]));
        }
        let normal = (self.normals[a] + self.normals[b]).normalize_or(self.normals[a]);
        self.add_vertex(self.positions[a].midpoint(self.positions[b]), normal)
    }

    /// Some triangles of this mesh, with only the vertices that they use.
    pub fn part(&self, triangles: &[[u32; 3]]) -> Self {
        let mut part = Self::default();
        let mut known = FxHashMap::default();
        for triangle in triangles {
            let renumbered = triangle.map(|old| {
                let position = self.positions[old as usize];
                let normal = self.normals[old as usize];
                *known.entry(old).or_insert_with(|| {
                    part.uvs.extend(self.uvs.get(old as usize));
                    part.colors.extend(self.colors.get(old as usize));
                    part.add_vertex(position, normal)
                })
            });
            part.triangles.push(renumbered);
        }
        part
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| self.positions[vertex as usize]);
        self.triangles.iter().map(corners)
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.positions.len() as u32;
        let counts = [self.positions.len(), other.positions.len()];
        append_attribute(&mut self.uvs, &other.uvs, counts, Vec2::ZERO);
        append_attribute(&mut self.colors, &other.colors, counts, Vec3::ONE);
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.triangles.extend(
            other
                .triangles
                .iter()
                .map(|triangle| triangle.map(|vertex| first + vertex)),
        );
    }

    /// `transform` scales evenly, and may mirror.
    pub fn transformed(mut self, transform: Affine3A) -> Self {
        for position in &mut self.positions {
            *position = transform.transform_point3(*position);
        }
        for normal in &mut self.normals {
            *normal = transform.transform_vector3(*normal).normalize_or(Vec3::Y);
        }
        if transform.matrix3.determinant() < 0.0 {
            self.triangles
                .iter_mut()
                .for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }

    /// With as little as `share` of the triangles, as far as that moves the surface by less than `error`.
    pub fn simplified(&self, share: f32, error: f32) -> Self {
        self.part(&self.simpler_triangles(share, error, 20.0))
    }

    /// They use this mesh's own vertices. `normal_weight` is how much a turn of the normal counts, against a move by the error.
    pub fn simpler_triangles(&self, share: f32, error: f32, normal_weight: f32) -> Vec<[u32; 3]> {
        let (indices, count) = (self.triangles.as_flattened(), self.positions.len());
        let settings = SimplifySettings {
            target_index_count: (indices.len() as f32 * share.min(1.0)) as usize,
            target_error: error,
            // Collapsing across a seam would smear a texture.
            options: if self.is_painted() {
                SimplifyOptions::ERROR_ABSOLUTE
            } else {
                SimplifyOptions::ERROR_ABSOLUTE | SimplifyOptions::PERMISSIVE
            },
        };
        let simplify = || {
            let (min, max) = self.bounds();
            let weight = normal_weight * error / (max - min).max_element().max(error);
            let positions =
                Positions::from_interleaved(bytemuck::cast_slice(&self.positions), count, 3, 0)?;
            let normals =
                Attributes::from_interleaved(bytemuck::cast_slice(&self.normals), count, 3, 3, 0)?;
            simplify_with_attributes(
                indices,
                positions,
                normals,
                &[weight; 3],
                None,
                settings,
                &mut Workspace::default(),
            )
        };
        match simplify() {
            Ok(simpler) if !simpler.indices.is_empty() => simpler.indices.as_chunks().0.to_vec(),
            _ => self.triangles.clone(),
        }
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        let positions = || self.positions.iter().copied();
        let min = positions().fold(Vec3::MAX, Vec3::min);
        let max = positions().fold(Vec3::MIN, Vec3::max);
        (min, max)
    }

    /// Vertices that differ only in their normal share one position, so that the mesh stays welded.
    pub fn to_obj(&self, name: &str) -> String {
        let mut text = format!("o {name}\n");
        let mut known = FxHashMap::default();
        let mut numbers = Vec::new();
        for position in &self.positions {
            let bits = position.to_array().map(f32::to_bits);
            let next = known.len() + 1;
            let number = *known.entry(bits).or_insert(next);
            if number == next {
                let _ = writeln!(text, "v {} {} {}", position.x, position.y, position.z);
            }
            numbers.push(number);
        }
        for normal in &self.normals {
            let _ = writeln!(text, "vn {} {} {}", normal.x, normal.y, normal.z);
        }
        for triangle in &self.triangles {
            let [a, b, c] =
                triangle.map(|vertex| format!("{}//{}", numbers[vertex as usize], vertex + 1));
            let _ = writeln!(text, "f {a} {b} {c}");
        }
        text
    }
}
