//! Windows and questions over the editor.

mod export;
mod help;
mod inspector;
mod library;
mod palette;
mod path;
mod question;
mod start;
mod window;

use std::mem::discriminant;

use self::{
    export::ExportDialog, inspector::Inspector, library::Library, palette::Palette,
    path::PathPrompt, start::StartPage, window::window,
};
use super::{
    actions::{Purpose, Question},
    commands::Command,
    document::Document,
    material_editor::MaterialEditor,
    panel_context::PanelContext,
};
use crate::{job::Wake, preset::MapRole};

#[derive(Default)]
pub struct Dialogs {
    pub export: ExportDialog,
    pub shows_help: bool,
    /// The last is shown, and the others wait.
    questions: Vec<Question>,
    prompt: Option<PathPrompt>,
    inspector: Option<Inspector>,
    library: Library,
    pub start: Option<StartPage>,
    palette: Option<Palette>,
    /// With it, the system's file dialogs are used too.
    native_wake: Option<Wake>,
}

impl Dialogs {
    pub fn new(native_wake: Option<Wake>) -> Self {
        Self {
            native_wake,
            ..Self::default()
        }
    }

    /// It takes the place of an earlier question of its kind, unless each is about files of its own.
    pub fn ask(&mut self, question: Question) {
        if !matches!(question, Question::Overwrite(..)) {
            self.questions
                .retain(|other| discriminant(other) != discriminant(&question));
        }
        self.questions.push(question);
    }

    pub fn is_modal(&self) -> bool {
        !self.questions.is_empty() || self.prompt.is_some() || self.palette.is_some()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.library.is_busy()
            || self.export.is_busy()
            || self.inspector.as_ref().is_some_and(Inspector::is_busy)
    }

    pub fn inspected(&self) -> Option<MapRole> {
        self.inspector.as_ref().map(|inspector| inspector.role)
    }

    pub fn inspect(&mut self, role: MapRole, panel: &PanelContext) {
        self.inspector = Some(Inspector::new(role, panel.store, panel.wake));
    }

    pub fn open_library(&mut self) {
        self.library.open();
    }

    pub fn open_start_page(&mut self, ctx: &egui::Context) {
        self.inspector = None;
        self.start = Some(StartPage::new(ctx));
    }

    pub fn open_palette(&mut self, commands: Vec<Command>) {
        self.palette = Some(Palette::new(commands));
    }

    /// The windows that would hide it, or the subject, make way.
    pub fn open_export(&mut self, document: &Document) -> &mut ExportDialog {
        self.inspector = None;
        self.export.open(document);
        &mut self.export
    }

    pub fn ask_for_path(&mut self, purpose: Purpose, document: &Document) {
        self.prompt = Some(PathPrompt::new(
            purpose,
            document,
            self.native_wake.as_ref(),
        ));
    }

    /// For another document.
    pub fn forget(&mut self) {
        self.inspector = None;
        self.start = None;
        self.questions
            .retain(|question| !matches!(question, Question::Reload | Question::NewerFile(..)));
        self.export.forget();
    }

    pub fn show(
        &mut self,
        ctx: &egui::Context,
        panel: &mut PanelContext,
        material: &dyn MaterialEditor,
    ) {
        self.shows_help = self.shows_help && window(ctx, "Shortcuts", 640.0, help::show);
        self.inspector
            .take_if(|inspector| !inspector.show(ctx, panel, material));
        self.library.show(ctx, panel);
        self.palette
            .take_if(|palette| !palette.show(ctx, panel.actions));
        match self.questions.pop() {
            Some(asked) => self
                .questions
                .extend(question::show(ctx, asked, panel.actions)),
            None => {
                _ = self
                    .prompt
                    .take_if(|prompt| !prompt.show(ctx, panel.actions))
            }
        }
    }
}
