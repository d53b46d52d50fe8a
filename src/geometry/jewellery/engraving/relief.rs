//! What is engraved, as a map of depths: a line of text, or an image.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};
use glam::{UVec2, Vec2, Vec3, Vec4, vec2};
use image::{GrayImage, Luma, imageops};
use resvg::{tiny_skia, usvg};
use skrifa::{
    MetadataProvider,
    instance::{LocationRef, Size},
    outline::OutlinePen,
};

use crate::{
    files,
    job::{Progress, catch_panic},
    limits,
    picture::{self, Image, color},
    preset::{ColorSpace, Engraving, Font},
};

/// The most texels of a text, and of an image's longer side. The mesh is divided about as finely.
const TEXT_SIZE: Vec2 = vec2(3072.0, 96.0);
const IMAGE_SIDE: f32 = 384.0;
/// The blur that slopes the walls of the cut, and the uncut border that it needs, in texels.
const BEVEL: f32 = 1.1;
const BORDER: u32 = 6;

pub struct Relief {
    /// From 0 at the surface to 255 on the floor.
    depths: GrayImage,
    /// For each corner of a texel, how many texels above it and to its left lie on a wall.
    walls_before: Vec<u32>,
}

impl Relief {
    /// `None` where there is nothing to cut. `watch` is told of each file before it is read.
    pub fn of(engraving: &Engraving, watch: &mut dyn FnMut(&Path)) -> Result<Option<Self>> {
        let ink = match (&engraving.image, &engraving.font) {
            (Some(path), _) => {
                watch(&path.0);
                Some(of_image(&path.0)?)
            }
            (None, Font::File(path)) => {
                watch(&path.0);
                let read = || of_text(&engraving.text, files::read(&path.0, limits::FONT_BYTES)?);
                catch_panic(read).with_context(|| path.0.display().to_string())?
            }
            (None, Font::Sans) => {
                of_text(&engraving.text, epaint_default_fonts::UBUNTU_LIGHT.into())?
            }
            (None, Font::Mono) => {
                of_text(&engraving.text, epaint_default_fonts::HACK_REGULAR.into())?
            }
        };
        Ok(ink.map(Self::new))
    }

    fn new(ink: GrayImage) -> Self {
        let mut framed = GrayImage::new(ink.width() + 2 * BORDER, ink.height() + 2 * BORDER);
        imageops::replace(&mut framed, &ink, BORDER.into(), BORDER.into());
        let depths = imageops::blur(&framed, BEVEL);
        let row = depths.width() as usize + 1;
        let mut walls_before = vec![0; row * (depths.height() as usize + 1)];
        for (x, y, Luma([depth])) in depths.enumerate_pixels() {
            let at = (y as usize + 1) * row + x as usize + 1;
            let own = u32::from((16..240).contains(depth));
            walls_before[at] =
                own + walls_before[at - 1] + walls_before[at - row] - walls_before[at - row - 1];
        }
        Self {
            depths,
            walls_before,
        }
    }

    pub fn size(&self) -> Vec2 {
        UVec2::from(self.depths.dimensions()).as_vec2()
    }

    /// Without its border.
    pub(super) fn ink_size(&self) -> Vec2 {
        self.size() - 2.0 * BORDER as f32
    }

    /// From 0 to 1. Places are in texels from its top left corner.
    pub fn depth_at(&self, place: Vec2) -> f32 {
        let texel = |x: isize, y: isize| {
            Vec4::splat(
                self.depths
                    .get_pixel_checked(x as u32, y as u32)
                    .map_or(0.0, |depth| depth[0].into()),
            )
        };
        picture::bilinear(place.clamp(Vec2::ZERO, self.size()), texel).x / 255.0
    }

    /// How the depth grows with each texel to the right, and up.
    pub fn slope_at(&self, place: Vec2) -> Vec2 {
        let change =
            |step: Vec2| self.depth_at(place + 0.5 * step) - self.depth_at(place - 0.5 * step);
        vec2(change(Vec2::X), change(Vec2::NEG_Y))
    }

    pub(super) fn has_wall_near(&self, place: Vec2, reach: f32) -> bool {
        let corner = |place: Vec2| place.clamp(Vec2::ZERO, self.size()).as_usizevec2();
        let (low, high) = (corner(place - reach), corner(place + reach + 1.0));
        let before =
            |x: usize, y: usize| self.walls_before[y * (self.depths.width() as usize + 1) + x];
        before(high.x, high.y) + before(low.x, low.y)
            > before(low.x, high.y) + before(high.x, low.y)
    }
}

struct Pen {
    path: tiny_skia::PathBuilder,
    origin: Vec2,
}

impl Pen {
    /// A font's Y points up.
    fn at(&self, x: f32, y: f32) -> Vec2 {
        vec2(self.origin.x + x, -self.origin.y - y)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, by_x: f32, by_y: f32, x: f32, y: f32) {
        let (by, to) = (self.at(by_x, by_y), self.at(x, y));
        self.path.quad_to(by.x, by.y, to.x, to.y);
    }

