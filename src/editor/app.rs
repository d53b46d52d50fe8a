//! The editor's parts, the order of one frame, and which part carries out each action.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result};
use egui::{Panel, Ui, ViewportCommand};

use super::{
    actions::{Action, Purpose, Question, Successor},
    chosen_files,
    commands::{Command, CommandRole},
    dialogs::Dialogs,
    document::Document,
    exports,
    graphics::Graphics,
    layout::SidePanels,
    materials, menu, panels,
    recovery::Recovery,
    settings::{ExportTab, Settings},
    storage::Storage,
    viewport::Viewport,
    widgets,
    workspace::Workspace,
};
use crate::{
    error_text::explain,
    job::{Wake, lock},
    preset::{FilePath, Slot, shipped},
    render::SubmissionGate,
    scene::Part,
};

pub struct Startup {
    pub document: Document,
    pub settings: Settings,
    /// Where settings, recovery files and captures are kept.
    pub home: PathBuf,
    pub recovery: Arc<Mutex<Recovery>>,
    /// Set by Ctrl+C in the terminal, or by the system's request to end.
    pub interrupted: Arc<AtomicBool>,
    pub gate: Arc<SubmissionGate>,
    /// Without them, only typed paths are offered.
    pub native_dialogs: bool,
    pub shows_start: bool,
}

pub struct Editor {
    pub(super) workspace: Workspace,
    pub(super) storage: Storage,
    pub(super) graphics: Graphics,
    viewport: Viewport,
    side_panels: SidePanels,
    dialogs: Dialogs,
    interrupted: Arc<AtomicBool>,
    title: String,
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext<'_>, startup: Startup) -> Result<Self> {
        let window = creation
            .wgpu_render_state
            .as_ref()
            .context("the window has no wgpu device")?;
        let ctx = creation.egui_ctx.clone();
        widgets::style::install(&ctx);
        widgets::style::choose_theme(&ctx, startup.settings.light_theme);
        let wake: Wake = Arc::new(move || ctx.request_repaint());

