//! Engraving. The metal's triangles are divided along the walls of the cut and sunk, so that the tracer needs to know
//! nothing of it, and light bounces in a real groove.

mod relief;
mod seat;

use std::sync::Arc;

use glam::{Mat2, Vec2, Vec3, vec2};
use rustc_hash::FxHashMap;

pub use self::relief::Relief;
use self::seat::Seat;
use super::Jewellery;
use crate::{geometry::write::Mesh, preset::Engraving};

/// Edges near a wall are halved until they are this many texels long.
const FINEST_EDGE: f32 = 2.0;

/// An engraving, ready to cut.
pub struct Cutting {
    pub engraving: Engraving,
    pub relief: Arc<Relief>,
    /// The length of the piece's radius.
    pub radius_mm: f32,
}

/// An engraved part.
#[derive(Clone)]
pub struct Carved {
    pub mesh: Mesh,
    /// By triangle: 0 outside a cut, and otherwise from 1 to 255 for how dark its floor is.
    pub grooves: Vec<u8>,
    /// The same cuts as maps on the uncut mesh, for exports.
    pub decals: Vec<Decal>,
}

#[derive(Clone)]
pub struct Decal {
    pub relief: Arc<Relief>,
    /// The depth of the floor, in texels.
    pub steepness: f32,
    pub darkness: f32,
    /// The triangles of the uncut mesh that it touches, and a place on the relief for each vertex of that mesh.
    pub triangles: Vec<usize>,
    pub uvs: Vec<Vec2>,
}

impl Jewellery {
    /// It leaves a note where the piece has no such place.
    pub(super) fn engrave(&mut self, cutting: &Cutting, is_backward: bool) {
        let Cutting {
            engraving,
            relief,
            radius_mm,
        } = cutting;
        let seat = match Seat::find(self, engraving) {
            Ok(seat) => seat,
            Err(lack) => {
                return self
                    .notes
                    .push(format!("{lack}, so an engraving is left out"));
            }
        };
        let turn = Mat2::from_angle(engraving.turn_deg.to_radians());
        let covered = turn.abs() * relief.ink_size();
        let texel = match engraving.height_mm {
            0.0 => seat.fitting_scale(self, covered),
            height_mm => height_mm / radius_mm / relief.ink_size().y,
        }
        .clamp(1e-5, seat.most_scale(covered).max(1e-5));
        let mirror = Mat2::from_diagonal(vec2(if is_backward { -1.0 } else { 1.0 }, 1.0));
        let graver = Graver {
            piece: self,
            seat,
            relief,
            seat_from_relief: mirror * turn,
            shift: mirror * engraving.shift_mm / radius_mm,
            texel,
            depth: engraving.depth_mm / radius_mm,
            groove: 1 + (254.0 * engraving.darkness) as u8,
        };
        let cut = |part: &super::JewelPart| {
            let uncut = || Carved {
                mesh: part.mesh.clone(),
                grooves: vec![0; part.mesh.triangles.len()],
                decals: Vec::new(),
            };
            let is_metal = part.placement.is_none() && !part.is_hidden;
            let triangles: Vec<_> = (0..part.mesh.triangles.len())
                .filter(|index| is_metal && graver.touches(&part.mesh, *index))
                .collect();
            if triangles.is_empty() {
                return None;
            }
            let mut carved = part.carved.clone().unwrap_or_else(uncut);
            graver.cut(&mut carved)?;
            carved.decals.push(Decal {
                relief: relief.clone(),
                steepness: graver.depth / texel,
                darkness: engraving.darkness,
                triangles,
                uvs: part
                    .mesh
                    .positions
                    .iter()
                    .map(|point| graver.on_relief(*point) / relief.size())
                    .collect(),
            });
            Some(carved)
        };
        let carved: Vec<_> = self.parts.iter().map(cut).collect();
        if carved.iter().all(Option::is_none) {
            self.notes
                .push("an engraving lies beside the metal, and cuts nothing".into());
        }
        for (part, carved) in self.parts.iter_mut().zip(carved) {
            part.carved = carved.or(part.carved.take());
        }
    }
}

/// Cuts one engraving. Lengths are in radii of the piece.
struct Graver<'a> {
    piece: &'a Jewellery,
    seat: Seat,
    relief: &'a Relief,
    seat_from_relief: Mat2,
    shift: Vec2,
    texel: f32,
    depth: f32,
    groove: u8,
}

