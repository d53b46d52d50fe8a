//! The stated limits. Input past one is refused at once, by name.

pub const PRESET_BYTES: u64 = 4 << 20;
/// An image that is read may have the area of a square of this side, and a picture that is written this side.
pub const IMAGE_SIDE: u32 = 16384;
pub const FACE_SIDE: u32 = 4096;
pub const TRIANGLES: usize = 1_000_000;
pub const JEWEL_TRIANGLES: usize = 5_000_000;
/// For each triangle that is allowed, whether or not faces use them.
pub const VERTICES_A_TRIANGLE: usize = 6;
pub const JEWEL_STONES: usize = 2000;
/// Stones and all else.
pub const JEWEL_PARTS: usize = 16_384;
pub const JEWEL_LOOKS: usize = 64;
/// A piece's textures share one sheet of this size, which takes 128 MiB. Larger ones are scaled down to fit.
pub const TEXTURE_SHEET: [u32; 2] = [8192, 4096];
pub const STONE_BYTES: u64 = 1 << 30;
pub const DESIGN_FACETS: usize = 2000;
pub const BALLS: usize = 256;
/// Those of all clips together.
pub const KEYS: usize = 65_536;
pub const CLIPS: usize = 1024;
/// In one key. It is above `BALLS`, since a key may still name shapes that are gone.
pub const KEY_POSES: usize = 1024;
pub const EXPRESSIONS: usize = 4096;
pub const VARIANTS: usize = 1024;
/// Saved views, and also the entries in each list of a template.
pub const VIEWS: usize = 64;
pub const ENGRAVINGS: usize = 4;
pub const ENGRAVED_LETTERS: usize = 200;
pub const FONT_BYTES: u64 = 64 << 20;
/// In one slot.
pub const LAMPS: usize = 64;
pub const MAX_HITS: u32 = 128;
pub const SAMPLES: u32 = 65536;
pub const FRAMES: u32 = 10_000;

pub fn check_image_area(width: u64, height: u64) -> anyhow::Result<()> {
    anyhow::ensure!(width > 0 && height > 0, "the image has no pixels");
    anyhow::ensure!(
        width.saturating_mul(height) <= u64::from(IMAGE_SIDE).pow(2),
        "{width} × {height} pixels is past the limit of {IMAGE_SIDE} × {IMAGE_SIDE} in area"
    );
    Ok(())
}
