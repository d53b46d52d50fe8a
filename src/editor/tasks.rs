//! Work that runs beside the window, with progress and cancel.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;

use super::document::Document;
use crate::{
    export::{Exporter, engine::preview::Server},
    job::{Job, Progress, Wake},
    preset::Preset,
    render::Device,
    scene::{Asset, Part, Store},
};

/// How long quitting waits for cancelled work to remove its temporary files.
const CLEAN_UP_TIME: Duration = Duration::from_secs(20);

pub type Edit = Box<dyn Fn(&mut Preset) + Send>;
/// Completes an edit from the part that it has loaded.
pub type Guesses = fn(&mut Preset, &Asset);
type Run = Box<dyn FnOnce(&mut Exporter, &Preset, &Progress) -> Result<Outcome> + Send>;

/// What is to happen in the window once a task is done.
pub enum Outcome {
    Wrote(Vec<PathBuf>),
    /// With anything that the user is told of it.
    Edit(Edit, Option<String>),
    /// A new document.
    Open(Box<Preset>),
    /// The file is to be loaded as this part.
    Load(Part, PathBuf),
    Clipboard(image::RgbaImage),
    /// A page to open in the browser.
    Preview(Server),
    /// Nothing was written. The work replaces these files, if the user agrees.
    WouldReplace(Vec<PathBuf>, Work),
}

/// A task that has not started. It is given the preset as it is then.
pub struct Work {
    label: String,
    edits: bool,
    writes: bool,
    run: Run,
}

impl Work {
    pub fn new(
        label: impl Into<String>,
        run: impl FnOnce(&mut Exporter, &Preset, &Progress) -> Result<Outcome> + Send + 'static,
    ) -> Self {
        Self {
            label: label.into(),
            edits: false,
            writes: false,
            run: Box::new(run),
        }
    }

    /// It ends in an edit, which would be wrong for any other document.
    pub fn editing(self) -> Self {
        Self {
            edits: true,
            ..self
        }
    }

    /// It writes files, so quitting asks first.
    pub fn writing(self) -> Self {
        Self {
            writes: true,
            ..self
        }
    }
}

pub struct Task {
    pub label: String,
    pub job: Job<Outcome>,
    edits: bool,
    writes: bool,
}

pub struct Tasks {
    running: Vec<Task>,
    /// Cancelled, and perhaps still removing their temporary files.
    stopping: Vec<Task>,
    store: Store,
    device: Device,
    wake: Wake,
}

impl Tasks {
    pub fn new(store: &Store, device: &Device, wake: &Wake) -> Self {
        Self {
            running: Vec::new(),
            stopping: Vec::new(),
            store: store.clone(),
            device: device.clone(),
            wake: wake.clone(),
        }
    }

    pub fn running(&self) -> &[Task] {
        &self.running
    }

    /// The label of a task that is writing files.
    pub fn writer(&self) -> Option<&str> {
        let task = self.running.iter().find(|task| task.writes)?;
        Some(&task.label)
    }

    pub fn start(&mut self, work: Work, document: &Document) {
        let Work {
            label,
            edits,
            writes,
            run,
        } = work;
        log::debug!("starting: {label}");
        let mut exporter = Exporter::new(self.store.clone(), self.device.clone());
        let preset = document.preset.clone();
        exporter.preset_file = document.path.clone();
        let job = Job::spawn(&self.wake, move |progress| {
            run(&mut exporter, &preset, progress)
        });
        self.running.push(Task {
            label,
            job,
            edits,
            writes,
        });
    }

    pub fn cancel(&mut self, label: &str) {
        self.cancel_where(|task| task.label == label);
    }

    /// For another document.
    pub fn cancel_edits(&mut self) {
        self.cancel_where(|task| task.edits);
    }

    fn cancel_where(&mut self, is_meant: impl Fn(&Task) -> bool) {
        for task in self.running.extract_if(.., |task| is_meant(task)) {
            task.job.progress.cancel();
            self.stopping.extend(task.writes.then_some(task));
        }
    }

    /// Cancels everything, and waits until no half-written file is left.
    pub fn stop(&mut self) {
        self.cancel_where(|_| true);
        for task in self.stopping.drain(..) {
            if task.job.wait(CLEAN_UP_TIME).is_none() {
                log::warn!("{} did not stop in time", task.label);
            }
        }
    }

    /// The result and the notices of each task that has ended.
    pub fn take_finished(&mut self) -> Vec<(Result<Outcome>, Vec<String>)> {
        self.stopping.retain(|task| task.job.poll().is_none());
        let mut finished = Vec::new();
        self.running.retain(|task| {
            let Some(result) = task.job.poll() else {
                return true;
            };
            finished.push((result, task.job.progress.take_notices()));
            false
        });
        finished
    }
}
