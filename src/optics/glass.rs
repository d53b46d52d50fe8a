//! A gem as the nearest of glTF's standard materials, which for a clear one is transmissive glass.

use anyhow::Result;
use glam::Vec3;
use gltf::json::{
    extensions::material as khr,
    material::{EmissiveFactor, PbrBaseColorFactor, StrengthFactor},
};
use serde_json::json;

use super::gem::cauchy_offset;
use crate::{
    geometry::write::glb::{Glb, dielectric},
    preset::Optics,
};

/// glTF has no nacre, and this much metal comes nearest to its lustre.
const PEARL_METAL: f32 = 0.45;
/// About how far light travels in a stone before it leaves, in radii.
const GLOW_DEPTH: f32 = 1.5;

/// Light goes about two radii through a stone. The base colour stands for this many of them, so that a reader which
/// knows nothing of volumes still shows the gem's colour, and the volume takes the rest.
const IN_BASE_COLOR: f32 = 1.5;
const IN_VOLUME: f32 = 0.5;

/// Adds the material, and returns its place.
/// The stone's radius is given in its mesh's units and in the scene's. `color` is that of light which has gone so far.
pub fn add_glass(
    glb: &mut Glb,
    name: &str,
    optics: Optics,
    color: Vec3,
    [on_mesh, in_scene]: [f32; 2],
) -> Result<u32> {
    // glTF's figure is 20 over the Abbe number, which spans the F and C lines.
    let spread = optics.dispersion * (cauchy_offset(486.1) - cauchy_offset(656.3));
    let dispersion = 20.0 * spread / (optics.ior - 1.0).max(1e-3);
    let mut others = serde_json::Map::new();
    others.insert(
        "KHR_materials_dispersion".into(),
        json!({ "dispersion": dispersion }),
    );

    let effects = optics.effects;
    let milkiness = 0.85 * (1.0 - (-0.6 * effects.haze).exp());
    let clearness = (1.0 - effects.opaque) * (1.0 - effects.pearl) * (1.0 - milkiness);
    let body = (color * color).lerp(effects.zone_color, 0.5 * effects.zoning);
    let shimmer = effects
        .play_of_color
        .max(effects.sheen * effects.sheen_patches)
        .max(0.5 * effects.pearl * effects.overtone);
    if shimmer > 0.0 {
        let film = json!({ "iridescenceFactor": shimmer, "iridescenceIor": 1.8, "iridescenceThicknessMaximum": 380 });
        others.insert("KHR_materials_iridescence".into(), film);
    }
    let sheen = (effects.sheen * effects.sheen_color).max(0.4 * effects.star * effects.star_color);
    if sheen != Vec3::ZERO {
        others.insert(
            "KHR_materials_sheen".into(),
            json!({ "sheenColorFactor": sheen, "sheenRoughnessFactor": 0.6 }),
        );
    }
    let filled = if effects.glow_radius > 0.0 {
        (2.0 * effects.glow_radius * effects.glow_radius).min(1.0)
    } else {
        1.0
    };
    let emitted =
        color * (GLOW_DEPTH * filled * effects.glow + 0.15 * effects.cracks * effects.crack_glow);
    let strength = emitted.max_element().max(1.0);

    let extensions = khr::Material {
        transmission: Some(khr::Transmission {
            transmission_factor: khr::TransmissionFactor(clearness),
            ..khr::Transmission::default()
        }),
        ior: Some(khr::Ior {
            ior: khr::IndexOfRefraction(optics.ior),
            extras: None,
        }),
        volume: Some(khr::Volume {
            thickness_factor: khr::ThicknessFactor(on_mesh),
            attenuation_distance: khr::AttenuationDistance((IN_BASE_COLOR + IN_VOLUME) * in_scene),
            attenuation_color: khr::AttenuationColor(color.powf(IN_VOLUME).to_array()),
            ..khr::Volume::default()
        }),
        emissive_strength: (strength > 1.0).then_some(khr::EmissiveStrength {
            emissive_strength: khr::EmissiveStrengthFactor(strength),
        }),
        others,
        ..khr::Material::default()
    };
    let mut material = dielectric(name, effects.frost.max(0.2 * effects.pearl), None);
    material.extensions = Some(extensions);
    material.emissive_factor = EmissiveFactor((emitted / strength).to_array());
    let pbr = &mut material.pbr_metallic_roughness;
    pbr.base_color_factor = PbrBaseColorFactor(
        body.lerp(color.powf(IN_BASE_COLOR), clearness)
            .extend(1.0)
            .to_array(),
    );
    pbr.metallic_factor = StrengthFactor(PEARL_METAL * effects.pearl);
    Ok(glb.add_material(material)?.value() as u32)
}
