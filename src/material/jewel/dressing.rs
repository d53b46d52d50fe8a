//! Which look is assigned to each part of a piece. Looks know parts by name, so that they outlive a change of model.

use std::{cmp::Reverse, collections::BTreeSet};

use crate::{
    geometry::jewellery::{Guess, Jewellery},
    limits,
    preset::{CutShape, Jewel, JewelModel, Look, MetalFinish, PartLook, Recut, RingSetting},
};

/// The preset's and the guessed ones together. The shader keeps a byte for each part.
pub const MOST_LOOKS: usize = 255;

/// How many kinds of look there are.
const KINDS: usize = 5;

pub type Parts = BTreeSet<usize>;

pub struct Dressing {
    /// The preset's own, and then the guesses for the parts that none of those names.
    pub looks: Vec<Look>,
    /// By part, as is `is_hidden`.
    pub assigned: Vec<usize>,
    pub is_hidden: Vec<bool>,
}

impl Dressing {
    pub fn of(jewel: &Jewel, piece: &Jewellery) -> Self {
        let mut looks: Vec<_> = jewel.looks.iter().map(|look| look.look.clone()).collect();
        let own = looks.len();
        let mut guesses = Vec::<&Guess>::new();
        let mut guessed = |guess| {
            let guess: &Guess = guess;
            // The last few places are kept for a first look of each kind.
            let is_crowded = own + guesses.len() + KINDS > MOST_LOOKS;
            let same = guesses
                .iter()
                .position(|other| (&other.look, &other.variants) == (&guess.look, &guess.variants));
            let of_kind = || {
                guesses
                    .iter()
                    .position(|other| is_crowded && other.look.kind() == guess.look.kind())
            };
            own + same.or_else(of_kind).unwrap_or_else(|| {
                guesses.push(guess);
                guesses.len() - 1
            })
        };
        let named = named_looks(jewel, piece).into_iter().zip(&piece.parts);
        let assigned = named
            .map(|(named, part)| named.unwrap_or_else(|| guessed(&part.guess)))
            .collect();
        looks.extend(guesses.iter().map(|guess| guess.look.clone()));
        Self {
            looks,
            assigned,
            is_hidden: piece.covered_by(&jewel.hidden),
        }
    }

    pub fn look_of(&self, part: usize) -> &Look {
        &self.looks[self.assigned[part]]
    }

    pub fn has_finishes(&self) -> bool {
        let is_worked = |look: &Look| matches!(look, Look::Metal(metal) if metal.finish != MetalFinish::Polished);
        self.looks.iter().any(is_worked)
    }

    /// The colour that a part shows on the whole, with its textures.
    pub fn color_of(&self, piece: &Jewellery, part: usize) -> glam::Vec3 {
        let look = self.look_of(part);
        let color = if let Look::Metal(metal) = look {
            metal.color()
        } else {
            look.swatch()
        };
        if look.is_textured() {
            color * piece.mean_paint(&piece.parts[part])
        } else {
            color
        }
    }

    pub fn parts_of(&self, look: usize) -> Parts {
        (0..self.assigned.len())
            .filter(|part| self.assigned[*part] == look)
            .collect()
    }

    pub fn shown_parts_of(&self, look: usize) -> Parts {
        let mut parts = self.parts_of(look);
        parts.retain(|part| !self.is_hidden[*part]);
        parts
    }
}

/// For each part, the look whose name for it covers the fewest parts; of equals, the last.
fn named_looks(jewel: &Jewel, piece: &Jewellery) -> Vec<Option<usize>> {
    let mut claims = vec![None; piece.parts.len()];
    for (index, look) in jewel.looks.iter().enumerate() {
        for covered in look.parts.iter().map(|name| piece.names.parts(name)) {
            for part in covered {
                claims[*part] = claims[*part].max(Some((Reverse(covered.len()), index)));
            }
        }
    }
    claims.into_iter().map(|claim| Some(claim?.1)).collect()
}

