//! H.264 in an MP4, as browsers and phones play it: 4:2:0, with BT.709's matrix and limited range,
//! and with the sRGB curve that the pixels have.

use std::io::Write;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec3, vec3};
use image::RgbaImage;
use muxide::api::{MuxerBuilder, VideoCodec};
use openh264::{
    OpenH264API,
    encoder::{
        BitRate, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange,
        RateControlMode, TransferCharacteristics, VuiConfig,
    },
    formats::YUVBuffer,
};

use crate::picture::color::luminance;

/// The same in every frame, so that the picture does not pulse.
const QUANTISER: u8 = 17;
/// With a fixed quantiser, this only picks the level that the file states.
const BITS_A_PIXEL: f32 = 0.4;
const MOST_BITS_A_SECOND: f32 = 100e6;
/// Players and editors can seek only to a keyframe.
const KEYFRAME_INTERVAL_S: f32 = 1.0;
/// The encoder's limits.
const SHORTEST_SIDE: u32 = 16;
const LARGEST: UVec2 = UVec2::new(3840, 2160);

pub fn check_size(size: UVec2) -> Result<()> {
    let UVec2 {
        x: width,
        y: height,
    } = size;
    ensure!(
        size.min_element() >= SHORTEST_SIDE
            && size.max_element() <= LARGEST.x
            && size.min_element() <= LARGEST.y,
        "{width} × {height} is past an MP4's limits of {SHORTEST_SIDE} pixels a side, and {} × {} either way up",
        LARGEST.x,
        LARGEST.y
    );
    let even = size + size % 2;
    ensure!(
        even == size,
        "an MP4's sides are even, so {width} × {height} cannot be; take {} × {}",
        even.x,
        even.y
    );
    Ok(())
}

pub fn write(
    images: impl Iterator<Item = Result<RgbaImage>>,
    size: UVec2,
    frames_a_second: f32,
    out: impl Write,
) -> Result<()> {
    let bits_a_second = BITS_A_PIXEL * size.element_product() as f32 * frames_a_second.max(1.0);
    let frames_between_keys = (KEYFRAME_INTERVAL_S * frames_a_second).ceil() as u32;
    let config = EncoderConfig::new()
        .qp(QpRange::new(QUANTISER, QUANTISER))
        .bitrate(BitRate::from_bps(
            bits_a_second.min(MOST_BITS_A_SECOND) as u32
        ))
        .max_frame_rate(FrameRate::from_hz(frames_a_second))
        // The other modes print a warning unless they may drop frames.
        .rate_control_mode(RateControlMode::Bufferbased)
        .skip_frames(false)
        .scene_change_detect(false)
        .adaptive_quantization(false)
        .background_detection(false)
        .num_threads(1)
        .intra_frame_period(IntraFramePeriod::from_num_frames(frames_between_keys))
        .vui(VuiConfig::bt709().transfer_characteristics(TransferCharacteristics::Srgb));
    let mut encoder = Encoder::with_api_config(OpenH264API::from_source(), config)?;
    let mut muxer = MuxerBuilder::new(out)
        .video(VideoCodec::H264, size.x, size.y, frames_a_second.into())
        .with_fast_start(true)
        .build()?;
    for (image, index) in images.zip(0u32..) {
        let coded = encoder.encode(&to_yuv(&image?))?;
        let time_s = f64::from(index) / f64::from(frames_a_second);
        muxer.write_video(
            time_s,
            &coded.to_vec(),
            coded.frame_type() == FrameType::IDR,
        )?;
    }
    Ok(muxer.finish()?)
}

/// Over black. The encoder's own conversion is BT.601's, which would shift every colour.
fn to_yuv(image: &RgbaImage) -> YUVBuffer {
    let (width, height) = image.dimensions();
    let color = |x: u32, y: u32| {
        let [r, g, b, alpha] = image.get_pixel(x, y).0.map(|byte| f32::from(byte) / 255.0);
        vec3(r, g, b) * alpha
    };
    // Chroma lies between two rows, and on the even columns.
    let pooled = |(x, y): (u32, u32)| {
        let columns = [x.saturating_sub(1), x, x, x + 1];
        columns
            .map(|x| color(x, y) + color(x, y + 1))
            .into_iter()
            .sum::<Vec3>()
            / 8.0
    };
    let grid = |step| {
        (0..height)
            .step_by(step)
            .flat_map(move |y| (0..width).step_by(step).map(move |x| (x, y)))
    };
    let mut planes: Vec<_> = grid(1)
        .map(|(x, y)| (16.5 + 219.0 * luminance(color(x, y))) as u8)
        .collect();
    for primary in [Vec3::Z, Vec3::X] {
        let chroma =
            |color: Vec3| (color.dot(primary) - luminance(color)) / (1.0 - luminance(primary));
        planes.extend(
            grid(2)
                .map(pooled)
                .map(|color| (128.5 + 112.0 * chroma(color)) as u8),
        );
    }
    YUVBuffer::from_vec(planes, width as usize, height as usize)
}
