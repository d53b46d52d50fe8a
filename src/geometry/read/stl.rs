//! STL, as text or binary. The `stl_io` crate takes a binary titled `solid ` for text, and stops after one solid.

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3, Vec3};

use super::{numbered_lines, three_numbers};
use crate::{
    files,
    geometry::{
        Label,
        label::UNNAMED,
        soup::{Allowance, Soup},
    },
};

const TITLE_BYTES: usize = 80;
/// A normal, three corners and two spare bytes.
const FACET_BYTES: usize = 50;
const VECTOR_BYTES: usize = 12;

pub fn read(bytes: &[u8], allowance: Allowance) -> Result<Soup> {
    let mut names = Vec::new();
    let corners = if is_text(bytes) {
        text_corners(&files::text(bytes), allowance, &mut names)?
    } else {
        binary_corners(bytes, allowance)?
    };
    let mut names = names.into_iter().peekable();
    let corner_count = corners.len() as u32;
    let mut soup = Soup::within(allowance);
    let mut object = soup.object(Default::default(), corners.into_iter(), DAffine3::IDENTITY)?;
    for first in (0..corner_count).step_by(3) {
        while let Some((_, label)) = names.next_if(|(start, _)| *start <= first as usize) {
            object.continue_as(label.into());
        }
        object
            .polygon(&[first, first + 1, first + 2], &[])
            .with_context(|| format!("triangle {}", first / 3 + 1))?;
    }
    Ok(soup)
}

/// Many binary files also begin with `solid`, but the count after their title has a zero byte.
fn is_text(bytes: &[u8]) -> bool {
    const ENOUGH_BYTES: usize = 1024;
    let start = files::text(&bytes[..bytes.len().min(ENOUGH_BYTES)]).to_lowercase();
    start.trim_start().starts_with("solid") && !start.contains('\0')
}

fn binary_corners(bytes: &[u8], allowance: Allowance) -> Result<Vec<DVec3>> {
    const CUT_SHORT: &str = "the STL file is cut short, or is not an STL file";
    let after_title = bytes.get(TITLE_BYTES..).context(CUT_SHORT)?;
    let (count, body) = after_title.split_first_chunk().context(CUT_SHORT)?;
    let facets = body.as_chunks::<FACET_BYTES>().0;
    let facets = match u32::from_le_bytes(*count) {
        // Programs that write as they go leave the count at zero.
        0 => facets,
        count => facets.get(..count as usize).context(CUT_SHORT)?,
    };
    allowance.check_triangles(facets.len())?;
    let vector = |bytes: &[u8; VECTOR_BYTES]| {
        let numbers = bytes.as_chunks().0;
        Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis]))).as_dvec3()
    };
    Ok(facets
        .iter()
        .flat_map(|facet| facet.as_chunks().0[1..].iter().map(vector))
        .collect())
}

/// `names` gets the first corner and the label of each solid.
fn text_corners(
    text: &str,
    allowance: Allowance,
    names: &mut Vec<(usize, Label)>,
) -> Result<Vec<DVec3>> {
    let mut corners = Vec::new();
    let mut has_ended = false;
    let mut last_line = 0;
    for (line, number) in numbered_lines(text) {
        last_line = number;
        let mut words = line.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        if keyword.eq_ignore_ascii_case("vertex") {
            let corner = three_numbers(words).with_context(|| format!("line {number}"))?;
            ensure!(
                corner.is_finite(),
                "line {number}: a vertex needs three finite numbers, not NaN or infinity"
            );
            corners.push(corner);
            allowance.check_triangles(corners.len() / 3)?;
            has_ended = false;
        } else if keyword.eq_ignore_ascii_case("solid") {
            let label = Label {
                // So a part answers to the same name whether its file is saved as text or as binary.
                groups: vec![UNNAMED.into()],
                ..Label::named(&line.trim_start()[keyword.len()..])
            };
            names.push((corners.len(), label));
        } else if keyword.eq_ignore_ascii_case("endloop") {
            ensure!(
                corners.len().is_multiple_of(3),
                "line {number}: a facet needs three vertices"
            );
        } else if keyword.eq_ignore_ascii_case("endsolid") {
            has_ended = true;
        }
    }
    ensure!(
        has_ended,
        "line {last_line}: the file is cut short: it has no `endsolid`"
    );
    Ok(corners)
}
