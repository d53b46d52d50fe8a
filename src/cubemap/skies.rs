//! The built-in HDR environments. Their look is part of the preset format.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{
    Map,
    generate::{random, smoothstep},
    panorama_direction,
};
use crate::picture::Image;

/// Edges are softened over about two texels.
const EDGE: f32 = 0.007;

fn panorama(width: usize, color: impl Fn(Vec3) -> Vec3 + Sync) -> Map {
    Map::Panorama(Image::from_fn(width, width / 2, |x, y| {
        color(panorama_direction(
            (vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, width as f32 / 2.0),
        ))
        .extend(1.0)
    }))
}

/// Azimuth 0 is toward +Z, where the default camera stands.
fn toward(azimuth_deg: f32, elevation_deg: f32) -> Vec3 {
    let (azimuth, elevation) = (azimuth_deg.to_radians(), elevation_deg.to_radians());
    vec3(
        azimuth.sin() * elevation.cos(),
        elevation.sin(),
        azimuth.cos() * elevation.cos(),
    )
}

/// A flat rectangle that faces the origin: a softbox or a dark card.
struct Panel {
    axes: [Vec3; 3],
    half_size: Vec2,
    color: Vec3,
}

impl Panel {
    fn new(azimuth_deg: f32, elevation_deg: f32, size_deg: [f32; 2], color: Vec3) -> Self {
        let (normal, right) = (
            toward(azimuth_deg, elevation_deg),
            toward(azimuth_deg + 90.0, 0.0),
        );
        let half_size = Vec2::from(size_deg.map(|angle| (angle.to_radians() / 2.0).tan()));
        Self {
            axes: [right, normal.cross(right), normal],
            half_size,
            color,
        }
    }

    fn over(&self, behind: Vec3, direction: Vec3) -> Vec3 {
        let depth = direction.dot(self.axes[2]);
        let at = vec2(direction.dot(self.axes[0]), direction.dot(self.axes[1])) / depth;
        let outside = (at.abs() - self.half_size).max_element();
        if depth <= 0.0 || outside > EDGE {
            return behind;
        }
        // A softbox is brightest near its lamp, which gives facets a gradient.
        let falloff =
            0.3 + 0.7 * (-1.3 * (at / self.half_size - vec2(0.2, 0.3)).length_squared()).exp();
        behind.lerp(self.color * falloff, smoothstep(EDGE, -EDGE, outside))
    }
}

fn disc(direction: Vec3, center: Vec3, radius_deg: f32) -> f32 {
    let (radius, squared) = (radius_deg.to_radians(), direction.distance_squared(center));
    if squared > (radius + EDGE).powi(2) {
        0.0
    } else {
        smoothstep(radius + EDGE, radius - EDGE, squared.sqrt())
    }
}

/// Smooth value noise in 0..1, summed over four octaves.
fn clouds(seed: u32, at: Vec2) -> f32 {
    let octave = |octave: u32| {
        let at = at * (1 << octave) as f32 + 500.0;
        let (cell, share) = (at.as_uvec2(), at.fract().map(|x| smoothstep(0.0, 1.0, x)));
        let corner = |x: u32, y: u32| random(seed + octave, (cell.x + x) as usize, cell.y + y);
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
        (row(0) + (row(1) - row(0)) * share.y) / (1 << octave) as f32
    };
    (0..4).map(octave).sum::<f32>() / 1.875
}

/// Softboxes and strip lights between dark cards, over a pale sweep, with small bright lamps for fire.
pub fn studio() -> Map {
    let (warm, cool, black) = (
        vec3(1.0, 0.97, 0.94),
        vec3(0.92, 0.96, 1.05),
        Vec3::splat(0.003),
    );
    let mut panels = vec![
        Panel::new(-52.0, 44.0, [36.0, 34.0], warm * 2.8),
        Panel::new(62.0, 40.0, [24.0, 42.0], cool * 2.4),
        Panel::new(152.0, 56.0, [22.0, 26.0], cool * 1.8),
        Panel::new(-10.0, 76.0, [26.0, 14.0], Vec3::splat(2.4)),
        Panel::new(-128.0, 34.0, [12.0, 46.0], cool * 3.0),
        Panel::new(120.0, 20.0, [10.0, 38.0], warm * 3.0),
        Panel::new(-24.0, 12.0, [20.0, 14.0], Vec3::splat(2.0)),
        Panel::new(26.0, 14.0, [10.0, 26.0], Vec3::splat(2.2)),
        Panel::new(16.0, 54.0, [8.0, 16.0], Vec3::splat(3.0)),
        Panel::new(-78.0, 8.0, [18.0, 16.0], cool * 1.6),
        Panel::new(0.0, 36.0, [22.0, 30.0], black),
        Panel::new(-100.0, 30.0, [20.0, 60.0], black),
        Panel::new(98.0, 40.0, [16.0, 60.0], black),
        Panel::new(-160.0, 58.0, [26.0, 40.0], black),
        Panel::new(178.0, 14.0, [44.0, 24.0], black),
    ];
    panels.extend((0..6).map(|i| Panel::new(20.0 + 60.0 * i as f32, -30.0, [22.0, 40.0], black)));
    let lamps: Vec<_> = (0..30)
        .map(|i| {
            (
                toward(i as f32 * 137.5 + 12.0, 6.0 + 70.0 * random(5, i, 0)),
                14.0 + 60.0 * random(5, i, 1).powi(2),
            )
        })
        .collect();
    panorama(1024, |direction| {
        let dome = cool
            * (0.012
                + 0.07 * smoothstep(0.0, 0.9, direction.y)
                + 0.4 * smoothstep(-0.1, -0.9, direction.y));
        let lit = panels
            .iter()
            .fold(dome, |behind, panel| panel.over(behind, direction));
        lit + Vec3::splat(
            lamps
                .iter()
                .map(|(center, power)| power * disc(direction, *center, 1.2))
                .sum(),
        )
    })
}

