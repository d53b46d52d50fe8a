//! The jewel's own commands.

use egui::Key;

use crate::editor::commands::{Command, CommandRole, MaterialCommand, NONE, shortcut};

pub const NEW: Command = Command::Material(&MaterialCommand {
    label: "New ring",
    tip: "Start from a solitaire.",
    shortcut: None,
    role: CommandRole::New,
});

pub const SELECT_ALIKE: Command = Command::Material(&MaterialCommand {
    label: "Select similar parts",
    tip: "Add the parts of the same shape and size to the selection.",
    shortcut: shortcut(NONE, Key::L),
    role: CommandRole::Edit,
});

pub const HIDE: Command = Command::Material(&MaterialCommand {
    label: "Hide parts",
    tip: "Leave the selected parts out of pictures, exports and weights.",
    shortcut: shortcut(NONE, Key::X),
    role: CommandRole::Edit,
});

pub const ISOLATE: Command = Command::Material(&MaterialCommand {
    label: "Isolate parts",
    tip: "Hide all but the selected parts.",
    shortcut: shortcut(NONE, Key::I),
    role: CommandRole::Edit,
});

pub const SHOW_ALL: Command = Command::Material(&MaterialCommand {
    label: "Show all parts",
    tip: "Bring back the hidden parts.",
    shortcut: shortcut(NONE, Key::U),
    role: CommandRole::Edit,
});
