//! Meshes for a download: quantised by `KHR_mesh_quantization`, and compressed by `EXT_meshopt_compression`.

use anyhow::Result;
use glam::Vec3;
use gltf::json::{Root, mesh::Primitive};
use meshoptimizer_rs::{
    Workspace,
    codec::{
        IndexEncoding, VertexEncoding, encode_filter_oct, encode_index_buffer, encode_vertex_buffer,
    },
    optimize_vertex_cache,
};
use serde_json::{Value, from_value, json};

use super::{Mesh, glb::Glb};

const COMPRESSION: &str = "EXT_meshopt_compression";
/// A coarser normal would show as a step in a polished surface's reflection.
const NORMAL_BITS: u32 = 11;

/// The numbers that glTF gives its component types.
const SHORT: u32 = 5122;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

impl Mesh {
    /// A packed mesh's coordinates are multiplied by this. It lies within the unit ball.
    pub const PACKED_SCALE: f32 = 8000.0;

    /// In the order that compresses best, and draws fastest.
    pub fn in_cache_order(&self) -> Result<Self> {
        let indices = optimize_vertex_cache(
            self.triangles.as_flattened(),
            self.positions.len(),
            &mut Workspace::default(),
        )?;
        Ok(self.part(indices.as_chunks().0))
    }
}

impl Glb {
    /// `openness` has a byte for each vertex, which becomes the attribute `_OPENNESS`.
    pub fn packed_primitive(&mut self, mesh: &Mesh, openness: &[u8]) -> Result<Primitive> {
        let (count, workspace) = (mesh.positions.len(), &mut Workspace::default());
        let rounded = |point: &Vec3| (point * Mesh::PACKED_SCALE).round().as_i16vec3();
        let positions: Vec<_> = mesh
            .positions
            .iter()
            .zip(openness)
            .map(|(point, open)| rounded(point).extend((*open).into()).to_array())
            .collect();
        let (least, most) = mesh.bounds();
        let view = self.vertex_view(bytemuck::cast_slice(&positions), count, "NONE")?;
        let mut attributes = json!({
            "POSITION": self.add_accessor(json!({
                "bufferView": view, "componentType": SHORT, "type": "VEC3", "count": count, "min": rounded(&least), "max": rounded(&most),
            }))?,
            "_OPENNESS": self.add_accessor(json!({
                "bufferView": view, "byteOffset": 6, "componentType": UNSIGNED_BYTE, "normalized": true, "type": "SCALAR", "count": count,
            }))?,
        });

        let normals: Vec<_> = mesh
            .normals
            .iter()
            .flat_map(|normal| normal.extend(0.0).to_array())
            .collect();
        let view = self.vertex_view(
            &encode_filter_oct(count, 8, NORMAL_BITS, &normals, workspace)?,
            count,
            "OCTAHEDRAL",
        )?;
        attributes["NORMAL"] = self.add_accessor(json!({ "bufferView": view, "componentType": SHORT, "normalized": true, "type": "VEC3", "count": count }))?;
        let painted = [
            ("TEXCOORD_0", "VEC2", bytemuck::cast_slice(&mesh.uvs)),
            ("COLOR_0", "VEC3", bytemuck::cast_slice(&mesh.colors)),
        ];
        for (name, kind, bytes) in painted
            .into_iter()
            .filter(|(.., bytes): &(_, _, &[u8])| !bytes.is_empty())
        {
            let view = self.vertex_view(bytes, count, "NONE")?;
            attributes[name] = self.add_accessor(
                json!({ "bufferView": view, "componentType": FLOAT, "type": kind, "count": count }),
            )?;
        }

        let indices = mesh.triangles.as_flattened();
        let encoded = encode_index_buffer(indices, IndexEncoding::DEFAULT, workspace)?;
        let view = self.packed_view(&encoded, [indices.len(), 4], "TRIANGLES", "NONE")?;
        let indices = self.add_accessor(json!({ "bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() }))?;
        Ok(serde_json::from_str(
            &json!({ "attributes": attributes, "indices": indices }).to_string(),
        )?)
    }

    fn add_accessor(&mut self, accessor: Value) -> Result<Value> {
        self.root
            .accessors
            .push(serde_json::from_str(&accessor.to_string())?);
        Ok((self.root.accessors.len() - 1).into())
    }

    fn vertex_view(&mut self, bytes: &[u8], count: usize, filter: &str) -> Result<usize> {
        let stride = bytes.len() / count;
        // The extension knows only version 0 of the codec.
        let encoded = encode_vertex_buffer(
            bytes,
            count,
            stride,
            VertexEncoding::new(0, 0)?,
            &mut Workspace::default(),
        )?;
        self.packed_view(&encoded, [count, stride], "ATTRIBUTES", filter)
    }

    fn packed_view(
        &mut self,
        encoded: &[u8],
        [count, stride]: [usize; 2],
        mode: &str,
        filter: &str,
    ) -> Result<usize> {
        let packing = json!({
            "buffer": 0, "byteOffset": self.binary.len(), "byteLength": encoded.len(),
            "byteStride": stride, "count": count, "mode": mode, "filter": filter,
        });
        self.root.buffer_views.push(from_value(json!({
            "buffer": 1, "byteOffset": self.unpacked_length, "byteLength": count * stride,
            "byteStride": (mode == "ATTRIBUTES").then_some(stride), "extensions": { COMPRESSION: packing },
        }))?);
        self.unpacked_length += count * stride;
        self.binary.extend(encoded);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        Ok(self.root.buffer_views.len() - 1)
    }
}

/// Adds the buffer that the views are decoded into, which no file holds.
pub(super) fn declare(root: &mut Root, unpacked_length: usize) -> Result<()> {
    root.buffers.push(from_value(json!({ "byteLength": unpacked_length, "extensions": { COMPRESSION: { "fallback": true } } }))?);
    for names in [&mut root.extensions_used, &mut root.extensions_required] {
        names.extend([COMPRESSION, "KHR_mesh_quantization"].map(String::from));
    }
    Ok(())
}
