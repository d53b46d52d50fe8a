//! From a file's surfaces to its solids: meshes with normals, each of one material.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::shells::{ObjectRange, Shell, area_vector, compacted, hole_area, shells};
use crate::geometry::{
    Label,
    clean::bounds,
    hull::Hull,
    soup::{Paint, Soup},
    topology::Triangle,
    write::Mesh,
};

/// Where a file has no normals, faces that meet at less than 35° are one smooth surface.
const SMOOTH_COS: f32 = 0.819;
/// More faces than this round one vertex would take long to compare, and change its normal little.
const MOST_NEIGHBOURS: usize = 64;
/// A hole up to this share of a surface's area is closed for weighing, as the end of a wire is. Closing a larger one
/// might fill a ring's finger hole.
const SMALL_HOLE: f32 = 0.1;
/// An open surface whose faces cancel out to this share of its area, as a tube's do, is a part of its own.
const SELF_CONTAINED: f32 = 0.02;
/// What fills less of its hull than this is no stone, whatever it is called: a setting for one, perhaps.
pub const LEAST_FILL: f32 = 0.8;

pub struct Solid {
    pub label: Arc<Label>,
    /// Welded, unlike those of `mesh`, which are split along sharp edges.
    pub points: Vec<Vec3>,
    pub mesh: Mesh,
    pub body: Body,
}

/// The connected surface that a solid is, or is one material's share of.
#[derive(Clone)]
pub struct Body {
    /// Solids of one body have the same.
    pub id: u32,
    pub is_shared: bool,
    pub is_closed: bool,
    /// Triangles that close its small holes for weighing. Only its first solid has them.
    pub patches: Vec<[Vec3; 3]>,
}

/// They lie within the unit ball, and the second value is its radius in the file's units. They come object by object,
/// and what is left open in an object is one solid, after its others.
pub fn solids(soup: &Soup, may_be_stone: impl Fn(&Label) -> bool) -> (Vec<Solid>, f64) {
    let used = soup.triangles.iter().flatten();
    let (min, max) = bounds(used.map(|corner| soup.positions[*corner as usize]));
    let radius = min.distance(max) / 2.0;

    // Neighbours with one label are one object, as are the faces of a CAD solid.
    let mut starts: Vec<_> = soup.objects.iter().collect();
    starts.dedup_by(|a, b| a.1 == b.1);
    let ends = starts
        .iter()
        .skip(1)
        .map(|(start, _)| *start)
        .chain([soup.triangles.len()]);
    let objects: Vec<_> = starts
        .iter()
        .zip(ends)
        .map(|((start, label), end)| ObjectRange {
            triangles: *start..end,
            may_be_stone: may_be_stone(label),
        })
        .collect();
    let labels: Vec<_> = starts.iter().map(|(_, label)| label).collect();

    let shells = shells(soup, &objects, |position: DVec3| {
        (position - min.midpoint(max)) / radius
    });
    let mut shares: Vec<_> = shells
        .into_par_iter()
        .flat_map_iter(|shell| shares_of(shell, soup, &objects, &labels))
        .collect();
    shares.sort_by_key(|share| (share.object, share.is_loose, share.solid.body.id));
    shares.dedup_by(|next, kept| {
        let joins = next.is_loose && kept.is_loose && next.object == kept.object;
        if joins {
            kept.solid.add(&mut next.solid);
        }
        joins
    });
    (
        shares.into_iter().map(|share| share.solid).collect(),
        radius,
    )
}

struct Share {
    object: usize,
    /// Whether it is an open scrap, which joins the other scraps of its object.
    is_loose: bool,
    solid: Solid,
}

