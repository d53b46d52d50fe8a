//! A piece's looks as glTF materials, with the textures of its file.

use std::collections::HashMap;

use anyhow::{Context, Result};
use glam::{Affine2, Vec2};
use gltf::json::{
    Image, Index, Texture,
    extensions::{self, texture as khr},
    material::{AlphaMode, NormalTexture, OcclusionTexture, PbrBaseColorFactor, StrengthFactor},
    texture::Info,
    validation::Checked::Valid,
};
use serde_json::{json, value::to_raw_value};

use crate::{
    geometry::{
        file_material::TextureMap,
        jewellery::{JewelPart, Jewellery, engraving::Decal},
        write::glb::{Glb, dielectric},
    },
    material::jewel::paints,
    optics::glass::add_glass,
    picture::write,
    preset::Look,
};

const TRANSFORM: &str = "KHR_texture_transform";

/// What a part brings to its material from the file.
#[derive(PartialEq)]
pub struct Painting {
    maps: [Option<TextureMap>; 3],
    normal_strength: f32,
    has_alpha: bool,
    /// Whether its back can be seen.
    is_open: bool,
    pub engraving: Option<EngravedMaps>,
    /// For the floor of a real cut, as in `Carved::grooves`.
    pub groove: u8,
    /// Whether a page gives it vertex colours for its occlusion, which only some materials may then read.
    pub has_occlusion: bool,
}

/// An engraving on some triangles of one part.
#[derive(PartialEq)]
pub struct EngravedMaps {
    /// The PNG files of its normals and its occlusion.
    files: [Vec<u8>; 2],
    /// By vertex.
    pub uvs: Vec<Vec2>,
    /// It follows the file's own UVs, where the part has any.
    pub uv_set: u32,
}

impl EngravedMaps {
    pub fn new(decal: &Decal, uvs: Vec<Vec2>, uv_set: u32) -> Result<Self> {
        let png = |map| {
            let mut file = Vec::new();
            write::data_png(map, false, &mut file).map(|()| file)
        };
        let files = [
            png(decal.relief.normal_map(decal.steepness))?,
            png(decal.relief.occlusion_map(decal.darkness))?,
        ];
        Ok(Self { files, uvs, uv_set })
    }
}

impl Painting {
    pub fn of(piece: &Jewellery, part: &JewelPart) -> Self {
        let maps = paints::maps_of(piece, part);
        let material = &part.label.material;
        Self {
            maps,
            normal_strength: maps[2].map_or(0.0, |_| material.maps.normal_strength),
            has_alpha: maps[0].is_some() && material.opacity.is_some(),
            is_open: !part.body.is_closed,
            engraving: None,
            groove: 0,
            has_occlusion: false,
        }
    }
}

pub struct MaterialWriter<'a> {
    piece: &'a Jewellery,
    /// Each of the file's images is written once.
    images: HashMap<usize, Index<Image>>,
    /// And so is each map of an engraving, however many variants have it.
    engravings: HashMap<Vec<u8>, Index<Texture>>,
}

impl<'a> MaterialWriter<'a> {
    pub fn new(piece: &'a Jewellery) -> Self {
        Self {
            piece,
            images: HashMap::new(),
            engravings: HashMap::new(),
        }
    }

    /// Returns its place among the GLB's materials. `radius_m` is that of the stones that have it.
    pub fn add(
        &mut self,
        glb: &mut Glb,
        name: &str,
        look: &Look,
        painting: &Painting,
        radius_m: f32,
    ) -> Result<u32> {
        if let Some(gem) = look.optics() {
            return add_glass(glb, name, gem, (-gem.absorption).exp(), [1.0, radius_m]);
        }
        let (color, metallic, roughness, opacity) = match look {
            Look::Gem(_) | Look::Pearl(_) => unreachable!("they have optics"),
            Look::Metal(metal) => (metal.color(), 1.0, metal.overall_roughness(), 1.0),
            Look::Enamel(gloss) => (gloss.color, 0.0, gloss.roughness, 1.0),
            Look::Surface(surface) => (
                surface.color,
                surface.metallic,
                surface.roughness,
                surface.opacity,
            ),
        };
        // As `engraved` in `shaders/optics/portable/piece_tracer.wgsl` has it.
        let (color, roughness) = match painting.groove {
            0 => (color, roughness),
            groove => (color * f32::from(255 - groove) / 254.0, roughness.max(0.4)),
        };
        let mut material = dielectric(name, roughness, None);
        material.double_sided = painting.is_open;
        if let Look::Metal(metal) = look {
            // So that the file weighs the same when it is opened again.
            material.extras = Some(to_raw_value(&json!({ "alloy": metal.alloy().name }))?);
        }
        if opacity < 1.0 || (look.is_textured() && painting.has_alpha) {
            material.alpha_mode = Valid(AlphaMode::Blend);
        }
        let [color_map, finish_map, normal_map] = painting.maps;
        let mut texture =
            |map: Option<TextureMap>| map.map(|map| self.texture(glb, &map)).transpose();
        let pbr = &mut material.pbr_metallic_roughness;
        pbr.base_color_factor = PbrBaseColorFactor(color.extend(opacity).to_array());
        pbr.metallic_factor = StrengthFactor(metallic);
        pbr.base_color_texture = texture(color_map.filter(|_| look.is_textured()))?;
        pbr.metallic_roughness_texture = texture(finish_map.filter(|_| look.is_textured()))?;
        if let Some(info) = texture(normal_map)? {
            material.normal_texture = Some(NormalTexture {
                index: info.index,
                scale: painting.normal_strength,
                tex_coord: 0,
                extensions: info
                    .extensions
                    .map(|own| serde_json::from_value(json!(own)))
                    .transpose()?,
                extras: None,
            });
        }
        if let Some(engraving) = &painting.engraving {
            let [normals, occlusion] = engraving.files.each_ref().map(|file| {
                *self
                    .engravings
                    .entry(file.clone())
                    .or_insert_with(|| glb.texture(file).index)
            });
            let tex_coord = engraving.uv_set;
            material.normal_texture = Some(NormalTexture {
                index: normals,
                scale: 1.0,
                tex_coord,
                extensions: None,
                extras: None,
            });
            material.occlusion_texture = Some(OcclusionTexture {
                index: occlusion,
                strength: StrengthFactor(1.0),
                tex_coord,
                extensions: None,
                extras: None,
            });
        }
        Ok(glb.root.push(material).value() as u32)
    }

    fn texture(&mut self, glb: &mut Glb, map: &TextureMap) -> Result<Info> {
        let image = match self.images.get(&map.image) {
            Some(image) => *image,
            None => glb.image(
                &self
                    .piece
                    .textures
                    .file(map)
                    .context("a texture could not be written")?,
            ),
        };
        self.images.insert(map.image, image);
        let mut info = glb.wrapped_texture(image, map.wrap);
        if map.transform != Affine2::IDENTITY {
            let (scale, angle, offset) = map.transform.to_scale_angle_translation();
            let transform = khr::TextureTransform {
                offset: khr::TextureTransformOffset(offset.to_array()),
                rotation: khr::TextureTransformRotation(-angle),
                scale: khr::TextureTransformScale(scale.to_array()),
                ..Default::default()
            };
            info.extensions = Some(extensions::texture::Info {
                texture_transform: Some(transform),
                ..Default::default()
            });
            if !glb
                .root
                .extensions_used
                .iter()
                .any(|name| name == TRANSFORM)
            {
                glb.root.extensions_used.push(TRANSFORM.into());
            }
        }
        Ok(info)
    }
}