        let mut dialogs = Dialogs::new(startup.native_dialogs.then(|| wake.clone()));
        if startup.shows_start {
            dialogs.open_start_page(&creation.egui_ctx);
        }
        let crash = lock(&startup.recovery).take_crash_note();
        if let Some(orphan) = lock(&startup.recovery).find_orphan() {
            dialogs.ask(Question::Recover(orphan.into()));
        }
        let storage = Storage::new(startup.home, startup.recovery, &wake);
        let graphics = Graphics::new(window, startup.gate);
        let device = graphics.renderer.gpu.clone().into();
        let mut workspace = Workspace::new(startup.document, startup.settings, device, wake);
        storage.remember(&mut workspace);
        if let Some(cause) = crash {
            workspace
                .notices
                .fault(format!("Last time, Glisten had to close: {cause}"));
        }
        Ok(Self {
            workspace,
            storage,
            graphics,
            viewport: Viewport::default(),
            side_panels: SidePanels::default(),
            dialogs,
            interrupted: startup.interrupted,
            title: String::new(),
        })
    }

    /// Whether nothing more will happen until the user does something.
    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        let Workspace {
            live,
            tasks,
            actions,
            ..
        } = &self.workspace;
        let is_loading = live.loader.is_busy() || live.is_uploading();
        let is_drawing =
            self.viewport.is_busy() || self.graphics.is_busy() || self.dialogs.is_busy();
        !is_loading && !is_drawing && tasks.running().is_empty() && actions.is_empty()
    }

    fn take_input(&mut self, ctx: &egui::Context) {
        if self.dialogs.is_modal() {
            return;
        }
        let actions = &mut self.workspace.actions;
        actions.extend(Command::pressed(ctx, materials::all_commands()).map(Action::Command));
        let opened = super::desktop::take_opened_file(ctx);
        actions.extend(opened.map(|path| Action::Chosen(Purpose::Open, path)));
        let is_typing = ctx.text_edit_focused();
        ctx.input(|input| {
            let dropped = input
                .raw
                .dropped_files
                .iter()
                .map(|file| file.path().to_owned());
            actions.extend(chosen_files::action_for_drop(dropped.collect()));
            for event in &input.events {
                if let egui::Event::Paste(text) = event
                    && !is_typing
                {
                    actions.push(Action::Paste(text.clone()));
                }
            }
        });
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let is_escape_taken = ctx.memory(|memory| memory.focused().is_some())
            || egui::Popup::is_any_open(&ctx)
            || self.dialogs.is_modal();
        Panel::top("menu").show(ui, |ui| {
            menu::menu_bar(ui, &mut self.workspace, &self.viewport)
        });
        let middle = match &self.dialogs.start {
            Some(start) => {
                let page = ui.available_rect_before_wrap();
                if !start.show(ui, &mut self.workspace.lend().0) {
                    self.dialogs.start = None;
                }
                page
            }
            None => self.show_document(ui),
        };
        let (mut panel, material) = self.workspace.lend();
        material.windows(&ctx, &mut panel);
        self.dialogs.show(&ctx, &mut panel, material);
        let is_escaped =
            !is_escape_taken && ctx.input(|input| input.key_pressed(egui::Key::Escape));
        if is_escaped && self.dialogs.start.take().is_none() {
            self.dialogs.export.close();
        }
        let notices = &mut self.workspace.notices;
        if let Some(complaint) = widgets::take_complaint(&ctx) {
            notices.news(complaint);
        }
        notices.show(&ctx, middle);
    }

    /// Returns the viewport's place.
    fn show_document(&mut self, ui: &mut Ui) -> egui::Rect {
        let adapter = &self.graphics.renderer.gpu.info.name;
        Panel::bottom("status").show(ui, |ui| {
            menu::status_bar(ui, &mut self.workspace, &self.viewport, adapter)
        });
        self.side_panels
            .show(ui, &mut self.workspace, &mut self.dialogs);
        self.workspace
            .follow_preset(&mut self.graphics, self.dialogs.inspected());

        let room = ui.available_rect_before_wrap();
        if self.dialogs.export.show_contact_sheet(ui) {
            self.viewport.rest();
            return room;
        }
        self.viewport.gives_way = !self.workspace.tasks.running().is_empty();
        let (mut panel, material) = self.workspace.lend();
        self.viewport
            .preview_export(self.dialogs.export.is_about_pictures());
        let export_size = self.dialogs.export.picture_size();
        let center = egui::CentralPanel::no_frame().show(ui, |ui| {
            self.viewport
                .show(ui, &mut panel, material, &mut self.graphics, export_size)
        });
        if let Err(fault) = center.inner {
            lock(&self.storage.recovery).gpu_fault = Some(explain(&fault));
            self.workspace.notices.fault(format!(
                "{}. Your preset is safe: save it, and start Glisten again.",
                explain(&fault)
            ));
        }
        self.viewport.rect()
    }

    fn perform(&mut self, ctx: &egui::Context, action: Action) -> Result<()> {
        let workspace = &mut self.workspace;
        if action.needs_document_in_sight() {
            self.dialogs.start = None;
        }
        if action.is_attempt() {
            workspace.notices.begin_attempt();
        }
        match action {
            Action::Command(command) => self.obey(ctx, command)?,
            Action::Leave(successor) => match workspace.tasks.writer() {
                Some(label) if successor == Successor::Quit => {
                    self.dialogs.ask(Question::Unfinished(label.into()))
                }
                _ => self.perform(ctx, Action::LeaveDocument(successor))?,
            },
            Action::LeaveDocument(successor) if workspace.document.is_modified() => {
                self.dialogs.ask(Question::Unsaved(successor));
            }
            Action::LeaveDocument(successor) | Action::Replace(successor) => {
                self.replace(ctx, successor)?
            }
            Action::SaveThen(successor) => self.storage.save(workspace, successor)?,
            Action::Ask(purpose) => self.dialogs.ask_for_path(purpose, &workspace.document),
            Action::Question(question) => self.dialogs.ask(question),
            Action::Chosen(purpose, path) => self.use_path(purpose, path)?,
            Action::Dropped(path) => {
                chosen_files::take_drop(workspace, path, self.dialogs.inspected())?
            }
            Action::SetOf(paths) => self
                .dialogs
                .open_export(&workspace.document)
                .turn_to_set(paths)?,
            Action::Start(work) => workspace.start(work),
            Action::Try(part, edit) => workspace.try_edit(part, edit)?,
            Action::Export(export) => workspace.export(export)?,
            Action::Overwrite(export) => workspace.export_unasked(export),
            Action::Inspect(role) => self.dialogs.inspect(role, &workspace.lend().0),
            Action::ExportMap(content) => self
                .dialogs
                .open_export(&workspace.document)
                .turn_to_map(content),
            Action::ExportHdri => self
                .dialogs
                .open_export(&workspace.document)
                .turn_to_hdri(&workspace.document),
            Action::Search(words) => {
                workspace.view.search = words;
                workspace.actions.push(Action::Command(Command::Search));
            }
            Action::ShowTerm(name) => self.viewport.show_term(name),
            Action::CaptureInto(role) => {
                let path = self.storage.capture_path(&workspace.document);
                workspace.start(exports::render_into(
                    role,
                    exports::CAPTURE,
                    path,
                    Slot::set_source,
                ));
            }
            Action::Paste(text) => workspace.paste(text)?,
            Action::Reload => {
                workspace.document.reload()?;
                let title = workspace.document.title();
                workspace
                    .notices
                    .news(format!("{title} changed on disk, and was reloaded."));
            }
            Action::KeepEdits => workspace.document.diverge(),
            Action::Recover(orphan) => self.adopt(self.storage.recover(*orphan)?),
        }
        Ok(())
    }

    fn obey(&mut self, ctx: &egui::Context, command: Command) -> Result<()> {
        let workspace = &mut self.workspace;
        if !menu::is_available(command, workspace, &self.viewport) {
            return Ok(());
        }
        match command {
            Command::Quit => workspace.actions.push(Action::Leave(Successor::Quit)),
            Command::Open => workspace.actions.push(Action::Ask(Purpose::Open)),
            Command::Save => workspace.actions.push(Action::SaveThen(None)),
            Command::SaveAs => workspace.actions.push(Action::Ask(Purpose::SaveAs(None))),
            Command::Collect => workspace.actions.push(Action::Ask(Purpose::Write {
                title: "Collect the preset and its files as",
                suffix: "-collected.ron",
                work: std::rc::Rc::new(exports::collect),
            })),
            Command::RepeatExport => match workspace.last_export() {
                Some(export) => workspace.export_unasked(export),
                None => _ = self.dialogs.open_export(&workspace.document),
            },
            Command::Export => _ = self.dialogs.open_export(&workspace.document),
            Command::Set => self
                .dialogs
                .open_export(&workspace.document)
                .turn_to(ExportTab::Set),
            Command::Library => self.dialogs.open_library(),
            Command::Help => self.dialogs.shows_help ^= true,
            Command::Undo => workspace.undo(),
            Command::Redo => workspace.redo(),
            Command::Start => self.dialogs.open_start_page(ctx),
            Command::Palette => {
                let mut commands = materials::all_commands();
                commands.retain(|&other| {
                    other != command && menu::is_available(other, workspace, &self.viewport)
                });
                self.dialogs.open_palette(commands);
            }
            Command::Search => {
                self.dialogs.export.close();
                workspace.settings.shows_right = true;
                ctx.memory_mut(|memory| memory.request_focus(panels::search_id()));
            }
            Command::LeftPanel => workspace.settings.shows_left ^= true,
            Command::RightPanel if self.dialogs.export.is_open() => self.dialogs.export.close(),
            Command::RightPanel => workspace.settings.shows_right ^= true,
            Command::CopyPicture => {
                let shot = self.viewport.shot(&workspace.document.preset);
                workspace.start(exports::copy_picture(shot, workspace.view.playhead.time_s));
            }
            Command::Play => workspace.view.playhead.is_playing ^= true,
            Command::TermStrip => workspace.settings.shows_terms ^= true,
            Command::LightTheme => workspace.settings.light_theme ^= true,
            _ => {
                let (mut panel, material) = workspace.lend();
                match command.role() {
                    Some(CommandRole::New) => {
                        let starter = materials::starter(command)?;
                        // The new material then opens on its first tab.
                        panel.settings.left_tab.clear();
                        panel
                            .actions
                            .push(Action::Leave(Successor::Unsaved(starter.into())));
                    }
                    Some(CommandRole::Edit | CommandRole::Overlay) => {
                        material.obey(command, &mut panel)
                    }
                    Some(CommandRole::CompareTwin) | None => {
                        self.viewport.obey(command, &mut panel)
                    }
                }
            }
        }
        Ok(())
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        let workspace = &mut self.workspace;
        match purpose {
            Purpose::Open => chosen_files::open(workspace, path),
            Purpose::SaveAs(successor) => {
                self.storage.save_as(workspace, &path, successor)?;
                self.dialogs.export.propose_paths(&workspace.document);
            }
            Purpose::Load(part) => chosen_files::load(workspace, part, &path)?,
            Purpose::Locate(part) => chosen_files::locate(workspace, part, &path)?,
            Purpose::ReplaceFace(role, face) => {
                chosen_files::replace_face(workspace, role, face, &path)?
            }
            Purpose::Write { work, .. } => workspace.start(work(path)),
            Purpose::ForModel { edit, .. } => {
                workspace.try_edit(Part::Model, edit(FilePath::picked(&path)))?
            }
            Purpose::SetFolder => workspace.actions.push(Action::SetOf(vec![path])),
            Purpose::Template => self.dialogs.export.set_template(&path)?,
            Purpose::LibraryFolder => workspace.settings.library_folder = Some(path),
            Purpose::ExportPath { .. } => self.dialogs.export.set_path(&path),
        }
        Ok(())
    }

    fn replace(&mut self, ctx: &egui::Context, successor: Successor) -> Result<()> {
        match successor {
            Successor::Unsaved(preset) => self.adopt(Document::new(*preset, None)),
            Successor::Shipped(name) => {
                let preset = shipped::preset(name).context("not shipped")?;
                self.adopt(Document::new(preset, None));
            }
            Successor::Job(job) => {
                self.adopt(Document::new(job.starter()?, None));
                self.viewport = Viewport::default();
                self.dialogs.export.turn_to(job.export_tab);
                job.show_tabs(&mut self.workspace.settings);
                self.workspace.notices.remark(job.steps);
            }
            Successor::File(path) => self.adopt(Document::open(&path)?),
            Successor::Quit => self.storage.quit(ctx),
        }
        Ok(())
    }

    fn adopt(&mut self, document: Document) {
        self.workspace.adopt(document);
        self.storage.remember(&mut self.workspace);
        self.viewport.forget();
        self.dialogs.forget();
    }

    fn end_frame(&mut self, ctx: &egui::Context) {
        let workspace = &mut self.workspace;
        widgets::style::choose_theme(ctx, workspace.settings.light_theme);
        workspace.vet();
        // Typing, dragging and scrolling each last several frames, and make one step.
        let is_mid_gesture = ctx.input(|input| {
            input.pointer.any_down() || input.is_scrolling() || !input.keys_down.is_empty()
        });
        if !is_mid_gesture && !ctx.text_edit_focused() {
            workspace.document.end_gesture();
        }
        self.storage.keep_work_safe(ctx, workspace);
        workspace.settings.window_size = (ctx.content_rect().size() * ctx.zoom_factor()).into();

        let Workspace { document, live, .. } = workspace;
        let mark = if document.is_modified() { " *" } else { "" };
        let title = format!("{}{mark} - Glisten", document.title());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        // The loader wakes the window itself, and a failed device would never catch up.
        let lags = live
            .scene()
            .is_some_and(|scene| scene.preset != document.preset);
        let can_catch_up = !live.loader.is_busy() && self.graphics.renderer.gpu.check().is_ok();
        if self.dialogs.start.is_none() && (live.is_uploading() || (lags && can_catch_up)) {
            self.graphics.repaint_when_free(ctx);
        }
    }
}