fn shares_of(
    mut shell: Shell,
    soup: &Soup,
    objects: &[ObjectRange],
    labels: &[&Arc<Label>],
) -> Vec<Share> {
    let listed_under = |triangle: &Triangle| {
        objects.partition_point(|object| object.triangles.end <= triangle.source as usize)
    };
    shell.triangles.sort_by_key(|triangle| triangle.source);
    // A file can come back to a material many times, and all those triangles are one share.
    let mut firsts = Vec::<usize>::new();
    let mut first_alike = FxHashMap::default();
    let mut listed: Vec<_> = shell.triangles.iter().map(listed_under).collect();
    listed.dedup();
    for &object in &listed {
        first_alike.entry(object).or_insert_with(|| {
            let is_alike = |other: &&usize| labels[**other] == labels[object];
            let alike = firsts.iter().find(is_alike).copied();
            alike.unwrap_or_else(|| {
                firsts.push(object);
                object
            })
        });
    }
    let object_of = |triangle: &Triangle| first_alike[&listed_under(triangle)];
    let runs: Vec<_> = if firsts.len() == 1 {
        vec![&shell.triangles[..]]
    } else {
        shell.triangles.sort_by_key(object_of);
        shell
            .triangles
            .chunk_by(|a, b| object_of(a) == object_of(b))
            .collect()
    };
    let largest = runs
        .iter()
        .max_by_key(|run| run.len())
        .map_or(0, |run| object_of(&run[0]));
    let is_stone =
        objects[largest].may_be_stone && (shell.is_closed() || is_compact_once_closed(&shell));
    let mut body = Body {
        id: shell.triangles[0].source,
        is_shared: !is_stone && runs.len() > 1,
        is_closed: is_stone || shell.is_closed(),
        patches: Vec::new(),
    };
    if is_stone {
        // A stone is one solid whatever its materials, and one that has no back is given a flat one.
        let mut solid = Solid::new(
            labels[largest].clone(),
            &shell.points,
            shell.triangles.clone(),
            soup,
            body,
        );
        for corners in shell.holes.iter().flatten().filter(|_| !shell.is_closed()) {
            let normal = area_vector(*corners).normalize_or(Vec3::Y);
            solid.mesh.append(&Mesh {
                positions: corners.to_vec(),
                normals: vec![normal; 3],
                triangles: vec![[0, 1, 2]],
                ..Mesh::default()
            });
        }
        return vec![Share {
            object: largest,
            is_loose: false,
            solid,
        }];
    }
    let is_small = |hole: &&Vec<[Vec3; 3]>| hole_area(hole) < SMALL_HOLE * shell.area;
    body.patches = shell
        .holes
        .iter()
        .filter(is_small)
        .flatten()
        .copied()
        .collect();
    let is_self_contained =
        shell.corners().map(area_vector).sum::<Vec3>().length() < SELF_CONTAINED * shell.area;
    let is_loose = !body.is_closed && !body.is_shared && !is_self_contained;
    let share = |run: &[Triangle]| {
        let object = object_of(&run[0]);
        let body = Body {
            patches: std::mem::take(&mut body.patches),
            ..body
        };
        Share {
            object,
            is_loose,
            solid: Solid::new(
                labels[object].clone(),
                &shell.points,
                run.to_vec(),
                soup,
                body,
            ),
        }
    };
    runs.into_iter().map(share).collect()
}

fn is_compact_once_closed(shell: &Shell) -> bool {
    let closed = shell.corners().chain(shell.holes.iter().flatten().copied());
    // The hull is exact only for points of about unit size.
    let origin = shell.points[0];
    let size = shell
        .points
        .iter()
        .map(|point| point.distance(origin))
        .fold(0.0, f32::max);
    let scaled = |point: Vec3| (point - origin) / size;
    let volume: f32 = closed
        .map(|corners| corners.map(scaled))
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum();
    let points: Vec<_> = shell.points.iter().copied().map(scaled).collect();
    volume > 1e-3
        && Hull::of(&points).is_some_and(|hull| volume > LEAST_FILL * hull.volume() as f32)
}

