//! The inputs of each resource. Equal requests give equal results while their files stay the same.

use std::sync::Arc;

use glam::Vec3;

use super::{Recipe, Scene, recipe::AnyRecipe};
use crate::cubemap::skylight;
use crate::preset::{
    Background, BrightAreas, ColorSpace, FaceEdit, FaceOrder, FilePath, ImageRole, ImageSource,
    Lamp, Layout, MapRole, MapSource, Preset, ShadowSource, Slot,
};

/// The samples of a `Baked` slot, and of `glisten bake` by default.
pub const BAKE_SAMPLES: u32 = 8;

/// A place in a scene that holds a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Map(MapRole),
    Image(ImageRole),
    /// The subject's geometry, read from a file or built from sliders.
    Model,
    /// A table that the material's shader needs of that model.
    ModelTable,
    /// The model's soft shadow on a painted ground.
    ContactShadow,
    /// The environment as an engine holds it: a small cube.
    Probe,
    /// The environment as it lights the ground.
    Skylight,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    MapFile {
        path: FilePath,
        layout: Option<Layout>,
        order: FaceOrder,
        color_space: ColorSpace,
    },
    /// One of the sources that need nothing else.
    Generated(MapSource),
    BrightAreas {
        environment: Box<Request>,
        areas: BrightAreas,
    },
    Bake(Box<BakeRequest>),
    Rearranged {
        map: Box<Request>,
        edits: Vec<FaceEdit>,
        color_space: ColorSpace,
    },
    Blurred {
        map: Box<Request>,
        radius_deg: f32,
    },
    /// A panorama of the size that [`Self::Skylight`] takes.
    Small {
        map: Box<Request>,
    },
    WithLamps {
        map: Box<Request>,
        lamps: Vec<Lamp>,
        surroundings: f32,
        /// A map whose faces are smaller is enlarged first.
        least_size: usize,
    },
    Skylight {
        small_map: Box<Request>,
        curves: Box<Slot>,
    },
    Mip {
        map: Box<Request>,
        level: u32,
    },
    Image {
        role: ImageRole,
        source: ImageSource,
        is_data: bool,
    },
    /// Something that only the material knows how to make.
    Recipe(AnyRecipe),
    /// A cube with the curves of a slot applied, since its mips must be made after them.
    Probe {
        map: Box<Request>,
        side: u32,
        curves: Box<Slot>,
    },
}

/// A map that is rendered: what a preset's scene shows in every direction from a point.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeRequest {
    pub preset: Preset,
    /// In the subject's own space.
    pub point: Vec3,
    pub face_size: u32,
    pub samples: u32,
}

impl BakeRequest {
    /// `scene` is that of its preset.
    pub fn eye(&self, scene: &Scene) -> Vec3 {
        scene.preset.material.world_from_interior(scene) * self.point
    }

    /// One sample is quickest. It also keeps the full map's contrast, which averaging over larger texels would lose.
    fn make_draft(&mut self, size: u32) {
        self.face_size = self.face_size.min(size);
        self.samples = 1;
    }
}

impl Part {
    /// The parts that the preset's picture needs.
    pub fn needed(preset: &Preset) -> Vec<Self> {
        let mut parts = preset.material.parts();
        let environment = Self::Map(MapRole::Environment);
        if preset.background == Background::Environment && !parts.contains(&environment) {
            parts.push(environment);
        }
        if preset.has_lit_ground() {
            parts.push(Self::Skylight);
        } else if preset.shadow.enabled {
            let is_contact = preset.shadow.source == ShadowSource::Soft
                && Self::ContactShadow.request(preset).is_some();
            parts.push(if is_contact {
                Self::ContactShadow
            } else {
                Self::Image(ImageRole::Shadow)
            });
        }
        parts
    }

    /// Every part that can name a file.
    pub fn all() -> impl Iterator<Item = Self> {
        let maps = MapRole::ALL.iter().copied().map(Self::Map);
        maps.chain(ImageRole::ALL.iter().copied().map(Self::Image))
            .chain([Self::Model])
    }

    /// The part that it is made from.
    pub fn source(self) -> Option<Self> {
        match self {
            Self::ContactShadow | Self::ModelTable => Some(Self::Model),
            Self::Probe | Self::Skylight => Some(Self::Map(MapRole::Environment)),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Map(role) => role.label(),
            Self::Image(role) => role.label(),
            Self::Model | Self::ModelTable | Self::ContactShadow => "Model",
            Self::Probe | Self::Skylight => MapRole::Environment.label(),
        }
    }

    /// The file that the part is read from, if it is.
    pub fn file(self, preset: &Preset) -> Option<FilePath> {
        match self {
            Self::Map(role) => match &preset.slot(role)?.source {
                MapSource::File(path) => Some(path.clone()),
                _ => None,
            },
            _ => match self.request(preset)? {
                Request::Image {
                    source: ImageSource::File(path),
                    ..
                } => Some(path),
                Request::Recipe(recipe) => recipe.file().cloned(),
                _ => None,
            },
        }
    }

