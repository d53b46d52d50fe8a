//! Asking for a path: the system's dialog, with a typed path beside it for machines that have none.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use crate::{
    cubemap,
    editor::{
        actions::{Action, Purpose, Question},
        document::Document,
        widgets,
    },
    files, geometry,
    job::{Job, Wake},
    picture,
    scene::Part,
};

/// rfd gives the same answer for Cancel and for no dialog at all; nobody cancels this quickly.
const TOO_QUICK: Duration = Duration::from_millis(400);

enum Kind {
    Read(Vec<&'static str>),
    /// With the path to offer.
    Write(PathBuf),
    Folder,
}

/// The prompt's title, and what it asks for.
fn describe(purpose: &Purpose, document: &Document) -> (String, Kind) {
    let named = |suffix: &str| Kind::Write(format!("{}{suffix}", document.file_stem()).into());
    let images = || Kind::Read(picture::read::EXTENSIONS.to_vec());
    match purpose {
        Purpose::Open => (
            "Open a preset, or a model of a piece".into(),
            Kind::Read([&["ron"], geometry::EXTENSIONS].concat()),
        ),
        Purpose::SaveAs(_) => ("Save the preset as".into(), named(".ron")),
        Purpose::Load(part) | Purpose::Locate(part) => {
            let kind = match part {
                Part::Map(_) => Kind::Read(cubemap::read::extensions()),
                Part::Image(_) => images(),
                _ => Kind::Read(geometry::EXTENSIONS.to_vec()),
            };
            (format!("Choose a file: {}", part.label()), kind)
        }
        Purpose::ReplaceFace(_, face) => (
            format!("Choose a square image for {}", face.label()),
            images(),
        ),
        Purpose::Write { title, suffix, .. } => (title.to_string(), named(suffix)),
        Purpose::ForModel {
            title, extensions, ..
        } => (title.to_string(), Kind::Read(extensions.to_vec())),
        Purpose::SetFolder => ("Choose a folder of models or presets".into(), Kind::Folder),
        Purpose::Template => (
            "Choose a preset as the template".into(),
            Kind::Read(vec!["ron"]),
        ),
        Purpose::LibraryFolder => ("Choose a folder of presets".into(), Kind::Folder),
        Purpose::ExportPath {
            is_folder: true, ..
        } => ("Export into".into(), Kind::Folder),
        Purpose::ExportPath { present, .. } => ("Export as".into(), Kind::Write(present.clone())),
    }
}

pub struct PathPrompt {
    purpose: Purpose,
    title: String,
    kind: Kind,
    folder: PathBuf,
    text: String,
    /// What was last entered, if it is not there.
    missing: Option<PathBuf>,
    native: Option<(Job<Option<PathBuf>>, Instant)>,
}

impl PathPrompt {
    /// With `wake`, the system's dialog opens too.
    pub fn new(purpose: Purpose, document: &Document, wake: Option<&Wake>) -> Self {
        let (title, kind) = describe(&purpose, document);
        let folder = document.folder();
        let dialog = rfd::AsyncFileDialog::new()
            .set_title(&title)
            .set_directory(&folder);
        let open = |wake| match &kind {
            // macOS merges all filters into one list, which has no wildcard.
            Kind::Read(_) if cfg!(target_os = "macos") => await_path(wake, dialog.pick_file()),
            Kind::Read(extensions) => {
                // Filters mind the letter case on Linux.
                let both: Vec<_> = extensions
                    .iter()
                    .flat_map(|name| [name.to_string(), name.to_uppercase()])
                    .collect();
                await_path(
                    wake,
                    dialog
                        .add_filter("Files that fit", &both)
                        .add_filter("All files", &["*"])
                        .pick_file(),
                )
            }
            Kind::Write(offer) => await_path(
                wake,
                dialog
                    .set_directory(files::folder_of(&folder.join(offer)))
                    .set_file_name(files::name(offer))
                    .save_file(),
            ),
            Kind::Folder => await_path(wake, dialog.pick_folder()),
        };
        let native = wake.map(open).map(|job| (job, Instant::now()));
        let text = if let Kind::Write(offer) = &kind {
            folder.join(offer).display().to_string()
        } else {
            String::new()
        };
        Self {
            purpose,
            title,
            kind,
            folder,
            text,
            missing: None,
            native,
        }
    }

    /// `is_confirmed` where the system's dialog has already asked about replacing that file.
    fn choose(&self, chosen: &Path, is_confirmed: bool) -> Action {
        let mut path = self.folder.join(chosen);
        let Kind::Write(offer) = &self.kind else {
            return Action::Chosen(self.purpose.clone(), path);
        };
        if path.is_dir() {
            path.push(files::name(offer));
        } else if path.extension().is_none() {
            path.set_extension(files::extension(offer));
        }
        let action = Action::Chosen(self.purpose.clone(), path.clone());
        let asks_later = matches!(self.purpose, Purpose::ExportPath { .. });
        match path.exists() && !asks_later && !(is_confirmed && path == chosen) {
            true => Action::Question(Question::Overwrite(vec![path], action.into())),
            false => action,
        }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, actions: &mut Vec<Action>) -> bool {
        match self
            .native
            .as_ref()
            .and_then(|(job, start)| Some((job.poll()?.ok().flatten(), start.elapsed())))
        {
            Some((Some(path), _)) => {
                actions.push(self.choose(&path, true));
                return false;
            }
            Some((None, time)) if time > TOO_QUICK => return false,
            Some((None, _)) => self.native = None,
            None => {}
        }
        let modal = egui::Modal::new(egui::Id::unique("path")).show(ctx, |ui| {
            ui.set_width(520.0);
            ui.heading(&self.title);
            widgets::hint(
                ui,
                if self.native.is_some() {
                    "Use the file dialog, or type a path here."
                } else {
                    "Type or paste a path."
                },
            );
            let field = ui
                .add(egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY))
                .accessible_name("Path");
            let is_entered =
                field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if let Some(path) = &self.missing {
                widgets::warning(ui, format!("{} does not exist.", path.display()));
            }
            ui.add_space(4.0);
            let buttons = |ui: &mut egui::Ui| {
                ["OK", "Cancel"].map(|label| {
                    ui.add_sized([80.0, 24.0], egui::Button::new(label))
                        .clicked()
                })
            };
            let [is_accepted, is_cancelled] = ui.horizontal(buttons).inner;
            if !(is_accepted || is_entered) || self.text.trim().is_empty() {
                return is_cancelled;
            }
            let path = self.folder.join(widgets::typed_path(&self.text));
            if matches!(self.kind, Kind::Read(_)) && !path.exists() {
                self.missing = Some(path);
                return false;
            }
            actions.push(self.choose(&path, false));
            true
        });
        // A stray click must not leave the system's dialog with nobody to answer to.
        let is_stray_click = self.native.is_some() && modal.backdrop_response.clicked();
        !(modal.inner || (modal.should_close() && !is_stray_click))
    }
}

fn await_path(
    wake: &Wake,
    dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
) -> Job<Option<PathBuf>> {
    Job::spawn(wake, |_| Ok(pollster::block_on(dialog).map(PathBuf::from)))
}
