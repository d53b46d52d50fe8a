//! The inputs of each resource. Equal requests give equal results while their files stay the same.

use crate::preset::{
    Background, BrightAreas, ColorSpace, Diamond, DiamondMode, FaceEdit, FaceKind, FilePath,
    ImageRole, ImageSource, Import, Layout, MapRole, MapSource, Material, Preset, ShadowSource,
    Slot, StonePose, StoneSource,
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    MapFile {
        path: FilePath,
        layout: Option<Layout>,
        color_space: ColorSpace,
    },
    /// One of the sources that need nothing else.
    Generated(MapSource),
    BrightAreas {
        environment: Box<Request>,
        areas: BrightAreas,
    },
    Bake {
        preset: Box<Preset>,
        samples: u32,
    },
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
}

impl Part {
    /// The parts that the preset's picture needs.
    pub fn needed(preset: &Preset) -> Vec<Self> {
        let mut parts = match &preset.material {
            Material::Diamond(diamond) if diamond.mode == DiamondMode::Traced => {
                vec![Self::Stone, Self::Map(MapRole::Environment)]
            }
            Material::Diamond(_) => [Self::Stone]
                .into_iter()
                .chain(MapRole::SHADED.map(Self::Map))
                .collect(),
            Material::Kirby(_) => {
                let backdrop = (preset.background == Background::Environment)
                    .then_some(Self::Map(MapRole::Environment));
                [ImageRole::Matcap, ImageRole::Eyes, ImageRole::Mouth]
                    .map(Self::Image)
                    .into_iter()
                    .chain(backdrop)
                    .collect()
            }
        };
        if preset.shadow.enabled {
            let is_contact =
                preset.diamond().is_some() && preset.shadow.source == ShadowSource::Soft;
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

    pub fn label(self) -> &'static str {
        match self {
            Self::Map(role) => role.label(),
            Self::Image(role) => role.label(),
            Self::Stone | Self::ContactShadow => "Stone",
        }
    }

    /// The file that the part is read from, if it is.
    pub fn file(self, preset: &Preset) -> Option<FilePath> {
        match self {
            Self::Map(role) => {
                if let MapSource::File(path) = &preset.slot(role)?.source {
                    Some(path.clone())
                } else {
                    None
                }
            }
            Self::Image(role) => {
                if let ImageSource::File(path) = preset.image(role)?.get() {
                    Some(path)
                } else {
                    None
                }
            }
            Self::Stone => {
                if let StoneSource::File(path) = &preset.diamond()?.stone {
                    Some(path.clone())
                } else {
                    None
                }
            }
            Self::ContactShadow => None,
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
            Self::Image(role) => {
                let is_data =
                    role == ImageRole::Eyes && preset.character()?.eyes.kind == FaceKind::Classic;
                Request::Image {
                    role,
                    source: preset.image(role)?.get(),
                    is_data,
                }
            }
            Self::Stone => {
                let Diamond { stone, import, .. } = preset.diamond()?;
                Request::Stone {
                    source: stone.clone(),
                    import: import.clone(),
                }
            }
            Self::ContactShadow => Request::ContactShadow {
                stone: Self::Stone.request(preset)?.into(),
                pose: preset.diamond()?.pose.clone(),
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
        MapSource::Baked => Request::Bake {
            preset: bake_preset(preset)?.into(),
            samples: BAKE_SAMPLES,
        },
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

/// The traced stone alone under the bake's environment, with nothing that the bake does not depend on.
pub fn bake_preset(preset: &Preset) -> Option<Preset> {
    let Diamond {
        stone,
        import,
        pose,
        ior,
        traced,
        mut bake,
        ..
    } = preset.diamond()?.clone();
    let Slot {
        export_size,
        export_8bit,
        ..
    } = Slot::default();
    let environment = Slot {
        export_size,
        export_8bit,
        ..bake
            .environment
            .take()
            .unwrap_or_else(|| preset.environment.clone())
    };
    let diamond = Diamond {
        stone,
        import,
        pose,
        ior,
        traced,
        bake,
        mode: DiamondMode::Traced,
        specular_strength: 0.0,
        ..Diamond::default()
    };
    Some(Preset {
        environment,
        material: Material::Diamond(diamond.into()),
        ..Preset::default()
    })
}

impl Request {
    /// A quicker stand-in of at most `size` a face, which lets a bake follow a slider.
    pub fn draft(&self, size: u32) -> Option<Self> {
        let Self::Bake { preset, samples } = self else {
            return None;
        };
        let mut preset = preset.clone();
        let bake = &mut preset.diamond_mut()?.bake;
        bake.size = bake.size.min(size);
        (*samples > 1).then_some(Self::Bake { preset, samples: 1 })
    }

    /// Whether it is worth finishing once it is out of date, so that a drag shows steps along the way.
    pub fn is_quick(&self) -> bool {
        match self {
            Self::Bake { samples, .. } => *samples == 1,
            Self::Stone { source, .. } => matches!(source, StoneSource::Cut(_)),
            Self::Generated(_) | Self::ContactShadow { .. } | Self::BrightAreas { .. } => true,
            _ => false,
        }
    }
}
