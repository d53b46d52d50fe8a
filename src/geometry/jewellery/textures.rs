//! A piece's textures, decoded and packed onto one sheet, so that the tracer needs one binding for all of them.

use std::{io::Cursor, sync::Arc};

use glam::{UVec2, Vec2, Vec3, Vec4, uvec2};
use image::{GenericImage, GenericImageView, ImageFormat, ImageReader, Rgba, RgbaImage, imageops};

use crate::{
    geometry::file_material::{Encoded, FileImage, FileImages, SpecGloss, TextureMap},
    job::catch_panic,
    limits,
    picture::color::{decode, encode, to_byte},
};

#[derive(Default)]
pub struct Textures {
    /// The bytes are as the files had them: sRGB in a colour map, and plain numbers in the others.
    pub sheet: RgbaImage,
    /// By the image's place in the file. It is `None` for one that could not be decoded.
    images: Vec<Option<Packed>>,
}

pub struct Packed {
    pub origin: UVec2,
    pub size: UVec2,
    /// The file's own PNG or JPEG, if the sheet holds just that, for exports to pass on.
    original: Option<Arc<[u8]>>,
}

impl Textures {
    pub fn new(listed: &FileImages, notes: &mut Vec<String>) -> Self {
        Self::within(listed, limits::TEXTURE_SHEET.into(), notes)
    }

    pub(super) fn within(listed: &FileImages, most: UVec2, notes: &mut Vec<String>) -> Self {
        // The sizes come from the headers, so that only one image at a time is ever held at its full size.
        let full_sizes: Vec<_> = listed.0.iter().map(|(_, image)| size_of(image)).collect();
        let mut longest_side = most.y;
        let (sizes, origins) = loop {
            let shrink = |size: &UVec2| {
                (size.as_vec2() * (longest_side as f32 / size.max_element() as f32).min(1.0))
                    .ceil()
                    .as_uvec2()
            };
            let sizes: Vec<_> = full_sizes
                .iter()
                .map(|size| shrink(size).min(UVec2::splat(longest_side)))
                .collect();
            match shelved(&sizes, most) {
                Some(origins) => break (sizes, origins),
                None if longest_side > 1 => longest_side /= 2,
                None => return Self::default(),
            }
        };
        if sizes != full_sizes {
            notes.push(format!(
                "its textures are past the limit of {} MiB, and are scaled down to at most {longest_side} pixels a side",
                (4 * most.element_product()) >> 20
            ));
        }
        let extent = origins
            .iter()
            .zip(&sizes)
            .map(|(origin, size)| origin + size)
            .fold(UVec2::ZERO, UVec2::max);
        let mut sheet = RgbaImage::new(extent.x, extent.y);
        let mut pack = |index: usize| {
            let (image, origin, size) = (&listed.0[index].1, origins[index], sizes[index]);
            sheet
                .copy_from(&pixels_of(image, size, notes)?, origin.x, origin.y)
                .ok()?;
            let is_portable = |bytes: &[u8]| {
                matches!(
                    image::guess_format(bytes),
                    Ok(ImageFormat::Png | ImageFormat::Jpeg)
                )
            };
            let original = match image {
                FileImage::Plain(Encoded { bytes, .. })
                    if size == full_sizes[index] && is_portable(bytes) =>
                {
                    Some(bytes.clone())
                }
                _ => None,
            };
            Some(Packed {
                origin,
                size,
                original,
            })
        };
        let images = (0..sizes.len()).map(&mut pack).collect();
        Self { sheet, images }
    }

    pub fn packed(&self, map: &TextureMap) -> Option<&Packed> {
        self.images.get(map.image)?.as_ref()
    }

    /// The nearest texel's numbers, from 0 to 1.
    pub fn texel(&self, map: &TextureMap, uv: Vec2) -> Option<Vec4> {
        let Packed { origin, size, .. } = self.packed(map)?;
        let at = origin + (map.place(uv) * size.as_vec2()).as_uvec2().min(size - 1);
        Some(numbers(self.sheet.get_pixel(at.x, at.y)))
    }

