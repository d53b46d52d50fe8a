//! The bytes behind a glTF's buffer views. Each is fetched or unpacked once, and only if a mesh needs it.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use meshoptimizer_rs::{Workspace, codec};
use percent_encoding::percent_decode_str;

use super::json::{self, Document, Whole, item};
use crate::{files, limits};

/// No meshopt stream grows more than this many times: one byte can stand for 256 vertices of 4 bytes.
const MESHOPT_GROWTH: usize = 1024;

pub struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    pub folder: &'a Path,
    fetched: Vec<OnceCell<Vec<u8>>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    bytes_held: Cell<u64>,
}

/// The file that a buffer's address names, unless it holds the data itself or is on a network.
pub fn file_at(uri: &str, folder: &Path) -> Option<PathBuf> {
    if uri.starts_with("data:") || uri.contains("://") {
        return None;
    }
    let name = percent_decode_str(uri).decode_utf8_lossy();
    Some(folder.join(name.replace('\\', "/")))
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self {
            document,
            binary_chunk,
            folder,
            fetched: vec![OnceCell::new(); document.buffers.len()],
            unpacked_views: vec![OnceCell::new(); document.buffer_views.len()],
            bytes_held: Cell::new(0),
        }
    }

    pub fn view(&self, index: Whole) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let extensions = &view.extensions;
        match extensions
            .khr_meshopt
            .as_ref()
            .or(extensions.ext_meshopt.as_ref())
        {
            Some(meshopt) => cached(&self.unpacked_views[index.0], || self.unpack(meshopt)),
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    fn slice(&self, index: Whole, offset: Whole, length: Whole) -> Result<&[u8]> {
        let bytes = match &item(&self.document.buffers, index, "buffer")?.uri {
            Some(uri) => cached(&self.fetched[index.0], || self.fetch(uri))?,
            None => self
                .binary_chunk
                .filter(|_| index.0 == 0)
                .with_context(|| format!("buffer {} has no data", index.0))?,
        };
        bytes
            .get(offset.0..offset.0.saturating_add(length.0))
            .with_context(|| format!("buffer {} is cut short", index.0))
    }

    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(path) = file_at(uri, self.folder) {
            ensure!(
                path.is_file(),
                "its buffer {} is missing; keep the two together, or export one .glb",
                path.display()
            );
            self.reserve(path.metadata()?.len())?;
            return files::read(&path, limits::STONE_BYTES)
                .with_context(|| path.display().to_string());
        }
        let (media_type, data) = uri
            .strip_prefix("data:")
            .and_then(|rest| rest.split_once(','))
            .context("a buffer is at a web address, which is not fetched; export one .glb")?;
        let data = Cow::from(percent_decode_str(data));
        if !media_type.ends_with(";base64") {
            return Ok(data.into_owned());
        }
        let padding = data.iter().rev().take_while(|byte| **byte == b'=').count();
        BASE64_STANDARD_NO_PAD
            .decode(&data[..data.len() - padding])
            .map_err(|_| anyhow!("an embedded buffer is damaged"))
    }

    fn unpack(&self, meshopt: &json::Meshopt) -> Result<Vec<u8>> {
        const DAMAGED: &str = "the meshopt data is damaged";
        let packed = self.slice(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        let Whole(count) = meshopt.count;
        let Whole(stride) = meshopt.byte_stride;
        let size = count.saturating_mul(stride);
        self.reserve(size as u64)?;
        ensure!(size / MESHOPT_GROWTH <= packed.len(), DAMAGED);

        // These read both versions of the stream; the crate's whole-view decoder takes only the first.
        let workspace = &mut Workspace::default();
        let unpacked = match meshopt.mode.as_str() {
            "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, packed, workspace),
            "TRIANGLES" => codec::decode_index_buffer(count, stride, packed, workspace),
            "INDICES" => codec::decode_index_sequence(count, stride, packed, workspace),
            mode => return Err(unknown_meshopt(mode)),
        };
        let mut bytes = unpacked.ok().context(DAMAGED)?;
        let unfilter = match meshopt.filter.as_deref() {
            None | Some("NONE") => return Ok(bytes),
            Some("OCTAHEDRAL") => codec::decode_filter_oct,
            Some("QUATERNION") => codec::decode_filter_quat,
            Some("EXPONENTIAL") => codec::decode_filter_exp,
            Some(filter) => return Err(unknown_meshopt(filter)),
        };
        unfilter(&mut bytes, count, stride, workspace)
            .ok()
            .context(DAMAGED)?;
        Ok(bytes)
    }

    fn reserve(&self, bytes: u64) -> Result<()> {
        self.bytes_held
            .set(self.bytes_held.get().saturating_add(bytes));
        ensure!(
            self.bytes_held.get() <= limits::STONE_BYTES,
            "the buffers are past the limit of {} MiB",
            limits::STONE_BYTES >> 20
        );
        Ok(())
    }
}

fn unknown_meshopt(method: &str) -> anyhow::Error {
    anyhow!("meshopt's `{method}` is not read; export the stone without compression")
}

fn cached(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    if let Some(bytes) = cell.get() {
        return Ok(bytes);
    }
    let bytes = make()?;
    Ok(cell.get_or_init(|| bytes))
}
