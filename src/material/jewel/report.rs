//! What a piece measures and weighs.

use serde::Serialize;

use super::{dressing::Dressing, size::Size};
use crate::{
    geometry::jewellery::{Jewellery, volume::volumes},
    material::InventoryRow,
    preset::{Gem, Jewel, Look},
};

/// Stones share a row where their widths and lengths agree to this share.
const SAME_SIZE: f32 = 0.02;

#[derive(Serialize)]
pub struct Report {
    /// As in "the file's units".
    pub size_from: &'static str,
    pub width_mm: f32,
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
    /// Whether a part has holes, which make the figure an estimate.
    pub is_open: bool,
    pub open_parts: Vec<String>,
}

impl Report {
    /// Of the parts that show. `None` while the piece has no size.
    pub fn of(jewel: &Jewel, piece: &Jewellery) -> Option<Self> {
        let dressing = Dressing::of(jewel, piece);
        let size = Size::of(jewel, piece)?;
        let scale = size.radius_mm;
        let mut report = Self {
            size_from: size.source.description(),
            width_mm: piece.width * scale,
            ring_size_mm: size.ring_size_mm(piece),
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

        let alloy_of = |part: usize| match dressing.look_of(part) {
            Look::Metal(metal) => Some((&piece.parts[part], metal.alloy())),
            _ => None,
        };
        let (parts, alloys): (Vec<_>, Vec<_>) = shown().filter_map(alloy_of).unzip();
        for ((part, alloy), volume) in parts.iter().zip(alloys).zip(volumes(&parts)) {
            let place = report
                .metals
                .iter()
                .position(|row| row.metal == alloy.name)
                .unwrap_or_else(|| {
                    report.metals.push(MetalRow {
                        metal: alloy.name,
                        grams: 0.0,
                        is_open: false,
                        open_parts: Vec::new(),
                    });
                    report.metals.len() - 1
                });
            let row = &mut report.metals[place];
            row.grams += volume * (scale / 10.0).powi(3) * alloy.density;
            if !part.body.is_closed {
                row.is_open = true;
                row.open_parts.push(part.name.clone());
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

    pub fn inventory(&self) -> Vec<InventoryRow> {
        let stones = self.stones.iter().map(|row| InventoryRow {
            material: row.gem.clone(),
            shape: row.outline,
            size: row.size(),
            count: Some(row.count),
            carats: Some(row.carats),
            ..InventoryRow::default()
        });
        let metals = self.metals.iter().map(|row| InventoryRow {
            material: row.metal.into(),
            grams: Some(row.grams),
            note: row.doubt().unwrap_or_default(),
            ..InventoryRow::default()
        });
        stones.chain(metals).collect()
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
    /// Why its weight is only an estimate, if it is.
    fn doubt(&self) -> Option<String> {
        let (first, others) = self.open_parts.split_first()?;
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(" and {} more", others.len())
        };
        Some(format!(
            "An estimate: there are holes in the surface of {first}{more}"
        ))
    }

    pub fn weight(&self) -> String {
        match self.doubt() {
            None => format!("{:.2} g", self.grams),
            Some(doubt) => format!("about {:.2} g. {doubt}", self.grams),
        }
    }
}
