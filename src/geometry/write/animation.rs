//! Skins, morph targets and animations in a GLB.

use anyhow::Result;
use glam::{Mat4, Vec3, Vec4};
use gltf::json::{
    Accessor, Animation, Index, Node, Skin,
    accessor::{ComponentType, IndexComponentType, Type, sparse},
    animation::{Channel, Interpolation, Property, Sampler, Target},
    buffer,
    mesh::{MorphTarget, Primitive, Semantic},
    validation::Checked::Valid,
};

use super::glb::{Glb, bounded, unstored};

/// One property of one node, over time. Morph weights step, and the others are blended.
pub struct Track {
    pub node: Index<Node>,
    pub property: Property,
    pub times_s: Vec<f32>,
    /// Equally many for each time.
    pub values: Vec<f32>,
}

impl Track {
    /// One that never changes needs only its ends.
    fn shortened(mut self) -> Self {
        let width = self.values.len() / self.times_s.len();
        if self.times_s.len() > 2
            && self.values[width..] == self.values[..self.values.len() - width]
        {
            self.times_s.drain(1..self.times_s.len() - 1);
            self.values.truncate(2 * width);
        }
        self
    }
}

/// They must add up to exactly one, so the largest takes what rounding leaves over.
fn in_bytes(weights: Vec4) -> [u8; 4] {
    let mut steps = (weights * 255.0).round();
    steps[weights.max_position()] += 255.0 - steps.element_sum();
    steps.as_u8vec4().to_array()
}

impl Glb {
    pub fn skin(&mut self, joints: Vec<Index<Node>>, inverse_binds: &[Mat4]) -> Index<Skin> {
        let inverse_bind_matrices =
            Some(self.accessor(inverse_binds, ComponentType::F32, Type::Mat4, None));
        self.root.push(Skin {
            inverse_bind_matrices,
            joints,
            skeleton: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// `joints` count among those of the node's skin.
    pub fn bind(&mut self, primitive: &mut Primitive, joints: &[[u16; 4]], weights: &[Vec4]) {
        let joints = self.accessor(
            joints,
            ComponentType::U16,
            Type::Vec4,
            Some(buffer::Target::ArrayBuffer),
        );
        let weights: Vec<_> = weights.iter().copied().map(in_bytes).collect();
        let target = Some(buffer::Target::ArrayBuffer);
        let weights = self.accessor(&weights, ComponentType::U8, Type::Vec4, target);
        self.root.accessors[weights.value()].normalized = true;
        primitive.attributes.extend([
            (Valid(Semantic::Joints(0)), joints),
            (Valid(Semantic::Weights(0)), weights),
        ]);
    }

    /// Only the vertices that move are stored.
    pub fn add_morph_target(&mut self, primitive: &mut Primitive, shifts: &[Vec3]) {
        // The list may not be empty, so the first vertex is always in it.
        let numbered = (0_u32..).zip(shifts.iter().copied());
        let (vertices, moves): (Vec<_>, Vec<_>) = numbered
            .filter(|(vertex, shift)| *vertex == 0 || *shift != Vec3::ZERO)
            .unzip();
        let listed = sparse::Sparse {
            count: vertices.len().into(),
            indices: sparse::Indices {
                buffer_view: self.view(bytemuck::cast_slice(&vertices), None),
                byte_offset: Default::default(),
                component_type: Valid(IndexComponentType(ComponentType::U32)),
                extensions: None,
                extras: None,
            },
            values: sparse::Values {
                buffer_view: self.view(bytemuck::cast_slice(&moves), None),
                byte_offset: Default::default(),
                extensions: None,
                extras: None,
            },
            extensions: None,
            extras: None,
        };
        let accessor = Accessor {
            sparse: Some(listed),
            ..bounded(
                unstored(shifts.len(), ComponentType::F32, Type::Vec3),
                shifts,
            )
        };
        let target = MorphTarget {
            positions: Some(self.root.push(accessor)),
            normals: None,
            tangents: None,
        };
        primitive.targets.get_or_insert_default().push(target);
    }

    pub fn animation(
        &mut self,
        name: &str,
        extras: serde_json::Value,
        tracks: Vec<Track>,
    ) -> Result<()> {
        let mut inputs = Vec::<(Vec<f32>, _)>::new();
        let mut animation = Animation {
            name: Some(name.into()),
            extras: Some(serde_json::value::to_raw_value(&extras)?),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
        };
        for Track {
            node,
            property,
            times_s,
            values,
        } in tracks.into_iter().map(Track::shortened)
        {
            let known = inputs
                .iter()
                .find(|(times, _)| *times == times_s)
                .map(|(_, input)| *input);
            let input = known.unwrap_or_else(|| {
                let input = self.accessor(&times_s, ComponentType::F32, Type::Scalar, None);
                let bounded = &mut self.root.accessors[input.value()];
                (bounded.min, bounded.max) = (
                    Some(times_s[..1].into()),
                    Some(times_s[times_s.len() - 1..].into()),
                );
                inputs.push((times_s, input));
                input
            });
            let (kind, interpolation) = match property {
                Property::MorphTargetWeights => (Type::Scalar, Interpolation::Step),
                Property::Rotation => (Type::Vec4, Interpolation::Linear),
                Property::Translation | Property::Scale => (Type::Vec3, Interpolation::Linear),
            };
            let output = self.accessor(&values, ComponentType::F32, kind, None);
            let sampler = Index::push(
                &mut animation.samplers,
                Sampler {
                    input,
                    output,
                    interpolation: Valid(interpolation),
                    extensions: None,
                    extras: None,
                },
            );
            let target = Target {
                node,
                path: Valid(property),
                extensions: None,
                extras: None,
            };
            animation.channels.push(Channel {
                sampler,
                target,
                extensions: None,
                extras: None,
            });
        }
        self.root.push(animation);
        Ok(())
    }
}
