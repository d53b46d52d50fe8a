//! The one writer: files appear together or not at all, and never in place of a file that the job reads.

use std::{
    collections::{BTreeSet, HashSet},
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result, ensure};

use super::resolve;
use crate::job::lock;

/// Each file is written beside its place under a hidden name, and `commit` renames them. Dropping the batch before
/// that leaves nothing behind, not even a folder.
#[derive(Default)]
pub struct Batch {
    spared: HashSet<Identity>,
    /// Each file with its place.
    staged: Vec<(Scratch, PathBuf)>,
    /// Outermost first.
    new_folders: Vec<Scratch>,
}

impl Batch {
    /// Refuses from now on to replace this file, under whatever name.
    pub fn spare(&mut self, source: &Path) {
        self.spared.extend(identity(source).ok());
    }

    /// Says before the work whether these files could be added. It leaves nothing on the disk.
    pub fn check(&self, paths: &[PathBuf]) -> Result<()> {
        let mut tried_folders = HashSet::new();
        for path in paths {
            let mut check = || -> Result<()> {
                let place = self.place_of(path)?;
                let mut folders = place.ancestors().skip(1);
                let folder = folders.find(|folder| folder.exists());
                let folder = folder.context("there is no such drive")?;
                if tried_folders.insert(folder.to_owned()) {
                    Scratch::file_in(folder)?;
                }
                Ok(())
            };
            check().with_context(|| cannot_write(path))?;
        }
        Ok(())
    }

    /// A fault of `fill` is reported as one of this file.
    pub fn add(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<()> {
        self.stage(path, fill).with_context(|| cannot_write(path))
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.add(path, |out| Ok(out.write_all(bytes)?))
    }

    /// Puts every file in its place. If one fails, the places get back what they held.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        // A lone rename either happens or does not, and needs no way back.
        let has_several = self.staged.len() > 1;
        let mut old_files = Vec::new();
        for (_, place) in &self.staged {
            let old = (has_several && place.is_file()).then(|| Scratch::twin_of(place));
            old_files.push(old.transpose().with_context(|| cannot_write(place))?);
        }
        // While this is held, `exit_cleanly` waits.
        let scratch = lock(&SCRATCH);
        for (index, (new, place)) in self.staged.iter().enumerate() {
            let Err(fault) = fs::rename(&new.0, place) else {
                continue;
            };
            let mut message = cannot_write(place);
            for ((_, place), old) in self.staged[..index].iter().zip(&mut old_files) {
                let undone = match old {
                    Some(old) => fs::rename(&old.0, place),
                    None => fs::remove_file(place),
                };
                if let Some(old) = old.take_if(|_| undone.is_err()) {
                    message += &format!(" (the old {} is {})", place.display(), old.0.display());
                    std::mem::forget(old);
                }
            }
            return Err(anyhow::Error::new(fault).context(message));
        }
        drop(scratch);
        Ok(self.staged.iter().map(|(_, place)| place.clone()).collect())
    }

    /// Where a path leads, if a file may be put there. Writing through a link must not replace the link.
    fn place_of(&self, path: &Path) -> Result<PathBuf> {
        let place = resolve(path);
        let old = match fs::metadata(&place) {
            Err(fault) if fault.kind() == io::ErrorKind::NotFound => return Ok(place),
            old => old?,
        };
        ensure!(old.is_file(), "it is not a file");
        ensure!(
            !self.spared.contains(&identity(&place)?),
            "it is one of the files that this job reads; choose another name"
        );
        ensure!(!old.permissions().readonly(), "it is read-only");
        Ok(place)
    }

