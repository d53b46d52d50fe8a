//! The Set tab: a catalogue, or a set of icons.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use egui::Ui;

use super::{
    contact_sheet::ContactSheet,
    rows::{formats, samples},
};
use crate::{
    editor::{
        actions::{Action, Purpose},
        exports::Export,
        panel_context::PanelContext,
        widgets,
    },
    export::{
        picture::PictureRequest,
        set::{self, SetInput, SetRequest},
    },
    files,
    material::opening::{self, Changes},
    preset::{
        Pictures, Preset, shipped,
        table::{RonText, field_names},
    },
    render::{Shot, terms::FINAL},
};

const SIDES: [u32; 7] = [64, 128, 256, 512, 1024, 1600, 2048];
const GOLDS: [&str; 3] = ["Yellow gold", "Rose gold", "White gold"];
/// Without a size of its own, a picture has this one.
const USUAL_SIZE: glam::UVec2 = glam::uvec2(1920, 1080);
const NO_TEMPLATE: &str = "None: each keeps its own scene";
const LIST_HEIGHT: f32 = 400.0;
const OPEN_PRESET: &str = "The open preset";
const OTHER_FILE: &str = "Another preset…";

#[derive(Default)]
enum Template {
    #[default]
    None,
    Open,
    /// With its name. Its rules may be changed here, which changes no file.
    Other(String, Box<Preset>),
}

#[derive(Default)]
pub struct SetForm {
    /// If it is empty, the set is of the open preset.
    inputs: Vec<SetInput>,
    pub open_name: String,
    template: Template,
    skips_variants: bool,
    samples: Option<u32>,
    has_atlas: bool,
    has_table: bool,
    pub sheet: ContactSheet,
}

impl SetForm {
    pub fn take_inputs(&mut self, sources: &[PathBuf]) -> Result<()> {
        self.inputs = SetInput::among(sources)?;
        self.propose_template()
    }

    /// Where none is chosen, models get the shop's, and presets the icons'.
    fn propose_template(&mut self) -> Result<()> {
        if matches!(self.template, Template::None) {
            let has_models = self
                .inputs
                .iter()
                .filter_map(SetInput::file)
                .any(opening::is_model);
            self.load_template(Path::new(shipped::TEMPLATES[usize::from(!has_models)]))?;
        }
        Ok(())
    }

    pub fn load_template(&mut self, name: &Path) -> Result<()> {
        self.template = Template::Other(files::name(name), Preset::open(name)?.0.into());
        Ok(())
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        path: &mut PathBuf,
    ) -> Result<Export> {
        self.input_row(ui, panel);
        self.shipped_row(ui)?;
        self.template_row(ui, panel)?;
        ui.separator();
        let owner = match &mut self.template {
            Template::Other(_, template) => template,
            Template::None | Template::Open => &mut *panel.preset,
        };
        rule_rows(ui, owner);
        let pictures = owner.pictures.clone();
        widgets::labelled(
            ui,
            "Variants",
            "A picture of each variant that a piece has, and of each metal that is chosen above.",
            |ui, _| {
                let mut wants = !self.skips_variants;
                ui.checkbox(&mut wants, "Every variant")
                    .accessible_name("Every variant in the set");
                self.skips_variants = !wants;
            },
        );
        ui.separator();
        formats(ui, path, &[("png", "PNG"), ("jpg", "JPEG"), ("exr", "EXR")]);
        samples(ui, &mut self.samples, Shot::default_samples(owner));
        widgets::labelled(
            ui,
            "Also write",
            "Both go into the pictures' folder.",
            |ui, _| {
                ui.checkbox(&mut self.has_atlas, "Atlas").on_hover_text(
                    "All the pictures on atlas.png, with their places in atlas.json.",
                );
                ui.checkbox(&mut self.has_table, "Table of weights")
                    .on_hover_text("The stones and metals of each piece, in weights.csv.");
            },
        );

        let request = self.request(panel.preset, &pictures, path);
        // The sheet is not drawn again for what does not show on it.
        let rough = PictureRequest {
            path: set::completed(
                Path::new("sheet.png"),
                [false, request.wants_variants(), false, false],
            ),
            samples: None,
            ..request.picture.clone()
        };
        self.sheet.follow(
            ui,
            panel,
            SetRequest {
                picture: rough,
                atlas: None,
                table: None,
                ..request.clone()
            },
        );
        let count = self.sheet.picture_count() * pictures.sizes.len().max(1);
        let or_more = if self.sheet.is_busy() { " or more" } else { "" };
        let size = if pictures.sizes.is_empty() {
            " With no size chosen, each is 1920 × 1080."
        } else {
            ""
        };
        widgets::hint(
            ui,
            format!(
                "Pictures: {count}{or_more}.{size} In the file's name, {{name}}, {{variant}}, {{view}} and {{size}} are filled in, and added where they are needed."
            ),
        );
        ensure!(!pictures.views.is_empty(), "Choose a view.");
        PictureRequest {
            transparent: pictures.transparent,
            ..request.picture.clone()
        }
        .format()?;
        Ok(Export::Set(request.into()))
    }

