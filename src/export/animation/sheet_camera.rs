//! One camera for a whole sprite sheet, which cuts no frame off.

use anyhow::Result;
use glam::{UVec2, Vec3, Vec3Swizzles};

use super::{
    AnimationRequest,
    sheet::{Framing, SheetPlan},
};
use crate::{
    job::Progress,
    picture::Image,
    preset::Camera,
    render::{Renderer, Shot, terms},
    scene::Scene,
};

/// The room round the subject's bounding spheres.
const MARGIN: f32 = 1.03;
/// The longer side of the outline that tells whether a frame is cut off.
const OUTLINE_SIDE: f32 = 128.0;

impl AnimationRequest {
    /// The camera for the first direction. The others go round the vertical axis, so the feet stay in one place.
    pub(super) fn sheet_camera(
        &self,
        plan: &SheetPlan,
        scene: &Scene,
        renderer: &mut Renderer,
        progress: &Progress,
    ) -> Result<Camera> {
        let mut camera = scene.preset.camera.clone();
        if self.sheet.directions > 1 {
            let offset = camera.eye - camera.target;
            camera.target = Vec3::Y * camera.target.y;
            camera.eye = camera.target + Vec3::new(0.0, offset.y, offset.xz().length());
        }
        let is_cut = self.sheet.framing == Framing::WhereNeeded
            && self.cuts_a_frame(plan, scene, &camera, renderer, progress)?;
        if is_cut || self.sheet.framing == Framing::Always {
            let (center, radius) = self.bounds_of_all(plan, scene);
            let size = self.picture.size.as_vec2();
            camera.frame(center, MARGIN * radius, size.x / size.y);
        }
        Ok(camera)
    }

    /// A bounding sphere is too loose to tell, so this draws each frame's outline.
    fn cuts_a_frame(
        &self,
        plan: &SheetPlan,
        scene: &Scene,
        camera: &Camera,
        renderer: &mut Renderer,
        progress: &Progress,
    ) -> Result<bool> {
        let size = self.picture.size.as_vec2();
        let size = (size * (OUTLINE_SIDE / size.max_element()).min(1.0)).round();
        let term = terms::index(&scene.preset, terms::NORMAL.name)?;
        let mut posed = scene.clone();
        // Light on the ground takes long, and is no part of the outline.
        posed.preset.ground.enabled = false;
        posed.skylight = None;
        for (index, run) in plan.runs.iter().enumerate() {
            run.stage(&mut posed, camera, scene.preset.light.direction);
            let shot = Shot {
                term,
                samples: 1,
                ..Shot::of(&posed.preset, size.as_uvec2().max(UVec2::ONE))
            };
            let part = progress.part(index, plan.runs.len());
            for time_s in &run.times_s {
                let staged = renderer.stage(&posed.at(*time_s))?;
                if touches_border(&renderer.linear(&staged, &shot, &part)?) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// A sphere round the subject in every frame, from every side.
    fn bounds_of_all(&self, plan: &SheetPlan, scene: &Scene) -> (Vec3, f32) {
        let mut posed = scene.clone();
        let mut spheres = Vec::new();
        for run in plan.runs.iter().step_by(self.sheet.directions as usize) {
            run.stage(
                &mut posed,
                &scene.preset.camera,
                scene.preset.light.direction,
            );
            for time_s in &run.times_s {
                posed.time_s = *time_s;
                spheres.push(posed.bounds());
            }
        }
        let lows = spheres.iter().map(|(center, radius)| center - radius);
        let highs = spheres.iter().map(|(center, radius)| center + radius);
        let mut middle = lows
            .fold(Vec3::MAX, Vec3::min)
            .midpoint(highs.fold(Vec3::MIN, Vec3::max));
        if self.sheet.directions > 1 {
            middle *= Vec3::Y;
        }
        let reaches = spheres
            .iter()
            .map(|(center, radius)| center.distance(middle) + radius);
        (middle, reaches.fold(0.0, f32::max))
    }
}

fn touches_border(picture: &Image) -> bool {
    let (right, bottom) = (picture.width - 1, picture.height - 1);
    let rows = (0..=right).flat_map(|x| [(x, 0), (x, bottom)]);
    let columns = (0..=bottom).flat_map(|y| [(0, y), (right, y)]);
    rows.chain(columns).any(|(x, y)| picture.at(x, y).w > 0.0)
}
