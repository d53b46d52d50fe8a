//! Finding the six files of a cube by their names.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::{Context, Result, bail};

use super::CONTAINER_EXTENSIONS;
use crate::{
    files,
    picture::{foreign, read::EXTENSIONS},
    preset::CubeFace,
};

/// Words that some programs write beside the axis, as Unity's `Left+X`.
const DIRECTIONS: [&str; 8] = [
    "right", "left", "top", "bottom", "up", "down", "front", "back",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// May come with a word and a number that also change from face to face.
    Axis,
    Word,
    /// Counts only where no other letter touches it.
    Letter,
    /// Counts only as a whole number, with any zeros before it.
    Number,
}

struct Scheme {
    kind: Kind,
    /// In face order.
    words: [String; 6],
}

/// Where a name fits several, the earlier wins.
static SCHEMES: LazyLock<Vec<Scheme>> = LazyLock::new(|| {
    let mut schemes = Vec::new();
    let mut add = |kind, words: &str| {
        let words: Vec<_> = words.split(',').map(String::from).collect();
        let words = words.try_into().expect("six words");
        schemes.push(Scheme { kind, words });
    };
    for [plus, minus] in [
        ["p", "n"],
        ["pos", "neg"],
        ["positive", "negative"],
        ["plus", "minus"],
        ["+", "-"],
        ["p", "m"],
    ] {
        for gap in ["", "_", "-", " "] {
            let sign_first =
                ["x", "y", "z"].map(|axis| format!("{plus}{gap}{axis},{minus}{gap}{axis}"));
            let sign_last =
                ["x", "y", "z"].map(|axis| format!("{axis}{gap}{plus},{axis}{gap}{minus}"));
            add(Kind::Axis, &sign_first.join(","));
            add(Kind::Axis, &sign_last.join(","));
        }
    }
    for poles in [
        "top,bottom",
        "up,down",
        "top,down",
        "up,bottom",
        "top,bot",
        "ceiling,floor",
    ] {
        for ends in [
            "front,back",
            "forward,back",
            "forward,backward",
            "front,rear",
        ] {
            add(Kind::Word, &format!("right,left,{poles},{ends}"));
        }
        add(Kind::Word, &format!("east,west,{poles},north,south"));
    }
    // Quake and Source, and then Ogre.
    add(Kind::Word, "ft,bk,up,dn,rt,lf");
    add(Kind::Word, "rt,lf,up,dn,fr,bk");
    add(Kind::Letter, "r,l,u,d,f,b");
    add(Kind::Letter, "e,w,u,d,n,s");
    add(Kind::Number, "0,1,2,3,4,5");
    add(Kind::Number, "1,2,3,4,5,6");
    schemes
});

/// What the names of a set's files have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Pattern {
    scheme: usize,
    /// Whether a direction and a number were left out of `before` and `after`.
    is_loose: bool,
    before: String,
    after: String,
}

impl Pattern {
    /// Every way to read a lower-case stem as a face.
    fn all_of(stem: &str) -> Vec<(Self, usize)> {
        let mut found = Vec::new();
        for (index, scheme) in SCHEMES.iter().enumerate() {
            for (face, word) in scheme.words.iter().enumerate() {
                for (at, _) in stem.match_indices(word.as_str()) {
                    let before = &stem[..at];
                    let after = &stem[at + word.len()..];
                    let pattern = |is_loose, before: &str, after: &str| Self {
                        scheme: index,
                        is_loose,
                        before: before.into(),
                        after: after.into(),
                    };
                    if stands_alone(scheme.kind, before, after) {
                        found.push((pattern(false, before, after), face));
                    }
                    if matches!(scheme.kind, Kind::Axis | Kind::Word) {
                        let loose = |text: &str| match scheme.kind {
                            Kind::Axis => without_number(&without_direction(text)),
                            _ => without_number(text),
                        };
                        found.push((pattern(true, &loose(before), &loose(after)), face));
                    }
                }
            }
        }
        found
    }

    fn stem(&self, face: usize) -> String {
        format!(
            "{}{}{}",
            self.before, SCHEMES[self.scheme].words[face], self.after
        )
    }
}

fn stands_alone(kind: Kind, before: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    match kind {
        Kind::Axis | Kind::Word => true,
        Kind::Letter => {
            !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic)
        }
        Kind::Number => {
            !before.trim_end_matches('0').ends_with(is_digit) && !after.starts_with(is_digit)
        }
    }
}

/// Drops the last direction in the text, since an earlier one may be part of the sky's name.
fn without_direction(text: &str) -> String {
    let places = DIRECTIONS
        .iter()
        .filter_map(|word| Some((text.rfind(word)?, word.len())));
    match places.max() {
        Some((at, length)) => format!("{}{}", &text[..at], &text[at + length..]),
        None => text.into(),
    }
}

/// Drops the last digit in the text, unless letters follow it.
fn without_number(text: &str) -> String {
    match text.rfind(char::is_alphanumeric) {
        Some(at) if text.as_bytes()[at].is_ascii_digit() => {
            format!("{}{}", &text[..at], &text[at + 1..])
        }
        _ => text.into(),
    }
}

