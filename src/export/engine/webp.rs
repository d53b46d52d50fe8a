//! One picture as a WebP file.

use anyhow::{Result, anyhow};
use image::RgbaImage;
use webp_animation::{Encoder, EncoderOptions, EncodingConfig, EncodingType};

/// `quality` runs from 0 to 100. For a lossless file, it is how hard the encoder tries.
pub fn still_webp(
    picture: &RgbaImage,
    encoding_type: EncodingType,
    quality: f32,
) -> Result<Vec<u8>> {
    let fault = |error| anyhow!("the WebP encoder failed: {error:?}");
    let encoding_config = Some(EncodingConfig {
        encoding_type,
        quality,
        method: 5,
    });
    let options = EncoderOptions {
        encoding_config,
        ..EncoderOptions::default()
    };
    let mut encoder = Encoder::new_with_options(picture.dimensions(), options).map_err(fault)?;
    encoder.add_frame(picture, 0).map_err(fault)?;
    Ok(encoder.finalize(1).map_err(fault)?.to_vec())
}