fn sunset_sky(direction: Vec3, sun: Vec3) -> Vec3 {
    let (height, sunward) = (direction.y.max(0.0), direction.dot(sun) * 0.5 + 0.5);
    let horizon = vec3(0.42, 0.22, 0.3).lerp(vec3(2.4, 0.75, 0.16), sunward.powi(4));
    let middle = vec3(0.2, 0.2, 0.42).lerp(vec3(0.85, 0.42, 0.34), sunward.powi(3));
    let clear = horizon
        .lerp(middle, smoothstep(0.0, 0.3, height))
        .lerp(vec3(0.05, 0.1, 0.3), smoothstep(0.15, 0.85, height));
    let cover = clouds(
        3,
        vec2(direction.x, direction.z * 2.0) / (height + 0.16) * 1.3,
    );
    let cloud = vec3(0.75, 0.42, 0.42).lerp(vec3(3.2, 1.5, 0.7), sunward.powi(3))
        * (1.0 - 0.85 * smoothstep(0.58, 0.76, cover));
    clear.lerp(
        cloud,
        smoothstep(0.5, 0.6, cover) * smoothstep(0.02, 0.15, height),
    ) + vec3(5.0, 2.2, 0.5) * sunward.powi(300)
}

/// A low sun and lit clouds over hills and still water.
pub fn sunset() -> Map {
    let sun = toward(-140.0, 9.0);
    panorama(2048, |direction| {
        let above = direction.with_y(direction.y.abs());
        let ridge = 0.16 * clouds(9, vec2(direction.x, direction.z) * 2.2) - 0.04;
        let sky = sunset_sky(above, sun).lerp(
            vec3(0.02, 0.013, 0.025),
            smoothstep(0.003, -0.003, above.y - ridge),
        );
        match direction.y < 0.0 {
            true => sky * (0.12 + 0.6 * (1.0 - above.y).powi(4)),
            false => sky + vec3(900.0, 520.0, 220.0) * disc(direction, sun, 1.0),
        }
    })
}

/// A moon, strings of lanterns and shop signs over a wet square.
pub fn night() -> Map {
    let moon = toward(-50.0, 48.0);
    let hues = [
        vec3(1.0, 0.62, 0.26),
        vec3(1.0, 0.8, 0.55),
        vec3(0.55, 0.75, 1.0),
    ];
    let lanterns: Vec<_> = (0..44)
        .map(|i| {
            let (azimuth, string) = (
                (i / 2) as f32 * 360.0 / 22.0 + (i % 2) as f32 * 8.0,
                (i % 2) as f32,
            );
            let elevation =
                22.0 + 36.0 * string + 9.0 * (azimuth.to_radians() * 2.0 + string).sin().abs();
            (
                toward(azimuth, elevation),
                hues[i % 3] * (14.0 + 36.0 * random(8, i, 0)),
            )
        })
        .collect();
    let neon = [
        vec3(2.6, 0.25, 1.3),
        vec3(0.2, 1.6, 2.6),
        vec3(2.6, 1.5, 0.6),
        vec3(1.3, 1.6, 2.4),
    ];
    let signs: Vec<_> = (0..11)
        .map(|i| {
            let size = [8.0 + 16.0 * random(2, i, 0), 5.0 + 12.0 * random(2, i, 1)];
            Panel::new(
                i as f32 * 32.7,
                9.0 + 5.0 * random(2, i, 2),
                size,
                neon[i % 4] * 1.4,
            )
        })
        .collect();
    panorama(1024, |direction| {
        let above = direction.with_y(direction.y.abs());
        let moonward = (above.dot(moon) * 0.5 + 0.5).powi(12);
        let cover = smoothstep(
            0.45,
            0.7,
            clouds(4, vec2(above.x, above.z) / (above.y + 0.3) * 2.0),
        );
        let sky = vec3(0.03, 0.02, 0.06).lerp(vec3(0.004, 0.008, 0.03), above.y.sqrt())
            + vec3(0.55, 0.7, 1.0) * (moonward * (0.25 + 1.6 * cover) + 0.12 * cover * above.y);
        let lit = signs
            .iter()
            .fold(sky, |behind, sign| sign.over(behind, above));
        if direction.y < 0.0 {
            return lit * 0.15;
        }
        let lamps: Vec3 = lanterns
            .iter()
            .map(|(center, color)| color * disc(direction, *center, 1.2))
            .sum();
        lit + lamps + vec3(50.0, 56.0, 66.0) * disc(direction, moon, 2.5)
    })
}
