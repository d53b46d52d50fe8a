//! The face as decals: one for each eye and mouth that an expression shows. Those that do not show wait under
//! the skin, flattened into lines that not even jelly shows, and a morph target for each expression changes them over, which any engine can play.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2};

use crate::{
    geometry::write::Mesh,
    material::character::{Figure, OUTSIDE, face_map},
    picture::Image,
    preset::{Character, Expression, ImageRole, Key},
    scene::Scene,
};

/// The left eye, the right eye and the mouth: each one's atlas, and the side that it is on.
const FEATURES: [(ImageRole, f32); 3] = [
    (ImageRole::Eyes, 1.0),
    (ImageRole::Eyes, -1.0),
    (ImageRole::Mouth, 1.0),
];
pub const MOST_EXPRESSIONS: usize = 32;
const TILE: usize = 160;
/// The art's extent is sought on a grid of this side.
const SEARCH_SIDE: usize = 128;
/// Of a decal's grid.
const MOST_CELLS: usize = 6;
/// How far a decal floats over the skin.
const LIFT: f32 = 0.003;
/// Every other strip of a decal floats this much higher. See [`in_strips`].
const STRIP_STEP: f32 = 2e-4;

struct Decal {
    feature: usize,
    cell: u32,
    /// Of its art, on the front of the character.
    low: Vec2,
    size: Vec2,
}

pub struct Face<'a> {
    scene: &'a Scene,
    character: &'a Character,
    decals: Vec<Decal>,
    rest_picks: [u32; 3],
    /// Each name, with its cells. Those that clips use come first.
    pub expressions: Vec<(&'a str, [u32; 3])>,
}

pub struct FaceMesh {
    /// With every decal where it shows, which is where its weights are taken.
    pub shown: Mesh,
    /// The positions at rest, and in each expression.
    pub at_rest: Vec<Vec3>,
    pub in_expressions: Vec<Vec<Vec3>>,
}

impl<'a> Face<'a> {
    pub fn new(scene: &'a Scene, character: &'a Character) -> Self {
        let keys = character.clips.iter().flat_map(|clip| &clip.keys);
        let used: std::collections::HashSet<_> = keys.map(|key| &key.expression).collect();
        let mut expressions: Vec<_> = character.expressions.iter().collect();
        expressions.sort_by_key(|expression| !used.contains(&expression.name));
        let picks = |name: &str| {
            character.picks_in(&Key {
                expression: name.into(),
                ..Key::default()
            })
        };
        let named =
            |expression: &'a Expression| (expression.name.as_str(), picks(&expression.name));
        let mut face = Self {
            scene,
            character,
            decals: Vec::new(),
            rest_picks: picks(""),
            expressions: expressions
                .into_iter()
                .take(MOST_EXPRESSIONS)
                .map(named)
                .collect(),
        };
        let all_picks = face
            .expressions
            .iter()
            .map(|(_, picks)| *picks)
            .chain([face.rest_picks]);
        let wanted: std::collections::BTreeSet<_> = all_picks
            .flat_map(|picks| picks.into_iter().enumerate())
            .collect();
        face.decals = wanted
            .into_iter()
            .filter_map(|(feature, cell)| face.decal(feature, cell))
            .collect();
        face
    }

    /// Premultiplied.
    fn paint(&self, feature: usize, cell: u32, point: Vec2) -> Vec4 {
        let (role, side) = FEATURES[feature];
        let atlas = self.scene.images[role as usize].as_ref();
        atlas.map_or(Vec4::ZERO, |atlas| {
            face_map::paint(self.character, role, atlas, cell, side, point)
        })
    }

