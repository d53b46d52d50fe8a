//! Finding the six files of a cube by their names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::{files, picture::read::EXTENSIONS, preset::CubeFace};

/// Each in face order.
const SCHEMES: &[[&str; 6]] = &[
    ["px", "nx", "py", "ny", "pz", "nz"],
    ["posx", "negx", "posy", "negy", "posz", "negz"],
    ["pos-x", "neg-x", "pos-y", "neg-y", "pos-z", "neg-z"],
    ["pos_x", "neg_x", "pos_y", "neg_y", "pos_z", "neg_z"],
    ["xpos", "xneg", "ypos", "yneg", "zpos", "zneg"],
    [
        "positivex",
        "negativex",
        "positivey",
        "negativey",
        "positivez",
        "negativez",
    ],
    [
        "positive_x",
        "negative_x",
        "positive_y",
        "negative_y",
        "positive_z",
        "negative_z",
    ],
    ["+x", "-x", "+y", "-y", "+z", "-z"],
    ["x+", "x-", "y+", "y-", "z+", "z-"],
    ["right", "left", "top", "bottom", "front", "back"],
    ["right", "left", "up", "down", "front", "back"],
    ["right", "left", "top", "down", "front", "back"],
    ["right", "left", "up", "bottom", "front", "back"],
    ["ft", "bk", "up", "dn", "rt", "lf"],
];

/// One reading of a file's name as a face of a set.
struct Set {
    /// The stems that the faces would have.
    stems: [String; 6],
    found: [Option<PathBuf>; 6],
}

impl Set {
    fn count(&self) -> usize {
        self.found.iter().flatten().count()
    }
}

struct Listing(std::collections::BTreeMap<String, Vec<PathBuf>>);

impl Listing {
    /// The images in a folder, by lower-case stem.
    fn of(folder: &Path) -> Result<Self> {
        let mut listing = std::collections::BTreeMap::<_, Vec<_>>::new();
        let mut paths: Vec<_> = std::fs::read_dir(folder)?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        paths.sort();
        for path in paths {
            // macOS leaves a `._name` beside each file in an archive.
            if EXTENSIONS.contains(&files::extension(&path).as_str())
                && !files::name(&path).starts_with("._")
            {
                listing
                    .entry(files::stem(&path).to_lowercase())
                    .or_default()
                    .push(path);
            }
        }
        Ok(Self(listing))
    }

    /// The fullest set that `member` can belong to.
    fn set_of(&self, member: &Path) -> Option<Set> {
        let (stem, extension) = (files::stem(member).to_lowercase(), files::extension(member));
        let find = |stem: &String| {
            self.0
                .get(stem)?
                .iter()
                .min_by_key(|path| files::extension(path) != extension)
                .cloned()
        };
        let mut sets = Vec::new();
        for scheme in SCHEMES {
            for (at, word) in scheme.iter().flat_map(|word| stem.match_indices(word)) {
                let stems =
                    scheme.map(|face| format!("{}{face}{}", &stem[..at], &stem[at + word.len()..]));
                sets.push(Set {
                    found: stems.each_ref().map(find),
                    stems,
                });
            }
        }
        sets.into_iter()
            .rev()
            .max_by_key(Set::count)
            .filter(|set| set.count() > 1)
    }
}

/// The faces in order, from their folder or from any one of them.
pub fn find(path: &Path) -> Result<[PathBuf; 6]> {
    let set = if path.is_dir() {
        let listing = Listing::of(path)?;
        let mut sets: Vec<_> = listing
            .0
            .values()
            .filter_map(|paths| listing.set_of(&paths[0]))
            .collect();
        sets.sort_by_key(|set| (std::cmp::Reverse(set.count()), set.stems.clone()));
        sets.dedup_by(|a, b| a.stems == b.stems);
        if let [first, second, ..] = &sets[..]
            && second.count() == 6
        {
            bail!(
                "the folder holds more than one cube ({}, {}); name one of the faces",
                first.stems[0],
                second.stems[0]
            );
        }
        sets.into_iter()
            .next()
            .context("the folder holds no six faces named like px nx py ny pz nz")?
    } else {
        Listing::of(&files::folder_of(path))?.set_of(path).context(
            "a square image is one face, but no others named like px nx py ny pz nz lie beside it; \
            one-file maps are 2:1, 4:3, 3:4, 6:1, 1:6, 3:2 or 2:3",
        )?
    };
    if let Some(face) = set.found.iter().position(Option::is_none) {
        let extension = set
            .found
            .iter()
            .flatten()
            .map(|path| files::extension(path))
            .next()
            .unwrap_or_default();
        bail!(
            "the {} face is missing: there is no {}.{extension}",
            CubeFace::ALL[face].label(),
            set.stems[face]
        );
    }
    Ok(set.found.map(Option::unwrap_or_default))
}
