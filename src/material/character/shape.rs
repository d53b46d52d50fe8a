//! One shape of a character, in one pose. Its distance follows `shaders/character/portable/shapes.wgsl`.

use glam::{Mat3, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, vec2};

use super::{
    pattern,
    similarity::{Similarity, flip, stretching},
    solid::{Section, Solid},
};
use crate::preset::{Ball, Finish, Pattern, ShapeKind, ShapeRole, rotation_from_degrees};

/// How many rows shaders read of it.
pub const ROWS: usize = 8;
/// A character without props, jelly or patterns needs only the first of them.
pub const PLAIN_ROWS: usize = 6;
/// Against its span. A straighter arc's radius would lose its digits.
const LEAST_BEND: f32 = 0.005;
/// A tube's outline is taken from this many balls along it.
const TUBE_BALLS: usize = 13;

#[derive(Clone, Debug)]
pub struct Shape {
    /// Its ball's index in the preset, and its own in the skeleton.
    pub ball: usize,
    pub joint: usize,
    /// Shapes melt, carve and paint only within their group. The body is 0.
    pub group: usize,
    pub is_mirror: bool,
    pub role: ShapeRole,
    pub kind: ShapeKind,
    pub center: Vec3,
    pub radius: f32,
    /// Half sizes. A torus has its two radii, and a tube its span, its bend and its radius at the tip.
    sizes: Vec3,
    /// A capsule's or a tube's far end, from its centre.
    pub tip: Vec3,
    tip_radius: f32,
    /// A tube runs along its own X, and bends toward its own Y. The others run along their own Y.
    turn: Quat,
    rounding: f32,
    taper: f32,
    /// A pose's squash or stretch, along its length.
    stretch: f32,
    pub color: Vec3,
    pub softness: f32,
    pub blend: f32,
    finish: Finish,
    pub pattern: Pattern,
    pattern_color: Vec3,
    pattern_size: f32,
}

impl Shape {
    /// Its skeleton gives it its numbers.
    pub fn new(ball: &Ball, is_mirror: bool, motion: Similarity) -> Self {
        let flip = flip(is_mirror);
        let turn = rotation_from_degrees(ball.rotation_deg);
        let turned = |vector: Vec3| motion.turn * (turn * vector * motion.scale * flip);
        let radius = ball.radius * motion.scale;
        let has_tip = matches!(ball.shape, ShapeKind::Capsule | ShapeKind::Tube);
        let mut shape = Self {
            ball: 0,
            joint: 0,
            group: 0,
            is_mirror,
            role: ball.role,
            kind: ball.shape,
            center: motion.apply(ball.center * flip),
            radius,
            sizes: Vec3::splat(radius),
            tip: if has_tip {
                turned(ball.tip)
            } else {
                Vec3::ZERO
            },
            tip_radius: if has_tip { radius * ball.taper } else { 0.0 },
            turn: motion.turn * Quat::from_xyzw(turn.x, turn.y * flip.x, turn.z * flip.x, turn.w),
            rounding: ball.rounding,
            taper: if matches!(ball.shape, ShapeKind::Cone | ShapeKind::Wedge) {
                0.0
            } else {
                ball.taper
            },
            stretch: 1.0,
            color: ball.color,
            softness: ball.softness,
            blend: ball.blend,
            finish: ball.finish,
            pattern: ball.pattern,
            pattern_color: ball.pattern_color,
            pattern_size: ball.pattern_size,
        };
        match ball.shape {
            ShapeKind::Sphere => {}
            ShapeKind::Capsule => {
                shape.turn *=
                    Quat::from_rotation_arc(Vec3::Y, (ball.tip * flip).normalize_or(Vec3::Y))
            }
            ShapeKind::Ellipsoid
            | ShapeKind::Box
            | ShapeKind::Cone
            | ShapeKind::Cylinder
            | ShapeKind::Wedge => shape.sizes = (ball.stretch * radius).max(Vec3::splat(1e-4)),
            ShapeKind::Torus => shape.sizes.y *= ball.thickness,
            ShapeKind::Tube => {
                let span = shape.tip.length().max(1e-4);
                let along = shape.tip.normalize_or(Vec3::Y);
                let bend = turned(ball.bend).reject_from_normalized(along);
                let aside = if bend.length() > 1e-5 {
                    bend.normalize()
                } else {
                    along.any_orthonormal_vector()
                };
                shape.turn =
                    Quat::from_mat3(&Mat3::from_cols(along, aside, along.cross(aside))).normalize();
                shape.sizes =
                    Vec3::new(span, bend.length().max(LEAST_BEND * span), shape.tip_radius);
            }
        }
        shape
    }