/// Few names that cover these parts and no others.
fn names_for(piece: &Jewellery, parts: &Parts) -> Vec<String> {
    let fits =
        |(_, covered): &(&String, &Vec<usize>)| covered.iter().all(|part| parts.contains(part));
    let mut fitting: Vec<_> = piece.names.legible().filter(fits).collect();
    // A material's name is the likeliest to be the same in the next version of a model.
    fitting.sort_by_key(|(name, covered)| {
        (
            Reverse(covered.len()),
            piece.parts[covered[0]].label.material.name != **name,
        )
    });
    let mut left = parts.clone();
    let mut takes_any =
        |covered: &[usize]| covered.iter().filter(|part| left.remove(*part)).count() > 0;
    let shared = fitting
        .into_iter()
        .filter(|(_, covered)| takes_any(covered));
    let mut names: Vec<_> = shared.map(|(name, _)| name.clone()).collect();
    // Twins share a name.
    let own_names: BTreeSet<_> = left
        .into_iter()
        .map(|part| &piece.parts[part].name)
        .collect();
    names.extend(own_names.into_iter().cloned());
    names
}

/// Writes the guesses into the preset, as far as it has room for looks.
pub fn adopt_guesses(jewel: &mut Jewel, piece: &Jewellery) {
    let dressing = Dressing::of(jewel, piece);
    for index in jewel.looks.len()..dressing.looks.len().min(limits::JEWEL_LOOKS) {
        let parts = dressing.parts_of(index);
        let variants = parts
            .first()
            .map_or(&[][..], |part| &piece.parts[*part].guess.variants);
        let has_room =
            jewel.variant_count().max(1).saturating_mul(variants.len()) <= limits::VARIANTS;
        jewel.looks.push(PartLook {
            parts: names_for(piece, &parts),
            look: dressing.looks[index].clone(),
            variants: if has_room {
                variants.to_vec()
            } else {
                Vec::new()
            },
            ..PartLook::default()
        });
    }
}

/// Fits the looks to another model. One that names nothing in it moves to the largest parts of its own kind, so that
/// a preset keeps its golds. What is still left with no parts goes, and so do the names that the model lacks.
pub fn refit(jewel: &mut Jewel, piece: &Jewellery) {
    jewel.hidden.retain(|name| piece.names.has(name));
    jewel.recuts.retain_mut(|recut| {
        recut.parts.retain(|name| piece.names.has(name));
        !recut.parts.is_empty()
    });
    for look in &mut jewel.looks {
        look.parts.retain(|name| piece.names.has(name));
    }
    let dressing = Dressing::of(jewel, piece);
    let size = |index: &usize| {
        dressing
            .parts_of(*index)
            .iter()
            .map(|part| piece.parts[*part].radius.powi(2))
            .sum::<f32>()
    };
    let mut unclaimed: Vec<_> = (jewel.looks.len()..dressing.looks.len()).collect();
    unclaimed.sort_by(|a, b| size(b).total_cmp(&size(a)));
    for look in jewel.looks.iter_mut().filter(|look| look.parts.is_empty()) {
        // A coloured stone or a textured metal is the file's own word, and is not overruled.
        let suits = |index: &usize| match (&look.look, &dressing.looks[*index]) {
            (Look::Metal(_), Look::Metal(guessed)) => !guessed.textured,
            (Look::Gem(_), Look::Gem(guessed)) => guessed.absorption == glam::Vec3::ZERO,
            _ => false,
        };
        if let Some(place) = unclaimed.iter().position(suits) {
            look.parts = names_for(piece, &dressing.parts_of(unclaimed.remove(place)));
        }
    }
    jewel.looks.retain(|look| !look.parts.is_empty());
    adopt_guesses(jewel, piece);
}

/// Lets `edit` treat the guesses as looks of the preset. They become so only if it changes anything.
pub fn with_guesses(jewel: &mut Jewel, piece: &Jewellery, edit: impl FnOnce(&mut Jewel)) {
    let mut dressed = jewel.clone();
    adopt_guesses(&mut dressed, piece);
    let before = dressed.clone();
    edit(&mut dressed);
    if dressed != before {
        *jewel = dressed;
    }
}

