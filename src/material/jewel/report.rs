//! What a piece measures and weighs.

use std::f32::consts::TAU;

use serde::Serialize;

use super::dressing::Dressing;
use crate::{
    geometry::jewellery::Jewellery,
    preset::{Gem, Jewel, JewelModel, Look},
};

/// Stones share a row where their widths and lengths agree to this share.
const SAME_SIZE: f32 = 0.02;

#[derive(Serialize)]
pub struct Report {
    /// The inner circumference, if it is a ring.
    pub ring_size_mm: Option<f32>,
    pub stones: Vec<StoneRow>,
    pub metals: Vec<MetalRow>,
}

#[derive(Serialize)]
pub struct StoneRow {
    pub gem: String,
    pub outline: &'static str,
    pub count: usize,
    pub width_mm: f32,
    pub length_mm: f32,
    pub depth_mm: f32,
    /// Of all together.
    pub carats: f32,
}

#[derive(Serialize)]
pub struct MetalRow {
    pub metal: &'static str,
    pub grams: f32,
    /// Whether a part has holes, which make the figure too low.
    pub is_open: bool,
}

/// The piece's radius in millimetres, if anything gives it a size.
pub fn radius_mm(jewel: &Jewel, piece: &Jewellery, dressing: &Dressing) -> Option<f32> {
    if let JewelModel::Ring(_) = jewel.model {
        return Some(piece.source_radius);
    }
    let gems = piece
        .parts
        .iter()
        .enumerate()
        .filter(|(index, _)| dressing.look_of(*index).is_gem());
    let largest = gems
        .map(|(_, part)| part)
        .max_by(|a, b| a.radius.total_cmp(&b.radius));
    let by_stone = largest
        .filter(|_| jewel.stone_width_mm > 0.0)
        .map(|part| jewel.stone_width_mm / piece.stone_size(part).measures.x);
    let by_finger = || Some(jewel.ring_size / (TAU * piece.finger_radius()?));
    by_stone
        .or_else(by_finger)
        .filter(|radius| radius.is_finite())
}

impl Report {
    /// Of the parts that show. `None` while the piece has no size.
    pub fn of(jewel: &Jewel, piece: &Jewellery) -> Option<Self> {
        let dressing = Dressing::of(jewel, piece);
        let scale = radius_mm(jewel, piece, &dressing)?;
        let mut report = Self {
            ring_size_mm: piece.finger_radius().map(|radius| TAU * radius * scale),
            stones: Vec::new(),
            metals: Vec::new(),
        };
        let shown = || (0..piece.parts.len()).filter(|part| !dressing.is_hidden[*part]);
        for part in shown() {
            if let Look::Gem(gem) = dressing.look_of(part) {
                let size = piece.stone_size(&piece.parts[part]);
                let [width_mm, length_mm, depth_mm] = (size.measures * scale).to_array();
                let carats = Gem::carats(size.volume * scale.powi(3), gem.nearest_gem().density);
                report.add(StoneRow {
                    gem: gem.title(),
                    outline: size.outline,
                    count: 1,
                    width_mm,
                    length_mm,
                    depth_mm,
                    carats,
                });
            }
        }
        report
            .stones
            .sort_by(|a, b| b.width_mm.total_cmp(&a.width_mm));

        for metal in crate::preset::METALS {
            let is_of_it = |part: &usize| matches!(dressing.look_of(*part), Look::Metal(look) if look.nearest_metal().name == metal.name);
            let parts: Vec<_> = shown()
                .filter(is_of_it)
                .map(|part| &piece.parts[part])
                .collect();
            if !parts.is_empty() {
                let volume_cm3 =
                    Jewellery::volume_of(parts.iter().copied()) * (scale / 10.0).powi(3);
                let is_open = parts.iter().any(|part| !part.is_closed);
                report.metals.push(MetalRow {
                    metal: metal.name,
                    grams: volume_cm3 * metal.density,
                    is_open,
                });
            }
        }
        Some(report)
    }

    fn add(&mut self, stone: StoneRow) {
        let agree = |a: f32, b: f32| (a / b - 1.0).abs() < SAME_SIZE;
        let is_like = |row: &&mut StoneRow| {
            (&row.gem, row.outline) == (&stone.gem, stone.outline)
                && agree(row.width_mm, stone.width_mm)
                && agree(row.length_mm, stone.length_mm)
        };
        match self.stones.iter_mut().find(is_like) {
            Some(row) => {
                row.count += 1;
                row.carats += stone.carats;
            }
            None => self.stones.push(stone),
        }
    }

    pub fn carats(&self) -> f32 {
        self.stones.iter().fold(0.0, |sum, row| sum + row.carats)
    }
}

impl StoneRow {
    /// As jewellers give it: one figure for a round stone, and the length first for any other.
    pub fn size(&self) -> String {
        if self.outline == "Round" {
            format!("{:.2} mm", self.width_mm)
        } else {
            format!("{:.2} × {:.2} mm", self.length_mm, self.width_mm)
        }
    }
}

impl MetalRow {
    pub fn weight(&self) -> String {
        let caveat = if self.is_open {
            ", or more: its mesh has holes"
        } else {
            ""
        };
        format!("{:.2} g{caveat}", self.grams)
    }
}
