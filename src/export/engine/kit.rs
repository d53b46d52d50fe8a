//! What the three engines' templates share: the translated shading, its tables, properties and textures.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::{Vec3, Vec4};
use serde::Serialize;

use super::{
    Engine, exported_maps,
    folder::Folder,
    motion::{Rig, placement},
    properties::{self, Look, Property, numbers},
    translate::{Language, translate},
};
use crate::{
    export::Exporter,
    job::Progress,
    material::{
        character::Figure,
        diamond::stone_search::{CONVEX_PLANES, GATHER_CONVEX},
    },
    picture::{
        Image,
        write::{self, Format},
    },
    preset::{CubeFace, ImageRole, Key, Layout, MapRole, table},
    render::{Technique, spectrum},
    scene::{self, Part, Scene, Texels},
};

#[derive(Default, Serialize)]
pub struct Texture {
    /// The host function that reads it.
    pub name: &'static str,
    pub unity_name: &'static str,
    label: &'static str,
    pub files: Vec<String>,
    pub is_8bit: bool,
    pub is_data: bool,
    repeats: bool,
    channels: &'static str,
}

/// Constant rows behind a host function.
#[derive(Serialize)]
struct Table {
    name: &'static str,
    rows: Vec<String>,
}

#[derive(Serialize)]
struct Argument {
    glsl: String,
    hlsl: String,
}

#[derive(Serialize)]
pub struct Kit {
    pub stem: String,
    pub shading: &'static str,
    pub looks: Vec<Look>,
    pub maps: Vec<Texture>,
    pub images: Vec<Texture>,
    pub character: Option<Rig>,
    pub two_passes: bool,
    pub scene_light: bool,
    pub scene_probe: bool,
    /// The character's own transform.
    pub placement: Vec<f64>,
    one_pass: bool,
    core: String,
    params_struct: &'static str,
    properties: Vec<Property>,
    arguments: Vec<Argument>,
    tables: Vec<Table>,
    ball_count: usize,
}

