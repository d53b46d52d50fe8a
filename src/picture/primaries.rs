//! From other primaries to those of sRGB.

use glam::{Mat3, Vec2, Vec3, vec2};

/// The CIE xy chromaticities of red, green, blue and white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primaries(pub [Vec2; 4]);

const D65: Vec2 = vec2(0.3127, 0.3290);
const ACES_WHITE: Vec2 = vec2(0.32168, 0.33767);

/// From XYZ to the cone responses of Bradford's adaptation, by columns (ICC.1, annex E).
const BRADFORD: Mat3 = Mat3::from_cols_array(&[
    0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296,
]);

impl Primaries {
    pub const SRGB: Self = Self::new([0.64, 0.33, 0.30, 0.60, 0.15, 0.06], D65);
    pub const ADOBE_RGB: Self = Self::new([0.64, 0.33, 0.21, 0.71, 0.15, 0.06], D65);
    pub const DISPLAY_P3: Self = Self::new([0.68, 0.32, 0.265, 0.69, 0.15, 0.06], D65);
    pub const BT_2020: Self = Self::new([0.708, 0.292, 0.17, 0.797, 0.131, 0.046], D65);
    pub const BT_601_625: Self = Self::new([0.64, 0.33, 0.29, 0.60, 0.15, 0.06], D65);
    pub const BT_601_525: Self = Self::new([0.63, 0.34, 0.31, 0.595, 0.155, 0.07], D65);
    pub const ACES_AP0: Self = Self::new([0.7347, 0.2653, 0.0, 1.0, 0.0001, -0.077], ACES_WHITE);
    pub const ACES_AP1: Self = Self::new([0.713, 0.293, 0.165, 0.83, 0.128, 0.044], ACES_WHITE);
    pub const XYZ: Self = Self::new([1.0, 0.0, 0.0, 1.0, 0.0, 0.0], Vec2::splat(1.0 / 3.0));

    pub const fn new([rx, ry, gx, gy, bx, by]: [f32; 6], white: Vec2) -> Self {
        Self([vec2(rx, ry), vec2(gx, gy), vec2(bx, by), white])
    }

    /// By the code points of ITU-T H.273, table 2.
    pub fn from_cicp(code: u8) -> Option<Self> {
        Some(match code {
            1 | 2 => Self::SRGB,
            5 => Self::BT_601_625,
            6 | 7 => Self::BT_601_525,
            9 => Self::BT_2020,
            10 => Self::XYZ,
            11 | 12 => Self::DISPLAY_P3,
            _ => return None,
        })
    }

    /// The normalised primary matrix of SMPTE RP 177.
    fn xyz_from_rgb(self) -> Mat3 {
        let [red, green, blue, white] = self.0.map(|xy| xy.extend(1.0 - xy.x - xy.y));
        let unscaled = Mat3::from_cols(red, green, blue);
        unscaled * Mat3::from_diagonal(unscaled.inverse() * (white / white.y))
    }

    /// White stays white, except that XYZ is taken as measured.
    pub fn to_srgb(self) -> Mat3 {
        if self.0[..3] == Self::XYZ.0[..3] {
            return Self::SRGB.xyz_from_rgb().inverse();
        }
        adapted_to_srgb(self.xyz_from_rgb())
    }
}

/// From a space whose primaries have these XYZ columns to sRGB, with its white taken to ours.
pub fn adapted_to_srgb(xyz_from_rgb: Mat3) -> Mat3 {
    let cones_from_rgb = BRADFORD * xyz_from_rgb;
    let cones_from_srgb = BRADFORD * Primaries::SRGB.xyz_from_rgb();
    let gains = (cones_from_srgb * Vec3::ONE) / (cones_from_rgb * Vec3::ONE);
    cones_from_srgb.inverse() * Mat3::from_diagonal(gains) * cones_from_rgb
}
