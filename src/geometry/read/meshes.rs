//! OBJ, STL and FBX.

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DAffine3, DVec3};

use crate::files;
use crate::geometry::soup::{Soup, check_triangle_count};

/// Begins each line that [`geometry_lines`] adds, and no other.
const INSERTED: char = '\t';
/// `tobj` gathers and hashes a whole group at once, which is quick only while it fits the cache.
const GROUP_TRIANGLES: usize = 1 << 14;

pub fn obj(bytes: &[u8]) -> Result<Soup> {
    let text = geometry_lines(&files::text(bytes))?;
    let mut unread = text.as_bytes();
    let options = tobj::LoadOptions {
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let (models, _) = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default()))
        .map_err(|error| {
            let line = text[..text.len() - unread.len()]
                .lines()
                .filter(|line| !line.starts_with(INSERTED))
                .count();
            match error {
                tobj::LoadError::FaceVertexOutOfBounds | tobj::LoadError::FaceNormalOutOfBounds => {
                    anyhow!("{error}")
                }
                _ => anyhow!("line {line}: {error}"),
            }
        })?;
    drop(text);
    let mut soup = Soup::default();
    for tobj::Model { name, mesh } in models {
        let positions = mesh
            .positions
            .as_chunks()
            .0
            .iter()
            .map(|position| DVec3::from(*position));
        let mut object = soup.object(
            if name == "unnamed_object" { "" } else { &name },
            positions,
            DAffine3::IDENTITY,
        );
        let has_normals = mesh.normal_indices.len() == mesh.indices.len();
        let (mut start, mut arities, mut normals) = (0, mesh.face_arities.iter(), Vec::new());
        while start < mesh.indices.len() {
            let end = start + arities.next().map_or(3, |arity| *arity as usize);
            normals.clear();
            if has_normals {
                normals.extend(
                    mesh.normal_indices[start..end]
                        .iter()
                        .map(|i| DVec3::from_slice(&mesh.normals[3 * *i as usize..])),
                );
            }
            object.polygon(&mesh.indices[start..end], &normals)?;
            start = end;
        }
    }
    Ok(soup)
}

/// The statements that shape the mesh, each on the line where it ends, without comments and materials.
/// Long groups are split. Faults that `tobj` reports without a place, or not at all, are caught here.
fn geometry_lines(text: &str) -> Result<String> {
    let (mut kept, mut statement) = (String::with_capacity(text.len() / 8 * 9), String::new());
    let (mut triangles, mut vertices, mut highest) = (0, 0, (0, 0));
    let last_attribute = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.trim_start().starts_with('v'))
        .last();
    let (mut group, mut group_start) = (String::from("g"), 0);
    for (line, number) in text.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim();
        let continued = line
            .strip_suffix('\\')
            .filter(|_| !statement.is_empty() || line.starts_with(['v', 'f']));
        statement.extend([continued.unwrap_or(line), " "]);
        if continued.is_none() {
            let mut words = statement.split_whitespace();
            let kind = words.next().unwrap_or_default();
            if kind == "v" {
                vertices += 1;
                ensure!(
                    !statement[1..].contains(['n', 'N']),
                    "line {number}: a vertex is NaN or infinite"
                );
            } else if kind == "f" {
                let mut corners = 0;
                for word in words {
                    let index: i64 = word
                        .split('/')
                        .next()
                        .and_then(|index| index.parse().ok())
                        .unwrap_or(0);
                    ensure!(
                        index != 0 && index >= -vertices,
                        "line {number}: `{word}` is not a vertex of the file"
                    );
                    (corners, highest) = (corners + 1, highest.max((index, number)));
                }
                ensure!(
                    corners >= 3,
                    "line {number}: a face has fewer than 3 corners; the file may be cut short"
                );
                triangles += corners - 2;
                check_triangle_count(triangles)?;
                // A group may end only where no face can be waiting for a later vertex or normal.
                if triangles - group_start > GROUP_TRIANGLES
                    && last_attribute.is_some_and(|last| last.1 < number)
                {
                    kept += &format!("{INSERTED}{group}\n");
                    group_start = triangles;
                }
            } else if matches!(kind, "o" | "g") {
                group.clone_from(&statement);
            }
            if matches!(kind, "v" | "vt" | "vn" | "f" | "o" | "g") {
                kept.push_str(&statement);
            }
            statement.clear();
        }
        kept.push('\n');
    }
    let (index, number) = highest;
    ensure!(
        index <= vertices,
        "line {number}: a face uses vertex {index}, but the file has {vertices}"
    );
    Ok(kept)
}