fn list(values: impl IntoIterator<Item = f32>) -> String {
    values
        .into_iter()
        .map(|value| format!("{value:?}"))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Table {
    fn new(name: &'static str, rows: impl IntoIterator<Item = Vec4>) -> Self {
        Self {
            name,
            rows: rows.into_iter().map(|row| list(row.to_array())).collect(),
        }
    }
}

impl Kit {
    /// It adds the textures to `folder`.
    pub fn new(
        exporter: &Exporter,
        scene: &Scene,
        engine: Engine,
        stem: &str,
        folder: &mut Folder,
        progress: &Progress,
    ) -> Result<Self> {
        let (preset, shading) = (&scene.preset, scene.preset.material.technique());
        let mut looks = properties::looks(preset, stem);
        let members = looks[0]
            .properties
            .split_last_chunk::<2>()
            .context("no light")?
            .0
            .to_vec();
        // The number of passes is fixed on export.
        looks.iter_mut().for_each(|look| {
            look.properties
                .retain(|property| property.name != "one_pass")
        });
        let one_pass =
            shading.name == "cubemap" && preset.diamond().is_some_and(|diamond| diamond.one_pass);
        let roles = exported_maps(preset).iter().enumerate();
        let map = |(index, role): (usize, &MapRole)| {
            add_map(
                exporter,
                scene,
                *role,
                engine,
                stem,
                folder,
                &progress.part(index, 4),
            )
        };
        let mut kit = Self {
            maps: roles.map(map).collect::<Result<_>>()?,
            images: if shading.name == "character" {
                add_images(exporter, scene, stem, folder, progress)?
            } else {
                Vec::new()
            },
            stem: stem.into(),
            shading: shading.name,
            character: preset
                .character()
                .map(|character| Rig::new(scene, character, progress))
                .transpose()?,
            two_passes: shading.name == "cubemap" && !one_pass,
            scene_light: preset.engine.scene_light,
            scene_probe: preset.engine.scene_probe,
            placement: preset
                .character()
                .map(|character| placement(&character.body))
                .unwrap_or_default(),
            core: String::new(),
            params_struct: shading.params_struct,
            properties: looks[0].properties.clone(),
            arguments: members.iter().map(argument).collect(),
            tables: Vec::new(),
            ball_count: 0,
            one_pass,
            looks,
        };
        let source = kit.shading_source(scene)? + &constructor(shading, &members);
        kit.core = kit.translated(
            &source,
            if engine == Engine::Unity {
                Language::Hlsl
            } else {
                Language::Glsl
            },
        )?;
        Ok(kit)
    }

    /// The WGSL of the material, with this scene's constants in it. It fills the tables too.
    fn shading_source(&mut self, scene: &Scene) -> Result<String> {
        let (preset, shading) = (&scene.preset, scene.preset.material.technique());
        let own = match (preset.character(), &self.character) {
            (Some(character), Some(rig)) => {
                let figure = Figure::posed(character, &Key::default());
                ensure!(
                    figure.ends()[0] > 0,
                    "the character has no visible shape to export"
                );
                self.ball_count = figure.shapes.len();
                self.tables.push(Table::new(
                    "rest_row",
                    figure.shapes.iter().flat_map(|shape| shape.rows()),
                ));
                let ([adds, carves, paints], diagonal) = (
                    figure.ends(),
                    rig.box_size
                        .iter()
                        .map(|side| side * side)
                        .sum::<f64>()
                        .sqrt(),
                );
                format!(
                    "fn ball_counts() -> vec3i {{ return vec3i({adds}, {carves}, {paints}); }}
                    fn box_diagonal() -> f32 {{ return {diagonal:?}; }}\n{}",
                    include_str!("../../../shaders/engines/character.wgsl")
                )
            }
            _ if shading.name == "cubemap" => {
                include_str!("../../../shaders/engines/cubemap.wgsl").into()
            }
            _ => {
                let (stone, (slot, environment)) = scene
                    .stone
                    .as_ref()
                    .zip(scene.map(MapRole::Environment))
                    .context("no stone")?;
                let planes = &stone
                    .convex
                    .as_ref()
                    .context("the stone is not convex")?
                    .planes;
                let disperses = preset
                    .diamond()
                    .is_some_and(|diamond| diamond.traced.dispersion > 0.0);
                let bands = if disperses {
                    spectrum::bands(0).to_vec()
                } else {
                    vec![Vec3::ONE.extend(0.0)]
                };
                let (center, radius) = (
                    stone.source_from_stone.translation.as_vec3(),
                    stone.source_from_stone.matrix3.x_axis.x as f32,
                );
                let constants = format!(
                    "fn plane_count() -> i32 {{ return {}; }}
                    fn band_count() -> i32 {{ return {}; }}
                    fn environment_mean() -> vec3f {{ return vec3f({}); }}
                    fn stone_from_mesh(on_mesh: vec3f) -> vec3f {{ return (on_mesh - vec3f({})) / {radius:?}; }}\n",
                    planes.len(),
                    bands.len(),
                    list(environment.typical_radiance(&slot).to_array()),
                    list(center.to_array()),
                );
                self.tables.extend([
                    Table::new("plane", planes.clone()),
                    Table::new("band", bands),
                ]);
                [
                    &constants,
                    CONVEX_PLANES.text,
                    GATHER_CONVEX.text,
                    include_str!("../../../shaders/engines/traced.wgsl"),
                ]
                .concat()
            }
        };
        Ok(format!("{}\n{own}", shading.portable_source()))
    }

    fn translated(&self, source: &str, language: Language) -> Result<String> {
        let maps = self
            .maps
            .iter()
            .map(|map| format!("{}(d: vec3f) -> vec3f", map.name));
        let images = self
            .images
            .iter()
            .map(|image| format!("{}(uv: vec2f) -> vec{}f", image.name, image.channels.len()));
        let rows = self
            .tables
            .iter()
            .map(|table| table.name)
            .chain(["ball_pose"])
            .map(|name| format!("{name}(i: i32) -> vec4f"));
        let reserved: Vec<_> = self
            .properties
            .iter()
            .map(|property| property.name.as_str())
            .chain(["pose", "light"])
            .collect();
        translate(
            source,
            &maps.chain(images).chain(rows).collect::<Vec<_>>(),
            &reserved,
            language,
        )
    }
}

fn argument(member: &Property) -> Argument {
    let swizzle = ["", ".xy", ".xyz"][member.values.len() - 1];
    match member.name.as_str() {
        "one_pass" => Argument {
            glsl: "0.0".into(),
            hlsl: "0.0".into(),
        },
        name => Argument {
            glsl: name.into(),
            hlsl: format!("{}{swizzle}", member.unity_name),
        },
    }
}

/// A function that builds the parameter struct, since translation renames and pads its members.
fn constructor(shading: &Technique, members: &[Property]) -> String {
    let names: Vec<_> = members
        .iter()
        .map(|member| format!("new_{}", member.name))
        .collect();
    let typed = names.iter().zip(members).map(|(name, member)| {
        format!(
            "{name}: {}",
            ["f32", "vec2f", "vec3f"][member.values.len() - 1]
        )
    });
    let params = shading.params_struct;
    format!(
        "\nfn make_params({}) -> {params} {{ return {params}({}); }}",
        typed.collect::<Vec<_>>().join(", "),
        names.join(", ")
    )
}

pub fn encode(image: &Image, format: Format, with_alpha: bool) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    write::linear(image, format, with_alpha, &mut bytes)?;
    Ok(bytes.into_inner())
}

