//! All the pictures of a set on one sheet, with their places in TexturePacker's JSON hash, which most engines read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{UVec2, uvec2};
use image::{GenericImage, RgbaImage};
use serde_json::{Map, json};

use crate::{
    files::{self, Batch},
    limits,
    picture::write::{self, Format},
};

/// Clear pixels between the pictures, so that filtering does not mix neighbours.
const PADDING: u32 = 2;

pub fn paths(path: &Path) -> [PathBuf; 2] {
    [path.into(), path.with_extension("json")]
}

/// The pictures are read back from their files. Each is known by its path from `root`, without its extension.
pub fn add(
    batch: &mut Batch,
    path: &Path,
    pictures: &[(PathBuf, UVec2)],
    root: &Path,
) -> Result<()> {
    let mut pictures: Vec<_> = pictures.iter().collect();
    pictures.sort_by_key(|(_, size)| std::cmp::Reverse(size.y));
    let area: f32 = pictures
        .iter()
        .map(|(_, size)| (size + PADDING).as_vec2().element_product())
        .sum();
    let cell = pictures
        .iter()
        .map(|(_, size)| size.x + PADDING)
        .max()
        .unwrap_or(1);
    let width = (area.sqrt().ceil() as u32).next_multiple_of(cell) + PADDING;

    let (mut next, mut height) = (UVec2::splat(PADDING), PADDING);
    let mut corners = Vec::new();
    for (_, size) in &pictures {
        if next.x + size.x + PADDING > width {
            next = uvec2(PADDING, height);
        }
        corners.push(next);
        height = height.max(next.y + size.y + PADDING);
        next.x += size.x + PADDING;
    }
    ensure!(
        width.max(height) <= limits::IMAGE_SIDE,
        "{}: an atlas of {width} × {height} is past the limit of {} pixels a side",
        path.display(),
        limits::IMAGE_SIDE
    );

    let mut sheet = RgbaImage::new(width, height);
    let mut frames = Map::new();
    for ((file, size), corner) in pictures.into_iter().zip(corners) {
        let picture = image::open(file).with_context(|| file.display().to_string())?;
        sheet.copy_from(&picture.into_rgba8(), corner.x, corner.y)?;
        let name = file.strip_prefix(root).unwrap_or(file).with_extension("");
        let frame = json!({
            "frame": { "x": corner.x, "y": corner.y, "w": size.x, "h": size.y },
            "rotated": false,
            "trimmed": false,
            "spriteSourceSize": { "x": 0, "y": 0, "w": size.x, "h": size.y },
            "sourceSize": { "w": size.x, "h": size.y },
        });
        frames.insert(name.to_string_lossy().replace('\\', "/"), frame);
    }
    let meta = json!({ "app": "Glisten", "image": files::name(path), "format": "RGBA8888", "size": { "w": width, "h": height }, "scale": "1" });
    batch.add(path, |out| write::encoded(sheet, Format::Png, true, out))?;
    batch.add_bytes(
        &paths(path)[1],
        &serde_json::to_vec_pretty(&json!({ "frames": frames, "meta": meta }))?,
    )
}
