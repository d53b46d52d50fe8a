//! Small pictures made on the CPU, each kept until what it shows has changed.

use std::collections::HashMap;

use egui::{Color32, ColorImage, TextureHandle, TextureId};
use glam::{Quat, Vec2, Vec3, vec2};

use crate::{
    cubemap::{Map, grade},
    picture::color::srgb_bytes,
    preset::Slot,
};

/// Smaller pictures take four samples a pixel, on a rotated grid.
const MOST_SMOOTHED_PIXELS: usize = 40_000;
const SMOOTH_TAPS: &[Vec2] = &[
    vec2(0.12, 0.38),
    vec2(0.62, 0.12),
    vec2(0.88, 0.62),
    vec2(0.38, 0.88),
];

#[derive(Default)]
pub struct Thumbnails(HashMap<String, (String, TextureHandle)>);

impl Thumbnails {
    /// `color` takes a place from 0 to 1 and gives linear light. It runs again only when `stamp` differs.
    pub fn get(
        &mut self,
        ctx: &egui::Context,
        name: &str,
        stamp: String,
        size: egui::Vec2,
        color: impl Fn(Vec2) -> Vec3,
    ) -> TextureId {
        let pixels = (size * ctx.pixels_per_point().min(2.0))
            .round()
            .max(egui::Vec2::splat(1.0));
        let width = pixels.x as usize;
        let height = pixels.y as usize;
        let stamp = format!("{stamp}{pixels:?}");
        if self.0.get(name).is_none_or(|(old, _)| *old != stamp) {
            let taps: &[Vec2] = if width * height < MOST_SMOOTHED_PIXELS {
                SMOOTH_TAPS
            } else {
                &[vec2(0.5, 0.5)]
            };
            let pixel = |index: usize| {
                let at = |tap: &Vec2| {
                    (vec2((index % width) as f32, (index / width) as f32) + tap)
                        / vec2(pixels.x, pixels.y)
                };
                let [r, g, b] = srgb_bytes(
                    taps.iter()
                        .map(|tap| color(at(tap)).min(Vec3::ONE))
                        .sum::<Vec3>()
                        / taps.len() as f32,
                );
                Color32::from_rgb(r, g, b)
            };
            let image = ColorImage::new([width, height], (0..width * height).map(pixel).collect());
            self.0.insert(
                name.into(),
                (
                    stamp,
                    ctx.load_texture(name, image, egui::TextureOptions::LINEAR),
                ),
            );
        }
        self.0[name].1.id()
    }

    /// What a slot shows in each direction, with its bright end rolled off.
    pub fn slot_view<'a>(
        map: &'a Map,
        slot: &'a Slot,
        rotation_deg: f32,
    ) -> impl Fn(Vec3) -> Vec3 + 'a {
        let turn = Quat::from_rotation_y(-rotation_deg.to_radians());
        move |direction| {
            let color = grade::graded(map.sample(turn * direction).truncate(), slot);
            color / color.max_element().max(1.0)
        }
    }
}
