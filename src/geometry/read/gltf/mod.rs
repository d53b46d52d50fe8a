//! glTF 2.0 and GLB: the triangles of the default scene, in the pose in which it was saved.
//!
//! The `gltf` crate, which writes our files, does not serve for reading. Even without its validation it panics on
//! quantised or meshopt positions and on a bad index, and finds no vertices in a Draco mesh, as most jewellery is.

mod accessor;
mod buffers;
mod json;
mod labels;
mod materials;
mod nodes;
mod primitive;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, Vec3};

use self::{
    accessor::Accessor,
    buffers::Buffers,
    json::{Document, Node, Primitive, Whole, item},
    primitive::Skeleton,
};
use crate::{
    files,
    geometry::{
        Label,
        soup::{Allowance, Soup, Units},
    },
};

/// An extension with one of these in its name is read, or concerns only looks.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "KHR_draco_mesh_compression",
    "_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "_primitive_restart",
    "material",
    "texture",
    "light",
    "animation",
    "WEBGI_",
];

pub fn read(bytes: &[u8], folder: &Path, allowance: Allowance) -> Result<Soup> {
    let (mut document, binary_chunk) = parse(bytes)?;
    // A bare library of meshes shows each of them once.
    if document.scenes.is_empty() && document.nodes.iter().all(|node| node.mesh.is_none()) {
        let node = |mesh| Node {
            mesh: Some(Whole(mesh)),
            ..Node::default()
        };
        document.nodes = (0..document.meshes.len()).map(node).collect();
    }
    let parts = parts(&document, allowance)?;
    let buffers = Buffers::new(&document, binary_chunk, folder);
    match (
        triangles(&buffers, &parts, allowance),
        unknown_extension(&document),
    ) {
        (Err(_), Some(extension)) => bail!(
            "the file needs the extension {extension}, which is not read; export the stone without it"
        ),
        (soup, _) => soup,
    }
}

/// Empty for a file that cannot be read.
pub fn companion_files(bytes: &[u8], folder: &Path) -> Vec<PathBuf> {
    let Ok((document, _)) = parse(bytes) else {
        return Vec::new();
    };
    let uris = document
        .buffers
        .iter()
        .filter_map(|buffer| buffer.uri.as_ref());
    uris.filter_map(|uri| buffers::file_at(uri, folder))
        .chain(materials::image_files(&document, folder))
        .collect()
}

/// One that the file requires, and that may be why its meshes cannot be read.
fn unknown_extension(document: &Document) -> Option<&String> {
    let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|part| name.contains(part));
    document
        .extensions_required
        .iter()
        .find(|name| !is_harmless(name))
}

/// The document, and a GLB's binary chunk.
fn parse(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    const CUT_SHORT: &str = "the GLB file is cut short";
    fn word(bytes: &mut &[u8]) -> Result<[u8; 4]> {
        let (word, rest) = bytes.split_first_chunk().context(CUT_SHORT)?;
        *bytes = rest;
        Ok(*word)
    }
    fn chunk<'a>(bytes: &mut &'a [u8]) -> Result<([u8; 4], &'a [u8])> {
        let length = u32::from_le_bytes(word(bytes)?) as usize;
        let kind = word(bytes)?;
        Ok((kind, bytes.split_off(..length).context(CUT_SHORT)?))
    }
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else {
        return Ok((Document::parse(&files::text(bytes))?, None));
    };
    let version = u32::from_le_bytes(word(&mut rest)?);
    ensure!(version == 2, json::unread_version(version));
    let length = u32::from_le_bytes(word(&mut rest)?) as usize;
    ensure!(length <= bytes.len(), CUT_SHORT);
    let (_, text) = chunk(&mut rest)?;
    let binary_chunk = std::iter::from_fn(|| chunk(&mut rest).ok())
        .find_map(|(kind, data)| (kind == *b"BIN\0").then_some(data));
    Ok((Document::parse(&files::text(text))?, binary_chunk))
}

/// A primitive with triangles, as one node shows it.
struct Part<'a> {
    node: &'a Node,
    mesh: &'a json::Mesh,
    primitive: &'a Primitive,
    transform: DAffine3,
    /// Without its material.
    label: Label,
}