impl Graver<'_> {
    /// In texels from the relief's top left corner.
    fn on_relief(&self, point: Vec3) -> Vec2 {
        let place = self.seat_from_relief.transpose() * (self.seat.place_of(point) - self.shift)
            / self.texel;
        self.relief.size() / 2.0 + vec2(place.x, -place.y)
    }

    fn faces_out(&self, corners: [Vec3; 3]) -> bool {
        const LEAST_COS: f32 = 0.2;
        let outward = self.seat.outward_at(corners.iter().sum::<Vec3>() / 3.0);
        crate::geometry::flat_normal(corners).dot(outward) > LEAST_COS
    }

    /// It depends on the two ends alone, so that both triangles at an edge divide it alike, and no crack opens. The
    /// square that it tries holds any triangle of which this is the longest edge.
    fn is_near_wall(&self, a: Vec3, b: Vec3) -> bool {
        self.relief
            .has_wall_near(self.on_relief(a.midpoint(b)), a.distance(b) / self.texel)
    }

    /// Whether a triangle of the uncut mesh has any of the cut on it.
    fn touches(&self, mesh: &Mesh, triangle: usize) -> bool {
        let corners @ [a, b, c] =
            mesh.triangles[triangle].map(|vertex| mesh.positions[vertex as usize]);
        let middle = (a + b + c) / 3.0;
        let is_near = [(a, b), (b, c), (c, a)]
            .iter()
            .any(|(a, b)| self.is_near_wall(*a, *b))
            || self.relief.depth_at(self.on_relief(middle)) > 0.0;
        is_near
            && self.faces_out(corners)
            && [middle, a, b, c]
                .iter()
                .any(|point| self.seat.is_exposed(self.piece, *point))
    }

    /// `None` if it has cut nothing.
    fn cut(&self, carved: &mut Carved) -> Option<()> {
        let Carved { mesh, grooves, .. } = carved;
        let mut waiting: Vec<_> = std::mem::take(&mut mesh.triangles)
            .into_iter()
            .zip(std::mem::take(grooves))
            .collect();
        let mut middles = FxHashMap::default();
        let mut is_facing = Vec::new();
        while let Some((triangle, groove)) = waiting.pop() {
            let corners = triangle.map(|vertex| mesh.positions[vertex as usize]);
            let length = |edge: &usize| corners[*edge].distance(corners[(edge + 1) % 3]);
            let faces_out = self.faces_out(corners);
            let needs_halving = |edge: &usize| {
                faces_out
                    && length(edge) > FINEST_EDGE * self.texel
                    && self.is_near_wall(corners[*edge], corners[(edge + 1) % 3])
            };
            let Some(edge) = (0..3)
                .filter(needs_halving)
                .max_by(|a, b| length(a).total_cmp(&length(b)))
            else {
                mesh.triangles.push(triangle);
                grooves.push(groove);
                is_facing.push(faces_out);
                continue;
            };
            let [a, b, c] = [0, 1, 2].map(|step| triangle[(edge + step) % 3]);
            let middle = *middles
                .entry((a.min(b), a.max(b)))
                .or_insert_with(|| mesh.add_middle(a, b));
            waiting.extend([([a, middle, c], groove), ([middle, b, c], groove)]);
        }

        let depths: Vec<_> = (mesh.positions.iter_mut().zip(&mut mesh.normals))
            .map(|(point, normal)| self.sink(point, normal))
            .collect();
        for ((triangle, groove), is_facing) in mesh.triangles.iter().zip(grooves).zip(is_facing) {
            if is_facing
                && triangle
                    .iter()
                    .map(|vertex| depths[*vertex as usize])
                    .sum::<f32>()
                    > 1.2
            {
                *groove = self.groove;
            }
        }
        depths.iter().any(|depth| *depth > 0.0).then_some(())
    }

    /// Moves a vertex into the cut. Returns its share of the full depth.
    fn sink(&self, point: &mut Vec3, normal: &mut Vec3) -> f32 {
        let place = self.on_relief(*point);
        let share = self.relief.depth_at(place);
        if share == 0.0 || !self.seat.is_exposed(self.piece, *point) {
            return 0.0;
        }
        let slope = self.seat_from_relief * self.relief.slope_at(place) * self.depth / self.texel;
        let [right, up] = self.seat.axes_at(*point);
        *normal = (*normal + slope.x * right + slope.y * up).normalize_or(*normal);
        *point -= share * self.depth * self.seat.outward_at(*point);
        share
    }
}