    /// Some programs store a bump map of heights where others store a normal map, which is mostly blue.
    pub fn is_normal_map(&self, map: &TextureMap) -> bool {
        const SIDE: u32 = 8;
        let whole = TextureMap::repeating(map.image, glam::Affine2::IDENTITY);
        let places = (0..SIDE * SIDE)
            .map(|index| (uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32);
        let sum: Vec4 = places.filter_map(|uv| self.texel(&whole, uv)).sum();
        sum.z > 1.1 * sum.x.midpoint(sum.y)
    }

    /// As a PNG or a JPEG file.
    pub fn file(&self, map: &TextureMap) -> Option<Vec<u8>> {
        let Packed {
            origin,
            size,
            original,
        } = self.packed(map)?;
        if let Some(original) = original {
            return Some(original.to_vec());
        }
        let mut png = Cursor::new(Vec::new());
        let pixels = self
            .sheet
            .view(origin.x, origin.y, size.x, size.y)
            .to_image();
        pixels.write_to(&mut png, ImageFormat::Png).ok()?;
        Some(png.into_inner())
    }
}

/// Where each image goes when they are laid in rows, the tallest first. `None` if they do not fit.
fn shelved(sizes: &[UVec2], most: UVec2) -> Option<Vec<UVec2>> {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|index| std::cmp::Reverse(sizes[*index].y));
    let mut origins = vec![UVec2::ZERO; sizes.len()];
    let (mut next, mut bottom) = (UVec2::ZERO, 0);
    for index in order {
        if next.x + sizes[index].x > most.x {
            next = uvec2(0, bottom);
        }
        origins[index] = next;
        bottom = bottom.max(next.y + sizes[index].y);
        next.x += sizes[index].x;
    }
    (bottom <= most.y).then_some(origins)
}

fn reader(file: &Encoded) -> ImageReader<Cursor<&[u8]>> {
    // TGA is the one format with no signature.
    let format = image::guess_format(&file.bytes).unwrap_or(ImageFormat::Tga);
    ImageReader::with_format(Cursor::new(&file.bytes), format)
}

fn size_of(image: &FileImage) -> UVec2 {
    let files = match image {
        FileImage::Plain(file) => [Some(file), None],
        FileImage::MetalRough(greys) => greys.each_ref().map(Option::as_ref),
        FileImage::SpecGloss {
            diffuse, specular, ..
        } => [diffuse.as_ref(), Some(specular)],
    };
    let size = |file| {
        catch_panic(|| Ok(reader(file).into_dimensions()?))
            .ok()
            .map(UVec2::from)
    };
    files
        .into_iter()
        .flatten()
        .filter_map(size)
        .fold(UVec2::ONE, UVec2::max)
}

fn numbers(texel: &Rgba<u8>) -> Vec4 {
    Vec4::from(texel.0.map(f32::from)) / 255.0
}

fn pixels_of(image: &FileImage, size: UVec2, notes: &mut Vec<String>) -> Option<RgbaImage> {
    let mut decoded = |file: &Encoded| match catch_panic(|| Ok(reader(file).decode()?.into_rgba8()))
    {
        Ok(pixels) if UVec2::from(pixels.dimensions()) == size => Some(pixels),
        Ok(pixels) => Some(imageops::resize(
            &pixels,
            size.x,
            size.y,
            imageops::Triangle,
        )),
        Err(_) => {
            notes.push(format!("its texture `{}` is damaged, too large, or of a kind that is not read; save it as PNG or JPEG", file.name));
            None
        }
    };
    let combined = |images: [Option<RgbaImage>; 2], combine: &dyn Fn([Vec4; 2]) -> Vec4| {
        RgbaImage::from_fn(size.x, size.y, |x, y| {
            let texels = images.each_ref().map(|image| {
                image
                    .as_ref()
                    .map_or(Vec4::ONE, |image| numbers(image.get_pixel(x, y)))
            });
            Rgba(combine(texels).to_array().map(to_byte))
        })
    };
    Some(match image {
        FileImage::Plain(file) => decoded(file)?,
        FileImage::MetalRough(greys) => {
            let greys = greys.each_ref().map(|grey| decoded(grey.as_ref()?));
            combined(greys, &|[roughness, metalness]| {
                Vec4::new(1.0, roughness.y, metalness.z, 1.0)
            })
        }
        FileImage::SpecGloss {
            factors,
            diffuse,
            specular,
            is_color,
        } => {
            let images = [
                diffuse.as_ref().and_then(&mut decoded),
                Some(decoded(specular)?),
            ];
            combined(images, &|[diffuse, specular]| {
                let linear = |texel: Vec4| Vec3::map(texel.truncate(), decode);
                let (color, metallic, roughness) = SpecGloss {
                    diffuse: factors.diffuse * linear(diffuse),
                    specular: factors.specular * linear(specular),
                    glossiness: factors.glossiness * specular.w,
                }
                .to_metal_rough();
                if *is_color {
                    color.map(encode).extend(diffuse.w)
                } else {
                    Vec4::new(1.0, roughness, metallic, 1.0)
                }
            })
        }
    })
}