    /// The direction of its length.
    pub fn axis(&self) -> Vec3 {
        self.turn
            * if self.kind == ShapeKind::Tube {
                Vec3::X
            } else {
                Vec3::Y
            }
    }

    pub fn stretch_about(&mut self, pivot: Vec3, stretch: f32) {
        self.stretch = stretch;
        self.center = pivot + self.stretched(self.center - pivot);
    }

    /// An offset from its centre, after its squash or stretch.
    pub fn stretched(&self, offset: Vec3) -> Vec3 {
        if self.stretch == 1.0 {
            offset
        } else {
            stretching(self.axis(), self.stretch) * offset
        }
    }

    /// A point's offset from its centre, as it would be without its squash or stretch.
    fn offset_of(&self, point: Vec3) -> Vec3 {
        let offset = point - self.center;
        if self.stretch == 1.0 {
            offset
        } else {
            stretching(self.axis(), self.stretch.recip()) * offset
        }
    }

    /// Whether it needs more of a shader than spheres, ellipsoids and capsules that all melt and shine alike.
    pub fn is_elaborate(&self) -> bool {
        !matches!(
            self.kind,
            ShapeKind::Sphere | ShapeKind::Ellipsoid | ShapeKind::Capsule
        ) || self.blend != 1.0
            || self.finish != Finish::Usual
    }

    /// Whether it is a cone, a cylinder, a wedge or a tapered box.
    pub fn has_slanted_sides(&self) -> bool {
        match self.kind {
            ShapeKind::Box => self.taper != 1.0,
            kind => matches!(
                kind,
                ShapeKind::Cone | ShapeKind::Cylinder | ShapeKind::Wedge
            ),
        }
    }

    pub fn is_jelly(&self) -> bool {
        self.finish == Finish::Jelly
    }

    pub fn rows(&self) -> [Vec4; ROWS] {
        let form = match self.kind {
            ShapeKind::Capsule => self.tip.extend(self.tip_radius),
            ShapeKind::Sphere => self.sizes.extend(-1.0),
            ShapeKind::Ellipsoid => self.sizes.extend(-2.0),
            ShapeKind::Box if self.taper == 1.0 => self.sizes.extend(-3.0),
            ShapeKind::Torus => self.sizes.extend(-4.0),
            ShapeKind::Tube => self.sizes.extend(-5.0),
            ShapeKind::Cone | ShapeKind::Cylinder => self.sizes.extend(-6.0),
            ShapeKind::Wedge => self.sizes.extend(-7.0),
            ShapeKind::Box => self.sizes.extend(-8.0),
        };
        [
            self.center.extend(self.radius),
            form,
            self.turn.inverse().into(),
            self.color.extend(self.softness),
            self.finish_shares(),
            Vec4::new(self.blend, self.rounding, self.stretch, self.taper),
            Vec4::new(
                self.group as f32,
                self.pattern as u32 as f32,
                self.pattern_size,
                f32::from(self.is_jelly()),
            ),
            self.pattern_color.extend(self.pattern_origin()),
        ]
    }