/// Holds the scene to the limit by the counts that the document states, before any buffer is opened.
fn parts(document: &Document, allowance: Allowance) -> Result<Vec<Part<'_>>> {
    let mut surfaces_by_mesh = vec![None; document.meshes.len()];
    let mut parts = Vec::new();
    let mut triangle_count = 0usize;
    let shown = nodes::shown(document)?;
    for (place, placed) in shown
        .iter()
        .enumerate()
        .filter(|(_, placed)| placed.is_visible)
    {
        let node = &document.nodes[placed.node];
        let Some(index) = node.mesh else { continue };
        let mesh = item(&document.meshes, index, "mesh")?;
        let copies = nodes::instance_count(document, node)?;
        if copies == 0 {
            continue;
        }
        let surfaces = match &mut surfaces_by_mesh[index.0] {
            Some(known) => known,
            unknown => unknown.insert(surfaces(document, mesh)?),
        };
        let label = labels::of_node(document, &shown, place, mesh);
        for &(primitive, count) in surfaces.iter() {
            triangle_count = triangle_count.saturating_add(count.saturating_mul(copies));
            allowance.check_triangles(triangle_count)?;
            parts.push(Part {
                node,
                mesh,
                primitive,
                transform: placed.transform,
                label: label.clone(),
            });
        }
    }
    Ok(parts)
}

/// The primitives that have triangles, and how many.
fn surfaces<'a>(document: &Document, mesh: &'a json::Mesh) -> Result<Vec<(&'a Primitive, usize)>> {
    let mut surfaces = Vec::new();
    for primitive in &mesh.primitives {
        let count = primitive::triangle_count(document, primitive)?;
        if count > 0 {
            surfaces.push((primitive, count));
        }
    }
    Ok(surfaces)
}

fn triangles(buffers: &Buffers, parts: &[Part], allowance: Allowance) -> Result<Soup> {
    let document = buffers.document;
    let skin_of = |part: &Part| {
        part.node
            .skin
            .filter(|_| primitive::is_skinned(part.primitive))
    };
    let node_transforms = if parts.iter().any(|part| skin_of(part).is_some()) {
        nodes::transforms(document)?
    } else {
        Vec::new()
    };
    let skeleton = |index| -> Result<_> {
        let skin = item(&document.skins, index, "skin")?;
        let inverse_binds = skin
            .inverse_bind_matrices
            .map(|index| Accessor::new(buffers, index));
        Ok(Skeleton {
            joints: &skin.joints,
            node_transforms: &node_transforms,
            inverse_binds: inverse_binds.transpose()?,
        })
    };

    let mut soup = Soup::within(allowance);
    soup.units = Units::METRES;
    let materials = materials::read(buffers, &mut soup);
    let variant_names = labels::variant_names(document);
    for part in parts {
        let Part { node, mesh, .. } = part;
        let label = Arc::new(labels::with_material(
            &part.label,
            part.primitive,
            &materials,
            &variant_names,
        ));
        let textured = labels::material_of(part.primitive, &materials)
            .filter(|material| material.file.maps.has_any());
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let skeleton = skin_of(part).map(skeleton).transpose()?;
        let Some(shape) = primitive::shape(
            buffers,
            part.primitive,
            weights,
            skeleton.as_ref(),
            textured.map(|material| material.uv_set),
            allowance,
        )?
        else {
            ensure!(unknown_extension(document).is_none(), "a mesh has no data");
            continue;
        };
        // A skinned mesh follows its joints, and not its node.
        let transform = if skeleton.is_some() {
            DAffine3::IDENTITY
        } else {
            part.transform
        };
        let colors = nodes::instance_colors(buffers, node);
        for (copy, instance) in nodes::instances(buffers, node)?.into_iter().enumerate() {
            let mut label = label.clone();
            if let Some(color) = colors.get(copy) {
                let material = &mut Arc::make_mut(&mut label).material;
                material.color = Some(material.color.unwrap_or(Vec3::ONE) * color);
            }
            let positions = shape.positions.iter().copied();
            let mut object = soup.object(label, positions, transform * instance)?;
            for triangle in &shape.triangles {
                object.indexed_polygon(triangle, &shape.normals, &shape.paints)?;
            }
        }
    }
    ensure!(
        !soup.triangles.is_empty(),
        "the scene has no faces; points and lines make no stone"
    );
    Ok(soup)
}
