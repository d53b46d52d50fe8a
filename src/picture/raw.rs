//! A file's numbers with what it declares about them, and the step from there to linear light.

use std::path::Path;

use glam::{Mat3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::{
    Image, PIXELS_PER_TASK,
    curve::{self, Curve},
    gain_map::GainMap,
    primaries::Primaries,
};
use crate::{job::Progress, preset::ColorSpace};

/// Leaves room for sums of many pixels.
const CEILING: Vec4 = Vec4::new(1e30, 1e30, 1e30, 1.0);

/// A file's numbers before any colour space is applied.
pub struct Raw {
    pub image: Image,
    pub format: String,
    /// Whether the numbers follow the sRGB curve, and light ends at 1.
    pub is_srgb: bool,
    pub is_premultiplied: bool,
    /// OpenEXR's mark on a map that follows its conventions.
    pub envmap: Option<exr::meta::attribute::EnvironmentMap>,
    /// Things to tell the user if the file's colours are taken as it declares them.
    pub notes: Vec<String>,
    declared: Declared,
}

/// The steps to linear sRGB, in order.
#[derive(Default)]
struct Declared {
    curve: Option<Curve>,
    gain_map: Option<GainMap>,
    matrix: Option<Mat3>,
}

impl Raw {
    pub fn new(image: Image, format: String, is_srgb: bool) -> Self {
        Self {
            image,
            format,
            is_srgb,
            is_premultiplied: false,
            envmap: None,
            notes: Vec::new(),
            declared: Declared {
                curve: is_srgb.then(Curve::srgb),
                ..Declared::default()
            },
        }
    }

    /// `None` is linear.
    pub fn set_curve(&mut self, curve: Option<Curve>) {
        self.is_srgb = curve.as_ref().is_some_and(Curve::is_srgb);
        self.declared.curve = if self.is_srgb {
            Some(Curve::srgb())
        } else {
            curve
        };
    }

    /// Adds a step after those so far. One that only restates sRGB, or is nonsense, is left out.
    pub fn transform(&mut self, matrix: Mat3) {
        const ROUNDING: f32 = 0.003;
        if matrix.is_finite() && !matrix.abs_diff_eq(Mat3::IDENTITY, ROUNDING) {
            self.declared.matrix = Some(matrix * self.declared.matrix.unwrap_or(Mat3::IDENTITY));
        }
    }

    pub fn set_primaries(&mut self, primaries: Primaries) {
        self.transform(primaries.to_srgb());
    }

    /// By the code points of ITU-T H.273.
    pub fn set_cicp(&mut self, primaries: u8, transfer: u8, is_full_range: bool) {
        // Video's range runs from 16 to 235 of 255.
        let expanded = |value: f32| ((value * 255.0 - 16.0) / 219.0).clamp(0.0, 1.0);
        match curve::from_cicp(transfer) {
            Some(linear) if is_full_range => self.set_curve(Some(Curve::new(linear))),
            Some(linear) => self.set_curve(Some(Curve::new(|value| linear(expanded(value))))),
            None => self.note_unapplied(&format!("transfer function (cICP {transfer})")),
        }
        match Primaries::from_cicp(primaries) {
            Some(known) => self.set_primaries(known),
            None => self.note_unapplied(&format!("primaries (cICP {primaries})")),
        }
    }

    /// To be called once the curve is set.
    pub fn set_gain_map(&mut self, gain_map: GainMap) {
        self.is_srgb = false;
        self.format += ", with a gain map";
        self.declared.gain_map = Some(gain_map);
    }

    pub fn note_unapplied(&mut self, what: &str) {
        self.notes.push(format!(
            "Glisten cannot apply its {what}, so colours may be off; save it in sRGB or as a linear EXR"
        ));
    }

    /// How `ColorSpace::Auto` reads it, in a word or two.
    pub fn color_label(&self) -> &'static str {
        match (&self.declared.curve, self.declared.matrix) {
            (None, None) => "linear",
            (_, None) if self.is_srgb => "sRGB",
            _ => "as declared",
        }
    }

    /// A `space` other than `Auto` overrules all that the file declares.
    /// Maps drop alpha, which skyboxes often leave at zero or use for other data.
    pub fn into_linear(
        self,
        space: ColorSpace,
        keep_alpha: bool,
        path: &Path,
        progress: &Progress,
    ) -> Image {
        let notice = |text: &str| progress.notice(format!("{}: {text}", path.display()));
        let declared = match space {
            ColorSpace::Auto => {
                self.notes.iter().for_each(|note| notice(note));
                self.declared
            }
            ColorSpace::Srgb | ColorSpace::Linear => Declared {
                curve: (space == ColorSpace::Srgb).then(Curve::srgb),
                ..Declared::default()
            },
        };
        let mut image = self.image;
        if declared.is_nothing() && is_clean_and_opaque(&image) {
            return image;
        }
        let ceiling = ceiling(&image, notice);
        let pixel_size = Vec2::new(image.width as f32, image.height as f32).recip();
        let rows = image.pixels.par_chunks_mut(image.width).enumerate();
        rows.for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                // The comparison is false for NaN.
                let clean = Vec4::select(pixel.cmpgt(Vec4::ZERO), *pixel, Vec4::ZERO).min(ceiling);
                let uv = (Vec2::new(x as f32, y as f32) + 0.5) * pixel_size;
                let color = declared.apply(clean.truncate(), uv);
                *pixel = match (keep_alpha, self.is_premultiplied) {
                    (false, _) => color.extend(1.0),
                    (true, true) => color.extend(clean.w),
                    (true, false) => color.extend(1.0) * clean.w,
                };
            }
        });
        image
    }
}

impl Declared {
    fn is_nothing(&self) -> bool {
        self.curve.is_none() && self.gain_map.is_none() && self.matrix.is_none()
    }

    #[inline]
    fn apply(&self, mut color: Vec3, uv: Vec2) -> Vec3 {
        if let Some(curve) = &self.curve {
            color = curve.apply(color);
        }
        if let Some(gain_map) = &self.gain_map {
            color = gain_map.apply(color, uv);
        }
        if let Some(matrix) = self.matrix {
            color = matrix * color;
        }
        Vec3::select(color.cmpgt(Vec3::ZERO), color, Vec3::ZERO).min(CEILING.truncate())
    }
}

fn is_clean_and_opaque(image: &Image) -> bool {
    let is_clean = |pixel: &Vec4| (pixel.cmpge(Vec4::W) & pixel.cmple(CEILING)).all();
    let runs = image.pixels.par_chunks(PIXELS_PER_TASK);
    runs.all(|run| run.iter().all(is_clean))
}

/// What values are held under. Where there are infinities, that is the largest finite value.
fn ceiling(image: &Image, notice: impl Fn(&str)) -> Vec4 {
    let is_faulty = |pixel: &&Vec4| !pixel.truncate().is_finite();
    let faults = image.pixels.par_iter().filter(is_faulty).count();
    if faults == 0 {
        return CEILING;
    }
    let largest = image
        .pixels
        .iter()
        .flat_map(|pixel| pixel.truncate().to_array())
        .filter(|value| value.is_finite())
        .fold(0.0, f32::max);
    notice(&format!(
        "{faults} pixels held NaN or infinity; NaN was read as 0 and infinity as {largest}"
    ));
    CEILING.min(Vec4::splat(largest).with_w(1.0))
}
