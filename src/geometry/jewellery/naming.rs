//! What the words of a name say that a part is made of.

use crate::preset::{ALLOYS, Alloy, GEMS, Gem, GemColor};

#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    Pearl,
    Enamel,
    /// A metal by its name, such as gold.
    Metal,
    /// A part that is usually of metal, such as a shank.
    Mount,
    Gem,
    /// Neither a metal nor a gem, such as leather.
    Plain,
}

const GEM_WORDS: &[&str] = &[
    "gem",
    "gemstone",
    "stone",
    "brilliant",
    "crystal",
    "melee",
    "cab",
    "cabochon",
    "pedra",
    "piedra",
    "pietra",
];
/// A name such as `Diamond ring` or `Stone setting` is not that of a stone.
const WHOLE_WORDS: &[&str] = &[
    "ring", "earring", "necklace", "pendant", "bracelet", "setting", "cutter",
];
const METAL_WORDS: &[&str] = &[
    "metal",
    "gold",
    "silver",
    "sterling",
    "platinum",
    "palladium",
    "copper",
    "steel",
    "stainless",
    "chrome",
    "titanium",
    "brass",
    "bronze",
    "rhodium",
];
const MOUNT_WORDS: &[&str] = &["prong", "claw", "shank", "bezel"];
const PLAIN_WORDS: &[&str] = &[
    "leather", "cord", "rubber", "silicone", "plastic", "resin", "wood", "velvet", "fabric",
    "cloth", "paper",
];
/// Other names of gems, in the trade and in other languages.
const GEM_ALIASES: &[(&str, &str)] = &[
    ("cz", "Zirconia"),
    ("opal", "White opal"),
    ("cats eye", "Cat's eye"),
    ("catseye", "Cat's eye"),
    ("star ruby", "Star sapphire"),
    ("jadeite", "Jade"),
    ("nephrite", "Jade"),
    ("diamant", "Diamond"),
    ("diamante", "Diamond"),
    ("rubi", "Ruby"),
    ("rubis", "Ruby"),
    ("rubin", "Ruby"),
    ("saphir", "Sapphire"),
    ("zafiro", "Sapphire"),
    ("safira", "Sapphire"),
    ("esmeralda", "Emerald"),
    ("smaragd", "Emerald"),
];

/// The words of a name in lower case, split wherever one can be seen to end, as in `RoseGold_18k`.
pub struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let mut spaced = String::new();
        let mut last = ' ';
        for letter in name.chars() {
            if (letter.is_uppercase() && last.is_lowercase())
                || letter.is_numeric() != last.is_numeric()
            {
                spaced.push(' ');
            }
            spaced.extend(letter.to_lowercase().map(|letter| {
                if letter.is_alphanumeric() {
                    letter
                } else {
                    ' '
                }
            }));
            last = letter;
        }
        Self(spaced.split_whitespace().map(str::to_owned).collect())
    }

    /// Whether it holds each word of a phrase, or its plural.
    fn has(&self, phrase: &str) -> bool {
        let is_there = |wanted: &str| {
            let is = |word: &str| word.eq_ignore_ascii_case(wanted);
            self.0
                .iter()
                .any(|word| is(word) || word.strip_suffix('s').is_some_and(is))
        };
        phrase.split([' ', '\'']).all(is_there)
    }

    fn has_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.has(phrase))
    }

    pub fn named(&self) -> Option<Named> {
        let is_whole = self.has_any(WHOLE_WORDS);
        let candidates = [
            (self.has("pearl") && !is_whole, Named::Pearl),
            (self.has_any(&["enamel", "ceramic"]), Named::Enamel),
            (
                self.has_any(METAL_WORDS) || self.karat().is_some(),
                Named::Metal,
            ),
            (self.has_any(MOUNT_WORDS), Named::Mount),
            (
                !is_whole && (self.has_any(GEM_WORDS) || self.gem().is_some()),
                Named::Gem,
            ),
            (self.has_any(PLAIN_WORDS), Named::Plain),
        ];
        candidates
            .into_iter()
            .find_map(|(applies, named)| applies.then_some(named))
    }

    /// The gem with the longest name that it holds, with the colour that it names, if it names one.
    pub fn gem(&self) -> Option<(&'static Gem, Option<&'static GemColor>)> {
        let has_alias = |gem: &Gem| {
            GEM_ALIASES
                .iter()
                .any(|(alias, name)| *name == gem.name && self.has(alias))
        };
        // `Emerald cut` is a shape, and so is the second word of a CAD program's `Diamond_Emerald`.
        let is_shape = |gem: &Gem| gem.name == "Emerald" && self.has_any(&["cut", "diamond"]);
        let named = GEMS
            .iter()
            .filter(|gem| (self.has(gem.name) || has_alias(gem)) && !is_shape(gem));
        let gem = named
            .rev()
            .max_by_key(|gem| (gem.name != "Diamond", gem.name.len(), self.has(gem.name)))?;
        let is_named = |color: &&GemColor| {
            color
                .name
                .split(' ')
                .next_back()
                .is_some_and(|word| word.len() > 1 && self.has(word))
        };
        Some((gem, gem.colors.iter().find(is_named)))
    }

    /// From `18k`, `9 ct`, `14KW` or a hallmark such as `Gold 750`.
    pub fn karat(&self) -> Option<u32> {
        const UNITS: [&str; 8] = ["k", "kt", "karat", "ky", "kw", "kr", "kyg", "kwg"];
        const HALLMARKS: [(&str, u32); 7] = [
            ("375", 9),
            ("417", 10),
            ("585", 14),
            ("750", 18),
            ("916", 22),
            ("917", 22),
            ("999", 24),
        ];
        let is_gold = self.has_any(&["gold", "au"]);
        // A stone's weight is in carats too.
        let is_unit =
            |word: &str| UNITS.contains(&word) || (is_gold && ["ct", "carat"].contains(&word));
        let stated = self
            .0
            .windows(2)
            .filter(|pair| is_unit(&pair[1]))
            .filter_map(|pair| pair[0].parse().ok());
        let marked = HALLMARKS
            .iter()
            .filter(|(mark, _)| is_gold && self.has(mark))
            .map(|(_, karat)| *karat);
        stated
            .chain(marked)
            .find(|karat| HALLMARKS.iter().any(|(_, known)| known == karat))
    }

    /// A gold is given as its 18k alloy, whatever its karat. Plain `gold` names no colour, and so gives none.
    pub fn alloy(&self) -> Option<&'static Alloy> {
        const BY_WORDS: &[(&str, &str)] = &[
            ("platinum", "Platinum"),
            ("palladium", "Palladium"),
            ("titanium", "Titanium"),
            ("steel", "Stainless steel"),
            ("stainless", "Stainless steel"),
            ("chrome", "Stainless steel"),
            ("brass", "Brass"),
            ("bronze", "Bronze"),
            ("copper", "Copper"),
            ("silver", "Silver"),
            ("sterling", "Silver"),
            ("rose", "18k rose gold"),
            ("pink gold", "18k rose gold"),
            ("red gold", "18k rose gold"),
            ("kr", "18k rose gold"),
            ("white", "18k white gold"),
            ("rhodium", "18k white gold"),
            ("kw", "18k white gold"),
            ("kwg", "18k white gold"),
            ("yellow", "18k yellow gold"),
        ];
        let (_, name) = BY_WORDS.iter().find(|(words, _)| self.has(words))?;
        ALLOYS.iter().find(|alloy| alloy.name == *name)
    }

    pub fn says_gold(&self) -> bool {
        self.has("gold") || self.karat().is_some()
    }
}