impl Solid {
    fn new(
        label: Arc<Label>,
        shell_points: &[Vec3],
        mut triangles: Vec<Triangle>,
        soup: &Soup,
        body: Body,
    ) -> Self {
        let points = compacted(
            triangles
                .iter_mut()
                .flat_map(|triangle| &mut triangle.corners),
            |old| shell_points[old],
        );
        let area = |triangle: &Triangle| {
            area_vector(triangle.wound().map(|corner| points[corner as usize]))
        };
        let stored_normals = |triangle: &Triangle| {
            of_corners(&soup.normals, triangle).filter(|normals| !normals.contains(&Vec3::ZERO))
        };
        if !body.is_closed && body.patches.is_empty() {
            // An open sheet has no inside of its own, so the file knows best which way it faces.
            for triangle in &mut triangles {
                let outward =
                    stored_normals(triangle).map_or(Vec3::ZERO, |normals| normals.iter().sum());
                triangle.is_flipped ^= outward.dot(area(triangle)) < 0.0;
            }
        }

        let areas: Vec<_> = triangles.iter().map(area).collect();
        let normals = triangles
            .iter()
            .map(stored_normals)
            .collect::<Option<Vec<_>>>();
        let normals = normals.unwrap_or_else(|| smoothed(&triangles, &areas, points.len()));
        let paints_of =
            |triangle: &Triangle| of_corners(&soup.paints, triangle).unwrap_or([Paint::NONE; 3]);
        let has_uvs = label.material.maps.has_any();
        let has_colors = triangles
            .iter()
            .flat_map(paints_of)
            .any(|paint| paint.color != Vec3::ONE);
        let mut mesh = Mesh::default();
        let mut known = FxHashMap::default();
        for ((triangle, normals), area) in triangles.iter().zip(normals).zip(&areas) {
            let side = (normals[0] + normals[1] + normals[2]).dot(*area).signum();
            let (corners, paints) = (triangle.wound(), paints_of(triangle));
            let vertices = [0, 1, 2].map(|corner| {
                let (normal, Paint { uv, color }) = (side * normals[corner], paints[corner]);
                let look = (uv.to_array().map(f32::to_bits), (color * 255.0).as_u8vec3());
                let vertex =
                    known.entry((corners[corner], (normal * 512.0).round().as_i16vec3(), look));
                *vertex.or_insert_with(|| {
                    mesh.uvs.extend(has_uvs.then_some(uv));
                    mesh.colors.extend(has_colors.then_some(color));
                    mesh.add_vertex(points[corners[corner] as usize], normal)
                })
            });
            mesh.triangles.push(vertices);
        }
        Self {
            label,
            points,
            mesh,
            body,
        }
    }

    fn add(&mut self, other: &mut Self) {
        self.points.append(&mut other.points);
        self.mesh.append(&other.mesh);
        self.body.patches.append(&mut other.body.patches);
    }

    /// The middle of its box, and how far it reaches from there.
    pub fn sphere(&self) -> (Vec3, f32) {
        let (min, max) = self.mesh.bounds();
        let center = min.midpoint(max);
        let distances = self.points.iter().map(|point| point.distance(center));
        (center, distances.fold(0.0, f32::max))
    }
}

/// What the file lists for a triangle's corners, in the order in which it is now wound.
fn of_corners<T: Copy>(listed: &[[T; 3]], triangle: &Triangle) -> Option<[T; 3]> {
    let mut corners = *listed.get(triangle.source as usize)?;
    if triangle.is_flipped {
        corners.swap(1, 2);
    }
    Some(corners)
}

fn smoothed(triangles: &[Triangle], areas: &[Vec3], point_count: usize) -> Vec<[Vec3; 3]> {
    let mut around = vec![Vec::new(); point_count];
    for (triangle, area) in triangles.iter().zip(areas) {
        for corner in triangle.corners {
            around[corner as usize].push(*area);
        }
    }
    let normals = |(triangle, area): (&Triangle, &Vec3)| {
        let own = area.normalize_or(Vec3::Y);
        triangle.wound().map(|corner| {
            let near = around[corner as usize].iter().take(MOST_NEIGHBOURS);
            let smooth = near.filter(|other| other.dot(own) > SMOOTH_COS * other.length());
            smooth.sum::<Vec3>().normalize_or(own)
        })
    };
    triangles.iter().zip(areas).map(normals).collect()
}