/// With every edit of the slot applied, in the layout that the engine imports as a cube.
fn add_map(
    exporter: &Exporter,
    scene: &Scene,
    role: MapRole,
    engine: Engine,
    stem: &str,
    folder: &mut Folder,
    progress: &Progress,
) -> Result<Texture> {
    let slot = scene::looked_up(&scene.preset, role).context("no such slot")?;
    let turn_deg = slot.rotation_deg + if engine == Engine::Three { 180.0 } else { 0.0 };
    let map = exporter.edited_slot(&scene.preset, role, &progress.span(0.0, 0.5))?;
    let cube = map.to_cube(
        slot.export_size as usize,
        turn_deg,
        &progress.span(0.5, 1.0),
    )?;
    let sheets: Vec<_> = match engine {
        Engine::Three => CubeFace::ALL
            .iter()
            .map(|face| format!("_{}", face.label()))
            .zip(cube.0)
            .collect(),
        Engine::Unity => vec![(String::new(), Layout::Hcross.assemble(&cube))],
        _ => vec![(String::new(), Layout::Hstrip.assemble(&cube))],
    };
    let (format, extension) = match engine {
        _ if slot.export_8bit => (Format::Png, "png"),
        Engine::Three => (Format::Hdr, "hdr"),
        _ => (Format::Exr, "exr"),
    };
    let name = role.path().trim_start_matches("material.");
    let unity_name = table::find(&mut scene.preset.clone(), role.path())?
        .meta
        .unity_name
        .unwrap_or_default();
    let mut texture = Texture {
        name,
        unity_name,
        label: role.label(),
        is_8bit: slot.export_8bit,
        ..Texture::default()
    };
    for (suffix, mut sheet) in sheets {
        // Engines hold these as half floats.
        sheet
            .pixels
            .iter_mut()
            .for_each(|pixel| *pixel = pixel.min(Vec4::splat(65000.0)));
        let file = format!("{stem}_{name}{suffix}.{extension}");
        folder.add(&file, encode(&sheet, format, false)?);
        texture.files.push(file);
    }
    Ok(texture)
}

/// Atlases stay premultiplied, as the shader expects them.
fn add_images(
    exporter: &Exporter,
    scene: &Scene,
    stem: &str,
    folder: &mut Folder,
    progress: &Progress,
) -> Result<Vec<Texture>> {
    let images = [
        (ImageRole::Matcap, "matcap_image", "_MatcapTex"),
        (ImageRole::Eyes, "eyes_image", "_EyesTex"),
        (ImageRole::Mouth, "mouth_image", "_MouthTex"),
        (ImageRole::Shadow, "shadow_image", "_ShadowTex"),
    ];
    let add = |(role, name, unity_name): (ImageRole, &'static str, &'static str)| {
        let request = Part::Image(role)
            .request(&scene.preset)
            .context("no such image")?;
        let scene::Asset::Bitmap(bitmap) =
            exporter
                .store
                .load(&request, &mut Default::default(), progress)?
        else {
            anyhow::bail!("not an image")
        };
        let mut bytes = if bitmap.texels == Texels::Half {
            scene::Bitmap::new(&bitmap.to_image(), Texels::Srgb8).bytes
        } else {
            bitmap.bytes.clone()
        };
        if role == ImageRole::Shadow {
            bytes.chunks_mut(4).for_each(|texel| texel[..3].fill(255));
        }
        let (file, mut png) = (format!("{stem}_{name}.png"), Vec::new());
        write::encoded(
            image::RgbaImage::from_raw(bitmap.size.x, bitmap.size.y, bytes).context("no pixels")?,
            Format::Png,
            true,
            &mut png,
        )?;
        folder.add(&file, png);
        Ok(Texture {
            name,
            unity_name,
            label: role.label(),
            files: vec![file],
            is_8bit: true,
            is_data: bitmap.texels == Texels::Data8,
            repeats: matches!(role, ImageRole::Eyes | ImageRole::Mouth),
            channels: if role == ImageRole::Matcap {
                "rgb"
            } else {
                "rgba"
            },
        })
    };
    images.into_iter().map(add).collect()
}

/// The stone at the scale and pivot that it was modelled with.
pub fn stone_mesh(scene: &Scene) -> Option<crate::export::mesh::Mesh> {
    let (stone, diamond) = scene.stone.as_ref().zip(scene.preset.diamond())?;
    let keeps_normals =
        diamond.import.keep_normals && scene.preset.material.technique().name == "cubemap";
    Some(crate::export::mesh::Mesh::of_stone(
        stone,
        stone.source_from_stone,
        keeps_normals,
    ))
}

pub fn srgb_numbers(color: Vec3) -> Vec<f64> {
    numbers(color.to_array().map(properties::srgb))
}
