//! Cubemap slots: where a map comes from, how it is read and how it is graded.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    Dome, FilePath, Lamp, Preset,
    table::{Handle, Node, Param, choice, meta, param, section},
};

section! {
    Slot {
        source: MapSource = MapSource::Unset,
            meta("Source", "`File(\"path\")`, `Studio`, `Sunset`, `Night`, `Sparkle`, `Dome((...))`, `Interior`, `Lights((...))`, `Rainbow((...))`, `BrightAreas((...))` or `Baked`.");
        intensity: f32 = 1.0, meta("Intensity", "Multiplies the map.").gain(4.0);
        rotation_deg: f32 = 0.0, meta("Rotation", "Turns the map anticlockwise, seen from above.").angle();
        layout: Option<Layout> = None, meta("Layout", "`None` recognises it from the shape; `Some(Hcross)` and so on override.");
        color_space: ColorSpace = ColorSpace::Auto, meta("Colour space", "How the file's numbers are read.");
        face_order: FaceOrder = FaceOrder::BySeams,
            meta("Face order", "`BySeams` mends a cube whose faces join far better in another usual order. `AsStated`, like a chosen layout, trusts the file.");
        faces: Vec<FaceEdit> = Vec::new(), meta("Faces", "Faces that are then replaced, swapped, turned or flipped.");
        blur_deg: f32 = 0.0, meta("Blur", "The radius of a seamless blur.").slider(0.0, 30.0, "°").within(0.0, 90.0);
        lamps: Vec<Lamp> = Vec::new(),
            meta("Lamps", "Painted over the map in their order, after its blur. They turn and brighten with it.");
        surroundings: f32 = 1.0, meta("Behind lamps", "Multiplies the map behind its lamps.").gain(2.0);
        tint: Vec3 = Vec3::ONE, meta("Tint", "Multiplies each channel.").color();
        saturation: f32 = 1.0, meta("Saturation", "0 is grey.").gain(2.0);
        contrast: f32 = 1.0,
            meta("Contrast", "Steepens brightness about middle grey; values above 1 keep their ratios.").slider(0.25, 4.0, "×").within(0.0, 16.0);
        highlight_boost: f32 = 0.0,
            meta("Highlight boost", "Lifts what is nearly white, which gives an 8-bit skybox some sparkle.").slider(0.0, 6.0, "EV").within(0.0, 16.0);
        export_size: u32 = 0,
            meta("Export size", "The edge of a face in an engine export; 0 chooses it automatically.").bounded(0.0, 4096.0, "px");
        export_8bit: bool = false, meta("8-bit", "Export as 8-bit sRGB, which makes a smaller file and clips bright lights.");
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapSource {
    /// Left out of the text. Loading replaces it by the default of the slot it is in.
    #[serde(skip_deserializing)]
    Unset,
    File(FilePath),
    Studio,
    Sunset,
    Night,
    Sparkle,
    Dome(Dome),
    Interior,
    Lights(Lights),
    Rainbow(Rainbow),
    BrightAreas(BrightAreas),
    Baked,
}

impl Param for MapSource {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::File(path) => path.node(),
            Self::Dome(dome) => dome.node(),
            Self::Lights(lights) => lights.node(),
            Self::Rainbow(rainbow) => rainbow.node(),
            Self::BrightAreas(areas) => areas.node(),
            _ => Node::Group(Vec::new()),
        }
    }
}

impl MapSource {
    pub fn label(&self) -> String {
        match self {
            Self::File(path) => return crate::files::name(&path.0),
            Self::Unset => "Default",
            Self::Studio => "Jeweller's studio",
            Self::Sunset => "Sunset",
            Self::Night => "Night",
            Self::Sparkle => "Hard light for stones",
            Self::Dome(_) => "Plain dome",
            Self::Interior => "Interior pattern",
            Self::Lights(_) => "Scattered lights",
            Self::Rainbow(_) => "Rainbow patches",
            Self::BrightAreas(_) => "Environment's bright areas",
            Self::Baked => "Baked from the stone",
        }
        .into()
    }
}

