//! A piece of a character as the nearest of glTF's standard materials.

use anyhow::Result;
use glam::{Vec3, Vec4, vec3};
use gltf::json::{
    Index, Material,
    extensions::material as khr,
    material::{EmissiveFactor, NormalTexture, StrengthFactor},
    texture::Info,
};
use serde_json::json;

use super::{
    bake::{Canvas, Texel},
    piece::{Piece, Shell},
};
use crate::{
    geometry::write::glb::{Glb, dielectric},
    material::character::Shape,
    picture::{
        Image, color,
        write::{self, Format},
    },
    preset::{Character, Pattern},
};

/// Of the usual finish, and of the matte, glossy, metal and glowing ones.
pub const ROUGHNESS: f32 = 0.5;
const FINISH_ROUGHNESS: Vec4 = Vec4::new(0.95, 0.15, 0.25, 0.8);
/// Half-Lambert light wraps round to the far side, and an engine's does not. This much of the colour shines by itself
/// to make up for that.
const WRAPPED_LIGHT: f32 = 0.18;
/// A normal that is off by less than this is stored as flat, which keeps the file small.
const FLAT_ENOUGH: f32 = 0.035;

fn texture(glb: &mut Glb, picture: &Image) -> Result<Info> {
    Ok(glb.texture(&write::to_bytes(picture, Format::Png, false)?))
}

/// These are numbers and not colours, so the file's curve is undone beforehand.
fn number_texture(
    glb: &mut Glb,
    canvas: &Canvas,
    numbers: impl Fn(&Texel) -> Vec3 + Sync,
) -> Result<Info> {
    texture(
        glb,
        &canvas.picture(|texel| numbers(texel).map(color::decode)),
    )
}

pub fn add_material(
    glb: &mut Glb,
    character: &Character,
    piece: &Piece,
    shell: &Shell,
) -> Result<Index<Material>> {
    let figure = &piece.figure;
    let [fine, coarse] =
        [1, 2].map(|reduction| Canvas::new(figure, &shell.mesh, piece.texture_side() / reduction));
    let color_at = |texel: &Texel| (figure.color(texel.point) * character.tint).min(Vec3::ONE);
    let finish_at = |texel: &Texel| figure.blended(texel.point, Shape::finish_shares);
    let jelly_at = |texel: &Texel| {
        figure
            .blended(texel.point, |shape| {
                Vec4::splat(f32::from(shape.is_jelly()))
            })
            .x
    };
    let colors = texture(glb, &fine.picture(color_at))?;
    let mut material = dielectric(&piece.name, ROUGHNESS, Some(colors.clone()));
    material.normal_texture = Some(normal_map(
        glb,
        piece,
        shell,
        if has_bumps(piece) { &fine } else { &coarse },
    )?);

    let used: Vec4 = figure.shapes.iter().map(Shape::finish_shares).sum();
    let mut extensions = khr::Material {
        others: shine(character),
        ..khr::Material::default()
    };
    if used != Vec4::ZERO {
        // Transmission reads the red channel, and these two the others.
        let numbers = number_texture(glb, &coarse, |texel| {
            let finish = finish_at(texel);
            vec3(
                jelly_at(texel),
                ROUGHNESS + finish.dot(FINISH_ROUGHNESS - ROUGHNESS),
                finish.z,
            )
        })?;
        if !piece.is_inside {
            add_jelly(&mut extensions, character, piece, &numbers);
        }
        let pbr = &mut material.pbr_metallic_roughness;
        pbr.metallic_roughness_texture = Some(numbers);
        (pbr.metallic_factor, pbr.roughness_factor) = (StrengthFactor(1.0), StrengthFactor(1.0));
    }
    let lift = (WRAPPED_LIGHT + character.ambient).min(Vec3::ONE);
    if used.w > 0.0 || extensions.transmission.is_some() {
        let emitted = |texel: &Texel| {
            let lift = lift.lerp(Vec3::splat(0.7 * character.jelly.glow), jelly_at(texel));
            (color_at(texel) * lift.lerp(Vec3::ONE, finish_at(texel).w)).min(Vec3::ONE)
        };
        material.emissive_texture = Some(texture(glb, &coarse.picture(emitted))?);
        material.emissive_factor = EmissiveFactor([1.0; 3]);
    } else {
        material.emissive_texture = Some(colors);
        material.emissive_factor = EmissiveFactor(lift.to_array());
    }
    material.extensions = Some(extensions);
    glb.add_material(material)
}

