//! A stone as a GLB of transmissive glass.

use anyhow::{Context, Result};
use glam::Vec3;
use gltf::json::Index;

use crate::{
    geometry::write::{
        Mesh,
        glb::{Glb, named_node, offer_variants},
    },
    material::{diamond::modes::Mode, engine::ColorVariant},
    optics::glass::add_glass,
};

pub fn glb(mesh: &Mesh, radius: f32, looks: &[ColorVariant]) -> Result<Vec<u8>> {
    let mut glb = Glb::default();
    let mut primitive = glb.primitive(mesh);
    primitive.material = Some(Index::new(0));
    for ColorVariant { name, preset, .. } in looks {
        let diamond = preset.diamond().context("no stone")?;
        let color = if Mode::of(diamond.mode).engine.absorbs {
            (-diamond.traced.absorption).exp()
        } else {
            diamond.tint.min(Vec3::ONE)
        };
        add_glass(&mut glb, name, diamond.optics(), color, [radius; 2])?;
    }
    if looks.len() > 1 {
        glb.name_variants(looks.iter().map(|look| look.name.clone()));
        offer_variants(&mut primitive, 0..looks.len() as u32);
    }
    glb.finish(named_node(&looks[0].name), vec![primitive])
}
