//! The joints of a character's GLB, the weights that bind its skin to them, and its clips.

use anyhow::Result;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Skin, animation::Property, scene::UnitQuaternion};

use crate::{
    geometry::write::{
        animation::Track,
        glb::{Glb, named_node},
    },
    job::Progress,
    material::character::{
        Figure,
        engine::motion::wanted_steps,
        skeleton::{Pose, Similarity, Skeleton},
    },
    preset::{Character, Clip, rotation_from_degrees},
};

/// Against the ray-marched players' frames.
const FRAME_SHARE: f32 = 0.6;
/// Of joints, in all clips together. It makes some 40 MB.
const MOST_POSES: f32 = 1e6;

pub struct Bones {
    skeleton: Skeleton,
    /// The joint of each bone but the first, which carries the whole body.
    joints: Vec<usize>,
    /// By bone.
    pub nodes: Vec<Index<Node>>,
    blend: f32,
}

impl Bones {
    /// A shape gets a bone if a clip moves it against its parent.
    pub fn new(character: &Character, glb: &mut Glb) -> Self {
        let skeleton = Skeleton::of(character);
        let poses = character
            .clips
            .iter()
            .flat_map(|clip| &clip.keys)
            .flat_map(|key| &key.balls);
        let moving = poses.filter(|pose| pose.moves());
        let keyed: std::collections::HashSet<_> = moving.map(|pose| &pose.name).collect();
        let moves = |index: &usize| {
            let joint = &skeleton.joints[*index];
            keyed.contains(&joint.name) || character.balls[joint.ball].follow_through > 0.0
        };
        let joints = (0..skeleton.joints.len()).filter(moves).collect();
        let mut bones = Self {
            skeleton,
            joints,
            nodes: vec![glb.root.push(named_node("Root"))],
            blend: character.blend,
        };
        for &joint in &bones.joints {
            // Engines take a dot for a step in a path.
            let name = bones.skeleton.joints[joint].name.replace('.', "_");
            let translation = Some(bones.place(joint, Similarity::REST).to_array());
            bones.nodes.push(glb.root.push(Node {
                translation,
                ..named_node(&name)
            }));
        }
        for (joint, node) in bones.joints.iter().zip(&bones.nodes[1..]) {
            let parent = bones.nodes[bones.bone_of(bones.skeleton.joints[*joint].parent)];
            glb.root.nodes[parent.value()]
                .children
                .get_or_insert_default()
                .push(*node);
        }
        bones
    }

    /// Its own, or that of the nearest ancestor that has one.
    fn bone_of(&self, joint: Option<usize>) -> usize {
        let mut line = std::iter::successors(joint, |joint| self.skeleton.joints[*joint].parent);
        line.find_map(|joint| self.joints.binary_search(&joint).ok())
            .map_or(0, |index| index + 1)
    }

    fn pivot_of(&self, bone: usize) -> Vec3 {
        bone.checked_sub(1).map_or(Vec3::ZERO, |index| {
            self.skeleton.joints[self.joints[index]].pivot
        })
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
        let unbind =
            |bone| Mat4::from((stance * Affine3A::from_translation(self.pivot_of(bone))).inverse());
        (
            top,
            glb.skin(
                self.nodes.clone(),
                &(0..self.nodes.len()).map(unbind).collect::<Vec<_>>(),
            ),
        )
    }

    /// The four bones that move a point most. A shape's share is its share of the melted surface there.
    pub fn weights_at(&self, figure: &Figure, point: Vec3) -> ([u16; 4], Vec4) {
        let gaps: Vec<_> = figure
            .added()
            .iter()
            .map(|shape| shape.distance(point))
            .collect();
        let least = gaps.iter().copied().fold(f32::MAX, f32::min);
        let mut shares: Vec<_> = (0..self.nodes.len().max(4))
            .map(|bone| (bone as u16, 0.0))
            .collect();
        for (shape, gap) in figure.added().iter().zip(gaps) {
            shares[self.bone_of(Some(shape.joint))].1 +=
                (self.blend * shape.blend * (least - gap)).exp();
        }
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let strongest = [0, 1, 2, 3].map(|place| {
            Some(shares[place])
                .filter(|(_, share)| *share > 0.01 * shares[0].1)
                .unwrap_or_default()
        });
        let weights = Vec4::from(strongest.map(|(_, share)| share));
        (
            strongest.map(|(bone, _)| bone),
            weights / weights.element_sum(),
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
                let (position, turn, scale) = self.local(bone, pose);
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

    fn local(&self, bone: usize, pose: &Pose) -> (Vec3, Quat, Vec3) {
        let body = &pose.key.body;
        let Some(joint) = bone.checked_sub(1).map(|index| self.joints[index]) else {
            return (
                body.position,
                rotation_from_degrees(body.rotation_deg),
                body.scale,
            );
        };
        let motion = pose.own[joint];
        (
            self.place(joint, motion),
            motion.turn,
            Vec3::splat(motion.scale.max(1e-3)),
        )
    }
}
