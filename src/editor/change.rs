//! Naming a step of the history.

use std::collections::BTreeMap;

use crate::preset::{
    Preset,
    table::{self, Node},
};

struct Entry {
    label: String,
    /// `None` for a group.
    value: Option<String>,
}

fn entries(preset: &Preset) -> BTreeMap<String, Entry> {
    let mut entries = BTreeMap::new();
    table::walk(&mut preset.clone(), &mut |path, field| {
        let label = match field.meta.label {
            "" => field.name.to_string(),
            label => label.into(),
        };
        let is_group = matches!(field.value.node(), Node::Group(_));
        let value = (!is_group).then(|| field.value.to_ron());
        entries.insert(path.to_owned(), Entry { label, value });
    });
    entries
}

/// The label of the smallest part of the preset that holds every difference.
pub fn label(before: &Preset, after: &Preset) -> String {
    let (mut before, after) = (entries(before), entries(after));
    let value = |entries: &BTreeMap<String, Entry>, path: &String| {
        entries.get(path).map(|entry| entry.value.clone())
    };
    let paths = before.keys().chain(after.keys());
    let mut changed = paths.filter(|path| value(&before, path) != value(&after, path));
    let mut shared: Vec<_> = changed
        .next()
        .map_or(Vec::new(), |path| path.split('.').collect());
    for path in changed {
        let alike = shared
            .iter()
            .zip(path.split('.'))
            .take_while(|(a, b)| *a == b);
        shared.truncate(alike.count());
    }
    // People orbit and pan without meeting the names of the points that they move.
    if let ["camera", "eye" | "target"] = shared[..] {
        shared.pop();
    }
    let holder = shared.join(".");
    before.extend(after);
    before
        .remove(&holder)
        .map_or("several changes".into(), |entry| entry.label)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::preset;

    #[test]
    fn a_step_is_named_after_what_holds_all_of_it() {
        let named = |edits| label(&preset("diamond", &[]), &preset("diamond", edits));
        assert_eq!(named(&["material.ior=1.5"]), "Refractive index");
        assert_eq!(named(&["camera.fov_deg=11"]), "Field of view");
        assert_eq!(named(&["camera.eye=(1, 2, 3)"]), "Camera");
        assert_eq!(
            named(&["camera.fov_deg=11", "camera.eye=(1, 2, 3)"]),
            "Camera"
        );
        assert_eq!(
            named(&["camera.fov_deg=11", "material.ior=1.5"]),
            "several changes"
        );
    }
}