/// Told apart by content, since many binary files also begin with `solid`.
pub fn stl(bytes: &[u8]) -> Result<Soup> {
    let stated = bytes
        .get(80..84)
        .map(|count| u32::from_le_bytes([count[0], count[1], count[2], count[3]]) as usize);
    let start = files::text(&bytes[..bytes.len().min(1024)]).to_lowercase();
    let is_text = start.trim_start().starts_with("solid") && !start.contains('\0');
    let corners = match stated {
        _ if is_text => text_stl(&files::text(bytes))?,
        Some(count) if bytes.len() >= 84 + 50 * count => {
            check_triangle_count(count)?;
            let corner = |bytes: &[u8]| {
                DVec3::from_array(
                    [0, 1, 2].map(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis]).into()),
                )
            };
            bytes[84..]
                .chunks(50)
                .take(count)
                .flat_map(|facet| facet[12..48].chunks(12).map(corner))
                .collect()
        }
        _ => bail!("the STL file is cut short, or is not an STL file"),
    };
    let (mut soup, count) = (Soup::default(), corners.len() as u32);
    let mut object = soup.object("", corners.into_iter(), DAffine3::IDENTITY);
    for first in (0..count).step_by(3) {
        object
            .polygon(&[first, first + 1, first + 2], &[])
            .with_context(|| format!("triangle {}", first / 3 + 1))?;
    }
    Ok(soup)
}

fn text_stl(text: &str) -> Result<Vec<DVec3>> {
    let (mut corners, mut ended, mut lines) = (Vec::new(), false, 0);
    for line in text.lines() {
        lines += 1;
        let mut words = line.split_whitespace();
        let kind = words.next().unwrap_or_default();
        if kind.eq_ignore_ascii_case("vertex") {
            let mut number = || {
                words
                    .next()?
                    .parse::<f64>()
                    .ok()
                    .filter(|value| value.is_finite())
            };
            let (Some(x), Some(y), Some(z)) = (number(), number(), number()) else {
                bail!(
                    "line {lines}: a vertex needs three finite numbers, not NaN, infinity or text"
                );
            };
            corners.push(DVec3::new(x, y, z));
            check_triangle_count(corners.len() / 3)?;
            ended = false;
        } else if kind.eq_ignore_ascii_case("endloop") {
            ensure!(
                corners.len().is_multiple_of(3),
                "line {lines}: a facet needs three vertices"
            );
        }
        ended |= kind.eq_ignore_ascii_case("endsolid");
    }
    ensure!(
        ended,
        "line {lines}: the file is cut short: it has no `endsolid`"
    );
    Ok(corners)
}

pub fn fbx(bytes: &[u8]) -> Result<Soup> {
    let options = ufbx::LoadOpts {
        ignore_animation: true,
        ignore_embedded: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options)
        .map_err(|error| anyhow!("not a readable FBX file: {}", error.description))?;
    let vector = |v: ufbx::Vec3| DVec3::new(v.x, v.y, v.z);
    let mut soup = Soup::default();
    for node in &scene.nodes {
        let Some(mesh) = &node.mesh else { continue };
        let m = &node.geometry_to_world;
        let columns = [
            m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
        ];
        let positions = mesh.vertices.iter().copied().map(vector);
        let mut object = soup.object(
            &node.element.name,
            positions,
            DAffine3::from_cols_array(&columns),
        );
        for face in &mesh.faces {
            let corners = face.index_begin as usize..(face.index_begin + face.num_indices) as usize;
            let with_normals = corners.clone().filter(|_| mesh.vertex_normal.exists);
            let normals: Vec<_> = with_normals
                .map(|corner| vector(mesh.vertex_normal[corner]))
                .collect();
            object.polygon(&mesh.vertex_indices.as_ref()[corners], &normals)?;
        }
    }
    Ok(soup)
}
