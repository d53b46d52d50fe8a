//! The start page: the usual jobs by picture, and the way to one's own files.

use egui::{ColorImage, RichText, TextureHandle, Ui, vec2};

use crate::{
    editor::{
        actions::{Action, Successor},
        commands::Command,
        jobs::{FIRST_JOBS, JOBS, StarterJob},
        panel_context::PanelContext,
        widgets,
    },
    files,
};

const WIDTH: f32 = 760.0;
const HEIGHT: f32 = 580.0;
/// The height of a picture against its width, as `scripts/pictures` makes them.
const PICTURE_SHAPE: f32 = 0.5625;
const GAP: f32 = 12.0;
const MOST_RECENT: usize = 4;

pub struct StartPage {
    pictures: Vec<TextureHandle>,
}

impl StartPage {
    pub fn new(ctx: &egui::Context) -> Self {
        let load = |job: &StarterJob| {
            let picture = image::load_from_memory(job.picture)
                .expect("it is built in")
                .into_rgb8();
            let size = [picture.width() as usize, picture.height() as usize];
            ctx.load_texture(
                job.title,
                ColorImage::from_rgb(size, &picture),
                egui::TextureOptions::LINEAR,
            )
        };
        Self {
            pictures: JOBS.iter().map(load).collect(),
        }
    }

    /// It takes the place of the panels and the viewport. Returns whether it stays.
    pub fn show(&self, ui: &mut Ui, panel: &mut PanelContext) -> bool {
        let room = ui.available_rect_before_wrap();
        // The pictures shrink with a low window, so that the buttons under them stay in sight.
        let scale = (room.height() / (HEIGHT + 2.0 * GAP)).min(1.0).powi(2);
        let size = vec2(WIDTH * scale, HEIGHT.min(room.height() - GAP));
        let page = egui::Rect::from_center_size(room.center(), size);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(page));
        ui.label(
            RichText::new("What would you like to make?")
                .size(26.0)
                .strong(),
        );
        ui.add_space(GAP);
        let cards: Vec<_> = JOBS.iter().zip(&self.pictures).collect();
        let (first, further) = cards.split_at(FIRST_JOBS);
        for (row, title_size) in [(first, 19.0), (further, 14.0)] {
            let width = (page.width() + GAP) / row.len() as f32 - GAP;
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (job, picture) in row {
                    ui.vertical(|ui| {
                        ui.set_width(width);
                        card(ui, job, picture, title_size, panel);
                    });
                }
            });
            ui.add_space(1.5 * GAP);
        }
        ui.spacing_mut().button_padding = vec2(12.0, 6.0);
        let is_left = ui.horizontal(|ui| {
            for command in [Command::Open, Command::Library] {
                panel.command_button(ui, command, command.label());
            }
            ui.button("Go to the editor").on_hover_text("Esc").clicked()
        });
        ui.add_space(GAP);
        ui.horizontal_wrapped(|ui| recent_files(ui, panel));
        !is_left.inner
    }
}

fn card(
    ui: &mut Ui,
    job: &'static StarterJob,
    picture: &TextureHandle,
    title_size: f32,
    panel: &mut PanelContext,
) {
    let size = ui.available_width() * vec2(1.0, PICTURE_SHAPE);
    let paint = |painter: &egui::Painter, rect| widgets::paint_texture(painter, picture.id(), rect);
    let button = widgets::opaque_picture_button(ui, job.title, size, false, paint);
    let title = egui::Label::new(RichText::new(job.title).size(title_size).strong());
    if (button | ui.add(title.sense(egui::Sense::CLICK))).clicked() {
        panel.actions.push(Action::Leave(Successor::Job(job)));
    }
    widgets::hint(ui, job.outcome);
}

fn recent_files(ui: &mut Ui, panel: &mut PanelContext) {
    if !panel.settings.recent.is_empty() {
        ui.weak("Recent:");
    }
    for path in panel.settings.recent.iter().take(MOST_RECENT) {
        if ui
            .link(files::name(path))
            .on_hover_text(path.display().to_string())
            .clicked()
        {
            panel
                .actions
                .push(Action::Leave(Successor::File(path.clone())));
        }
    }
}
