//! The editor's state, and the wiring of one frame.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use egui::{Panel, Ui, ViewportCommand};

use super::{
    actions::{Action, Successor},
    commands::Command,
    dialogs::{Dialogs, Question},
    document::Document,
    feed::Feed,
    notices::Notices,
    panels::{self, Bench, Selection},
    recovery::Recovery,
    settings::Settings,
    tasks::{Export, Task},
    viewport::{Graphics, Viewport},
    watcher::Watcher,
    widgets::{self, Thumbnails},
};
use crate::{
    job::{Wake, lock},
    preset::MapRole,
    render::bake::GpuBaker,
    scene::{Part, Store},
};

pub struct Startup {
    pub document: Document,
    pub settings: Settings,
    /// Where settings, recovery files and captures are kept.
    pub home: PathBuf,
    pub recovery: Arc<Mutex<Recovery>>,
    /// Without them, only typed paths are offered.
    pub native_dialogs: bool,
}

pub struct Editor {
    pub(super) document: Document,
    pub(super) settings: Settings,
    pub(super) home: PathBuf,
    pub(super) recovery: Arc<Mutex<Recovery>>,
    pub(super) store: Store,
    pub(super) wake: Wake,
    pub(super) graphics: Graphics,
    pub(super) feed: Feed,
    pub(super) viewport: Viewport,
    pub(super) selection: Selection,
    pub(super) dialogs: Dialogs,
    pub(super) notices: Notices,
    pub(super) tasks: Vec<Task>,
    pub(super) last_export: Option<Export>,
    pub(super) actions: Vec<Action>,
    pub(super) may_close: bool,
    thumbnails: Thumbnails,
    watcher: Watcher,
    title: String,
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext<'_>, startup: Startup) -> Result<Self> {
        let Startup {
            document,
            mut settings,
            home,
            recovery,
            native_dialogs,
        } = startup;
        let ctx = creation.egui_ctx.clone();
        widgets::style::install(&ctx);
        widgets::style::choose_theme(&ctx, settings.light_theme);
        let wake: Wake = Arc::new(move || ctx.request_repaint());
        let store = Store::new(GpuBaker::default());
        let mut dialogs = Dialogs::new(native_dialogs);
        dialogs.question = lock(&recovery)
            .find_orphan()
            .map(|orphan| Question::Recover(orphan.into()));
        document
            .path
            .iter()
            .for_each(|path| settings.remember(path));
        Ok(Self {
            graphics: Graphics::new(
                creation
                    .wgpu_render_state
                    .as_ref()
                    .context("the window has no wgpu device")?,
            ),
            feed: Feed::new(&store, &wake),
            watcher: Watcher::new(&wake),
            viewport: Viewport::default(),
            selection: Selection::default(),
            notices: Notices::default(),
            thumbnails: Thumbnails::default(),
            tasks: Vec::new(),
            last_export: None,
            actions: Vec::new(),
            may_close: false,
            title: String::new(),
            document,
            settings,
            home,
            recovery,
            store,
            wake,
            dialogs,
        })
    }

    /// Whether nothing more will happen until the user does something.
    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        !(self.feed.loader.is_busy()
            || self.feed.is_uploading()
            || self.viewport.is_busy()
            || self.dialogs.is_busy())
            && self.tasks.is_empty()
            && self.actions.is_empty()
    }

    fn take_input(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.actions.push(Action::Leave(Successor::Quit));
        }
        if self.dialogs.is_modal() {
            return;
        }
        self.actions
            .extend(Command::pressed(ctx).map(Action::Command));
        let dropped: Vec<_> = ctx.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| file.path().to_owned())
                .collect()
        });
        // Any one of six faces brings the others.
        self.actions
            .extend(dropped.into_iter().next().map(Action::Dropped));
        if !ctx.text_edit_focused() {
            let pasted = |event: &egui::Event| {
                if let egui::Event::Paste(text) = event {
                    Some(Action::Paste(text.clone()))
                } else {
                    None
                }
            };
            ctx.input(|input| self.actions.extend(input.events.iter().filter_map(pasted)));
        }
    }

    fn follow_disk(&mut self) {
        let paths = self
            .feed
            .loader
            .paths()
            .chain(self.document.path.as_deref())
            .map(PathBuf::from)
            .collect();
        if !self.watcher.watch(paths) {
            return;
        }
        self.feed.loader.refresh();
        if self.document.changed_on_disk() {
            match self.document.is_modified() {
                true => self.dialogs.question = Some(Question::Reload),
                false => self.actions.push(Action::Reload),
            }
        }
    }

    /// Brings the picture's resources up to date with the preset.
    fn follow_preset(&mut self, ctx: &egui::Context) {
        self.notices.check(self.document.vet());
        let preset = &self.document.preset;
        // Slots that the panels show though the picture does not use them.
        let on_show = [
            Some(MapRole::Environment).filter(|_| preset.diamond().is_some()),
            Some(MapRole::BakeEnvironment),
            self.dialogs.inspected(),
        ];
        let extra: Vec<_> = on_show.into_iter().flatten().map(Part::Map).collect();
        let backdrop = self
            .selection
            .backdrop
            .filter(|role| preset.slot(*role).is_some());
        let followed = self.feed.follow(
            &mut self.graphics.renderer,
            preset,
            self.selection.time_s,
            backdrop,
            &extra,
        );
        self.notices.check(followed);
        self.feed
            .take_notices()
            .into_iter()
            .for_each(|notice| self.notices.fault(notice));
        if self.feed.is_uploading() {
            ctx.request_repaint();
        }
    }

    fn bench(&mut self) -> (Bench<'_>, &mut Viewport, &mut Dialogs, &mut Graphics) {
        let bench = Bench {
            defaults: self.document.preset.defaults(),
            preset: &mut self.document.preset,
            feed: &self.feed,
            store: &self.store,
            wake: &self.wake,
            selection: &mut self.selection,
            settings: &mut self.settings,
            thumbnails: &mut self.thumbnails,
            actions: &mut self.actions,
        };
        (
            bench,
            &mut self.viewport,
            &mut self.dialogs,
            &mut self.graphics,
        )
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        Panel::top("menu").show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("status").show(ui, |ui| self.status_bar(ui));
        let (mut bench, ..) = self.bench();
        let side = |panel: Panel, width: f32| {
            panel
                .resizable(true)
                .default_size(width)
                .size_range(290.0..=520.0)
        };
        let left = side(Panel::left("subject"), bench.settings.left_width)
            .show(ui, |ui| panels::subject(ui, &mut bench));
        let right = side(Panel::right("look"), bench.settings.right_width)
            .show(ui, |ui| panels::look(ui, &mut bench));
        (self.settings.left_width, self.settings.right_width) =
            (left.response.rect.width(), right.response.rect.width());

        self.follow_preset(ui.ctx());
        let (mut bench, viewport, dialogs, graphics) = self.bench();
        let export_size = dialogs.export.picture_size();
        let center = egui::CentralPanel::no_frame().show(ui, |ui| {
            viewport.show(ui, &mut bench, graphics, export_size)
        });
        dialogs.show(ui.ctx(), &mut bench);
        if let Err(fault) = center.inner {
            lock(&self.recovery).gpu_fault = Some(format!("{fault:#}"));
            self.notices.fault(format!(
                "{fault:#}. Your preset is safe: save it, and start Glisten again."
            ));
        }
        self.notices.show(ui.ctx(), self.viewport.rect());
    }

    fn end_frame(&mut self, ctx: &egui::Context) {
        widgets::style::choose_theme(ctx, self.settings.light_theme);
        self.notices.check(self.document.vet());
        // Typing, dragging and scrolling each last several frames, and make one step.
        let is_mid_gesture = ctx.input(|input| {
            input.pointer.any_down() || input.is_scrolling() || !input.keys_down.is_empty()
        });
        if !is_mid_gesture && !ctx.text_edit_focused() {
            self.document.end_gesture();
        }
        if !self.may_close {
            let followed = lock(&self.recovery)
                .follow(&self.document)
                .context("unsaved work cannot be kept safe");
            if let Some(Some(delay)) = self.notices.check(followed) {
                ctx.request_repaint_after(delay);
            }
        }
        let title = format!(
            "{}{} - Glisten",
            self.document.title(),
            if self.document.is_modified() {
                " *"
            } else {
                ""
            }
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        self.settings.window_size = (ctx.content_rect().size() * ctx.zoom_factor()).into();
        if self
            .feed
            .scene()
            .is_some_and(|scene| scene.preset != self.document.preset)
            && !self.feed.loader.is_busy()
            && self.graphics.renderer.gpu.check().is_ok()
        {
            ctx.request_repaint();
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        self.take_input(&ctx);
        self.follow_disk();
        self.finish_tasks(&ctx);
        self.lay_out(ui);
        self.notices.check(self.document.vet());
        for action in std::mem::take(&mut self.actions) {
            let done = self.perform(&ctx, action);
            self.notices.check(done);
            ctx.request_repaint();
        }
        self.end_frame(&ctx);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        widgets::style::panel_color(visuals).to_normalized_gamma_f32()
    }

    fn on_exit(&mut self) {
        if let Err(error) = self.settings.save(&self.home) {
            eprintln!("note: {error:#}");
        }
    }
}
