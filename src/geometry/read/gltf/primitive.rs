//! The triangles of one glTF primitive: unpacked, morphed and skinned.

use anyhow::{Context, Result, anyhow, ensure};
use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};
use glam::{DAffine3, DMat4, DVec2, DVec3};

use super::{
    accessor::{Accessor, color_at},
    buffers::Buffers,
    json::{self, Document, Primitive, Whole, attribute, item},
};
use crate::{
    geometry::soup::{Allowance, Paint, normal_matrix},
    limits,
};

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

fn mode(primitive: &Primitive) -> usize {
    primitive.mode.map_or(TRIANGLES, |mode| mode.0)
}

/// As the document states it. Points and lines have none.
pub fn triangle_count(document: &Document, primitive: &Primitive) -> Result<usize> {
    let Some(positions) = attribute(&primitive.attributes, "POSITION")? else {
        return Ok(0);
    };
    let corners = primitive.indices.unwrap_or(positions);
    let corner_count = || item(&document.accessors, corners, "accessor").map(|found| found.count.0);
    Ok(match mode(primitive) {
        TRIANGLES => corner_count()? / 3,
        TRIANGLE_STRIP | TRIANGLE_FAN => corner_count()?.saturating_sub(2),
        _ => 0,
    })
}

/// Only the vertices that the triangles use, since many primitives may share one large accessor.
pub struct PrimitiveMesh {
    pub positions: Vec<DVec3>,
    /// Empty where the file has none that can be read.
    pub normals: Vec<DVec3>,
    pub paints: Vec<Paint>,
    pub triangles: Vec<[u32; 3]>,
}

/// Where the joints of a skin are in the scene, and where they were when the mesh was bound to them.
pub struct Skeleton<'a> {
    pub joints: &'a [Whole],
    pub node_transforms: &'a [DAffine3],
    pub inverse_binds: Option<Accessor<'a, 16>>,
}

impl Skeleton<'_> {
    fn joint_matrix(&self, joint: usize) -> Result<DMat4> {
        let node = *item(self.joints, Whole(joint), "joint")?;
        let world = DMat4::from(*item(self.node_transforms, node, "node")?);
        Ok(match &self.inverse_binds {
            Some(matrices) => world * DMat4::from_cols_array(&matrices.get(joint)?),
            None => world,
        })
    }
}

pub fn is_skinned(primitive: &Primitive) -> bool {
    primitive.attributes.contains_key("JOINTS_0")
}

/// `None` if the file has no data for its positions. `uv_set` is there if its material has maps.
pub fn shape(
    buffers: &Buffers,
    primitive: &Primitive,
    morph_weights: &[f64],
    skeleton: Option<&Skeleton>,
    uv_set: Option<usize>,
    allowance: Allowance,
) -> Result<Option<PrimitiveMesh>> {
    let decode = |draco: &json::Draco| decode_draco(buffers.view(draco.buffer_view)?, allowance);
    let mut reader = Reader {
        buffers,
        primitive,
        draco_mesh: primitive
            .extensions
            .draco
            .as_ref()
            .map(decode)
            .transpose()?,
        used: Vec::new(),
    };
    let positions = reader
        .accessor::<3>("POSITION")?
        .context("a mesh has no positions")?;
    if positions.is_blank() && primitive.targets.is_empty() {
        return Ok(None);
    }
    let mut triangles = reader.triangles(positions.count)?;
    reader.used = renumber(&mut triangles);
    if let Some(&last) = reader.used.last() {
        ensure!(
            (last as usize) < positions.count,
            "a face uses vertex {last}, which does not exist"
        );
    }
    let normals = reader.accessor("NORMAL").ok().flatten();
    let mut shape = PrimitiveMesh {
        positions: reader.morphed(&positions, "POSITION", morph_weights)?,
        normals: normals
            .and_then(|normals| reader.morphed(&normals, "NORMAL", morph_weights).ok())
            .unwrap_or_default(),
        paints: reader.paints(uv_set),
        triangles,
    };
    if let Some(skeleton) = skeleton {
        reader.skin(&mut shape, skeleton)?;
    }
    Ok(Some(shape))
}

/// Numbers the corners from 0 without gaps, and returns the vertex that each new number stands for.
fn renumber(triangles: &mut [[u32; 3]]) -> Vec<u32> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let has_gaps = used.last().is_some_and(|last| *last as usize >= used.len());
    if has_gaps {
        for corner in triangles.as_flattened_mut() {
            *corner = used.partition_point(|vertex| vertex < corner) as u32;
        }
    }
    used
}

fn decode_draco(bytes: &[u8], allowance: Allowance) -> Result<draco_core::Mesh> {
    let ceilings = DecodeLimits::default()
        .with_max_faces(allowance.triangles() as u64)
        .with_max_decoded_bytes(limits::STONE_BYTES);
    let mut stream = DecoderBuffer::new(bytes).with_limits(ceilings);
    let mut mesh = draco_core::Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut stream, &mut mesh);
    decoded.map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => allowance.too_many_triangles(),
        ErrorKind::UnsupportedVersion
        | ErrorKind::UnknownVersion
        | ErrorKind::UnsupportedFeature
        | ErrorKind::BitstreamVersionUnsupported => {
            anyhow!("this kind of Draco is not read; export the stone without compression")
        }
        _ => anyhow!("the Draco data is damaged"),
    })?;
    Ok(mesh)
}

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    primitive: &'a Primitive,
    draco_mesh: Option<draco_core::Mesh>,
    /// The vertices that are kept.
    used: Vec<u32>,
}

