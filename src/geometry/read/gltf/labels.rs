//! What a glTF says of its meshes' names, and which materials they have.

use serde_json::Value;

use super::{
    json::{Document, Mesh, Node, Primitive, Unparsed},
    materials::Material,
    nodes::Placed,
};
use crate::{
    geometry::{
        Label,
        label::{MOST_GROUPS, tidy_name},
    },
    limits,
};

fn name_of(name: &Unparsed) -> Option<String> {
    name.parsed::<String>().as_deref().map(tidy_name)
}

/// Of the node at `place` among those that are shown, without a material.
pub fn of_node(document: &Document, shown: &[Placed], place: usize, mesh: &Mesh) -> Label {
    let node: &Node = &document.nodes[shown[place].node];
    let ancestors = std::iter::successors(shown[place].parent, |place| shown[*place].parent);
    let ancestors = ancestors
        .take(MOST_GROUPS)
        .map(|place| &document.nodes[shown[place].node].name);
    // Converters from Rhino keep the layer here.
    let extras: Value = node.extras.parsed().unwrap_or_default();
    Label {
        name: name_of(&node.name)
            .or_else(|| name_of(&mesh.name))
            .unwrap_or_default(),
        groups: [&mesh.name]
            .into_iter()
            .chain(ancestors)
            .filter_map(name_of)
            .collect(),
        layer: tidy_name(extras["rhinoLayer"]["name"].as_str().unwrap_or_default()),
        ..Label::default()
    }
}

pub fn material_of<'a>(primitive: &Primitive, materials: &'a [Material]) -> Option<&'a Material> {
    materials.get(primitive.material.parsed::<usize>()?)
}

/// The names of the file's `KHR_materials_variants`.
pub fn variant_names(document: &Document) -> Vec<String> {
    let extensions: Value = document.extensions.parsed().unwrap_or_default();
    let variants = extensions["KHR_materials_variants"]["variants"]
        .as_array()
        .into_iter()
        .flatten();
    let name = |variant: &Value| tidy_name(variant["name"].as_str().unwrap_or_default());
    variants.take(limits::VARIANTS).map(name).collect()
}

pub fn with_material(
    label: &Label,
    primitive: &Primitive,
    materials: &[Material],
    variant_names: &[String],
) -> Label {
    let own = material_of(primitive, materials)
        .map(|material| material.file.clone())
        .unwrap_or_default();
    let offered: Value = primitive.extensions.variants.parsed().unwrap_or_default();
    let mappings = offered["mappings"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    // A variant that no mapping names keeps the primitive's own material.
    let in_variant = |(name, number): (&String, u64)| {
        let has_it = |mapping: &&Value| {
            mapping["variants"]
                .as_array()
                .is_some_and(|all| all.contains(&number.into()))
        };
        let mapped = mappings
            .iter()
            .find(has_it)
            .and_then(|mapping| materials.get(mapping["material"].as_u64()? as usize));
        (
            name.clone(),
            mapped.map_or(&own, |material| &material.file).clone(),
        )
    };
    let variants = variant_names
        .iter()
        .zip(0..)
        .filter(|_| !mappings.is_empty());
    Label {
        variants: variants.map(in_variant).collect(),
        material: own,
        ..label.clone()
    }
}
