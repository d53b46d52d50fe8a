//! The curved cuts as seen from above. Each gives the point that lies at a parameter from 0 to 2π.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, FloatExt, dvec2};

/// A convex curve round the origin, 2 wide along its second axis.
pub struct Outline {
    point: fn(f64) -> DVec2,
    /// Along its first axis.
    pub length: f64,
    /// Only one half is given, which is mirrored.
    pub is_half: bool,
}

pub const CIRCLE: Outline = Outline {
    point: DVec2::from_angle,
    length: 2.0,
    is_half: false,
};
pub const CUSHION: Outline = Outline {
    point: cushion,
    ..CIRCLE
};
pub const MARQUISE: Outline = Outline {
    point: marquise,
    ..CIRCLE
};
pub const PEAR: Outline = Outline {
    point: pear,
    length: PEAR_TIP + 1.0,
    is_half: false,
};
pub const HEART: Outline = Outline {
    point: half_heart,
    length: 1.95,
    is_half: true,
};

/// A fine girdle keeps this close to the curve, as a share of the distance from the centre.
const FINE_TOLERANCE: f64 = 0.0015;

impl Outline {
    /// A sector runs from one main facet to the next.
    pub fn sector_count(&self) -> usize {
        if self.is_half { 5 } else { 8 }
    }

    /// The point at a count of sectors from the start.
    pub fn at(&self, sector: f64) -> DVec2 {
        let sweep = if self.is_half { PI } else { TAU };
        (self.point)(sector * sweep / self.sector_count() as f64)
    }

    pub fn tangent(&self, sector: f64) -> DVec2 {
        const STEP: f64 = 1e-5;
        (self.at(sector + STEP) - self.at(sector - STEP)).normalize()
    }

    /// The girdle's corners over the half sector from `start`, with both ends. A fine one has the fewest even steps
    /// that keep to the tolerance. Stretching the outline changes no share of a distance from the centre.
    pub fn girdle_corners(&self, start: f64, is_fine: bool) -> Vec<DVec2> {
        const COARSE_STEPS: usize = 2;
        const MOST_STEPS: usize = 16;
        let place = |step: usize, steps: usize| start + 0.5 * step as f64 / steps as f64;
        let is_close = |&steps: &usize| {
            (0..steps)
                .all(|step| self.gap(place(step, steps), place(step + 1, steps)) <= FINE_TOLERANCE)
        };
        let steps = if is_fine {
            (1..MOST_STEPS).find(is_close).unwrap_or(MOST_STEPS)
        } else {
            COARSE_STEPS
        };
        (0..=steps)
            .map(|step| self.at(place(step, steps)))
            .collect()
    }

    /// How far the chord between two places falls short of the curve, as a share of the distance from the centre.
    fn gap(&self, from: f64, to: f64) -> f64 {
        const SAMPLES: u32 = 32;
        let across = (self.at(to) - self.at(from)).perp();
        let gap_at = |sample: u32| {
            let on_curve = self.at(from.lerp(to, f64::from(sample) / f64::from(SAMPLES)));
            1.0 - self.at(from).dot(across) / on_curve.dot(across)
        };
        (1..SAMPLES).map(gap_at).fold(0.0, f64::max)
    }
}

pub fn quadratic_bezier([start, control, end]: [DVec2; 3], t: f64) -> DVec2 {
    start.lerp(control, t).lerp(control.lerp(end, t), t)
}

/// A superellipse.
fn cushion(angle: f64) -> DVec2 {
    const EXPONENT: f64 = 3.4;
    let toward = DVec2::from_angle(angle);
    toward
        / toward
            .abs()
            .powf(EXPONENT)
            .element_sum()
            .powf(1.0 / EXPONENT)
}

/// Two parabolas that meet in points.
fn marquise(angle: f64) -> DVec2 {
    /// Draws the facets toward the points, where the curve is steep.
    const CROWDING: f64 = 0.35;
    let along = (angle / PI).rem_euclid(2.0) - 1.0;
    let x = 2.0 * along.abs() - 1.0;
    let x = x.lerp((x * FRAC_PI_2).sin(), CROWDING);
    dvec2(x, -along.signum() * (1.0 - x * x))
}

const PEAR_TIP: f64 = 1.75;

/// A half circle, and two parabolas that meet in a point.
fn pear(angle: f64) -> DVec2 {
    /// Draws the facets toward the point.
    const CROWDING: f64 = 0.2;
    let angle = (angle + PI).rem_euclid(TAU) - PI;
    if angle.abs() >= FRAC_PI_2 {
        return DVec2::from_angle(angle);
    }
    let along = (1.0 - angle.abs() / FRAC_PI_2).lerp(angle.cos(), CROWDING);
    dvec2(PEAR_TIP * along, angle.signum() * (1.0 - along * along))
}

/// From the tip, round one lobe, to the cleft: a curved flank and then an arc of a circle.
fn half_heart(angle: f64) -> DVec2 {
    const LOBE_CENTER: DVec2 = dvec2(-0.29, 0.44);
    const LOBE_RADIUS: f64 = 0.56;
    const TIP: DVec2 = dvec2(1.1, 0.0);
    const FLANK_CONTROL: DVec2 = dvec2(0.42, 1.0);
    const FLANK_SHARE: f64 = 0.4;
    let share = angle.clamp(0.0, PI) / PI;
    if share < FLANK_SHARE {
        let widest = LOBE_CENTER + DVec2::Y * LOBE_RADIUS;
        return quadratic_bezier([TIP, FLANK_CONTROL, widest], share / FLANK_SHARE);
    }
    let sweep = FRAC_PI_2 + (LOBE_CENTER.y / LOBE_RADIUS).asin();
    let turned = sweep * (share - FLANK_SHARE) / (1.0 - FLANK_SHARE);
    LOBE_CENTER + DVec2::from_angle(FRAC_PI_2 + turned) * LOBE_RADIUS
}
