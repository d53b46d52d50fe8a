//! What an engine export will cost, found by making it in memory beside the window.

use anyhow::Result;
use egui::Ui;

use crate::{
    editor::panel_context::PanelContext,
    error_text::explain,
    export::{
        Exporter,
        engine::{Engine, EngineRequest, Footprint},
    },
    job::Job,
    preset::Preset,
};

#[derive(Default)]
pub struct FootprintMeter {
    measured: Option<(Preset, Engine, Option<&'static str>)>,
    job: Option<Job<Footprint>>,
    result: Option<Result<Footprint>>,
}

impl FootprintMeter {
    pub fn show(&mut self, ui: &mut Ui, panel: &PanelContext, request: &EngineRequest) {
        // A drag would start the work again in every frame.
        if !ui.input(|input| input.pointer.any_down()) {
            self.follow(panel, request);
        }
        if let Some(result) = self.job.as_ref().and_then(Job::poll) {
            self.result = Some(result);
            self.job = None;
        }
        ui.label(match &self.result {
            None => "Size: measuring…".into(),
            Some(Ok(footprint)) => describe(footprint),
            Some(Err(fault)) => format!("Size: {}", explain(fault)),
        });
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    fn follow(&mut self, panel: &PanelContext, request: &EngineRequest) {
        let Some(scene) = panel.live.scene() else {
            return;
        };
        let subject = Some((scene.preset.clone(), request.engine, request.shader));
        if self.measured == subject {
            return;
        }
        self.measured = subject;
        self.result = None;
        let exporter = Exporter::new(panel.store.clone(), panel.device.clone());
        let scene = scene.clone();
        let request = request.clone();
        self.job = Some(Job::spawn(panel.wake, move |progress| {
            exporter.engine_footprint(scene, &request, progress)
        }));
    }
}

fn describe(footprint: &Footprint) -> String {
    let amount = |bytes: usize| match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        _ => format!("{:.2} MB", bytes as f64 / 1e6),
    };
    let on_disk = amount(footprint.folder_bytes);
    match footprint.gpu_bytes {
        Some(bytes) => format!("Size: {} of GPU memory, {on_disk} on disk", amount(bytes)),
        None => format!("Size: {on_disk} on disk"),
    }
}
