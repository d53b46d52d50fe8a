//! What a file says of an object, besides its shape.

use super::FileMaterial;

/// Longer names are cut, since each copy of a mesh keeps its own.
const NAME_CHARS: usize = 100;
/// A deeper tree says nothing more of what its leaves are.
pub const MOST_GROUPS: usize = 8;
/// The title of an object that has no name worth showing.
pub const UNNAMED: &str = "Part";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub name: String,
    /// The names of its mesh or block, and then of the nodes that hold it, from the nearest.
    pub groups: Vec<String>,
    pub layer: String,
    pub material: FileMaterial,
    /// The other materials that the file offers for it, each with its variant's name.
    pub variants: Vec<(String, FileMaterial)>,
}

/// A name as it is kept.
pub fn tidy_name(name: &str) -> String {
    let printable = name.trim().chars().filter(|letter| !letter.is_control());
    printable.take(NAME_CHARS).collect()
}

/// A name as it is shown: without the GUIDs that exporters add, and empty if it holds bytes that are no text.
pub fn legible(name: &str) -> String {
    const GUID: &[u8] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    // Some programs take an STL's header, with its packed colours, for a name.
    if name.contains(char::REPLACEMENT_CHARACTER) || name.starts_with("COLOR=") {
        return String::new();
    }
    let is_guid = |run: &[u8]| {
        let fits = |(byte, wanted): (&u8, &u8)| {
            if *wanted == b'x' {
                byte.is_ascii_hexdigit()
            } else {
                b"-_".contains(byte)
            }
        };
        run.iter().zip(GUID).all(fits)
    };
    let Some(start) = name.as_bytes().windows(GUID.len()).position(is_guid) else {
        return name.into();
    };
    let is_filler = |letter: char| "(){}[]/-_: ".contains(letter);
    let [before, after] =
        [&name[..start], &name[start + GUID.len()..]].map(|side| side.trim_matches(is_filler));
    legible(format!("{before} {after}").trim())
}

impl Label {
    pub fn named(name: &str) -> Self {
        Self {
            name: tidy_name(name),
            ..Self::default()
        }
    }

    /// The name that it is listed under.
    pub fn title(&self) -> String {
        let own = Some(legible(&self.name)).filter(|name| !name.is_empty());
        own.or_else(|| self.legible_names().next())
            .unwrap_or(UNNAMED.into())
    }

    /// Every name that the file gives it, from the one that says most of what it is made of.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let own = [&self.material.name, &self.layer, &self.name];
        let names = own.into_iter().chain(&self.groups).map(String::as_str);
        names.filter(|name| !name.is_empty())
    }

    pub fn legible_names(&self) -> impl Iterator<Item = String> {
        self.names().map(legible).filter(|name| !name.is_empty())
    }
}
