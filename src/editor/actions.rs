//! What panels, menus and dialogs ask for. They change only the preset themselves.

use std::{path::PathBuf, rc::Rc};

use super::{
    commands::Command,
    exports::Export,
    jobs::StarterJob,
    recovery::Orphan,
    tasks::{Edit, Work},
};
use crate::{
    export::maps::MapContent,
    preset::{CubeFace, FilePath, MapRole, Preset},
    scene::Part,
};

pub enum Action {
    Command(Command),
    /// Asks first if files are being written, and if there are unsaved changes.
    Leave(Successor),
    /// Asks only about unsaved changes.
    LeaveDocument(Successor),
    /// Asks nothing.
    Replace(Successor),
    /// Asks first if the file has changed on disk.
    SaveThen(Option<Successor>),
    Ask(Purpose),
    Question(Question),
    Chosen(Purpose, PathBuf),
    Dropped(PathBuf),
    /// Folders or files, to make a set of pictures of.
    SetOf(Vec<PathBuf>),
    Start(Work),
    /// An edit that is made only if the part then loads.
    Try(Part, Edit),
    /// Asks first if it would replace files.
    Export(Export),
    Overwrite(Export),
    Inspect(MapRole),
    ExportMap(MapContent),
    ExportHdri,
    Search(String),
    /// By its name.
    ShowTerm(&'static str),
    CaptureInto(MapRole),
    /// `PATH=RON`, as a copied section is.
    Paste(String),
    Reload,
    KeepEdits,
    Recover(Box<Orphan>),
}

impl Action {
    /// Whether the start page must make way for it.
    pub fn needs_document_in_sight(&self) -> bool {
        use Command::*;
        match self {
            Self::Command(command) => !matches!(
                command,
                Start | Open | Library | Palette | LightTheme | Help | Quit
            ),
            Self::Dropped(_) | Self::SetOf(_) | Self::Paste(_) | Self::Chosen(Purpose::Open, _) => {
                true
            }
            _ => false,
        }
    }

    /// Whether it tries anew what may have failed before.
    pub fn is_attempt(&self) -> bool {
        matches!(
            self,
            Self::SaveThen(_)
                | Self::Chosen(..)
                | Self::Dropped(_)
                | Self::Try(..)
                | Self::Export(_)
                | Self::Paste(_)
        )
    }
}

/// What takes the open document's place.
#[derive(Clone, Debug, PartialEq)]
pub enum Successor {
    Unsaved(Box<Preset>),
    Shipped(&'static str),
    Job(&'static StarterJob),
    File(PathBuf),
    Quit,
}

/// What a path is asked for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    SaveAs(Option<Successor>),
    Load(Part),
    /// The same file in a new place, so its layout and edits stay.
    Locate(Part),
    ReplaceFace(MapRole, CubeFace),
    /// A file that some work is to write.
    Write {
        title: &'static str,
        /// Follows the document's name in the path that is offered.
        suffix: &'static str,
        work: Rc<dyn Fn(PathBuf) -> Work>,
    },
    /// A file that an edit takes, once the model has loaded with it.
    ForModel {
        title: &'static str,
        extensions: &'static [&'static str],
        edit: Rc<dyn Fn(FilePath) -> Edit>,
    },
    LibraryFolder,
    SetFolder,
    Template,
    ExportPath {
        present: PathBuf,
        is_folder: bool,
    },
}

/// What must be answered before anything is lost.
pub enum Question {
    Unsaved(Successor),
    /// Whether to quit while the named work writes its files.
    Unfinished(String),
    Reload,
    /// Whether to save over a file that has changed since it was read.
    NewerFile(PathBuf, Option<Successor>),
    Recover(Box<Orphan>),
    Overwrite(Vec<PathBuf>, Box<Action>),
    /// Which part a dropped file is for.
    Destination(PathBuf, Vec<Part>),
}
