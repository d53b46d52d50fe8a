//! A glTF's materials and their textures, with the format's defaults filled in.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2, Vec3};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{
    buffers::Buffers,
    json::{Document, Whole},
};
use crate::{
    geometry::{
        FileMaterial,
        file_material::{Encoded, FileImage, Maps, SpecGloss, TextureMap, Wrap},
        label::tidy_name,
        read::{LEAST_TRANSMISSION, beside},
        soup::Soup,
    },
    picture::color::from_srgb_bytes,
};

const SPEC_GLOSS: &str = "KHR_materials_pbrSpecularGlossiness";
/// A fainter glow is an artist's trick for viewers with poor light, and is not missed.
const NOTICEABLE_GLOW: f32 = 0.3;

pub struct Material {
    pub file: FileMaterial,
    /// Which of a mesh's sets of texture coordinates its maps use.
    pub uv_set: usize,
}

fn number(value: &Value) -> Option<f32> {
    Some(value.as_f64()? as f32).filter(|number| number.is_finite())
}

fn whole(value: &Value) -> Option<usize> {
    Some(value.as_f64()? as usize)
}

fn color(value: &Value) -> Option<Vec3> {
    Some(Vec3::new(
        number(&value[0])?,
        number(&value[1])?,
        number(&value[2])?,
    ))
}

/// The name of the file that an image is in, unless it holds its data itself or is on a network.
fn image_file(image: &Value) -> Option<String> {
    let uri = image["uri"]
        .as_str()
        .filter(|uri| !uri.starts_with("data:") && !uri.contains("://"))?;
    Some(percent_decode_str(uri).decode_utf8_lossy().into())
}

pub fn image_files(document: &Document, folder: &Path) -> Vec<PathBuf> {
    let images = document.images.entries();
    images
        .iter()
        .filter_map(|image| beside::image_path(folder, &image_file(image)?))
        .collect()
}

/// Their images and any notes go into `soup`.
pub fn read(buffers: &Buffers, soup: &mut Soup) -> Vec<Material> {
    let document = buffers.document;
    let [textures, samplers, images] =
        [&document.textures, &document.samplers, &document.images].map(|list| list.entries());
    let mut reader = Reader {
        buffers,
        textures,
        samplers,
        images,
        soup,
        uv_set: None,
    };
    document
        .materials
        .entries()
        .iter()
        .map(|value| reader.material(value))
        .collect()
}

/// All that it says, but for its maps.
fn factors(value: &Value) -> FileMaterial {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let extensions = &value["extensions"];
    let pbr = &value["pbrMetallicRoughness"];
    let (base, metallic, roughness) = spec_gloss(value).map_or_else(
        || {
            let factor = |name| number(&pbr[name]).unwrap_or(1.0);
            (
                color(&pbr["baseColorFactor"]).unwrap_or(Vec3::ONE),
                factor("metallicFactor"),
                factor("roughnessFactor"),
            )
        },
        SpecGloss::to_metal_rough,
    );
    let gem = &extensions["WEBGI_materials_diamond"];
    let gem_color = gem["color"].as_u64().map(|packed| {
        let [.., red, green, blue] = packed.to_be_bytes();
        from_srgb_bytes([red, green, blue])
    });
    let volume_color = color(&extensions["KHR_materials_volume"]["attenuationColor"]);
    let transmission = number(&extensions["KHR_materials_transmission"]["transmissionFactor"]);
    let alpha =
        number(&extensions[SPEC_GLOSS]["diffuseFactor"][3]).or(number(&pbr["baseColorFactor"][3]));
    let library_file = text(&value["extras"]["rootPath"]);
    let origin = value["extras"]["alloy"]
        .as_str()
        .or(library_file.rsplit('/').next());
    FileMaterial {
        name: tidy_name(&text(&value["name"])),
        origin: tidy_name(origin.unwrap_or_default()),
        color: Some(gem_color.unwrap_or(base * volume_color.unwrap_or(Vec3::ONE))),
        metallic: Some(metallic),
        roughness: Some(roughness),
        ior: number(&extensions["KHR_materials_ior"]["ior"]),
        is_clear: !gem.is_null() || transmission.is_some_and(|share| share >= LEAST_TRANSMISSION),
        opacity: match value["alphaMode"].as_str() {
            Some("BLEND") => Some(alpha.unwrap_or(1.0)),
            Some("MASK") => Some(1.0),
            _ => None,
        },
        maps: Maps::default(),
    }
}

fn spec_gloss(material: &Value) -> Option<SpecGloss> {
    let value = material["extensions"].get(SPEC_GLOSS)?;
    Some(SpecGloss {
        diffuse: color(&value["diffuseFactor"]).unwrap_or(Vec3::ONE),
        specular: color(&value["specularFactor"]).unwrap_or(Vec3::ONE),
        glossiness: number(&value["glossinessFactor"]).unwrap_or(1.0),
    })
}

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
    images: Vec<Value>,
    soup: &'a mut Soup,
    /// That of the first map of the material that is being read.
    uv_set: Option<usize>,
}

