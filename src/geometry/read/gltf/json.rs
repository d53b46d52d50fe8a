//! The parts of a glTF 2.0 document that shape and name its meshes. All else is passed over, so it can never be at fault.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, error::Category, value::RawValue};

/// A count or an index. The format lets one be written as `3.0` too.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if number >= 0.0 && number.fract() == 0.0 {
            Ok(Self(number as usize))
        } else {
            Err("not a whole number")
        }
    }
}

/// The item that an index of the file refers to.
pub fn item<'a, T>(items: &'a [T], Whole(index): Whole, kind: &str) -> Result<&'a T> {
    items
        .get(index)
        .with_context(|| format!("the file refers to {kind} {index}, which does not exist"))
}

/// What only describes a mesh, and so may be of any form without harm.
#[derive(Default, Deserialize)]
pub struct Unparsed(Option<Box<RawValue>>);

impl Unparsed {
    pub fn parsed<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.0.as_ref()?.get()).ok()
    }

    /// Each entry is parsed alone, so that a damaged one spoils no other.
    pub fn entries(&self) -> Vec<Value> {
        let listed: Vec<Unparsed> = self.parsed().unwrap_or_default();
        listed
            .iter()
            .map(|one| one.parsed().unwrap_or_default())
            .collect()
    }
}

/// Declares objects of the document, in which any field may be missing.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }
    )*};
}

pub type Attributes = HashMap<String, Value>;

/// The index that is listed under `name`. Those of other attributes are never looked at.
pub fn attribute(attributes: &Attributes, name: &str) -> Result<Option<Whole>> {
    let index =
        |value| Whole::deserialize(value).map_err(|_| anyhow!("{name} has no proper index"));
    attributes.get(name).map(index).transpose()
}

objects! {
    Document {
        extensions_required: Vec<String>,
        scene: Option<Whole>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        materials: Unparsed,
        textures: Unparsed,
        samplers: Unparsed,
        images: Unparsed,
        extensions: Unparsed,
        skins: Vec<Skin>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
    }
    Scene {
        nodes: Vec<Whole>,
    }
    Node {
        name: Unparsed,
        extras: Unparsed,
        children: Vec<Whole>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        weights: Option<Vec<f64>>,
        matrix: Option<[f64; 16]>,
        translation: Option<[f64; 3]>,
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    Instancing {
        attributes: Attributes,
    }
    Visibility {
        visible: Option<bool>,
    }
    Mesh {
        name: Unparsed,
        primitives: Vec<Primitive>,
        weights: Vec<f64>,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        mode: Option<Whole>,
        material: Unparsed,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
        #[serde(rename = "KHR_materials_variants")]
        variants: Unparsed,
    }
    Draco {
        buffer_view: Whole,
        attributes: Attributes,
    }
    Skin {
        joints: Vec<Whole>,
        inverse_bind_matrices: Option<Whole>,
    }
    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: Whole,
        indices: SparseArray,
        values: SparseArray,
    }
    SparseArray {
        buffer_view: Whole,
        byte_offset: Whole,
        component_type: Whole,
    }
    View {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression")]
        ext_meshopt: Option<Meshopt>,
        #[serde(rename = "KHR_meshopt_compression")]
        khr_meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: Whole,
        byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        count: Whole,
        mode: String,
        filter: Option<String>,
    }
    Buffer {
        uri: Option<String>,
    }
    Versioned {
        asset: Asset,
    }
    Asset {
        version: Value,
    }
}

pub fn unread_version(version: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("Glisten does not read glTF {version}; export or convert the stone to glTF 2.0")
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        // Some programs pad the text with zeros.
        let text = text.trim_end_matches(['\0', ' ']);
        // Other versions are laid out differently, so the version is read by itself.
        if let Ok(Versioned { asset }) = serde_json::from_str(text) {
            let version = asset.version.to_string().replace('"', "");
            if !asset.version.is_null() && !version.starts_with('2') {
                bail!(unread_version(version));
            }
        }
        serde_json::from_str(text).map_err(|error| {
            let cause = match error.classify() {
                Category::Eof => "the file is cut short",
                Category::Data => {
                    "the file is damaged: this value is not one that glTF allows here"
                }
                Category::Syntax | Category::Io => "the file is damaged, or is not a glTF file",
            };
            anyhow!("line {}, column {}: {cause}", error.line(), error.column())
        })
    }
}
