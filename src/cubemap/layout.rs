//! Six faces on one sheet.

use anyhow::{Result, bail, ensure};

use super::{Cube, Map};
use crate::{picture::Image, preset::Layout};

const SHAPES: &str = "2:1 (equirect), 4:3 (hcross), 3:4 (vcross), 6:1 (hstrip), 1:6 (vstrip), 3:2 (grid3x2), \
    2:3 (grid2x3), or six squares named px nx py ny pz nz";

impl Layout {
    /// The column and row of each face. Six files are previewed as a row.
    pub fn cells(self) -> [(usize, usize); 6] {
        match self {
            Self::Hcross | Self::Equirect => [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)],
            Self::Vcross | Self::VcrossUnturned => [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (1, 3)],
            Self::Hstrip | Self::Faces => std::array::from_fn(|face| (face, 0)),
            Self::Vstrip => std::array::from_fn(|face| (0, face)),
            Self::Grid3x2 => std::array::from_fn(|face| (face % 3, face / 3)),
            Self::Grid2x3 => std::array::from_fn(|face| (face % 2, face / 2)),
        }
    }

    /// The sheet's width and height, in faces.
    pub fn grid(self) -> (usize, usize) {
        match self {
            Self::Equirect => (4, 2),
            Self::Hcross => (4, 3),
            Self::Vcross | Self::VcrossUnturned => (3, 4),
            Self::Hstrip | Self::Faces => (6, 1),
            Self::Vstrip => (1, 6),
            Self::Grid3x2 => (3, 2),
            Self::Grid2x3 => (2, 3),
        }
    }

    fn has_shape(self, width: usize, height: usize) -> bool {
        let (columns, rows) = self.grid();
        match self {
            // Stitching and cropping leave a panorama a little off 2:1. This stops short of 16:9, which is a screenshot.
            Self::Equirect => (1.85..=2.15).contains(&(width as f32 / height as f32)),
            Self::Faces => width == height,
            _ => width.is_multiple_of(columns) && width / columns * rows == height,
        }
    }

    /// The layout of an image of this size: the user's choice if it can be, or else what the shape says.
    pub fn resolve(chosen: Option<Self>, width: usize, height: usize) -> Result<Self> {
        let Some(layout) = chosen else {
            let Some(layout) = Self::ALL
                .iter()
                .find(|layout| layout.has_shape(width, height))
            else {
                bail!(
                    "{width} × {height} pixels is not the shape of a map; the shapes are {SHAPES}"
                );
            };
            return Ok(*layout);
        };
        ensure!(
            layout == Self::Equirect || layout.has_shape(width, height),
            "{width} × {height} pixels does not fit the layout \"{}\"; the shapes are {SHAPES}",
            layout.label()
        );
        Ok(layout)
    }

    fn turns(self, face: usize) -> u32 {
        if self == Self::Vcross && face == 5 {
            2
        } else {
            0
        }
    }

    pub fn split(self, sheet: Image) -> Map {
        if self == Self::Equirect {
            return Map::Panorama(sheet);
        }
        let size = sheet.width / self.grid().0;
        Map::Cube(Cube(std::array::from_fn(|face| {
            let (x, y) = self.cells()[face];
            let cell = sheet.crop(x * size, y * size, size, size);
            match self.turns(face) {
                0 => cell,
                turns => cell.oriented(false, turns),
            }
        })))
    }

    /// Unused cells are black, and transparent only if the faces use alpha.
    pub fn assemble(self, cube: &Cube) -> Image {
        let size = cube.size();
        let (columns, rows) = self.grid();
        let mut sheet = Image::new(columns * size, rows * size);
        if cube.0.iter().all(Image::is_opaque) {
            sheet.pixels.fill(glam::Vec4::W);
        }
        for (face, (x, y)) in self.cells().into_iter().enumerate() {
            sheet.paste(
                &cube.0[face].oriented(false, self.turns(face)),
                x * size,
                y * size,
            );
        }
        sheet
    }
}
