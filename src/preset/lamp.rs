//! Distant lamps, which are painted into a slot's map, and the plain dome that a studio starts from.

use glam::{Vec2, Vec3, vec2, vec3};

use super::table::{choice, meta, section};

section! {
    Lamp {
        shape: LampShape = LampShape::Box, meta("Shape", "A soft box, a disc, or a dark flag that hides what is behind it.");
        direction: Vec3 = vec3(-0.5, 0.7, 0.5),
            meta("Direction", "From the subject to the lamp, before the slot's rotation; any length.").length(-1.0, 1.0).rare();
        size_deg: Vec2 = vec2(30.0, 30.0),
            meta("Size", "Its width and height. A smaller lamp throws sharper shadows and caustics, and gives more fire.").slider(0.5, 90.0, "°").within(0.5, 180.0);
        softness: f32 = 0.2, meta("Softness", "How far its edge fades.").share();
        gradient: f32 = 0.0, meta("Gradient", "How much it fades from its top to its bottom, which gives flat metal a sweep of light.").share();
        turn_deg: f32 = 0.0, meta("Turn", "Turns it about its own middle.").angle();
        color: Vec3 = Vec3::ONE, meta("Colour", "The colour of its light.").color();
        strength: f32 = 0.4,
            meta("Strength", "At 1 it alone lights a white card that faces it to white, whatever its size. A flag is black from 1.").gain(2.0).within(0.0, 1000.0);
    }
}

choice! {
    LampShape {
        Box = "Soft box",
        Disc = "Disc",
        Flag = "Flag",
    }
}

impl LampShape {
    /// A lamp of this shape to start from.
    pub fn standard_cut(self) -> Lamp {
        let (side_deg, strength) = match self {
            Self::Box => return Lamp::default(),
            Self::Disc => (3.0, 1.2),
            Self::Flag => (30.0, 1.0),
        };
        Lamp {
            shape: self,
            size_deg: Vec2::splat(side_deg),
            strength,
            ..Lamp::default()
        }
    }
}

section! {
    Dome {
        top: Vec3 = Vec3::splat(0.5), meta("Top", "The light overhead.").color();
        horizon: Vec3 = Vec3::splat(0.3), meta("Horizon", "The light all round.").color();
        bottom: Vec3 = Vec3::splat(0.2), meta("Bottom", "The light from below.").color();
    }
}
