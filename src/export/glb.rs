//! Binary glTF.

use anyhow::Result;
use serde_json::{Value, json};

use super::mesh::Mesh;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

impl Default for Glb {
    fn default() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0", "generator": "Glisten" }, "scene": 0 }),
            binary: Vec::new(),
        }
    }
}

impl Glb {
    /// Appends to a top-level list, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = if let Value::Array(items) = self.json[list].take() {
            items
        } else {
            Vec::new()
        };
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn attribute<T: bytemuck::Pod>(&mut self, values: &[T], kind: &str) -> usize {
        let view = self.view(bytemuck::cast_slice(values), Some(VERTEX_DATA));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": FLOAT, "count": values.len(), "type": kind }),
        )
    }

    /// A primitive without a material.
    pub fn primitive(&mut self, mesh: &Mesh) -> Value {
        let (positions, (min, max)) = (self.attribute(&mesh.positions, "VEC3"), mesh.bounds());
        self.json["accessors"][positions]["min"] = json!(min);
        self.json["accessors"][positions]["max"] = json!(max);
        let mut attributes =
            json!({ "POSITION": positions, "NORMAL": self.attribute(&mesh.normals, "VEC3") });
        if !mesh.colors.is_empty() {
            attributes["COLOR_0"] = self.attribute(&mesh.colors, "VEC3").into();
        }
        if !mesh.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.attribute(&mesh.uvs, "VEC2").into();
        }
        let view = self.view(bytemuck::cast_slice(&mesh.triangles), Some(INDEX_DATA));
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": 3 * mesh.triangles.len(), "type": "SCALAR" });
        json!({ "attributes": attributes, "indices": self.push("accessors", indices) })
    }

    /// A texture that clamps at its edges.
    pub fn texture(&mut self, png: &[u8]) -> usize {
        const CLAMP: u32 = 33071;
        let view = self.view(png, None);
        let source = self.push(
            "images",
            json!({ "bufferView": view, "mimeType": "image/png" }),
        );
        let sampler = self.push("samplers", json!({ "wrapS": CLAMP, "wrapT": CLAMP }));
        self.push("textures", json!({ "source": source, "sampler": sampler }))
    }

    /// Makes the primitives the scene's one node.
    pub fn finish(mut self, mut node: Value, primitives: Vec<Value>) -> Result<Vec<u8>> {
        node["mesh"] = self
            .push(
                "meshes",
                json!({ "name": node["name"], "primitives": primitives }),
            )
            .into();
        let node = self.push("nodes", node);
        self.push("scenes", json!({ "nodes": [node] }));
        self.push("buffers", json!({ "byteLength": self.binary.len() }));
        let header = gltf::binary::Header {
            magic: *b"glTF",
            version: 2,
            length: 0,
        };
        Ok(gltf::Glb {
            header,
            json: serde_json::to_vec(&self.json)?.into(),
            bin: Some(self.binary.into()),
        }
        .to_vec()?)
    }
}
