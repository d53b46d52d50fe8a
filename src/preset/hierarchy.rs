//! Which of a character's shapes carries which, and the props that they form.

use std::collections::HashMap;

use glam::{Quat, Vec3};

use super::{Ball, Character, MIRROR_SUFFIX, degrees_near, rotation_from_degrees};

impl Character {
    /// By shape, the one that carries it: its parent, or else the first shape of its prop.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let (by_name, roots) = (self.first_of_each(|ball| &ball.name), self.prop_roots());
        let parent = |(index, ball): (usize, &Ball)| match ball.parent.as_str() {
            "" => roots
                .get(ball.prop.as_str())
                .copied()
                .filter(|root| *root != index),
            name => by_name.get(name).copied(),
        };
        self.balls.iter().enumerate().map(parent).collect()
    }

    /// Each prop's name, with its first shape.
    pub fn prop_roots(&self) -> HashMap<&str, usize> {
        self.first_of_each(|ball| &ball.prop)
    }

    fn first_of_each(&self, name_of: fn(&Ball) -> &String) -> HashMap<&str, usize> {
        let names = self.balls.iter().map(|ball| name_of(ball).as_str());
        let numbered = names.enumerate().rev().filter(|(_, name)| !name.is_empty());
        numbered.map(|(index, name)| (name, index)).collect()
    }

    /// In the order of their first shapes.
    pub fn prop_names(&self) -> Vec<String> {
        let mut roots: Vec<_> = self.prop_roots().into_values().collect();
        roots.sort_unstable();
        roots
            .into_iter()
            .map(|root| self.balls[root].prop.clone())
            .collect()
    }

    /// The shapes that one carries, however far down.
    pub fn descendants(&self, index: usize) -> Vec<usize> {
        let parents = self.parents();
        let is_carried = |other: &usize| {
            let ancestors = std::iter::successors(parents[*other], |above| parents[*above]);
            ancestors
                .take(parents.len())
                .any(|ancestor| ancestor == index)
        };
        (0..parents.len()).filter(is_carried).collect()
    }

    /// Once a shape has been moved or turned from where `before` was, this brings along what it carries.
    pub fn bring_descendants(&mut self, index: usize, before: &Ball) {
        let after = self.balls[index].clone();
        if (after.center, after.rotation_deg) == (before.center, before.rotation_deg) {
            return;
        }
        let turn = rotation_from_degrees(after.rotation_deg)
            * rotation_from_degrees(before.rotation_deg).inverse();
        for index in self.descendants(index) {
            let ball = &mut self.balls[index];
            // A pair stays symmetrical, so on a single shape it cannot follow a turn or a move to one side.
            if ball.mirror && !after.mirror {
                ball.center += (after.center - before.center).with_x(0.0);
            } else {
                ball.carry(before.center, turn, after.center);
            }
        }
    }

    /// A prop's first shape cannot hang on a shape that it carries. This takes such parents away.
    pub fn free_prop_roots(&mut self) {
        let mut roots: Vec<_> = self.prop_roots().into_values().collect();
        roots.sort_unstable();
        for root in roots {
            if self.descendants(root).contains(&root) {
                self.balls[root].parent.clear();
            }
        }
    }

    /// Its children go to its own parent, and so does its prop if it was the first of one.
    pub fn remove_ball(&mut self, index: usize) {
        let was_root = self.prop_roots().values().any(|root| *root == index);
        let gone = self.balls.remove(index);
        let heir = self
            .prop_roots()
            .get(gone.prop.as_str())
            .copied()
            .filter(|_| was_root);
        for (index, ball) in self.balls.iter_mut().enumerate() {
            let is_orphan = !gone.name.is_empty() && ball.parent == gone.name;
            if heir == Some(index) {
                ball.parent.clone_from(&gone.parent);
            } else if is_orphan && heir.is_some() && ball.prop == gone.prop {
                ball.parent.clear();
            } else if is_orphan {
                ball.parent.clone_from(&gone.parent);
            }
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
        for key in self.clips.iter_mut().flat_map(|clip| &mut clip.keys) {
            for keyed in key
                .balls
                .iter_mut()
                .map(|pose| &mut pose.name)
                .chain(&mut key.skips)
            {
                if let Some(suffix @ ("" | MIRROR_SUFFIX)) = keyed.strip_prefix(&old) {
                    *keyed = format!("{name}{suffix}");
                }
            }
        }
    }
}

impl Ball {
    /// Turns it about `from`, and moves it as far as that point is from `to`.
    pub fn carry(&mut self, from: Vec3, turn: Quat, to: Vec3) {
        if turn.is_near_identity() {
            self.center += to - from;
            return;
        }
        self.center = to + turn * (self.center - from);
        self.pivot = turn * self.pivot;
        self.turn(turn);
    }

    /// About its own centre.
    pub fn turn(&mut self, turn: Quat) {
        let turned = (turn * rotation_from_degrees(self.rotation_deg)).normalize();
        self.rotation_deg = degrees_near(turned, self.rotation_deg);
    }
}
