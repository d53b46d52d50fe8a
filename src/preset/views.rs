//! Standard and saved views, and fitting a subject to the frame.

use anyhow::{Context, Result};
use glam::{Vec2, Vec3, vec2};

use super::{
    Camera, Preset, Projection,
    table::{meta, section},
};

/// The first is the preset's own camera.
pub const STANDARD_VIEWS: [&str; 4] = ["hero", "front", "side", "top"];

section! {
    SavedView {
        name: String = "view".into(), meta("Name", "`--views` finds it by this name, which also goes into its pictures' names.");
        camera: Camera = Camera::default(), meta("Camera", "Where it is seen from.");
    }
}

impl Preset {
    /// The standard views, and then the saved ones.
    pub fn view_names(&self) -> Vec<String> {
        let mut names = STANDARD_VIEWS.map(String::from).to_vec();
        for view in &self.views {
            if !names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&view.name))
            {
                names.push(view.name.clone());
            }
        }
        names
    }

    pub fn view(&self, name: &str) -> Result<Camera> {
        let mut saved = self.views.iter();
        if let Some(view) = saved.find(|view| view.name.eq_ignore_ascii_case(name)) {
            return Ok(view.camera.clone());
        }
        let mut standard =
            STANDARD_VIEWS
                .iter()
                .zip([None, Some(Vec3::Z), Some(Vec3::X), Some(Vec3::Y)]);
        let (_, side) = standard
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .with_context(|| {
                format!(
                    "there is no view `{name}`; there are: {}",
                    self.view_names().join(", ")
                )
            })?;
        Ok(side.map_or(self.camera.clone(), |side| Camera {
            eye: self.camera.target + side * self.camera.distance(),
            focus_distance: 0.0,
            ..self.camera.clone()
        }))
    }
}

impl Camera {
    /// Keeps the direction of view, centres these points, and lets them fill a picture of this width to height.
    /// `margin` is the share of the picture that stays free on each side.
    pub fn fit(&mut self, points: &[Vec3], aspect: f32, margin: f32) {
        /// In perspective each move changes the outline a little, so it is measured again.
        const ROUNDS: usize = 24;
        let Some(first) = points.first() else { return };
        let reach = points
            .iter()
            .map(|point| point.distance(*first))
            .fold(1e-3, f32::max);
        self.frame(*first, 1.5 * reach, aspect);
        let [right, up, forward] = self.basis();
        let half_frame = self.tan_half_fov() * vec2(aspect, 1.0);
        for _ in 0..ROUNDS {
            let depth = |point: &Vec3| match self.projection {
                Projection::Perspective => (point - self.eye).dot(forward),
                Projection::Orthographic => self.distance(),
            };
            let seen = |point: &Vec3| {
                vec2((point - self.eye).dot(right), (point - self.eye).dot(up)) / depth(point)
            };
            let least = points.iter().map(seen).fold(Vec2::MAX, Vec2::min);
            let most = points.iter().map(seen).fold(Vec2::MIN, Vec2::max);
            let nearest = points.iter().map(depth).fold(f32::MAX, f32::min);
            let farthest = points.iter().map(depth).fold(0.0, f32::max);

            let shift = least.midpoint(most) * nearest;
            let excess = ((most - least) / 2.0 / half_frame).max_element() / (1.0 - 2.0 * margin);
            let retreat = nearest * (excess.max(0.1) - 1.0);
            let eye = self.eye + shift.x * right + shift.y * up - retreat * forward;
            self.slide_to(eye, eye + forward * (nearest.midpoint(farthest) + retreat));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{render::lens::Lens, testing};

    #[test]
    fn any_cloud_of_points_is_centred_and_fills_the_frame_up_to_its_margin() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let (middle, stretch) = (
                testing::random_direction(&mut random),
                testing::random_direction(&mut random).abs() + 0.1,
            );
            let points: Vec<_> = (0..40)
                .map(|_| middle + stretch * testing::random_direction(&mut random))
                .collect();
            let aspect = 0.5 + 1.5 * random.f32();
            let mut camera = Camera {
                eye: 5.0 * testing::random_direction(&mut random),
                fov_deg: 10.0 + 50.0 * random.f32(),
                projection: Projection::ALL[random.usize(..2)],
                ..Camera::default()
            };
            let forward = camera.basis()[2];
            camera.fit(&points, aspect, 0.1);

            let seen = || {
                points
                    .iter()
                    .map(|point| Lens::of(&camera).project(*point).unwrap() / vec2(aspect, 1.0))
            };
            let (least, most) = (
                seen().fold(Vec2::MAX, Vec2::min),
                seen().fold(Vec2::MIN, Vec2::max),
            );
            assert!(
                (least + most).length() < 0.01 && (most.max_element() - 0.8).abs() < 0.01,
                "{least} {most}"
            );
            assert!(camera.basis()[2].distance(forward) < 1e-3);
        }
    }

    #[test]
    fn a_saved_view_replaces_the_standard_one_of_its_name() {
        let preset = testing::preset(
            "",
            &[r#"views=[(name: "Top", camera: (eye: (1, 9, 0))), (name: "clasp")]"#],
        );
        assert_eq!(preset.view("top").unwrap().eye, glam::vec3(1.0, 9.0, 0.0));
        assert_eq!(preset.view("side").unwrap().basis()[2], Vec3::NEG_X);
        testing::assert_fails(
            preset.view("back"),
            &["`back`", "hero, front, side, top, clasp"],
        );
    }
}
