//! Rhino's 3DM, from version 4 on: the meshes of what is visible, with blocks put in their places.
//! Surfaces are not meshed here, so a file that was saved small has nothing to show.

mod chunks;
mod meshes;
mod records;

use std::{collections::HashMap, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DMat4};

use self::{
    chunks::{Cursor, DAMAGED, Id},
    meshes::Mesh,
    records::{Attributes, Block, Layer, MaterialSource},
};
use crate::{
    geometry::{
        FileMaterial, Label,
        soup::{Allowance, Soup},
        up_axis::upright,
    },
    preset::UpAxis,
};

const SIGNATURE: &[u8] = b"3D Geometry File Format ";
const MATERIAL_TABLE: u32 = 0x1000_0010;
const LAYER_TABLE: u32 = 0x1000_0011;
const OBJECT_TABLE: u32 = 0x1000_0013;
const BLOCK_TABLE: u32 = 0x1000_0021;
const SETTINGS_TABLE: u32 = 0x1000_0015;
const UNITS: u32 = 0x2000_8031;
const OBJECT_KIND: u32 = 0x8200_0071;
const OBJECT_ATTRIBUTES: u32 = 0x0200_8072;

const POLYSURFACE: u64 = 0x10;
const MESH: u64 = 0x20;
const BLOCK_COPY: u64 = 0x1000;
const SUBDIVISION: u64 = 0x4_0000;
const EXTRUSION: u64 = 0x4000_0000;

const DEEPEST_BLOCK: usize = 32;
/// Blocks of blocks can multiply without ever adding a triangle.
const MOST_PLACINGS: usize = 1 << 20;
const HOW_TO_SAVE: &str = "in Rhino, set a view to Rendered and save again without Save Small";

struct Object<'a> {
    kind: u64,
    record: Cursor<'a>,
    attributes: Attributes,
}

struct Model<'a> {
    layers: HashMap<i32, Layer>,
    materials: HashMap<i32, FileMaterial>,
    blocks: HashMap<Id, Block<'a>>,
    objects: Vec<Object<'a>>,
    places: HashMap<Id, usize>,
    unit_mm: Option<f64>,
}

/// What a copy of a block hands down to its members.
struct Holder {
    label: Label,
    transform: DAffine3,
    depth: usize,
}

struct Placer<'a> {
    model: &'a Model<'a>,
    soup: Soup,
    placings: usize,
}

pub fn read(bytes: &[u8], allowance: Allowance) -> Result<Soup> {
    let model = Model::read(bytes)?;
    let mut placer = Placer {
        model: &model,
        soup: Soup::within(allowance),
        placings: 0,
    };
    let world = Holder {
        label: Label::default(),
        transform: DAffine3::from_mat3(upright(UpAxis::Z)),
        depth: 0,
    };
    for object in model
        .objects
        .iter()
        .filter(|object| !object.attributes.is_in_block)
    {
        placer.place(object, &world)?;
    }
    let Placer { mut soup, .. } = placer;
    soup.units.stated_mm = model.unit_mm;
    match soup.unmeshed {
        _ if !soup.triangles.is_empty() => Ok(soup),
        0 => bail!("the file has no visible surface or mesh"),
        _ => bail!("the file was saved without its meshes; {HOW_TO_SAVE}"),
    }
}

