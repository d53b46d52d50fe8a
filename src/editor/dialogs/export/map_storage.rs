//! The rows of the Cubemap tab that say how the map is stored. Only those that the format has are shown.

use egui::Ui;

use crate::{
    cubemap::{
        encoding::{Container, Encoding},
        output::MapOutput,
    },
    editor::widgets,
    picture::{rgbm, tone},
    preset::{Display, Layout, ToneMap},
};

pub struct Storage {
    pub layout: Layout,
    prefilter: bool,
    encoding: Option<Encoding>,
    zstd: bool,
    /// `None` follows the content.
    exposure_ev: Option<f32>,
    tone_map: Option<ToneMap>,
}

impl Default for Storage {
    fn default() -> Self {
        Self {
            layout: Layout::Hcross,
            prefilter: false,
            encoding: None,
            zstd: false,
            exposure_ev: None,
            tone_map: None,
        }
    }
}

impl Storage {
    /// Fills in `output`, whose path and target are set. `picture_display` is what a PNG or JPEG gets by default.
    pub fn show(&mut self, ui: &mut Ui, output: &mut MapOutput, picture_display: &Display) {
        let Ok(plan) = output.plan(1) else {
            return;
        };
        let container = plan.container;
        if !container.is_cube() {
            self.layout_row(ui);
            output.layout = Some(self.layout);
        } else if plan.diffuse_path.is_none() {
            self.mips_row(ui);
            output.prefilter = self.prefilter;
        }
        let encoding = self.texels_row(ui, container);
        output.encoding = Some(encoding);
        if encoding == Encoding::Srgb8 {
            let usual = if container.is_cube() {
                &tone::UNCHANGED
            } else {
                picture_display
            };
            self.display_rows(ui, usual);
            output.exposure_ev = self.exposure_ev;
            output.tone_map = self.tone_map;
        }
        if container == Container::Ktx2 {
            let help = "A smaller file with nothing lost. It takes the same GPU memory.";
            widgets::labelled(ui, "Pack with zstd", help, |ui, _| {
                ui.checkbox(&mut self.zstd, "")
                    .accessible_name("Pack with zstd")
            });
            output.zstd = self.zstd;
        }
    }

    fn layout_row(&mut self, ui: &mut Ui) {
        let options: Vec<_> = Layout::ALL.iter().map(|layout| layout.label()).collect();
        let help = "How the faces lie in the file.";
        let chosen = widgets::labelled(ui, "Layout", help, |ui, width| {
            widgets::combo(ui, "Exported layout", self.layout.label(), &options, width)
        });
        if let Some(index) = chosen {
            self.layout = Layout::ALL[index];
        }
    }

    fn mips_row(&mut self, ui: &mut Ui) {
        let options = [(false, "Seamless"), (true, "GGX prefiltered")];
        let help = "Prefiltered mips hold reflections of rising roughness.";
        widgets::labelled(ui, "Mips", help, |ui, _| {
            widgets::tabs(ui, &mut self.prefilter, &options)
        });
    }

    fn texels_row(&mut self, ui: &mut Ui, container: Container) -> Encoding {
        let offered = container.encodings();
        let kept = self.encoding.filter(|kept| offered.contains(kept));
        let mut encoding = kept.unwrap_or(offered[0]);
        if offered.len() == 1 {
            return encoding;
        }
        let options: Vec<_> = offered.iter().map(|one| (*one, one.label())).collect();
        let help = if container.is_cube() {
            "8-bit takes half the memory and ends at white. \
            BC6H, for desktops, and ASTC, for phones, take an eighth and keep bright lights."
                .into()
        } else {
            format!("RGBM keeps bright lights for the web: {}.", rgbm::FORMULA)
        };
        let is_changed = widgets::labelled(ui, "Pixel format", &help, |ui, _| {
            widgets::tabs(ui, &mut encoding, &options)
        });
        if is_changed {
            self.encoding = Some(encoding);
        }
        encoding
    }

    fn display_rows(&mut self, ui: &mut Ui, usual: &Display) {
        let mut shown = Display {
            exposure_ev: self.exposure_ev.unwrap_or(usual.exposure_ev),
            tone_map: self.tone_map.unwrap_or(usual.tone_map),
        };
        let names = ["exposure_ev", "tone_map"];
        if widgets::fields(ui, &mut shown, &mut usual.clone(), &names) {
            self.exposure_ev = Some(shown.exposure_ev).filter(|ev| *ev != usual.exposure_ev);
            self.tone_map = Some(shown.tone_map).filter(|curve| *curve != usual.tone_map);
        }
    }
}
