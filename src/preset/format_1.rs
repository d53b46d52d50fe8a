//! Reads format 1, which releases 1 and 2 wrote, as the present format with the same look.
//!
//! The two formats share their names, so the present types parse the text once the retired fields
//! are blanked out. A first pass notes what the text states, because a field that it leaves out
//! must get the old default, and a retired field must hand its meaning on.

use std::collections::HashMap;

use anyhow::{Context, Result};
use glam::{Vec3, vec3};
use ron::value::RawValue;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

use super::{
    Diamond, DiamondMode, FaceOrder, Jewel, JewelModel, Look, MapRole, Material, Preset, Slot,
    VERSION, color_of,
    file::with_line,
    table::{self, LARGE},
};

/// Each default that has changed since, with the value that it had.
const OLD_DEFAULTS: &[(&str, &str)] = &[
    ("material.traced.max_hits", "16"),
    ("material.traced.draft_hits", "128"),
    ("material.stone.fine_girdle", "false"),
    ("material.model.cut.fine_girdle", "false"),
    ("material.import.up_axis", "Y"),
    ("material.face.follows", "false"),
];

const COLORLESS_BAKE: &str = "material.bake.colorless";
const MADE_RING_SIZE: &str = "material.model.ring_size";
/// Every slot had these two.
const EDITS_FOLLOW_SEAMS: &str = "edits_follow_seams";
const EXPORT_BY_NEED: &str = "export_by_need";

/// A slot with this export size was sized automatically, unless `export_by_need` was off.
const USUAL_EXPORT_SIZE: u32 = 256;
/// Every ring's file was taken to have this size, whatever its units said.
const ASSUMED_RING_SIZE: f32 = 54.0;
/// A metal's alloy was the one of these whose head-on colour was nearest to its own. The first was the default.
const ALLOY_COLORS: [(&str, Vec3); 7] = [
    ("18k yellow gold", vec3(0.968, 0.711, 0.468)),
    ("18k rose gold", vec3(0.943, 0.648, 0.486)),
    ("18k white gold", vec3(0.797, 0.765, 0.742)),
    ("Platinum", vec3(0.679, 0.64, 0.584)),
    ("Silver", vec3(0.989, 0.984, 0.978)),
    ("24k gold", vec3(1.0, 0.728, 0.365)),
    ("Copper", vec3(0.932, 0.623, 0.522)),
];
const DEFAULT_EDGE_COLOR: Vec3 = vec3(0.975, 0.848, 0.7);

pub(super) fn migrate(text: &str) -> Result<Preset> {
    let stated = Stated::in_text(text)?;
    let mut preset: Preset = ron::from_str(&stated.without_retired(text)).map_err(with_line)?;
    preset.version = VERSION;
    for (path, value) in OLD_DEFAULTS {
        // A preset has only the fields of its own material.
        if let (false, Ok(field)) = (stated.has(path), table::find(&mut preset, path)) {
            field.value.set_ron(value)?;
        }
    }
    for &role in MapRole::ALL {
        if let Some(slot) = preset.slot_mut(role) {
            migrate_slot(slot, role, &stated)?;
        }
    }
    match &mut preset.material {
        Material::Diamond(diamond) => migrate_color(diamond, stated.or(COLORLESS_BAKE, false)?),
        Material::Jewel(jewel) => migrate_jewel(jewel, stated.or(MADE_RING_SIZE, 0.0)?),
        Material::Kirby(character) => {
            // A box took no notice of its taper.
            let boxes = character
                .balls
                .iter_mut()
                .filter(|ball| ball.shape == super::ShapeKind::Box);
            boxes.for_each(|ball| ball.taper = 1.0);
        }
        Material::Sky(_) => {}
    }
    Ok(preset)
}

fn migrate_jewel(jewel: &mut Jewel, made_ring_size: f32) {
    if let JewelModel::Ring(_) = jewel.model {
        // A made ring had its own size, and took no notice of these two.
        jewel.ring_size = made_ring_size;
        jewel.stone_width_mm = 0.0;
    } else if jewel.ring_size == ASSUMED_RING_SIZE {
        jewel.ring_size = 0.0;
    }
    jewel.keep_frame = !jewel.hidden.is_empty();
    for own in &mut jewel.looks {
        let variants = own.variants.iter_mut().map(|variant| &mut variant.look);
        for look in variants.chain([&mut own.look]) {
            let Look::Metal(metal) = look else { continue };
            // A zero is now a colour that was left out. Beside a stated edge colour, it was a stated black.
            if metal.f0 == Vec3::ZERO {
                metal.f0 = if metal.f82 == Vec3::ZERO {
                    ALLOY_COLORS[0].1
                } else {
                    Vec3::splat(1e-6)
                };
            }
            if metal.f82 == Vec3::ZERO {
                metal.f82 = DEFAULT_EDGE_COLOR;
            }
            let distance = |(_, color): &&(&str, Vec3)| color.distance(metal.f0);
            let nearest = ALLOY_COLORS
                .iter()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            metal.alloy = nearest.expect("there are alloys").0.into();
        }
    }
}

fn in_slot(role: MapRole, name: &str) -> String {
    format!("{}.{name}", role.path())
}

