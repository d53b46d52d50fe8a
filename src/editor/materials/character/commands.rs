//! The character's commands.

use egui::Key;

use crate::editor::commands::{
    CTRL, CTRL_SHIFT, Command, CommandRole, MaterialCommand, NONE, shortcut,
};

pub const NEW: Command = Command::Material(&MaterialCommand {
    label: "New character",
    tip: "Start from a clay figure.",
    shortcut: shortcut(CTRL_SHIFT, Key::N),
    role: CommandRole::New,
});

pub const DUPLICATE_SHAPE: Command = Command::Material(&MaterialCommand {
    label: "Duplicate shape",
    tip: "Copy the selected shape.",
    shortcut: shortcut(CTRL, Key::D),
    role: CommandRole::Edit,
});

pub const DELETE_SHAPE: Command = Command::Material(&MaterialCommand {
    label: "Delete shape",
    tip: "Remove the selected shape.",
    shortcut: shortcut(NONE, Key::Delete),
    role: CommandRole::Edit,
});
