//! A character's clips as plain frames, so that an engine's script only has to blend two lists of numbers.

use anyhow::Result;
use glam::{Affine3A, Vec3, Vec4};
use serde::Serialize;
use serde_json::json;

use crate::{
    job::Progress,
    material::{
        character::{
            Figure,
            needs::Needs,
            skeleton::{Pose, Skeleton},
        },
        engine::numbers,
    },
    preset::{Character, Clip, Expression, Key, Transform, rotation_from_degrees},
    scene::Scene,
};

const FRAMES_A_SECOND: f32 = 50.0;
/// In one clip.
const MOST_STEPS: f32 = 1000.0;
/// In all clips together. It makes some 50 MB of text, which a game has to parse as it starts.
const MOST_NUMBERS: f32 = 8e6;
/// Room between the box and the farthest that anything is drawn.
const CLEARANCE: f32 = 0.01;

pub struct Rig {
    /// The size of a box about the origin that holds the character in every frame.
    pub box_size: Vec3,
    pub motion: Motion,
    /// The rows of a pose for each shape.
    pub pose_stride: usize,
}

#[derive(Serialize)]
pub struct Motion {
    pub rest: Frame,
    clips: Vec<SampledClip>,
    expressions: Vec<NamedPicks>,
    playing: String,
}

#[derive(Serialize)]
struct SampledClip {
    name: String,
    seconds: f64,
    looped: bool,
    /// At even steps, with both ends.
    frames: Vec<Frame>,
}

#[derive(Serialize)]
struct NamedPicks {
    name: String,
    picks: [u32; 3],
}

#[derive(Serialize)]
pub struct Frame {
    body: Vec<f64>,
    pose: Vec<f64>,
    /// See [`picks`].
    picks: [u32; 3],
    /// Its centre, width and opacity.
    pub shadow: Vec<f64>,
}

impl Motion {
    /// For a player without JSON: the rest frame and then each clip's frames, as little-endian floats.
    pub fn packed(&self) -> Vec<u8> {
        let frames = [&self.rest]
            .into_iter()
            .chain(self.clips.iter().flat_map(|clip| &clip.frames));
        let numbers = frames.flat_map(|frame| {
            let picks = frame.picks.map(f64::from);
            [&frame.body[..], &frame.shadow, &picks, &frame.pose].concat()
        });
        numbers
            .flat_map(|number| (number as f32).to_le_bytes())
            .collect()
    }

    /// What such a player must know besides the frames.
    pub fn contents(&self) -> serde_json::Value {
        let mut first_frame = 1;
        let clips = self.clips.iter().map(|clip| {
            let start = first_frame;
            first_frame += clip.frames.len();
            json!({ "name": clip.name, "seconds": clip.seconds, "looped": clip.looped, "frames": [start, first_frame] })
        });
        json!({ "clips": clips.collect::<Vec<_>>(), "expressions": self.expressions, "playing": self.playing })
    }
}

impl Frame {
    fn number_count(&self) -> usize {
        self.body.len() + self.pose.len() + self.picks.len() + self.shadow.len()
    }
}

/// Position, quaternion and scale.
fn placement(transform: &Transform) -> Vec<f64> {
    let turn = rotation_from_degrees(transform.rotation_deg).to_array();
    let position = transform.position.to_array().into_iter();
    numbers(position.chain(turn).chain(transform.scale.to_array()))
}

/// Takes frames of one clip at a time, and notes how far they reach.
struct Sampler {
    /// Its character has at most one clip, and no turntable turns it.
    scene: Scene,
    reach: Vec3,
    skeleton: Skeleton,
    rest: Figure,
    pose_stride: usize,
    /// Each shape's last quaternion. Players blend numbers, so the next must not have the opposite sign.
    turns: Vec<Vec4>,
}

impl Sampler {
    fn new(scene: &Scene, character: &Character) -> Self {
        let skeleton = Skeleton::of(character);
        let rest = Figure::at_rest(character);
        let turns = skeleton.has_follow_through()
            || character
                .shape_poses()
                .any(|pose| pose.rotation_deg != Vec3::ZERO);
        let squashes = Needs::of(character, &rest).squashes;
        let mut scene = scene.clone();
        scene.preset.turntable.enabled = false;
        let mut sampler = Self {
            scene,
            reach: Vec3::splat(0.01),
            pose_stride: if squashes { 3 } else { 1 + usize::from(turns) },
            turns: vec![Vec4::W; rest.shapes.len()],
            skeleton,
            rest,
        };
        sampler.play(&Clip::default());
        sampler
    }

