//! A material's textures, as files that each engine imports.

use std::io::Cursor;

use anyhow::{Context, Result};
use exr::prelude::{SpecificChannels, Vec2, WritableImage, f16};
use serde::Serialize;

use super::{
    dialect::Dialect,
    folder::Folder,
    log_map::{self, LogCode},
    properties::label_of,
};
use crate::{
    cubemap::{
        Cube, Map,
        encoding::{EncodedCube, Encoding},
        filter, ktx2_file,
    },
    export::Exporter,
    job::Progress,
    material::engine::{EngineShader, Grid, ImageNeed, MapNeed, TextureStorage},
    picture::{
        Image,
        write::{self, Format},
    },
    preset::{CubeFace, Layout, MapRole, Preset, table::Handle},
    scene::{self, Bitmap, Part, Reads, Texels},
};

/// The largest value that R11G11B10 holds in every channel.
const BRIGHTEST: f32 = 64512.0;
/// The low bits of a half float that R11G11B10 lacks in blue. Red and green drop as many, so that
/// greys stay grey.
const DROPPED_FOR_PLAIN: u32 = 5;
/// Block compression loses more than these, and without them a file is a third smaller.
const DROPPED_BEFORE_COMPRESSION: u32 = 2;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub enum TextureKind {
    Map,
    #[default]
    Image,
    Grid,
}

#[derive(Default, Serialize)]
pub struct Texture {
    pub kind: TextureKind,
    /// The host function that reads it.
    pub name: &'static str,
    property_name: String,
    label: String,
    pub files: Vec<String>,
    /// Those that the shader reads.
    channels: &'static str,
    /// Whether a scene's own probe can take its place.
    is_environment: bool,
    is_8bit: bool,
    is_srgb: bool,
    log_code: Option<LogCode>,
    has_mips: bool,
    repeats: bool,
    /// Of a grid, or of a map's face.
    size: [usize; 2],
    #[serde(skip)]
    pub gpu_bytes: usize,
}

impl Texture {
    pub fn read_by_shader(all: &[Self], kind: TextureKind) -> Vec<&Self> {
        let is_read = |texture: &&Self| texture.kind == kind && !texture.channels.is_empty();
        all.iter().filter(is_read).collect()
    }

    /// Of the functions through which WGSL reads it.
    pub fn signatures(&self) -> Vec<String> {
        let name = self.name;
        let mut signatures = match (self.kind, self.channels.len()) {
            (_, 0) => Vec::new(),
            (TextureKind::Map, _) => vec![format!("{name}(d: vec3f) -> vec3f")],
            (TextureKind::Image, count) => vec![format!("{name}(uv: vec2f) -> vec{count}f")],
            (TextureKind::Grid, _) => vec![format!("{name}(x: i32, y: i32) -> vec4f")],
        };
        if self.has_mips {
            signatures.push(format!("{name}_coarse(d: vec3f, edge: f32) -> vec3f"));
        }
        signatures
    }
}

pub struct TextureWriter<'a> {
    pub exporter: &'a Exporter,
    pub preset: &'a Preset,
    pub stem: &'a str,
    pub dialect: &'a Dialect,
    /// As [`ForEngines::only_map`](crate::material::engine::ForEngines::only_map) gives it.
    pub only_map: Option<MapRole>,
    pub folder: &'a mut Folder,
}

