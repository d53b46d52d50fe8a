//! Clips: poses as keyframes, each a departure from the rest pose.

use std::collections::HashSet;

use glam::{FloatExt, Quat, Vec3, vec3};

use super::{
    Ball, Character, Preset, Transform, Turned, Turntable,
    table::{choice, meta, section},
};

section! {
    Clip {
        name: String = "clip".into(), meta("Name", "Game scripts and `material.clip` find the clip by it.");
        length_s: f32 = 1.0, meta("Length", "How long it plays.").slider(0.2, 8.0, "s").within(0.01, 3600.0);
        looped: bool = true, meta("Loop", "Ease from the last key back to the first, and start again.");
        keys: Vec<Key> = Vec::new(), meta("Keys", "Poses, in any order.");
    }
}

section! {
    Key {
        time_s: f32 = 0.0, meta("Time", "When the pose is reached.").slider(0.0, 8.0, "s").within(0.0, 3600.0);
        ease: Ease = Ease::Smooth, meta("Easing", "How the pose goes from this key to the next.");
        body: Transform = Transform::default(), meta("Transform", "Applied on top of the character's own transform.");
        expression: String = String::new(),
            meta("Expression", "Shown from this key to the next; empty or unknown keeps the rest face.");
        balls: Vec<BallPose> = Vec::new(), meta("Shapes", "The shapes that leave their rest pose.");
    }
}

section! {
    BallPose {
        name: String = String::new(), meta("Name", "The shape. Its mirror image is `NAME.mirror`.");
        offset: Vec3 = Vec3::ZERO, meta("Offset", "Added to its centre.").length(-1.0, 1.0);
        rotation_deg: Vec3 = Vec3::ZERO, meta("Rotation", "Turns it and its children about its pivot: about Z, then X, then Y.").angle();
        scale: f32 = 1.0, meta("Scale", "Multiplies its size, and its children's.").slider(0.0, 3.0, "×").within(0.0, 1000.0);
    }
}

choice! {
    Ease {
        Smooth = "Smooth",
        Linear = "Linear",
        In = "Start slowly",
        Out = "End slowly",
        Overshoot = "Overshoot",
        Hold = "Hold",
    }
}

impl Ease {
    /// How far the pose has come, at a share of the time.
    pub fn at(self, share: f32) -> f32 {
        /// It goes a tenth too far (Penner 2002).
        const PULL: f32 = 1.7;
        let left = 1.0 - share;
        match self {
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => 1.0 - left * left,
            Self::Overshoot => 1.0 + left * left * (PULL - (PULL + 1.0) * left),
            Self::Hold => share.floor(),
        }
    }
}

impl BallPose {
    pub fn moves(&self) -> bool {
        (self.offset, self.rotation_deg, self.scale) != (Vec3::ZERO, Vec3::ZERO, 1.0)
    }
}

impl Key {
    pub fn ball(&self, name: &str) -> BallPose {
        let rest = || BallPose {
            name: name.into(),
            ..BallPose::default()
        };
        self.balls
            .iter()
            .find(|pose| pose.name == name)
            .cloned()
            .unwrap_or_else(rest)
    }

    pub fn set_ball(&mut self, pose: BallPose) {
        match self.balls.iter_mut().find(|other| other.name == pose.name) {
            Some(other) => *other = pose,
            None => self.balls.push(pose),
        }
    }

    /// As it would look in a mirror: each side of a pair takes the other's pose.
    pub fn mirrored(&self, balls: &[Ball]) -> Self {
        const FLIP: Vec3 = vec3(-1.0, 1.0, 1.0);
        let mut key = self.clone();
        key.body.position *= FLIP;
        key.body.rotation_deg *= -FLIP;
        for pose in &mut key.balls {
            pose.offset *= FLIP;
            pose.rotation_deg *= -FLIP;
            if let Some(name) = pose.name.strip_suffix(MIRROR_SUFFIX) {
                pose.name = name.into();
            } else if balls
                .iter()
                .any(|ball| ball.mirror && ball.name == pose.name)
            {
                pose.name += MIRROR_SUFFIX;
            }
        }
        key
    }

