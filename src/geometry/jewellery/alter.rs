//! A piece after the artist's changes to its geometry: other cuts, engraving, hidden parts, and a twin.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, OnceLock},
};

use anyhow::{Result, ensure};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::{
    JewelPart, Jewellery, Placement, StoneShape, engraving::Cutting, finger::Finger, hierarchy,
    measure::girdle_of, sphere_round, survey,
};
use crate::{
    geometry::Stone,
    limits,
    preset::{Cut, CutShape, JewelPose, Recut, Stand},
};

/// More triangles than this would not fit the largest buffer that every adapter takes.
const MOST_TRIANGLES: usize = 2_700_000;

#[derive(Default)]
pub struct Alterations<'a> {
    pub recuts: &'a [Recut],
    pub cuttings: &'a [Cutting],
    /// These parts count nowhere, but keep their places in the list, and so their names.
    pub hidden: &'a [String],
    /// Whether the other parts stay where they are. Otherwise they are centred and scaled anew.
    pub keeps_frame: bool,
    pub twin: Option<Twin>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Twin {
    pub is_mirrored: bool,
    pub gap: f32,
    /// The two stand side by side in this pose.
    pub pose: JewelPose,
}

impl Jewellery {
    pub fn altered(&self, alterations: &Alterations) -> Result<Self> {
        let mut piece = self.with_parts_altered(alterations, false)?;
        if piece.shown().next().is_none() {
            return Ok(piece);
        }
        if let Some(twin) = &alterations.twin {
            ensure!(
                2 * piece.parts.len() <= limits::JEWEL_PARTS,
                "a pair would pass the limit of {} parts",
                limits::JEWEL_PARTS
            );
            // Lettering is cut backward into a twin that is to be mirrored, so that it reads rightly in the end.
            let other = self.with_parts_altered(alterations, twin.is_mirrored)?;
            // How it lies is found from its hierarchy.
            if twin.pose.stand == Stand::Lying {
                piece.rebuild()?;
            }
            piece.add_twin(other, twin);
        }
        piece.rebuild()?;
        Ok(piece)
    }

    /// Its hierarchy is still that of the old parts.
    fn with_parts_altered(&self, alterations: &Alterations, is_backward: bool) -> Result<Self> {
        let mut piece = self.clone();
        for (part, is_hidden) in piece
            .parts
            .iter_mut()
            .zip(self.covered_by(alterations.hidden))
        {
            part.is_hidden = is_hidden;
        }
        for recut in alterations.recuts {
            piece.recut(recut, self)?;
        }
        for cutting in alterations.cuttings {
            piece.engrave(cutting, is_backward);
        }
        // A new stone's corner or deeper pavilion may reach past the piece's sphere.
        let mut points = piece.parts.iter().flat_map(|part| &part.mesh.positions);
        if !alterations.recuts.is_empty() && points.any(|point| point.length() > 1.0) {
            piece.reframe();
        }
        if alterations.hidden.is_empty() || piece.shown().next().is_none() {
            return Ok(piece);
        }
        if !alterations.keeps_frame {
            piece.reframe();
            piece.lying = OnceLock::new();
        }
        (piece.rings, piece.width) = survey(&piece.parts);
        // A stone that is shown alone stays as it stood in its ring.
        if !alterations.keeps_frame && (self.rings.is_empty() || !piece.rings.is_empty()) {
            piece.upright = piece.stood_upright();
        }
        Ok(piece)
    }

    fn rebuild(&mut self) -> Result<()> {
        let count: usize = self
            .shown()
            .map(|part| part.traced_mesh().triangles.len())
            .sum();
        ensure!(
            count <= MOST_TRIANGLES,
            "with its twin or its engraving the piece has {count} triangles; the limit is {MOST_TRIANGLES}"
        );
        (self.bvh, self.leaves, self.leaf_triangles) = hierarchy(&self.parts);
        Ok(())
    }

    /// Centres the parts that show, and gives them a radius of 1.
    fn reframe(&mut self) {
        let (center, radius) = sphere_round(|| self.shown().flat_map(|part| &part.mesh.positions));
        self.transform(
            Affine3A::from_scale(Vec3::splat(radius.recip())) * Affine3A::from_translation(-center),
        );
        self.radius = self.radius.times(radius.into());
        self.width /= radius;
    }

