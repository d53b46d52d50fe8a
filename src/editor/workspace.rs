//! The open document, and everything that follows from it or works on it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::{
    actions::{Action, Purpose, Question, Successor},
    document::Document,
    exports::Export,
    graphics::Graphics,
    live_scene::LiveScene,
    material_editor::MaterialEditor,
    materials::OpenMaterial,
    notices::Notices,
    panel_context::{PanelContext, ViewState},
    settings::Settings,
    tasks::{Edit, Guesses, Outcome, Tasks, Work},
    widgets::Thumbnails,
};
use crate::{
    error_text::explain,
    export::engine::preview::Server,
    files,
    job::Wake,
    preset::MapRole,
    render::{Device, surround::GpuBaker},
    scene::{Part, Reads, Store},
};

pub struct Workspace {
    pub document: Document,
    pub live: LiveScene,
    pub view: ViewState,
    pub settings: Settings,
    pub tasks: Tasks,
    pub notices: Notices,
    /// What has been asked for in this frame.
    pub actions: Vec<Action>,
    material: OpenMaterial,
    last_export: Option<Export>,
    /// It serves the last page that was previewed, until the next takes its place.
    preview: Option<Server>,
    thumbnails: Thumbnails,
    store: Store,
    device: Device,
    wake: Wake,
}

impl Workspace {
    pub fn new(document: Document, settings: Settings, device: Device, wake: Wake) -> Self {
        let store = Store::new(GpuBaker::new(&device));
        Self {
            material: OpenMaterial::new(&document.preset),
            document,
            live: LiveScene::new(&store, &wake),
            view: ViewState::default(),
            settings,
            tasks: Tasks::new(&store, &device, &wake),
            notices: Notices::default(),
            actions: Vec::new(),
            last_export: None,
            preview: None,
            thumbnails: Thumbnails::default(),
            store,
            device,
            wake,
        }
    }

    pub fn material(&mut self) -> &dyn MaterialEditor {
        self.material.follow(&self.document.preset)
    }

    /// Lends out what panels work with.
    pub fn lend(&mut self) -> (PanelContext<'_>, &mut dyn MaterialEditor) {
        let material = self.material.follow(&self.document.preset);
        let panel = PanelContext {
            defaults: self.document.reset_values(),
            preset: &mut self.document.preset,
            live: &self.live,
            store: &self.store,
            device: &self.device,
            wake: &self.wake,
            view: &mut self.view,
            settings: &mut self.settings,
            thumbnails: &mut self.thumbnails,
            actions: &mut self.actions,
        };
        (panel, material)
    }

    pub fn ask(&mut self, question: Question) {
        self.actions.push(Action::Question(question));
    }

    /// Takes back an edit that is not valid, and says why.
    pub fn vet(&mut self) {
        if let Err(error) = self.document.vet() {
            self.notices.remark(explain(&error));
        }
    }

    pub fn undo(&mut self) {
        if let Some(label) = self.document.undo_label() {
            self.notices.step(format!("Undone: {label}"));
        }
        self.document.undo();
    }

    pub fn redo(&mut self) {
        if let Some(label) = self.document.redo_label() {
            self.notices.step(format!("Redone: {label}"));
        }
        self.document.redo();
    }

    pub fn adopt(&mut self, document: Document) {
        self.document = document;
        self.view = ViewState::default();
        self.last_export = None;
        self.material.follow(&self.document.preset).forget();
        self.live.forget(&self.store, &self.wake);
        self.tasks.cancel_edits();
        self.notices.clear();
    }

    /// Brings the picture's resources up to date with the preset.
    pub fn follow_preset(&mut self, graphics: &mut Graphics, inspected: Option<MapRole>) {
        self.vet();
        let mut on_show = self.material().parts_on_show().to_vec();
        on_show.extend(inspected.map(Part::Map));
        let preset = &self.document.preset;
        let backdrop = self
            .view
            .backdrop
            .filter(|role| preset.slot(*role).is_some());
        let time_s = self.view.playhead.time_s;
        let followed = self
            .live
            .follow(graphics, preset, time_s, backdrop, &on_show);
        self.notices.check(followed);
        let said = self.live.take_notices();
        self.notices
            .follow_files(said, &self.live.loader.failures());
    }

