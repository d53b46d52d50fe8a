//! The joints of a character's GLB, and its clips.

use std::collections::HashSet;

use anyhow::Result;
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{Index, Node, Skin, animation::Property, scene::UnitQuaternion};

use crate::{
    geometry::write::{
        animation::Track,
        glb::{Glb, named_node},
    },
    job::Progress,
    material::character::{
        engine::motion::wanted_steps,
        similarity::{Similarity, stretching},
        skeleton::{Pose, Skeleton},
    },
    preset::{BallPose, Character, Clip, rotation_from_degrees},
};

/// Against the ray-marched players' frames.
const FRAME_SHARE: f32 = 0.6;
/// Of joints, in all clips together. It makes some 40 MB.
const MOST_POSES: f32 = 1e6;

/// What a bone stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bone {
    /// It carries the whole body.
    Root,
    Joint(usize),
    /// A joint's squash and stretch. It has no children, which would be squashed too.
    Squash(usize),
}

pub struct Bones {
    pub skeleton: Skeleton,
    /// They are sorted.
    bones: Vec<Bone>,
    nodes: Vec<Index<Node>>,
}

impl Bones {
    /// A shape gets a bone if a clip moves it against its parent, or if a prop hangs on it.
    pub fn new(character: &Character, glb: &mut Glb) -> Self {
        let skeleton = Skeleton::of(character);
        let named = |is_so: fn(&BallPose) -> bool| -> HashSet<_> {
            character
                .shape_poses()
                .filter(|pose| is_so(pose))
                .map(|pose| &pose.name)
                .collect()
        };
        let (keyed, squashed) = (named(BallPose::moves), named(|pose| pose.stretch != 1.0));
        let mut list = vec![Bone::Root];
        for (index, joint) in skeleton.joints.iter().enumerate() {
            let is_shifted = joint
                .parent
                .is_some_and(|parent| squashed.contains(&skeleton.joints[parent].name));
            let lags = character.balls[joint.ball].follow_through > 0.0;
            if keyed.contains(&joint.name) || is_shifted || lags || joint.group == index + 1 {
                list.push(Bone::Joint(index));
            }
            list.extend(
                squashed
                    .contains(&joint.name)
                    .then_some(Bone::Squash(index)),
            );
        }
        list.sort();
        let mut bones = Self {
            skeleton,
            bones: list,
            nodes: Vec::new(),
        };
        let rest = bones.skeleton.pose(None, 0.0);
        for &bone in &bones.bones {
            let (position, turn, _) = bones.local(bone, &rest);
            let (translation, rotation) = (
                Some(position.to_array()),
                Some(UnitQuaternion(turn.to_array())),
            );
            bones.nodes.push(glb.root.push(Node {
                translation,
                rotation,
                ..named_node(&bones.name(bone))
            }));
        }
        for (bone, node) in bones.bones.iter().zip(&bones.nodes) {
            let parent = match *bone {
                Bone::Root => continue,
                Bone::Joint(joint) => bones.bone_of(bones.skeleton.joints[joint].parent),
                Bone::Squash(joint) => bones.bone_of(Some(joint)),
            };
            glb.root.nodes[bones.nodes[parent].value()]
                .children
                .get_or_insert_default()
                .push(*node);
        }
        bones
    }

    fn name(&self, bone: Bone) -> String {
        match bone {
            Bone::Root => "Root".into(),
            Bone::Squash(joint) => self.name(Bone::Joint(joint)) + "_squash",
            Bone::Joint(joint) => {
                let joint = &self.skeleton.joints[joint];
                // Engines take a dot for a step in a path.
                let name = joint.name.replace('.', "_");
                if joint.repeat == 0 {
                    name
                } else {
                    format!("{name}_{}", joint.repeat + 1)
                }
            }
        }
    }

    pub fn count(&self) -> usize {
        self.bones.len()
    }

    /// Its own, or that of the nearest ancestor that has one.
    fn bone_of(&self, joint: Option<usize>) -> usize {
        let mut line = std::iter::successors(joint, |joint| self.skeleton.joints[*joint].parent);
        line.find_map(|joint| self.bones.binary_search(&Bone::Joint(joint)).ok())
            .unwrap_or(0)
    }

    /// The one that moves a joint's own shape.
    pub fn skinning_bone(&self, joint: usize) -> usize {
        self.bones
            .binary_search(&Bone::Squash(joint))
            .unwrap_or_else(|_| self.bone_of(Some(joint)))
    }

    /// The node that a prop hangs on, and where that is at rest.
    pub fn socket(&self, joint: usize) -> (Index<Node>, Vec3) {
        let bone = self.bone_of(Some(joint));
        (self.nodes[bone], self.pivot_of(bone))
    }

