//! The file names of a set: a pattern, and what is filled into it.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use crate::files;

pub const NAME: &str = "{name}";
pub const VARIANT: &str = "{variant}";
pub const VIEW: &str = "{view}";
pub const SIZE: &str = "{size}";
const PLACEHOLDERS: [&str; 4] = [NAME, VARIANT, VIEW, SIZE];

pub fn has(pattern: &Path, placeholder: &str) -> bool {
    pattern.to_string_lossy().contains(placeholder)
}

pub fn has_placeholder(pattern: &Path) -> bool {
    PLACEHOLDERS
        .iter()
        .any(|placeholder| has(pattern, placeholder))
}

/// The folder that holds every picture.
pub fn root_of(pattern: &Path) -> PathBuf {
    let mut folders = pattern.ancestors().skip(1);
    folders
        .find(|folder| !has_placeholder(folder))
        .unwrap_or(Path::new(""))
        .into()
}

/// Adds to the file's name each placeholder that is needed and missing. `needed` is for the name, the variant, the view and the size.
pub fn completed(pattern: &Path, needed: [bool; 4]) -> PathBuf {
    let missing = PLACEHOLDERS
        .iter()
        .zip(needed)
        .filter(|(placeholder, is_needed)| *is_needed && !has(pattern, placeholder));
    missing.fold(pattern.into(), |pattern, (placeholder, _)| {
        files::with_suffix(&pattern, placeholder)
    })
}

/// A value is never read as a placeholder itself. An empty one takes the separator before it away too.
pub fn filled(pattern: &Path, values: [&str; 4]) -> PathBuf {
    let fill = |mut rest: &str| {
        let mut text = String::new();
        while let Some(letter) = rest.chars().next() {
            match PLACEHOLDERS
                .iter()
                .position(|placeholder| rest.starts_with(placeholder))
            {
                Some(index) => {
                    if values[index].is_empty() && text.ends_with(['_', '-']) {
                        text.pop();
                    }
                    text += values[index];
                    rest = &rest[PLACEHOLDERS[index].len()..];
                }
                None => {
                    text.push(letter);
                    rest = &rest[letter.len_utf8()..];
                }
            }
        }
        // A name that began with a dot would be hidden, or would lead out of the folder.
        if text.starts_with('.') {
            format!("untitled{text}")
        } else {
            text
        }
    };
    let steps = pattern.iter().map(|step| match step.to_str() {
        Some(text) if has_placeholder(Path::new(text)) => fill(text).into(),
        _ => step.to_owned(),
    });
    steps.collect()
}

/// The files that are there already, and that pictures of this name could replace.
pub fn existing(pattern: &Path, name: &str) -> Vec<PathBuf> {
    const ANY: &str = "\0";
    let escaped = glob::Pattern::escape(&filled(pattern, [name, ANY, ANY, ANY]).to_string_lossy());
    let wildcards = escaped
        .replace(&format!("_{ANY}"), ANY)
        .replace(&format!("-{ANY}"), ANY);
    let mut pattern = wildcards.replace(ANY, "*");
    while pattern.contains("**") {
        pattern = pattern.replace("**", "*");
    }
    glob::glob(&pattern)
        .into_iter()
        .flatten()
        .flatten()
        .collect()
}

/// Gives out names, no two of which differ only in case, since many disks take those for one.
#[derive(Default)]
pub struct Taken(HashSet<String>);

impl Taken {
    pub fn name(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        candidates
            .find(|name| self.0.insert(name.to_lowercase()))
            .unwrap_or_default()
    }

    pub fn path(&mut self, wanted: PathBuf) -> PathBuf {
        let numbered = (2..).map(|number: usize| files::with_suffix(&wanted, &number.to_string()));
        let mut candidates = std::iter::once(wanted.clone()).chain(numbered);
        candidates
            .find(|path| {
                self.0
                    .insert(files::resolve(path).to_string_lossy().to_lowercase())
            })
            .unwrap_or_default()
    }
}
