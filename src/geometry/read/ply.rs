//! Stanford PLY, as text or binary. Properties other than positions, normals, colours and corners are passed over unread.
//!
//! The `ply-rs-bw` crate refuses a file whose comment is not UTF-8, as one saved on Windows with an accent in a name
//! is, and files with a byte-order mark or with CR line ends.

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DVec3};

use super::{numbered_lines, scalar::Scalar};
use crate::{
    files,
    geometry::soup::{Allowance, Paint, Soup},
    picture::color::decode,
};

const CUT_SHORT: &str = "the file is cut short";
const VERTEX_PROPERTIES: [&str; 9] = ["x", "y", "z", "nx", "ny", "nz", "red", "green", "blue"];

struct Element<'a> {
    name: &'a str,
    count: usize,
    properties: Vec<Property<'a>>,
}

struct Property<'a> {
    name: &'a str,
    kind: Scalar,
    /// For a list, the type of its length.
    length_kind: Option<Scalar>,
}

/// The values after the header.
enum Body<'a> {
    Text(std::str::SplitWhitespace<'a>),
    Binary {
        bytes: &'a [u8],
        is_big_endian: bool,
    },
}

pub fn read(bytes: &[u8], allowance: Allowance) -> Result<Soup> {
    // A text file may be in any encoding, so its header is found after decoding.
    let start = files::text(&bytes[..bytes.len().min(HEADER_BYTES)]);
    ensure!(
        start.trim_start().to_lowercase().starts_with("ply"),
        "not a PLY file: it does not start with `ply`"
    );
    let (header, _) = start.split_once(END_HEADER).context(CUT_SHORT)?;
    let (format, elements) = parse_header(header, allowance)?;
    let text;
    let mut body = match format {
        "ascii" => {
            text = files::text(bytes);
            Body::Text(text[header.len() + END_HEADER.len()..].split_whitespace())
        }
        "binary_little_endian" | "binary_big_endian" => Body::Binary {
            bytes: binary_body(bytes, header.contains("\r\n")).context(CUT_SHORT)?,
            is_big_endian: format == "binary_big_endian",
        },
        _ => bail!("the header's format is `{format}`, not ASCII or binary"),
    };
    let mut mesh = Mesh {
        allowance,
        ..Mesh::default()
    };
    for element in &elements {
        mesh.read(element, &mut body)?;
    }
    mesh.into_soup()
}

const END_HEADER: &str = "end_header";
/// The header is looked for in this much of the file.
const HEADER_BYTES: usize = 1 << 20;

/// What follows the header's last line.
fn binary_body(bytes: &[u8], has_crlf: bool) -> Option<&[u8]> {
    let mark = bytes
        .windows(END_HEADER.len())
        .position(|run| run == END_HEADER.as_bytes())?;
    let rest = &bytes[mark..];
    let line_end = rest.iter().position(|byte| b"\r\n".contains(byte))?;
    let is_crlf = has_crlf && rest[line_end..].starts_with(b"\r\n");
    rest.get(line_end + 1 + usize::from(is_crlf)..)
}

/// The name of the format, and the elements in the order of their data.
fn parse_header(header: &str, allowance: Allowance) -> Result<(&str, Vec<Element<'_>>)> {
    let mut format = "";
    let mut elements = Vec::<Element>::new();
    for (line, number) in numbered_lines(header) {
        let unreadable = || format!("line {number}: `{}` is not understood", line.trim());
        let words: Vec<_> = line.split_whitespace().collect();
        let (name, kind, length_kind) = match words[..] {
            ["format", name, ..] => {
                format = name;
                continue;
            }
            ["element", name, count] => {
                elements.push(Element {
                    name,
                    count: count.parse().ok().with_context(unreadable)?,
                    properties: Vec::new(),
                });
                continue;
            }
            ["property", "list", length_kind, kind, name, ..] => (name, kind, Some(length_kind)),
            ["property", kind, name, ..] => (name, kind, None),
            ["element" | "property", ..] => bail!(unreadable()),
            _ => continue,
        };
        let scalar = |name| scalar_named(name).with_context(unreadable);
        let element = elements.last_mut().with_context(unreadable)?;
        element.properties.push(Property {
            name,
            kind: scalar(kind)?,
            length_kind: length_kind.map(scalar).transpose()?,
        });
    }
    for element in &elements {
        match element.name {
            "vertex" => allowance.check_vertices(element.count)?,
            "face" => allowance.check_triangles(element.count)?,
            _ => {}
        }
    }
    Ok((format, elements))
}

fn scalar_named(name: &str) -> Option<Scalar> {
    Some(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return None,
    })
}

