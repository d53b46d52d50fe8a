//! Reading with a limit, and the one atomic writer.

use std::{
    fs::{self, File},
    io::{BufWriter, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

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
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join("-").to_lowercase().chars().take(32).collect();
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
    let folder = absolute.parent().unwrap_or(&absolute);
    dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())
}

/// Changes when a file does. `None` while it is missing.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Files that appear together or not at all: each is written beside its place, and `commit` renames them.
#[derive(Default)]
pub struct Batch {
    staged: Vec<(TempPath, PathBuf)>,
}

impl Batch {
    pub fn add(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<()> {
        // Writing through a link must not replace the link.
        let place = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let staged =
            stage(&place, fill).with_context(|| format!("cannot write {}", path.display()))?;
        self.staged.push((staged, place));
        Ok(())
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.add(path, |out| Ok(out.write_all(bytes)?))
    }

    pub fn commit(self) -> Result<Vec<PathBuf>> {
        let persist = |(staged, path): (TempPath, PathBuf)| {
            staged
                .persist(&path)
                .with_context(|| format!("cannot write {}", path.display()))?;
            Ok(path)
        };
        self.staged.into_iter().map(persist).collect()
    }
}

fn stage(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<TempPath> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        ensure!(old.is_file(), "it is not a file");
        ensure!(!old.permissions().readonly(), "it is read-only");
    }
    let folder = folder_of(path);
    fs::create_dir_all(&folder)?;
    // `create_new` gives the usual permissions, where a plain temporary file is private.
    let staged = tempfile::Builder::new()
        .prefix(".glisten-")
        .make_in(folder, |path| File::create_new(path))?;
    let mut out = BufWriter::new(staged.as_file());
    fill(&mut out)?;
    out.flush()?;
    drop(out);
    if let Some(old) = old {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file().sync_all()?;
    Ok(staged.into_temp_path())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut batch = Batch::default();
    batch.add_bytes(path, bytes)?;
    batch.commit().map(drop)
}
