//! An open device: its faults, its buffers, and its queue, which every thread shares.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use wgpu::BufferUsages;

use super::{
    kernel::Kernels,
    lavapipe,
    pace::Paces,
    submission::{Poller, Submission, count_poll},
    tuning::{SLICE, Tuning},
};
use crate::job::lock;

/// A thread that waits for a poller looks this often for a lost device, whose work never ends.
const FAULT_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Holds back submissions while the window may be resizing its surface, which wgpu refuses to do
/// if another thread submits meanwhile.
#[derive(Default)]
pub struct SubmissionGate {
    is_closed: Mutex<bool>,
    opened: Condvar,
}

impl SubmissionGate {
    pub fn close(&self) {
        *lock(&self.is_closed) = true;
    }

    pub fn open(&self) {
        *lock(&self.is_closed) = false;
        self.opened.notify_all();
    }

    fn pass<T>(&self, submit: impl FnOnce() -> T) -> T {
        let waited = self.opened.wait_while(lock(&self.is_closed), |is| *is);
        let _held_open = waited.unwrap_or_else(PoisonError::into_inner);
        submit()
    }
}

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub tuning: Tuning,
    pub(super) kernels: Arc<Kernels>,
    pub(super) paces: Arc<Paces>,
    /// Only a device that draws a window has one.
    poller: Option<Poller>,
    gate: Arc<SubmissionGate>,
    latest_submission: Arc<Mutex<Option<wgpu::SubmissionIndex>>>,
    /// The first error, or why the device was lost.
    fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// Installs handlers, so that a fault becomes an error and not a panic.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, info: wgpu::AdapterInfo) -> Self {
        log::info!("{} on {} ({})", info.name, info.backend, info.driver_info);
        let fault = Arc::<Mutex<Option<String>>>::default();
        let on_error = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            log::error!("{error}");
            lock(&on_error)
                .get_or_insert(format!("the graphics driver reported an error: {error}"));
        }));
        let on_loss = fault.clone();
        device.set_device_lost_callback(move |reason, message| {
            let text = format!("the graphics device was lost ({reason:?}) {message}");
            *lock(&on_loss) = Some(text.trim_end().into());
        });
        let tuning = lavapipe::tuning_for(&info);
        Self {
            kernels: Kernels::new(device.clone(), tuning).into(),
            device,
            queue,
            info,
            tuning,
            paces: Arc::default(),
            poller: None,
            gate: Arc::default(),
            latest_submission: Arc::default(),
            fault,
        }
    }

    /// How long a slice of a finished picture may be. A window's frames would wait behind a long one.
    pub(super) fn patient_slice(&self) -> Duration {
        match self.poller {
            Some(_) => SLICE,
            None => self.tuning.unattended_slice,
        }
    }

    /// For a device that also draws a window, which keeps `gate`.
    pub fn beside_window(self, gate: Arc<SubmissionGate>) -> Self {
        let polled = self.clone();
        Self {
            poller: Some(Poller::spawn(move || polled.poll().is_ok())),
            gate,
            ..self
        }
    }

    #[cfg(test)]
    pub fn with_tuning(self, tuning: Tuning) -> Self {
        Self {
            kernels: Kernels::new(self.device.clone(), tuning).into(),
            tuning,
            ..self
        }
    }

    pub fn check(&self) -> Result<()> {
        match lock(&self.fault).clone() {
            Some(fault) => bail!(fault),
            None => Ok(()),
        }
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some(label) };
        self.device.create_command_encoder(&descriptor)
    }

    /// Hands the work to the device, and returns at once.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<Submission> {
        self.submit_timed(encoder, |_| ())
    }

    /// As [`Self::submit`]. `record` is later given the time that the work took.
    pub(super) fn submit_timed(
        &self,
        encoder: wgpu::CommandEncoder,
        record: impl FnOnce(Duration) + Send + 'static,
    ) -> Result<Submission> {
        self.check()?;
        let commands = encoder.finish();
        Ok(self.gate.pass(|| {
            let mut latest = lock(&self.latest_submission);
            let submission = Submission::new(&self.queue, commands, latest.take(), record);
            latest.clone_from(&submission.indices[1]);
            if let Some(poller) = &self.poller {
                poller.watch(&submission);
            }
            submission
        }))
    }

    /// Takes note of the work that has ended, without waiting for any.
    pub fn poll(&self) -> Result<()> {
        self.poll_as(wgpu::PollType::Poll)
    }

    /// Waits for this work, but not for what other threads submit later. The window's thread never calls it.
    pub fn wait_for(&self, submission: &Submission) -> Result<()> {
        if self.poller.is_none() {
            // Waiting for the work ahead first is what lets this one be timed from its own start.
            for index in submission.indices.iter().flatten() {
                self.poll_as(wgpu::PollType::Wait {
                    submission_index: Some(index.clone()),
                    timeout: None,
                })?;
            }
        }
        while !submission.sleep(FAULT_CHECK_INTERVAL) {
            self.check()?;
        }
        self.check()
    }

    /// Submits, and waits for the work.
    pub fn finish(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.wait_for(&self.submit(encoder)?)
    }

    fn poll_as(&self, kind: wgpu::PollType) -> Result<()> {
        count_poll();
        let polled = self.device.poll(kind);
        self.check()?;
        polled.context("the graphics device stopped answering")?;
        Ok(())
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Read-only data, for use as a uniform or a storage buffer.
    pub fn constant(&self, label: &str, contents: &[u8]) -> wgpu::Buffer {
        // Not `create_buffer_init`, which panics once the device is lost.
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let buffer = self.buffer(label, contents.len() as u64, usage);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }
}