impl eframe::App for Editor {
    /// Unlike `ui`, it also runs while the window is hidden.
    fn logic(&mut self, ctx: &egui::Context, _frame: &mut eframe::Frame) {
        if self.storage.is_closing() {
            return;
        }
        if self.interrupted.load(Ordering::Relaxed) {
            self.storage.keep_work_now(&mut self.workspace);
            self.storage.close(ctx);
        } else if ctx.input(|input| input.viewport().close_requested()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            if let Err(error) = self.perform(ctx, Action::Leave(Successor::Quit)) {
                self.workspace.notices.fault(explain(&error));
            }
            ctx.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        self.graphics.begin_frame(&ctx);
        self.take_input(&ctx);
        if self
            .storage
            .follow_disk(&mut self.workspace, self.viewport.watched_paths())
        {
            self.viewport.refresh();
        }
        self.workspace.finish_tasks(&ctx);
        self.lay_out(ui);
        self.workspace.vet();
        for action in std::mem::take(&mut self.workspace.actions) {
            let done = self.perform(&ctx, action);
            self.workspace.notices.check(done);
            ctx.request_repaint();
        }
        self.end_frame(&ctx);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        widgets::style::panel_color(visuals).to_normalized_gamma_f32()
    }

    fn on_exit(&mut self) {
        // The Dock's Quit, or logging out, ends the program without the questions of our own Quit.
        if !self.storage.is_closing() {
            self.storage.keep_work_now(&mut self.workspace);
        }
        self.workspace.tasks.stop();
        if let Err(error) = self.storage.save_settings(&self.workspace) {
            eprintln!("note: {}", explain(&error));
        }
    }
}
