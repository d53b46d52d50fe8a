//! Everything around the subject: camera, light, ground, flare and display.

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::{
    ShadowSource,
    table::{Node, Param, choice, meta, section},
};

section! {
    Camera {
        eye: Vec3 = vec3(0.0, 2.2, 3.6), meta("Eye", "Where the camera stands.").length(-10.0, 10.0).rare();
        target: Vec3 = Vec3::ZERO, meta("Target", "The point it looks at and orbits.").length(-2.0, 2.0).rare();
        fov_deg: f32 = 30.0,
            meta("Field of view", "The vertical angle of view.").slider(5.0, 120.0, "°").within(0.01, 179.0);
        projection: Projection = Projection::Perspective,
            meta("Projection", "Orthographic shows, without perspective, what the field of view spans at the target.");
        aperture: f32 = 0.0,
            meta("Aperture", "The width of the lens. A wider one blurs more of what is out of focus, and 0 nothing.").length(0.0, 1.0).within(0.0, 100.0);
        focus_distance: f32 = 0.0,
            meta("Focus", "How far before the eye the picture is sharp; 0 follows the target.").length(0.0, 10.0).at_least(0.0);
    }
}

choice! {
    Projection {
        Perspective = "Perspective",
        Orthographic = "Orthographic",
    }
}

impl Camera {
    /// Unit vectors right, up and forward.
    pub fn basis(&self) -> [Vec3; 3] {
        let forward = (self.target - self.eye).normalize_or(Vec3::NEG_Z);
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        [right, right.cross(forward), forward]
    }

    pub fn distance(&self) -> f32 {
        self.eye.distance(self.target)
    }

    pub fn sharp_distance(&self) -> f32 {
        if self.focus_distance > 0.0 {
            self.focus_distance
        } else {
            self.distance()
        }
    }

    pub fn focus_on(&mut self, point: Vec3) {
        const NEAREST: f32 = 0.01;
        self.focus_distance = (point - self.eye).dot(self.basis()[2]).max(NEAREST);
    }

    /// Keeps what was in focus so, provided that the direction of view stays the same.
    pub fn slide_to(&mut self, eye: Vec3, target: Vec3) {
        let in_focus = self.eye + self.basis()[2] * self.focus_distance;
        self.eye = eye;
        self.target = target;
        if self.focus_distance > 0.0 {
            self.focus_on(in_focus);
        }
    }

    pub fn tan_half_fov(&self) -> f32 {
        (self.fov_deg.to_radians() / 2.0).tan()
    }

    /// Keeps the direction of view and fits a sphere into a picture of this width to height.
    pub fn frame(&mut self, center: Vec3, radius: f32, aspect: f32) {
        let half_angle = (self.tan_half_fov() * aspect.min(1.0)).atan();
        let eye = center - self.basis()[2] * radius / half_angle.sin();
        self.slide_to(eye, center);
    }
}

section! {
    Light {
        direction: Vec3 = vec3(-0.4, 0.8, 0.5),
            meta("Direction", "From the surface to the light; any length.").length(-1.0, 1.0).unity("_ToLight");
        color: Vec3 = Vec3::ONE, meta("Colour", "The colour of highlights.").color().unity("_LightTint");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Background {
    Environment,
    Color(Vec3),
}

impl Param for Background {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::Environment => Node::Group(Vec::new()),
            Self::Color(color) => color.node(),
        }
    }
}

