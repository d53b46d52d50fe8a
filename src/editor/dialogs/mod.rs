//! Windows and questions over the editor.

mod export;
mod help;
mod inspector;
mod library;
mod path;
mod question;

use self::{export::ExportDialog, inspector::Inspector, library::Library, path::PathPrompt};
pub use self::{path::Purpose, question::Question};
use super::{document::Document, panels::Bench};
use crate::{job::Wake, preset::MapRole, scene::Store};

#[derive(Default)]
pub struct Dialogs {
    pub question: Option<Question>,
    pub export: ExportDialog,
    pub shows_help: bool,
    prompt: Option<PathPrompt>,
    inspector: Option<Inspector>,
    library: Library,
    has_native_dialogs: bool,
}

/// A window of ours: it opens in the middle, sizes itself, and closes on Esc.
fn window(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui),
) -> bool {
    let (mut is_open, screen) = (true, ctx.content_rect());
    let had_focus = ctx
        .memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
        || egui::Popup::is_any_open(ctx);
    let window = egui::Window::new(title)
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false);
    let shown = window
        .default_pos([screen.center().x - width / 2.0, 58.0])
        .show(ctx, |ui| {
            ui.set_width(width);
            let most_height = screen.height() - 128.0;
            egui::ScrollArea::vertical()
                .max_height(most_height)
                .min_scrolled_height(most_height)
                .show(ui, contents);
        });
    let is_on_top = shown.is_some_and(|shown| ctx.top_layer_id() == Some(shown.response.layer_id));
    is_open
        && !(is_on_top
            && !had_focus
            && ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape)))
}

impl Dialogs {
    pub fn new(has_native_dialogs: bool) -> Self {
        Self {
            has_native_dialogs,
            ..Self::default()
        }
    }

    pub fn is_modal(&self) -> bool {
        self.question.is_some() || self.prompt.is_some()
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

    pub fn inspect(&mut self, role: MapRole, store: &Store, wake: &Wake) {
        self.inspector = Some(Inspector::new(role, store, wake));
    }

    pub fn open_library(&mut self) {
        self.library.open();
    }

    pub fn ask_for_path(&mut self, purpose: Purpose, document: &Document, wake: &Wake) {
        self.prompt = Some(PathPrompt::new(
            purpose,
            document,
            self.has_native_dialogs.then_some(wake),
        ));
    }

    /// For another document.
    pub fn forget(&mut self) {
        self.inspector = None;
        self.export.forget();
    }

    pub fn show(&mut self, ctx: &egui::Context, bench: &mut Bench) {
        self.shows_help = self.shows_help && window(ctx, "Shortcuts", 640.0, help::show);
        self.inspector
            .take_if(|inspector| !inspector.show(ctx, bench));
        self.library.show(ctx, bench);
        self.export.show(ctx, bench);
        match self.question.take() {
            Some(question) => self.question = question.show(ctx, bench.actions),
            None => drop(
                self.prompt
                    .take_if(|prompt| !prompt.show(ctx, bench.actions)),
            ),
        }
    }
}
