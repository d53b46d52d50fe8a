//! A piece's real size, and where that comes from.

use std::{f32::consts::TAU, ops::RangeInclusive};

use super::dressing::Dressing;
use crate::{
    geometry::jewellery::Jewellery,
    preset::{Jewel, JewelModel},
};

/// Units that make a piece narrower or wider than this, in millimetres, were not meant.
const WIDTHS: RangeInclusive<f32> = 3.0..=600.0;
/// The inner circumferences of rings, in millimetres. A larger hole is a bangle's or a hoop's.
const RING_SIZES: RangeInclusive<f32> = 38.0..=80.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SizeSource {
    Design,
    StoneWidth,
    RingSize,
    Width,
    FileUnits,
    Millimetres,
}

impl SizeSource {
    /// It completes "The size comes from".
    pub fn description(self) -> &'static str {
        match self {
            Self::Design => "the ring's design",
            Self::StoneWidth => "the stone width",
            Self::RingSize => "the ring size",
            Self::Width => "the overall width",
            Self::FileUnits => "the file's units",
            Self::Millimetres => "the file's numbers, read as millimetres",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Size {
    pub radius_mm: f32,
    pub source: SizeSource,
}

impl Size {
    /// What the artist gives comes first, and then what the file says. `None` if neither tells.
    pub fn of(jewel: &Jewel, piece: &Jewellery) -> Option<Self> {
        let given = |length_mm: f32, length: &dyn Fn() -> Option<f32>| {
            (length_mm > 0.0).then(|| Some(length_mm / length()?))?
        };
        let stated = piece.radius.stated_mm.map(|radius| radius as f32);
        let plausible =
            |radius: Option<f32>| radius.filter(|radius| WIDTHS.contains(&(radius * piece.width)));
        let candidates = [
            (
                SizeSource::Design,
                stated.filter(|_| matches!(jewel.model, JewelModel::Ring(_))),
            ),
            (
                SizeSource::StoneWidth,
                given(jewel.stone_width_mm, &|| largest_stone_width(jewel, piece)),
            ),
            (
                SizeSource::RingSize,
                given(jewel.ring_size, &|| Some(TAU * piece.finger_radius()?)),
            ),
            (
                SizeSource::Width,
                given(jewel.width_mm, &|| Some(piece.width)),
            ),
            (SizeSource::FileUnits, plausible(stated)),
            (
                SizeSource::Millimetres,
                plausible(Some(piece.radius.in_file as f32))
                    .filter(|radius| could_be_worn(jewel, piece, *radius)),
            ),
        ];
        candidates.into_iter().find_map(|(source, radius)| {
            Some(Self {
                radius_mm: radius.filter(|radius| radius.is_normal())?,
                source,
            })
        })
    }

    /// The inner circumference, if the piece is a ring.
    pub fn ring_size_mm(&self, piece: &Jewellery) -> Option<f32> {
        let size = TAU * piece.finger_radius()? * self.radius_mm;
        let is_said_to_be_one = matches!(
            self.source,
            SizeSource::Design | SizeSource::RingSize | SizeSource::StoneWidth
        );
        (is_said_to_be_one || RING_SIZES.contains(&size)).then_some(size)
    }
}

/// Finishes, engraving and exports need a size, so a piece that has none is taken to be 30 mm across.
pub fn radius_mm_or_usual(jewel: &Jewel, piece: &Jewellery) -> f32 {
    const USUAL_WIDTH_MM: f32 = 30.0;
    Size::of(jewel, piece).map_or(USUAL_WIDTH_MM / piece.width, |size| size.radius_mm)
}

/// Millimetres are only a guess, which is not believed where it makes the stones specks or boulders, or a ring too
/// small for an ear.
fn could_be_worn(jewel: &Jewel, piece: &Jewellery, radius_mm: f32) -> bool {
    const STONE_WIDTHS: RangeInclusive<f32> = 0.7..=80.0;
    const SMALLEST_HOOP: f32 = 20.0;
    let stone = largest_stone_width(jewel, piece);
    stone.is_none_or(|width| STONE_WIDTHS.contains(&(width * radius_mm)))
        && (piece.finger_radius()).is_none_or(|radius| TAU * radius * radius_mm >= SMALLEST_HOOP)
}

pub fn largest_stone_width(jewel: &Jewel, piece: &Jewellery) -> Option<f32> {
    let dressing = Dressing::of(jewel, piece);
    let parts = piece.parts.iter().enumerate();
    let stones =
        parts.filter(|(index, _)| dressing.look_of(*index).is_gem() && !dressing.is_hidden[*index]);
    let (_, largest) = stones.max_by(|a, b| a.1.radius.total_cmp(&b.1.radius))?;
    Some(piece.stone_size(largest).measures.x)
}

/// The sizes that the artist has given and that the piece has nothing to measure for.
pub fn unusable(jewel: &Jewel, piece: &Jewellery) -> Vec<String> {
    let is_file = matches!(jewel.model, JewelModel::File(_));
    let candidates = [
        (
            is_file && jewel.ring_size > 0.0 && piece.finger_radius().is_none(),
            "it has no finger hole, so the ring size does nothing",
        ),
        (
            jewel.stone_width_mm > 0.0 && largest_stone_width(jewel, piece).is_none(),
            "it shows no stone, so the stone width does nothing",
        ),
    ];
    candidates
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, remark)| remark.into())
        .collect()
}