fn has_bumps(piece: &Piece) -> bool {
    piece
        .figure
        .shapes
        .iter()
        .any(|shape| shape.pattern == Pattern::Bumps)
}

/// The true normals, against the mesh's. It keeps a tight join crisp, where the vertices alone would give it teeth.
fn normal_map(
    glb: &mut Glb,
    piece: &Piece,
    shell: &Shell,
    canvas: &Canvas,
) -> Result<NormalTexture> {
    let is_bumpy = has_bumps(piece);
    let map = number_texture(glb, canvas, |texel| {
        let normal = texel.mean(&shell.mesh.normals).normalize_or(Vec3::Z);
        let tangent = texel.mean(&shell.tangents);
        let right = tangent
            .truncate()
            .reject_from_normalized(normal)
            .normalize_or_zero();
        let up = normal.cross(right) * tangent.w.signum();
        let truth = if is_bumpy {
            piece.figure.skin_normal(texel.point)
        } else {
            piece.figure.normal(texel.point)
        };
        let aside = glam::vec2(truth.dot(right), truth.dot(up));
        // It fades in, since a step would show as a line in a highlight.
        let aside = aside * (aside.length() / FLAT_ENOUGH - 1.0).clamp(0.0, 1.0);
        0.5 + 0.5 * aside.extend((1.0 - aside.length_squared()).max(0.0).sqrt())
    })?;
    Ok(NormalTexture {
        index: map.index,
        scale: 1.0,
        tex_coord: 0,
        extensions: None,
        extras: None,
    })
}

/// A clear coat stands for the toon highlight and the matcap, and sheen for the light along the edges.
fn shine(character: &Character) -> serde_json::Map<String, serde_json::Value> {
    let Character {
        highlight,
        matcap,
        rim,
        ..
    } = character;
    let mut extensions = serde_json::Map::new();
    let matcap_strength = if matcap.enabled {
        matcap.intensity
    } else {
        0.0
    };
    let coat = if highlight.enabled {
        1.0
    } else {
        matcap_strength.clamp(0.0, 1.0)
    };
    if coat > 0.0 {
        let roughness = 0.15 + 0.5 * (1.0 - highlight.tightness).clamp(0.0, 0.5);
        extensions.insert(
            "KHR_materials_clearcoat".into(),
            json!({ "clearcoatFactor": coat, "clearcoatRoughnessFactor": roughness }),
        );
    }
    let edge =
        rim.color * f32::from(rim.enabled) + 0.5 * matcap_strength * matcap_strength * matcap.tint;
    if edge.max_element() > 0.0 {
        let sheen = json!({ "sheenColorFactor": edge.clamp(Vec3::ZERO, Vec3::ONE), "sheenRoughnessFactor": 0.35 });
        extensions.insert("KHR_materials_sheen".into(), sheen);
    }
    extensions
}

/// The base colour already tints what passes through, also in a reader without these extensions. So the volume adds
/// only what the jelly's thickness takes beyond that.
fn add_jelly(extensions: &mut khr::Material, character: &Character, piece: &Piece, shares: &Info) {
    let jellies = piece.figure.added().iter().filter(|shape| shape.is_jelly());
    let Some(largest) =
        jellies.max_by(|a, b| a.bulk().min_element().total_cmp(&b.bulk().min_element()))
    else {
        return;
    };
    let thickness = largest.bulk().min_element().max(1e-3);
    let beyond = (2.0 * thickness / character.jelly.depth - 1.0).clamp(0.05, 4.0);
    let color = (largest.color * character.tint).clamp(Vec3::splat(0.002), Vec3::ONE);
    extensions.transmission = Some(khr::Transmission {
        transmission_factor: khr::TransmissionFactor(1.0),
        transmission_texture: Some(shares.clone()),
        ..khr::Transmission::default()
    });
    extensions.ior = Some(khr::Ior {
        ior: khr::IndexOfRefraction(character.jelly.ior),
        extras: None,
    });
    extensions.volume = Some(khr::Volume {
        thickness_factor: khr::ThicknessFactor(thickness),
        attenuation_distance: khr::AttenuationDistance(thickness),
        attenuation_color: khr::AttenuationColor(color.powf(0.5 * beyond).to_array()),
        ..khr::Volume::default()
    });
}
