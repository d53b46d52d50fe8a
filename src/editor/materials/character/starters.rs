//! What the Add shape and Add prop menus offer.

use glam::{Vec3, vec3};

use super::naming::unique_name;
use crate::{
    material::character::{Figure, OUTSIDE},
    preset::{
        Ball, Character, Finish, Pattern,
        ShapeKind::{self, *},
        ShapeRole,
    },
};

/// Where new shapes start: on the selected shape, or else on the body.
struct Ground {
    figure: Figure,
    /// They take its colour, finish and prop. A selected shape is their parent too.
    like: Ball,
    /// Against the sizes that suit a whole body.
    scale: f32,
}

impl Ground {
    fn new(character: &Character, selected: Option<usize>) -> Self {
        let whole = Figure::at_rest(character);
        let chosen = selected.map(|index| (index, &character.balls[index]));
        let Some((index, ball)) =
            chosen.filter(|(_, ball)| ball.role == ShapeRole::Add && !ball.hidden)
        else {
            let first = character.balls.first().cloned().unwrap_or_default();
            let like = Ball {
                color: first.color,
                finish: first.finish,
                ..Ball::default()
            };
            return Self {
                figure: whole.group(0),
                like,
                scale: 1.0,
            };
        };
        let first_copy = whole
            .shapes
            .iter()
            .find(|shape| shape.ball == index)
            .map(|shape| shape.joint);
        let like = Ball {
            color: ball.color,
            finish: ball.finish,
            prop: ball.prop.clone(),
            parent: ball.name.clone(),
            mirror: ball.mirror,
            blend: if ball.prop.is_empty() {
                1.0
            } else {
                ball.blend
            },
            ..Ball::default()
        };
        Self {
            figure: whole.only(|shape| Some(shape.joint) == first_copy),
            like,
            scale: (ball.radius / 0.3).clamp(0.25, 1.0),
        }
    }

    fn on_skin(&self, name: &str, shape: ShapeKind, toward: Vec3, radius: f32) -> Ball {
        let (heart, toward) = (self.figure.heart(), toward.normalize());
        let center = self
            .figure
            .cast(heart + toward * OUTSIDE, -toward)
            .unwrap_or(heart);
        let like = self.like.clone();
        Ball {
            name: name.into(),
            shape,
            center,
            radius: radius * self.scale,
            tip: like.tip * self.scale,
            bend: like.bend * self.scale,
            ..like
        }
    }

    /// It rests on top, sunk in a little.
    fn standing(&self, name: &str, shape: ShapeKind, radius: f32, stretch: Vec3) -> Ball {
        let ball = self.on_skin(name, shape, Vec3::Y, radius);
        Ball {
            center: ball.center + Vec3::Y * 0.7 * ball.radius * stretch.y,
            stretch,
            rounding: 0.15,
            ..ball
        }
    }
}

/// Each starts on the surface, where it can be seen, and those that clips move have the names that clips look for.
pub fn starters(character: &Character, selected: Option<usize>) -> Vec<(&'static str, Ball)> {
    let (ground, body) = (
        Ground::new(character, selected),
        Ground::new(character, None),
    );
    let on_skin = |name, shape, toward, radius| ground.on_skin(name, shape, toward, radius);
    let color = ground.like.color;
    let mut starters = vec![
        (
            "Sphere",
            on_skin("sphere", Sphere, vec3(0.6, 1.0, 0.0), 0.2),
        ),
        (
            "Ellipsoid",
            Ball {
                stretch: vec3(0.8, 1.6, 0.6),
                ..on_skin("ellipsoid", Ellipsoid, vec3(0.5, 1.0, 0.0), 0.18)
            },
        ),
        (
            "Capsule",
            Ball {
                taper: 0.5,
                ..on_skin("capsule", Capsule, Vec3::Y, 0.12)
            },
        ),
        ("Rounded box", on_skin("box", Box, Vec3::Y, 0.15)),
        (
            "Cone",
            ground.standing("cone", Cone, 0.16, vec3(1.0, 1.4, 1.0)),
        ),
        (
            "Cylinder",
            ground.standing("cylinder", Cylinder, 0.14, Vec3::ONE),
        ),
        (
            "Wedge",
            ground.standing("wedge", Wedge, 0.15, vec3(1.0, 1.0, 0.5)),
        ),
        (
            "Torus",
            Ball {
                thickness: 0.25,
                ..on_skin("torus", Torus, Vec3::Y, 0.24)
            },
        ),
        (
            "Curved tube",
            Ball {
                tip: vec3(0.15, 0.35, 0.0) * ground.scale,
                taper: 0.3,
                ..on_skin("tube", Tube, vec3(0.5, 1.0, 0.0), 0.08)
            },
        ),
        (
            "Ring of spikes",
            Ball {
                stretch: vec3(1.0, 1.6, 1.0),
                rounding: 0.2,
                rotation_deg: vec3(0.0, 0.0, -35.0),
                repeat: 6,
                blend: 3.0,
                ..on_skin("spike", Cone, vec3(0.62, 0.85, 0.0), 0.1)
            },
        ),
        (
            "Pair of arms",
            Ball {
                tip: vec3(0.2, -0.1, 0.05),
                taper: 0.7,
                mirror: true,
                ..body.on_skin("arm", Capsule, vec3(1.0, -0.15, 0.1), 0.11)
            },
        ),
        (
            "Pair of feet",
            Ball {
                stretch: vec3(1.0, 0.7, 1.4),
                mirror: true,
                ..body.on_skin("foot", Ellipsoid, vec3(0.45, -1.0, 0.2), 0.17)
            },
        ),
        (
            "Hollow",
            Ball {
                role: ShapeRole::Carve,
                color: color * 0.4,
                ..on_skin("hollow", Sphere, vec3(0.7, 0.6, 0.6), 0.14)
            },
        ),
        (
            "Patch of paint",
            Ball {
                role: ShapeRole::Paint,
                color: vec3(1.0, 0.9, 0.75),
                ..on_skin("paint", Sphere, vec3(0.0, -0.7, 0.8), 0.2)
            },
        ),
    ];
    if ground.like.finish == Finish::Jelly {
        let core = on_skin("core", Sphere, Vec3::Y, 0.11);
        let center = ground.figure.heart() + vec3(0.15, -0.18, 0.0) * ground.scale;
        starters.push((
            "Core inside the jelly",
            Ball {
                center,
                finish: Finish::Glossy,
                color: vec3(1.0, 0.35, 0.1),
                ..core
            },
        ));
    }
    let limb = selected
        .map(|index| &character.balls[index])
        .filter(|ball| ball.tip_offset() != Vec3::ZERO);
    starters.extend(limb.map(|limb| {
        let child = Ball {
            name: if limb.name == "arm" {
                "hand".into()
            } else {
                format!("{} end", limb.name)
            },
            center: limb.center + limb.tip_offset(),
            radius: (1.3 * limb.radius * limb.taper).max(0.05),
            ..ground.like.clone()
        };
        ("Child at its tip", child)
    }));
    starters
}

