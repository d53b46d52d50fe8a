//! Reading with a limit, names and paths, and the one writer.

mod batch;

use std::{
    fs::{self, File},
    io::Read,
    path::{Component, Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Result, ensure};

pub use self::batch::{Batch, exit_cleanly, write};

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    ensure!(
        length <= limit,
        "the file is past the limit of {} MiB",
        limit >> 20
    );
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// UTF-8, or what a byte-order mark says. Other bytes become replacement characters.
pub fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// A user's text as part of a file name that is safe on every system, and inside any quotes.
pub fn safe_stem(text: &str) -> String {
    safe_stem_within(text, 32)
}

pub fn safe_stem_within(text: &str, most_letters: usize) -> String {
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words
        .join("-")
        .to_lowercase()
        .chars()
        .take(most_letters)
        .collect();
    let is_device = matches!(
        stem.trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    if stem.is_empty() || is_device {
        format!("untitled{stem}")
    } else {
        stem
    }
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// `sky.png` and `px` give `sky_px.png`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!(
        "{}_{suffix}.{}",
        stem(path),
        path.extension().unwrap_or_default().display()
    ))
}

/// The folder that holds `path`, absolute and with links resolved.
pub fn folder_of(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    resolve(absolute.parent().unwrap_or(&absolute))
}

/// Where a path leads once its missing folders are made: absolute, with no link and no `..`.
pub fn resolve(path: &Path) -> PathBuf {
    /// As many as Linux follows. A ring of links is left for whoever opens it to report.
    const MOST_LINKS: u32 = 40;

    fn follow(mut place: PathBuf, path: &Path, links_left: &mut u32) -> PathBuf {
        for part in path.components() {
            if part == Component::ParentDir {
                place.pop();
                continue;
            }
            place.push(part);
            if let (Ok(target), 1..) = (fs::read_link(&place), *links_left) {
                *links_left -= 1;
                place.pop();
                place = follow(place, &target, links_left);
            }
        }
        place.components().collect()
    }

    dunce::canonicalize(path).unwrap_or_else(|_| {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        follow(PathBuf::new(), &absolute, &mut { MOST_LINKS })
    })
}

/// Changes when a file does. `None` while it is missing.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