impl<'a> Reader<'a> {
    fn accessor<const N: usize>(&self, name: &str) -> Result<Option<Accessor<'a, N>>> {
        let Some(index) = attribute(&self.primitive.attributes, name)? else {
            return Ok(None);
        };
        if let Some(mesh) = &self.draco_mesh
            && let Some(draco) = &self.primitive.extensions.draco
            && let Some(Whole(id)) = attribute(&draco.attributes, name)?
        {
            let values = mesh
                .attribute_by_unique_id(id as u32)
                .with_context(|| format!("the Draco data lacks its {name}"))?;
            let accessor = item(&self.buffers.document.accessors, index, "accessor")?;
            return Accessor::decoded(values.read_f32s(mesh.num_points(), N), accessor).map(Some);
        }
        Accessor::new(self.buffers, index).map(Some)
    }

    /// The winding of a strip's triangles is left alternating, since every solid is wound afresh.
    fn triangles(&self, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        if let Some(mesh) = &self.draco_mesh {
            return Ok(mesh
                .faces()
                .iter()
                .map(|face| face.map(|point| point.0))
                .collect());
        }
        let (corners, restart) = match self.primitive.indices {
            Some(index) => self.indices(index)?,
            None => ((0..vertex_count as u32).collect(), u32::MAX),
        };
        if mode(self.primitive) == TRIANGLES {
            return Ok(corners.as_chunks().0.to_vec());
        }
        let is_fan = mode(self.primitive) == TRIANGLE_FAN;
        let mut triangles = Vec::new();
        for run in corners.split(|corner| *corner == restart) {
            triangles.extend(run.windows(3).map(|three| {
                let first = if is_fan { run[0] } else { three[0] };
                [first, three[1], three[2]]
            }));
        }
        Ok(triangles)
    }

    /// The indices, and the value among them that starts a new strip or fan.
    fn indices(&self, index: Whole) -> Result<(Vec<u32>, u32)> {
        let indices = Accessor::<1>::new(self.buffers, index)?;
        let largest = indices
            .scalar
            .largest()
            .context("a mesh's indices are not integers")?;
        let corners = (0..indices.count).map(|place| Ok(indices.get(place)?[0] as i64 as u32));
        Ok((corners.collect::<Result<_>>()?, largest as u32))
    }

    /// The attribute at each kept vertex, with the morph targets added by their weights.
    fn morphed(&self, base: &Accessor<3>, name: &str, weights: &[f64]) -> Result<Vec<DVec3>> {
        let mut vectors = vec![DVec3::ZERO; self.used.len()];
        let mut add = |accessor: &Accessor<3>, weight: f64| -> Result<()> {
            for (vector, &vertex) in vectors.iter_mut().zip(&self.used) {
                *vector += DVec3::from(accessor.get(vertex as usize)?) * weight;
            }
            Ok(())
        };
        add(base, 1.0)?;
        for (target, &weight) in self.primitive.targets.iter().zip(weights) {
            if weight != 0.0
                && let Some(index) = attribute(target, name)?
            {
                add(&Accessor::new(self.buffers, index)?, weight)?;
            }
        }
        Ok(vectors)
    }

    /// Empty where it has neither texture coordinates nor colours that can be read.
    fn paints(&self, uv_set: Option<usize>) -> Vec<Paint> {
        let uvs = uv_set.and_then(|set| self.accessor::<2>(&format!("TEXCOORD_{set}")).ok()?);
        let rgb = self.accessor::<3>("COLOR_0").ok().flatten();
        let rgba = self.accessor::<4>("COLOR_0").ok().flatten();
        if uvs.is_none() && rgb.is_none() && rgba.is_none() {
            return Vec::new();
        }
        let paint = |&vertex: &u32| {
            let uv = uvs.as_ref().and_then(|uvs| uvs.get(vertex as usize).ok());
            Paint::new(
                uv.map(|uv| DVec2::from(uv).as_vec2()),
                color_at(rgb.as_ref(), rgba.as_ref(), vertex as usize),
            )
        };
        self.used.iter().map(paint).collect()
    }

    /// Linear blend skinning, as in section 3.7.3 of the glTF 2.0 specification.
    fn skin(&self, shape: &mut PrimitiveMesh, skeleton: &Skeleton) -> Result<()> {
        let mut sets = Vec::new();
        while let Some(joints) = self.accessor::<4>(&format!("JOINTS_{}", sets.len()))?
            && let Some(weights) = self.accessor::<4>(&format!("WEIGHTS_{}", sets.len()))?
        {
            sets.push((joints, weights));
        }
        for (place, &vertex) in self.used.iter().enumerate() {
            let mut blend = DMat4::ZERO;
            let mut total_weight = 0.0;
            for (joints, weights) in &sets {
                let joints = joints.get(vertex as usize)?;
                let weights = weights.get(vertex as usize)?;
                for (joint, weight) in joints.into_iter().zip(weights) {
                    if weight > 0.0 {
                        blend += skeleton.joint_matrix(joint as usize)? * weight;
                        total_weight += weight;
                    }
                }
            }
            if total_weight > 0.0 {
                let transform = DAffine3::from_mat4(blend / total_weight);
                shape.positions[place] = transform.transform_point3(shape.positions[place]);
                if let Some(normal) = shape.normals.get_mut(place) {
                    *normal = normal_matrix(transform) * *normal;
                }
            }
        }
        Ok(())
    }
}