    fn curve_to(
        &mut self,
        first_x: f32,
        first_y: f32,
        second_x: f32,
        second_y: f32,
        x: f32,
        y: f32,
    ) {
        let (first, second, to) = (
            self.at(first_x, first_y),
            self.at(second_x, second_y),
            self.at(x, y),
        );
        self.path
            .cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

/// The text is shaped, so that a script font joins its letters.
fn of_text(text: &str, font: Vec<u8>) -> Result<Option<GrayImage>> {
    const NO_FONT: &str = "it is not a TrueType or OpenType font";
    let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(font);
    let outlines = skrifa::FontRef::from_index((*bytes).as_ref(), 0)
        .ok()
        .context(NO_FONT)?
        .outline_glyphs();
    let font =
        harfrust::Font::new(harfrust::font::Blob::from(bytes.clone()), 0).context(NO_FONT)?;
    let text = text.replace(char::is_control, " ");
    let mut line = harfrust::Buffer::new();
    line.push_str(&text);
    line.guess_segment_properties();
    harfrust::shape(
        &harfrust::ShaperFont::new(&font),
        &mut line,
        harfrust::ShapeOptions::new(),
    )
    .map_err(|error| anyhow!("{error}"))?;

    let mut pen = Pen {
        path: tiny_skia::PathBuilder::new(),
        origin: Vec2::ZERO,
    };
    let mut advance = 0.0;
    for (glyph, position) in line.glyph_infos().iter().zip(line.glyph_positions()) {
        let outline = outlines
            .get(glyph.glyph_id.into())
            .filter(|_| glyph.glyph_id != 0)
            .with_context(|| {
                let letter: String = text
                    .get(glyph.cluster as usize..)
                    .unwrap_or_default()
                    .chars()
                    .take(1)
                    .collect();
                format!("the engraving's font has no `{letter}`; choose a font that has")
            })?;
        pen.origin = vec2(advance + position.x_offset as f32, position.y_offset as f32);
        outline
            .draw((Size::unscaled(), LocationRef::default()), &mut pen)
            .map_err(|error| anyhow!("{error}"))?;
        advance += position.x_advance as f32;
    }
    let Some(path) = pen.path.finish() else {
        return Ok(None);
    };
    let bounds = path.bounds();
    let scale = (TEXT_SIZE / vec2(bounds.width(), bounds.height())).min_element();
    let size = (scale * vec2(bounds.width(), bounds.height()))
        .ceil()
        .as_uvec2();
    let mut ink = tiny_skia::Mask::new(size.x, size.y).context(NO_FONT)?;
    let transform = tiny_skia::Transform::from_translate(-bounds.left(), -bounds.top())
        .post_scale(scale, scale);
    ink.fill_path(&path, tiny_skia::FillRule::Winding, true, transform);
    Ok(GrayImage::from_raw(size.x, size.y, ink.data().into()))
}

/// What is dark on white paper is cut. A light mark on a clear background is cut as it stands.
fn of_image(path: &Path) -> Result<GrayImage> {
    let picture = if files::extension(path) == "svg" {
        of_svg(path).with_context(|| path.display().to_string())?
    } else {
        let progress = Progress::default();
        picture::read::read(path, &|_, _| Ok(()), &progress)?.into_linear(
            ColorSpace::Auto,
            true,
            path,
            &progress,
        )
    };
    let darkness = |pixel: &Vec4| {
        pixel.w
            * (1.0 - color::encode(color::luminance(pixel.truncate() / pixel.w.max(1e-6)).min(1.0)))
    };
    let is_dark = picture.is_opaque() || picture.pixels.iter().any(|pixel| darkness(pixel) > 0.5);
    let ink = picture
        .pixels
        .iter()
        .map(|pixel| color::to_byte(if is_dark { darkness(pixel) } else { pixel.w }));
    let ink = GrayImage::from_raw(picture.width as u32, picture.height as u32, ink.collect())
        .expect("a byte a pixel");

    let inked = ink
        .enumerate_pixels()
        .filter(|(.., ink)| ink[0] > 24)
        .map(|(x, y, _)| UVec2::new(x, y));
    let (low, high) = inked.fold((UVec2::MAX, UVec2::ZERO), |(low, high), at| {
        (low.min(at), high.max(at + 1))
    });
    ensure!(
        low.x < high.x,
        "{}: the image is blank, so there is nothing to engrave",
        path.display()
    );
    let size = high - low;
    let fitted = (size.as_vec2() * IMAGE_SIDE / size.max_element() as f32)
        .ceil()
        .as_uvec2();
    Ok(imageops::resize(
        &*imageops::crop_imm(&ink, low.x, low.y, size.x, size.y),
        fitted.x,
        fitted.y,
        imageops::Triangle,
    ))
}

fn of_svg(path: &Path) -> Result<Image> {
    let mut resolvers = usvg::Resolvers::default();
    // Only the file that was chosen is read, and none that it names.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_data(
        &files::read(path, limits::FONT_BYTES)?,
        &usvg::Options::default(),
        &resolvers,
    )?;
    let size = vec2(tree.size().width(), tree.size().height());
    let scale = 3.0 * IMAGE_SIDE / size.max_element();
    let pixels = (size * scale).ceil().as_uvec2();
    let mut drawn =
        tiny_skia::Pixmap::new(pixels.x, pixels.y).context("the drawing has no size")?;
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(scale, scale),
        &mut drawn.as_mut(),
    );
    let encoded = image::RgbaImage::from_raw(pixels.x, pixels.y, drawn.take_demultiplied());
    Ok(Image::from_srgb8(&encoded.expect("four bytes a pixel")))
}

impl Relief {
    /// As glTF reads one. `steepness` is the depth of the floor, in texels.
    pub fn normal_map(&self, steepness: f32) -> image::RgbaImage {
        self.map(|place| 0.5 + 0.5 * (steepness * self.slope_at(place)).extend(1.0).normalize())
    }

    pub fn occlusion_map(&self, darkness: f32) -> image::RgbaImage {
        self.map(|place| Vec3::splat(1.0 - darkness * self.depth_at(place)))
    }

    fn map(&self, texel: impl Fn(Vec2) -> Vec3) -> image::RgbaImage {
        let (width, height) = self.depths.dimensions();
        image::RgbaImage::from_fn(width, height, |x, y| {
            image::Rgba(
                texel(UVec2::new(x, y).as_vec2() + 0.5)
                    .extend(1.0)
                    .to_array()
                    .map(color::to_byte),
            )
        })
    }
}