    fn stage(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
    ) -> Result<()> {
        let place = self.place_of(path)?;
        let folder = place.parent().context("it is not a file")?;
        let missing: Vec<_> = folder.ancestors().take_while(|at| !at.exists()).collect();
        for folder in missing.into_iter().rev() {
            let (made, ()) = Scratch::make(folder.into(), |path| fs::create_dir_all(path))?;
            self.new_folders.push(made);
        }
        let (staged, file) = Scratch::file_in(folder)?;
        let mut out = BufWriter::new(&file);
        fill(&mut out)?;
        out.flush()?;
        if let Ok(old) = fs::metadata(&place) {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()?;
        self.staged.push((staged, place));
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // Only an empty folder is removed, so the inner things go first.
        self.staged.clear();
        self.new_folders.drain(..).rev().for_each(drop);
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut batch = Batch::default();
    batch.add_bytes(path, bytes)?;
    batch.commit().map(drop)
}

/// Ends the process without waiting for its work, but never between two renames, and leaving no half-written file.
pub fn exit_cleanly(status: i32) -> ! {
    let scratch = lock(&SCRATCH);
    scratch.iter().rev().for_each(|path| remove(path));
    std::process::exit(status)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The path of every [`Scratch`].
static SCRATCH: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file or folder that is removed again, unless the file has been renamed or the folder filled.
struct Scratch(PathBuf);

impl Scratch {
    fn make<T>(path: PathBuf, make: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<(Self, T)> {
        let mut scratch = lock(&SCRATCH);
        let made = make(&path)?;
        scratch.insert(path.clone());
        Ok((Self(path), made))
    }

    fn file_in(folder: &Path) -> io::Result<(Self, File)> {
        Self::make(folder.join(hidden_name()), |path| File::create_new(path))
    }

    /// A second name for a file, or a copy where the disk has no hard links.
    fn twin_of(file: &Path) -> io::Result<Self> {
        let copy = |twin: &Path| fs::copy(file, twin).map(drop).inspect_err(|_| remove(twin));
        let link = |twin: &Path| fs::hard_link(file, twin).or_else(|_| copy(twin));
        Ok(Self::make(file.with_file_name(hidden_name()), link)?.0)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.0);
        lock(&SCRATCH).remove(&self.0);
    }
}

fn hidden_name() -> String {
    // The process is named too, since two that start together could draw the same numbers.
    format!(".glisten-{}-{:x}", std::process::id(), fastrand::u64(..))
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
}

/// What all names of one file share: its device and inode.
#[cfg(unix)]
type Identity = (u64, u64);

#[cfg(unix)]
fn identity(path: &Path) -> io::Result<Identity> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|file| (file.dev(), file.ino()))
}

/// Hard links differ here, which is safe: a rename onto one leaves the others as they were.
#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<Identity> {
    fs::canonicalize(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let names = entries.map(|entry| crate::files::name(&entry.unwrap().path()));
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    #[test]
    fn a_batch_that_fails_while_renaming_leaves_the_old_files() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("old"), "old").unwrap();
        let mut batch = Batch::default();
        for name in ["old", "new", "deep/er/new", "blocked", "last"] {
            batch.add_bytes(&path(name), b"new").unwrap();
        }
        fs::create_dir(path("blocked")).unwrap();
        assert!(batch.commit().unwrap_err().to_string().contains("blocked"));
        assert_eq!(fs::read(path("old")).unwrap(), b"old");
        assert_eq!(names_in(folder.path()), ["blocked", "old"]);
    }

    #[test]
    fn a_batch_leaves_only_what_it_commits() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a/b/one", "a/two"].map(|name| folder.path().join(name));
        let filled = |bytes: &[u8]| {
            let mut batch = Batch::default();
            batch.check(&paths).unwrap();
            for path in &paths {
                batch.add_bytes(path, bytes).unwrap();
            }
            batch
        };
        drop(filled(b"dropped"));
        assert!(names_in(folder.path()).is_empty());
        filled(b"first").commit().unwrap();
        filled(b"second").commit().unwrap();
        assert_eq!(names_in(&folder.path().join("a")), ["b", "two"]);
        assert_eq!(fs::read(&paths[0]).unwrap(), b"second");
    }

    #[cfg(unix)]
    #[test]
    fn a_source_is_spared_under_every_name() {
        use std::os::unix::fs::symlink;
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir_all(path("real/inner")).unwrap();
        fs::write(path("real/sky"), "sky").unwrap();
        fs::hard_link(path("real/sky"), path("hard")).unwrap();
        symlink("real/sky", path("soft")).unwrap();
        symlink("real/inner", path("inner")).unwrap();
        symlink("absent/../real/sky", path("dangling")).unwrap();
        let mut batch = Batch::default();
        batch.spare(&path("soft"));
        for name in [
            "real/sky",
            "hard",
            "soft",
            "inner/../sky",
            "absent/../soft",
            "dangling",
        ] {
            let fault = batch.add_bytes(&path(name), b"new").unwrap_err();
            assert!(format!("{fault:#}").contains("reads"), "{name}: {fault:#}");
            assert!(batch.check(&[path(name)]).is_err(), "{name}");
        }
        batch.check(&[path("sky")]).unwrap();
    }
}
