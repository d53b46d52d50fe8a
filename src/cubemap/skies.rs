//! The built-in HDR environments. Their look is part of the preset format.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{
    Map,
    noise::{clouds, random, smoothstep},
    panorama_direction, spiral_direction,
};
use crate::{picture::Image, preset::Dome};

/// Edges are softened over about two texels.
const EDGE: f32 = 0.007;
const LAMP_RADIUS_DEG: f32 = 1.2;

fn panorama(width: usize, color: impl Fn(Vec3) -> Vec3 + Sync) -> Map {
    let size = vec2(width as f32, width as f32 / 2.0);
    Map::Panorama(Image::from_fn(width, width / 2, |x, y| {
        let uv = (vec2(x as f32, y as f32) + 0.5) / size;
        color(panorama_direction(uv)).extend(1.0)
    }))
}

/// Azimuth 0 is toward +Z, where the default camera stands.
fn toward(azimuth_deg: f32, elevation_deg: f32) -> Vec3 {
    let azimuth = azimuth_deg.to_radians();
    let elevation = elevation_deg.to_radians();
    vec3(
        azimuth.sin() * elevation.cos(),
        elevation.sin(),
        azimuth.cos() * elevation.cos(),
    )
}

/// Hard light from every side: panels of very different brightness, with sharp edges and dark gaps. A facet sees only
/// one of them, so that neighbouring facets differ even in a stone that is a few pixels wide.
pub fn sparkle() -> Map {
    const PANELS: usize = 54;
    const LAMPS: usize = 16;
    const LEVELS: [f32; 9] = [1.5, 0.03, 0.9, 2.2, 0.45, 1.15, 0.1, 0.7, 1.3];
    let panels: Vec<_> = (0..PANELS)
        .map(|index| spiral_direction(index, PANELS))
        .collect();
    let lamps: Vec<_> = (0..LAMPS)
        .map(|index| spiral_direction(index, LAMPS).yzx())
        .collect();
    panorama(1024, |direction| {
        let closeness = |index: &usize| panels[*index].dot(direction);
        let nearest = (0..PANELS)
            .max_by(|a, b| closeness(a).total_cmp(&closeness(b)))
            .unwrap_or(0);
        let graded = LEVELS[nearest % LEVELS.len()]
            * (1.0 + 1.5 * (direction - panels[nearest]).dot(Vec3::ONE.normalize()));
        // What lies under a set stone is dimmer, so that its crown and its pavilion differ.
        let by_height = 0.84 + 0.4 * direction.y;
        let lamp =
            |lamp: &Vec3| 18.0 * smoothstep(0.03 + EDGE, 0.03 - EDGE, lamp.distance(direction));
        vec3(0.98, 1.0, 1.04) * (graded * by_height + lamps.iter().map(lamp).sum::<f32>())
    })
}

/// A flat rectangle that faces the origin: a softbox or a dark card.
struct Panel {
    axes: [Vec3; 3],
    half_size: Vec2,
    color: Vec3,
}

