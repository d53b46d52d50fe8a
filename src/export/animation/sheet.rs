//! Sprite sheets: several clips from several sides on one picture, with an atlas in Aseprite's form.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use glam::{Quat, UVec2, Vec2, Vec3, uvec2};
use image::{GenericImage, RgbaImage};
use serde_json::{Value, json};

use super::AnimationRequest;
use crate::{
    export::{Exporter, picture::has_alpha},
    files,
    job::Progress,
    limits,
    picture::write,
    preset::{Camera, Preset},
    render::lens::Lens,
    scene::Scene,
};

/// Where the subject faces on the screen, as it turns from the viewer toward the right.
const COMPASS: [&str; 8] = ["s", "se", "e", "ne", "n", "nw", "w", "sw"];

/// When the camera is moved so that the subject fits in every frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    /// Only if the preset's camera would cut a frame off.
    WhereNeeded,
    Always,
    /// For a close-up, or for several sheets at one scale.
    Never,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SheetOptions {
    /// Whether a JSON file is written beside the picture.
    pub has_atlas: bool,
    /// Clear pixels between the frames, and round them.
    pub padding: u32,
    pub framing: Framing,
    /// The preset's own clip, where it is empty.
    pub clips: Vec<String>,
    pub directions: u32,
}

impl Default for SheetOptions {
    fn default() -> Self {
        Self {
            has_atlas: false,
            padding: 0,
            framing: Framing::WhereNeeded,
            clips: Vec::new(),
            directions: 1,
        }
    }
}

/// One clip from one side.
pub(super) struct Run {
    tag: String,
    /// Empty for a subject that plays none.
    clip: String,
    /// About the vertical, by which the subject seems turned.
    turn: Quat,
    pub times_s: Vec<f32>,
}

impl Run {
    /// Plays its clip, and takes the camera and the light round to its side.
    pub fn stage(&self, scene: &mut Scene, camera: &Camera, light_direction: Vec3) {
        let back = self.turn.inverse();
        let preset = &mut scene.preset;
        preset
            .play(&self.clip)
            .expect("the plan has played this clip");
        preset.camera = Camera {
            eye: back * camera.eye,
            target: back * camera.target,
            ..camera.clone()
        };
        preset.light.direction = back * light_direction;
    }
}

pub struct SheetPlan {
    pub(super) runs: Vec<Run>,
    pub frame_count: u32,
    /// The top left corner of each frame.
    pub corners: Vec<UVec2>,
    pub size: UVec2,
}

pub struct Sheet {
    pub picture: RgbaImage,
    pub plan: SheetPlan,
    /// Where the floor under the subject is in every frame, in pixels from the frame's top left corner.
    pub pivot: Vec2,
    has_alpha: bool,
}

impl AnimationRequest {
    pub fn atlas_path(&self) -> Option<PathBuf> {
        self.sheet
            .has_atlas
            .then(|| self.picture.path.with_extension("json"))
    }

    pub fn sheet_plan(&self, preset: &Preset) -> Result<SheetPlan> {
        let SheetOptions {
            clips,
            directions,
            padding,
            ..
        } = &self.sheet;
        let own = preset.playing_clip_name();
        let names = clips
            .iter()
            .map(String::as_str)
            .chain(clips.is_empty().then_some(own));
        let mut runs = Vec::new();
        let mut frame_count = 0;
        // One copy serves every clip, since a preset with many is large.
        let mut preset = preset.clone();
        for name in names {
            preset.play(name)?;
            // From several sides, a subject that stands still is worth a sheet too.
            let frames = if *directions > 1 && preset.duration_s() == 0.0 {
                vec![0]
            } else {
                self.frame_numbers(&preset)?
            };
            frame_count += frames.len() as u32 * directions;
            ensure!(
                frame_count <= limits::FRAMES,
                "these clips and directions make more than the limit of {} frames",
                limits::FRAMES
            );
            let times_s: Vec<_> = frames
                .iter()
                .map(|frame| self.picture.time_s + *frame as f32 / self.fps as f32)
                .collect();
            for side in (0..COMPASS.len()).step_by(COMPASS.len() / *directions as usize) {
                let clip = name.to_owned();
                let name = if name.is_empty() { "rest" } else { name };
                runs.push(Run {
                    tag: if *directions > 1 {
                        format!("{name}_{}", COMPASS[side])
                    } else {
                        name.into()
                    },
                    clip,
                    turn: Quat::from_rotation_y(std::f32::consts::FRAC_PI_4 * side as f32),
                    times_s: times_s.clone(),
                });
            }
        }
        let pitch = self.picture.size + *padding;
        let cells = cells(
            &runs,
            (limits::IMAGE_SIDE.saturating_sub(*padding) / pitch.x).max(1),
        );
        let size = pitch * (cells.iter().copied().fold(UVec2::ZERO, UVec2::max) + 1) + *padding;
        let limit = limits::IMAGE_SIDE;
        ensure!(
            size.max_element() <= limit,
            "a sheet of {} × {} is past the limit of {limit} pixels a side",
            size.x,
            size.y
        );
        Ok(SheetPlan {
            runs,
            frame_count,
            corners: cells.iter().map(|cell| pitch * cell + *padding).collect(),
            size,
        })
    }