    fn toward(&self, next: &Self, share: f32) -> Self {
        let mut key = self.clone();
        key.body = Transform {
            position: self.body.position.lerp(next.body.position, share),
            rotation_deg: self.body.rotation_deg.lerp(next.body.rotation_deg, share),
            scale: self
                .body
                .scale
                .lerp(next.body.scale, share)
                .max(Vec3::splat(1e-3)),
        };
        for BallPose { name, .. } in self.balls.iter().chain(&next.balls) {
            let from = self.ball(name);
            let to = next.ball(name);
            key.set_ball(BallPose {
                offset: from.offset.lerp(to.offset, share),
                rotation_deg: from.rotation_deg.lerp(to.rotation_deg, share),
                scale: from.scale.lerp(to.scale, share).max(0.0),
                ..from
            });
        }
        key
    }
}

/// Keys closer than this are at the same time.
const SAME_TIME_S: f32 = 0.01;

impl Clip {
    pub fn key_index_at(&self, time_s: f32) -> Option<usize> {
        self.keys
            .iter()
            .position(|key| (key.time_s - time_s).abs() < SAME_TIME_S)
    }

    /// The key at a time, added with the pose that is there now if there is none.
    pub fn key_at(&mut self, time_s: f32) -> &mut Key {
        let index = self.key_index_at(time_s).unwrap_or_else(|| {
            let index = self.keys.partition_point(|key| key.time_s < time_s);
            self.keys.insert(
                index,
                Key {
                    time_s,
                    ..self.pose_at(time_s)
                },
            );
            index
        });
        &mut self.keys[index]
    }

    pub fn pose_at(&self, time_s: f32) -> Key {
        let time_s = if self.looped {
            time_s.rem_euclid(self.length_s)
        } else {
            time_s.clamp(0.0, self.length_s)
        };
        let mut keys: Vec<_> = self
            .keys
            .iter()
            .filter(|key| key.time_s <= self.length_s)
            .collect();
        keys.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else {
            return Key {
                time_s,
                ..Key::default()
            };
        };
        let (from, start, to, end) = match keys.partition_point(|key| key.time_s <= time_s) {
            0 if self.looped => (last, last.time_s - self.length_s, first, first.time_s),
            0 => (first, 0.0, first, 1.0),
            passed if passed < keys.len() => (
                keys[passed - 1],
                keys[passed - 1].time_s,
                keys[passed],
                keys[passed].time_s,
            ),
            _ if self.looped => (last, last.time_s, first, first.time_s + self.length_s),
            _ => (last, 0.0, last, 1.0),
        };
        let share = ((time_s - start) / (end - start).max(1e-6)).clamp(0.0, 1.0);
        Key {
            time_s,
            ..from.toward(to, from.ease.at(share))
        }
    }
}

pub const MIRROR_SUFFIX: &str = ".mirror";

impl Character {
    /// The names that keys can move: each shape's, and each mirror image's.
    pub fn shape_names(&self) -> HashSet<String> {
        let mirrored = self.balls.iter().filter(|ball| ball.mirror);
        let images = mirrored.map(|ball| format!("{}{MIRROR_SUFFIX}", ball.name));
        let own = self.balls.iter().map(|ball| ball.name.clone());
        own.chain(images).collect()
    }

    pub fn active_clip(&self) -> Option<&Clip> {
        self.clips
            .iter()
            .find(|clip| !self.clip.is_empty() && clip.name == self.clip)
    }

    pub fn active_clip_mut(&mut self) -> Option<&mut Clip> {
        self.clips
            .iter_mut()
            .find(|clip| !self.clip.is_empty() && clip.name == self.clip)
    }

