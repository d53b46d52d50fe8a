//! A gem as glTF's transmissive glass.

use anyhow::Result;
use glam::Vec3;
use gltf::json::{Material, extensions::material as khr};
use serde::Serialize;

use super::gem::cauchy_offset;
use crate::{geometry::write::glb::dielectric, preset::Optics};

/// `KHR_materials_dispersion`, for which the crate has no type.
#[derive(Serialize)]
struct Dispersion {
    dispersion: f32,
}

/// What [`glass`] uses.
pub const GLASS_EXTENSIONS: [&str; 4] = [
    "KHR_materials_transmission",
    "KHR_materials_ior",
    "KHR_materials_volume",
    "KHR_materials_dispersion",
];

/// The stone's radius is given in its mesh's units and in the scene's. `color` is that of light which has gone so far.
pub fn glass(
    name: &str,
    optics: Optics,
    color: Vec3,
    [on_mesh, in_scene]: [f32; 2],
) -> Result<Material> {
    // glTF's figure is 20 over the Abbe number, which spans the F and C lines.
    let spread = optics.dispersion * (cauchy_offset(486.1) - cauchy_offset(656.3));
    let dispersion = serde_json::to_value(Dispersion {
        dispersion: 20.0 * spread / (optics.ior - 1.0).max(1e-3),
    })?;
    let extensions = khr::Material {
        transmission: Some(khr::Transmission {
            transmission_factor: khr::TransmissionFactor(1.0),
            ..khr::Transmission::default()
        }),
        ior: Some(khr::Ior {
            ior: khr::IndexOfRefraction(optics.ior),
            extras: None,
        }),
        volume: Some(khr::Volume {
            thickness_factor: khr::ThicknessFactor(on_mesh),
            attenuation_distance: khr::AttenuationDistance(in_scene),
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
