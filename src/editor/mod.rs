//! The window. Panels edit the preset and return actions; everything that is drawn follows from the preset.

mod actions;
mod app;
mod change;
mod chosen_files;
mod commands;
mod desktop;
mod dialogs;
mod document;
mod drags;
mod event_loop;
mod exports;
#[cfg(target_os = "macos")]
mod finder;
mod graphics;
mod jobs;
mod layout;
mod live_scene;
mod material_editor;
mod materials;
mod menu;
mod notices;
mod panel_context;
mod panels;
mod presenter;
mod readout;
mod recovery;
mod repaint;
mod settings;
mod storage;
mod tasks;
#[cfg(test)]
mod tests;
mod viewport;
mod watcher;
mod widgets;
mod workspace;

use std::{
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Result, anyhow, ensure};

use self::{
    app::{Editor, Startup},
    document::Document,
    recovery::Recovery,
    repaint::Repainter,
    settings::Settings,
};
#[cfg(test)]
pub use self::{commands::GESTURES, materials::all_commands};
use crate::{
    export::Exporter,
    files,
    job::{self, lock},
    material::opening,
    render,
};

const LEAST_WINDOW_SIZE: [f32; 2] = [960.0, 600.0];
/// What shells expect of a program that was interrupted.
const INTERRUPTED_EXIT_CODE: i32 = 130;

fn wgpu_setup() -> egui_wgpu::WgpuSetup {
    egui_wgpu::WgpuSetup::CreateNew(egui_wgpu::WgpuSetupCreateNew {
        instance_descriptor: render::instance_descriptor(),
        device_descriptor: Arc::new(render::device_descriptor),
        ..egui_wgpu::WgpuSetupCreateNew::without_display_handle()
    })
}

fn icon() -> egui::IconData {
    let pixmap = crate::scene::rasterise(include_str!("../../assets/icon.svg"));
    egui::IconData {
        width: pixmap.width(),
        height: pixmap.height(),
        rgba: pixmap.take_demultiplied(),
    }
}

pub fn run(name: Option<&Path>, assignments: &[String]) -> Result<()> {
    open_window(name, assignments).inspect_err(desktop::show_without_terminal)
}

fn open_window(name: Option<&Path>, assignments: &[String]) -> Result<()> {
    let shows_start = name.is_none() && assignments.is_empty();
    let name = name.unwrap_or(Path::new(materials::FIRST_PRESET));
    let (preset, path) = opening::open_preset_or_model(name, &Exporter::default().store)?;
    let mut document = Document::new(preset, path);
    let folder = files::folder_of(document.path.as_deref().unwrap_or(Path::new("here")));
    document.preset.assign(assignments, &folder)?;
    ensure!(
        desktop::has_display(),
        "there is no display to open the editor on. Run it from a desktop or under xvfb-run; \
        commands such as `glisten render diamond -o diamond.png` need none"
    );

    let folders = directories::ProjectDirs::from("", "", "glisten");
    let home = folders.map_or_else(
        || std::env::temp_dir().join("glisten"),
        |folders| folders.data_local_dir().to_owned(),
    );
    let settings = Settings::load(&home);
    // It lives outside the window, which a lost device takes down with a panic.
    let recovery = Arc::new(Mutex::new(Recovery::new(&home)));
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_app_id("glisten")
            .with_icon(icon())
            .with_inner_size(settings.window_size)
            .with_min_inner_size(LEAST_WINDOW_SIZE),
        wgpu_options: egui_wgpu::WgpuConfiguration {
            wgpu_setup: wgpu_setup(),
            ..Default::default()
        },
        dithering: false,
        ..Default::default()
    };
    let interrupted = Arc::<AtomicBool>::default();
    let gate = Arc::<render::SubmissionGate>::default();
    let startup = Startup {
        document,
        settings,
        home,
        recovery: recovery.clone(),
        interrupted: interrupted.clone(),
        gate: gate.clone(),
        native_dialogs: true,
        shows_start,
    };
    let show = || {
        let create = |creation: &eframe::CreationContext<'_>| {
            fit_to_screen(creation);
            if let Some(window) = &creation.wgpu_render_state
                && Repainter::suits(window)
            {
                creation.egui_ctx.add_plugin(Repainter::new(window));
            }
            catch_interrupts(&creation.egui_ctx, &interrupted, &recovery)?;
            Editor::new(creation, startup)
        };
        event_loop::run("Glisten", options, &gate, create).map_err(|error| {
            let no_adapter = render::Device::adapter().err();
            no_adapter.unwrap_or_else(|| error.context("the window could not be opened"))
        })
    };
    job::catch_panic(|| Ok(show())).unwrap_or_else(|panic| {
        let explanation = lock(&recovery).explain_crash(&panic);
        Err(anyhow!(explanation))
    })?;
    if interrupted.load(Ordering::Relaxed)
        && let Some(file) = lock(&recovery).write()?
    {
        eprintln!(
            "note: your unsaved work is kept in {}, and will be offered at the next start",
            file.display()
        );
    }
    Ok(())
}

/// Ctrl+C, SIGTERM and SIGHUP close the window without a question, and a second one ends the process at once.
fn catch_interrupts(
    ctx: &egui::Context,
    interrupted: &Arc<AtomicBool>,
    recovery: &Arc<Mutex<Recovery>>,
) -> Result<()> {
    let ctx = ctx.clone();
    let interrupted = interrupted.clone();
    let recovery = recovery.clone();
    ctrlc::set_handler(move || {
        // Here as well as in the window, which may be stuck in a driver.
        if let Err(error) = lock(&recovery).write() {
            log::error!("the latest edits could not be kept: {error:#}");
        }
        if interrupted.swap(true, Ordering::Relaxed) {
            files::exit_cleanly(INTERRUPTED_EXIT_CODE);
        }
        ctx.request_repaint();
    })?;
    Ok(())
}

/// On a small screen, the title bar and the desktop's own bars would push the status bar out of sight.
fn fit_to_screen(creation: &eframe::CreationContext<'_>) {
    const BARS_HEIGHT: f64 = 80.0;
    let Some(window) = creation.winit_window() else {
        return;
    };
    let needed = f64::from(window.inner_size().height) + BARS_HEIGHT * window.scale_factor();
    if window
        .current_monitor()
        .is_some_and(|screen| needed > f64::from(screen.size().height))
    {
        creation
            .egui_ctx
            .send_viewport_cmd(egui::ViewportCommand::Maximized(true));
    }
}
