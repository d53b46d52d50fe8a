//! One GLB: a stone of transmissive glass, or a character as a mesh with its face painted on.

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use gltf::json::{
    Index, Material, Node,
    extensions::{self, material as khr, scene::khr_materials_variants::Variant},
    material::{PbrMetallicRoughness, StrengthFactor},
    scene::UnitQuaternion,
    texture::Info,
};
use serde::Serialize;

use super::{
    folder::Folder,
    kit::{encode, stone_mesh},
    properties::variants,
    skin::skin,
};
use crate::{
    export::{
        glb::{Glb, named_node},
        mesh::Mesh,
    },
    job::Progress,
    material::character::{Figure, face_map},
    picture::{Image, bilinear, write::Format},
    preset::{Character, Diamond, DiamondMode, ImageRole, Key, rotation_from_degrees},
    render::spectrum::cauchy_place,
    scene::Scene,
};

const FACE_SIDE: usize = 1024;
/// The depth of the face is found on a grid of this side.
const DEPTH_SIDE: usize = 192;
const SKIN_ROUGHNESS: f32 = 0.45;

/// `KHR_materials_dispersion`, for which the crate has no type.
#[derive(Serialize)]
struct Dispersion {
    dispersion: f32,
}

pub fn write(scene: &Scene, stem: &str, folder: &mut Folder, progress: &Progress) -> Result<()> {
    let bytes = match scene.preset.character() {
        Some(character) => character_glb(scene, character, progress)?,
        None => stone_glb(scene, stem)?,
    };
    folder.add(format!("{stem}.glb"), bytes);
    Ok(())
}

/// A material that is no metal.
fn dielectric(name: &str, roughness: f32, texture: Option<Info>) -> Material {
    Material {
        name: Some(name.into()),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_texture: texture,
            metallic_factor: StrengthFactor(0.0),
            roughness_factor: StrengthFactor(roughness),
            ..PbrMetallicRoughness::default()
        },
        ..Material::default()
    }
}

/// `radius` is the stone's, in the mesh's units.
fn glass(name: &str, diamond: &Diamond, radius: f32) -> Result<Material> {
    let color = if diamond.mode == DiamondMode::Traced {
        (-diamond.traced.absorption).exp()
    } else {
        diamond.tint.min(Vec3::ONE)
    };
    // glTF's figure is 20 over the Abbe number, which spans the F and C lines.
    let spread = diamond.traced.dispersion * (cauchy_place(486.1) - cauchy_place(656.3));
    let dispersion = serde_json::to_value(Dispersion {
        dispersion: 20.0 * spread / (diamond.ior - 1.0).max(1e-3),
    })?;
    let extensions = khr::Material {
        transmission: Some(khr::Transmission {
            transmission_factor: khr::TransmissionFactor(1.0),
            ..khr::Transmission::default()
        }),
        ior: Some(khr::Ior {
            ior: khr::IndexOfRefraction(diamond.ior),
            extras: None,
        }),
        volume: Some(khr::Volume {
            thickness_factor: khr::ThicknessFactor(radius),
            attenuation_distance: khr::AttenuationDistance(radius),
            attenuation_color: khr::AttenuationColor(color.to_array()),
            ..khr::Volume::default()
        }),
        others: [("KHR_materials_dispersion".into(), dispersion)]
            .into_iter()
            .collect(),
        ..khr::Material::default()
    };
    Ok(Material {
        extensions: Some(extensions),
        ..dielectric(name, 0.0, None)
    })
}

fn stone_glb(scene: &Scene, stem: &str) -> Result<Vec<u8>> {
    let (mesh, stone) = stone_mesh(scene)
        .zip(scene.stone.as_ref())
        .context("no stone")?;
    let variants = variants(&scene.preset, stem);
    let radius = stone.source_from_stone.matrix3.x_axis.x as f32;
    let mut glb = Glb::default();
    let mut primitive = glb.primitive(&mesh);
    primitive.material = Some(Index::new(0));
    for (name, _, preset) in &variants {
        glb.root
            .push(glass(name, preset.diamond().context("no stone")?, radius)?);
    }
    let mut used = vec!["transmission", "ior", "volume", "dispersion"];
    if variants.len() > 1 {
        used.push("variants");
        let names = variants
            .iter()
            .map(|(name, ..)| Variant { name: name.clone() });
        glb.root.extensions = Some(extensions::root::Root {
            khr_materials_variants: Some(extensions::root::KhrMaterialsVariants {
                variants: names.collect(),
            }),
            ..Default::default()
        });
        let mappings = (0..variants.len() as u32).map(|index| extensions::mesh::Mapping {
            material: index,
            variants: vec![index],
        });
        primitive.extensions = Some(extensions::mesh::Primitive {
            khr_materials_variants: Some(extensions::mesh::KhrMaterialsVariants {
                mappings: mappings.collect(),
            }),
            ..Default::default()
        });
    }
    glb.root.extensions_used = used
        .iter()
        .map(|name| format!("KHR_materials_{name}"))
        .collect();
    glb.finish(named_node(&variants[0].0), vec![primitive])
}

