//! Cubemaps: captures of the scene, the bake, and slots with their edits applied.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::Vec3;

use super::Exporter;
use crate::{
    cubemap::{
        Map, grade,
        write::{Container, MapOutput, Plan},
    },
    job::Progress,
    preset::{Layout, MapRole, Preset},
    render::surround::{Surround, Vantage},
    scene::{self, Part},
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
        transparent: bool,
    },
    Slot(MapRole),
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
        if let (MapContent::Bake, Some(slot)) =
            (request.content, sources.slot_mut(MapRole::Refract))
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
        let (from, inward, transparent) = match request.content {
            MapContent::Bake => return self.bake(preset, request, None, progress),
            MapContent::Slot(role) => {
                let map = self.edited_slot(preset, role, progress)?;
                let mut plan = request.output.plan(map.face_size())?;
                plan.rotation_deg +=
                    scene::looked_up(preset, role).map_or(0.0, |slot| slot.rotation_deg);
                return Ok((map, plan));
            }
            MapContent::Capture {
                from,
                inward,
                transparent,
            } => (from.unwrap_or(preset.camera.eye), inward, transparent),
        };
        let plan = request.output.plan(CAPTURE_SIZE)?;
        if let Container::Image(format) = plan.container {
            format.check_alpha(&plan.path, transparent)?;
        }
        let scene = self.scene(preset, &progress.span(0.0, 0.1))?;
        if !inward && preset.material.contains(&scene, from) {
            let output = MapOutput {
                size: Some(plan.size as u32),
                ..request.output.clone()
            };
            return self.bake(
                preset,
                &MapRequest {
                    output,
                    ..request.clone()
                },
                Some(from),
                progress,
            );
        }
        let (center, radius) = scene.bounds();
        let surround = Surround {
            vantage: if inward {
                Vantage::Inward { center, radius }
            } else {
                Vantage::Point(from)
            },
            face_size: plan.size as u32,
            samples: request
                .samples
                .unwrap_or(preset.material.technique().default_samples),
            transparent,
            as_panorama: plan.layout == Layout::Equirect,
            as_displayed: matches!(plan.container, Container::Image(format) if !format.is_linear()),
        };
        let renderer = self.renderer()?;
        let staged = renderer.stage(&scene)?;
        Ok((
            renderer.surround(&staged, &surround, &progress.span(0.1, 1.0))?,
            plan,
        ))
    }

    fn bake(
        &mut self,
        preset: &Preset,
        request: &MapRequest,
        eye: Option<Vec3>,
        progress: &Progress,
    ) -> Result<(Map, Plan)> {
        let interior = preset.material.interior(preset);
        let mut bake = interior.context("this material has no interior to bake")?;
        let plan = request.output.plan(bake.face_size as usize)?;
        bake.face_size = plan.size as u32;
        bake.eye = eye.unwrap_or(bake.eye);
        bake.samples = request.samples.unwrap_or(bake.samples);
        let scene = self.scene(&bake.preset, &progress.span(0.0, 0.1))?;
        if !bake.preset.material.contains(&scene, bake.eye) {
            progress.notice(
                "the bake's point lies outside the stone; move it with material.bake.point",
            );
        }
        let surround = Surround {
            as_panorama: plan.layout == Layout::Equirect,
            ..Surround::from(&bake)
        };
        let renderer = self.renderer()?;
        let staged = renderer.stage(&scene)?;
        Ok((
            renderer.surround(&staged, &surround, &progress.span(0.1, 1.0))?,
            plan,
        ))
    }

    /// A slot's map with everything but its rotation applied.
    pub(super) fn edited_slot(
        &self,
        preset: &Preset,
        role: MapRole,
        progress: &Progress,
    ) -> Result<Map> {
        let (slot, request) = preset
            .slot(role)
            .zip(Part::Map(role).request(preset))
            .context("this material has no such slot")?;
        let mut map = self.store.map(&request, progress)?.map.clone();
        grade::apply(&mut map, slot);
        Ok(map)
    }
}
