//! Where a glTF's scene puts its meshes.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4, Vec3};

use super::{
    accessor::{Accessor, color_at},
    buffers::Buffers,
    json::{Document, Instancing, Node, Whole, attribute, item},
};

pub struct Placed {
    pub node: usize,
    /// From the node to the scene.
    pub transform: DAffine3,
    pub is_visible: bool,
    /// Its place in the same list.
    pub parent: Option<usize>,
}

/// The nodes of the default scene, or else of the first. A file without scenes shows all its nodes.
pub fn shown(document: &Document) -> Result<Vec<Placed>> {
    if document.scenes.is_empty() {
        walk(document, &parentless(document))
    } else {
        let scene = item(
            &document.scenes,
            document.scene.unwrap_or_default(),
            "scene",
        )?;
        walk(document, &scene.nodes)
    }
}

/// By node, whether or not it is shown, since a skin's joints need not be.
pub fn transforms(document: &Document) -> Result<Vec<DAffine3>> {
    let mut transforms = vec![DAffine3::IDENTITY; document.nodes.len()];
    for placed in walk(document, &parentless(document))? {
        transforms[placed.node] = placed.transform;
    }
    Ok(transforms)
}

fn parentless(document: &Document) -> Vec<Whole> {
    let children = document.nodes.iter().flat_map(|node| &node.children);
    let children: rustc_hash::FxHashSet<_> = children.map(|child| child.0).collect();
    (0..document.nodes.len())
        .filter(|node| !children.contains(node))
        .map(Whole)
        .collect()
}

/// Breadth first, which is the order in which pieces are numbered. No node is visited twice.
fn walk(document: &Document, roots: &[Whole]) -> Result<Vec<Placed>> {
    let mut pending: VecDeque<_> = roots.iter().map(|root| (*root, None)).collect();
    let mut is_seen = vec![false; document.nodes.len()];
    let mut placed = Vec::<Placed>::new();
    while let Some((index, parent_place)) = pending.pop_front() {
        let node = item(&document.nodes, index, "node")?;
        ensure!(
            !std::mem::replace(&mut is_seen[index.0], true),
            "node {} has more than one parent, or is its own ancestor",
            index.0
        );
        pending.extend(
            node.children
                .iter()
                .map(|child| (*child, Some(placed.len()))),
        );
        let parent: Option<&Placed> = parent_place.map(|place: usize| &placed[place]);
        let outer = parent.map_or(DAffine3::IDENTITY, |parent| parent.transform);
        let is_visible = node.extensions.visibility.visible != Some(false)
            && parent.is_none_or(|parent| parent.is_visible);
        placed.push(Placed {
            node: index.0,
            transform: outer * local_transform(node),
            is_visible,
            parent: parent_place,
        });
    }
    Ok(placed)
}

fn local_transform(node: &Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix)),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // Rounding leaves a stored rotation a little off unit length.
    let rotation = rotation.and_then(|rotation| DVec4::from(rotation).try_normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// How many copies of its mesh a node shows.
pub fn instance_count(document: &Document, node: &Node) -> Result<usize> {
    let Some(Instancing { attributes }) = &node.extensions.instancing else {
        return Ok(1);
    };
    for name in ["TRANSLATION", "ROTATION", "SCALE"] {
        if let Some(index) = attribute(attributes, name)? {
            return Ok(item(&document.accessors, index, "accessor")?.count.0);
        }
    }
    Ok(1)
}

/// From each copy of the mesh to its node.
pub fn instances(buffers: &Buffers, node: &Node) -> Result<Vec<DAffine3>> {
    fn values<'a, const N: usize>(
        buffers: &'a Buffers,
        instancing: &Instancing,
        name: &str,
    ) -> Result<impl Fn(usize) -> Result<Option<[f64; N]>> + use<'a, N>> {
        let index = attribute(&instancing.attributes, name)?;
        let accessor = index
            .map(|index| Accessor::new(buffers, index))
            .transpose()?;
        Ok(move |copy| {
            accessor
                .as_ref()
                .map(|accessor| accessor.get(copy))
                .transpose()
        })
    }
    let Some(instancing) = &node.extensions.instancing else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let translation = values(buffers, instancing, "TRANSLATION")?;
    let rotation = values(buffers, instancing, "ROTATION")?;
    let scale = values(buffers, instancing, "SCALE")?;
    (0..instance_count(buffers.document, node)?)
        .map(|copy| Ok(compose(translation(copy)?, rotation(copy)?, scale(copy)?)))
        .collect()
}

/// What each copy's colour is multiplied by. It is empty where the file gives none that can be read.
pub fn instance_colors(buffers: &Buffers, node: &Node) -> Vec<Vec3> {
    let read = || {
        let index =
            attribute(&node.extensions.instancing.as_ref()?.attributes, "_COLOR_0").ok()??;
        let count = instance_count(buffers.document, node).ok()?;
        let (rgb, rgba) = (
            Accessor::<3>::new(buffers, index),
            Accessor::<4>::new(buffers, index),
        );
        (0..count)
            .map(|copy| color_at(rgb.as_ref().ok(), rgba.as_ref().ok(), copy))
            .collect::<Option<Vec<_>>>()
    };
    read().unwrap_or_default()
}
