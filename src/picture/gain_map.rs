//! Gain maps, which lift an 8-bit JPEG to its high range (Ultra HDR, ISO 21496-1).

use glam::{Vec2, Vec3};

use super::{Image, xmp};

pub const XMP_NAMESPACE: &str = "http://ns.adobe.com/hdr-gain-map/1.0/";
pub const ISO_NAME: &[u8] = b"urn:iso:std:iso:ts:21496:-1\0";

pub struct GainMap {
    /// The stored values, from 0 to 1.
    pub image: Image,
    pub coding: Coding,
}

/// What a gain map's values mean, for each channel.
#[derive(Clone, Copy, Default)]
pub struct Coding {
    least_stops: Vec3,
    most_stops: Vec3,
    gamma: Vec3,
    base_offset: Vec3,
    result_offset: Vec3,
}

impl GainMap {
    /// The whole gain, as on a display without limit (the Ultra HDR specification, "Decode").
    pub fn apply(&self, base: Vec3, uv: Vec2) -> Vec3 {
        let coding = &self.coding;
        let stored = self.image.sample(uv).truncate();
        let share = Vec3::from([0, 1, 2].map(|i| stored[i].powf(coding.gamma[i].recip())));
        let stops = coding.least_stops + (coding.most_stops - coding.least_stops) * share;
        (base + coding.base_offset) * stops.map(f32::exp2) - coding.result_offset
    }
}

impl Coding {
    pub fn from_xmp(packet: &str) -> Option<Self> {
        const USUAL_OFFSET: Vec3 = Vec3::splat(1.0 / 64.0);
        let document = xmp::parse(packet)?;
        let field = |name: &str| match xmp::numbers(&document, (XMP_NAMESPACE, name))[..] {
            [all] => Some(Vec3::splat(all)),
            [red, green, blue] => Some(Vec3::new(red, green, blue)),
            _ => None,
        };
        Some(Self {
            least_stops: field("GainMapMin").unwrap_or(Vec3::ZERO),
            most_stops: field("GainMapMax")?,
            gamma: field("Gamma").unwrap_or(Vec3::ONE),
            base_offset: field("OffsetSDR").unwrap_or(USUAL_OFFSET),
            result_offset: field("OffsetHDR").unwrap_or(USUAL_OFFSET),
        })
    }

    /// Two versions of 16 bits, a byte of flags, and then big-endian fractions.
    pub fn from_iso(block: &[u8]) -> Option<Self> {
        const HAS_THREE_CHANNELS: u8 = 0x80;
        const USES_BASE_COLORS: u8 = 0x40;
        let ([0, 0, _, _, flags], rest) = block.split_first_chunk()? else {
            return None;
        };
        // Drafts of the standard had more flags, and other layouts.
        if flags & !(HAS_THREE_CHANNELS | USES_BASE_COLORS) != 0 {
            return None;
        }
        let words: &[[u8; 4]] = rest.as_chunks().0;
        let fraction = |[above, below]: &[[u8; 4]; 2]| {
            i32::from_be_bytes(*above) as f32 / u32::from_be_bytes(*below) as f32
        };
        let numbers: Vec<f32> = words.as_chunks().0.iter().map(fraction).collect();
        // Two headrooms come first, which matter only to a display.
        let channels: &[[f32; 5]] = numbers.get(2..)?.as_chunks().0;
        let channels = if flags & HAS_THREE_CHANNELS == 0 {
            [*channels.first()?; 3]
        } else {
            *channels.first_chunk()?
        };
        let field = |index: usize| Vec3::from(channels.map(|channel| channel[index]));
        Some(Self {
            least_stops: field(0),
            most_stops: field(1),
            gamma: field(2),
            base_offset: field(3),
            result_offset: field(4),
        })
    }
}
