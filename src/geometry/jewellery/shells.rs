//! From a file's triangles to its connected surfaces, each wound outward.
//!
//! A file divides its triangles by object and by material, which need not be where one solid ends and the next
//! begins. So surfaces that are open are joined with whatever shares their rim, whichever object that is in.

use std::ops::Range;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::geometry::{
    clean::welded,
    soup::Soup,
    topology::{Edges, Groups, SLANT, Triangle, wind_outward},
};

/// A surface counts as closed if its holes together are no more than this share of its area.
const CLOSED: f32 = 0.002;
/// Rims meet where they have a vertex in the same cell of a grid with this many cells to the piece's radius.
const RIM_GRID: f32 = 1e5;

/// Along the normal, and as long as the area is large.
pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

pub struct Shell {
    pub points: Vec<Vec3>,
    /// Each one's `source` counts among all the triangles of the file.
    pub triangles: Vec<Triangle>,
    /// Each hole as the fan of triangles that would close it.
    pub holes: Vec<Vec<[Vec3; 3]>>,
    pub area: f32,
}

/// The triangles of one object, and whether it may be a stone. A stone is never joined with its setting.
pub struct ObjectRange {
    pub triangles: Range<usize>,
    pub may_be_stone: bool,
}

/// `place` takes the file's positions into the unit ball.
pub fn shells(
    soup: &Soup,
    objects: &[ObjectRange],
    place: impl Fn(DVec3) -> DVec3 + Sync,
) -> Vec<Shell> {
    let connected = |sources: Vec<u32>| connected(soup, &sources, &place);
    let of_object = |(index, object): (usize, &ObjectRange)| {
        let mut shells = connected(
            object
                .triangles
                .clone()
                .map(|source| source as u32)
                .collect(),
        );
        if !object.may_be_stone {
            hollow_out(&mut shells);
        }
        shells.into_iter().map(move |shell| (index, shell))
    };
    let shells: Vec<_> = objects
        .par_iter()
        .enumerate()
        .flat_map_iter(of_object)
        .collect();

    let mut groups = Groups::new(shells.len());
    let mut rims = FxHashMap::default();
    for ((object, shell), index) in shells
        .iter()
        .zip(0..)
        .filter(|((_, shell), _)| !shell.is_closed())
    {
        for [_, corner, _] in shell.holes.iter().flatten() {
            let key = (
                (corner * RIM_GRID).round().as_ivec3(),
                objects[*object].may_be_stone,
            );
            groups.join(*rims.entry(key).or_insert(index), index);
        }
    }
    let mut joined: Vec<Vec<Shell>> = shells.iter().map(|_| Vec::new()).collect();
    for ((_, shell), index) in shells.into_iter().zip(0..) {
        joined[groups.root(index) as usize].push(shell);
    }
    let rewelded = |group: Vec<Shell>| {
        if group.len() < 2 {
            return group;
        }
        connected(
            group
                .iter()
                .flat_map(|shell| &shell.triangles)
                .map(|triangle| triangle.source)
                .collect(),
        )
    };
    joined.into_par_iter().flat_map_iter(rewelded).collect()
}

/// Welds some of the file's triangles, and parts them into connected surfaces.
fn connected(soup: &Soup, sources: &[u32], place: impl Fn(DVec3) -> DVec3) -> Vec<Shell> {
    let mut triangles: Vec<_> = sources
        .iter()
        .map(|source| soup.triangles[*source as usize])
        .collect();
    let positions = compacted(triangles.iter_mut().flatten(), |old| {
        place(soup.positions[old])
    });
    let triangles = welded(&positions, &triangles);

    let mut groups = Groups::new(positions.len());
    for Triangle {
        corners: [a, b, c], ..
    } in &triangles
    {
        groups.join(*a, *b);
        groups.join(*a, *c);
    }
    let mut surfaces = Vec::<Vec<Triangle>>::new();
    let mut surface_of = FxHashMap::default();
    for mut triangle in triangles {
        triangle.source = sources[triangle.source as usize];
        let index = *surface_of
            .entry(groups.root(triangle.corners[0]))
            .or_insert(surfaces.len());
        surfaces.resize_with(surfaces.len().max(index + 1), Vec::new);
        surfaces[index].push(triangle);
    }
    let shell = |mut surface: Vec<Triangle>| {
        let corners = surface
            .iter_mut()
            .flat_map(|triangle| &mut triangle.corners);
        let points = compacted(corners, |old| positions[old].as_vec3());
        Shell::new(points, surface)
    };
    surfaces.into_par_iter().map(shell).collect()
}

/// Renumbers the corners from 0, and returns what each new number stands for.
pub fn compacted<'a, T>(
    corners: impl Iterator<Item = &'a mut u32>,
    old: impl Fn(usize) -> T,
) -> Vec<T> {
    let mut kept = Vec::new();
    let mut known = FxHashMap::default();
    for corner in corners {
        let number = *corner;
        *corner = *known.entry(number).or_insert_with(|| {
            kept.push(old(number as usize));
            kept.len() as u32 - 1
        });
    }
    kept
}