impl Body<'_> {
    /// A word that is no number gives NaN, which matters only if it is used.
    fn number(&mut self, kind: Scalar) -> Result<f64> {
        match self {
            Self::Text(words) => {
                let word = words.next().context(CUT_SHORT)?;
                word.parse()
                    .or_else(|_| super::refuse_decimal_comma(word).map(|()| f64::NAN))
            }
            Self::Binary {
                bytes,
                is_big_endian: true,
            } => Ok(kind.big_endian(bytes.split_off(..kind.size()).context(CUT_SHORT)?)),
            Self::Binary { bytes, .. } => {
                Ok(kind.little_endian(bytes.split_off(..kind.size()).context(CUT_SHORT)?))
            }
        }
    }

    /// How many numbers of the property come next.
    fn length(&mut self, property: &Property) -> Result<usize> {
        let Some(kind) = property.length_kind else {
            return Ok(1);
        };
        Ok(whole(self.number(kind)?).context("a list has no length")? as usize)
    }
}

fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|whole| f64::from(*whole) == number)
}

#[derive(Default)]
struct Mesh {
    allowance: Allowance,
    positions: Vec<DVec3>,
    /// Empty where the file has none.
    normals: Vec<DVec3>,
    paints: Vec<Paint>,
    /// The corners of all faces, one after another.
    corners: Vec<u32>,
    face_sizes: Vec<usize>,
    triangle_count: usize,
}

impl Mesh {
    fn read(&mut self, element: &Element, body: &mut Body) -> Result<()> {
        if element.properties.is_empty() {
            return Ok(());
        }
        let has = |name| {
            element
                .properties
                .iter()
                .any(|property| property.name == name)
        };
        let is_vertex = element.name == "vertex";
        let has_normals = has("nx");
        let red = element
            .properties
            .iter()
            .find(|property| property.name == "red");
        let full_color = red.map(|red| red.kind.largest().unwrap_or(1.0));
        ensure!(
            !is_vertex || (has("x") && has("y") && has("z")),
            "the vertices have no x, y and z"
        );
        for index in 0..element.count {
            let [x, y, z, nx, ny, nz, red, green, blue] = self
                .read_item(element, body)
                .with_context(|| format!("{} {}", element.name, index + 1))?;
            if is_vertex {
                self.positions.push(DVec3::new(x, y, z));
                self.normals
                    .extend(has_normals.then_some(DVec3::new(nx, ny, nz)));
                let color = full_color
                    .map(|full| (DVec3::new(red, green, blue) / full).as_vec3().map(decode));
                self.paints
                    .extend(color.map(|color| Paint::new(None, Some(color))));
            }
        }
        Ok(())
    }

    /// Keeps any faces, and returns the values of [`VERTEX_PROPERTIES`].
    fn read_item(&mut self, element: &Element, body: &mut Body) -> Result<[f64; 9]> {
        let mut values = [0.0; VERTEX_PROPERTIES.len()];
        for property in &element.properties {
            let length = body.length(property)?;
            let numbers = (0..length).map(|_| body.number(property.kind));
            match (element.name, property.name) {
                ("face", "vertex_indices" | "vertex_index") => self.add_face(numbers)?,
                ("tristrips", "vertex_indices" | "vertex_index") => self.add_strips(numbers)?,
                (_, name) => {
                    let place = VERTEX_PROPERTIES.iter().position(|known| *known == name);
                    for number in numbers {
                        let number = number?;
                        if let Some(place) = place {
                            values[place] = number;
                        }
                    }
                }
            }
        }
        Ok(values)
    }

    fn add_face(&mut self, corners: impl ExactSizeIterator<Item = Result<f64>>) -> Result<()> {
        self.triangle_count += corners.len().saturating_sub(2);
        self.allowance.check_triangles(self.triangle_count)?;
        self.face_sizes.push(corners.len());
        for corner in corners {
            self.corners
                .push(whole(corner?).context("a corner is not a vertex of the file")?);
        }
        Ok(())
    }

    /// Each -1 starts a new strip.
    fn add_strips(&mut self, corners: impl Iterator<Item = Result<f64>>) -> Result<()> {
        let mut latest = [-1.0; 3];
        for corner in corners {
            latest = [latest[1], latest[2], corner?];
            if !latest.contains(&-1.0) {
                self.add_face(latest.into_iter().map(Ok))?;
            }
        }
        Ok(())
    }

    fn into_soup(self) -> Result<Soup> {
        ensure!(
            self.triangle_count > 0,
            "the file has points but no faces; make a mesh of the point cloud, and export that"
        );
        let mut soup = Soup::within(self.allowance);
        let mut object = soup.object(
            Default::default(),
            self.positions.into_iter(),
            DAffine3::IDENTITY,
        )?;
        let mut start = 0;
        for (size, number) in self.face_sizes.into_iter().zip(1..) {
            object
                .indexed_polygon(
                    &self.corners[start..start + size],
                    &self.normals,
                    &self.paints,
                )
                .with_context(|| format!("face {number}"))?;
            start += size;
        }
        Ok(soup)
    }
}
