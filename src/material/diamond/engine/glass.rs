//! A stone as a GLB of transmissive glass.

use anyhow::{Context, Result};
use glam::Vec3;
use gltf::json::{
    Index, Material,
    extensions::{self, material as khr, scene::khr_materials_variants::Variant},
};
use serde::Serialize;

use crate::{
    geometry::write::{
        Mesh,
        glb::{Glb, dielectric, named_node},
    },
    material::{diamond::modes::Mode, engine::Look},
    preset::Diamond,
    render::spectrum::cauchy_place,
};

/// `KHR_materials_dispersion`, for which the crate has no type.
#[derive(Serialize)]
struct Dispersion {
    dispersion: f32,
}

/// `radius` is the stone's, in the mesh's units.
fn glass(name: &str, diamond: &Diamond, radius: f32) -> Result<Material> {
    let color = if Mode::of(diamond.mode).engine.absorbs {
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

pub fn glb(mesh: &Mesh, radius: f32, looks: &[Look]) -> Result<Vec<u8>> {
    let mut glb = Glb::default();
    let mut primitive = glb.primitive(mesh);
    primitive.material = Some(Index::new(0));
    for Look { name, preset, .. } in looks {
        glb.root
            .push(glass(name, preset.diamond().context("no stone")?, radius)?);
    }
    let mut used = vec!["transmission", "ior", "volume", "dispersion"];
    if looks.len() > 1 {
        used.push("variants");
        let names = looks
            .iter()
            .map(|Look { name, .. }| Variant { name: name.clone() });
        glb.root.extensions = Some(extensions::root::Root {
            khr_materials_variants: Some(extensions::root::KhrMaterialsVariants {
                variants: names.collect(),
            }),
            ..Default::default()
        });
        let mappings = (0..looks.len() as u32).map(|index| extensions::mesh::Mapping {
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
    glb.finish(named_node(&looks[0].name), vec![primitive])
}
