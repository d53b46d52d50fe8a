//! A 3DM's layers, materials and blocks, and the attributes of its objects.

use anyhow::Result;

use super::chunks::{Cursor, Id};
use crate::geometry::{FileMaterial, read::LEAST_TRANSMISSION};

/// From this version of the file on, materials and blocks start with a common header.
const RHINO_6: u32 = 60;
/// The mode of a layer or an object.
const HIDDEN: u8 = 1;
const IN_BLOCK: u8 = 3;

pub struct Layer {
    pub name: String,
    pub is_visible: bool,
    pub material: i32,
}

/// With its index.
pub fn layer(mut data: Cursor) -> Result<(i32, Layer)> {
    let (_, minor) = data.small_version()?;
    let mode = data.int()?;
    let index = data.int()?;
    data.int()?;
    let material = data.int()?;
    // An unused index, its colour and a line style.
    data.take(28)?;
    let name = data.text()?;
    let is_visible = if minor >= 1 {
        data.byte()? != 0
    } else {
        mode != i32::from(HIDDEN)
    };
    Ok((
        index,
        Layer {
            name,
            is_visible,
            material,
        },
    ))
}

#[derive(Default)]
struct Header {
    id: Id,
    index: i32,
    name: String,
}

fn header(data: &mut Cursor) -> Result<Header> {
    /// Blocks have a header of this kind. Materials have a plain chunk, which starts with a mask of its fields.
    const FLAGGED: u32 = 0x4000_8002;
    let is_flagged = { *data }.chunk()?.kind == FLAGGED;
    let mut fields = data.versioned_chunk()?;
    let mut header = Header::default();
    if !is_flagged {
        let mask = fields.int()?;
        let [has_id, has_parent, has_index, has_name] =
            [0, 1, 2, 3].map(|bit| mask >> bit & 1 == 1);
        if has_id {
            header.id = fields.array()?;
        }
        if has_parent {
            fields.take(size_of::<Id>())?;
        }
        if has_index {
            header.index = fields.int()?;
        }
        if has_name {
            header.name = fields.text()?;
        }
        return Ok(header);
    }
    // Each field follows a byte that is 1 if it is there. The first is serial numbers, and the third a kind.
    if fields.byte()? == 1 {
        fields.take(12)?;
    }
    if fields.byte()? == 1 {
        header.id = fields.array()?;
    }
    if fields.byte()? == 1 {
        fields.int()?;
    }
    if fields.byte()? == 1 {
        header.index = fields.int()?;
    }
    if fields.byte()? == 1 {
        header.name = fields.text()?;
    }
    Ok(header)
}

/// With its index.
pub fn material(mut data: Cursor) -> Result<(i32, FileMaterial)> {
    if data.version < RHINO_6 {
        data.small_version()?;
    }
    let mut data = data.versioned_chunk()?;
    let Header { index, name, .. } = if data.version < RHINO_6 {
        Header {
            id: data.array()?,
            index: data.int()?,
            name: data.text()?,
        }
    } else {
        header(&mut data)?
    };
    // A plug-in and the ambient colour; after the colour four more, and after the index the reflectivity and the shine.
    data.take(20)?;
    let color = data.color()?;
    data.take(16)?;
    let ior = data.real()? as f32;
    data.take(16)?;
    let material = FileMaterial {
        name,
        color: Some(color),
        ior: Some(ior),
        is_clear: data.real()? as f32 >= LEAST_TRANSMISSION,
        ..FileMaterial::default()
    };
    Ok((index, material))
}

/// The length of the file's unit in millimetres, from the record of its units and tolerances.
pub fn unit_mm(mut data: Cursor) -> Option<f64> {
    let [_version, unit] = [data.int().ok()?, data.int().ok()?];
    Some(match unit {
        1 => 0.001,
        2 => 1.0,
        3 => 10.0,
        4 => 1000.0,
        7 => 0.0254,
        8 => 25.4,
        9 => 304.8,
        15 => 100.0,
        _ => return None,
    })
}

pub struct Block<'a> {
    pub name: String,
    pub members: &'a [Id],
}

pub fn block(mut data: Cursor<'_>) -> Result<(Id, Block<'_>)> {
    if data.version < RHINO_6 {
        data.small_version()?;
        let id = data.array()?;
        let members = data.ids()?;
        return Ok((
            id,
            Block {
                name: data.text()?,
                members,
            },
        ));
    }
    let mut data = data.versioned_chunk()?;
    let Header { id, name, .. } = header(&mut data)?;
    // Its kind, its units, a description, a link with its text, and a box.
    data.int()?;
    data.chunk()?;
    for _ in 0..3 {
        data.text()?;
    }
    data.take(48)?;
    let members = if data.byte()? != 0 { data.ids()? } else { &[] };
    Ok((id, Block { name, members }))
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum MaterialSource {
    #[default]
    Layer,
    Object,
    /// The copy of the block that it is in.
    Parent,
}

#[derive(Default)]
pub struct Attributes {
    pub id: Id,
    pub name: String,
    pub layer: i32,
    pub material: i32,
    pub material_source: MaterialSource,
    pub is_hidden: bool,
    pub is_in_block: bool,
}

impl Attributes {
    pub fn read(mut data: Cursor) -> Result<Self> {
        let (major, _) = data.small_version()?;
        let mut attributes = Self {
            id: data.array()?,
            layer: data.int()?,
            material: -1,
            ..Self::default()
        };
        if major == 1 {
            attributes.read_fixed_fields(data)?;
        } else {
            attributes.read_numbered_fields(data)?;
        }
        Ok(attributes)
    }

    fn read_fixed_fields(&mut self, mut data: Cursor) -> Result<()> {
        self.material = data.int()?;
        // Its colour, a line style and the density of its wires.
        data.take(28)?;
        let [mode, _, _, source] = data.array()?;
        self.set_mode(mode);
        self.set_material_source(source);
        self.name = data.text()?;
        Ok(())
    }

    /// They come in rising order, and those past 16 concern only drawings.
    fn read_numbered_fields(&mut self, mut data: Cursor) -> Result<()> {
        loop {
            match data.byte()? {
                1 => self.name = data.text()?,
                2 => _ = data.text()?,
                4 => self.material = data.int()?,
                5 => _ = data.chunk()?,
                3 | 6 | 7 | 10 => _ = data.int()?,
                8 => _ = data.real()?,
                9 | 13..=15 => _ = data.byte()?,
                11 => self.is_hidden |= data.byte()? == 0,
                12 => self.set_mode(data.byte()?),
                16 => self.set_material_source(data.byte()?),
                _ => return Ok(()),
            }
        }
    }

    fn set_mode(&mut self, mode: u8) {
        self.is_hidden |= mode & 15 == HIDDEN;
        self.is_in_block = mode & 15 == IN_BLOCK;
    }

    fn set_material_source(&mut self, source: u8) {
        self.material_source = match source {
            1 => MaterialSource::Object,
            3 => MaterialSource::Parent,
            _ => MaterialSource::Layer,
        };
    }
}