    fn pivot_of(&self, bone: usize) -> Vec3 {
        match self.bones[bone] {
            Bone::Root => Vec3::ZERO,
            Bone::Joint(joint) | Bone::Squash(joint) => self.skeleton.joints[joint].pivot,
        }
    }

    /// A squash bone's Y runs along its shape.
    fn resting_turn(&self, bone: Bone) -> Quat {
        match bone {
            Bone::Squash(joint) => {
                Quat::from_rotation_arc(Vec3::Y, self.skeleton.joints[joint].axis.normalize())
            }
            Bone::Root | Bone::Joint(_) => Quat::IDENTITY,
        }
    }

    /// Of a joint's pivot, from its parent bone's.
    fn place(&self, joint: usize, motion: Similarity) -> Vec3 {
        let joint = &self.skeleton.joints[joint];
        motion.apply(joint.pivot) - self.pivot_of(self.bone_of(joint.parent))
    }

    /// Adds the node that stands the bones as `stance` stands the mesh, and returns it with the skin.
    pub fn bind(&self, glb: &mut Glb, stance: Affine3A) -> (Index<Node>, Index<Skin>) {
        let (scale, turn, position) = stance.to_scale_rotation_translation();
        let top = glb.root.push(Node {
            children: Some(vec![self.nodes[0]]),
            translation: Some(position.to_array()),
            rotation: Some(UnitQuaternion(turn.to_array())),
            scale: Some(scale.to_array()),
            ..named_node("Stance")
        });
        let unbind = |bone: usize| {
            let at_rest = Affine3A::from_rotation_translation(
                self.resting_turn(self.bones[bone]),
                self.pivot_of(bone),
            );
            Mat4::from((stance * at_rest).inverse())
        };
        (
            top,
            glb.skin(
                self.nodes.clone(),
                &(0..self.nodes.len()).map(unbind).collect::<Vec<_>>(),
            ),
        )
    }

    /// The share of their frames that the clips can have.
    pub fn frame_share(&self, clips: &[Clip], progress: &Progress) -> f32 {
        let poses = clips.iter().map(wanted_steps).sum::<f32>() * self.nodes.len() as f32;
        let share = (MOST_POSES / poses.max(1.0)).min(FRAME_SHARE);
        if share < FRAME_SHARE {
            progress.notice(format!("the clips are too many and too long to export at their full rate, so they have {:.0}% of their frames", 100.0 * share / FRAME_SHARE));
        }
        share
    }

    /// Every bone has every track, so that no clip is left with another's pose.
    pub fn tracks(&self, clip: &Clip, frame_share: f32, progress: &Progress) -> Result<Vec<Track>> {
        let steps = (wanted_steps(clip) * frame_share).ceil();
        let times_s: Vec<_> = (0..=steps as u32)
            .map(|step| clip.length_s * step as f32 / steps)
            .collect();
        let poses: Vec<_> = times_s
            .iter()
            .map(|time_s| self.skeleton.pose(Some(clip), *time_s))
            .collect();
        let mut tracks = Vec::new();
        for (bone, node) in self.nodes.iter().enumerate() {
            progress.report(bone as f32 / self.nodes.len() as f32)?;
            let mut values = [Vec::new(), Vec::new(), Vec::new()];
            let mut last = Quat::IDENTITY;
            for pose in &poses {
                let (position, turn, scale) = self.local(self.bones[bone], pose);
                last = turn.normalize() * turn.dot(last).signum();
                values[0].extend(position.to_array());
                values[1].extend(last.to_array());
                values[2].extend(scale.to_array());
            }
            for (property, values) in [Property::Translation, Property::Rotation, Property::Scale]
                .into_iter()
                .zip(values)
            {
                tracks.push(Track {
                    node: *node,
                    property,
                    times_s: times_s.clone(),
                    values,
                });
            }
        }
        Ok(tracks)
    }

    /// Its position, turn and scale, against its parent.
    fn local(&self, bone: Bone, pose: &Pose) -> (Vec3, Quat, Vec3) {
        match bone {
            Bone::Root => {
                let body = &pose.key.body;
                (
                    body.position,
                    rotation_from_degrees(body.rotation_deg),
                    body.scale,
                )
            }
            Bone::Joint(joint) => {
                let motion = pose.own[joint];
                (
                    self.place(joint, motion),
                    motion.turn,
                    Vec3::splat(motion.scale.max(1e-3)),
                )
            }
            Bone::Squash(joint) => {
                let scale = stretching(Vec3::Y, pose.stretches[joint]) * Vec3::ONE;
                (Vec3::ZERO, self.resting_turn(bone), scale)
            }
        }
    }
}