section! {
    Ground {
        enabled: bool = false, meta("Enabled", "Draw a floor. The shadow shows with or without it.");
        color: Vec3 = Vec3::splat(0.8), meta("Colour", "The floor's colour.").color();
        radius: f32 = 3.0, meta("Radius", "Where the floor has faded out.").length(0.5, 10.0).at_least(0.001);
        drop: f32 = 0.0, meta("Gap", "How far below the resting subject the floor lies.").length(0.0, 2.0);
        lit: bool = false,
            meta("Lit", "For a stone or a jewel: the environment lights the floor, which takes the true shadow and caustic, and shows in the subject.");
        catcher: bool = false,
            meta("Shadow catcher", "A lit floor shows only what the stone changes, so that a white background stays pure white.");
        caustic_gain: f32 = 1.0,
            meta("Caustic", "Scales the light that the stone throws on a lit floor: 1 is the truth, and 0 leaves a plain shadow.").gain(4.0);
        falloff: f32 = 0.0,
            meta("Falloff", "Dims the far floor where the subject mirrors it, as a pool of light would, so that flat metal has a gradient.").share();
        gloss: f32 = 0.0, meta("Gloss", "How much of the stone a lit floor mirrors, head-on. Polished stone has 0.04.").share();
        roughness: f32 = 0.1, meta("Roughness", "Blurs that reflection.").share();
    }
}

section! {
    Shadow {
        enabled: bool = false, meta("Enabled", "Darken the ground under the subject.");
        opacity: f32 = 0.6, meta("Opacity", "How dark its deepest part is.").share();
        size: f32 = 1.0,
            meta("Size", "Its width, as a multiple of the subject's.").slider(0.2, 3.0, "×").at_least(0.001);
        color: Vec3 = Vec3::ZERO, meta("Colour", "The colour of its deepest part.").color();
        source: ShadowSource = ShadowSource::Soft,
            meta("Image", "`Soft` (a disc, or a stone's contact shadow), or a `File` whose alpha, or else darkness, is cast.").unity("_ShadowTex");
    }
}

section! {
    Flare {
        strength: f32 = 0.0, meta("Strength", "How bright the stars are; 0 turns them off.").gain(3.0);
        threshold: f32 = 1.5,
            meta("Threshold", "The linear brightness above which a point flares.").gain(30.0).logarithmic();
        points: u32 = 4, meta("Points", "The rays of each star.").slider(2.0, 12.0, "rays").within(1.0, 32.0);
        length: f32 = 1.0,
            meta("Length", "The longest ray, as a share of the image height.").slider(0.0, 1.5, "of 1").within(0.0, 4.0);
        angle_deg: f32 = 20.0, meta("Angle", "Turns every star.").angle();
        glow: f32 = 0.7, meta("Halo", "A soft halo around each star.").gain(2.0);
        stars: u32 = 24, meta("Stars", "At most this many of the brightest points flare.").bounded(1.0, 32.0, "stars");
    }
}

section! {
    Display {
        exposure_ev: f32 = 0.0,
            meta("Exposure", "Each stop doubles the brightness.").slider(-6.0, 6.0, "EV").within(-64.0, 64.0);
        tone_map: ToneMap = ToneMap::Neutral,
            meta("Tone map", "Filmic adds contrast, Neutral keeps colours and rolls off highlights, Clip applies no curve.");
    }
}

choice! {
    ToneMap {
        Clip = "None (clip)",
        Neutral = "Neutral",
        Filmic = "Filmic",
    }
}

section! {
    Turntable {
        enabled: bool = false, meta("Enabled", "Spin the subject about the vertical axis.");
        period_s: f32 = 4.0, meta("Period", "The time of one full turn, or of one rock to and fro.").slider(1.0, 20.0, "s").within(0.01, 3600.0);
        rock_deg: f32 = 0.0,
            meta("Rock", "Swings this far to each side, as jewellers show a stone; 0 turns right round.").slider(0.0, 60.0, "°").within(0.0, 180.0);
        turns: Turned = Turned::Subject, meta("Rotates", "The subject, or the environment and the light round a subject that stays still.");
    }
}

choice! {
    Turned {
        Subject = "The subject",
        Light = "The light",
    }
}

impl Turntable {
    pub fn rotation(&self, time_s: f32) -> glam::Quat {
        let turns = if self.enabled {
            (time_s / self.period_s).fract()
        } else {
            0.0
        };
        let phase = turns * std::f32::consts::TAU;
        glam::Quat::from_rotation_y(if self.rock_deg > 0.0 {
            self.rock_deg.to_radians() * phase.sin()
        } else {
            phase
        })
    }
}
