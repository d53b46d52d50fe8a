//! The sky, as `shaders/optics/piece/sky.wgsl` reads it.

use glam::{Quat, Vec3};

use super::substance::Substance;
use crate::{
    cubemap::key_light::KeyLight,
    preset::MapRole,
    render::{Staging, mipped_cube::MipFilter},
    scene::Scene,
};

/// The edge of the blurred cube that scattered paths look at. It is the scene's probe.
pub const BLURRED_SIDE: u32 = 64;

#[derive(encase::ShaderType)]
struct Surroundings {
    mean: Vec3,
    to_key: Vec3,
    key_power: Vec3,
    even_light: Vec3,
}

/// In the subject's space. It is dark for stones that have no effect to light.
pub fn key_light(scene: &Scene, substance: Substance, world_from_model: Quat) -> KeyLight {
    let key = if substance.is_plain() {
        KeyLight::default()
    } else {
        scene.key_light(true)
    };
    KeyLight {
        toward: world_from_model.inverse() * key.toward,
        ..key
    }
}

pub fn bind(
    scene: &Scene,
    substance: Substance,
    world_from_model: Quat,
    staging: &mut Staging<'_>,
) {
    let environment = scene.map(MapRole::Environment);
    let mean =
        environment.map(|(slot, map)| map.typical_radiance(&slot, scene.open_ground_light()));
    let key = key_light(scene, substance, world_from_model);
    let surroundings = Surroundings {
        mean: mean.unwrap_or_default(),
        to_key: key.toward,
        key_power: key.power,
        even_light: key.even,
    };
    staging.uniform("surroundings", &surroundings);
    if let Some(probe) = &scene.probe {
        staging.mipped_cube(
            "blurred_texture",
            1,
            &scene.preset.environment,
            (probe, MipFilter::BySolidAngle),
            world_from_model,
        );
    }
}