    /// `None` where the preset has no such part.
    pub fn request(self, preset: &Preset) -> Option<Request> {
        Some(match self {
            Self::Map(role) => with_lamps(blurred(preset, role)?, preset.slot(role)?),
            Self::Image(role) => Request::Image {
                role,
                source: preset.image(role)?.get(),
                is_data: preset.image_is_data(role),
            },
            Self::Model | Self::ModelTable | Self::ContactShadow => {
                preset.material.model_request(self)?
            }
            Self::Probe => Request::Probe {
                map: Self::Map(MapRole::Environment).request(preset)?.into(),
                side: preset.material.probe_side(&preset.environment)?,
                curves: curves_of(&preset.environment),
            },
            Self::Skylight => {
                let map = blurred(preset, MapRole::Environment)?.into();
                Request::Skylight {
                    small_map: with_lamps(Request::Small { map }, &preset.environment).into(),
                    curves: curves_of(&preset.environment),
                }
            }
        })
    }
}

/// The colour edits of a slot that do more than multiply.
fn curves_of(slot: &Slot) -> Box<Slot> {
    Box::new(Slot {
        saturation: slot.saturation,
        contrast: slot.contrast,
        highlight_boost: slot.highlight_boost,
        ..Slot::default()
    })
}

fn with_lamps(map: Request, slot: &Slot) -> Request {
    if slot.lamps.is_empty() && slot.surroundings == 1.0 {
        return map;
    }
    Request::WithLamps {
        map: map.into(),
        lamps: slot.lamps.clone(),
        surroundings: slot.surroundings,
        least_size: skylight::FACE_SIZE,
    }
}

fn blurred(preset: &Preset, role: MapRole) -> Option<Request> {
    let radius_deg = preset.slot(role)?.blur_deg;
    let map = unblurred(preset, role)?;
    Some(if radius_deg > 0.0 {
        Request::Blurred {
            map: map.into(),
            radius_deg,
        }
    } else {
        map
    })
}

/// A slot's map with its faces arranged, before any blur.
fn unblurred(preset: &Preset, role: MapRole) -> Option<Request> {
    let Slot {
        source,
        layout,
        color_space,
        faces,
        ..
    } = preset.slot(role)?.clone();
    let map = match source {
        MapSource::File(path) => Request::MapFile {
            path,
            layout,
            order: preset.slot(role)?.reading_order(),
            color_space,
        },
        // Both are made from the environment, which so cannot be made from them.
        MapSource::BrightAreas(_) | MapSource::Baked
            if matches!(role, MapRole::Environment | MapRole::BakeEnvironment) =>
        {
            return None;
        }
        MapSource::BrightAreas(areas) => Request::BrightAreas {
            environment: Part::Map(MapRole::Environment).request(preset)?.into(),
            areas,
        },
        MapSource::Baked => Request::Bake(preset.material.interior(preset)?.into()),
        generated => Request::Generated(generated),
    };
    Some(if faces.is_empty() {
        map
    } else {
        Request::Rearranged {
            map: map.into(),
            edits: faces,
            color_space,
        }
    })
}

impl Request {
    pub fn of(recipe: impl Recipe) -> Self {
        Self::Recipe(AnyRecipe(Arc::new(recipe)))
    }

    /// A quicker stand-in, which lets a map follow a drag. A bake's has at most `size` a face.
    pub fn draft(&self, size: u32) -> Option<Self> {
        let mut draft = self.clone();
        match &mut draft {
            Self::Bake(bake) if bake.samples > 1 => bake.make_draft(size),
            Self::WithLamps { map, .. } if !self.is_quick() => {
                **map = Self::Small { map: map.clone() };
            }
            _ => return None,
        }
        Some(draft)
    }

    /// Puts its draft in the place of a bake that has more than `size` a face, whatever edits follow the bake.
    pub(super) fn draft_large_bake(&mut self, size: u32) {
        match self {
            Self::Bake(bake) if bake.face_size > size => bake.make_draft(size),
            Self::Blurred { map, .. }
            | Self::Rearranged { map, .. }
            | Self::WithLamps { map, .. } => map.draft_large_bake(size),
            _ => {}
        }
    }

    /// Has any lamps painted at no less than this size a face, so that their edges are sharp at it.
    pub fn paint_lamps_at(&mut self, face_size: usize) {
        if let Self::WithLamps { least_size, .. } = self {
            *least_size = face_size.max(*least_size);
        }
    }

    /// Whether it is worth finishing once it is out of date, so that a drag shows steps along the way.
    pub fn is_quick(&self) -> bool {
        match self {
            Self::Bake(bake) => bake.samples == 1,
            Self::Recipe(recipe) => recipe.is_quick(),
            Self::Probe { map, .. } => map.is_quick(),
            Self::WithLamps { map, .. } => matches!(**map, Self::Small { .. } | Self::Generated(_)),
            Self::Generated(_) | Self::BrightAreas { .. } | Self::Skylight { .. } => true,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::preset;

    /// The size and samples of a blurred bake of this size, where a draft has 64 a face.
    fn drafted(size: u32) -> (u32, u32) {
        let size = format!("material.bake.size={size}");
        let preset = preset("game-ruby", &[&size, "material.refract_map.blur_deg=2"]);
        let mut request = Part::Map(MapRole::Refract).request(&preset).unwrap();
        request.draft_large_bake(64);
        match &request {
            Request::Blurred { map, .. } if let Request::Bake(bake) = &**map => {
                (bake.face_size, bake.samples)
            }
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn only_a_bake_larger_than_a_draft_is_drafted() {
        assert_eq!(drafted(512), (64, 1));
        assert_eq!(drafted(64), (64, BAKE_SAMPLES));
    }
}
