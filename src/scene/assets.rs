//! Loaded resources.

use std::{
    any::Any,
    sync::{Arc, OnceLock},
};

use glam::{UVec2, Vec3, Vec4, uvec2};

use crate::{
    cubemap::{Map, grade, key_light::CoarseSky, read::Origin, skylight::Skylight},
    picture::{Image, color},
    preset::Slot,
};

/// Something that is loaded once, and then shared by every scene that needs it.
pub trait Resource: Any + Send + Sync {
    /// The memory that it takes, which decides how long the store keeps it.
    fn bytes(&self) -> usize;
}

/// A resource of any type. Whoever asked for it knows which.
#[derive(Clone)]
pub struct Asset(Arc<dyn Resource>);

impl Asset {
    pub fn new(resource: impl Resource) -> Self {
        Self(Arc::new(resource))
    }

    pub fn get<T: Resource>(&self) -> Option<&T> {
        (self.0.as_ref() as &dyn Any).downcast_ref()
    }

    pub fn shared<T: Resource>(&self) -> Option<Arc<T>> {
        let any: Arc<dyn Any + Send + Sync> = self.0.clone();
        any.downcast().ok()
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Whether anything holds it besides this handle.
    pub(super) fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl Resource for LoadedMap {
    fn bytes(&self) -> usize {
        self.map.texel_count() * size_of::<Vec4>()
    }
}

impl Resource for Bitmap {
    fn bytes(&self) -> usize {
        self.bytes.len()
    }
}

impl Resource for Skylight {
    fn bytes(&self) -> usize {
        size_of_val(self.rays.as_slice())
    }
}

pub struct LoadedMap {
    pub map: Map,
    pub origin: Origin,
    pub least: f32,
    pub peak: f32,
    survey: Vec<Vec3>,
    coarse: OnceLock<CoarseSky>,
}

impl LoadedMap {
    pub fn new(map: Map, origin: Origin) -> Self {
        let (least, peak) = map.range();
        Self {
            least,
            peak,
            coarse: OnceLock::new(),
            survey: map.survey(1024).collect(),
            map,
            origin,
        }
    }

    pub fn coarse(&self) -> &CoarseSky {
        self.coarse.get_or_init(|| CoarseSky::of(&self.map))
    }

    /// The mean radiance with lamps and suns held down, which would otherwise light every pixel alike.
    /// The light of a `ground` takes the place of the lower half.
    pub fn typical_radiance(&self, slot: &Slot, ground: Option<Vec3>) -> Vec3 {
        let mut colors: Vec<_> = self
            .survey
            .iter()
            .map(|texel| grade::graded(*texel, slot).min(Vec3::splat(1e11)))
            .collect();
        if let Some(ground) = ground {
            colors[self.survey.len() / 2..].fill(ground);
        }
        let mut levels: Vec<_> = colors.iter().map(|color| color.max_element()).collect();
        let ceiling = *levels
            .select_nth_unstable_by(colors.len() * 97 / 100, f32::total_cmp)
            .1;
        colors
            .iter()
            .map(|color| color.min(Vec3::splat(ceiling)))
            .sum::<Vec3>()
            / colors.len() as f32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Texels {
    Srgb8,
    Data8,
    Half,
}

/// A flat image, ready to upload. It is premultiplied in linear light, so that filtering cannot leak hidden colour.
pub struct Bitmap {
    pub size: UVec2,
    pub texels: Texels,
    pub bytes: Vec<u8>,
}

impl Bitmap {
    /// Every adapter takes textures of this side.
    const LONGEST_SIDE: usize = 8192;

    pub fn blank() -> Self {
        Self {
            size: UVec2::ONE,
            texels: Texels::Data8,
            bytes: vec![0; 4],
        }
    }

    pub fn new(image: &Image, texels: Texels) -> Self {
        if image.width.max(image.height) > Self::LONGEST_SIDE {
            return Self::new(
                &image.shrunk(
                    image.width.min(Self::LONGEST_SIDE),
                    image.height.min(Self::LONGEST_SIDE),
                ),
                texels,
            );
        }
        let pixels = image.pixels.iter().copied();
        let bytes = match texels {
            Texels::Half => bytemuck::cast_slice(&color::to_halves(pixels)).to_vec(),
            Texels::Data8 => pixels
                .flat_map(|pixel| pixel.to_array().map(color::to_byte))
                .collect(),
            Texels::Srgb8 => pixels
                .flat_map(|pixel| {
                    pixel
                        .truncate()
                        .map(color::encode)
                        .extend(pixel.w)
                        .to_array()
                        .map(color::to_byte)
                })
                .collect(),
        };
        Self {
            size: uvec2(image.width as u32, image.height as u32),
            texels,
            bytes,
        }
    }

    pub fn at(&self, x: u32, y: u32) -> Vec4 {
        let index = (y * self.size.x + x) as usize;
        if self.texels == Texels::Half {
            let halves: &[[u8; 2]] = self.bytes[8 * index..].as_chunks().0;
            return Vec4::from_array(std::array::from_fn(|i| {
                half::f16::from_ne_bytes(halves[i]).to_f32()
            }));
        }
        let stored = Vec4::from(self.bytes.as_chunks::<4>().0[index].map(f32::from)) / 255.0;
        if self.texels == Texels::Data8 || stored.w == 0.0 {
            stored
        } else {
            stored.truncate().map(color::decode).extend(stored.w)
        }
    }

    /// The nearest texel of the repeating image, with v up.
    pub fn lookup(&self, uv: glam::Vec2) -> Vec4 {
        let texel = (glam::vec2(uv.x, -uv.y).fract_gl() * self.size.as_vec2())
            .as_uvec2()
            .min(self.size - 1);
        self.at(texel.x, texel.y)
    }

    pub fn to_image(&self) -> Image {
        Image::from_fn(self.size.x as usize, self.size.y as usize, |x, y| {
            self.at(x as u32, y as u32)
        })
    }
}