/// The shapes of each. The first carries the others.
pub fn prop_starters(
    character: &Character,
    selected: Option<usize>,
) -> Vec<(&'static str, Vec<Ball>)> {
    let named = |names: [&str; 2]| {
        names
            .iter()
            .find_map(|name| character.balls.iter().position(|ball| ball.name == *name))
    };
    let in_body = selected.filter(|index| character.balls[*index].prop.is_empty());
    let head = Ground::new(
        character,
        in_body.or(Figure::under_face(character).map(|shape| shape.ball)),
    );
    let top = head.on_skin("", Sphere, Vec3::Y, 0.0).center;
    let hand = in_body
        .or(named(["hand", "arm"]))
        .map(|index| &character.balls[index]);
    let beside = || {
        Ground::new(character, in_body)
            .on_skin("", Sphere, vec3(1.0, 0.0, 0.3), 0.0)
            .center
    };
    let is_handy = |ball: &&Ball| ball.tip_offset() != Vec3::ZERO || ball.radius < 0.2;
    let grip = hand
        .filter(is_handy)
        .map_or_else(beside, |hand| hand.center + hand.tip_offset());

    let (felt, gold, steel) = (
        vec3(0.2, 0.1, 0.55),
        vec3(1.0, 0.62, 0.12),
        vec3(0.8, 0.85, 0.92),
    );
    let part = |name: &str, shape, center, radius, color, finish| Ball {
        name: name.into(),
        shape,
        center,
        radius,
        color,
        finish,
        blend: 8.0,
        ..Ball::default()
    };
    let hat = vec![
        Ball {
            stretch: vec3(1.0, 0.07, 1.0),
            rounding: 1.0,
            ..part(
                "brim",
                Cylinder,
                top - Vec3::Y * 0.04,
                0.36,
                felt,
                Finish::Matte,
            )
        },
        Ball {
            stretch: vec3(1.0, 1.2, 1.0),
            rounding: 0.1,
            pattern: Pattern::Stripes,
            pattern_color: gold,
            pattern_size: 0.9,
            ..part(
                "crown",
                Cone,
                top + Vec3::Y * 0.23,
                0.23,
                felt,
                Finish::Matte,
            )
        },
    ];
    let blade = |name, shape, height: f32, stretch| Ball {
        stretch,
        rounding: 0.6,
        ..part(
            name,
            shape,
            grip + Vec3::Y * height,
            0.1,
            steel,
            Finish::Glossy,
        )
    };
    let sword = vec![
        Ball {
            stretch: vec3(0.3, 1.2, 0.3),
            ..part(
                "grip",
                Cylinder,
                grip,
                0.1,
                vec3(0.25, 0.09, 0.04),
                Finish::Matte,
            )
        },
        Ball {
            stretch: vec3(1.4, 0.26, 0.4),
            rounding: 0.8,
            ..part(
                "guard",
                Box,
                grip + Vec3::Y * 0.14,
                0.1,
                gold,
                Finish::Metal,
            )
        },
        blade("blade", Box, 0.37, vec3(0.6, 2.2, 0.16)),
        blade("point", Wedge, 0.645, vec3(0.6, 0.7, 0.16)),
    ];
    let own = vec![Ball {
        finish: Finish::Usual,
        blend: 1.0,
        ..part("prop", Box, top + Vec3::Y * 0.08, 0.12, gold, Finish::Usual)
    }];
    let on = |parent: &str, prop: &str, mut balls: Vec<Ball>| {
        let prop = unique_name(prop, character.prop_names().iter());
        balls
            .iter_mut()
            .for_each(|ball| ball.prop.clone_from(&prop));
        parent.clone_into(&mut balls[0].parent);
        balls
    };
    vec![
        ("Hat", on(&head.like.parent, "hat", hat)),
        (
            "Sword",
            on(hand.map_or("", |hand| &hand.name), "sword", sword),
        ),
        ("Your own, from a box", on(&head.like.parent, "prop", own)),
    ]
}
