//! The preset browser: the shipped presets and a folder's, by picture.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::mpsc,
};

use anyhow::{Context, Result};
use egui::{Align2, ColorImage, TextureHandle, Ui, vec2};

use super::window::window;
use crate::{
    editor::{
        actions::{Action, Purpose, Successor},
        materials,
        panel_context::PanelContext,
        widgets,
    },
    error_text::explain,
    export::Exporter,
    files,
    job::{Job, Progress},
    preset::{Preset, shipped},
    render::Shot,
    scene::Reads,
};

const TILE: egui::Vec2 = vec2(132.0, 120.0);
const COLUMNS: usize = 6;
const TILE_SAMPLES: u32 = 8;

/// A preset and the state of its file.
type Key = (PathBuf, files::Stamp);
type Painted = (Key, Reads, Result<ColorImage>);

struct Thumbnail {
    texture: Result<TextureHandle, String>,
    /// The files that the preset names, as they were.
    reads: Reads,
}

#[derive(Default)]
pub struct Library {
    is_open: bool,
    /// The folder that was listed, with its presets or why it cannot be read.
    listing: Option<(PathBuf, Result<Vec<Key>, String>)>,
    pictures: HashMap<Key, Thumbnail>,
    painter: Option<(Job<()>, mpsc::Receiver<Painted>)>,
}

fn list(folder: &Path) -> Result<Vec<Key>, String> {
    let entries = std::fs::read_dir(folder)
        .map_err(|error| format!("{}: {}", folder.display(), explain(&error.into())))?;
    let presets = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| files::extension(path) == "ron");
    let mut keys: Vec<_> = presets
        .map(|path| (path.clone(), files::stamp(&path)))
        .collect();
    keys.sort();
    Ok(keys)
}

fn thumbnail(
    exporter: &mut Exporter,
    path: &Path,
    size: glam::UVec2,
    reads: &mut Reads,
    progress: &Progress,
) -> Result<ColorImage> {
    let mut preset = if path.is_absolute() {
        Preset::load(path)?
    } else {
        path.to_str()
            .and_then(shipped::preset)
            .context("not shipped")?
    };
    materials::editor_for(&preset.material).simplify(&mut preset);
    let scene = exporter.store.scene_reading(&preset, reads, progress)?;
    let renderer = exporter.renderer()?;
    let staged = renderer.stage(&scene)?;
    let image = renderer.encoded(
        &staged,
        &Shot {
            samples: TILE_SAMPLES,
            ..Shot::of(&preset, size)
        },
        progress,
    )?;
    Ok(ColorImage::from_rgba_unmultiplied(
        [size.x as usize, size.y as usize],
        &image,
    ))
}

impl Library {
    pub fn open(&mut self) {
        self.is_open = true;
        self.listing = None;
        self.pictures
            .retain(|_, thumbnail| thumbnail.reads.are_current());
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.painter.is_some()
    }

    pub fn show(&mut self, ctx: &egui::Context, panel: &mut PanelContext) {
        if !self.is_open {
            self.painter = None;
            return;
        }
        let folder = panel.settings.library_folder.clone();
        if self.listing.as_ref().map(|(listed, _)| listed) != folder.as_ref() {
            self.listing = folder.map(|folder| (folder.clone(), list(&folder)));
        }
        let mut unpainted = Vec::new();
        let is_open = window(ctx, "Library", (TILE.x + 6.0) * COLUMNS as f32, |ui| {
            ui.horizontal(|ui| {
                if ui.button("Choose a folder…").clicked() {
                    panel.actions.push(Action::Ask(Purpose::LibraryFolder));
                }
                let shown = self
                    .listing
                    .as_ref()
                    .map_or("to see your own presets here".into(), |(folder, _)| {
                        folder.display().to_string()
                    });
                ui.add(egui::Label::new(egui::RichText::new(shown).weak()).truncate());
            });
            match self.listing.as_ref().map(|(_, presets)| presets.clone()) {
                Some(Ok(presets)) if presets.is_empty() => {
                    widgets::hint(ui, "There are no presets in this folder.")
                }
                Some(Ok(presets)) => self.shelf(
                    ui,
                    panel,
                    presets
                        .into_iter()
                        .map(|key| (Successor::File(key.0.clone()), key)),
                    &mut unpainted,
                ),
                Some(Err(fault)) => widgets::warning(ui, fault),
                None => {}
            }
            ui.separator();
            ui.strong("Shipped with Glisten");
            self.shelf(
                ui,
                panel,
                shipped::names().map(|name| (Successor::Shipped(name), (name.into(), None))),
                &mut unpainted,
            );
        });
        self.is_open &= is_open;
        self.paint(ctx, panel, unpainted);
    }

    fn shelf(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        presets: impl Iterator<Item = (Successor, Key)>,
        unpainted: &mut Vec<Key>,
    ) {
        ui.horizontal_wrapped(|ui| {
            for (successor, key) in presets {
                let name = files::stem(&key.0);
                let picture = self.pictures.get(&key).map(|thumbnail| &thumbnail.texture);
                let paint = |painter: &egui::Painter, rect: egui::Rect| {
                    match picture {
                        Some(Ok(texture)) => widgets::paint_texture(painter, texture.id(), rect),
                        Some(Err(_)) => {
                            _ = widgets::caption(
                                painter,
                                rect.center(),
                                Align2::CENTER_CENTER,
                                "Cannot be shown",
                            )
                        }
                        None => {
                            widgets::caption(painter, rect.center(), Align2::CENTER_CENTER, "…");
                            unpainted.push(key.clone());
                        }
                    }
                    widgets::caption(painter, rect.center_bottom(), Align2::CENTER_BOTTOM, &name);
                };
                let button =
                    widgets::picture_button(ui, &format!("Open {name}"), TILE, false, paint);
                if button
                    .on_hover_text(
                        picture
                            .and_then(|picture| picture.as_ref().err())
                            .unwrap_or(&name),
                    )
                    .clicked()
                {
                    panel.actions.push(Action::Leave(successor));
                    self.is_open = false;
                }
            }
        });
    }

    /// Renders the thumbnails that are in sight, in the background.
    fn paint(&mut self, ctx: &egui::Context, panel: &PanelContext, unpainted: Vec<Key>) {
        if let Some((job, arrivals)) = &self.painter {
            let has_ended = job.poll().is_some();
            for (key, reads, image) in arrivals.try_iter() {
                let texture = image
                    .map(|image| ctx.load_texture("preset", image, egui::TextureOptions::LINEAR));
                let texture = texture.map_err(|error| explain(&error));
                self.pictures.insert(key, Thumbnail { texture, reads });
                ctx.request_repaint();
            }
            self.painter.take_if(|_| has_ended);
        } else if !unpainted.is_empty() {
            let size = (glam::vec2(TILE.x, TILE.y) * ctx.pixels_per_point()).as_uvec2();
            let (sender, arrivals) = mpsc::channel();
            let mut exporter = Exporter::new(panel.store.clone(), panel.device.clone());
            let wake = panel.wake.clone();
            let work = move |progress: &Progress| {
                for key in unpainted {
                    let mut reads = Reads::default();
                    let image = thumbnail(&mut exporter, &key.0, size, &mut reads, progress);
                    progress.report(0.0)?;
                    sender.send((key, reads, image))?;
                    wake();
                }
                Ok(())
            };
            self.painter = Some((Job::spawn(panel.wake, work), arrivals));
        }
    }
}
