//! Every command with its label, tip and key. Menus, the keyboard and the help sheet all come from here.

use egui::{Key, KeyboardShortcut, Modifiers};

pub const NONE: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const fn shortcut(modifiers: Modifiers, key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(modifiers, key))
}

/// A command that a material declares in its own folder.
#[derive(Debug, PartialEq)]
pub struct MaterialCommand {
    pub label: &'static str,
    pub tip: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    pub role: CommandRole,
}

/// It decides the command's place in the menus, and who carries it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommandRole {
    /// Opens the material's starter.
    New,
    /// The material changes the preset.
    Edit,
    /// The material draws over the picture.
    Overlay,
    /// The viewport shows the material's twin.
    CompareTwin,
}

macro_rules! commands {
    ($($name:ident: $label:literal, $tip:literal $(, $modifiers:ident + $key:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Command {
            $($name,)*
            Material(&'static MaterialCommand),
        }

        impl Command {
            /// Those that belong to no material.
            pub const GENERAL: &[Self] = &[$(Self::$name),*];

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)*
                    Self::Material(command) => command.label,
                }
            }

            pub fn tip(self) -> &'static str {
                match self {
                    $(Self::$name => $tip,)*
                    Self::Material(command) => command.tip,
                }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $(Self::$name => None$(.or(shortcut($modifiers, Key::$key)))?,)*
                    Self::Material(command) => command.shortcut,
                }
            }
        }
    };
}

commands! {
    Start: "Start page…", "Begin one of the common jobs.";
    Open: "Open…", "Open a preset, or a model of a piece of jewellery.", CTRL + O;
    Library: "Library…", "Browse the shipped presets, or a folder, by picture.", CTRL + L;
    Save: "Save", "Save the preset.", CTRL + S;
    SaveAs: "Save as…", "Save the preset under another name; its maps keep working.", CTRL_SHIFT + S;
    Collect: "Collect…", "Copy the preset and all its files into one folder.";
    Export: "Export…", "Write a picture, an animation, a cubemap or an engine material.", CTRL_SHIFT + E;
    Set: "Export a set…", "Write a catalogue or a set of icons, of this preset or of a folder.";
    RepeatExport: "Repeat export", "Run the last export again.", CTRL + E;
    Quit: "Quit", "Close the editor.", CTRL + Q;
    Undo: "Undo", "Take back the last change.", CTRL + Z;
    Redo: "Redo", "Make it again.", CTRL_SHIFT + Z;
    Palette: "Find a command…", "Run any command, or open a shipped preset, by typing its name.", CTRL + K;
    Search: "Find a parameter", "Search the parameters, slots and terms by their words, or by their names in Unity.", CTRL + F;
    CopyPicture: "Copy picture", "Put the viewport's picture on the clipboard.", NONE + C;
    Frame: "Frame subject", "Fit the subject into the view.", NONE + F;
    Fit: "Fit to frame", "Centre the subject, and let it fill the view up to a margin.", SHIFT + F;
    HeroView: "Hero view", "Go back to the camera as the preset was opened.", NONE + Num1;
    FrontView: "Front view", "Look from the front.", NONE + Num2;
    SideView: "Side view", "Look from the right side.", NONE + Num3;
    TopView: "Top view", "Look from above.", NONE + Num4;
    Grid: "All terms", "Show every term at once.", NONE + G;
    NextTerm: "Next term", "Show the next term large.", NONE + Period;
    PreviousTerm: "Previous term", "Show the term before.", NONE + Comma;
    TermStrip: "Term strip", "Show the thumbnails under the viewport.", NONE + T;
    Probe: "Pixel probe", "List every term's linear value under the pointer.", NONE + P;
    Clipping: "Clipping", "Hatch what is brighter than 1 after exposure.", NONE + H;
    ExportFrame: "Export frame", "Give the viewport the shape of the exported picture.", NONE + E;
    Snapshot: "Take snapshot", "Keep the picture as it is now, to compare later edits with.", NONE + A;
    Flip: "Flip snapshot", "Switch between the snapshot and the current picture.", NONE + B;
    Play: "Play", "Play or pause the clip and turntable.", NONE + Space;
    LeftPanel: "Left panel", "Show or fold the panel of what the subject is made of.", NONE + OpenBracket;
    RightPanel: "Right panel", "Show or fold the panel of how it looks.", NONE + CloseBracket;
    LightTheme: "Light theme", "Switch between the dark and the light theme.";
    Help: "Shortcuts", "List the keys and mouse gestures.", NONE + Questionmark;
}

/// What the mouse and the keys without a command do, for the help sheet and the manual.
pub const GESTURES: &[(&str, &str)] = &[
    ("Drag, or arrow keys", "Orbit"),
    ("Right-drag, middle-drag or Shift+drag", "Pan"),
    ("Wheel, + and -", "Zoom"),
    ("Shift+right-drag", "Turn the environment"),
    ("Ctrl+drag", "Move the light"),
    ("Click a shape, then drag it", "Select and move it"),
    ("Right-click a term", "Mute or solo it"),
    ("Ctrl+Y", "Redo"),
    ("Ctrl+V", "Paste a copied section"),
    ("Tab, Space, Esc", "Go to, use and leave a control"),
];

impl Command {
    /// In the order of [`crate::preset::STANDARD_VIEWS`].
    pub const VIEWS: [Self; 4] = [
        Self::HeroView,
        Self::FrontView,
        Self::SideView,
        Self::TopView,
    ];

    pub fn role(self) -> Option<CommandRole> {
        match self {
            Self::Material(command) => Some(command.role),
            _ => None,
        }
    }

    /// Its key as people write it, with the given names for modifiers; empty where it has none.
    #[cfg(test)]
    pub fn keys_for_manual(self) -> String {
        self.keys(|shortcut| shortcut.format(&egui::ModifierNames::NAMES, false))
    }

    pub fn keys(self, format: impl Fn(&KeyboardShortcut) -> String) -> String {
        let write = |shortcut: KeyboardShortcut| match shortcut.logical_key {
            key @ (Key::Period
            | Key::Comma
            | Key::Questionmark
            | Key::OpenBracket
            | Key::CloseBracket) => key.symbol_or_name().into(),
            _ => format(&shortcut),
        };
        self.shortcut().map(write).unwrap_or_default()
    }

    /// The command whose key was pressed. Keys without Ctrl belong to the control that has the focus, if any does.
    pub fn pressed(ctx: &egui::Context, among: Vec<Self>) -> Option<Self> {
        let is_typing = ctx.text_edit_focused();
        let has_focus = ctx.memory(|memory| memory.focused().is_some());
        let mut commands: Vec<_> = among
            .iter()
            .filter_map(|command| Some((*command, command.shortcut()?)))
            .collect();
        commands.push((Self::Redo, KeyboardShortcut::new(CTRL, Key::Y)));
        // A shortcut ignores an extra Shift, so those with Shift go first.
        commands.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        let is_free = |command: Self, shortcut: &KeyboardShortcut| match command {
            Self::Undo | Self::Redo => !is_typing,
            Self::Play => !has_focus,
            _ => shortcut.modifiers.command || !is_typing,
        };
        let is_pressed = |(command, shortcut): &(Self, KeyboardShortcut)| {
            is_free(*command, shortcut) && ctx.input_mut(|input| input.consume_shortcut(shortcut))
        };
        commands
            .into_iter()
            .find(is_pressed)
            .map(|(command, _)| command)
    }
}