    fn play(&mut self, clip: &Clip) {
        if let Some(character) = self.scene.preset.character_mut() {
            character.clip.clone_from(&clip.name);
            character.clips = vec![clip.clone()];
        }
    }

    fn frame(&mut self, time_s: f32) -> Frame {
        self.scene.time_s = time_s;
        let preset = &self.scene.preset;
        let character = preset.character().expect("only a character has a rig");
        let pose = self.skeleton.pose(character.clips.first(), time_s);
        let key = &pose.key;
        let figure = Figure::posed(character, &self.skeleton, &pose);
        let (min, max) = figure.bounding_box(&Affine3A::IDENTITY);
        let margin = box_margin(character, &figure) + CLEARANCE;
        self.reach = self.reach.max(min.abs().max(max.abs()) + margin);

        let footing = self.scene.footing();
        let opacity = if preset.shadow.enabled {
            preset.shadow.opacity * footing.shadow_fade
        } else {
            0.0
        };
        let center = footing.shadow_center;
        let width = 2.0 * footing.shadow_radius * preset.shadow.size;
        Frame {
            body: placement(&key.body),
            picks: picks(character, key),
            shadow: numbers([center.x, footing.ground_y, center.y, width, opacity]),
            pose: self.rows(&pose, &figure),
        }
    }

    /// As `pose_row` in `shaders/character/engines/entry.wgsl` gives them.
    fn rows(&mut self, pose: &Pose, figure: &Figure) -> Vec<f64> {
        let mut rows = Vec::new();
        for ((shape, posed), last) in self
            .rest
            .shapes
            .iter()
            .zip(&figure.shapes)
            .zip(&mut self.turns)
        {
            let motion = pose.whole[shape.joint];
            let turn = Vec4::from(motion.turn);
            *last = turn * turn.dot(*last).signum();
            let all = [
                (posed.center - shape.center).extend(motion.scale - 1.0),
                *last - Vec4::W,
                Vec4::X * (pose.stretches[shape.joint] - 1.0),
            ];
            rows.extend(&all[..self.pose_stride]);
        }
        numbers(rows.iter().flat_map(|row: &Vec4| row.to_array()))
    }
}

/// A clip with fewer than two keys holds one pose, and needs only its ends.
pub fn wanted_steps(clip: &Clip) -> f32 {
    if clip.keys.len() < 2 {
        return 1.0;
    }
    (clip.length_s * FRAMES_A_SECOND)
        .clamp(1.0, MOST_STEPS)
        .round()
}

impl Rig {
    pub fn new(scene: &Scene, character: &Character, progress: &Progress) -> Result<Self> {
        let mut sampler = Sampler::new(scene, character);
        let rest = sampler.frame(0.0);
        let all_steps: f32 = character.clips.iter().map(wanted_steps).sum();
        let share = (MOST_NUMBERS / (all_steps * rest.number_count() as f32).max(1.0)).min(1.0);
        if share < 1.0 {
            progress.notice(format!(
                "the clips are too many and too long to export at their full rate, so they have {:.0}% of their frames",
                100.0 * share
            ));
        }
        let mut clips = Vec::new();
        for (index, clip) in character.clips.iter().enumerate() {
            progress.report(index as f32 / character.clips.len() as f32)?;
            sampler.play(clip);
            let steps = (wanted_steps(clip) * share).ceil();
            let frame = |step: u32| sampler.frame(clip.length_s * step as f32 / steps);
            clips.push(SampledClip {
                name: clip.name.clone(),
                seconds: numbers([clip.length_s])[0],
                looped: clip.looped,
                frames: (0..=steps as u32).map(frame).collect(),
            });
        }
        let named_picks = |Expression { name, .. }: &Expression| {
            let key = Key {
                expression: name.clone(),
                ..Key::default()
            };
            NamedPicks {
                name: name.clone(),
                picks: picks(character, &key),
            }
        };
        Ok(Self {
            box_size: 2.0 * sampler.reach,
            pose_stride: sampler.pose_stride,
            motion: Motion {
                rest,
                clips,
                expressions: character.expressions.iter().map(named_picks).collect(),
                playing: character.clip.clone(),
            },
        })
    }
}

/// How far melting and the outline reach past the shapes. `box_growth` in the shader follows it.
pub fn box_margin(character: &Character, figure: &Figure) -> f32 {
    figure.swell() + 2.0 * character.outline.width
}

/// An expression's cells, counted from 1. Without one, zeros leave the face to the material.
fn picks(character: &Character, key: &Key) -> [u32; 3] {
    let mut expressions = character.expressions.iter();
    if expressions.any(|expression| expression.name == key.expression) {
        character.picks_in(key).map(|cell| cell + 1)
    } else {
        [0; 3]
    }
}