    /// `text` is `PATH=RON`.
    pub fn paste(&mut self, text: String) -> Result<()> {
        let mut pasted = self.document.preset.clone();
        pasted
            .assign(&[text], Path::new(""))
            .map_err(|error| anyhow!("cannot paste that here: {}", error.root_cause()))?;
        self.document.preset = pasted;
        Ok(())
    }

    pub fn start(&mut self, work: Work) {
        self.tasks.start(work, &self.document);
    }

    /// Asks first if it would replace files.
    pub fn export(&mut self, export: Export) -> Result<()> {
        let paths = export.endangered(&self.document.preset)?;
        if paths.is_empty() {
            self.export_unasked(export);
        } else {
            self.ask(Question::Overwrite(paths, Action::Overwrite(export).into()));
        }
        Ok(())
    }

    pub fn export_unasked(&mut self, export: Export) {
        self.last_export = Some(export.clone());
        let file = self.document.path.clone();
        let preset = self.document.preset.clone().named_after(file.as_deref());
        self.start(export.work(preset, file));
    }

    pub fn last_export(&self) -> Option<Export> {
        self.last_export.clone()
    }

    /// Makes the edit once the part has loaded with it.
    pub fn try_edit(&mut self, part: Part, edit: Edit) -> Result<()> {
        self.try_edit_and_guess(part, edit, |_, _| ())
    }

    pub fn try_edit_and_guess(&mut self, part: Part, edit: Edit, guesses: Guesses) -> Result<()> {
        let mut trial = self.document.preset.clone();
        edit(&mut trial);
        trial.validate()?;
        let request = part
            .request(&trial)
            .context("this material has no such slot")?;
        let label = format!("Loading: {}", part.label());
        // A later choice for the same part wins, however quickly each loads.
        self.tasks.cancel(&label);
        let load = Work::new(label, move |exporter, _, progress| {
            let asset = exporter
                .store
                .load(&request, &mut Reads::default(), progress)?;
            let edit: Edit = Box::new(move |preset| {
                edit(preset);
                guesses(preset, &asset);
            });
            Ok(Outcome::Edit(edit, None))
        });
        self.start(load.editing());
        Ok(())
    }

    pub fn finish_tasks(&mut self, ctx: &egui::Context) {
        for (result, notices) in self.tasks.take_finished() {
            let has_written = matches!(result, Ok(Outcome::Wrote(_)));
            for notice in notices {
                if has_written {
                    self.notices.remark(notice);
                } else {
                    self.notices.fault(notice);
                }
            }
            match self.notices.check(result) {
                Some(Outcome::Wrote(paths)) => self.notices.news(describe_written(&paths)),
                Some(Outcome::Edit(edit, remark)) => {
                    self.document.end_gesture();
                    edit(&mut self.document.preset);
                    if let Some(remark) = remark {
                        self.notices.remark(remark);
                    }
                }
                Some(Outcome::Open(preset)) => {
                    self.actions.push(Action::Leave(Successor::Unsaved(preset)))
                }
                Some(Outcome::Load(part, path)) => {
                    self.actions.push(Action::Chosen(Purpose::Load(part), path))
                }
                Some(Outcome::Clipboard(image)) => {
                    let size = [image.width() as usize, image.height() as usize];
                    ctx.copy_image(egui::ColorImage::from_rgba_unmultiplied(size, &image));
                    self.notices.news("Copied the picture.");
                }
                Some(Outcome::Preview(server)) => {
                    self.notices.check(
                        open::that_detached(&server.address).context("no browser could be opened"),
                    );
                    self.notices
                        .remark(format!("The page is at {}", server.address));
                    self.preview = Some(server);
                }
                Some(Outcome::WouldReplace(paths, retry)) => {
                    self.ask(Question::Overwrite(paths, Action::Start(retry).into()));
                }
                None => {}
            }
        }
    }
}

fn describe_written(paths: &[PathBuf]) -> String {
    match paths {
        [] => "There was nothing to write.".into(),
        [path] => format!("Wrote {}", path.display()),
        [.., last] => format!(
            "Wrote {} files in {}",
            paths.len(),
            files::folder_of(last).display()
        ),
    }
}
