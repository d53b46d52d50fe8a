//! glTF and GLB meshes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use glam::{DAffine3, DVec3, Mat4, Vec3};
use gltf::{Document, Gltf, buffer::Source, mesh::Mode};

use crate::geometry::soup::{Soup, check_triangle_count};
use crate::{files, limits};

const UNDECODED: [(&str, &str); 4] = [
    ("KHR_draco_mesh_compression", "Draco compression"),
    ("EXT_meshopt_compression", "meshopt compression"),
    ("KHR_meshopt_compression", "meshopt compression"),
    ("KHR_mesh_quantization", "mesh quantization"),
];

pub fn read(bytes: &[u8], folder: &Path, watch: &mut dyn FnMut(&Path)) -> Result<Soup> {
    let parsed = match bytes.starts_with(b"glTF") {
        true => Gltf::from_slice_without_validation(bytes),
        false => Gltf::from_slice_without_validation(files::text(bytes).as_bytes()),
    };
    let Gltf { document, mut blob } = parsed.context("the glTF file is damaged or cut short")?;
    let document = geometry_only(document)?;
    let mut load = |buffer: gltf::Buffer| -> Result<Vec<u8>> {
        let data = match buffer.source() {
            Source::Bin => blob.take().context("the binary chunk is missing")?,
            Source::Uri(uri) => match uri
                .strip_prefix("data:")
                .and_then(|rest| rest.split_once(";base64,"))
            {
                Some((_, encoded)) => base64::prelude::BASE64_STANDARD.decode(encoded)?,
                None => {
                    let path = folder
                        .join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
                    watch(&path);
                    files::read(&path, limits::STONE_BYTES)
                        .with_context(|| path.display().to_string())?
                }
            },
        };
        ensure!(
            data.len() >= buffer.length(),
            "buffer {} is cut short",
            buffer.index()
        );
        Ok(data)
    };
    let buffers = document
        .buffers()
        .map(&mut load)
        .collect::<Result<Vec<_>>>()?;

    let mut soup = Soup::default();
    let Some(scene) = document.default_scene().or(document.scenes().next()) else {
        document
            .meshes()
            .try_for_each(|mesh| add_mesh(&mut soup, &mesh, "", DAffine3::IDENTITY, &buffers))?;
        return Ok(soup);
    };
    let mut pending: std::collections::VecDeque<_> = scene
        .nodes()
        .map(|node| (node, DAffine3::IDENTITY))
        .collect();
    let mut seen = vec![false; document.nodes().len()];
    while let Some((node, parent)) = pending.pop_front() {
        ensure!(
            !std::mem::replace(&mut seen[node.index()], true),
            "node {} has more than one parent",
            node.index()
        );
        let transform = parent
            * DAffine3::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4());
        if let Some(mesh) = node.mesh() {
            add_mesh(
                &mut soup,
                &mesh,
                node.name().or(mesh.name()).unwrap_or_default(),
                transform,
                &buffers,
            )?;
        }
        pending.extend(node.children().map(|child| (child, transform)));
    }
    Ok(soup)
}

/// Validates the document without its materials and animation, whose extensions do not concern a stone.
fn geometry_only(document: Document) -> Result<Document> {
    let mut json = document.into_json();
    for (extension, name) in UNDECODED {
        if json
            .extensions_required
            .iter()
            .any(|required| required == extension)
        {
            bail!("{name} ({extension}) is not decoded; export the mesh again without it");
        }
    }
    json.extensions_required.clear();
    (json.materials, json.textures, json.images, json.animations) = Default::default();
    json.meshes
        .iter_mut()
        .flat_map(|mesh| &mut mesh.primitives)
        .for_each(|primitive| primitive.material = None);
    Document::from_json(json).context("the glTF file is not valid")
}

fn add_mesh(
    soup: &mut Soup,
    mesh: &gltf::Mesh,
    name: &str,
    transform: DAffine3,
    buffers: &[Vec<u8>],
) -> Result<()> {
    const OUTSIDE: &str = "an accessor reaches outside its buffer";
    for primitive in mesh.primitives() {
        let Some(accessor) = primitive.get(&gltf::Semantic::Positions) else {
            continue;
        };
        check_triangle_count(
            primitive
                .indices()
                .map_or(0, |indices| indices.count())
                .max(accessor.count())
                / 3,
        )?;
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
        let widen = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
        let normals: Vec<DVec3> = reader
            .read_normals()
            .into_iter()
            .flatten()
            .take(accessor.count())
            .map(widen)
            .collect();
        let indices: Vec<u32> = match primitive.indices() {
            Some(_) => reader.read_indices().context(OUTSIDE)?.into_u32().collect(),
            None => (0..accessor.count() as u32).collect(),
        };
        let triangles: Vec<[u32; 3]> = match primitive.mode() {
            Mode::Triangles => indices.as_chunks().0.to_vec(),
            Mode::TriangleStrip => indices
                .windows(3)
                .map(|run| [run[0], run[1], run[2]])
                .collect(),
            Mode::TriangleFan => indices
                .windows(2)
                .skip(1)
                .map(|run| [indices[0], run[0], run[1]])
                .collect(),
            _ => continue,
        };
        let mut object = soup.object(
            name,
            reader.read_positions().context(OUTSIDE)?.map(widen),
            transform,
        );
        for triangle in triangles {
            let normals: Option<Vec<_>> = triangle
                .iter()
                .map(|index| normals.get(*index as usize).copied())
                .collect();
            object.polygon(&triangle, &normals.unwrap_or_default())?;
        }
    }
    Ok(())
}