impl TextureWriter<'_> {
    pub fn add_all(&mut self, shader: &EngineShader, progress: &Progress) -> Result<Vec<Texture>> {
        let listed = self.preset.material.map_needs().iter();
        let maps: Vec<_> = listed
            .filter(|need| self.only_map.is_none_or(|role| role == need.role))
            .collect();
        let mut textures = Vec::new();
        for (index, need) in maps.iter().enumerate() {
            textures.push(self.add_map(need, shader, &progress.part(index, maps.len()))?);
        }
        for (index, need) in shader.images.iter().enumerate() {
            textures.push(self.add_image(need, &progress.part(index, shader.images.len()))?);
        }
        for grid in &shader.grids {
            textures.push(self.add_grid(grid)?);
        }
        Ok(textures)
    }

    fn add_file(&mut self, ending: &str, bytes: Vec<u8>) -> String {
        let name = self.folder.asset_name(self.stem, &format!("_{ending}"));
        self.folder.add(&name, bytes);
        name
    }

    fn property_name(&self, source: Handle, name: &str) -> String {
        let listed = source.unity_name(&mut self.preset.clone());
        (self.dialect.property_name)(name, listed)
    }

    fn texel_bytes(&self, is_8bit: bool) -> usize {
        match self.dialect.textures.storage {
            _ if is_8bit && self.dialect.textures.is_ready_made => 4,
            TextureStorage::Plain => 4,
            TextureStorage::Compressed => 1,
        }
    }

    /// With every edit of the slot applied, in a layout that the engine takes as a cube.
    fn add_map(
        &mut self,
        need: &MapNeed,
        shader: &EngineShader,
        progress: &Progress,
    ) -> Result<Texture> {
        let dialect = &self.dialect.textures;
        let role = need.role;
        let slot = scene::looked_up(self.preset, role).context("no such slot")?;
        let side = need.side(&slot, dialect.storage) as usize;
        // A GPU takes compressed faces only in whole blocks.
        let side = if dialect.is_ready_made {
            side.next_multiple_of(4)
        } else {
            side
        };
        let read_as = self.only_map.map_or(role, |_| MapRole::Environment);
        let turn_deg = slot.rotation_deg + dialect.cube_turn_deg;
        let map = self
            .exporter
            .edited_slot(self.preset, role, side, &progress.span(0.0, 0.5))?;
        let cube_of = |side| map.to_cube(side, turn_deg, &progress.span(0.5, 1.0));

        let name = read_as.path().trim_start_matches("material.");
        let is_default_for_web =
            dialect.is_downloaded && slot.has_automatic_size() && !slot.export_8bit;
        let (files, log_code) = if is_default_for_web && need.may_be_coarse {
            // A small lamp must keep its power, which a mean of logarithms would not.
            let reduction = if need.has_small_lamps { 1 } else { 2 };
            let strip = Layout::Vstrip.assemble(&cube_of(reduction * side)?);
            let (webp, code) = log_map::encode(&strip, reduction)?;
            (
                vec![self.add_file(&format!("{name}.webp"), webp)],
                Some(code),
            )
        } else {
            let mut cube = cube_of(side)?;
            if let Some(light) = shader.floor_light.filter(|_| role == MapRole::Environment) {
                let sky = Map::Cube(cube);
                cube = Cube::from_fn(side, |direction| {
                    if direction.y < 0.0 {
                        light.extend(1.0)
                    } else {
                        sky.sample(direction)
                    }
                });
            }
            let has_lost_detail = match &map {
                Map::Panorama(_) => map.face_size() >= side,
                Map::Cube(source) => source.size() > side,
            };
            if need.has_small_lamps && slot.has_automatic_size() && has_lost_detail {
                cube = filter::sharpened(&cube);
            }
            if dialect.is_ready_made {
                let mips = if need.has_mips {
                    filter::mips(cube)
                } else {
                    vec![cube]
                };
                let encoding = if slot.export_8bit {
                    Encoding::Srgb8
                } else {
                    Encoding::Bc6h
                };
                let mut file = Vec::new();
                ktx2_file::write(
                    EncodedCube::new(mips, encoding, &progress.span(1.0, 1.0))?,
                    false,
                    &mut file,
                )?;
                (vec![self.add_file(&format!("{name}.ktx2"), file)], None)
            } else {
                (self.add_cube_files(name, &cube, slot.export_8bit)?, None)
            }
        };
        let level_count = if need.has_mips { side.ilog2() + 1 } else { 1 };
        let face_texels: usize = (0..level_count).map(|level| (side >> level).pow(2)).sum();
        Ok(Texture {
            kind: TextureKind::Map,
            name,
            property_name: self.property_name(read_as.handle(), name),
            label: role.label().into(),
            files,
            channels: "rgb",
            is_environment: read_as == MapRole::Environment,
            is_8bit: slot.export_8bit,
            is_srgb: slot.export_8bit,
            log_code,
            has_mips: need.has_mips,
            repeats: false,
            size: [side; 2],
            gpu_bytes: 6 * face_texels * self.texel_bytes(slot.export_8bit),
        })
    }

    fn add_cube_files(&mut self, name: &str, cube: &Cube, is_8bit: bool) -> Result<Vec<String>> {
        let dialect = &self.dialect.textures;
        if is_8bit && dialect.is_downloaded {
            let add_face = |(face, image): (&CubeFace, &Image)| {
                let bytes = write::to_bytes(image, Format::Png, false)?;
                Ok(self.add_file(&format!("{name}_{}.png", face.label()), bytes))
            };
            return CubeFace::ALL.iter().zip(&cube.0).map(add_face).collect();
        }
        let image = dialect.cube_layout.assemble(cube);
        let file = if is_8bit {
            let bytes = write::to_bytes(&image, Format::Png, false)?;
            self.add_file(&format!("{name}.png"), bytes)
        } else {
            let dropped_bits = match dialect.storage {
                TextureStorage::Plain => DROPPED_FOR_PLAIN,
                TextureStorage::Compressed => DROPPED_BEFORE_COMPRESSION,
            };
            self.add_file(&format!("{name}.exr"), half_exr(&image, dropped_bits)?)
        };
        Ok(vec![file])
    }

    /// It stays premultiplied, as the shaders expect it.
    fn add_image(&mut self, need: &ImageNeed, progress: &Progress) -> Result<Texture> {
        let request = Part::Image(need.role).request(self.preset);
        let request = request.context("no such image")?;
        let store = &self.exporter.store;
        let loaded = store.get::<Bitmap>(&request, &mut Reads::default(), progress)?;
        let texels = match loaded.texels {
            Texels::Data8 => Texels::Data8,
            Texels::Srgb8 | Texels::Half => Texels::Srgb8,
        };
        let size = loaded.size / need.reduction;
        let mut bytes = if size == loaded.size && texels == loaded.texels {
            loaded.bytes.clone()
        } else {
            let image = loaded.to_image().shrunk(size.x as usize, size.y as usize);
            Bitmap::new(&image, texels).bytes
        };
        progress.report(0.5)?;
        if need.channels.is_empty() {
            bytes.chunks_mut(4).for_each(|texel| texel[..3].fill(255));
        }
        let pixels = image::RgbaImage::from_raw(size.x, size.y, bytes).context("no pixels")?;
        let mut png = Vec::new();
        if texels == Texels::Data8 {
            write::data_png(pixels, true, &mut png)?;
        } else {
            write::encoded(pixels, Format::Png, true, &mut png)?;
        }
        Ok(Texture {
            name: need.name,
            property_name: self.property_name(need.source, need.name),
            label: need.role.label().into(),
            files: vec![self.add_file(&format!("{}.png", need.name), png)],
            channels: need.channels,
            is_8bit: true,
            is_srgb: texels == Texels::Srgb8,
            repeats: need.repeats,
            gpu_bytes: size.element_product() as usize * self.texel_bytes(true),
            ..Texture::default()
        })
    }

    fn add_grid(&mut self, grid: &Grid) -> Result<Texture> {
        let Image { width, height, .. } = grid.texels;
        let is_flipped = self.dialect.textures.counts_rows_from_bottom;
        let row = |y| if is_flipped { height - 1 - y } else { y };
        let stored = Image::from_fn(width, height, |x, y| grid.texels.at(x, row(y)));
        let (ending, bytes) = if self.dialect.textures.is_ready_made {
            (
                "bin",
                stored
                    .pixels
                    .iter()
                    .flat_map(|texel| texel.to_array())
                    .flat_map(f32::to_le_bytes)
                    .collect(),
            )
        } else {
            ("exr", write::to_bytes(&stored, Format::Exr, true)?)
        };
        Ok(Texture {
            kind: TextureKind::Grid,
            name: grid.name,
            property_name: (self.dialect.property_name)(grid.name, None),
            label: label_of(grid.name),
            files: vec![self.add_file(&format!("{}.{ending}", grid.name), bytes)],
            size: [width, height],
            channels: "rgba",
            gpu_bytes: size_of_val(grid.texels.pixels.as_slice()),
            ..Texture::default()
        })
    }
}

/// To the nearest half float whose low bits are zero.
fn rounded_half(value: f32, dropped_bits: u32) -> f16 {
    let bits = f16::from_f32(value.clamp(0.0, BRIGHTEST).abs()).to_bits();
    let step = 1 << dropped_bits;
    f16::from_bits((bits + step / 2) & !(step - 1))
}

pub fn half_exr(image: &Image, dropped_bits: u32) -> Result<Vec<u8>> {
    let channels = SpecificChannels::rgb(|Vec2(x, y)| {
        let channel = |index| rounded_half(image.at(x, y)[index], dropped_bits);
        (channel(0), channel(1), channel(2))
    });
    let size = (image.width, image.height);
    let mut bytes = Cursor::new(Vec::new());
    exr::image::Image::from_encoded_channels(
        size,
        exr::prelude::Encoding::SMALL_LOSSLESS,
        channels,
    )
    .write()
    // Blocks then come in order, so that exporting again gives the same bytes.
    .non_parallel()
    .to_buffered(&mut bytes)?;
    Ok(bytes.into_inner())
}
