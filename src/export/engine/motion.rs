//! A character's clips as plain frames, so that an engine's script only has to blend two lists of numbers.

use glam::{Affine3A, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::properties::numbers;
use crate::{
    preset::{Character, Key, Preset, Transform, rotation_from_degrees},
    scene::{Figure, Scene, pose_name},
};

const FRAMES_A_SECOND: f32 = 50.0;
const MOST_FRAMES: f32 = 1000.0;

#[derive(Serialize)]
pub struct Rig {
    /// The size of a box about the origin that holds the character in every frame.
    #[serde(rename = "box")]
    pub box_size: Vec<f64>,
    #[serde(rename = "shadowColor")]
    shadow_color: Vec<f64>,
    pub motion: Value,
}

/// Position, quaternion and scale.
pub fn placement(transform: &Transform) -> Vec<f64> {
    let turn = rotation_from_degrees(transform.rotation_deg).to_array();
    numbers(
        [
            &transform.position.to_array()[..],
            &turn,
            &transform.scale.to_array(),
        ]
        .concat(),
    )
}

impl Rig {
    pub fn new(scene: &Scene, character: &Character) -> Self {
        let mut reach = Vec3::splat(0.01);
        let mut frames = |clip: &str, times_s: Vec<f32>| -> Vec<Value> {
            let character = Character {
                clip: clip.into(),
                ..character.clone()
            };
            let material = crate::preset::Material::Kirby(character.clone().into());
            let mut still = scene.clone();
            still.preset = Preset {
                turntable: Default::default(),
                material,
                ..still.preset
            };
            let frame = |time_s: f32| {
                still.time_s = time_s;
                let (key, footing, shadow) = (
                    character.pose_at(time_s),
                    still.footing(),
                    &still.preset.shadow,
                );
                let figure = Figure::posed(&character, &key);
                let (min, max) = figure.bounding_box(&Affine3A::IDENTITY);
                reach = reach.max(
                    min.abs().max(max.abs())
                        + figure.swell()
                        + 2.0 * character.outline.width
                        + 0.01,
                );
                let opacity = if shadow.enabled {
                    shadow.opacity * footing.shadow_fade
                } else {
                    0.0
                };
                let (center, width) = (
                    footing.shadow_center,
                    2.0 * footing.shadow_radius * shadow.size,
                );
                json!({
                    "body": placement(&key.body),
                    "pose": pose(&character, &figure, &key),
                    "picks": figure.picks,
                    "shadow": numbers([center.x, footing.ground_y, center.y, width, opacity]),
                })
            };
            times_s.into_iter().map(frame).collect()
        };
        let rest = frames("", vec![0.0]).pop();
        let clip = |clip: &crate::preset::Clip| {
            let steps = (clip.length_s * FRAMES_A_SECOND)
                .clamp(1.0, MOST_FRAMES)
                .round();
            let times_s = (0..=steps as u32)
                .map(|step| clip.length_s * step as f32 / steps)
                .collect();
            json!({ "name": clip.name, "seconds": numbers([clip.length_s])[0], "looped": clip.looped, "frames": frames(&clip.name, times_s) })
        };
        let clips: Vec<_> = character.clips.iter().map(clip).collect();
        let picks = |name: &String| {
            character.picks_in(&Key {
                expression: name.clone(),
                ..Key::default()
            })
        };
        let expressions: Vec<_> = character
            .expressions
            .iter()
            .map(|face| json!({ "name": face.name, "picks": picks(&face.name) }))
            .collect();
        Self {
            box_size: numbers((2.0 * reach).to_array()),
            shadow_color: numbers(scene.preset.shadow.color.to_array()),
            motion: json!({ "rest": rest, "clips": clips, "expressions": expressions, "playing": character.clip }),
        }
    }
}

/// As `ball_pose` in `shaders/engines/character.wgsl` takes it.
fn pose(character: &Character, figure: &Figure, key: &Key) -> Vec<f64> {
    let poses = figure
        .shapes
        .iter()
        .map(|shape| key.ball(&pose_name(&character.balls[shape.ball], shape.is_mirror)));
    numbers(poses.flat_map(|pose| pose.offset.extend(pose.scale - 1.0).to_array()))
}
