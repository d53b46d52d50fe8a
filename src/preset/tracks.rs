//! One shape's keys within a clip. A key holds a whole pose, until a shape's part of it is moved or deleted.

use std::collections::BTreeSet;

use super::{BallPose, Clip, Key};

impl Key {
    pub fn keys_shape(&self, name: &str) -> bool {
        let is_listed = self.balls.iter().any(|pose| pose.name == name);
        is_listed || (self.whole && self.skips.iter().all(|skipped| skipped != name))
    }
}

impl Clip {
    /// Those whose keys are not just the whole poses.
    pub(super) fn shapes_with_own_timing(&self) -> BTreeSet<&str> {
        let partial = self.keys.iter().filter(|key| !key.whole);
        let listed = partial.flat_map(|key| &key.balls).map(|pose| &pose.name);
        let skipped = self.keys.iter().flat_map(|key| &key.skips);
        listed.chain(skipped).map(String::as_str).collect()
    }

    /// Takes a shape's pose out of the key at a time, and returns it in a key of its own.
    pub fn take_shape_key(&mut self, name: &str, time_s: f32) -> Option<Key> {
        let index = self
            .key_index_at(time_s)
            .filter(|index| self.keys[*index].keys_shape(name))?;
        let key = &mut self.keys[index];
        let taken = Key {
            time_s,
            ease: key.ease,
            whole: false,
            balls: vec![key.ball(name)],
            ..Key::default()
        };
        key.balls.retain(|pose| pose.name != name);
        if key.whole {
            key.skips.push(name.into());
        } else if key.balls.is_empty() {
            self.keys.remove(index);
        }
        Some(taken)
    }

    /// Moves one shape's key, and leaves the other shapes' where they are.
    pub fn move_shape_key(&mut self, name: &str, from_s: f32, to_s: f32) {
        let Some(taken) = self.take_shape_key(name, from_s) else {
            return;
        };
        match self.key_index_at(to_s) {
            Some(index) => self.keys[index].set_ball(taken.ball(name)),
            None => {
                let index = self.keys.partition_point(|key| key.time_s < to_s);
                self.keys.insert(
                    index,
                    Key {
                        time_s: to_s,
                        ..taken
                    },
                );
            }
        }
    }

    /// Makes `pose` the one at a time. Shapes that stay as they were keep their own timing.
    pub fn set_pose(&mut self, time_s: f32, pose: Key) {
        let before = self.pose_at(time_s);
        let posed = self
            .keys
            .iter()
            .flat_map(|key| &key.balls)
            .chain(&pose.balls);
        let names: BTreeSet<_> = posed.map(|pose| pose.name.clone()).collect();
        let key = self.key_at(time_s);
        if (&pose.body, pose.stretch, &pose.expression)
            != (&before.body, before.stretch, &before.expression)
        {
            key.skips = names
                .iter()
                .filter(|name| !key.keys_shape(name))
                .cloned()
                .collect();
            key.whole = true;
            key.body.clone_from(&pose.body);
            key.stretch = pose.stretch;
            key.expression.clone_from(&pose.expression);
        }
        if pose.ease != before.ease {
            key.ease = pose.ease;
        }
        let is_changed = |shape: &BallPose| *shape != before.ball(&shape.name);
        for shape in names.iter().map(|name| pose.ball(name)).filter(is_changed) {
            key.set_ball(shape);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nod_and_wave() -> Clip {
        let raised = r#"[(name: "arm", offset: (0, 1, 0)), (name: "head", offset: (0, 1, 0))]"#;
        ron::from_str(&format!(
            "(length_s: 4, keys: [(ease: Linear), (time_s: 2, ease: Linear, balls: {raised})])"
        ))
        .unwrap()
    }

    fn heights(clip: &Clip, name: &str) -> [f32; 4] {
        [0.5, 1.0, 2.0, 2.5]
            .map(|time_s| (100.0 * clip.pose_at(time_s).ball(name).offset.y).round())
    }

    #[test]
    fn one_shapes_key_moves_and_goes_while_the_others_stay() {
        let mut clip = nod_and_wave();
        clip.move_shape_key("arm", 2.0, 1.0);
        assert_eq!(heights(&clip, "arm"), [50.0, 100.0, 67.0, 50.0]);
        assert_eq!(heights(&clip, "head"), [25.0, 50.0, 100.0, 75.0]);
        let mut deleted = clip.clone();
        deleted.take_shape_key("arm", 1.0);
        assert_eq!(
            (heights(&deleted, "arm"), deleted.keys.len()),
            ([0.0; 4], 2)
        );
        clip.move_shape_key("arm", 1.0, 2.0);
        assert_eq!(
            (heights(&clip, "arm"), clip.keys.len()),
            (heights(&clip, "head"), 2)
        );
    }

    #[test]
    fn posing_the_body_at_a_shapes_own_key_pins_no_other_shape() {
        let mut clip = nod_and_wave();
        clip.move_shape_key("arm", 2.0, 1.0);
        clip.set_pose(
            1.0,
            Key {
                stretch: 0.5,
                ..clip.pose_at(1.0)
            },
        );
        assert_eq!(clip.pose_at(0.5).stretch, 0.75);
        assert_eq!(heights(&clip, "head"), [25.0, 50.0, 100.0, 75.0]);
        assert!(!clip.keys[1].keys_shape("head"));
    }
}
