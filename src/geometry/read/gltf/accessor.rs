//! A glTF accessor, read an element at a time, so that its stated count never decides an allocation.

use std::array;

use anyhow::{Context, Result, bail, ensure};

use super::{
    buffers::Buffers,
    json::{self, Whole, item},
};
use crate::geometry::read::scalar::Scalar;

/// Elements of `N` numbers.
pub struct Accessor<'a, const N: usize> {
    pub count: usize,
    pub scalar: Scalar,
    is_normalized: bool,
    source: Source<'a>,
    /// For a sparse accessor: the rising indices of some elements, and the values that replace them.
    replacements: Option<(Array<'a>, Array<'a>)>,
}

enum Source<'a> {
    Zeros,
    Stored(Array<'a>),
    Decoded(Vec<f32>),
}

/// Elements that are known to lie within their bytes.
struct Array<'a> {
    bytes: &'a [u8],
    scalar: Scalar,
    stride: usize,
    count: usize,
}

impl<'a> Array<'a> {
    /// `width` is the count of numbers in an element.
    fn new(
        buffers: &'a Buffers,
        view: Whole,
        Whole(offset): Whole,
        scalar: Scalar,
        width: usize,
        Whole(count): Whole,
    ) -> Result<Self> {
        let bytes = buffers.view(view)?;
        let element_size = scalar.size() * width;
        let stride = element_size.max(buffers.document.buffer_views[view.0].byte_stride.0);
        let size = count.checked_sub(1).map_or(0, |last| {
            last.saturating_mul(stride).saturating_add(element_size)
        });
        let bytes = bytes
            .get(offset..offset.saturating_add(size))
            .context("an accessor reaches outside its buffer")?;
        Ok(Self {
            bytes,
            scalar,
            stride,
            count,
        })
    }

    fn number(&self, element: usize, component: usize) -> f64 {
        let start = element * self.stride + component * self.scalar.size();
        self.scalar.little_endian(&self.bytes[start..])
    }

    /// Where `wanted` is, among rising indices.
    fn position(&self, wanted: usize) -> Option<usize> {
        let mut range = 0..self.count;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match (self.number(middle, 0) as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Greater => range.end = middle,
                std::cmp::Ordering::Equal => return Some(middle),
            }
        }
        None
    }
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub fn new(buffers: &'a Buffers, index: Whole) -> Result<Self> {
        let accessor = item(&buffers.document.accessors, index, "accessor")?;
        let shape = match N {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        ensure!(
            accessor.shape == shape,
            "accessor {} must be a {shape}",
            index.0
        );
        let scalar = scalar_of(accessor.component_type)?;
        let source = match accessor.buffer_view {
            Some(view) => Source::Stored(Array::new(
                buffers,
                view,
                accessor.byte_offset,
                scalar,
                N,
                accessor.count,
            )?),
            None => Source::Zeros,
        };
        let replacements = |sparse: &json::Sparse| -> Result<_> {
            let array = |part: &json::SparseArray, scalar, width| {
                Array::new(
                    buffers,
                    part.buffer_view,
                    part.byte_offset,
                    scalar,
                    width,
                    sparse.count,
                )
            };
            let indices = array(
                &sparse.indices,
                scalar_of(sparse.indices.component_type)?,
                1,
            )?;
            ensure!(
                (0..indices.count)
                    .map(|place| indices.number(place, 0))
                    .is_sorted(),
                "the sparse indices of accessor {} are out of order",
                index.0
            );
            Ok((indices, array(&sparse.values, scalar, N)?))
        };
        Ok(Self {
            count: accessor.count.0,
            scalar,
            is_normalized: accessor.normalized,
            source,
            replacements: accessor.sparse.as_ref().map(replacements).transpose()?,
        })
    }

    /// Numbers that a decoder gave in place of the accessor's own.
    pub fn decoded(numbers: Vec<f32>, accessor: &json::Accessor) -> Result<Self> {
        Ok(Self {
            count: numbers.len() / N,
            scalar: scalar_of(accessor.component_type)?,
            is_normalized: accessor.normalized,
            source: Source::Decoded(numbers),
            replacements: None,
        })
    }

    /// Whether the file gives no data for it at all.
    pub fn is_blank(&self) -> bool {
        matches!(self.source, Source::Zeros) && self.replacements.is_none()
    }

    pub fn get(&self, index: usize) -> Result<[f64; N]> {
        ensure!(
            index < self.count,
            "a mesh uses element {index} of {}",
            self.count
        );
        let replacement = self
            .replacements
            .as_ref()
            .and_then(|(indices, values)| Some((values, indices.position(index)?)));
        let numbers = array::from_fn(|component| match (replacement, &self.source) {
            (Some((values, place)), _) => values.number(place, component),
            (None, Source::Stored(values)) => values.number(index, component),
            (None, Source::Decoded(numbers)) => numbers[index * N + component].into(),
            (None, Source::Zeros) => 0.0,
        });
        Ok(match self.scalar.largest().filter(|_| self.is_normalized) {
            Some(largest) => numbers.map(|number| (number / largest).max(-1.0)),
            None => numbers,
        })
    }
}

/// The codes are OpenGL's.
fn scalar_of(Whole(code): Whole) -> Result<Scalar> {
    Ok(match code {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5124 => Scalar::I32,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        5130 => Scalar::F64,
        _ => bail!("an accessor has the unknown component type {code}"),
    })
}

/// A colour is stored with three numbers or with four, so one of the two accessors is there.
pub fn color_at(
    rgb: Option<&Accessor<3>>,
    rgba: Option<&Accessor<4>>,
    index: usize,
) -> Option<glam::Vec3> {
    let color = match rgb {
        Some(rgb) => glam::DVec3::from(rgb.get(index).ok()?),
        None => glam::DVec4::from(rgba?.get(index).ok()?).truncate(),
    };
    Some(color.as_vec3())
}
