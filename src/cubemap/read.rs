//! Any map file to a [`Map`].

use std::{
    cell::Cell,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use exr::meta::attribute::EnvironmentMap;

use super::{
    CONTAINER_EXTENSIONS, Cube, Map, dds_file, ktx1_file, ktx2_file, order, partial_panorama::Crop,
    six_files,
};
use crate::preset::table::Keyword;
use crate::{
    files,
    job::Progress,
    limits,
    picture::{self, Image, fault, raw::Raw, stored::Accept},
    preset::{ColorSpace, CubeFace, FaceOrder, Layout},
};

pub fn extensions() -> Vec<&'static str> {
    [picture::read::EXTENSIONS, CONTAINER_EXTENSIONS].concat()
}

/// What was recognised in a file.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// `None` for a container that holds a cube as such.
    pub layout: Option<Layout>,
    pub format: String,
    /// What the file says of its colours, in a word or two.
    pub color: &'static str,
}

impl Origin {
    fn of(raw: &Raw, layout: Option<Layout>) -> Self {
        Self {
            layout,
            format: raw.format.clone(),
            color: raw.color_label(),
        }
    }
}

/// `watch` is told of each file before it is read.
pub fn read(
    path: &Path,
    chosen: Option<Layout>,
    order: FaceOrder,
    space: ColorSpace,
    watch: &mut dyn FnMut(&Path),
    progress: &Progress,
) -> Result<(Map, Origin)> {
    watch(path);
    let crop =
        Crop::of_file(path).filter(|_| chosen.is_none_or(|layout| layout == Layout::Equirect));
    let (mut map, origin) = if let Some(crop) = crop {
        read_partial(path, crop, space, progress)?
    } else if path.is_dir() || is_one_face(path, chosen)? {
        read_six(path, space, watch, progress)?
    } else {
        read_one(path, chosen, space, progress)?
    };
    if order == FaceOrder::BySeams
        && let Map::Cube(cube) = &mut map
        && let Some(layout) = origin.layout
        && let Some(change) = order::mend(cube, layout)
    {
        progress.notice(format!(
            "{}: the seams join far better in another order, so it was read with {change}; \
            to keep the stated order, choose the layout \"{}\" (--from-layout {})",
            path.display(),
            layout.label(),
            layout.keyword()
        ));
    }
    Ok((map, origin))
}

/// The six faces of a container, or the one image of any other file, whose size `accept` then sees.
fn surfaces(path: &Path, accept: Accept, progress: &Progress) -> Result<Vec<Raw>> {
    let name = || path.display().to_string();
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| {
            file.take(ktx2_file::SIGNATURE.len() as u64)
                .read_to_end(&mut start)
        })
        .with_context(name)?;
    let read = match &start[..] {
        ktx1_file::SIGNATURE => ktx1_file::read,
        ktx2_file::SIGNATURE => ktx2_file::read,
        _ if start.starts_with(dds_file::SIGNATURE) => dds_file::read,
        _ => return Ok(vec![picture::read::read(path, accept, progress)?]),
    };
    fault::guarded(|| read(path, accept)).with_context(name)
}

/// The width and height of a file's one image, from its header. `None` for a container's cube.
fn flat_size(path: &Path) -> Result<Option<(usize, usize)>> {
    let size = Cell::new(None);
    let stop = |width, height| {
        size.set(Some((width, height)));
        bail!("the size is enough")
    };
    match surfaces(path, &stop, &Progress::default()) {
        Err(error) if size.get().is_none() => Err(error),
        _ => Ok(size.get()),
    }
}

fn is_one_face(path: &Path, chosen: Option<Layout>) -> Result<bool> {
    let Some((width, height)) = flat_size(path)? else {
        return Ok(false);
    };
    // A side of half height has a panorama's shape, but five others beside it, of which the top is square.
    if width == 2 * height && chosen.is_none_or(|layout| layout == Layout::Faces) {
        let top = six_files::find(path).and_then(|paths| flat_size(&paths[CubeFace::Py as usize]));
        if top.is_ok_and(|size| size.is_some_and(|(width, height)| width == height)) {
            return Ok(true);
        }
    }
    let layout = Layout::resolve(chosen, width, height);
    Ok(layout.with_context(|| path.display().to_string())? == Layout::Faces)
}

