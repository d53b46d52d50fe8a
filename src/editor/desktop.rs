//! What differs between desktops.

use std::path::{Path, PathBuf};

use crate::{error_text::explain, files};

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

const IS_X11_OR_WAYLAND: bool = cfg!(not(any(windows, target_os = "macos")));

pub fn has_display() -> bool {
    !IS_X11_OR_WAYLAND || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// winit reports no dropped files on Wayland.
pub fn takes_drops() -> bool {
    !IS_X11_OR_WAYLAND || is_set("DISPLAY")
}

/// Chooses XWayland where it runs, so that files can be dropped.
pub fn event_loop<T>() -> anyhow::Result<winit::event_loop::EventLoop<T>> {
    let mut builder = winit::event_loop::EventLoop::with_user_event();
    #[cfg(target_os = "linux")]
    if is_set("DISPLAY") {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // The standard menu's Quit ends the program without a question. Without it, Cmd+Q is our own command.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build()?;
    #[cfg(target_os = "macos")]
    super::finder::listen();
    Ok(event_loop)
}

/// Where files are proposed for a preset that has none of its own yet.
pub fn working_folder() -> PathBuf {
    let documents = directories::UserDirs::new()
        .map(|user| user.document_dir().unwrap_or(user.home_dir()).to_owned());
    let system = std::env::var_os("SystemRoot").map(PathBuf::from);
    usable_folder(files::folder_of(Path::new("here")), system, documents)
}

/// Finder starts a program in `/`, and Windows at times in its own folder. Nobody keeps work there.
fn usable_folder(present: PathBuf, system: Option<PathBuf>, documents: Option<PathBuf>) -> PathBuf {
    let is_unchosen =
        present.parent().is_none() || system.is_some_and(|system| present.starts_with(system));
    documents.filter(|_| is_unchosen).unwrap_or(present)
}

/// A file that the desktop has asked the running program to open, as Finder does on a double click.
pub fn take_opened_file(_ctx: &egui::Context) -> Option<PathBuf> {
    #[cfg(target_os = "macos")]
    return super::finder::take_opened_file(_ctx);
    #[cfg(not(target_os = "macos"))]
    None
}

/// Started from an icon, the program has no terminal to print in.
/// On Linux a message box needs zenity, so there the next start tells of a crash.
pub fn show_without_terminal(error: &anyhow::Error) {
    if !IS_X11_OR_WAYLAND && !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Glisten")
            .set_description(explain(error))
            .show();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_proposed_in_the_working_folder_unless_nobody_chose_it() {
        let folder = |present: &str| {
            usable_folder(
                present.into(),
                Some("/Windows".into()),
                Some("/Documents".into()),
            )
        };
        assert_eq!(folder("/game/art"), Path::new("/game/art"));
        assert_eq!(folder("/"), Path::new("/Documents"));
        assert_eq!(folder("/Windows/System32"), Path::new("/Documents"));
    }
}
