//! The presets that are embedded in the binary.

use std::path::Path;

use super::{Character, Preset};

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
    "game-diamond",
    "game-ruby",
    "kirby",
    "kirby-mint",
    "kirby-ink",
    "sprout",
    "wisp",
    "bolt",
    "bramble"
];

pub fn names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|(name, _)| *name)
}

pub fn preset(name: &str) -> Option<Preset> {
    let (_, text) = PRESETS.iter().find(|(other, _)| *other == name)?;
    let mut preset =
        Preset::parse(text, Path::new("")).expect("a test parses every shipped preset");
    if let Some(character) = preset.character_mut() {
        add_standard_motion(character);
    }
    Some(preset)
}

/// Adds the standard expressions and clips, except where the character has its own of the same name.
pub fn add_standard_motion(character: &mut Character) {
    let mut standard: Character =
        ron::from_str(include_str!("../../assets/clips.ron")).expect("a test parses it");
    standard
        .expressions
        .retain(|new| character.expressions.iter().all(|own| own.name != new.name));
    standard
        .clips
        .retain(|new| character.clips.iter().all(|own| own.name != new.name));
    character.expressions.extend(standard.expressions);
    character.clips.extend(standard.clips);
}
