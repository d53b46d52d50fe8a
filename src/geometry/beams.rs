//! Lists of the facets by which a line can leave a stone. Lines are sorted into narrow beams, by their direction and
//! by where they pass the stone's centre, so each list is short. `shaders/diamond/beams.wgsl` reads them.

use glam::{Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;

/// Directions are binned on a cube with this many cells along each edge.
// A table 16 times as fine makes a bake 15% faster, but this one is rebuilt whenever a cut's slider moves.
const SLOPES: usize = 8;
/// The lines of one such cell are binned on a square with this many cells along each edge.
const PLACES: usize = 16;
const BUNDLES: usize = 6 * SLOPES * SLOPES;
const BEAMS_A_BUNDLE: usize = PLACES * PLACES;
const BEAMS: usize = BUNDLES * BEAMS_A_BUNDLE;
/// An entry keeps its count in this many low bits.
const COUNT_BITS: usize = 9;
/// A facet is listed for lines that pass this close to it, since a plane and its facet agree only so far.
const MARGIN: f32 = 1e-3;

/// A flat part of the surface of a stone, which lies within the unit ball.
pub struct Outlined {
    pub normal: Vec3,
    pub edges: Vec<[Vec3; 2]>,
}

/// Facets, and how many bits the number of each takes in a word of a list.
pub type Listed<'a> = (&'a [Outlined], usize);