    fn atlas(&self, plan: &SheetPlan, pivot: Vec2) -> Value {
        let UVec2 { x: w, y: h } = self.picture.size;
        let (mut frames, mut tags) = (Vec::new(), Vec::new());
        for run in &plan.runs {
            tags.push(json!({ "name": run.tag, "from": frames.len(), "to": frames.len() + run.times_s.len() - 1, "direction": "forward" }));
            for number in 0..run.times_s.len() as u32 {
                let UVec2 { x, y } = plan.corners[frames.len()];
                frames.push(json!({
                    // Phaser looks a tag's frames up by these numbers.
                    "filename": frames.len().to_string(),
                    "pivot": { "x": pivot.x / w as f32, "y": pivot.y / h as f32 },
                    "frame": { "x": x, "y": y, "w": w, "h": h },
                    "rotated": false,
                    "trimmed": false,
                    "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
                    "sourceSize": { "w": w, "h": h },
                    // Each frame's end is rounded, which keeps the clip's length.
                    "duration": 1000 * (number + 1) / self.fps - 1000 * number / self.fps,
                }));
            }
        }
        let meta = json!({
            "app": "Glisten",
            "version": env!("CARGO_PKG_VERSION"),
            "image": files::name(&self.picture.path),
            "format": "RGBA8888",
            "size": { "w": plan.size.x, "h": plan.size.y },
            "scale": "1",
            "frameTags": tags,
            "slices": [{ "name": "feet", "color": "#0000ffff", "keys": [{
                "frame": 0,
                "bounds": { "x": 0, "y": 0, "w": w, "h": h },
                "pivot": { "x": pivot.x as i32, "y": pivot.y as i32 },
            }] }],
        });
        json!({ "frames": frames, "meta": meta })
    }
}

/// The column and row of each frame. Each run starts a row. A lone one wraps into a square, which engines like better.
fn cells(runs: &[Run], most_columns: u32) -> Vec<UVec2> {
    let mut cells = Vec::<UVec2>::new();
    for run in runs {
        let count = run.times_s.len() as u32;
        let columns = if runs.len() == 1 {
            (count as f32).sqrt().ceil() as u32
        } else {
            most_columns
        };
        let first_row = cells.last().map_or(0, |cell| cell.y + 1);
        cells.extend((0..count).map(|frame| uvec2(frame % columns, first_row + frame / columns)));
    }
    cells
}

impl Exporter {
    pub(super) fn write_sheet(
        &mut self,
        preset: &Preset,
        request: &AnimationRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let mut batch = self.batch_for(preset, &request.paths(preset)?, progress)?;
        let Sheet {
            picture,
            plan,
            pivot,
            has_alpha,
        } = self.sheet(preset, request, progress)?;
        batch.add(&request.picture.path, |out| {
            write::encoded(picture, request.picture.format()?, has_alpha, out)
        })?;
        if let Some(path) = request.atlas_path() {
            batch.add_bytes(
                &path,
                &serde_json::to_vec_pretty(&request.atlas(&plan, pivot))?,
            )?;
        }
        progress.report(1.0)?;
        batch.commit()
    }

    pub fn sheet(
        &mut self,
        preset: &Preset,
        request: &AnimationRequest,
        progress: &Progress,
    ) -> Result<Sheet> {
        let picture = &request.picture;
        let plan = request.sheet_plan(preset)?;
        let shot = picture.shot(preset)?;
        let mut scene = self.scene(preset, &progress.span(0.0, 0.05))?;
        let renderer = self.renderer()?;
        // Holding the first frame keeps the maps uploaded for the others.
        let first = renderer.stage(&scene)?;
        let camera = request.sheet_camera(&plan, &scene, renderer, &progress.span(0.05, 0.1))?;

        let feet = Lens::of(&camera).project(Vec3::Y * scene.footing().ground_y);
        let size = picture.size.as_vec2();
        let pivot = (0.5 * (size + size.y * feet.unwrap_or(Vec2::Y))).round();

        let mut sheet = RgbaImage::new(plan.size.x, plan.size.y);
        let mut frame = 0;
        for run in &plan.runs {
            run.stage(&mut scene, &camera, preset.light.direction);
            let shot = picture.shot(&scene.preset)?;
            for time_s in &run.times_s {
                let part = progress
                    .span(0.1, 1.0)
                    .part(frame as usize, plan.frame_count as usize);
                let staged = renderer.stage(&scene.at(*time_s))?;
                let corner = plan.corners[frame as usize];
                sheet.copy_from(
                    &renderer.encoded(&staged, &shot, &part)?,
                    corner.x,
                    corner.y,
                )?;
                frame += 1;
            }
        }
        Ok(Sheet {
            picture: sheet,
            plan,
            pivot,
            has_alpha: has_alpha(&first, &shot),
        })
    }
}