impl Reader<'_> {
    fn material(&mut self, value: &Value) -> Material {
        let mut file = factors(value);
        self.uv_set = None;
        if self.soup.allowance.takes_materials() {
            self.add_maps(value, &mut file);
            if color(&value["emissiveFactor"])
                .is_some_and(|glow| glow.max_element() > NOTICEABLE_GLOW)
            {
                self.soup
                    .notes
                    .push("the glow of its emissive materials is left out".into());
            }
        }
        Material {
            file,
            uv_set: self.uv_set.unwrap_or(0),
        }
    }

    fn add_maps(&mut self, value: &Value, file: &mut FileMaterial) {
        let pbr = &value["pbrMetallicRoughness"];
        if let Some(factors) = spec_gloss(value) {
            let [diffuse, specular] = ["diffuseTexture", "specularGlossinessTexture"]
                .map(|name| &value["extensions"][SPEC_GLOSS][name]);
            let key = format!("{diffuse} {specular} {factors:?}");
            let [color, metal_rough] = [true, false].map(|is_color| {
                self.map(specular, format!("{key} {is_color}"), |reader| {
                    Some(FileImage::SpecGloss {
                        factors,
                        diffuse: reader.encoded(diffuse),
                        specular: reader.encoded(specular)?,
                        is_color,
                    })
                })
            });
            if color.is_some() {
                // The converted maps hold the factors too.
                (file.color, file.metallic, file.roughness) =
                    (Some(Vec3::ONE), Some(1.0), Some(1.0));
            }
            file.maps.color = color.or_else(|| self.plain_map(diffuse));
            file.maps.metal_rough = metal_rough;
        } else {
            file.maps.color = self.plain_map(&pbr["baseColorTexture"]);
            file.maps.metal_rough = self.plain_map(&pbr["metallicRoughnessTexture"]);
        }
        file.maps.normal = self.plain_map(&value["normalTexture"]);
        file.maps.normal_strength = number(&value["normalTexture"]["scale"]).unwrap_or(1.0);
    }

    /// `info` is a material's reference to a texture.
    fn texture(&self, info: &Value) -> Option<&Value> {
        self.textures.get(whole(&info["index"])?)
    }

    fn image_number(&self, info: &Value) -> Option<usize> {
        let texture = self.texture(info)?;
        let extensions = texture["extensions"]
            .as_object()
            .into_iter()
            .flat_map(|all| all.values());
        [texture]
            .into_iter()
            .chain(extensions)
            .find_map(|holder| whole(&holder["source"]))
    }

    fn encoded(&mut self, info: &Value) -> Option<Encoded> {
        let index = self.image_number(info)?;
        let image = self.images.get(index)?;
        if let Some(file) = image_file(image) {
            return beside::image(self.buffers.folder, &file, &mut self.soup.notes);
        }
        let name = image["name"]
            .as_str()
            .map_or(format!("image {index}"), tidy_name);
        let bytes = match whole(&image["bufferView"]) {
            Some(view) => self.buffers.view(Whole(view)).map(Into::into),
            None => self.buffers.fetch(image["uri"].as_str()?).map(Into::into),
        };
        if bytes.is_err() {
            self.soup.notes.push(format!(
                "its texture `{name}` is damaged, or is at a web address, which is not fetched"
            ));
        }
        Some(Encoded {
            name,
            bytes: bytes.ok()?,
        })
    }

    fn plain_map(&mut self, info: &Value) -> Option<TextureMap> {
        let key = self.image_number(info)?.to_string();
        self.map(info, key, |reader| {
            reader.encoded(info).map(FileImage::Plain)
        })
    }

    fn map(
        &mut self,
        info: &Value,
        key: String,
        read: impl FnOnce(&mut Self) -> Option<FileImage>,
    ) -> Option<TextureMap> {
        let sampler =
            whole(&self.texture(info)?["sampler"]).and_then(|index| self.samplers.get(index));
        // The codes are OpenGL's.
        let wrap = ["wrapS", "wrapT"].map(|name| {
            match sampler.and_then(|sampler| whole(&sampler[name])) {
                Some(33071) => Wrap::Clamp,
                Some(33648) => Wrap::Mirror,
                _ => Wrap::Repeat,
            }
        });
        let moved = &info["extensions"]["KHR_texture_transform"];
        let uv_set = whole(&moved["texCoord"])
            .or(whole(&info["texCoord"]))
            .unwrap_or(0);
        if *self.uv_set.get_or_insert(uv_set) != uv_set {
            self.soup.notes.push(
                "a map that uses other texture coordinates than its material's first is left out"
                    .into(),
            );
            return None;
        }
        let pair = |name, default| {
            Vec2::from([0, 1].map(|axis| number(&moved[name][axis]).unwrap_or(default)))
        };
        let angle = -number(&moved["rotation"]).unwrap_or(0.0);
        let transform =
            Affine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0));
        let mut images = std::mem::take(&mut self.soup.images);
        let image = images.add(key, || read(self));
        self.soup.images = images;
        Some(TextureMap {
            image: image?,
            transform,
            wrap,
        })
    }
}