fn read_one(
    path: &Path,
    chosen: Option<Layout>,
    space: ColorSpace,
    progress: &Progress,
) -> Result<(Map, Origin)> {
    let linear = |raw: Raw| raw.into_linear(space, false, path, progress);
    let mut surfaces = surfaces(path, &|_, _| Ok(()), progress)?;
    if surfaces.len() == 6 {
        let origin = Origin::of(&surfaces[0], None);
        return Ok((cube_of(surfaces.into_iter().map(linear).collect()), origin));
    }
    let sheet = surfaces.swap_remove(0);
    let layout = Layout::resolve(chosen, sheet.image.width, sheet.image.height)?;
    let origin = Origin::of(&sheet, Some(layout));
    let envmap = sheet.envmap;
    let mut sheet = linear(sheet);
    if layout == Layout::Hcross && chosen.is_none() && order::center_cross(&mut sheet) {
        progress.notice(format!(
            "{}: the cross has its top and bottom in an unusual column, which was read as the front; \
            to read it as it lies, choose the layout \"{}\" (--from-layout hcross)",
            path.display(),
            layout.label()
        ));
    }
    let mut map = layout.split(sheet);
    // OpenEXR's cube space is right-handed, and its panorama has +Z in the middle where ours has +X.
    match (envmap, &mut map) {
        (Some(EnvironmentMap::Cube), Map::Cube(cube)) if layout == Layout::Vstrip => {
            cube.0.swap(CubeFace::Pz as usize, CubeFace::Nz as usize);
        }
        (Some(EnvironmentMap::LatitudeLongitude), Map::Panorama(image)) => {
            image.roll_right(image.width / 4)
        }
        _ => {}
    }
    Ok((map, origin))
}

fn read_partial(
    path: &Path,
    crop: Crop,
    space: ColorSpace,
    progress: &Progress,
) -> Result<(Map, Origin)> {
    let accept = |width, height| crop.whole_size(width, height).map(drop);
    let raw = picture::read::read(path, &accept, progress)?;
    let origin = Origin::of(&raw, Some(Layout::Equirect));
    let whole = crop.completed(&raw.into_linear(space, false, path, progress))?;
    let span = crop.span_deg();
    progress.notice(format!(
        "{}: the panorama covers {:.0}° by {:.0}°, so the rest was filled in from its edges",
        path.display(),
        span.x,
        span.y
    ));
    Ok((Map::Panorama(whole), origin))
}

fn cube_of(faces: Vec<Image>) -> Map {
    Map::Cube(Cube(faces.try_into().expect("six faces")))
}

fn read_six(
    path: &Path,
    space: ColorSpace,
    watch: &mut dyn FnMut(&Path),
    progress: &Progress,
) -> Result<(Map, Origin)> {
    let paths = six_files::find(path)
        .inspect_err(|_| watch(&files::folder_of(path)))
        .with_context(|| path.display().to_string())?;
    paths.iter().for_each(|face| watch(face));
    let size = common_size(&paths)?;
    let mut faces = Vec::new();
    let mut origin = Origin::default();
    for (index, face) in paths.iter().enumerate() {
        let raw = surfaces(face, &|_, _| Ok(()), &progress.part(index, 6))?.swap_remove(0);
        origin = Origin::of(&raw, Some(Layout::Faces));
        faces.push(filled(raw.into_linear(space, false, face, progress), size));
    }
    Ok((cube_of(faces), origin))
}

/// The edge of the largest face. Checks all six headers before any file is decoded.
fn common_size(paths: &[PathBuf; 6]) -> Result<usize> {
    let mut sizes = Vec::new();
    for (path, face) in paths.iter().zip(CubeFace::ALL) {
        let name = path.display();
        let (width, height) = flat_size(path)?
            .with_context(|| format!("{name}: it holds a whole cube, not a face"))?;
        let is_side = !matches!(face, CubeFace::Py | CubeFace::Ny);
        ensure!(
            width == height || (is_side && width == 2 * height),
            "{name}: a face must be square, or a side of half height, and this one is {width} × {height}"
        );
        sizes.push((width, height));
    }
    let widest = (0..6).max_by_key(|&face| sizes[face].0).unwrap_or_default();
    let size = sizes[widest].0;
    // What we add must not cost more than one image may.
    let enlarged = sizes
        .iter()
        .filter(|own| **own != (size, size))
        .count()
        .max(1);
    limits::check_image_area(size as u64, (size * enlarged) as u64).with_context(|| {
        format!(
            "{}: the other faces cannot be made this large",
            paths[widest].display()
        )
    })?;
    Ok(size)
}

/// A face at the cube's size. A side of half height is the upper half, and its last row runs on down, as in Source.
fn filled(mut face: Image, size: usize) -> Image {
    if face.height < face.width {
        face = Image::from_fn(face.width, face.width, |x, y| {
            face.at(x, y.min(face.height - 1))
        });
    }
    if face.width == size {
        face
    } else {
        face.resized(size)
    }
}

/// A square image that replaces one face.
pub fn read_face(path: &Path, space: ColorSpace, progress: &Progress) -> Result<Image> {
    let accept = |width, height| {
        ensure!(
            width == height,
            "a face must be square, and this image is {width} × {height}"
        );
        Ok(())
    };
    Ok(picture::read::read(path, &accept, progress)?.into_linear(space, false, path, progress))
}
