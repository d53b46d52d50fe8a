//! Triangles as a file gives them, before any cleaning.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3};

use super::{Label, StatedOptics, file_material::FileImages};
use crate::limits;

#[derive(Clone, Default)]
pub struct Soup {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// One entry a triangle, up to the last that has normals, with zeros where the file has none.
    pub normals: Vec<[Vec3; 3]>,
    /// One entry a triangle, up to the last that has texture coordinates or vertex colours.
    pub paints: Vec<[Paint; 3]>,
    /// Each object's first triangle, and what the file says of it.
    pub objects: Vec<(usize, Arc<Label>)>,
    pub optics: StatedOptics,
    pub allowance: Allowance,
    /// How many surfaces were left out, since the file has no mesh for them.
    pub unmeshed: usize,
    pub images: FileImages,
    pub units: Units,
    /// What the user should know of what could not be read.
    pub notes: Vec<String>,
}

/// What a corner has besides its place and its normal.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    /// v runs downward.
    pub uv: Vec2,
    /// In linear light.
    pub color: Vec3,
}

impl Paint {
    pub const NONE: Self = Self {
        uv: Vec2::ZERO,
        color: Vec3::ONE,
    };

    /// A number that is not finite counts as none.
    pub fn new(uv: Option<Vec2>, color: Option<Vec3>) -> Self {
        Self {
            uv: uv.filter(|uv| uv.is_finite()).unwrap_or_default(),
            color: color
                .filter(|color| color.is_finite())
                .map_or(Vec3::ONE, Vec3::saturate),
        }
    }
}

/// How long one unit of the positions is.
#[derive(Clone, Copy)]
pub struct Units {
    /// In millimetres, if the file or its format says.
    pub stated_mm: Option<f64>,
    /// In the numbers that the file holds, which differ where its reader has converted them.
    pub in_file: f64,
}

impl Units {
    pub const METRES: Self = Self::of_mm(1000.0);

    /// The same for a unit that is this many times as long.
    pub fn times(self, factor: f64) -> Self {
        Self {
            stated_mm: self.stated_mm.map(|length| length * factor),
            in_file: self.in_file * factor,
        }
    }

    pub const fn of_mm(length: f64) -> Self {
        Self {
            stated_mm: Some(length),
            in_file: 1.0,
        }
    }
}

impl Default for Units {
    fn default() -> Self {
        Self {
            stated_mm: None,
            in_file: 1.0,
        }
    }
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
    /// A lone stone takes only its shape from the file.
    pub fn takes_materials(self) -> bool {
        matches!(self, Self::Jewellery)
    }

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
        self.painted_polygon(corners, normals, &[])
    }

    /// Each of `normals` and `paints` is empty, or has one entry a corner.
    pub fn painted_polygon(
        &mut self,
        corners: &[u32],
        normals: &[DVec3],
        paints: &[Paint],
    ) -> Result<()> {
        self.add(corners, normals, paints, |place| place)
    }

    /// Each of `normals` and `paints` is empty, or has one entry a vertex of the object.
    pub fn indexed_polygon(
        &mut self,
        corners: &[u32],
        normals: &[DVec3],
        paints: &[Paint],
    ) -> Result<()> {
        self.add(corners, normals, paints, |place| corners[place] as usize)
    }

    fn add(
        &mut self,
        corners: &[u32],
        normals: &[DVec3],
        paints: &[Paint],
        entry_of: impl Fn(usize) -> usize,
    ) -> Result<()> {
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
            if let [Some(a), Some(b), Some(c)] = places.map(|place| paints.get(entry_of(place))) {
                self.soup
                    .paints
                    .resize(self.soup.triangles.len(), [Paint::NONE; 3]);
                self.soup.paints.push([*a, *b, *c]);
            }
            if let [Some(a), Some(b), Some(c)] =
                places.map(|place| normals.get(entry_of(place)).copied())
            {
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