/// First an entry for each beam of each set of facets: the start and the count of its words further on.
/// `None` where a list is too long for its entry.
pub fn table(sets: &[Listed<'_>]) -> Option<Vec<u32>> {
    let no_lists = || vec![Vec::new(); BEAMS_A_BUNDLE];
    let bundles = (0..sets.len() * BUNDLES).into_par_iter();
    let bundles = bundles.map_init(no_lists, |lists, number| {
        let (facets, bits) = sets[number / BUNDLES];
        Bundle::numbered(number % BUNDLES).list(facets, lists);
        Packed::new(lists, bits)
    });
    let bundles: Vec<_> = bundles.collect();

    let mut table = Vec::new();
    let mut start = sets.len() * BEAMS;
    for &count in bundles.iter().flat_map(|bundle| &bundle.counts) {
        if count >= 1 << COUNT_BITS {
            return None;
        }
        table.push(u32::try_from(start << COUNT_BITS | count).ok()?);
        start += count;
    }
    for bundle in &bundles {
        table.extend(&bundle.words);
    }
    Some(table)
}

/// The lists of one bundle.
struct Packed {
    counts: Vec<usize>,
    words: Vec<u32>,
}

impl Packed {
    fn new(lists: &[Vec<u16>], bits: usize) -> Self {
        let per_word = 32 / bits;
        // A short word repeats its last facet.
        let pack = |some: &[u16]| {
            (0..per_word)
                .map(|place| u32::from(some[place.min(some.len() - 1)]) << (place * bits))
                .sum::<u32>()
        };
        let counts = lists.iter().map(|list| list.len().div_ceil(per_word));
        let words = lists.iter().flat_map(|list| list.chunks(per_word));
        Self {
            counts: counts.collect(),
            words: words.map(pack).collect(),
        }
    }
}

/// The beams that share a cell of directions. In its own axes they run along +Z, with a slope in X and in Y, and a
/// line's place is where it crosses z = 0.
struct Bundle {
    axis: usize,
    sign: f32,
    slopes: [Vec2; 2],
    /// How many beams fit into a unit of place, so that they just cover the unit ball.
    density: Vec2,
}

/// The least and the greatest place of the lines through a point, counted in beams.
type Reach = [Vec2; 2];

impl Bundle {
    fn numbered(number: usize) -> Self {
        let face = number / (SLOPES * SLOPES);
        let cell = vec2((number % SLOPES) as f32, (number / SLOPES % SLOPES) as f32);
        let slopes = [cell, cell + 1.0].map(|corner| 2.0 * corner / SLOPES as f32 - 1.0);
        let steepest = slopes[0].abs().max(slopes[1].abs());
        Self {
            axis: face / 2,
            sign: if face.is_multiple_of(2) { 1.0 } else { -1.0 },
            slopes,
            density: 0.5 * PLACES as f32 / steepest.map(|slope| slope.hypot(1.0)),
        }
    }

    fn turned(&self, vector: Vec3) -> Vec3 {
        let [along, x, y] = [0, 1, 2].map(|step| vector[(self.axis + step) % 3]);
        vec3(x, y, self.sign * along)
    }

    fn can_leave_by(&self, normal: Vec3) -> bool {
        let normal = self.turned(normal);
        let [first, second] = self.slopes.map(|slope| slope * normal.truncate());
        first.max(second).element_sum() + normal.z > -MARGIN
    }

    fn reach(&self, point: Vec3) -> Reach {
        let point = self.turned(point);
        let [first, second] = self.slopes.map(|slope| point.truncate() - slope * point.z);
        [first.min(second) - MARGIN, first.max(second) + MARGIN]
            .map(|place| place * self.density + 0.5 * PLACES as f32)
    }

    /// Leaves in `lists`, row by row, every facet that some line of each beam may leave by.
    fn list(&self, facets: &[Outlined], lists: &mut [Vec<u16>]) {
        lists.iter_mut().for_each(Vec::clear);
        let numbered = (0..).zip(facets);
        for (number, facet) in numbered.filter(|(_, facet)| self.can_leave_by(facet.normal)) {
            let mut rows = [(f32::MAX, f32::MIN); PLACES];
            for edge in &facet.edges {
                widen(&mut rows, edge.map(|end| self.reach(end)));
            }
            for (lists, (left, right)) in lists.chunks_mut(PLACES).zip(rows) {
                if left <= right {
                    for list in &mut lists[beam_at(left)..=beam_at(right)] {
                        list.push(number);
                    }
                }
            }
        }
    }
}

fn beam_at(place: f32) -> usize {
    (place as usize).min(PLACES - 1)
}

/// Widens the span of each row to hold what an edge sweeps in it.
fn widen(rows: &mut [(f32, f32); PLACES], [from, to]: [Reach; 2]) {
    let top = beam_at(from[0].y.min(to[0].y));
    let bottom = beam_at(from[1].y.max(to[1].y));
    for (row, (left, right)) in rows.iter_mut().enumerate().take(bottom + 1).skip(top) {
        let line = row as f32;
        let before_end = not_negative(line + 1.0 - from[0].y, line + 1.0 - to[0].y);
        let past_start = not_negative(from[1].y - line, to[1].y - line);
        for share in [
            before_end.0.max(past_start.0),
            before_end.1.min(past_start.1),
        ] {
            *left = left.min(from[0].x + share * (to[0].x - from[0].x));
            *right = right.max(from[1].x + share * (to[1].x - from[1].x));
        }
    }
}

/// The shares of the way between which a value that changes evenly is not negative.
fn not_negative(from: f32, to: f32) -> (f32, f32) {
    match (from < 0.0, to < 0.0) {
        (true, false) => (from / (from - to), 1.0),
        (false, true) => (0.0, from / (from - to)),
        _ => (0.0, 1.0),
    }
}

/// The facets of one set that a table lists for a line.
#[cfg(test)]
pub fn candidates(table: &[u32], set: usize, bits: usize, line: (Vec3, Vec3)) -> Vec<usize> {
    let (point, direction) = line;
    let axis = direction.abs().max_position();
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let slope = Bundle::numbered(face * SLOPES * SLOPES).turned(direction);
    let slope = slope.truncate() / slope.z;
    let [column, row] = (slope + 1.0)
        .to_array()
        .map(|slope| ((slope * 0.5 * SLOPES as f32) as usize).min(SLOPES - 1));
    let number = (face * SLOPES + row) * SLOPES + column;
    let bundle = Bundle::numbered(number);
    let point = bundle.turned(point);
    let place = (point.truncate() - slope * point.z) * bundle.density + 0.5 * PLACES as f32;
    let beam = (number * PLACES + beam_at(place.y)) * PLACES + beam_at(place.x);
    let entry = table[set * BEAMS + beam] as usize;
    let words = &table[entry >> COUNT_BITS..][..entry % (1 << COUNT_BITS)];
    let unpack = |&word: &u32| {
        (0..32 / bits).map(move |place| (word as usize >> (place * bits)) % (1 << bits))
    };
    words.iter().flat_map(unpack).collect()
}
