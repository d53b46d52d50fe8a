//! Triangles as a file gives them, before any cleaning.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::{Label, StatedOptics};
use crate::limits;

#[derive(Clone, Default)]
pub struct Soup {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// One entry a triangle, up to the last that has normals, with zeros where the file has none.
    pub normals: Vec<[Vec3; 3]>,
    /// Each object's first triangle, and what the file says of it.
    pub objects: Vec<(usize, Arc<Label>)>,
    pub optics: StatedOptics,
    pub allowance: Allowance,
    /// How many surfaces were left out, since the file has no mesh for them.
    pub unmeshed: usize,
}

/// One object of a file, to which polygons are being added.
pub struct Object<'a> {
    soup: &'a mut Soup,
    first_position: usize,
    normal_matrix: DMat3,
}

/// How much a file may hold, which depends on what it is read as.
#[derive(Clone, Copy, Default)]
pub enum Allowance {
    #[default]
    Stone,
    Jewellery,
}

impl Allowance {
    pub fn triangles(self) -> usize {
        match self {
            Self::Stone => limits::TRIANGLES,
            Self::Jewellery => limits::JEWEL_TRIANGLES,
        }
    }

    fn passed(self, limit: usize, what: &str) -> anyhow::Error {
        let subject = match self {
            Self::Stone => "stone",
            Self::Jewellery => "piece",
        };
        let millions = limit / 1_000_000;
        anyhow!("the {subject} is past the limit of {millions},000,000 {what}")
    }

    pub fn too_many_triangles(self) -> anyhow::Error {
        self.passed(self.triangles(), "triangles")
    }

    pub fn check_triangles(self, count: usize) -> Result<()> {
        ensure!(count <= self.triangles(), self.too_many_triangles());
        Ok(())
    }

    pub fn check_vertices(self, count: usize) -> Result<()> {
        let limit = limits::VERTICES_A_TRIANGLE * self.triangles();
        ensure!(count <= limit, self.passed(limit, "vertices"));
        Ok(())
    }
}

/// What carries normals along with `transform`, up to their length.
pub fn normal_matrix(transform: DAffine3) -> DMat3 {
    let matrix = transform.matrix3;
    if matrix.determinant() == 0.0 {
        matrix
    } else {
        matrix.inverse().transpose()
    }
}

impl Soup {
    pub fn within(allowance: Allowance) -> Self {
        Self {
            allowance,
            ..Self::default()
        }
    }

    /// Convex faces, each with its corners in order.
    pub fn of_faces(faces: &[Vec<DVec3>]) -> Result<Self> {
        let mut soup = Self::default();
        for face in faces {
            let mut object =
                soup.object(Arc::default(), face.iter().copied(), DAffine3::IDENTITY)?;
            for corner in 2..face.len() as u32 {
                object.polygon(&[0, corner - 1, corner], &[])?;
            }
        }
        Ok(soup)
    }

    pub fn object(
        &mut self,
        label: Arc<Label>,
        positions: impl ExactSizeIterator<Item = DVec3>,
        transform: DAffine3,
    ) -> Result<Object<'_>> {
        let first_position = self.positions.len();
        self.allowance
            .check_vertices(first_position + positions.len())?;
        self.positions
            .extend(positions.map(|position| transform.transform_point3(position)));
        let mut object = Object {
            soup: self,
            first_position,
            normal_matrix: normal_matrix(transform),
        };
        object.continue_as(label);
        Ok(object)
    }
}

impl Object<'_> {
    /// Gives the polygons that follow another label. They use the same vertices.
    pub fn continue_as(&mut self, label: Arc<Label>) {
        let first = self.soup.triangles.len();
        self.soup.objects.pop_if(|empty| empty.0 == first);
        self.soup.objects.push((first, label));
    }

    /// `normals` is empty, or has one entry a corner. The polygon may be concave.
    pub fn polygon(&mut self, corners: &[u32], normals: &[DVec3]) -> Result<()> {
        self.add(corners, |place| normals.get(place).copied())
    }

    /// `normals` is empty, or has one entry a vertex of the object.
    pub fn indexed_polygon(&mut self, corners: &[u32], normals: &[DVec3]) -> Result<()> {
        self.add(corners, |place| {
            normals.get(corners[place] as usize).copied()
        })
    }

    fn add(&mut self, corners: &[u32], normal_at: impl Fn(usize) -> Option<DVec3>) -> Result<()> {
        self.soup
            .allowance
            .check_triangles(self.soup.triangles.len() + corners.len().saturating_sub(2))?;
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
        let order: &[usize] = match corners.len() {
            ..3 => &[],
            3 => &[0, 1, 2],
            _ => &triangulated(
                corners
                    .iter()
                    .map(|corner| positions[*corner as usize])
                    .collect(),
            ),
        };
        for places in order.as_chunks::<3>().0 {
            if let [Some(a), Some(b), Some(c)] = places.map(&normal_at) {
                let turned =
                    |normal: DVec3| (self.normal_matrix * normal).normalize_or_zero().as_vec3();
                self.soup
                    .normals
                    .resize(self.soup.triangles.len(), [Vec3::ZERO; 3]);
                self.soup.normals.push([a, b, c].map(turned));
            }
            let first = self.first_position as u32;
            self.soup
                .triangles
                .push(places.map(|place| first + corners[place]));
        }
        Ok(())
    }
}

/// Three places in the outline for each triangle.
fn triangulated(outline: Vec<DVec3>) -> Vec<usize> {
    // In units of its own size, so that the stone's scale cannot matter.
    let offsets = outline.iter().map(|corner| corner - outline[0]);
    let size = offsets
        .clone()
        .map(DVec3::length)
        .fold(f64::MIN_POSITIVE, f64::max);
    let scaled: Vec<_> = offsets.map(|offset| (offset / size).to_array()).collect();
    let mut flat = Vec::new();
    let mut order = Vec::new();
    if earcut::utils3d::project3d_to_2d(&scaled, scaled.len(), &mut flat) {
        earcut::Earcut::new().earcut(flat, &[], &mut order);
    }
    order
}
