//! What a file says of a material, in glTF's terms. Readers report it, and guess nothing.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

/// `None` stands for what the format has no way to say, or the file leaves out without a default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileMaterial {
    pub name: String,
    /// The name of the library file or the alloy that it came from, which often says more than its own.
    pub origin: String,
    /// In linear light. A colour map and vertex colours multiply it.
    pub color: Option<Vec3>,
    pub metallic: Option<f32>,
    pub roughness: Option<f32>,
    pub ior: Option<f32>,
    /// Whether it is marked as a gem, or refracts light.
    pub is_clear: bool,
    /// It is there only if the material is blended or cut out. A colour map's alpha then multiplies it.
    pub opacity: Option<f32>,
    pub maps: Maps,
}

impl FileMaterial {
    pub fn is_see_through(&self) -> bool {
        self.is_clear || self.opacity.is_some_and(|opacity| opacity < 0.999)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Maps {
    pub color: Option<TextureMap>,
    /// Green multiplies the roughness, and blue the metalness.
    pub metal_rough: Option<TextureMap>,
    pub normal: Option<TextureMap>,
    pub normal_strength: f32,
}

impl Maps {
    pub fn all(&self) -> [Option<TextureMap>; 3] {
        [self.color, self.metal_rough, self.normal]
    }

    pub fn has_any(&self) -> bool {
        self.all().iter().any(Option::is_some)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureMap {
    /// Its place among the file's [`FileImages`].
    pub image: usize,
    /// From a mesh's coordinates to the image's. In both, v runs downward.
    pub transform: Affine2,
    pub wrap: [Wrap; 2],
}

impl TextureMap {
    pub fn repeating(image: usize, transform: Affine2) -> Self {
        Self {
            image,
            transform,
            wrap: [Wrap::Repeat; 2],
        }
    }

    /// Where a mesh's coordinates fall in the image, from 0 to 1.
    pub fn place(&self, uv: Vec2) -> Vec2 {
        let place = self.transform.transform_point2(uv);
        Vec2::from([0, 1].map(|axis| match self.wrap[axis] {
            Wrap::Repeat => place[axis].rem_euclid(1.0),
            Wrap::Clamp => place[axis].clamp(0.0, 1.0),
            Wrap::Mirror => 1.0 - (place[axis].rem_euclid(2.0) - 1.0).abs(),
        }))
    }
}

/// It turns coordinates whose v runs upward, as in OBJ and FBX, into ours, and ours into those.
pub const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

/// The bytes of an image file, not yet decoded.
#[derive(Clone)]
pub struct Encoded {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone)]
pub enum FileImage {
    Plain(Encoded),
    /// Grey images of the roughness and the metalness, which are to share one map.
    MetalRough([Option<Encoded>; 2]),
    /// The colour map, or else the other, that a specular-glossiness material converts to.
    SpecGloss {
        factors: SpecGloss,
        diffuse: Option<Encoded>,
        specular: Encoded,
        is_color: bool,
    },
}

/// Each image is listed once, under a key of the reader's choice.
#[derive(Clone, Default)]
pub struct FileImages(pub Vec<(String, FileImage)>);

impl FileImages {
    /// Returns its place. `None` if it is new and `read` cannot give it.
    pub fn add(&mut self, key: String, read: impl FnOnce() -> Option<FileImage>) -> Option<usize> {
        self.0
            .iter()
            .position(|(other, _)| *other == key)
            .or_else(|| {
                self.0.push((key, read()?));
                Some(self.0.len() - 1)
            })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SpecGloss {
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub glossiness: f32,
}

impl SpecGloss {
    /// The base colour, metalness and roughness that look most like it. The metalness is the one that gives the
    /// diffuse and the specular brightness together, which is the root of a quadratic.
    pub fn to_metal_rough(self) -> (Vec3, f32, f32) {
        /// What a material that is no metal mirrors head-on.
        const DIELECTRIC: f32 = 0.04;
        let diffuse = self.diffuse * (1.0 - self.specular.max_element()) / (1.0 - DIELECTRIC);
        let specular = self.specular.max_element();
        let b = diffuse.max_element() + specular - 2.0 * DIELECTRIC;
        let root = (b * b + 4.0 * DIELECTRIC * (specular - DIELECTRIC))
            .max(0.0)
            .sqrt();
        let metallic = if specular > DIELECTRIC {
            ((root - b) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let from_diffuse = diffuse / (1.0 - metallic).max(1e-4);
        let from_specular = (self.specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
        let color = from_diffuse.lerp(from_specular, metallic * metallic);
        (
            color.clamp(Vec3::ZERO, Vec3::ONE),
            metallic,
            1.0 - self.glossiness,
        )
    }
}

/// The roughness whose GGX highlight is as wide as a Phong highlight with this exponent (Walter and others 2007).
pub fn roughness_of_exponent(exponent: f32) -> f32 {
    (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25)
}
