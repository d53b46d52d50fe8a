//! The wavelengths that one sample traces. Every pixel of a sample uses the same ones, so there is no colour noise,
//! and each sample's weights add up to white. Later samples slide the set along the spectrum.

use glam::{Mat3, Vec3, Vec4, vec3};

pub const BANDS: usize = 4;
/// Sodium's D line, at which a gem's refractive index is stated.
pub const REFERENCE_NM: f32 = 589.3;
/// The one band of light that does not disperse.
pub const WHITE: Vec4 = Vec4::new(1.0, 1.0, 1.0, REFERENCE_NM);
const SHORTEST_NM: f32 = 420.0;
const LONGEST_NM: f32 = 660.0;

/// Linear sRGB of one wavelength, with what lies outside the gamut cut off. The colour-matching functions are the
/// multi-lobe fit of Wyman, Sloan and Shirley (2013).
fn response(nm: f32) -> Vec3 {
    let lobe = |center: f32, below: f32, above: f32| {
        (-0.5 * ((nm - center) / if nm < center { below } else { above }).powi(2)).exp()
    };
    let xyz = vec3(
        1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7)
            - 0.065 * lobe(501.1, 20.4, 26.2),
        0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
        1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
    );
    let srgb_from_xyz = Mat3::from_cols_array(&[
        3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570,
    ]);
    (srgb_from_xyz * xyz).max(Vec3::ZERO)
}

/// Each band's weight in RGB, with its wavelength in `w`.
pub fn bands(sample: u32) -> [Vec4; BANDS] {
    let slide = (0.5 + f64::from(sample) * (std::f64::consts::GOLDEN_RATIO - 1.0)).fract() as f32;
    let wavelengths: [f32; BANDS] = std::array::from_fn(|i| {
        SHORTEST_NM + (LONGEST_NM - SHORTEST_NM) * (i as f32 + slide) / BANDS as f32
    });
    let total: Vec3 = wavelengths.iter().map(|nm| response(*nm)).sum();
    wavelengths.map(|nm| (response(nm) / total).extend(nm))
}

/// One of [`bands`], weighted to be averaged with the others instead of added to them.
pub fn alone(band: Vec4) -> Vec4 {
    (band.truncate() * BANDS as f32).extend(band.w)
}

/// How a subject's samples cover the wavelengths.
#[derive(Clone, Copy)]
pub enum Spectrum {
    /// Nothing disperses, so one band of white serves.
    White,
    Bands,
    /// As `Bands`, but a draft takes one band of white, and the shader imitates its fire.
    BandsAtRest,
    /// As `Bands`, for a shader whose loops would be too long for all of them at once.
    OneBandAPass,
}

impl Spectrum {
    /// The bands of each dispatch of one sample. The dispatches are averaged.
    pub(super) fn passes(self, sample: u32, is_draft: bool) -> Vec<Vec<Vec4>> {
        match self {
            Self::White => vec![vec![WHITE]],
            Self::BandsAtRest if is_draft => vec![vec![WHITE]],
            Self::Bands | Self::BandsAtRest => vec![bands(sample).to_vec()],
            Self::OneBandAPass => bands(sample).map(|band| vec![alone(band)]).to_vec(),
        }
    }
}
