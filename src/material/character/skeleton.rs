//! How keys move a character's shapes: each about its pivot, and carried by its parent.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};

use super::{
    shape::Shape,
    similarity::{Similarity, flip, stretching},
};
use crate::preset::{
    Ball, Character, Clip, Key, MIRROR_SUFFIX, ShapeKind, ShapeRole, rotation_from_degrees,
};

/// What follows through hangs on a spring of this frequency and damping ratio.
const SPRING_HZ: f32 = 2.4;
const SPRING_DAMPING: f32 = 0.3;
/// The spring remembers this many moments of the past, by the last of which it has settled.
const MOMENTS: usize = 32;
const MEMORY_S: f32 = 0.9;
const MOST_LAG_DEG: f32 = 55.0;

/// A shape, or one of its mirror images and repeats.
pub struct Joint {
    /// As keys call it. Repeats share their name, and take the same pose, each in its own place.
    pub name: String,
    pub ball: usize,
    pub is_mirror: bool,
    /// Its number among the repeats, from 0.
    pub repeat: u32,
    /// It takes the first repeat to this one.
    placing: Similarity,
    pub parent: Option<usize>,
    /// 0 in the body. In a prop, it is 1 more than the joint of the prop's first shape.
    pub group: usize,
    /// At rest, as are the two below.
    pub pivot: Vec3,
    /// The direction in which it is squashed and stretched.
    pub axis: Vec3,
    /// What lags.
    end: Vec3,
    follow_through: f32,
    radius: f32,
}

impl Joint {
    /// A stretch about its pivot, before it is moved.
    pub fn stretched(&self, stretch: f32) -> Affine3A {
        let matrix = stretching(self.axis, stretch);
        Affine3A::from_mat3_translation(matrix, self.pivot - matrix * self.pivot)
    }
}

/// Hidden shapes have joints too, so that they can carry others.
pub struct Skeleton {
    /// In the order of the balls.
    pub joints: Vec<Joint>,
    parents_first: Vec<usize>,
    /// The height of the lowest point at rest.
    floor_y: f32,
}

/// A character at one moment.
pub struct Pose {
    /// Its body's transform includes its squash and stretch.
    pub key: Key,
    /// By joint: how it has moved against its parent, and in all.
    pub own: Vec<Similarity>,
    pub whole: Vec<Similarity>,
    /// By joint. Children move with their parent's squash and stretch, but keep their own form.
    pub stretches: Vec<f32>,
}

/// What keys call a ball, or its mirror image.
pub fn pose_name(ball: &Ball, is_mirror: bool) -> String {
    format!(
        "{}{}",
        ball.name,
        if is_mirror { MIRROR_SUFFIX } else { "" }
    )
}

impl Skeleton {
    pub fn of(character: &Character) -> Self {
        let balls = &character.balls;
        let mut places = Vec::new();
        for (index, ball) in balls.iter().enumerate() {
            for is_mirror in [false, true].into_iter().take(1 + usize::from(ball.mirror)) {
                places.extend((0..ball.repeat).map(|repeat| (index, is_mirror, repeat)));
            }
        }
        let (parents, roots) = (character.parents(), character.prop_roots());
        let joint = |&(index, is_mirror, repeat): &(usize, bool, u32)| {
            let ball = &balls[index];
            let on_its_side = |other: usize| {
                places
                    .binary_search(&(other, is_mirror && balls[other].mirror, 0))
                    .ok()
            };
            let root = roots
                .get(ball.prop.as_str())
                .and_then(|root| on_its_side(*root));
            let placing = repeat_placing(
                ball,
                parents[index].map(|parent| &balls[parent]),
                is_mirror,
                repeat,
            );
            let lever = match ball.shape {
                ShapeKind::Capsule | ShapeKind::Tube => {
                    rotation_from_degrees(ball.rotation_deg) * ball.tip
                }
                _ => -ball.pivot,
            };
            Joint {
                name: pose_name(ball, is_mirror),
                ball: index,
                is_mirror,
                repeat,
                placing,
                parent: parents[index].and_then(on_its_side),
                group: root.map_or(0, |root| root + 1),
                pivot: placing.apply((ball.center + ball.pivot) * flip(is_mirror)),
                axis: Shape::new(ball, is_mirror, placing).axis(),
                end: placing.apply((ball.center + lever) * flip(is_mirror)),
                follow_through: ball.follow_through,
                radius: ball.radius,
            }
        };
        let joints: Vec<_> = places.iter().map(joint).collect();
        let mut parents_first: Vec<_> = (0..joints.len()).collect();
        parents_first.sort_by_cached_key(|joint| {
            let ancestors = std::iter::successors(Some(*joint), |joint| joints[*joint].parent);
            ancestors.take(joints.len()).count()
        });
        let mut skeleton = Self {
            joints,
            parents_first,
            floor_y: 0.0,
        };
        let shapes = skeleton.shapes(character, &skeleton.pose(None, 0.0));
        let added = shapes.iter().filter(|shape| shape.role == ShapeRole::Add);
        let lows = added.map(|shape| shape.farthest(Vec3::NEG_Y).y);
        skeleton.floor_y = lows.reduce(f32::min).unwrap_or(0.0);
        skeleton
    }

