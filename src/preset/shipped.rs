//! The presets that are embedded in the binary.

use std::path::Path;

use super::{Character, FilePath, Jewel, JewelModel, Material, Preset};

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../presets/", $name, ".ron")))),*]
    };
}

const PRESETS: &[(&str, &str)] = embed![
    "diamond",
    "diamond-sunset",
    "diamond-night",
    "traced-diamond",
    "traced-moissanite",
    "traced-ruby",
    "traced-sapphire",
    "traced-emerald",
    "photo-sapphire",
    "photo-diamond",
    "photo-sunlit",
    "quick-diamond",
    "game-diamond",
    "game-ruby",
    "opal",
    "moonstone",
    "star-sapphire",
    "magic-crystal",
    "crystal-cluster",
    "pearl",
    "solitaire",
    "halo",
    "band",
    "shop",
    "icons",
    "kirby",
    "drizzle",
    "jelly",
    "winkle",
    "mothball",
    "sprout",
    "wisp",
    "bolt",
    "bramble",
    "skybox"
];

/// Each studio, and the preset whose environment it is.
pub const STUDIOS: [(&str, &str); 5] = [
    ("Metal on white", "shop"),
    ("Metal on black", "band"),
    ("White tent", "photo-sapphire"),
    ("Dark, with strips", "photo-diamond"),
    ("Sunny", "photo-sunlit"),
];

/// The presets that are made to be templates.
pub const TEMPLATES: [&str; 2] = ["shop", "icons"];

pub fn names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|(name, _)| *name)
}

pub fn preset(name: &str) -> Option<Preset> {
    let (_, text) = PRESETS.iter().find(|(other, _)| *other == name)?;
    Some(embedded(text))
}

/// A piece's file, upright in the solitaire's studio.
pub fn piece(path: &Path) -> Preset {
    let studio = preset("solitaire").expect("it is shipped");
    let ring = studio.jewel().cloned().unwrap_or_default();
    let jewel = Jewel {
        model: JewelModel::File(FilePath::picked(path)),
        looks: Vec::new(),
        ..ring
    };
    Preset {
        name: crate::files::stem(path),
        notes: String::new(),
        material: Material::Jewel(jewel.into()),
        ..studio
    }
}

/// The neutral clay figure that a new character starts from. It has no name or notes.
pub fn clay_figure() -> Preset {
    Preset {
        name: String::new(),
        notes: String::new(),
        ..preset("kirby").expect("it is shipped")
    }
}

fn embedded(text: &str) -> Preset {
    let mut preset =
        Preset::parse(text, Path::new("")).expect("a test parses every embedded preset");
    if let Some(character) = preset.character_mut() {
        add_standard_motion(character);
    }
    preset
}

fn standard_motion() -> Character {
    ron::from_str(include_str!("../../assets/clips.ron")).expect("a test parses it")
}

/// Adds the standard expressions and clips, except where the character has its own of the same name.
/// Their keys move only the shapes that it has.
pub fn add_standard_motion(character: &mut Character) {
    let mut standard = standard_motion();
    standard
        .expressions
        .retain(|new| character.expressions.iter().all(|own| own.name != new.name));
    standard
        .clips
        .retain(|new| character.clips.iter().all(|own| own.name != new.name));
    let shapes = character.shape_names();
    for key in standard.clips.iter_mut().flat_map(|clip| &mut clip.keys) {
        key.balls.retain(|pose| shapes.contains(&pose.name));
    }
    character.expressions.extend(standard.expressions);
    character.clips.extend(standard.clips);
}
