//! The Size tab: the piece's real size, its table of stones and its metal's weight.

use std::sync::{Arc, Weak};

use egui::{Grid, RichText, Ui};

use crate::{
    editor::{panel_context::PanelContext, widgets},
    geometry::jewellery::Jewellery,
    job::Job,
    material::jewel::report::Report,
    preset::{Jewel, JewelModel, table::params},
};

const HEADINGS: [&str; 4] = ["Count", "Gem", "Size", "Total ct"];

/// Weighing a large model takes longer than a frame.
#[derive(Default)]
pub struct SizeTable {
    measured: Option<(Jewel, Weak<Jewellery>)>,
    job: Option<Job<Option<Report>>>,
    report: Option<Report>,
}

impl SizeTable {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, piece: &Arc<Jewellery>) {
        let Some(jewel) = panel.preset.jewel().cloned() else {
            return;
        };
        if let JewelModel::File(_) = jewel.model {
            if piece.finger_radius().is_some() {
                ui.add_enabled_ui(jewel.stone_width_mm == 0.0, |ui| {
                    panel.rows(ui, &params![Jewel: ring_size])
                });
            }
            panel.rows(ui, &params![Jewel: stone_width_mm]);
            widgets::hint(
                ui,
                "A file seldom has real units, so type its ring size or its largest stone's width. A width of 0 goes by the ring size.",
            );
        } else {
            panel.rows(ui, &params![Jewel: ring_size]);
        }
        ui.separator();
        self.follow(jewel, piece, panel);
        match &self.report {
            Some(report) => table(ui, report),
            None if self.job.is_some() => widgets::hint(ui, "Measuring…"),
            None => widgets::hint(
                ui,
                "This is no ring, so give its largest stone's width to measure it.",
            ),
        }
    }

    fn follow(&mut self, jewel: Jewel, piece: &Arc<Jewellery>, panel: &PanelContext) {
        if let Some(result) = self.job.as_ref().and_then(Job::poll) {
            self.report = result.ok().flatten();
            self.job = None;
        }
        let is_current = self
            .measured
            .as_ref()
            .is_some_and(|(old, of)| *old == jewel && of.as_ptr() == Arc::as_ptr(piece));
        if !is_current && self.job.is_none() {
            self.measured = Some((jewel.clone(), Arc::downgrade(piece)));
            let piece = piece.clone();
            self.job = Some(Job::spawn(panel.wake, move |_| {
                Ok(Report::of(&jewel, &piece))
            }));
        }
    }
}

fn table(ui: &mut Ui, report: &Report) {
    if let Some(size) = report.ring_size_mm {
        let diameter = size / std::f32::consts::PI;
        let us_size = (diameter - 11.63) / 0.8128;
        ui.label(format!(
            "Ring size {size:.1}: US {us_size:.1}, {diameter:.1} mm across"
        ));
        ui.separator();
    }
    let stones = report.stones.iter().map(|row| {
        [
            row.count.to_string(),
            format!("{}\n{}", row.gem, row.outline.to_lowercase()),
            row.size(),
            format!("{:.3}", row.carats),
        ]
    });
    let count: usize = report.stones.iter().map(|row| row.count).sum();
    let rows: Vec<_> = stones
        .chain([[
            count.to_string(),
            "Total".into(),
            String::new(),
            format!("{:.3}", report.carats()),
        ]])
        .collect();
    Grid::new("stones")
        .striped(true)
        .min_col_width(24.0)
        .spacing([12.0, 4.0])
        .show(ui, |ui| {
            HEADINGS
                .iter()
                .for_each(|heading| _ = ui.label(RichText::new(*heading).strong()));
            ui.end_row();
            for row in &rows {
                row.iter().for_each(|cell| _ = ui.label(cell));
                ui.end_row();
            }
        });
    ui.separator();
    for row in &report.metals {
        ui.label(format!("{}: {}", row.metal, row.weight()));
    }
    if ui
        .button("Copy the table")
        .on_hover_text("As text that pastes into a spreadsheet.")
        .clicked()
    {
        let stones = rows.iter().map(|row| row.join("\t").replace('\n', ", "));
        let metals = report
            .metals
            .iter()
            .map(|row| format!("\t{}\t{}", row.metal, row.weight()));
        let lines: Vec<_> = [HEADINGS.join("\t")]
            .into_iter()
            .chain(stones)
            .chain(metals)
            .collect();
        ui.ctx().copy_text(lines.join("\n"));
    }
}
