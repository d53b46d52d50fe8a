//! The files that a model names, such as its textures.

use std::path::{Path, PathBuf};

use crate::{files, geometry::file_material::Encoded, limits};

const IMAGE_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "webp", "tga", "bmp", "tif", "tiff", "gif",
];

/// Models often keep a path from the computer that they were made on, so a file is also sought by its name alone:
/// beside the model, and in a `textures` folder there. Nothing is taken from a path that is not relative.
pub fn find(folder: &Path, named: &str) -> PathBuf {
    let named = named.trim().replace('\\', "/");
    let name = named.rsplit('/').next().unwrap_or_default();
    let is_relative = !named.starts_with('/') && !named.contains(':');
    let as_named = folder.join(if is_relative { &named } else { name });
    let others = [folder.join(name), folder.join("textures").join(name)];
    others
        .into_iter()
        .find(|other| !as_named.is_file() && other.is_file())
        .unwrap_or(as_named)
}

/// `None` for a name that is not an image's, so that a model cannot have other files read or collected.
pub fn image_path(folder: &Path, named: &str) -> Option<PathBuf> {
    Some(find(folder, named))
        .filter(|path| IMAGE_EXTENSIONS.contains(&files::extension(path).as_str()))
}

/// An image that cannot be had becomes a note.
pub fn image(folder: &Path, named: &str, notes: &mut Vec<String>) -> Option<Encoded> {
    let name = files::name(&find(folder, named));
    let cause = match image_path(folder, named).map(|path| files::read(&path, limits::STONE_BYTES))
    {
        Some(Ok(bytes)) => {
            return Some(Encoded {
                name,
                bytes: bytes.into(),
            });
        }
        Some(Err(_)) => "is missing; put it beside the model",
        None => "is of a kind that is not read; save it as PNG or JPEG",
    };
    notes.push(format!("its texture `{name}` {cause}"));
    None
}
