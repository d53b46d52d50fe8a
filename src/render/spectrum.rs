//! The wavelengths that one sample traces. Every pixel of a sample uses the same ones, so there is no colour noise,
//! and each sample's weights add up to white. Later samples slide the set along the spectrum.

use glam::{Mat3, Vec3, Vec4, vec3};

pub const BANDS: usize = 4;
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

/// How far the index at a wavelength lies from that at 589.3 nm, in units of the B-G dispersion.
pub fn cauchy_place(nm: f32) -> f32 {
    (nm.powi(-2) - 589.3f32.powi(-2)) / (430.8f32.powi(-2) - 686.7f32.powi(-2))
}

/// Each band's weight in RGB, with its [`cauchy_place`] in `w`.
pub fn bands(sample: u32) -> [Vec4; BANDS] {
    let slide = (0.5 + f64::from(sample) * 0.618_033_988_75).fract() as f32;
    let wavelengths: [f32; BANDS] = std::array::from_fn(|i| {
        SHORTEST_NM + (LONGEST_NM - SHORTEST_NM) * (i as f32 + slide) / BANDS as f32
    });
    let total: Vec3 = wavelengths.iter().map(|nm| response(*nm)).sum();
    wavelengths.map(|nm| (response(nm) / total).extend(cauchy_place(nm)))
}
