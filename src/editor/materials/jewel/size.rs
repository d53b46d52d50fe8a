//! The Size tab: the piece's real size, its table of stones and its metal's weight.

use std::sync::{Arc, Weak};

use egui::{Grid, RichText, Ui};

use crate::{
    editor::{panel_context::PanelContext, widgets},
    geometry::jewellery::Jewellery,
    job::Job,
    material::jewel::{
        report::Report,
        size::{self, Size, SizeSource},
    },
    preset::{
        Jewel, JewelModel,
        table::{Meta, meta},
    },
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
        match jewel.model {
            JewelModel::File(_) => size_rows(ui, panel, piece),
            JewelModel::Ring(_) => made_ring_row(ui, panel),
        }
        ui.separator();
        self.follow(jewel, piece, panel);
        match &self.report {
            Some(report) => table(ui, report),
            None if self.job.is_some() => widgets::hint(ui, "Measuring…"),
            None => widgets::hint(
                ui,
                "The file's units do not give a likely size, so there are no weights yet. Choose a measure above, and type its real value.",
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

const RING_SIZE: Meta = meta(
    "Ring size",
    "The inner circumference, which is the ISO size.",
)
.slider(40.0, 76.0, "mm")
.within(20.0, 400.0);
const STONE_WIDTH: Meta = meta("Stone width", "The largest stone's real width.")
    .slider(1.0, 20.0, "mm")
    .within(0.1, 1000.0);
const WIDTH: Meta = meta("Overall width", "The longest side of the piece.")
    .slider(3.0, 100.0, "mm")
    .within(0.1, 10000.0);

pub fn made_ring_row(ui: &mut Ui, panel: &mut PanelContext) {
    if let Some(jewel) = panel.preset.jewel_mut()
        && let Some(size) = widgets::edited(
            ui,
            &RING_SIZE,
            jewel.made_ring_size(),
            Jewel::default().made_ring_size(),
        )
    {
        jewel.ring_size = size;
    }
}

/// One measure at a time gives a file its size, so the others are set to 0.
fn size_rows(ui: &mut Ui, panel: &mut PanelContext, piece: &Jewellery) {
    /// What a piece of unknown size starts from.
    const LIKELY_RADIUS_MM: f32 = 12.0;
    let Some(jewel) = panel.preset.jewel_mut() else {
        return;
    };
    let size = Size::of(jewel, piece);
    let mut measures = vec![(SizeSource::Width, &WIDTH, piece.width)];
    measures.extend(piece.finger_radius().map(|radius| {
        (
            SizeSource::RingSize,
            &RING_SIZE,
            std::f32::consts::TAU * radius,
        )
    }));
    measures.extend(
        size::largest_stone_width(jewel, piece)
            .map(|width| (SizeSource::StoneWidth, &STONE_WIDTH, width)),
    );
    let current = measures
        .iter()
        .find(|(source, ..)| size.is_some_and(|size| size.source == *source));
    let mut options = vec!["The file"];
    options.extend(measures.iter().map(|(_, meta, _)| meta.label));
    let shown = current.map_or(options[0], |(_, meta, _)| meta.label);
    let chosen = widgets::labelled(
        ui,
        "Size from",
        "What gives the piece its real size.",
        |ui, width| widgets::combo(ui, "Size from", shown, &options, width),
    );
    let radius_mm = size.map_or(LIKELY_RADIUS_MM, |size| size.radius_mm);
    let mut given = chosen.map(|index| {
        let (source, meta, length) = measures[index.checked_sub(1)?];
        Some((
            source,
            ((length * radius_mm * 10.0).round() / 10.0).clamp(meta.hard.0, meta.hard.1),
        ))
    });
    if let Some(&(source, meta, _)) = current {
        let value = match source {
            SizeSource::RingSize => jewel.ring_size,
            SizeSource::StoneWidth => jewel.stone_width_mm,
            _ => jewel.width_mm,
        };
        given =
            given.or(widgets::edited(ui, meta, value, value).map(|value| Some((source, value))));
    }
    if let Some(given) = given {
        let of = |wanted| {
            given
                .filter(|(source, _)| *source == wanted)
                .map_or(0.0, |(_, value)| value)
        };
        jewel.ring_size = of(SizeSource::RingSize);
        jewel.stone_width_mm = of(SizeSource::StoneWidth);
        jewel.width_mm = of(SizeSource::Width);
    }
}

fn table(ui: &mut Ui, report: &Report) {
    widgets::hint(
        ui,
        format!(
            "{:.1} mm across overall, by {}.",
            report.width_mm, report.size_from
        ),
    );
    if let Some(size) = report.ring_size_mm {
        let diameter = size / std::f32::consts::PI;
        let us_size = (diameter - 11.63) / 0.8128;
        ui.label(format!(
            "Ring size {size:.1}: US {us_size:.1}, {diameter:.1} mm across the hole"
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