impl<'a> Model<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let header = bytes
            .strip_prefix(SIGNATURE)
            .and_then(|rest| rest.split_at_checked(8));
        let (version, bytes) = header.context("not a Rhino 3DM file")?;
        let version = String::from_utf8_lossy(version)
            .trim()
            .parse()
            .ok()
            .context(DAMAGED)?;
        ensure!(
            version >= 4,
            "it is from Rhino {version}; save it again from Rhino 4 or later"
        );
        let file = Cursor { bytes, version };
        let records = |table| {
            let records = file
                .find(table)
                .into_iter()
                .flat_map(|table| table.body.chunks());
            records
                .map(|record| record.body)
                .filter(|body| !body.bytes.is_empty())
        };
        // The objects come after every other table, so a file that has them all is whole enough.
        file.find(OBJECT_TABLE).context(DAMAGED)?;
        let object = |record: Cursor<'a>| {
            let attributes = record
                .find(OBJECT_ATTRIBUTES)
                .map(|chunk| Attributes::read(chunk.body));
            Ok(Object {
                kind: record.find(OBJECT_KIND).context(DAMAGED)?.value,
                attributes: attributes.transpose()?.unwrap_or_default(),
                record,
            })
        };
        let objects: Vec<_> = records(OBJECT_TABLE).map(object).collect::<Result<_>>()?;
        let units = file
            .find(SETTINGS_TABLE)
            .and_then(|table| table.body.find(UNITS));
        Ok(Self {
            unit_mm: units.and_then(|units| records::unit_mm(units.body)),
            layers: records(LAYER_TABLE)
                .map(|record| records::layer(record.class_data()?))
                .collect::<Result<_>>()?,
            materials: records(MATERIAL_TABLE)
                .flat_map(|record| records::material(record.class_data()?))
                .collect(),
            blocks: records(BLOCK_TABLE)
                .map(|record| records::block(record.class_data()?))
                .collect::<Result<_>>()?,
            places: objects
                .iter()
                .map(|object| object.attributes.id)
                .zip(0..)
                .collect(),
            objects,
        })
    }

    fn label(&self, attributes: &Attributes, holder: &Holder) -> Label {
        let layer = self.layers.get(&attributes.layer);
        let material = match attributes.material_source {
            MaterialSource::Parent if holder.depth > 0 => Some(&holder.label.material),
            MaterialSource::Object => self.materials.get(&attributes.material),
            _ => layer.and_then(|layer| self.materials.get(&layer.material)),
        };
        let mut label = holder.label.clone();
        label.material = material.cloned().unwrap_or_default();
        if holder.depth == 0 {
            label.layer = layer.map_or_else(String::new, |layer| layer.name.clone());
        }
        if !attributes.name.is_empty() {
            let outer = std::mem::replace(&mut label.name, attributes.name.clone());
            label.groups.insert(0, outer);
        }
        label
    }
}

impl Placer<'_> {
    fn place(&mut self, object: &Object, holder: &Holder) -> Result<()> {
        let Object {
            kind,
            record,
            attributes,
        } = object;
        self.placings += 1;
        ensure!(
            self.placings <= MOST_PLACINGS,
            "the file is past the limit of {MOST_PLACINGS} objects"
        );
        let layer = self.model.layers.get(&attributes.layer);
        if attributes.is_hidden || layer.is_some_and(|layer| !layer.is_visible) {
            return Ok(());
        }
        let label = self.model.label(attributes, holder);
        let allowance = self.soup.allowance;
        let meshes = match *kind {
            BLOCK_COPY => return self.place_block(record.class_data()?, label, holder),
            MESH => vec![meshes::mesh(record.class_data()?, allowance)?],
            POLYSURFACE => meshes::of_polysurface(record.class_data()?, allowance)?,
            EXTRUSION | SUBDIVISION => Vec::from_iter(meshes::cached_in(*record, allowance)?),
            _ => return Ok(()),
        };
        self.soup.unmeshed += usize::from(meshes.is_empty());
        let label = Arc::new(label);
        for Mesh {
            positions,
            normals,
            faces,
        } in meshes
        {
            let mut object =
                self.soup
                    .object(label.clone(), positions.into_iter(), holder.transform)?;
            for [a, b, c, d] in faces {
                object.indexed_polygon(&[a, b, c], &normals, &[])?;
                if c != d {
                    object.indexed_polygon(&[a, c, d], &normals, &[])?;
                }
            }
        }
        Ok(())
    }

    fn place_block(&mut self, mut data: Cursor, mut label: Label, outer: &Holder) -> Result<()> {
        ensure!(outer.depth < DEEPEST_BLOCK, "a block holds itself");
        data.small_version()?;
        let model = self.model;
        let Some(block) = model.blocks.get(&data.array::<16>()?) else {
            return Ok(());
        };
        let mut rows = [0.0; 16];
        for number in &mut rows {
            *number = data.real()?;
        }
        if label.name.is_empty() {
            label.name.clone_from(&block.name);
        }
        label.groups.insert(0, block.name.clone());
        let holder = Holder {
            label,
            transform: outer.transform
                * DAffine3::from_mat4(DMat4::from_cols_array(&rows).transpose()),
            depth: outer.depth + 1,
        };
        for place in block.members.iter().filter_map(|id| model.places.get(id)) {
            self.place(&model.objects[*place], &holder)?;
        }
        Ok(())
    }
}
