//! Wavefront OBJ: its faces, with their normals, texture coordinates, vertex colours, names and materials.
//!
//! The `tobj` and `ufbx` crates both refuse a whole file for a texture coordinate with one number, which the format
//! allows, and for lines that end in CR alone.

use std::{borrow::Cow, collections::HashMap, iter, path::Path};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::{ONLY_NURBS, mtl, numbered_lines, three_numbers};
use crate::{
    files,
    geometry::{
        FileMaterial, Label,
        file_material::FLIP_V,
        label::tidy_name,
        soup::{Allowance, Paint, Soup},
    },
    picture::color::decode,
};

pub fn read(bytes: &[u8], folder: &Path, allowance: Allowance) -> Result<Soup> {
    let text = files::text(bytes);
    // A face may come before the vertices that it uses, so those are read first.
    let vertices = Vertices::read(&text, allowance)?;
    let mut soup = Soup::within(allowance);
    let materials = if allowance.takes_materials() {
        mtl::read(&text, folder, &mut soup)
    } else {
        HashMap::new()
    };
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
            "vt" => face.uvs_before += 1,
            "o" | "g" | "usemtl" => {
                let name = tidy_name(rest);
                match keyword {
                    "o" => {
                        label.name.clone_from(&name);
                        label.groups = vec![name];
                    }
                    "g" => label.name = name,
                    _ => {
                        label.material = materials.get(&name).cloned().unwrap_or(FileMaterial {
                            name,
                            ..FileMaterial::default()
                        })
                    }
                }
                object.continue_as(label.clone().into());
            }
            "surf" => has_surfaces = true,
            "f" => {
                face.read(rest, &vertices, label.material.maps.has_any(), line)?;
                // Some programs write loose edges as faces, which have no area.
                ensure!(
                    face.corners.len() >= 3 || statements.peek().is_some(),
                    "line {line}: a face has fewer than 3 corners; the file may be cut short"
                );
                object.painted_polygon(&face.corners, &face.normals, &face.paints)?;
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
    uvs: Vec<Vec2>,
    /// One for each position, up to the last that has a colour.
    colors: Vec<Vec3>,
}

/// As many as can be read.
fn leading_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Vec<f32> {
    words.map_while(|word| word.parse().ok()).collect()
}

impl Vertices {
    fn read(text: &str, allowance: Allowance) -> Result<Self> {
        let mut vertices = Self::default();
        let mut triangle_count = 0;
        for (statement, line) in statements(text) {
            let (keyword, rest) = split_keyword(&statement);
            let mut words = rest.split_whitespace();
            match keyword {
                "v" => {
                    let position =
                        three_numbers(&mut words).with_context(|| format!("line {line}"))?;
                    if let [red, green, blue, ..] = leading_numbers(words)[..] {
                        vertices.colors.resize(vertices.positions.len(), Vec3::ONE);
                        vertices
                            .colors
                            .push(Vec3::new(red, green, blue).map(decode));
                    }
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
                "vt" if allowance.takes_materials() => {
                    let numbers = leading_numbers(words);
                    let uv =
                        Vec2::from([0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(0.0)));
                    vertices.uvs.push(FLIP_V.transform_point2(uv));
                    allowance.check_vertices(vertices.uvs.len())?;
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
    uvs_before: usize,
    corners: Vec<u32>,
    /// Empty unless it has textures or vertex colours.
    paints: Vec<Paint>,
    /// Empty unless every corner has one.
    normals: Vec<DVec3>,
}

impl Face {
    /// Each word is `position/texture/normal`, of which only the first must be there.
    fn read(
        &mut self,
        words: &str,
        vertices: &Vertices,
        is_textured: bool,
        line: usize,
    ) -> Result<()> {
        self.corners.clear();
        self.normals.clear();
        self.paints.clear();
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
            let uv_index = parts.next();
            if is_textured || !vertices.colors.is_empty() {
                let uv =
                    from_zero(uv_index, self.uvs_before).and_then(|index| vertices.uvs.get(index));
                self.paints
                    .push(Paint::new(uv.copied(), vertices.colors.get(index).copied()));
            }
            let normal = from_zero(parts.next(), self.normals_before);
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