    /// `transform` scales evenly, and may mirror.
    fn transform(&mut self, transform: Affine3A) {
        self.parts
            .iter_mut()
            .for_each(|part| part.transform(transform));
        for ring in &mut self.rings {
            *ring = Finger {
                center: transform.transform_point3(ring.center),
                axis: transform.transform_vector3(ring.axis).normalize(),
                radius: ring.radius * transform.matrix3.x_axis.length(),
            };
        }
    }

    /// The piece's `width` stays that of one of the two.
    fn add_twin(&mut self, mut other: Self, twin: &Twin) {
        let turn = self.world_from_piece(&twin.pose);
        let across = self
            .shown()
            .flat_map(|part| &part.mesh.positions)
            .map(|point| (turn * *point).x);
        let (left, right) = across.fold((f32::MAX, f32::MIN), |(left, right), x| {
            (left.min(x), right.max(x))
        });
        let in_world = if twin.is_mirrored {
            Affine3A::from_translation(Vec3::X * (2.0 * right + twin.gap))
                * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))
        } else {
            Affine3A::from_translation(Vec3::X * (right - left + twin.gap))
        };
        other.transform(Affine3A::from_quat(turn.inverse()) * in_world * Affine3A::from_quat(turn));
        self.names.add_twins(self.parts.len());
        // Bodies with one number are weighed as one solid.
        let bodies = self
            .parts
            .iter()
            .map(|part| part.body.id + 1)
            .max()
            .unwrap_or(0);
        other
            .parts
            .iter_mut()
            .for_each(|part| part.body.id += bodies);
        self.parts.append(&mut other.parts);
        self.rings.append(&mut other.rings);
        self.reframe();
    }

    /// Each stone is measured in `original`, so that a second recut does not add to the first.
    fn recut(&mut self, recut: &Recut, original: &Self) -> Result<()> {
        let mut made = HashMap::new();
        for index in recut
            .parts
            .iter()
            .flat_map(|name| original.names.parts(name))
        {
            let Some(old) = original.parts[*index].placement else {
                continue;
            };
            if let Entry::Vacant(entry) = made.entry(old.shape) {
                let (stone, old_from_new) =
                    in_place_of(&original.shapes[old.shape].stone, recut.shape)?;
                entry.insert((self.shapes.len(), old_from_new));
                self.shapes.push(Arc::new(StoneShape { stone }));
            }
            let (shape, old_from_new) = made[&old.shape];
            let placement = Placement {
                shape,
                piece_from_shape: old.piece_from_shape * old_from_new,
            };
            let part = &mut self.parts[*index];
            part.mesh = self.shapes[shape].mesh(placement.piece_from_shape);
            (part.center, part.radius) = sphere_round(|| part.mesh.positions.iter());
            part.placement = Some(placement);
        }
        Ok(())
    }
}

/// A stone of this cut, and where it lies in the old stone's space. It has the old girdle's place and size.
fn in_place_of(old: &Stone, shape: CutShape) -> Result<(Stone, Affine3A)> {
    const LONG: f32 = 1.1;
    let seat = girdle_of(old);
    let usual = shape.standard_cut();
    let old_ratio = seat.measures.y / seat.measures.x;
    let length_to_width = match (old_ratio > LONG, usual.length_to_width > LONG) {
        (true, true) => old_ratio.min(3.0),
        (false, false) => usual.length_to_width.min(1.0),
        _ => usual.length_to_width,
    };
    let stone = Stone::from_cut(&Cut {
        length_to_width,
        ..usual
    })?;
    let own = girdle_of(&stone);
    // Between a round outline and a long one, the width and the length can only be kept on the whole.
    let scale = (seat.measures.x * seat.measures.y / (own.measures.x * own.measures.y)).sqrt();
    let turn =
        Quat::from_rotation_y(glam::vec2(seat.along.x, seat.along.z).angle_to(glam::Vec2::X));
    let placed = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, seat.center);
    Ok((stone, placed * Affine3A::from_translation(-own.center)))
}

impl JewelPart {
    fn transform(&mut self, transform: Affine3A) {
        let carved = self.carved.iter_mut().map(|carved| &mut carved.mesh);
        for mesh in carved.chain([&mut self.mesh]) {
            *mesh = std::mem::take(mesh).transformed(transform);
        }
        for patch in &mut self.body.patches {
            *patch = patch.map(|point| transform.transform_point3(point));
            if transform.matrix3.determinant() < 0.0 {
                patch.swap(1, 2);
            }
        }
        self.center = transform.transform_point3(self.center);
        self.radius *= transform.matrix3.x_axis.length();
        if let Some(placement) = &mut self.placement {
            placement.piece_from_shape = transform * placement.piece_from_shape;
        }
    }
}