    /// `None` for an empty cell.
    fn decal(&self, feature: usize, cell: u32) -> Option<Decal> {
        let (center, half) = face_map::window(self.character, FEATURES[feature].0);
        let half = (half + Vec2::X * center.x.abs()).min(Vec2::splat(OUTSIDE));
        let step = 2.0 * half / SEARCH_SIDE as f32;
        let place = |index: usize| {
            center.with_x(0.0) - half
                + step * (vec2((index % SEARCH_SIDE) as f32, (index / SEARCH_SIDE) as f32) + 0.5)
        };
        let painted = (0..SEARCH_SIDE.pow(2))
            .map(place)
            .filter(|point| self.paint(feature, cell, *point).w > 0.02);
        let (low, high) = painted
            .map(|point| (point, point))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Decal {
            feature,
            cell,
            low: low - 2.0 * step,
            size: high - low + 4.0 * step,
        })
    }

    /// Of each decal's grid, for them all to take no more than a quarter of the triangles.
    fn cells(&self, budget: usize) -> usize {
        (budget / 4 / (2 * self.decals.len()).max(1))
            .isqrt()
            .clamp(1, MOST_CELLS)
    }

    pub fn triangle_count(&self, budget: usize) -> usize {
        2 * self.cells(budget).pow(2) * self.decals.len()
    }

    fn columns(&self) -> usize {
        (self.decals.len() as f32).sqrt().ceil() as usize
    }

    pub fn picture(&self) -> Image {
        /// It is drawn larger, and averaged down.
        const FINE: usize = 3 * TILE;
        let columns = self.columns();
        let fine = Image::from_fn(columns * FINE, columns * FINE, |x, y| {
            let Some(decal) = self.decals.get(y / FINE * columns + x / FINE) else {
                return Vec4::ZERO;
            };
            let share = (vec2((x % FINE) as f32, (FINE - 1 - y % FINE) as f32) + 0.5) / FINE as f32;
            self.paint(decal.feature, decal.cell, decal.low + share * decal.size)
                .min(Vec4::ONE)
        });
        fine.shrunk(columns * TILE, columns * TILE)
    }

    /// `None` where nothing of the face lies on the body.
    pub fn mesh(&self, figure: &Figure, body: &Mesh, budget: usize) -> Option<FaceMesh> {
        let origin = self.character.face.position;
        let front: Vec<_> = body
            .corners()
            .map(|corners| corners.map(|corner| corner - origin))
            .filter(|[a, b, c]| (b - a).cross(c - a).z > 0.0)
            .collect();
        let mut shown = Mesh::default();
        let mut owners = Vec::new();
        let mut waiting = Vec::new();
        for (index, decal) in self.decals.iter().enumerate() {
            let Some(grid) = laid_on(&front, decal, self.cells(budget)) else {
                continue;
            };
            let mut mesh = in_strips(&grid, self.cells(budget));
            mesh.positions.iter_mut().for_each(|point| *point += origin);
            mesh.normals = mesh
                .positions
                .iter()
                .map(|point| figure.normal(*point))
                .collect();
            let tile = vec2(
                (index % self.columns()) as f32,
                (index / self.columns()) as f32,
            );
            for uv in &mut mesh.uvs {
                *uv = (tile + *uv) / self.columns() as f32;
            }
            let middle = mesh.positions.iter().sum::<Vec3>() / mesh.positions.len() as f32;
            let inward = -mesh.normals.iter().sum::<Vec3>().normalize_or(Vec3::Z);
            let den = middle + inward * 0.25 * decal.size.max_element();
            // An engine's automatic LODs drop small pieces first, so each strip stays as long as it is when it shows.
            // No two vertices meet, since they would be welded.
            let (count, in_strip) = (mesh.positions.len(), 2 * (self.cells(budget) + 1));
            let stagger = Vec3::Y * STRIP_STEP * index as f32;
            waiting.extend((0..count).map(|vertex| {
                let step = (vertex % in_strip) as f32 + vertex as f32 / count as f32;
                den + stagger + Vec3::X * decal.size.x * (step / in_strip as f32 - 0.5)
            }));
            owners.resize(waiting.len(), decal);
            shown.append(&mesh);
        }
        let positions = |picks: [u32; 3]| {
            let place = |(vertex, decal): (usize, &&Decal)| {
                if picks[decal.feature] == decal.cell {
                    shown.positions[vertex]
                } else {
                    waiting[vertex]
                }
            };
            owners.iter().enumerate().map(place).collect()
        };
        let at_rest = positions(self.rest_picks);
        let in_expressions = self
            .expressions
            .iter()
            .map(|(_, picks)| positions(*picks))
            .collect();
        (!shown.triangles.is_empty()).then_some(FaceMesh {
            shown,
            at_rest,
            in_expressions,
        })
    }
}