    /// Those that show, in the order of the joints.
    pub fn shapes(&self, character: &Character, pose: &Pose) -> Vec<Shape> {
        let shape = |(index, joint): (usize, &Joint)| {
            let ball = Some(&character.balls[joint.ball]).filter(|ball| !ball.hidden)?;
            let mut shape = Shape::new(ball, joint.is_mirror, pose.whole[index] * joint.placing);
            (shape.ball, shape.joint, shape.group) = (joint.ball, index, joint.group);
            if pose.stretches[index] != 1.0 {
                shape.stretch_about(pose.whole[index].apply(joint.pivot), pose.stretches[index]);
            }
            Some(shape)
        };
        self.joints.iter().enumerate().filter_map(shape).collect()
    }

    /// The rest pose, without a clip.
    pub fn pose(&self, clip: Option<&Clip>, time_s: f32) -> Pose {
        let mut pose = self.keyed(clip.map_or_else(Key::default, |clip| clip.pose_at(time_s)));
        if let Some(clip) = clip.filter(|_| self.has_follow_through()) {
            self.add_lag(&mut pose, clip, time_s);
        }
        pose
    }

    pub fn has_follow_through(&self) -> bool {
        self.joints.iter().any(|joint| joint.follow_through > 0.0)
    }

    fn keyed(&self, mut key: Key) -> Pose {
        let mut own = vec![Similarity::REST; self.joints.len()];
        let mut stretches = vec![1.0; self.joints.len()];
        let poses = key.balls_by_name();
        for &index in &self.parents_first {
            let joint = &self.joints[index];
            if let Some(pose) = poses.get(joint.name.as_str()) {
                let placed = joint.placing.turn;
                let turn = placed * rotation_from_degrees(pose.rotation_deg) * placed.inverse();
                own[index] = Similarity::about(joint.pivot, pose.scale, turn, placed * pose.offset);
                stretches[index] = pose.stretch;
            }
            if let Some(parent) = joint.parent.filter(|parent| stretches[*parent] != 1.0) {
                let stretched = self.joints[parent].stretched(stretches[parent]);
                own[index].shift += stretched.transform_point3(joint.pivot) - joint.pivot;
            }
        }
        let body = &mut key.body;
        let floor =
            rotation_from_degrees(body.rotation_deg) * Vec3::Y * body.scale.y * self.floor_y;
        body.position += floor * (1.0 - key.stretch);
        body.scale = stretching(Vec3::Y, key.stretch) * body.scale;
        Pose {
            whole: self.carried(&own),
            own,
            stretches,
            key,
        }
    }

    fn carried(&self, own: &[Similarity]) -> Vec<Similarity> {
        let mut whole = own.to_vec();
        for &index in &self.parents_first {
            if let Some(parent) = self.joints[index].parent {
                whole[index] = whole[parent] * own[index];
            }
        }
        whole
    }

    /// An end on a spring is at a weighted mean of where its keys have had it. Since that needs no state, any
    /// moment can be drawn alone, and a looped clip still loops.
    fn add_lag(&self, pose: &mut Pose, clip: &Clip, time_s: f32) {
        let moment = |index: usize| {
            let ago_s = MEMORY_S * (index as f32 + 0.5) / MOMENTS as f32;
            let phase = TAU * SPRING_HZ * ago_s;
            let past = self.keyed(clip.pose_at(time_s - ago_s));
            (
                (-SPRING_DAMPING * phase).exp() * phase.sin(),
                past.key.body.matrix(),
                past.whole,
            )
        };
        let moments: Vec<_> = (0..MOMENTS).map(moment).collect();
        let total: f32 = moments.iter().map(|(weight, ..)| weight).sum();
        for (index, joint) in self
            .joints
            .iter()
            .enumerate()
            .filter(|(_, joint)| joint.follow_through > 0.0)
        {
            let ends = moments.iter().map(|(weight, body, whole)| {
                weight / total * body.transform_point3(whole[index].apply(joint.end))
            });
            let rest_from_now = (pose.key.body.matrix() * pose.whole[index].matrix()).inverse();
            let lag =
                (rest_from_now.transform_point3(ends.sum()) - joint.end) * joint.follow_through;
            let lever = joint.end - joint.pivot;
            let swing = if lever.length() > 0.1 * joint.radius {
                let axis = soft_limit(
                    lever.cross(lag) / lever.length_squared(),
                    MOST_LAG_DEG.to_radians(),
                );
                Similarity::about(joint.pivot, 1.0, Quat::from_scaled_axis(axis), Vec3::ZERO)
            } else {
                // With nothing to swing, it wobbles.
                Similarity {
                    shift: soft_limit(lag, 0.5 * joint.radius),
                    ..Similarity::REST
                }
            };
            pose.own[index] = pose.own[index] * swing;
        }
        pose.whole = self.carried(&pose.own);
    }
}

/// The turn that takes a shape to one of its repeats. Without a parent they go round the character's origin.
fn repeat_placing(ball: &Ball, parent: Option<&Ball>, is_mirror: bool, repeat: u32) -> Similarity {
    if repeat == 0 {
        return Similarity::REST;
    }
    let (center, degrees) = parent.map_or((Vec3::ZERO, Vec3::ZERO), |parent| {
        (parent.center, parent.rotation_deg)
    });
    let axis = rotation_from_degrees(degrees) * Vec3::AXES[ball.repeat_axis as usize];
    let flip = flip(is_mirror);
    let turn = Quat::from_axis_angle(
        axis * flip * flip.x,
        TAU * repeat as f32 / ball.repeat as f32,
    );
    Similarity::about(center * flip, 1.0, turn, Vec3::ZERO)
}

fn soft_limit(vector: Vec3, most: f32) -> Vec3 {
    vector.normalize_or_zero() * most * (vector.length() / most.max(1e-6)).tanh()
}