/// Gives parts one of the preset's looks. Returns its index, since looks that are left with nothing go.
pub fn dress(jewel: &mut Jewel, piece: &Jewellery, parts: &Parts, look: usize) -> usize {
    let mut members = Dressing::of(jewel, piece).parts_of(look);
    members.extend(parts);
    let is_taken = |name: &String| {
        piece.names.has(name)
            && piece
                .names
                .parts(name)
                .iter()
                .all(|part| members.contains(part))
    };
    let had_names: Vec<_> = jewel
        .looks
        .iter()
        .map(|look| !look.parts.is_empty())
        .collect();
    for other in &mut jewel.looks {
        other.parts.retain(|name| !is_taken(name));
    }
    jewel.looks[look].parts.extend(names_for(piece, &members));
    // A narrower name in another look may still hold some of them.
    let named = named_looks(jewel, piece);
    let held = members.iter().filter(|part| named[**part] != Some(look));
    jewel.looks[look]
        .parts
        .extend(held.map(|part| piece.parts[*part].name.clone()));

    let is_emptied = |index: &usize| had_names[*index] && jewel.looks[*index].parts.is_empty();
    let emptied: Vec<_> = (0..jewel.looks.len()).filter(is_emptied).collect();
    for index in emptied.iter().rev() {
        jewel.looks.remove(*index);
    }
    look - emptied.partition_point(|index| *index < look)
}

/// Names that the model lacks are kept.
pub fn set_hidden(jewel: &mut Jewel, piece: &Jewellery, hidden: &Parts) {
    jewel.hidden.retain(|name| !piece.names.has(name));
    jewel.hidden.extend(names_for(piece, hidden));
}

/// The cut that the preset gives a stone, if it is not the model's own.
pub fn recut_of(jewel: &Jewel, piece: &Jewellery, part: usize) -> Option<CutShape> {
    let covers = |recut: &&Recut| {
        recut
            .parts
            .iter()
            .any(|name| piece.names.parts(name).contains(&part))
    };
    Some(jewel.recuts.iter().rfind(covers)?.shape)
}

/// With `None`, the stones get their own cut back.
pub fn set_recut(jewel: &mut Jewel, piece: &Jewellery, stones: &Parts, shape: Option<CutShape>) {
    // In a pair, a name covers a stone's twin too.
    let stones: Parts = names_for(piece, stones)
        .iter()
        .flat_map(|name| piece.names.parts(name))
        .copied()
        .collect();
    let wanted = |part: usize| {
        if stones.contains(&part) {
            shape
        } else {
            recut_of(jewel, piece, part)
        }
    };
    let recut = |shape: &CutShape| {
        let parts: Parts = (0..piece.parts.len())
            .filter(|part| wanted(*part) == Some(*shape))
            .collect();
        (!parts.is_empty()).then(|| Recut {
            parts: names_for(piece, &parts),
            shape: *shape,
        })
    };
    jewel.recuts = CutShape::ALL.iter().filter_map(recut).collect();
}

/// The parts of this one's shape and size.
pub fn alike(piece: &Jewellery, part: usize) -> Parts {
    const SAME_SIZE: f32 = 0.05;
    let model = &piece.parts[part];
    let is_alike = |index: &usize| {
        let other = &piece.parts[*index];
        let is_as_large = (other.radius / model.radius - 1.0).abs() < SAME_SIZE;
        match (model.placement, other.placement) {
            (Some(a), Some(b)) => a.shape == b.shape && is_as_large,
            (None, None) => other.mesh.triangles.len() == model.mesh.triangles.len() && is_as_large,
            _ => false,
        }
    };
    (0..piece.parts.len()).filter(is_alike).collect()
}

/// How the model was read, and the names that it lacks.
pub fn remarks(jewel: &Jewel, piece: &Jewellery) -> Vec<String> {
    const MOST_LISTED: usize = 6;
    let mut remarks = piece.notes.clone();
    remarks.extend(super::size::unusable(jewel, piece));
    let is_plain_band =
        matches!(&jewel.model, JewelModel::Ring(design) if design.setting == RingSetting::Band);
    if !is_plain_band && !Dressing::of(jewel, piece).looks.iter().any(Look::is_gem) {
        remarks.push("no stone was found; assign a gem material to a part to make it one".into());
    }
    let names = jewel
        .looks
        .iter()
        .flat_map(|look| &look.parts)
        .chain(jewel.recuts.iter().flat_map(|recut| &recut.parts))
        .chain(&jewel.hidden);
    let lacking: Vec<_> = names
        .filter(|name| !piece.names.has(name))
        .map(|name| format!("`{name}`"))
        .collect();
    if !lacking.is_empty() {
        let more = lacking.len().saturating_sub(MOST_LISTED);
        let rest = if more > 0 {
            format!(" and {more} more")
        } else {
            String::new()
        };
        remarks.push(format!(
            "it has no part called {}{rest}; the preset keeps such names",
            lacking[..lacking.len() - more].join(", ")
        ));
    }
    remarks
}
