//! The weights that bind a character's skin to its bones.

use glam::{Vec3, Vec4};

use super::bones::Bones;
use crate::{
    material::character::{Figure, similarity::Similarity},
    preset::Character,
};

/// Of the keys, which show how far the shapes part.
const MOST_POSES: usize = 64;
/// Where two shapes part by this much in some pose, the skin passes from one to the other twice as quickly.
const PARTING: f32 = 0.12;
/// Against the strongest bone's. A weaker one is left out.
const LEAST_SHARE: f32 = 0.01;

pub struct Weigher {
    blend: f32,
    bone_count: usize,
    /// By joint.
    bones: Vec<usize>,
    /// For each pose, how every joint has moved.
    poses: Vec<Vec<Similarity>>,
}

impl Weigher {
    pub fn new(character: &Character, bones: &Bones) -> Self {
        let clips = character.clips.iter();
        let moments: Vec<_> = clips
            .flat_map(|clip| clip.keys.iter().map(move |key| (clip, key.time_s)))
            .collect();
        let chosen = moments
            .iter()
            .step_by(moments.len().div_ceil(MOST_POSES).max(1));
        Self {
            blend: character.blend,
            bone_count: bones.count(),
            bones: (0..bones.skeleton.joints.len())
                .map(|joint| bones.skinning_bone(joint))
                .collect(),
            poses: chosen
                .map(|(clip, time_s)| bones.skeleton.pose(Some(clip), *time_s).whole)
                .collect(),
        }
    }

    /// The four bones that move a point most. A shape's share starts as its share of the melted surface there. It is
    /// cut where the shape leaves the nearest one behind, so that a raised arm does not pull the flank that it hung beside.
    pub fn weights_at(&self, figure: &Figure, point: Vec3) -> ([u16; 4], Vec4) {
        let gaps: Vec<_> = figure
            .added()
            .iter()
            .map(|shape| (shape, shape.distance(point)))
            .collect();
        let (nearest, least) = *gaps
            .iter()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("a mesh has shapes");
        let mut shares: Vec<_> = (0..self.bone_count.max(4))
            .map(|bone| (bone as u16, 0.0))
            .collect();
        for (shape, gap) in gaps {
            let melted = (self.blend * shape.blend * (least - gap)).exp();
            if melted > 0.1 * LEAST_SHARE {
                let apart = |pose: &Vec<Similarity>| {
                    pose[shape.joint]
                        .apply(point)
                        .distance(pose[nearest.joint].apply(point))
                };
                let parting = self.poses.iter().map(apart).fold(0.0, f32::max);
                shares[self.bones[shape.joint]].1 += melted.powf(1.0 + parting / PARTING);
            }
        }
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_kept = |(_, share): &(u16, f32)| *share > LEAST_SHARE * shares[0].1;
        let strongest =
            [0, 1, 2, 3].map(|place| Some(shares[place]).filter(is_kept).unwrap_or_default());
        let weights = Vec4::from(strongest.map(|(_, share)| share));
        (
            strongest.map(|(bone, _)| bone),
            weights / weights.element_sum(),
        )
    }
}
