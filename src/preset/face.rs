//! The character's face, and the sources of flat images.

use glam::{Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::{
    Character, FilePath,
    table::{Node, Param, choice, meta, section},
};

section! {
    Face {
        tiling: Vec2 = Vec2::ONE, meta("Tiling", "Higher narrows the face area.").slider(0.5, 2.0, "×").unity("_FaceTiling");
        offset: Vec2 = Vec2::ZERO, meta("Offset", "Shifts the face area the opposite way.").length(-1.0, 1.0).unity("_FaceOffset");
        range: f32 = 0.5, meta("Range", "Higher shrinks the face area.").slider(0.0, 1.0, "of 1").unity("_FaceRange");
        follows: bool = true, meta("Face follows", "In clips the face moves, turns and grows with the shape that it is on.");
        position: Vec3 = Vec3::ZERO,
            meta("Face position", "Moves the eyes and the mouth together. It changes as you move the shape that they are on.").length(-1.0, 1.0).rare();
        lit: bool = false, meta("Lit", "Let the light fall on the eyes and mouth.");
    }
}

choice! {
    FaceKind {
        Classic = "Classic",
        Grid = "Colour grid",
    }
}

section! {
    Eyes {
        source: EyesSource = EyesSource::Classic, meta("Atlas", "`File(\"path\")`, `Classic` or `Buttons`.").unity("_EyesTex");
        kind: FaceKind = FaceKind::Classic,
            meta("Kind", "Classic is 2 by 4 masks, placed by tiling and offset. Grid is full colour, placed by position and size.");
        left: u32 = 0, meta("Left eye", "The cell of the character's left eye.").slider(0.0, 7.0, "cell");
        right: u32 = 0, meta("Right eye", "The cell of its right eye, which is mirrored.").slider(0.0, 7.0, "cell");
        color1: Vec3 = vec3(0.006, 0.006, 0.03), meta("Colour 1", "Painted where a classic atlas is red.").color().unity("_EyeColor1");
        color2: Vec3 = vec3(0.03, 0.2, 0.9), meta("Colour 2", "Painted where it is green.").color().unity("_EyeColor2");
        tiling: Vec2 = vec2(2.0, 1.0), meta("Tiling", "Higher makes classic eyes smaller.").slider(0.5, 4.0, "×").rare();
        offset: Vec2 = vec2(-0.5, -0.15), meta("Offset", "Slides the classic atlas.").slider(-1.0, 1.0, "uv").rare();
        columns: u32 = 4, meta("Columns", "Cells across a grid atlas.").bounded(1.0, 32.0, "cells");
        rows: u32 = 2, meta("Rows", "Cells down a grid atlas.").bounded(1.0, 32.0, "cells");
        position: Vec2 = vec2(0.19, 0.12), meta("Position", "The centre of the left eye's grid cell.").length(-1.0, 1.0);
        size: Vec2 = Vec2::splat(0.3), meta("Size", "The width and height of a grid cell.").length(0.05, 1.0).at_least(0.001);
    }
}

section! {
    Mouth {
        source: MouthSource = MouthSource::Classic, meta("Atlas", "`File(\"path\")`, `Classic` or `Doodles`.").unity("_MouthTex");
        kind: FaceKind = FaceKind::Classic,
            meta("Kind", "Classic is 2 by 2, placed by tiling and offset. Grid is any grid, placed by position and size.");
        index: u32 = 0, meta("Mouth", "The cell of the mouth.").slider(0.0, 3.0, "cell");
        tiling: Vec2 = Vec2::ONE, meta("Tiling", "Higher makes a classic mouth smaller.").slider(0.25, 4.0, "×").rare();
        offset: Vec2 = vec2(-0.25, -0.23), meta("Offset", "Slides the classic atlas.").slider(-1.0, 1.0, "uv").rare();
        columns: u32 = 2, meta("Columns", "Cells across a grid atlas.").bounded(1.0, 32.0, "cells");
        rows: u32 = 2, meta("Rows", "Cells down a grid atlas.").bounded(1.0, 32.0, "cells");
        position: Vec2 = vec2(0.0, -0.1), meta("Position", "The centre of the grid cell.").length(-1.0, 1.0);
        size: Vec2 = Vec2::splat(0.3), meta("Size", "The width and height of a grid cell.").length(0.05, 1.0).at_least(0.001);
    }
}

impl Eyes {
    /// Columns and rows.
    pub fn grid(&self) -> [u32; 2] {
        if self.kind == FaceKind::Grid {
            [self.columns, self.rows]
        } else {
            [2, 4]
        }
    }

    pub fn cells(&self) -> u32 {
        self.grid().iter().product()
    }
}

impl Mouth {
    pub fn grid(&self) -> [u32; 2] {
        if self.kind == FaceKind::Grid {
            [self.columns, self.rows]
        } else {
            [2, 2]
        }
    }

    pub fn cells(&self) -> u32 {
        self.grid().iter().product()
    }
}

section! {
    Expression {
        name: String = "expression".into(), meta("Name", "Keys and game scripts find the expression by it.");
        left: u32 = 0, meta("Left eye", "The left eye's cell.").slider(0.0, 7.0, "cell");
        right: u32 = 0, meta("Right eye", "The right eye's cell.").slider(0.0, 7.0, "cell");
        mouth: u32 = 0, meta("Mouth", "The mouth's cell.").slider(0.0, 3.0, "cell");
    }
}

impl Character {
    /// The left eye's, right eye's and mouth's cells.
    pub fn picks(&self) -> [u32; 3] {
        [self.eyes.left, self.eyes.right, self.mouth.index]
    }

    fn cell_counts(&self) -> [u32; 3] {
        [self.eyes.cells(), self.eyes.cells(), self.mouth.cells()]
    }

    /// The cells of the face at rest. A grid can be resized under its picks, so they wrap.
    pub(super) fn rest_picks(&self) -> [u32; 3] {
        let (picks, counts) = (self.picks(), self.cell_counts());
        std::array::from_fn(|part| picks[part] % counts[part])
    }

    /// Where an atlas lacks the expression's cell, that part of the face stays at rest.
    pub fn picks_of(&self, expression: &Expression) -> [u32; 3] {
        let (picks, counts, rest) = (expression.picks(), self.cell_counts(), self.rest_picks());
        std::array::from_fn(|part| {
            if picks[part] < counts[part] {
                picks[part]
            } else {
                rest[part]
            }
        })
    }

    /// For each atlas, a line that names the expressions whose cells it lacks.
    pub fn missing_cells(&self) -> Vec<String> {
        let remark = |atlas: &str, count: u32, last_cell: fn(&Expression) -> u32| {
            let lacking = self
                .expressions
                .iter()
                .filter(|face| last_cell(face) >= count);
            let names: Vec<_> = lacking.map(|face| format!("`{}`", face.name)).collect();
            (!names.is_empty()).then(|| {
                format!(
                    "the {atlas} atlas ends at cell {}, so these expressions keep the resting {atlas}: {}",
                    count - 1,
                    names.join(", ")
                )
            })
        };
        let eyes = remark("eye", self.eyes.cells(), |face| face.left.max(face.right));
        let mouth = remark("mouth", self.mouth.cells(), |face| face.mouth);
        eyes.into_iter().chain(mouth).collect()
    }

    /// Cells past the end of an atlas wrap.
    pub fn set_picks(&mut self, [left, right, mouth]: [u32; 3]) {
        (self.eyes.left, self.eyes.right) = (left % self.eyes.cells(), right % self.eyes.cells());
        self.mouth.index = mouth % self.mouth.cells();
    }
}

impl Expression {
    pub fn picks(&self) -> [u32; 3] {
        [self.left, self.right, self.mouth]
    }
}

/// Where a flat image comes from, whichever slot it is in.
#[derive(Clone, Debug, PartialEq)]
pub enum ImageSource {
    File(FilePath),
    /// An index into the slot's built-ins.
    BuiltIn(usize),
}

pub trait ImageSlot {
    fn built_ins(&self) -> &'static [&'static str];
    fn get(&self) -> ImageSource;
    fn set(&mut self, source: ImageSource);
}