    /// How matte, glossy, metal and glowing it is. Jelly's surface is glossy.
    pub fn finish_shares(&self) -> Vec4 {
        match self.finish {
            Finish::Usual => Vec4::ZERO,
            Finish::Matte => Vec4::X,
            Finish::Glossy | Finish::Jelly => Vec4::Y,
            Finish::Metal => Vec4::Z,
            Finish::Glowing => Vec4::W,
        }
    }

    /// How far along it its middle lies, in radii.
    fn pattern_origin(&self) -> f32 {
        0.5 * self.tip.length() / self.radius.max(1e-6)
    }

    /// It swaps a tube's own axes, so that Y runs along every shape.
    fn lengthwise(&self, own: Vec3) -> Vec3 {
        if self.kind == ShapeKind::Tube {
            own.yxz()
        } else {
            own
        }
    }

    fn pattern_place(&self, point: Vec3) -> Vec3 {
        let own = self.lengthwise(self.turn.inverse() * self.offset_of(point));
        (own / self.radius.max(1e-6) - Vec3::Y * self.pattern_origin()) / self.pattern_size
    }

    pub fn color_at(&self, point: Vec3) -> Vec3 {
        match self.pattern {
            Pattern::Plain => self.color,
            pattern => self.color.lerp(
                self.pattern_color,
                pattern::coverage(pattern, self.pattern_place(point)),
            ),
        }
    }

    /// What its bumps add to the normal.
    pub fn tilt_at(&self, point: Vec3) -> Vec3 {
        self.turn * self.lengthwise(pattern::tilt(self.pattern, self.pattern_place(point)))
    }

    fn solid(&self) -> Solid {
        Solid {
            section: match self.kind {
                ShapeKind::Cone | ShapeKind::Cylinder => Section::Round,
                ShapeKind::Wedge => Section::Wedge,
                _ => Section::Box,
            },
            half_size: self.sizes,
            taper: self.taper,
            rounding: self.rounding,
        }
    }

    /// The centre and radius of a tube's circle, and the angle from its middle to either end.
    fn arc(&self) -> (Vec2, f32, f32) {
        let [span, bend] = self.sizes.xy().to_array();
        let radius = (span * span / 4.0 + bend * bend) / (2.0 * bend);
        (
            vec2(span / 2.0, bend - radius),
            radius,
            2.0 * (2.0 * bend / span).atan(),
        )
    }

    /// In a tube's own space, the centre and radius of the ball at a share of its length.
    fn ball_along(&self, share: f32) -> (Vec3, f32) {
        let (center, radius, half_angle) = self.arc();
        let middle = center + radius * Vec2::from_angle((2.0 * share - 1.0) * half_angle).yx();
        (
            middle.extend(0.0),
            self.radius + (self.tip_radius - self.radius) * share,
        )
    }

    /// A tube's middle, from its centre.
    pub fn middle(&self) -> Vec3 {
        self.turn * self.ball_along(0.5).0
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let gap = self.unstretched_distance(self.offset_of(point));
        if self.stretch == 1.0 {
            gap
        } else {
            gap * self.stretch.min(self.stretch.sqrt().recip())
        }
    }