fn migrate_slot(slot: &mut Slot, role: MapRole, stated: &Stated) -> Result<()> {
    if !slot.faces.is_empty() && !stated.or(&in_slot(role, EDITS_FOLLOW_SEAMS), false)? {
        slot.face_order = FaceOrder::AsStated;
    }
    if [0, USUAL_EXPORT_SIZE].contains(&slot.export_size) {
        let is_automatic = stated.or(&in_slot(role, EXPORT_BY_NEED), true)?;
        slot.export_size = if is_automatic { 0 } else { USUAL_EXPORT_SIZE };
    }
    Ok(())
}

/// Cubemap mode took its colour from `tint` and the interior map alone. Now it multiplies by the
/// gem's own colour too, so the tint gives that share up.
fn migrate_color(diamond: &mut Diamond, has_colorless_bake: bool) {
    if diamond.traced.absorption == Vec3::ZERO {
        return;
    }
    diamond.colored_interior = !has_colorless_bake;
    if diamond.interior_has_color() {
        return;
    }
    // A coloured gem with a white tint was grey, which was a wrong result and is not kept.
    let is_tint_shown = diamond.mode == DiamondMode::Cubemap && diamond.tint != Vec3::ONE;
    diamond.tint = if is_tint_shown {
        let gem_color = color_of(diamond.traced.absorption).max(Vec3::splat(f32::MIN_POSITIVE));
        (diamond.tint / gem_color).min(Vec3::splat(LARGE))
    } else {
        Vec3::ONE
    };
}

fn retired_paths() -> Vec<String> {
    let of_slot =
        |role: &MapRole| [EDITS_FOLLOW_SEAMS, EXPORT_BY_NEED].map(|name| in_slot(*role, name));
    let of_slots = MapRole::ALL.iter().flat_map(of_slot);
    of_slots
        .chain([COLORLESS_BAKE, MADE_RING_SIZE].map(String::from))
        .collect()
}

/// The fields that the migration asks about, by path, each with its value's place in the text.
struct Stated<'text>(HashMap<String, Option<&'text RawValue>>);

impl<'text> Stated<'text> {
    fn in_text(text: &'text str) -> Result<Self> {
        let changed = OLD_DEFAULTS.iter().map(|(path, _)| path.to_string());
        let paths = changed.chain(retired_paths());
        let mut stated = Self(paths.map(|path| (path, None)).collect());
        let search = Search {
            prefix: String::new(),
            stated: &mut stated,
        };
        let searched = ron::Options::default().from_str_seed(text, search);
        searched.map_err(with_line)?;
        Ok(stated)
    }

    fn has(&self, path: &str) -> bool {
        self.0[path].is_some()
    }

    fn or<T: DeserializeOwned>(&self, path: &str, default: T) -> Result<T> {
        let value = self.0[path].map_or(Ok(default), RawValue::into_rust);
        value.map_err(|error| error.code).context(path.to_owned())
    }

    /// Spaces take the place of each retired field, so that later errors keep their lines.
    fn without_retired(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        for path in retired_paths() {
            let Some(value) = self.0[&path].map(RawValue::get_ron) else {
                continue;
            };
            let name = path.rsplit('.').next().unwrap_or_default();
            let value_start = value.as_ptr().addr() - text.as_ptr().addr();
            let start = text[..value_start].rfind(name).unwrap_or(value_start);
            let rest = after_comments(&text[value_start + value.len()..]);
            let end = text.len() - rest.strip_prefix(',').unwrap_or(rest).len();
            for byte in bytes[start..end].iter_mut().filter(|byte| **byte != b'\n') {
                *byte = b' ';
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// What follows the white space and the comments that `text` starts with.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let closing = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text.split_once(closing).map_or("", |(_, rest)| rest);
    }
}

/// Goes down through groups of fields to the paths that are asked about. As in `--set`, a path
/// skips the names of variants.
struct Search<'a, 'text> {
    prefix: String,
    stated: &'a mut Stated<'text>,
}

impl<'text> DeserializeSeed<'text> for Search<'_, 'text> {
    type Value = ();

    fn deserialize<D: Deserializer<'text>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }
}

impl<'text> Visitor<'text> for Search<'_, 'text> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "the fields of `{}`", self.prefix.trim_end_matches('.'))
    }

    fn visit_map<A: MapAccess<'text>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            let path = format!("{}{name}", self.prefix);
            let prefix = format!("{path}.");
            if let Some(value) = self.stated.0.get_mut(&path) {
                *value = Some(fields.next_value()?);
            } else if self.stated.0.keys().any(|path| path.starts_with(&prefix)) {
                let stated = &mut *self.stated;
                fields.next_value_seed(Search { prefix, stated })?;
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }

    /// RON presents a variant, such as `Cut((...))`, as a sequence of its one value.
    fn visit_seq<A: SeqAccess<'text>>(self, mut values: A) -> Result<(), A::Error> {
        values.next_element_seed(self)?;
        while values.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }

    fn visit_some<D: Deserializer<'text>>(self, value: D) -> Result<(), D::Error> {
        self.deserialize(value)
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    /// The path of a `File`.
    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }
}