macro_rules! image_source {
    ($name:ident: $($built_in:ident),*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum $name {
            File(FilePath),
            $($built_in,)*
        }

        impl Param for $name {
            fn node(&mut self) -> Node<'_> {
                match self {
                    Self::File(path) => path.node(),
                    _ => Node::Group(Vec::new()),
                }
            }
        }

        impl ImageSlot for $name {
            fn built_ins(&self) -> &'static [&'static str] {
                &[$(stringify!($built_in)),*]
            }

            fn get(&self) -> ImageSource {
                match self {
                    Self::File(path) => ImageSource::File(path.clone()),
                    _ => ImageSource::BuiltIn([$(Self::$built_in),*].iter().take_while(|other| *other != self).count()),
                }
            }

            fn set(&mut self, source: ImageSource) {
                *self = match source {
                    ImageSource::File(path) => Self::File(path),
                    ImageSource::BuiltIn(index) => [$(Self::$built_in),*][index].clone(),
                };
            }
        }
    };
}
image_source!(MatcapSource: Softbox, Pearl, Dusk);
image_source!(EyesSource: Classic, Buttons);
image_source!(MouthSource: Classic, Doodles);
image_source!(ShadowSource: Soft);

choice! {
    /// A slot for a flat image.
    ImageRole {
        Matcap = "Matcap",
        Eyes = "Eye atlas",
        Mouth = "Mouth atlas",
        Shadow = "Shadow image",
    }
}

impl Character {
    /// `None` for an image that is not a character's own.
    pub(super) fn image(&self, role: ImageRole) -> Option<&dyn ImageSlot> {
        match role {
            ImageRole::Matcap => Some(&self.matcap.source),
            ImageRole::Eyes => Some(&self.eyes.source),
            ImageRole::Mouth => Some(&self.mouth.source),
            ImageRole::Shadow => None,
        }
    }

    /// A built-in atlas brings the kind and grid that it was drawn for.
    pub(super) fn set_image(&mut self, role: ImageRole, source: ImageSource) {
        let kind = match source {
            ImageSource::BuiltIn(0) => Some(FaceKind::Classic),
            ImageSource::BuiltIn(_) => Some(FaceKind::Grid),
            ImageSource::File(_) => None,
        };
        let Character {
            matcap,
            eyes,
            mouth,
            ..
        } = self;
        match role {
            ImageRole::Eyes => {
                eyes.source.set(source);
                if let Some(kind) = kind {
                    (eyes.kind, eyes.columns, eyes.rows) =
                        (kind, Eyes::default().columns, Eyes::default().rows);
                }
            }
            ImageRole::Mouth => {
                mouth.source.set(source);
                if let Some(kind) = kind {
                    (mouth.kind, mouth.columns, mouth.rows) =
                        (kind, Mouth::default().columns, Mouth::default().rows);
                }
            }
            ImageRole::Matcap | ImageRole::Shadow => matcap.source.set(source),
        }
        self.set_picks(self.picks());
    }
}
