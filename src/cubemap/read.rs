//! Any map file to a [`Map`].

use std::{
    cell::Cell,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{Cube, Map, dds_file, ktx2_file, six_files};
use crate::{
    files,
    job::{self, Progress},
    limits,
    picture::{self, Image, read::Raw},
    preset::{ColorSpace, Layout},
};

pub fn extensions() -> Vec<&'static str> {
    [picture::read::EXTENSIONS, &["ktx2", "dds"]].concat()
}

/// What was recognised in a file.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// `None` for a container that holds a cube as such.
    pub layout: Option<Layout>,
    pub format: String,
    pub is_srgb: bool,
}

/// `watch` is told of each file before it is read.
pub fn read(
    path: &Path,
    chosen: Option<Layout>,
    space: ColorSpace,
    watch: &mut dyn FnMut(&Path),
    progress: &Progress,
) -> Result<(Map, Origin)> {
    watch(path);
    let named = || path.display().to_string();
    if path.is_dir() {
        return read_six(path, space, watch, progress);
    }
    let mut surfaces = match files::extension(path).as_str() {
        "dds" => job::catch_panic(|| dds_file::read(path)).with_context(named)?,
        "ktx2" => job::catch_panic(|| ktx2_file::read(path)).with_context(named)?,
        _ => {
            let is_face = Cell::new(false);
            let accept = |width, height| {
                is_face.set(Layout::resolve(chosen, width, height)? == Layout::Faces);
                ensure!(!is_face.get(), "one face of six");
                Ok(())
            };
            match picture::read::read(path, &accept, progress) {
                Err(_) if is_face.get() => return read_six(path, space, watch, progress),
                sheet => vec![sheet?],
            }
        }
    };
    let mut origin = origin_of(&surfaces[0], None, space);
    let linear = |raw: Raw| raw.into_linear(space, false, path, progress);
    if surfaces.len() == 6 {
        return Ok((cube_of(surfaces.into_iter().map(linear).collect()), origin));
    }
    let sheet = surfaces.swap_remove(0);
    let layout =
        Layout::resolve(chosen, sheet.image.width, sheet.image.height).with_context(named)?;
    ensure!(
        layout != Layout::Faces,
        "{}: it holds one square image, not a cube",
        path.display()
    );
    origin.layout = Some(layout);
    let is_exr_cube = sheet.is_exr_cube;
    let mut map = layout.split(linear(sheet));
    if is_exr_cube && layout == Layout::Vstrip {
        map.images_mut().swap(4, 5);
    }
    Ok((map, origin))
}

fn origin_of(raw: &Raw, layout: Option<Layout>, space: ColorSpace) -> Origin {
    let is_srgb = if space == ColorSpace::Auto {
        raw.is_srgb
    } else {
        space == ColorSpace::Srgb
    };
    Origin {
        layout,
        format: raw.format.clone(),
        is_srgb,
    }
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
    let paths: [PathBuf; 6] = six_files::find(path)
        .inspect_err(|_| watch(&files::folder_of(path)))
        .with_context(|| path.display().to_string())?;
    let (mut faces, mut origin) = (Vec::<Image>::new(), Origin::default());
    for (index, face) in paths.iter().enumerate() {
        watch(face);
        let accept = |width: usize, height: usize| {
            ensure!(
                width == height,
                "a face must be square, and this one is {width} × {height}"
            );
            limits::check_image_area(width as u64, height as u64)?;
            let first = faces.first().map_or(width, |first| first.width);
            ensure!(
                width == first,
                "this face is {width} pixels wide, but {} is {first}",
                files::name(&paths[0])
            );
            Ok(())
        };
        let raw = picture::read::read(face, &accept, &progress.part(index, 6))?;
        origin = origin_of(&raw, Some(Layout::Faces), space);
        faces.push(raw.into_linear(space, false, face, progress));
    }
    Ok((cube_of(faces), origin))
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
