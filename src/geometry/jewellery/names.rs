//! The names by which a preset knows the parts of a piece.

use std::collections::BTreeMap;

use super::JewelPart;
use crate::geometry::legible;

/// Every name that covers any parts, with those parts. A name is there both as the file has it and as it is shown.
#[derive(Clone)]
pub struct Names {
    covered: BTreeMap<String, Vec<usize>>,
    /// It is 2 in a pair, where each part is followed by its twin.
    copies: usize,
}

impl Names {
    /// Also gives each part a name of its own. Parts that share a title are numbered after it.
    pub(super) fn give(parts: &mut [JewelPart]) -> Self {
        let mut names = BTreeMap::<String, Vec<usize>>::new();
        for (index, part) in parts.iter().enumerate() {
            let label = &part.label;
            for name in label
                .names()
                .map(String::from)
                .chain(label.legible_names())
                .chain([label.title()])
            {
                let covered = names.entry(name).or_default();
                if covered.last() != Some(&index) {
                    covered.push(index);
                }
            }
        }
        for (index, part) in parts.iter_mut().enumerate() {
            let title = part.label.title();
            part.name = match names[&title].as_slice() {
                [_] => title,
                all => format!(
                    "{title} #{}",
                    all.partition_point(|other| *other < index) + 1
                ),
            };
        }
        Self {
            covered: names,
            copies: 1,
        }
    }

    /// Lets each name cover its parts' twins too, which follow the `count` parts that there were.
    pub(super) fn add_twins(&mut self, count: usize) {
        self.copies = 2;
        for parts in self.covered.values_mut() {
            *parts = parts
                .iter()
                .flat_map(|part| [*part, part + count])
                .collect();
        }
    }

    /// The parts that a name covers. Any name can be followed by ` #2`, which picks the second of them.
    pub fn parts(&self, name: &str) -> &[usize] {
        let numbered = || {
            let (name, number) = name.rsplit_once(" #")?;
            let place = number.parse::<usize>().ok()?.checked_sub(1)?;
            self.covered.get(name)?.chunks(self.copies).nth(place)
        };
        self.covered
            .get(name)
            .map(Vec::as_slice)
            .or_else(numbered)
            .unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.parts(name).is_empty()
    }

    /// Those that are fit to be shown, and to be written into a preset.
    pub fn legible(&self) -> impl Iterator<Item = (&String, &Vec<usize>)> {
        self.covered
            .iter()
            .filter(|(name, _)| legible(name) == **name)
    }
}
