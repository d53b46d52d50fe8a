//! The inputs of each resource. Equal requests give equal results while their files stay the same.

use glam::Vec3;

use crate::preset::{
    Background, BrightAreas, ColorSpace, FaceEdit, FaceOrder, FilePath, ImageRole, ImageSource,
    Import, Layout, MapRole, MapSource, Preset, ShadowSource, Slot, StonePose, StoneSource,
};

/// The samples of a `Baked` slot, and of `glisten bake` by default.
pub const BAKE_SAMPLES: u32 = 8;

/// A place in a scene that holds a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Map(MapRole),
    Image(ImageRole),
    Stone,
    ContactShadow,
    FacetTable,
    /// The environment as an engine holds it: a small cube.
    Probe,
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
    Mip {
        map: Box<Request>,
        level: u32,
    },
    Image {
        role: ImageRole,
        source: ImageSource,
        is_data: bool,
    },
    Stone {
        source: StoneSource,
        import: Import,
    },
    ContactShadow {
        stone: Box<Request>,
        pose: StonePose,
    },
    FacetTable {
        stone: Box<Request>,
    },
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
    pub eye: Vec3,
    pub face_size: u32,
    pub samples: u32,
}

impl Part {
    /// The parts that the preset's picture needs.
    pub fn needed(preset: &Preset) -> Vec<Self> {
        let mut parts = preset.material.parts();
        let environment = Self::Map(MapRole::Environment);
        if preset.background == Background::Environment && !parts.contains(&environment) {
            parts.push(environment);
        }
        if preset.shadow.enabled {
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
            .chain([Self::Stone])
    }

    /// The part that it is made from.
    pub fn source(self) -> Option<Self> {
        match self {
            Self::ContactShadow | Self::FacetTable => Some(Self::Stone),
            Self::Probe => Some(Self::Map(MapRole::Environment)),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Map(role) => role.label(),
            Self::Image(role) => role.label(),
            Self::Stone | Self::ContactShadow | Self::FacetTable => "Stone",
            Self::Probe => MapRole::Environment.label(),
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
                }
                | Request::Stone {
                    source: StoneSource::File(path),
                    ..
                } => Some(path),
                _ => None,
            },
        }
    }

    /// `None` where the preset has no such part.
    pub fn request(self, preset: &Preset) -> Option<Request> {
        Some(match self {
            Self::Map(role) => {
                let Slot { blur_deg, .. } = *preset.slot(role)?;
                let map = unblurred(preset, role)?;
                if blur_deg > 0.0 {
                    Request::Blurred {
                        map: map.into(),
                        radius_deg: blur_deg,
                    }
                } else {
                    map
                }
            }
            Self::Image(role) => Request::Image {
                role,
                source: preset.image(role)?.get(),
                is_data: preset.image_is_data(role),
            },
            Self::Stone | Self::ContactShadow | Self::FacetTable => {
                preset.material.shape_request(self)?
            }
            Self::Probe => Request::Probe {
                map: Self::Map(MapRole::Environment).request(preset)?.into(),
                side: preset.material.probe_side(&preset.environment)?,
                curves: Box::new(Slot {
                    saturation: preset.environment.saturation,
                    contrast: preset.environment.contrast,
                    highlight_boost: preset.environment.highlight_boost,
                    ..Slot::default()
                }),
            },
        })
    }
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
            order: preset.slot(role)?.face_order(),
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
    /// A quicker stand-in of at most `size` a face, which lets a bake follow a slider.
    pub fn draft(&self, size: u32) -> Option<Self> {
        let Self::Bake(bake) = self else { return None };
        let draft = BakeRequest {
            face_size: bake.face_size.min(size),
            samples: 1,
            ..*bake.clone()
        };
        (bake.samples > 1).then(|| Self::Bake(draft.into()))
    }

    /// Whether it is worth finishing once it is out of date, so that a drag shows steps along the way.
    pub fn is_quick(&self) -> bool {
        match self {
            Self::Bake(bake) => bake.samples == 1,
            Self::Stone { source, .. } => matches!(source, StoneSource::Cut(_)),
            Self::FacetTable { stone: source } | Self::Probe { map: source, .. } => {
                source.is_quick()
            }
            Self::Generated(_) | Self::ContactShadow { .. } | Self::BrightAreas { .. } => true,
            _ => false,
        }
    }
}