impl Panel {
    fn new(azimuth_deg: f32, elevation_deg: f32, size_deg: [f32; 2], color: Vec3) -> Self {
        let normal = toward(azimuth_deg, elevation_deg);
        let right = toward(azimuth_deg + 90.0, 0.0);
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
    let radius = radius_deg.to_radians();
    let squared = direction.distance_squared(center);
    if squared > (radius + EDGE).powi(2) {
        0.0
    } else {
        smoothstep(radius + EDGE, radius - EDGE, squared.sqrt())
    }
}

/// Softboxes and strip lights between dark cards, over a pale sweep, with small bright lamps for fire.
pub fn studio() -> Map {
    let warm = vec3(1.0, 0.97, 0.94);
    let cool = vec3(0.92, 0.96, 1.05);
    let black = Vec3::splat(0.003);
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
    let lamp = |index: usize| {
        const GOLDEN_ANGLE_DEG: f32 = 137.5;
        let azimuth = index as f32 * GOLDEN_ANGLE_DEG + 12.0;
        let elevation = 6.0 + 70.0 * random(5, index, 0);
        let power = 14.0 + 60.0 * random(5, index, 1).powi(2);
        (toward(azimuth, elevation), power)
    };
    let lamps: Vec<_> = (0..30).map(lamp).collect();
    panorama(1024, |direction| {
        let ceiling = 0.07 * smoothstep(0.0, 0.9, direction.y);
        let sweep = 0.4 * smoothstep(-0.1, -0.9, direction.y);
        let dome = cool * (0.012 + ceiling + sweep);
        let lit = panels
            .iter()
            .fold(dome, |behind, panel| panel.over(behind, direction));
        let glow =
            |(center, power): &(Vec3, f32)| power * disc(direction, *center, LAMP_RADIUS_DEG);
        lit + Vec3::splat(lamps.iter().map(glow).sum())
    })
}

/// An even gradient, to put lamps on.
pub fn dome(dome: &Dome) -> Map {
    panorama(256, |direction| {
        let pole = if direction.y > 0.0 {
            dome.top
        } else {
            dome.bottom
        };
        dome.horizon
            .lerp(pole, smoothstep(0.0, 0.8, direction.y.abs()))
    })
}

fn sunset_sky(direction: Vec3, sun: Vec3) -> Vec3 {
    let height = direction.y.max(0.0);
    let sunward = direction.dot(sun) * 0.5 + 0.5;
    let horizon = vec3(0.42, 0.22, 0.3).lerp(vec3(2.4, 0.75, 0.16), sunward.powi(4));
    let middle = vec3(0.2, 0.2, 0.42).lerp(vec3(0.85, 0.42, 0.34), sunward.powi(3));
    let clear = horizon
        .lerp(middle, smoothstep(0.0, 0.3, height))
        .lerp(vec3(0.05, 0.1, 0.3), smoothstep(0.15, 0.85, height));
    // Clouds lie on a plane overhead, so they crowd toward the horizon.
    let overhead = vec2(direction.x, direction.z * 2.0) / (height + 0.16) * 1.3;
    let cover = clouds(3, overhead);
    let cloud = vec3(0.75, 0.42, 0.42).lerp(vec3(3.2, 1.5, 0.7), sunward.powi(3))
        * (1.0 - 0.85 * smoothstep(0.58, 0.76, cover));
    let opacity = smoothstep(0.5, 0.6, cover) * smoothstep(0.02, 0.15, height);
    let halo = vec3(5.0, 2.2, 0.5) * sunward.powi(300);
    clear.lerp(cloud, opacity) + halo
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
        if direction.y < 0.0 {
            // Water reflects most at a grazing angle.
            sky * (0.12 + 0.6 * (1.0 - above.y).powi(4))
        } else {
            sky + vec3(900.0, 520.0, 220.0) * disc(direction, sun, 1.0)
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
    const LANTERNS_PER_STRING: usize = 22;
    // They alternate between a low string and a high one.
    let lantern = |index: usize| {
        let string = (index % 2) as f32;
        let azimuth = (index / 2) as f32 * 360.0 / LANTERNS_PER_STRING as f32 + string * 8.0;
        let swag = (azimuth.to_radians() * 2.0 + string).sin().abs();
        let elevation = 22.0 + 36.0 * string + 9.0 * swag;
        let color = hues[index % 3] * (14.0 + 36.0 * random(8, index, 0));
        (toward(azimuth, elevation), color)
    };
    let lanterns: Vec<_> = (0..2 * LANTERNS_PER_STRING).map(lantern).collect();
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
        let overhead = vec2(above.x, above.z) / (above.y + 0.3) * 2.0;
        let cover = smoothstep(0.45, 0.7, clouds(4, overhead));
        let dark = vec3(0.03, 0.02, 0.06).lerp(vec3(0.004, 0.008, 0.03), above.y.sqrt());
        let moonlight = moonward * (0.25 + 1.6 * cover) + 0.12 * cover * above.y;
        let sky = dark + vec3(0.55, 0.7, 1.0) * moonlight;
        let lit = signs
            .iter()
            .fold(sky, |behind, sign| sign.over(behind, above));
        if direction.y < 0.0 {
            return lit * 0.15;
        }
        let lamps: Vec3 = lanterns
            .iter()
            .map(|(center, color)| color * disc(direction, *center, LAMP_RADIUS_DEG))
            .sum();
        lit + lamps + vec3(50.0, 56.0, 66.0) * disc(direction, moon, 2.5)
    })
}
