//! Cubemaps: captures of the scene, the bake, and slots with their edits applied.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::Vec3;

use super::Exporter;
use crate::{
    cubemap::{Map, grade, output::MapOutput, write::Plan},
    job::Progress,
    picture::tone,
    preset::{Background, Layout, MapRole, Preset},
    render::surround::{Surround, Vantage},
    scene::{self, Part, Scene},
};

/// The edge of a captured face, unless another is asked for.
const CAPTURE_SIZE: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapContent {
    /// The stone's interior map.
    Bake,
    /// Six views from a point, or from the camera's eye; or, `inward`, of the subject.
    Capture {
        from: Option<Vec3>,
        inward: bool,
        background: CaptureBackground,
    },
    Slot(MapRole),
}

/// What a capture shows behind the subject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaptureBackground {
    /// A plain colour suits a picture, but would leave five of a cubemap's faces blank.
    Environment,
    AsInPreset,
    Transparent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MapRequest {
    pub content: MapContent,
    pub output: MapOutput,
    pub samples: Option<u32>,
}

impl Exporter {
    pub fn write_map(
        &mut self,
        preset: &Preset,
        request: &MapRequest,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let mut sources = preset.clone();
        // A bake does not read the interior map, and baking again onto a frozen one is how that is renewed.
        if request.content == MapContent::Bake
            && let Some(slot) = sources.slot_mut(MapRole::Refract)
        {
            *slot = MapRole::Refract.default_slot();
        }
        let mut batch = self.batch_for(&sources, &request.output.plan(1)?.paths(), progress)?;
        let (map, plan) = self.make_map(preset, request, &progress.span(0.0, 0.7))?;
        plan.stage(&map, &mut batch, &progress.span(0.7, 1.0))?;
        progress.report(1.0)?;
        batch.commit()
    }

    pub fn make_map(
        &mut self,
        preset: &Preset,
        request: &MapRequest,
        progress: &Progress,
    ) -> Result<(Map, Plan)> {
        match request.content {
            MapContent::Bake => self.bake(preset, request, None, progress),
            MapContent::Slot(role) => {
                let face_size = request.output.size.unwrap_or(0) as usize;
                let map = self.edited_slot(preset, role, face_size, progress)?;
                let mut plan = request.output.plan(map.face_size())?;
                let slot = scene::looked_up(preset, role);
                plan.rotation_deg += slot.map_or(0.0, |slot| slot.rotation_deg);
                Ok((map, plan))
            }
            MapContent::Capture {
                from,
                inward,
                background,
            } => {
                let eye = (!inward).then(|| from.unwrap_or(preset.camera.eye));
                self.capture(preset, request, eye, background, progress)
            }
        }
    }

    /// Without an `eye`, of the subject from six sides.
    fn capture(
        &mut self,
        preset: &Preset,
        request: &MapRequest,
        eye: Option<Vec3>,
        background: CaptureBackground,
        progress: &Progress,
    ) -> Result<(Map, Plan)> {
        let transparent = background == CaptureBackground::Transparent;
        let mut plan = request.output.plan(CAPTURE_SIZE)?;
        plan.check_alpha(transparent)?;
        let mut preset = preset.clone();
        if background == CaptureBackground::Environment {
            preset.background = Background::Environment;
        }
        if plan.is_picture() {
            // The renderer applies it, as it does to any picture.
            preset.display = request.output.display(&preset.display);
            plan.display = tone::UNCHANGED;
        }
        let scene = self.scene(&preset, &progress.span(0.0, 0.1))?;
        if eye.is_some_and(|eye| preset.material.contains(&scene, eye)) {
            let mut request = request.clone();
            request.output.size = Some(plan.size as u32);
            return self.bake(&preset, &request, eye, progress);
        }
        let (center, radius) = scene.bounds();
        let surround = Surround {
            vantage: eye.map_or(Vantage::Inward { center, radius }, Vantage::Point),
            face_size: plan.size as u32,
            samples: request.samples.unwrap_or(preset.material.default_samples()),
            transparent,
            as_panorama: plan.layout == Layout::Equirect,
            as_displayed: plan.is_picture(),
        };
        Ok((self.surround(&scene, &surround, progress)?, plan))
    }

    fn surround(&mut self, scene: &Scene, surround: &Surround, progress: &Progress) -> Result<Map> {
        let renderer = self.renderer()?;
        let staged = renderer.stage(scene)?;
        renderer.surround(&staged, surround, &progress.span(0.1, 1.0))
    }

    fn bake(
        &mut self,
        preset: &Preset,
        request: &MapRequest,
        eye: Option<Vec3>,
        progress: &Progress,
    ) -> Result<(Map, Plan)> {
        let interior = preset.material.interior(preset);
        let mut bake = interior.context("only a diamond has an interior to bake")?;
        let plan = request.output.plan(bake.face_size as usize)?;
        bake.face_size = plan.size as u32;
        bake.samples = request.samples.unwrap_or(bake.samples);
        let scene = self.scene(&bake.preset, &progress.span(0.0, 0.1))?;
        let eye = eye.unwrap_or(bake.eye(&scene));
        if !bake.preset.material.contains(&scene, eye) {
            progress.notice(
                "the bake's point lies outside the stone; move it with material.bake.point",
            );
        }
        let surround = Surround {
            as_panorama: plan.layout == Layout::Equirect,
            vantage: Vantage::Point(eye),
            ..Surround::of_bake(&bake, &scene)
        };
        Ok((self.surround(&scene, &surround, progress)?, plan))
    }

    /// A slot's map with everything but its rotation applied. Its lamps are painted at `face_size` or finer.
    pub(super) fn edited_slot(
        &self,
        preset: &Preset,
        role: MapRole,
        face_size: usize,
        progress: &Progress,
    ) -> Result<Map> {
        let (slot, mut request) = preset
            .slot(role)
            .zip(Part::Map(role).request(preset))
            .context("this material has no such slot")?;
        request.paint_lamps_at(face_size);
        let mut map = self.store.map(&request, progress)?.map.clone();
        grade::apply(&mut map, slot);
        Ok(map)
    }
}