section! {
    Lights {
        seed: u32 = 1, meta("Seed", "Picks another scatter.").slider(0.0, 100.0, "no.");
        count: u32 = 28, meta("Count", "How many lights.").slider(1.0, 100.0, "lights").within(0.0, 500.0);
        size_deg: f32 = 13.0, meta("Size", "The radius of a light.").slider(1.0, 40.0, "°").within(0.1, 90.0);
        floor: f32 = 0.12, meta("Floor", "The brightness between lights.").share();
    }
}

section! {
    Rainbow {
        seed: u32 = 1, meta("Seed", "Picks another pattern.").slider(0.0, 100.0, "no.");
        count: u32 = 90, meta("Count", "How many patches.").slider(6.0, 300.0, "cells").within(1.0, 500.0);
        coverage: f32 = 0.7, meta("Coverage", "The share of patches that have colour.").share();
    }
}

section! {
    BrightAreas {
        share: f32 = 0.15, meta("Brightest", "The brightest part of the environment that counts as light.").share();
        floor: f32 = 0.05, meta("Floor", "The brightness between lights.").share();
    }
}

choice! {
    Layout {
        /// A panorama, 2:1
        Equirect = "Panorama 2:1",
        /// A horizontal cross, 4:3
        Hcross = "Horizontal cross 4:3",
        /// A vertical cross, 3:4, with nz turned 180°
        Vcross = "Vertical cross 3:4",
        /// A vertical cross with nz not turned
        VcrossUnturned = "Vertical cross, nz unturned",
        /// A row of faces, 6:1
        Hstrip = "Horizontal strip 6:1",
        /// A column of faces, 1:6
        Vstrip = "Vertical strip 1:6",
        /// Three columns and two rows
        Grid3x2 = "Grid 3:2",
        /// Two columns and three rows
        Grid2x3 = "Grid 2:3",
        /// Six files, NAME_px and so on
        Faces = "Six files",
    }
}

choice! {
    ColorSpace {
        /// Integer images are sRGB unless the container says linear; float images are linear
        Auto = "Automatic",
        Srgb = "sRGB",
        Linear = "Linear",
    }
}

choice! {
    CubeFace {
        Px = "px",
        Nx = "nx",
        Py = "py",
        Ny = "ny",
        Pz = "pz",
        Nz = "nz",
    }
}

section! {
    FaceEdit {
        face: CubeFace = CubeFace::Px, meta("Face", "The face that this edit fills.");
        from: CubeFace = CubeFace::Px, meta("From", "The face of the source that it takes.");
        file: Option<FilePath> = None, meta("File", "A square image to take instead, as `Some(\"path\")`.");
        flip: bool = false, meta("Flip", "Mirror left to right, before turning.");
        turns: u32 = 0, meta("Turns", "Quarter turns, clockwise.").bounded(0.0, 3.0, "× 90°");
    }
}

impl FaceEdit {
    pub fn untouched(face: CubeFace) -> Self {
        Self {
            face,
            from: face,
            ..Self::default()
        }
    }
}

choice! {
    /// What decides which image of a set or a sheet is which face.
    FaceOrder {
        /// The names or the layout, unless another usual reading joins far better.
        BySeams = "Automatic",
        AsStated = "As the file states",
    }
}

impl FaceOrder {
    /// Choosing a layout overrules the seams.
    pub fn of(layout: Option<Layout>) -> Self {
        layout.map_or(Self::BySeams, |_| Self::AsStated)
    }
}

