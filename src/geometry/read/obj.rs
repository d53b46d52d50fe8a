//! Wavefront OBJ. Only vertices, normals, faces and names are looked at.
//!
//! The `tobj` and `ufbx` crates both refuse a whole file for a texture coordinate with one number, which the format
//! allows, and for lines that end in CR alone.

use std::{borrow::Cow, iter};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DVec3};

use super::{ONLY_NURBS, numbered_lines, three_numbers};
use crate::{
    files,
    geometry::{
        Label,
        label::tidy_name,
        soup::{Allowance, Soup},
    },
};

pub fn read(bytes: &[u8], allowance: Allowance) -> Result<Soup> {
    let text = files::text(bytes);
    // A face may come before the vertices that it uses, so those are read first.
    let vertices = Vertices::read(&text, allowance)?;
    let mut soup = Soup::within(allowance);
    let mut object = soup.object(
        Default::default(),
        vertices.positions.iter().copied(),
        DAffine3::IDENTITY,
    )?;
    let mut face = Face::default();
    let mut label = Label::default();
    let mut has_surfaces = false;
    let mut statements = statements(&text).peekable();
    while let Some((statement, line)) = statements.next() {
        let (keyword, rest) = split_keyword(&statement);
        match keyword {
            "v" => face.positions_before += 1,
            "vn" => face.normals_before += 1,
            "o" | "g" | "usemtl" => {
                let name = tidy_name(rest);
                match keyword {
                    "o" => {
                        label.name.clone_from(&name);
                        label.groups = vec![name];
                    }
                    "g" => label.name = name,
                    _ => label.material.name = name,
                }
                object.continue_as(label.clone().into());
            }
            "surf" => has_surfaces = true,
            "f" => {
                face.read(rest, &vertices, line)?;
                // Some programs write loose edges as faces, which have no area.
                ensure!(
                    face.corners.len() >= 3 || statements.peek().is_some(),
                    "line {line}: a face has fewer than 3 corners; the file may be cut short"
                );
                object.polygon(&face.corners, &face.normals)?;
            }
            _ => {}
        }
    }
    ensure!(!(has_surfaces && soup.triangles.is_empty()), ONLY_NURBS);
    Ok(soup)
}

/// Each statement without its comment, and the line where it ends. A backslash continues one on the next line.
fn statements(text: &str) -> impl Iterator<Item = (Cow<'_, str>, usize)> {
    let mut lines = numbered_lines(text)
        .map(|(line, number)| (line.split('#').next().unwrap_or_default().trim(), number))
        .filter(|(line, _)| !line.is_empty());
    iter::from_fn(move || {
        let (first, mut number) = lines.next()?;
        let mut statement = Cow::from(first);
        // In a name or a path, a last backslash is only a character.
        while statement.ends_with('\\')
            && statement.starts_with(['v', 'f'])
            && let Some((next, next_number)) = lines.next()
        {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", next]);
            number = next_number;
        }
        Some((statement, number))
    })
}

fn split_keyword(statement: &str) -> (&str, &str) {
    statement
        .split_once(char::is_whitespace)
        .unwrap_or((statement, ""))
}

#[derive(Default)]
struct Vertices {
    positions: Vec<DVec3>,
    /// The line of each position.
    lines: Vec<u32>,
    /// Zero where the file's is unreadable.
    normals: Vec<DVec3>,
}

impl Vertices {
    fn read(text: &str, allowance: Allowance) -> Result<Self> {
        let mut vertices = Self::default();
        let mut triangle_count = 0;
        for (statement, line) in statements(text) {
            let (keyword, rest) = split_keyword(&statement);
            let words = rest.split_whitespace();
            match keyword {
                "v" => {
                    let position = three_numbers(words).with_context(|| format!("line {line}"))?;
                    vertices.positions.push(position);
                    vertices.lines.push(line as u32);
                    allowance.check_vertices(vertices.positions.len())?;
                }
                "vn" => {
                    vertices
                        .normals
                        .push(three_numbers(words).unwrap_or_default());
                    allowance.check_vertices(vertices.normals.len())?;
                }
                "f" => {
                    triangle_count += words.count().saturating_sub(2);
                    allowance.check_triangles(triangle_count)?;
                }
                _ => {}
            }
        }
        Ok(vertices)
    }
}

/// The face that was read last, and the counts from which its negative indices go back.
#[derive(Default)]
struct Face {
    positions_before: usize,
    normals_before: usize,
    corners: Vec<u32>,
    /// Empty unless every corner has one.
    normals: Vec<DVec3>,
}

impl Face {
    /// Each word is `position/texture/normal`, of which only the first must be there.
    fn read(&mut self, words: &str, vertices: &Vertices, line: usize) -> Result<()> {
        self.corners.clear();
        self.normals.clear();
        for word in words.split_whitespace() {
            let mut parts = word.split('/');
            let Some(index) = from_zero(parts.next(), self.positions_before) else {
                bail!("line {line}: `{word}` is not a vertex of the file");
            };
            let Some(position) = vertices.positions.get(index) else {
                bail!(
                    "line {line}: a face uses vertex {}, but the file has {}",
                    index + 1,
                    vertices.positions.len()
                );
            };
            ensure!(
                position.is_finite(),
                "line {}: a vertex is NaN or infinite",
                vertices.lines[index]
            );
            self.corners.push(index as u32);
            let normal = from_zero(parts.nth(1), self.normals_before);
            self.normals
                .extend(normal.and_then(|index| vertices.normals.get(index)));
        }
        if self.normals.len() < self.corners.len() {
            self.normals.clear();
        }
        Ok(())
    }
}

/// OBJ counts from 1, or back from the latest item with -1.
fn from_zero(index: Option<&str>, count_before: usize) -> Option<usize> {
    match index?.parse::<isize>().ok()? {
        back @ ..0 => count_before.checked_add_signed(back),
        index => index.unsigned_abs().checked_sub(1),
    }
}