    fn unstretched_distance(&self, offset: Vec3) -> f32 {
        let own = || self.turn.inverse() * offset;
        match self.kind {
            ShapeKind::Sphere => offset.length() - self.radius,
            ShapeKind::Ellipsoid => {
                let scaled = own() / self.sizes;
                let size = scaled.length().max(1e-6);
                (size - 1.0) * size / (scaled / self.sizes).length().max(1e-6)
            }
            ShapeKind::Capsule => {
                let span = self.tip.length().max(1e-6);
                let growth = self.tip_radius - self.radius;
                let along = offset.dot(self.tip) / span;
                let across = (offset - self.tip * (along / span)).length();
                let lean = growth / (span * span - growth * growth).max(1e-12).sqrt();
                let share = ((along + across * lean) / span).clamp(0.0, 1.0);
                (offset - self.tip * share).length() - self.radius - growth * share
            }
            ShapeKind::Box | ShapeKind::Cone | ShapeKind::Cylinder | ShapeKind::Wedge => {
                self.solid().distance(own())
            }
            ShapeKind::Torus => {
                vec2(own().xz().length() - self.sizes.x, own().y).length() - self.sizes.y
            }
            ShapeKind::Tube => {
                let (own, (center, arc_radius, half_angle)) = (own(), self.arc());
                let from_center = own.xy() - center;
                // The nearest ball of a tapered tube lies toward its thick end.
                let growth = (self.tip_radius - self.radius) / (2.0 * half_angle);
                let spread = from_center.length() * arc_radius;
                let across = vec2(from_center.length() - arc_radius, own.z).length();
                let lean =
                    growth * across / (spread * (spread - growth * growth)).max(1e-12).sqrt();
                let share = (0.5 + 0.5 * (from_center.x.atan2(from_center.y) + lean) / half_angle)
                    .clamp(0.0, 1.0);
                let (nearest, radius) = self.ball_along(share);
                let to_ends = (own.length() - self.radius)
                    .min((offset - self.tip).length() - self.tip_radius);
                (own.distance(nearest) - radius).min(to_ends)
            }
        }
    }

    /// Its point that lies farthest in a direction.
    pub fn farthest(&self, direction: Vec3) -> Vec3 {
        let toward = self.stretched(direction).normalize_or(Vec3::Y);
        let own = self.turn.inverse() * toward;
        let from_center = match self.kind {
            ShapeKind::Sphere => toward * self.radius,
            ShapeKind::Capsule if self.tip.dot(toward) + self.tip_radius > self.radius => {
                self.tip + toward * self.tip_radius
            }
            ShapeKind::Capsule => toward * self.radius,
            ShapeKind::Ellipsoid => {
                self.turn * (self.sizes * (own * self.sizes).normalize_or_zero())
            }
            ShapeKind::Box | ShapeKind::Cone | ShapeKind::Cylinder | ShapeKind::Wedge => {
                self.turn * self.solid().farthest(own)
            }
            ShapeKind::Torus => {
                self.turn * own.with_y(0.0).normalize_or_zero() * self.sizes.x
                    + toward * self.sizes.y
            }
            ShapeKind::Tube => {
                let balls = (0..TUBE_BALLS)
                    .map(|index| self.ball_along(index as f32 / (TUBE_BALLS - 1) as f32));
                let points = balls.map(|(center, radius)| center + own * radius);
                self.turn
                    * points
                        .max_by(|a, b| a.dot(own).total_cmp(&b.dot(own)))
                        .unwrap_or_default()
            }
        };
        self.center + self.stretched(from_center)
    }

    /// The centre and radius of a sphere round it.
    pub fn bounds(&self) -> Vec4 {
        let widest = self.radius.max(self.tip_radius);
        let radius = match self.kind {
            ShapeKind::Sphere | ShapeKind::Ellipsoid => self.sizes.max_element(),
            ShapeKind::Capsule => self.tip.length() / 2.0 + widest,
            ShapeKind::Box | ShapeKind::Cone | ShapeKind::Cylinder | ShapeKind::Wedge => {
                self.solid().reach()
            }
            ShapeKind::Torus => self.sizes.x + self.sizes.y,
            ShapeKind::Tube => self.sizes.y.max(self.sizes.x / 2.0) + widest,
        };
        let growth = self.stretch.max(self.stretch.sqrt().recip());
        (self.center + self.stretched(self.tip) / 2.0).extend(radius * growth)
    }

    /// Half the sizes of its body, whatever its kind.
    pub fn bulk(&self) -> Vec3 {
        if self.kind == ShapeKind::Tube {
            Vec3::splat(self.radius)
        } else {
            self.sizes
        }
    }
}
