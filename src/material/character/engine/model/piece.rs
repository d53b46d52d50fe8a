//! The meshes of a character's GLB: the body, each prop, and what lies inside their jelly.

use anyhow::Result;
use glam::{Affine3A, Vec3, Vec4};

use super::{bake::BLEED, surface::surface, unwrap::unwrapped};
use crate::{
    geometry::write::Mesh,
    job::Progress,
    material::character::{Figure, Shape},
    preset::{Character, ShapeRole},
};

const BODY_TEXTURE_SIDE: usize = 1024;
const OTHER_TEXTURE_SIDE: usize = 512;
/// The mesh of the opaque shapes is drawn in by this, so that the skin hides it where they stick out of the jelly.
const INSIDE_INSET: f32 = 0.006;

pub struct Piece {
    pub name: String,
    pub figure: Figure,
    /// The joint of a prop. The body has none, and is skinned.
    pub joint: Option<usize>,
    pub is_inside: bool,
}

/// A piece's triangles.
pub struct Shell {
    /// Before it was cut along its seams.
    pub welded: Mesh,
    pub mesh: Mesh,
    pub tangents: Vec<Vec4>,
}

/// The body comes first, and what is inside a piece comes right after it.
pub fn pieces(character: &Character, whole: &Figure) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for &group in &whole.groups {
        let figure = whole.group(group);
        let joint = group.checked_sub(1);
        let first = &figure.shapes[0];
        let name = match joint {
            None => "Skin".into(),
            Some(_) => {
                // Engines take a dot for a step in a path.
                let prop = character.balls[first.ball].prop.replace('.', "_");
                let is_second = figure.shapes.iter().all(|shape| shape.is_mirror);
                format!("{prop}{}_prop", if is_second { "_mirror" } else { "" })
            }
        };
        let opaque = figure.only(|shape| shape.role != ShapeRole::Add || !shape.is_jelly());
        let has_inside = figure.added().iter().any(Shape::is_jelly) && !opaque.added().is_empty();
        let inside = has_inside.then(|| Piece {
            name: format!("{name}_inside"),
            figure: opaque,
            joint,
            is_inside: true,
        });
        pieces.push(Piece {
            name,
            figure,
            joint,
            is_inside: false,
        });
        pieces.extend(inside);
    }
    pieces
}

impl Piece {
    pub fn is_body(&self) -> bool {
        self.joint.is_none() && !self.is_inside
    }

    pub fn texture_side(&self) -> usize {
        if self.is_body() {
            BODY_TEXTURE_SIDE
        } else {
            OTHER_TEXTURE_SIDE
        }
    }

    /// Its claim on the triangles. It goes by length and not by area, since small things need round edges too.
    pub fn claim(&self) -> f32 {
        let (low, high) = self.figure.bounding_box(&Affine3A::IDENTITY);
        low.distance(high).max(1e-6) * if self.is_inside { 0.6 } else { 1.0 }
    }

    /// `None` where it has been carved away.
    pub fn shell(&self, budget: usize, progress: &Progress) -> Result<Option<Shell>> {
        let mut welded = surface(&self.figure, budget, progress)?;
        if welded.triangles.is_empty() {
            return Ok(None);
        }
        if self.is_inside {
            for (position, normal) in welded.positions.iter_mut().zip(&welded.normals) {
                *position -= *normal * INSIDE_INSET;
            }
        }
        let mesh = unwrapped(&welded, BLEED / self.texture_side() as f32);
        Ok(Some(Shell {
            tangents: tangents(&mesh),
            mesh,
            welded,
        }))
    }
}

/// As glTF has them: toward the right of the texture, with the sign that makes the bitangent point up it.
fn tangents(mesh: &Mesh) -> Vec<Vec4> {
    let mut sums = vec![[Vec3::ZERO; 2]; mesh.positions.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        let [at_a, at_b, at_c] = triangle.map(|vertex| mesh.uvs[vertex as usize]);
        let (to_b, to_c) = (at_b - at_a, at_c - at_a);
        let winding = to_b.perp_dot(to_c).signum();
        for vertex in triangle {
            let [right, up] = &mut sums[*vertex as usize];
            *right += winding * ((b - a) * to_c.y - (c - a) * to_b.y);
            *up += winding * ((b - a) * to_c.x - (c - a) * to_b.x);
        }
    }
    let tangent = |([right, up], normal): ([Vec3; 2], &Vec3)| {
        let right = right
            .reject_from_normalized(*normal)
            .normalize_or(normal.any_orthonormal_vector());
        right.extend(normal.cross(right).dot(up).signum())
    };
    sums.into_iter().zip(&mesh.normals).map(tangent).collect()
}
