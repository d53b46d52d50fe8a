//! A sky on its own, with a matt and a chrome ball on request.

use std::f32::consts::PI;

use anyhow::{Result, bail};
use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2};

use super::{
    AnyMaterial,
    engine::{Abilities, ColorVariant, Engine, EngineForm, ForEngines, NO_MATERIAL},
};
use crate::{
    cubemap::{Map, face_direction, panorama_direction, solid_angle_density, texel_center},
    job::Progress,
    picture::Image,
    preset::{MapRole, Material, Sky, Slot},
    render::{
        Shaded, Staging, Technique,
        params::shader_params,
        shader_file::shader,
        terms::{FINAL, NORMAL, SHADOW},
    },
    scene::{Part, Scene, Stance, Subject, Surface},
};

/// As in `shaders/sky/host.wgsl`.
const BALL_RADIUS: f32 = 0.46;
const BALL_OFFSET: f32 = 0.54;
/// The edge of a face of the cube that lights the matt ball. It places a sun to within 2°.
const PROBE_SIDE: u32 = 24;
const IRRADIANCE_SIZE: [usize; 2] = [48, 24];

static TECHNIQUE: Technique = Technique {
    name: "sky",
    title: "Sky",
    params_struct: "SkyParams",
    params: shader_params![Sky: reference_balls],
    terms: &[FINAL, NORMAL, SHADOW],
    default_samples: 8,
    portable: &[],
    host: &[shader!("sky/host")],
};

impl Subject for Sky {
    fn parts(&self) -> Vec<Part> {
        let probe = self.reference_balls.then_some(Part::Probe);
        [Part::Map(MapRole::Environment)]
            .into_iter()
            .chain(probe)
            .collect()
    }

    fn probe_side(&self, _: &Slot) -> Option<u32> {
        Some(PROBE_SIDE)
    }

    fn bounds(&self, _: &Scene) -> (Vec3, f32) {
        (Vec3::ZERO, BALL_OFFSET + BALL_RADIUS)
    }

    fn stance(&self, _: &Scene) -> Stance {
        Stance {
            rest_y: -BALL_RADIUS,
            lowest_y: -BALL_RADIUS,
            shadow_center: Vec2::ZERO,
            shadow_radius: BALL_OFFSET + BALL_RADIUS,
        }
    }

    fn surface_along(&self, scene: &Scene, origin: Vec3, direction: Vec3) -> Option<Surface> {
        let direction = direction.normalize();
        let meet = |side: f32| {
            let center = scene.preset.turn_at(scene.time_s) * Vec3::X * side * BALL_OFFSET;
            let middle = (center - origin).dot(direction);
            let miss = origin + middle * direction - center;
            // The root is NaN for a ray that passes by.
            let travel = middle - (BALL_RADIUS.powi(2) - miss.length_squared()).sqrt();
            (self.reference_balls && travel > 0.0).then_some((travel, center))
        };
        let hits = [-1.0, 1.0].into_iter().filter_map(meet);
        let (travel, center) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let point = origin + travel * direction;
        Some(Surface {
            point,
            normal: (point - center) / BALL_RADIUS,
        })
    }
}

impl Shaded for Sky {
    fn technique(&self) -> &'static Technique {
        &TECHNIQUE
    }

    fn stage(&self, scene: &Scene, staging: &mut Staging<'_>) {
        let turn: Quat = scene.preset.turn_at(scene.time_s);
        staging.place(Mat4::from_quat(turn.inverse()), Vec4::W);
        staging.map(
            "environment_texture",
            0,
            scene.map(MapRole::Environment),
            turn,
        );
        match &scene.probe {
            Some(probe) => staging.numbers("matt_texture", probe, || matt_light(&probe.map)),
            None => staging.image("matt_texture", None),
        }
    }
}

/// A panorama of what a white matt surface returns when it faces each way: irradiance over π.
fn matt_light(cube: &Map) -> Image {
    let mut lights = Vec::new();
    for (face, image) in cube.images().iter().enumerate() {
        let size = image.width;
        for (index, texel) in image.pixels.iter().enumerate() {
            let place = texel_center((index % size) as isize, (index / size) as isize, size);
            let solid_angle = solid_angle_density(place) * (2.0 / size as f32).powi(2);
            lights.push((
                face_direction(face, place).normalize(),
                *texel * solid_angle,
            ));
        }
    }
    let [width, height] = IRRADIANCE_SIZE;
    Image::from_fn(width, height, |x, y| {
        let normal = panorama_direction(
            (vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32),
        );
        let received = lights
            .iter()
            .map(|(toward, light)| *light * normal.dot(*toward).max(0.0));
        received.sum::<Vec4>() / PI
    })
}

impl ForEngines for Sky {
    fn engines(&self) -> &'static [Engine] {
        &[]
    }

    fn engine_form(&self, _: &Scene, _: &str, _: Abilities, _: &Progress) -> Result<EngineForm> {
        bail!(NO_MATERIAL)
    }

    fn glb(&self, _: &Scene, _: &[ColorVariant], _: &Progress) -> Result<Vec<u8>> {
        bail!(NO_MATERIAL)
    }

    fn recolored(&self, _: Option<Vec3>) -> Material {
        Material::Sky(self.clone())
    }

    fn omissions(&self, _: &Scene, _: Abilities) -> Vec<&'static str> {
        Vec::new()
    }
}

impl AnyMaterial for Sky {}

#[cfg(test)]
pub fn techniques() -> Vec<(&'static Technique, Vec<crate::render::program::Variant>)> {
    vec![(&TECHNIQUE, vec![Default::default()])]
}

#[cfg(test)]
mod tests {
    use crate::testing::{compass, preset, render, write_sky};

    use super::*;

    #[test]
    fn the_balls_show_on_request_and_return_the_light_that_they_should() {
        let folder = tempfile::tempdir().unwrap();
        let sky = write_sky(&folder.path().join("sky.exr"), 32, compass);
        let source = format!("environment=(source: {sky}, rotation_deg: 90, intensity: 2)");
        let camera =
            "camera=(eye: (0, 0, 4), target: (0, 0, 0), fov_deg: 30, projection: Orthographic)";
        let picture = |balls: bool| {
            let balls = format!("material.reference_balls={balls}");
            render(&preset("skybox", &[&source, camera, &balls]), "final", 129)
        };
        // The middles of the two balls face +Z, which the rotation fills from the map's -X.
        let reach = (64.5 * BALL_OFFSET / (4.0 * 15_f32.to_radians().tan())).round() as usize;
        let [matt, chrome] = [64 - reach, 64 + reach];
        let alone = picture(false);
        assert!(
            alone
                .at(matt, 64)
                .truncate()
                .abs_diff_eq(2.0 * compass(Vec3::X).truncate(), 0.02)
        );
        let with_balls = picture(true);
        let mirrored = 2.0 * compass(Vec3::NEG_X).truncate();
        assert!(
            with_balls
                .at(chrome, 64)
                .truncate()
                .abs_diff_eq(mirrored, 0.05)
        );
        // A cosine lobe keeps two thirds of light that varies linearly.
        let diffuse = 2.0 * 0.18 * (0.5 + 0.45 * Vec3::NEG_X * 2.0 / 3.0);
        assert!(
            with_balls
                .at(matt, 64)
                .truncate()
                .abs_diff_eq(diffuse, 0.005)
        );
    }
}
