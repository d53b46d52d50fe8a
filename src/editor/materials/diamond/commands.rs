//! The diamond's commands.

use egui::Key;

use crate::editor::commands::{CTRL, Command, CommandRole, MaterialCommand, NONE, shortcut};

pub const NEW: Command = Command::Material(&MaterialCommand {
    label: "New diamond",
    tip: "Start from a plain diamond.",
    shortcut: shortcut(CTRL, Key::N),
    role: CommandRole::New,
});

pub const MATCH: Command = Command::Material(&MaterialCommand {
    label: "Match to traced",
    tip: "Switch to the Cubemap mode, and tune it to look like the traced stone.",
    shortcut: shortcut(CTRL, Key::M),
    role: CommandRole::Edit,
});

pub const WIREFRAME: Command = Command::Material(&MaterialCommand {
    label: "Wireframe",
    tip: "Draw the stone's facet edges.",
    shortcut: shortcut(NONE, Key::W),
    role: CommandRole::Overlay,
});

pub const COMPARE_MODES: Command = Command::Material(&MaterialCommand {
    label: "Compare modes",
    tip: "Show the stone in two modes, with what each costs.",
    shortcut: shortcut(NONE, Key::M),
    role: CommandRole::CompareTwin,
});