impl Slot {
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.rotation_deg.to_radians())
    }

    pub fn has_automatic_size(&self) -> bool {
        self.export_size == 0
    }

    pub fn reading_order(&self) -> FaceOrder {
        self.layout.map_or(self.face_order, |_| FaceOrder::AsStated)
    }

    pub fn face_edit(&self, face: CubeFace) -> FaceEdit {
        self.faces
            .iter()
            .rfind(|edit| edit.face == face)
            .cloned()
            .unwrap_or_else(|| FaceEdit::untouched(face))
    }

    pub fn set_face_edit(&mut self, edit: FaceEdit) {
        self.faces.retain(|other| other.face != edit.face);
        if edit != FaceEdit::untouched(edit.face) {
            self.faces.push(edit);
            self.faces.sort_by_key(|edit| edit.face as usize);
        }
    }

    /// Takes another source, and forgets the choices that were made for the old one's file.
    pub fn set_source(&mut self, source: MapSource) {
        *self = Self {
            source,
            layout: None,
            color_space: ColorSpace::Auto,
            faces: Vec::new(),
            face_order: FaceOrder::BySeams,
            ..self.clone()
        };
    }

    /// The curves that tuned a built-in map would alter the artist's own, with no control in sight to say why.
    pub fn set_file(&mut self, file: FilePath) {
        if !matches!(self.source, MapSource::File(_)) {
            let plain = Self::default();
            self.saturation = plain.saturation;
            self.contrast = plain.contrast;
            self.highlight_boost = plain.highlight_boost;
        }
        self.set_source(MapSource::File(file));
    }
}

choice! {
    /// A cubemap slot of a preset.
    MapRole {
        Environment = "Environment",
        Refract = "Interior map",
        EnvLight = "Light map",
        Dispersion = "Dispersion map",
        BakeEnvironment = "Bake's environment",
        Stones = "Stones' environment",
    }
}

impl MapRole {
    /// The slots that the cubemap shader reads.
    pub const SHADED: [Self; 4] = [
        Self::Environment,
        Self::Refract,
        Self::EnvLight,
        Self::Dispersion,
    ];

    pub fn handle(self) -> Handle {
        match self {
            Self::Environment => param!(Preset.environment),
            Self::Refract => param!(Diamond.refract_map),
            Self::EnvLight => param!(Diamond.env_light_map),
            Self::Dispersion => param!(Diamond.dispersion_map),
            Self::BakeEnvironment => param!(Diamond.bake.environment),
            Self::Stones => param!(Jewel.stone_environment),
        }
    }

    pub fn path(self) -> &'static str {
        self.handle().path()
    }

    pub fn default_slot(self) -> Slot {
        let source = match self {
            Self::Environment | Self::BakeEnvironment => MapSource::Studio,
            Self::Stones => MapSource::Sparkle,
            Self::Refract => MapSource::Interior,
            Self::EnvLight => MapSource::Lights(Lights::default()),
            Self::Dispersion => MapSource::Rainbow(Rainbow::default()),
        };
        Slot {
            source,
            ..Slot::default()
        }
    }

    /// The sources other than files that suit this slot.
    pub fn built_ins(self) -> Vec<MapSource> {
        let skies = [MapSource::Studio, MapSource::Sunset, MapSource::Night];
        match self {
            Self::Environment | Self::BakeEnvironment => {
                [&skies[..], &[MapSource::Dome(Dome::default())]].concat()
            }
            Self::Stones => [MapSource::Sparkle].into_iter().chain(skies).collect(),
            Self::Refract => [MapSource::Baked, MapSource::Interior]
                .into_iter()
                .chain(skies)
                .collect(),
            Self::EnvLight => vec![
                self.default_slot().source,
                MapSource::BrightAreas(BrightAreas::default()),
            ],
            Self::Dispersion => vec![self.default_slot().source],
        }
    }
}

impl Preset {
    pub(super) fn fill_slot_sources(&mut self) {
        for &role in MapRole::ALL {
            if let Some(slot) = self
                .slot_mut(role)
                .filter(|slot| slot.source == MapSource::Unset)
            {
                slot.source = role.default_slot().source;
            }
        }
    }
}