    fn request(&self, open: &Preset, pictures: &Pictures, path: &Path) -> SetRequest {
        let own = || vec![SetInput::Open(self.open_name.clone(), open.clone().into())];
        let inputs = if self.inputs.is_empty() {
            own()
        } else {
            self.inputs.clone()
        };
        let pattern = set::completed(
            path,
            [
                inputs.len() > 1,
                !self.skips_variants,
                pictures.views.len() > 1,
                pictures.sizes.len() > 1,
            ],
        );
        let picture = PictureRequest {
            path: pattern,
            size: USUAL_SIZE,
            term: FINAL.name.into(),
            samples: self.samples,
            transparent: false,
            time_s: 0.0,
            from_above: false,
            is_raw: false,
        };
        let template = match &self.template {
            Template::None => None,
            Template::Open => Some(open.clone()),
            Template::Other(_, template) => Some((**template).clone()),
        };
        SetRequest {
            changes: Changes {
                template,
                gem: None,
                assignments: vec![format!("pictures={}", pictures.to_ron())],
            },
            has_own_size: false,
            views: pictures.views.clone(),
            atlas: self.has_atlas.then(|| set::root_of(path).join("atlas.png")),
            table: self
                .has_table
                .then(|| set::root_of(path).join("weights.csv")),
            ..SetRequest::new(inputs, picture)
        }
    }

    fn input_row(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let help =
            "What the pictures show. You can also drop a folder, or several files, on the window.";
        widgets::labelled(ui, "Pictures of", help, |ui, _| {
            match self.inputs.len() {
                0 => _ = ui.label(OPEN_PRESET),
                count => {
                    ui.label(if count == 1 {
                        "1 file".into()
                    } else {
                        format!("{count} files")
                    });
                    if ui
                        .small_button("×")
                        .on_hover_text("Go back to the open preset.")
                        .accessible_name("Forget the files")
                        .clicked()
                    {
                        self.inputs.clear();
                    }
                }
            }
            if ui.button("Choose a folder…").clicked() {
                panel.actions.push(Action::Ask(Purpose::SetFolder));
            }
        });
    }

    fn shipped_row(&mut self, ui: &mut Ui) -> Result<()> {
        use egui::containers::menu::{MenuButton, MenuConfig};
        let mut toggled = None;
        let list = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for name in shipped::names() {
                let input = SetInput::Named(name.into());
                if ui
                    .checkbox(&mut self.inputs.contains(&input), name)
                    .clicked()
                {
                    toggled = Some(input);
                }
            }
        };
        let stays_open =
            MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        widgets::labelled(ui, "", "", |ui, _| {
            MenuButton::new("Shipped presets")
                .config(stays_open)
                .ui(ui, |ui| {
                    egui::ScrollArea::vertical()
                        .max_height(LIST_HEIGHT)
                        .show(ui, list)
                });
        });
        match toggled {
            Some(input) if self.inputs.contains(&input) => {
                self.inputs.retain(|other| *other != input)
            }
            Some(input) => {
                self.inputs.push(input);
                self.propose_template()?;
            }
            None => {}
        }
        Ok(())
    }

    fn template_row(&mut self, ui: &mut Ui, panel: &mut PanelContext) -> Result<()> {
        let options = [
            &[NO_TEMPLATE, OPEN_PRESET][..],
            &shipped::TEMPLATES,
            &[OTHER_FILE],
        ]
        .concat();
        let shown = match &self.template {
            Template::None => NO_TEMPLATE,
            Template::Open => OPEN_PRESET,
            Template::Other(name, _) => name,
        };
        let help = "Gives every picture one studio, ground and camera. `shop` is for a catalogue, and `icons` for a game.";
        let chosen = widgets::labelled(ui, "Template", help, |ui, width| {
            widgets::combo(ui, "Template", shown, &options, width)
        });
        match chosen.map(|index| options[index]) {
            None => {}
            Some(NO_TEMPLATE) => self.template = Template::None,
            Some(OPEN_PRESET) => self.template = Template::Open,
            Some(OTHER_FILE) => panel.actions.push(Action::Ask(Purpose::Template)),
            Some(name) => self.load_template(Path::new(name))?,
        }
        Ok(())
    }
}

fn rule_rows(ui: &mut Ui, owner: &mut Preset) {
    let views = owner.view_names();
    let pictures = &mut owner.pictures;
    toggles(
        ui,
        "Views",
        "Save more views under Scene > Camera.",
        &mut pictures.views,
        views,
    );
    toggles(
        ui,
        "Sizes",
        "The side of a square picture, in pixels. With none, a picture is 1920 × 1080.",
        &mut pictures.sizes,
        SIDES.into(),
    );
    toggles(
        ui,
        "All metal in",
        "Each makes a variant. With none, a piece keeps its own metals.",
        &mut pictures.metals,
        GOLDS.map(String::from).into(),
    );
    let mut names = field_names![Pictures: fit].to_vec();
    names.extend(
        field_names![Pictures: margin]
            .iter()
            .filter(|_| pictures.fit),
    );
    names.extend(field_names![Pictures: transparent]);
    if pictures.transparent {
        names.extend(field_names![Pictures: outline]);
        names.extend(
            field_names![Pictures: outline_color]
                .iter()
                .filter(|_| pictures.outline > 0.0),
        );
        names.extend(field_names![Pictures: glow]);
    }
    let mut usual = Pictures {
        fit: pictures.fit,
        transparent: pictures.transparent,
        ..Pictures::default()
    };
    widgets::fields(ui, pictures, &mut usual, &names);
}

/// A button for each of `offered`, and for whatever else is chosen already. The choices keep the buttons' order.
fn toggles<T: Clone + PartialEq + ToString>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    chosen: &mut Vec<T>,
    mut offered: Vec<T>,
) {
    for own in chosen.iter() {
        if !offered.contains(own) {
            offered.push(own.clone());
        }
    }
    widgets::labelled(ui, label, help, |ui, _| {
        ui.horizontal_wrapped(|ui| {
            for option in &offered {
                let button =
                    egui::Button::new(option.to_string()).selected(chosen.contains(option));
                if ui
                    .add(button.wrap_mode(egui::TextWrapMode::Extend))
                    .clicked()
                {
                    let stays = |other: &&T| chosen.contains(other) != (*other == option);
                    *chosen = offered.iter().filter(stays).cloned().collect();
                }
            }
        })
    });
}
