//! Triangles as a file gives them, before any cleaning.

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3, Vec3};

use super::Optics;
use crate::limits;

#[derive(Default)]
pub struct Soup {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Empty, or one entry a triangle, with zeros where the file has none.
    pub normals: Vec<[Vec3; 3]>,
    /// Each object's first triangle, and its name.
    pub objects: Vec<(usize, String)>,
    pub optics: Optics,
}

/// One object of a file, to which polygons are being added.
pub struct Object<'a> {
    soup: &'a mut Soup,
    first_position: usize,
    normal_matrix: glam::DMat3,
}

pub fn check_triangle_count(count: usize) -> Result<()> {
    ensure!(
        count <= limits::TRIANGLES,
        "the stone is past the limit of 1,000,000 triangles"
    );
    Ok(())
}

impl Soup {
    pub fn object(
        &mut self,
        name: &str,
        positions: impl Iterator<Item = DVec3>,
        transform: DAffine3,
    ) -> Object<'_> {
        self.objects.push((self.triangles.len(), name.into()));
        let first_position = self.positions.len();
        self.positions
            .extend(positions.map(|position| transform.transform_point3(position)));
        let matrix = transform.matrix3;
        let normal_matrix = if matrix.determinant() == 0.0 {
            matrix
        } else {
            matrix.inverse().transpose()
        };
        Object {
            soup: self,
            first_position,
            normal_matrix,
        }
    }
}

impl Object<'_> {
    /// `normals` is empty, or has one entry a corner. The polygon may be concave.
    pub fn polygon(&mut self, corners: &[u32], normals: &[DVec3]) -> Result<()> {
        let positions = &self.soup.positions[self.first_position..];
        for &corner in corners {
            ensure!(
                (corner as usize) < positions.len(),
                "a face uses vertex {corner}, which does not exist"
            );
            ensure!(
                positions[corner as usize].is_finite(),
                "a vertex is NaN or infinite"
            );
        }
        let mut order = vec![0, 1, 2];
        if corners.len() != 3 {
            let outline: Vec<_> = corners
                .iter()
                .map(|corner| positions[*corner as usize].to_array())
                .collect();
            order = triangulated(&outline);
        }
        for triangle in order.as_chunks::<3>().0 {
            if !normals.is_empty() {
                self.soup
                    .normals
                    .resize(self.soup.triangles.len(), [Vec3::ZERO; 3]);
                self.soup.normals.push(triangle.map(|i| {
                    (self.normal_matrix * normals[i])
                        .normalize_or_zero()
                        .as_vec3()
                }));
            }
            self.soup
                .triangles
                .push(triangle.map(|i| self.first_position as u32 + corners[i]));
        }
        check_triangle_count(self.soup.triangles.len())
    }
}

fn triangulated(outline: &[[f64; 3]]) -> Vec<usize> {
    let mut order = Vec::new();
    if outline.len() < 3 {
        return order;
    }
    // In units of its own size, so that the stone's scale cannot matter.
    let offsets: Vec<_> = outline
        .iter()
        .map(|corner| DVec3::from(*corner) - DVec3::from(outline[0]))
        .collect();
    let size = offsets
        .iter()
        .map(|offset| offset.length())
        .fold(f64::MIN_POSITIVE, f64::max);
    let scaled: Vec<_> = offsets
        .iter()
        .map(|offset| (offset / size).to_array())
        .collect();
    let mut flat = Vec::new();
    if earcut::utils3d::project3d_to_2d(&scaled, scaled.len(), &mut flat) {
        earcut::Earcut::new().earcut(flat, &[], &mut order);
    }
    order
}
