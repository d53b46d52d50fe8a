//! Triangle meshes for other programs.

use std::fmt::Write;

use glam::{DAffine3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::geometry::{Stone, flat_normal};

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Empty, or one a vertex; as are `uvs`.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// With flat normals, unless the file's are kept.
    pub fn of_stone(stone: &Stone, transform: DAffine3, keep_normals: bool) -> Self {
        let mut mesh = Self::default();
        let mut known = FxHashMap::default();
        for (index, (triangle, corners)) in stone.triangles.iter().zip(stone.corners()).enumerate()
        {
            let kept = stone.file_normals.as_ref().filter(|_| keep_normals);
            let normals = kept.map_or([flat_normal(corners); 3], |normals| normals[index]);
            let mut vertex = |corner: usize| {
                *known
                    .entry((triangle[corner], (normals[corner] * 1e4).round().as_ivec3()))
                    .or_insert_with(|| {
                        mesh.positions.push(
                            transform
                                .transform_point3(corners[corner].as_dvec3())
                                .as_vec3(),
                        );
                        mesh.normals.push(normals[corner]);
                        mesh.positions.len() as u32 - 1
                    })
            };
            let triangle = [vertex(0), vertex(1), vertex(2)];
            mesh.triangles.push(triangle);
        }
        mesh
    }

    /// Some triangles of this mesh, with only the positions and normals that they use.
    pub fn part(&self, triangles: &[[u32; 3]]) -> Self {
        let mut part = Self::default();
        let mut known = FxHashMap::default();
        let mut vertex = |old: u32| {
            *known.entry(old).or_insert_with(|| {
                part.positions.push(self.positions[old as usize]);
                part.normals.push(self.normals[old as usize]);
                part.positions.len() as u32 - 1
            })
        };
        let triangles = triangles
            .iter()
            .map(|triangle| triangle.map(&mut vertex))
            .collect();
        Self { triangles, ..part }
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.positions
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), position| {
                (min.min(*position), max.max(*position))
            })
    }

    /// Vertices that differ only in their normal share one position, so that the mesh stays welded.
    pub fn to_obj(&self, name: &str) -> String {
        let mut text = format!("o {name}\n");
        let mut known = FxHashMap::default();
        let mut number = |position: &Vec3| {
            let next = known.len() + 1;
            *known
                .entry(position.to_array().map(f32::to_bits))
                .or_insert_with(|| {
                    let _ = writeln!(text, "v {} {} {}", position.x, position.y, position.z);
                    next
                })
        };
        let numbers: Vec<_> = self.positions.iter().map(&mut number).collect();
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