/// A closed surface that lies inside another, and that the file winds the other way, is the wall of a cavity in it.
fn hollow_out(shells: &mut Vec<Shell>) {
    let facts = |shell: &Shell| {
        let flipped = shell
            .triangles
            .iter()
            .filter(|triangle| triangle.is_flipped)
            .count();
        let (min, max) = shell
            .points
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), point| {
                (min.min(*point), max.max(*point))
            });
        shell
            .is_closed()
            .then_some((2 * flipped > shell.triangles.len(), min, max))
    };
    let facts: Vec<_> = shells.iter().map(facts).collect();
    let closed = || {
        facts
            .iter()
            .enumerate()
            .filter_map(|(index, facts)| Some((index, (*facts)?)))
    };
    // One side of this comparison is nearly always empty.
    let (inverted, upright): (Vec<_>, Vec<_>) =
        closed().partition(|(_, (is_inverted, ..))| *is_inverted);
    let pairs = inverted
        .iter()
        .flat_map(|a| upright.iter().flat_map(move |b| [(a, b), (b, a)]));
    for (&(inner, (_, low, high)), &(outer, (_, min, max))) in pairs {
        let is_in_box = low.cmpgt(min).all() && high.cmplt(max).all();
        if is_in_box
            && !shells[inner].triangles.is_empty()
            && encloses(|| shells[outer].corners(), &shells[inner].points)
        {
            let (points, triangles) = (
                std::mem::take(&mut shells[inner].points),
                std::mem::take(&mut shells[inner].triangles),
            );
            let first = shells[outer].points.len() as u32;
            shells[outer].points.extend(points);
            shells[outer]
                .triangles
                .extend(triangles.into_iter().map(|triangle| Triangle {
                    corners: triangle.corners.map(|corner| first + corner),
                    is_flipped: !triangle.is_flipped,
                    ..triangle
                }));
        }
    }
    shells.retain(|shell| !shell.triangles.is_empty());
}

/// Whether a spread of the points lies inside a closed surface. A ray from inside leaves it once more than it enters.
pub fn encloses<I: Iterator<Item = [Vec3; 3]>>(surface: impl Fn() -> I, points: &[Vec3]) -> bool {
    const POINTS_TRIED: usize = 16;
    // It runs along no axis, so that it meets no edge of a regular mesh.
    let ray = SLANT.as_vec3();
    let is_inside = |point: &Vec3| {
        let leavings = |[a, b, c]: [Vec3; 3]| {
            let (a, b, c) = (a - point, b - point, c - point);
            let sides = Vec3::new(
                ray.dot(b.cross(c)),
                ray.dot(c.cross(a)),
                ray.dot(a.cross(b)),
            );
            let facing = a.dot(b.cross(c)).signum();
            if (sides * facing).min_element() > 0.0 {
                facing
            } else {
                0.0
            }
        };
        surface().map(leavings).sum::<f32>() > 0.5
    };
    points
        .iter()
        .step_by(points.len().div_ceil(POINTS_TRIED).max(1))
        .all(is_inside)
}

impl Shell {
    fn new(points: Vec<Vec3>, mut triangles: Vec<Triangle>) -> Self {
        let edges = Edges::new(&triangles, points.len());
        wind_outward(&mut triangles, &points, &edges);
        let mut shell = Self {
            holes: holes(&triangles, &points, &edges),
            points,
            triangles,
            area: 0.0,
        };
        shell.area = shell
            .corners()
            .map(|corners| area_vector(corners).length())
            .sum();
        shell
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.wound();
            let point = |corner: u32| self.points[corner as usize];
            [point(a), point(b), point(c)]
        })
    }

    pub fn is_closed(&self) -> bool {
        self.holes.iter().map(|hole| hole_area(hole)).sum::<f32>() <= CLOSED * self.area
    }
}

/// A crack between faces that were meshed apart has a rim, but no area.
pub fn hole_area(fan: &[[Vec3; 3]]) -> f32 {
    fan.iter().copied().map(area_vector).sum::<Vec3>().length()
}

fn holes(triangles: &[Triangle], points: &[Vec3], edges: &Edges) -> Vec<Vec<[Vec3; 3]>> {
    let mut rim = Vec::new();
    let mut loops = Groups::new(points.len());
    for uses in edges.iter() {
        let rising = uses
            .iter()
            .filter(|edge| edge.rises != triangles[edge.triangle as usize].is_flipped)
            .count();
        if 2 * rising != uses.len() {
            let (low, high) = (uses[0].low, uses[0].high);
            // The fan runs along each edge against the triangle that has it.
            rim.push(if 2 * rising > uses.len() {
                [high, low]
            } else {
                [low, high]
            });
            loops.join(low, high);
        }
    }
    let mut rim: Vec<_> = rim
        .into_iter()
        .map(|edge| (loops.root(edge[0]), edge.map(|end| points[end as usize])))
        .collect();
    rim.sort_by_key(|(hole, _)| *hole);
    let fan = |edges: &[(u32, [Vec3; 2])]| {
        let middle = edges.iter().map(|(_, [from, _])| from).sum::<Vec3>() / edges.len() as f32;
        edges
            .iter()
            .map(|(_, [from, to])| [middle, *from, *to])
            .collect()
    };
    rim.chunk_by(|a, b| a.0 == b.0).map(fan).collect()
}