/// The rectangle of the front that the face can lie in, and the depth of the skin there.
struct Front {
    corner: Vec2,
    size: Vec2,
    depths: Image,
}

impl Front {
    fn new(character: &Character, figure: &Figure) -> Self {
        let (min, max) = figure.bounding_box(&Affine3A::IDENTITY);
        let windows =
            [ImageRole::Eyes, ImageRole::Mouth].map(|role| face_map::window(character, role));
        let corners = windows
            .iter()
            .flat_map(|(center, half)| [center + half, center - half])
            .flat_map(|at| [at, at.with_x(-at.x)]);
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        let (low, high) = (low.max(min.xy()) - 0.05, high.min(max.xy()) + 0.05);
        let (corner, size) = (
            low.with_y(high.y),
            (high - low).max(Vec2::splat(0.01)) * Vec2::new(1.0, -1.0),
        );
        let depth = |x: usize, y: usize| {
            let at = corner + size * (Vec2::new(x as f32, y as f32) + 0.5) / DEPTH_SIDE as f32;
            glam::Vec4::splat(
                figure
                    .cast(at.extend(max.z + figure.swell() + 0.1), Vec3::NEG_Z)
                    .map_or(0.0, |hit| hit.z),
            )
        };
        Self {
            corner,
            size,
            depths: Image::from_fn(DEPTH_SIDE, DEPTH_SIDE, depth),
        }
    }

    fn uv(&self, position: Vec3) -> Vec2 {
        (position.xy() - self.corner) / self.size
    }

    fn point(&self, uv: Vec2) -> Vec3 {
        let inside = |index: isize| index.clamp(0, DEPTH_SIDE as isize - 1) as usize;
        (self.corner + uv * self.size).extend(
            bilinear(uv * DEPTH_SIDE as f32, |x, y| {
                self.depths.at(inside(x), inside(y))
            })
            .x,
        )
    }

    fn holds(&self, position: Vec3) -> bool {
        let uv = self.uv(position);
        uv.min_element() >= 0.0
            && uv.max_element() <= 1.0
            && position.z > 0.0
            && (self.point(uv).z - position.z).abs() < 0.004
    }
}

/// The triangles under the face take their colour from a picture, and the others from their vertices.
fn character_glb(scene: &Scene, character: &Character, progress: &Progress) -> Result<Vec<u8>> {
    let figure = Figure::posed(character, &Key::default());
    let mut whole = skin(&figure, progress)?;
    ensure!(
        !whole.triangles.is_empty(),
        "the character has no visible shape to export"
    );
    let (front, skin_color) = (Front::new(character, &figure), |point| {
        (figure.color(point) * character.tint).min(Vec3::ONE)
    });
    let (on_face, elsewhere): (Vec<_>, Vec<_>) = std::mem::take(&mut whole.triangles)
        .into_iter()
        .partition(|corners| {
            corners
                .iter()
                .all(|corner| front.holds(whole.positions[*corner as usize]))
        });
    let mut glb = Glb::default();
    let mut primitives = Vec::new();
    let mut add = |glb: &mut Glb, name: &str, mesh: &Mesh, texture: Option<Info>| {
        let mut primitive = glb.primitive(mesh);
        primitive.material = Some(glb.root.push(dielectric(name, SKIN_ROUGHNESS, texture)));
        primitives.push(primitive);
    };
    let mut body = whole.part(&elsewhere);
    body.colors = body.positions.iter().copied().map(skin_color).collect();
    add(&mut glb, "body", &body, None);
    if !on_face.is_empty() {
        let paint = |role: ImageRole, cell, side, point: Vec3| {
            scene.images[role as usize]
                .as_ref()
                .map_or(glam::Vec4::ZERO, |atlas| {
                    face_map::paint(character, role, atlas, cell, side, point.xy())
                })
        };
        let ([left, right, mouth], side) = (figure.picks, 2 * FACE_SIDE);
        let picture = Image::from_fn(side, side, |x, y| {
            let point = front.point((Vec2::new(x as f32, y as f32) + 0.5) / side as f32);
            let eyes = paint(ImageRole::Eyes, left, 1.0, point)
                + paint(ImageRole::Eyes, right, -1.0, point);
            let over = |under: Vec3, layer: glam::Vec4| {
                under * (1.0 - layer.w.min(1.0)) + layer.truncate()
            };
            [eyes, paint(ImageRole::Mouth, mouth, 1.0, point)]
                .into_iter()
                .fold(skin_color(point), over)
                .extend(1.0)
        });
        let (texture, mut face) = (
            glb.texture(&encode(
                &picture.shrunk(FACE_SIDE, FACE_SIDE),
                Format::Png,
                false,
            )?),
            whole.part(&on_face),
        );
        face.uvs = face
            .positions
            .iter()
            .map(|position| front.uv(*position))
            .collect();
        add(&mut glb, "face", &face, Some(texture));
    }
    let node = Node {
        translation: Some(character.body.position.to_array()),
        rotation: Some(UnitQuaternion(
            rotation_from_degrees(character.body.rotation_deg).to_array(),
        )),
        scale: Some(character.body.scale.to_array()),
        ..named_node(&scene.preset.name)
    };
    glb.finish(node, primitives)
}