struct Set {
    pattern: Pattern,
    /// For each face, its files, which differ only in their extensions.
    found: [Vec<PathBuf>; 6],
}

impl Set {
    fn count(&self) -> usize {
        self.found.iter().filter(|paths| !paths.is_empty()).count()
    }

    fn contains(&self, path: &Path) -> bool {
        let mut members = self.found.iter().flatten();
        members.any(|member| member.file_name() == path.file_name())
    }

    /// Rules out a few files with like names, two sets taken for one, and six frames of a longer run.
    fn is_plausible(&self, stems: &[String]) -> bool {
        let Pattern { before, after, .. } = &self.pattern;
        let scheme = &SCHEMES[self.pattern.scheme];
        let is_mixed = self.found.iter().any(|paths| {
            let mut pairs = paths.windows(2);
            pairs.any(|pair| lower_stem(&pair[0]) != lower_stem(&pair[1]))
        });
        let runs_on = || {
            let mut others = ["0", "6", "7"]
                .into_iter()
                .filter(|number| !scheme.words.iter().any(|word| word == number));
            others.any(|number| stems.contains(&format!("{before}{number}{after}")))
        };
        match scheme.kind {
            _ if is_mixed => false,
            Kind::Axis | Kind::Word => self.count() >= 2,
            Kind::Letter => self.count() >= 4,
            Kind::Number => self.count() >= 4 && !runs_on(),
        }
    }

    /// Where a face comes in several formats, takes that of `like`.
    fn paths(&self, like: &Path) -> Result<[PathBuf; 6]> {
        let extension = files::extension(like);
        if let Some(face) = self.found.iter().position(Vec::is_empty) {
            bail!(
                "the {} face is missing: there is no {}.{extension}",
                CubeFace::ALL[face].label(),
                self.pattern.stem(face)
            );
        }
        Ok(self.found.each_ref().map(|paths| {
            let alike = paths
                .iter()
                .find(|path| files::extension(path) == extension);
            alike.unwrap_or(&paths[0]).clone()
        }))
    }
}

fn lower_stem(path: &Path) -> String {
    files::stem(path).to_lowercase()
}

/// The images of a folder by name. Those in formats that we only know by name come last.
fn images_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_one_of =
        |path: &Path, extensions: &[&str]| extensions.contains(&files::extension(path).as_str());
    let known = [EXTENSIONS, CONTAINER_EXTENSIONS, foreign::EXTENSIONS].concat();
    let mut paths: Vec<_> = std::fs::read_dir(folder)?
        .flatten()
        .map(|entry| entry.path())
        // macOS leaves a `._name` beside each file in an archive.
        .filter(|path| is_one_of(path, &known) && !files::name(path).starts_with("._"))
        .collect();
    paths.sort_by_cached_key(|path| {
        (
            is_one_of(path, foreign::EXTENSIONS),
            !is_one_of(path, EXTENSIONS),
            path.clone(),
        )
    });
    Ok(paths)
}

/// The fullest first.
fn sets_in(folder: &Path) -> Result<Vec<Set>> {
    let paths = images_in(folder)?;
    let stems: Vec<_> = paths.iter().map(|path| lower_stem(path)).collect();
    let mut groups = BTreeMap::<Pattern, [Vec<PathBuf>; 6]>::new();
    for (path, stem) in paths.iter().zip(&stems) {
        for (pattern, face) in Pattern::all_of(stem) {
            groups.entry(pattern).or_default()[face].push(path.clone());
        }
    }
    let mut sets: Vec<_> = groups
        .into_iter()
        .map(|(pattern, found)| Set { pattern, found })
        .filter(|set| set.is_plausible(&stems))
        .collect();
    sets.sort_by_key(|set| Reverse(set.count()));
    for set in &mut sets {
        let is_minecraft = SCHEMES[set.pattern.scheme].words[0] == "0"
            && set.pattern.before.ends_with("panorama_");
        // Minecraft counts front, right, back, left, up, down.
        if is_minecraft && set.count() == 6 {
            set.found = [1, 3, 4, 5, 0, 2].map(|number| set.found[number].clone());
        }
    }
    Ok(sets)
}

/// The faces in the order that their names state, from their folder or from any one of them.
pub fn find(path: &Path) -> Result<[PathBuf; 6]> {
    if !path.is_dir() {
        let sets = sets_in(&files::folder_of(path))?;
        let set = sets.iter().find(|set| set.contains(path)).context(
            "a square image is one face, but no others named like px nx py ny pz nz lie beside it; \
            one-file maps are 2:1, 4:3, 3:4, 6:1, 1:6, 3:2 or 2:3",
        )?;
        return set.paths(path);
    }
    let sets = sets_in(path)?;
    let set = sets
        .first()
        .context("the folder holds no six faces named like px nx py ny pz nz")?;
    let is_another = |other: &&Set| other.count() == 6 && !set.contains(&other.found[0][0]);
    if let Some(other) = sets.iter().find(is_another) {
        bail!(
            "the folder holds more than one cube ({}, {}); name one of the faces",
            files::name(&set.found[0][0]),
            files::name(&other.found[0][0])
        );
    }
    let first = set.found.iter().flatten().next();
    set.paths(first.map_or(path, PathBuf::as_path))
}
