//! Runs the window so that background work can share its device.
//!
//! eframe resizes the surface while it handles an event or paints, and wgpu refuses that if another
//! thread submits meanwhile. So other threads may submit only between events, and while the editor's
//! own code runs.

use std::sync::Arc;

use anyhow::{Context, Result};
use eframe::{CreationContext, EframeWinitApplication, UserEvent};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, StartCause, WindowEvent},
    event_loop::ActiveEventLoop,
    window::WindowId,
};

use super::drags::HeldEvents;
use crate::render::SubmissionGate;

/// Returns once the window has been closed.
pub fn run<A: eframe::App + 'static>(
    title: &str,
    options: eframe::NativeOptions,
    gate: &Arc<SubmissionGate>,
    create: impl FnOnce(&CreationContext<'_>) -> Result<A>,
) -> Result<()> {
    let event_loop = super::desktop::event_loop::<UserEvent>()?;
    let mut created = None;
    let creator: eframe::AppCreator<'_> = Box::new(|creation| match create(creation) {
        Ok(inner) => {
            created = Some(Ok(()));
            let gate = gate.clone();
            Ok(Box::new(Windowed {
                app: Gated { inner, gate },
                held_events: HeldEvents::default(),
            }))
        }
        Err(error) => {
            let text = error.to_string();
            created = Some(Err(error));
            Err(text.into())
        }
    });
    let mut handler = Gated {
        inner: eframe::create_native(title, options, creator, &event_loop),
        gate: gate.clone(),
    };
    event_loop.run_app(&mut handler)?;
    drop(handler);
    created.context("the graphics driver cannot draw on it; RUST_LOG=error tells why")?
}

struct Gated<T> {
    inner: T,
    gate: Arc<SubmissionGate>,
}

impl<T> Gated<T> {
    fn closed(&mut self, work: impl FnOnce(&mut T)) {
        self.gate.close();
        work(&mut self.inner);
        self.gate.open();
    }

    fn opened(&mut self, work: impl FnOnce(&mut T)) {
        self.gate.open();
        work(&mut self.inner);
        self.gate.close();
    }
}

/// The editor, as eframe calls it.
struct Windowed<A> {
    app: Gated<A>,
    held_events: HeldEvents,
}

impl<A: eframe::App> eframe::App for Windowed<A> {
    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        if self.held_events.deal(&mut input.events) {
            ctx.request_repaint();
        }
    }

    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        self.app.opened(|app| app.logic(ctx, frame));
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.app.opened(|app| app.ui(ui, frame));
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.app.inner.clear_color(visuals)
    }

    fn on_exit(&mut self) {
        self.app.opened(A::on_exit);
    }
}

impl ApplicationHandler<UserEvent> for Gated<EframeWinitApplication<'_>> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.closed(|eframe| eframe.resumed(events));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        self.closed(|eframe| eframe.window_event(events, window, event));
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.closed(|eframe| eframe.new_events(events, cause));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.closed(|eframe| eframe.user_event(events, event));
    }

    fn device_event(&mut self, events: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.closed(|eframe| eframe.device_event(events, device, event));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.closed(|eframe| eframe.about_to_wait(events));
    }

    fn suspended(&mut self, events: &ActiveEventLoop) {
        self.closed(|eframe| eframe.suspended(events));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.closed(|eframe| eframe.exiting(events));
    }
}