/// An engine's automatic LODs see only the rest pose, and would simplify a waiting decal away. They leave a mesh's
/// borders alone, so each row of a decal is a strip of its own, with every vertex on its border.
fn in_strips(grid: &Mesh, cells: usize) -> Mesh {
    let mut strips = Mesh::default();
    for (row, triangles) in grid.triangles.chunks(2 * cells).enumerate() {
        let mut strip = grid.part(triangles);
        strip
            .positions
            .iter_mut()
            .for_each(|point| point.z += STRIP_STEP * (row % 2) as f32);
        strips.append(&strip);
    }
    strips
}

/// The foremost of the triangles at a place, if any is there.
fn depth_at(triangles: &[[Vec3; 3]], at: Vec2) -> Option<f32> {
    let depth = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.xy() - at);
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        (areas.min_element() >= 0.0)
            .then(|| areas.dot(corners.map(|corner| corner.z).into()) / areas.element_sum())
    };
    triangles
        .iter()
        .filter_map(depth)
        .filter(|depth| *depth > 0.0)
        .reduce(f32::max)
}

/// A grid that floats just clear of the body's own triangles, which at a low budget are far from the true surface.
fn laid_on(front: &[[Vec3; 3]], decal: &Decal, cells: usize) -> Option<Mesh> {
    const CHECKS: usize = 4;
    let is_near = |corners: &&[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.xy() - decal.low);
        a.max(b).max(c).min_element() >= 0.0 && a.min(b).min(c).cmple(decal.size).all()
    };
    let near: Vec<_> = front.iter().filter(is_near).copied().collect();
    let share = |index: usize| {
        vec2((index % (cells + 1)) as f32, (index / (cells + 1)) as f32) / cells as f32
    };
    let depths: Vec<_> = (0..(cells + 1).pow(2))
        .map(|index| depth_at(&near, decal.low + share(index) * decal.size))
        .collect();
    // Past the outline, it runs on level.
    let rearmost = depths.iter().flatten().copied().reduce(f32::min)?;
    let mut mesh = Mesh::default();
    for (index, depth) in depths.iter().enumerate() {
        let point = (decal.low + share(index) * decal.size).extend(depth.unwrap_or(rearmost));
        mesh.add_vertex(point, Vec3::Z);
        mesh.uvs.push(share(index).with_y(1.0 - share(index).y));
    }
    let row = cells as u32 + 1;
    for corner in (0..row * (row - 1)).filter(|corner| corner % row + 1 < row) {
        mesh.triangles.extend([
            [corner, corner + 1, corner + row + 1],
            [corner, corner + row + 1, corner + row],
        ]);
    }

    let mut lifts = vec![0.0_f32; depths.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        let places = (0..=CHECKS).flat_map(|i| {
            (0..=CHECKS - i)
                .map(move |j| a + ((b - a) * i as f32 + (c - a) * j as f32) / CHECKS as f32)
        });
        let buried = places
            .filter_map(|place| Some(depth_at(&near, place.xy())? - place.z))
            .fold(0.0, f32::max);
        triangle
            .iter()
            .for_each(|vertex| lifts[*vertex as usize] = lifts[*vertex as usize].max(buried));
    }
    for (position, lift) in mesh.positions.iter_mut().zip(lifts) {
        position.z += lift + LIFT;
    }
    Some(mesh)
}