    /// The cells that the face shows in a pose.
    pub fn picks_in(&self, pose: &Key) -> [u32; 3] {
        let named = self
            .expressions
            .iter()
            .find(|expression| expression.name == pose.expression);
        named.map_or(self.rest_picks(), |expression| self.picks_of(expression))
    }

    /// A shape, its parent, that one's parent and so on, by index. It goes round a cycle for ever.
    pub fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| {
            let parent = &self.balls[*index].parent;
            self.balls
                .iter()
                .position(|ball| !parent.is_empty() && ball.name == *parent)
        })
    }

    /// Its children go to its own parent.
    pub fn remove_ball(&mut self, index: usize) {
        let gone = self.balls.remove(index);
        for child in self
            .balls
            .iter_mut()
            .filter(|ball| ball.parent == gone.name)
        {
            child.parent.clone_from(&gone.parent);
        }
    }

    /// Renames a shape in its children and in the clips too.
    pub fn rename_ball(&mut self, index: usize, name: String) {
        let old = std::mem::replace(&mut self.balls[index].name, name.clone());
        for child in self
            .balls
            .iter_mut()
            .filter(|ball| !old.is_empty() && ball.parent == old)
        {
            child.parent.clone_from(&name);
        }
        for pose in self
            .clips
            .iter_mut()
            .flat_map(|clip| &mut clip.keys)
            .flat_map(|key| &mut key.balls)
        {
            if let Some(suffix @ ("" | MIRROR_SUFFIX)) = pose.name.strip_prefix(&old) {
                pose.name = format!("{name}{suffix}");
            }
        }
    }
}

impl Preset {
    /// How long one loop of everything that moves takes; 0 where nothing does.
    pub fn duration_s(&self) -> f32 {
        let period_s = if self.turntable.enabled {
            self.turntable.period_s
        } else {
            0.0
        };
        match self.material.playing_clip() {
            Some(clip) if clip.looped => {
                clip.length_s * (period_s / clip.length_s).round().max(1.0)
            }
            Some(clip) => clip.length_s.max(period_s),
            None => period_s,
        }
    }

    /// How the subject has been turned.
    pub fn turn_at(&self, time_s: f32) -> Quat {
        self.turn_of(Turned::Subject, time_s)
    }

    /// The turntable's period gives way to the clip, so that the two end together.
    pub fn turn_of(&self, turned: Turned, time_s: f32) -> Quat {
        if turned != self.turntable.turns {
            return Quat::IDENTITY;
        }
        let duration_s = self.duration_s();
        let turns = (duration_s / self.turntable.period_s).round().max(1.0);
        let in_step = Turntable {
            period_s: duration_s / turns,
            ..self.turntable
        };
        in_step.rotation(time_s)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::preset::Material;

    #[test]
    fn a_clip_and_a_turntable_end_together() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let length_s = 0.2 + 8.0 * random.f32();
            let period_s = 1.0 + 8.0 * random.f32();
            let clip = Clip {
                length_s,
                looped: random.bool(),
                ..Clip::default()
            };
            let character = Character {
                clip: clip.name.clone(),
                clips: vec![clip.clone()],
                ..Character::default()
            };
            let preset = Preset {
                turntable: Turntable {
                    enabled: true,
                    period_s,
                    ..Turntable::default()
                },
                material: Material::Kirby(character.into()),
                ..Preset::default()
            };
            let duration_s = preset.duration_s();
            let plays = duration_s / length_s;
            assert!(plays > 0.999 && (!clip.looped || (plays - plays.round()).abs() < 1e-4));
            assert!(duration_s >= period_s / 1.5 && duration_s <= length_s.max(1.5 * period_s));
            let facing = |time_s: f32| preset.turn_at(time_s) * Vec3::Z;
            assert!(facing(duration_s).distance(Vec3::Z) < 1e-3);
            assert!(facing(0.1).distance(Vec3::Z) > 0.03);
        }
    }
}
