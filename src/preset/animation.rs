//! Clips: poses as keyframes, each a departure from the rest pose.

use std::collections::{HashMap, HashSet};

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
        stretch: f32 = 1.0,
            meta("Squash, stretch", "Below 1 it squashes the whole body onto the floor, and above 1 it stretches it upward. The volume stays the same.").slider(0.4, 1.8, "×").within(0.05, 20.0);
        expression: String = String::new(),
            meta("Expression", "Shown from this key to the next; empty or unknown keeps the rest face.");
        balls: Vec<BallPose> = Vec::new(), meta("Shapes", "The shapes that leave their rest pose.");
        whole: bool = true, meta("Whole pose", "Whether it keys the body, the face and every shape. Otherwise it keys only the shapes that it lists.");
        skips: Vec<String> = Vec::new(), meta("Skipped shapes", "The shapes that a whole pose leaves to their other keys.");
    }
}

section! {
    BallPose {
        name: String = String::new(), meta("Name", "The shape. Its mirror image is `NAME.mirror`.");
        offset: Vec3 = Vec3::ZERO, meta("Offset", "Added to its centre.").length(-1.0, 1.0);
        rotation_deg: Vec3 = Vec3::ZERO, meta("Rotation", "Turns it and its children about its pivot: about Z, then X, then Y.").angle();
        scale: f32 = 1.0, meta("Scale", "Multiplies its size, and its children's.").slider(0.0, 3.0, "×").within(0.0, 1000.0);
        stretch: f32 = 1.0,
            meta("Squash, stretch", "Below 1 it squashes the shape along its length, toward its pivot, and above 1 it stretches it. The volume stays the same.").slider(0.4, 1.8, "×").within(0.05, 20.0);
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

/// An easing that overshoots stops here.
const LEAST_STRETCH: f32 = 0.05;

impl BallPose {
    pub fn moves(&self) -> bool {
        let sizes = [self.scale, self.stretch];
        (self.offset, self.rotation_deg, sizes) != (Vec3::ZERO, Vec3::ZERO, [1.0; 2])
    }

    fn at_rest(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    fn toward(&self, next: &Self, share: f32) -> Self {
        Self {
            name: self.name.clone(),
            offset: self.offset.lerp(next.offset, share),
            rotation_deg: self.rotation_deg.lerp(next.rotation_deg, share),
            scale: self.scale.lerp(next.scale, share).max(0.0),
            stretch: self.stretch.lerp(next.stretch, share).max(LEAST_STRETCH),
        }
    }
}

impl Key {
    pub fn ball(&self, name: &str) -> BallPose {
        self.balls
            .iter()
            .find(|pose| pose.name == name)
            .cloned()
            .unwrap_or_else(|| BallPose::at_rest(name))
    }

    /// Of two poses with one name, the first counts.
    pub fn balls_by_name(&self) -> HashMap<&str, &BallPose> {
        self.balls
            .iter()
            .rev()
            .map(|pose| (pose.name.as_str(), pose))
            .collect()
    }

    pub fn set_ball(&mut self, pose: BallPose) {
        self.skips.retain(|name| *name != pose.name);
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
        let body = Transform {
            position: self.body.position.lerp(next.body.position, share),
            rotation_deg: self.body.rotation_deg.lerp(next.body.rotation_deg, share),
            scale: self
                .body
                .scale
                .lerp(next.body.scale, share)
                .max(Vec3::splat(1e-3)),
        };
        let (from, to) = (self.balls_by_name(), next.balls_by_name());
        let mut seen = HashSet::new();
        let names = self
            .balls
            .iter()
            .chain(&next.balls)
            .map(|pose| pose.name.as_str());
        let between = |name: &str| {
            let rest = &BallPose::at_rest(name);
            let [from, to] = [&from, &to].map(|poses| poses.get(name).copied().unwrap_or(rest));
            from.toward(to, share)
        };
        Self {
            ease: self.ease,
            body,
            stretch: self.stretch.lerp(next.stretch, share).max(LEAST_STRETCH),
            expression: self.expression.clone(),
            balls: names
                .filter(|name| seen.insert(*name))
                .map(between)
                .collect(),
            ..Self::default()
        }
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
        let between = self.keys_round(time_s, |key| key.whole);
        let mut pose =
            between.map_or_else(Key::default, |(from, to, share)| from.toward(to, share));
        for name in self.shapes_with_own_timing() {
            let between = self.keys_round(time_s, |key| key.keys_shape(name));
            let own =
                between.map(|(from, to, share)| from.ball(name).toward(&to.ball(name), share));
            pose.set_ball(own.unwrap_or_else(|| BallPose::at_rest(name)));
        }
        Key { time_s, ..pose }
    }

    /// Of the keys that count, those before and after a time, and how far the pose has come between them.
    fn keys_round(&self, time_s: f32, counts: impl Fn(&Key) -> bool) -> Option<(&Key, &Key, f32)> {
        let counted = self
            .keys
            .iter()
            .filter(|key| key.time_s <= self.length_s && counts(key));
        let mut keys: Vec<_> = counted.collect();
        keys.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        let (first, last) = (*keys.first()?, *keys.last()?);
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
        Some((from, to, from.ease.at(share)))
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

    /// Every pose that a key gives a shape.
    pub fn shape_poses(&self) -> impl Iterator<Item = &BallPose> {
        let keys = self.clips.iter().flat_map(|clip| &clip.keys);
        keys.flat_map(|key| &key.balls)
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
