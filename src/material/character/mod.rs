//! The Kirby material: a character of melting shapes, ray marched.

pub mod atlas_guess;
pub mod atlas_template;
mod engine;
pub mod face_map;
mod field;
mod figure;
#[cfg(test)]
mod jelly_tests;
mod needs;
mod pattern;
#[cfg(test)]
mod rig_tests;
mod shape;
pub mod similarity;
pub mod skeleton;
mod solid;
pub mod technique;
#[cfg(test)]
mod tests;

use glam::{IVec3, Mat4, Vec3, Vec3Swizzles, Vec4};

use self::needs::Needs;
pub use self::{
    figure::{Figure, OUTSIDE},
    shape::Shape,
};
use super::AnyMaterial;
use crate::{
    limits,
    preset::{Character, FaceKind, ImageRole},
    render::{
        Shaded, Staging, Technique,
        program::{Constant, Variant},
    },
    scene::{Part, Scene, Stance, Subject, Surface},
};

/// Each image, and what the shaders call it.
const IMAGES: [(ImageRole, &str); 3] = [
    (ImageRole::Matcap, "matcap_texture"),
    (ImageRole::Eyes, "eyes_texture"),
    (ImageRole::Mouth, "mouth_texture"),
];
/// Up to this many shapes, a ray's list of them is short enough to stay in registers.
const FEW_SHAPES: usize = 32;
/// The shadow's radius, against the body's.
const SHADOW_SPREAD: f32 = 1.6;

/// As in `shaders/character/host.wgsl`.
#[derive(encase::ShaderType)]
struct FigureFacts {
    ends: IVec3,
    face_from_model: Mat4,
}

impl Subject for Character {
    fn parts(&self) -> Vec<Part> {
        IMAGES.map(|(role, _)| Part::Image(role)).to_vec()
    }

    fn remarks(&self, scene: &Scene) -> Vec<String> {
        let mut remarks = self.missing_cells();
        let eyes = scene.images[ImageRole::Eyes as usize].as_ref();
        if self.eyes.kind == FaceKind::Classic
            && eyes.is_some_and(|eyes| !atlas_guess::is_masks(eyes))
        {
            remarks.push("the eye atlas seems to be in full colour, but is read as masks; set material.eyes.kind=Grid, with its columns and rows".into());
        }
        remarks
    }

    fn bounds(&self, scene: &Scene) -> (Vec3, f32) {
        Figure::new(&scene.preset, self, scene.time_s).world_bounds()
    }

    fn outline(&self, scene: &Scene) -> Vec<Vec3> {
        Figure::new(&scene.preset, self, scene.time_s).outline()
    }

    fn stance(&self, scene: &Scene) -> Stance {
        let figure = Figure::new(&scene.preset, self, scene.time_s);
        let (min, max) = figure.world_box();
        let heart = figure.world_from_model.transform_point3(figure.heart());
        // A tall or many-limbed character is wider than its largest shape.
        let radius = figure.girth().max(0.25 * (max - min).xz().length());
        Stance {
            rest_y: Figure::resting_y(self),
            lowest_y: min.y,
            shadow_center: heart.xz(),
            shadow_radius: radius * SHADOW_SPREAD,
        }
    }

    fn surface_along(&self, scene: &Scene, origin: Vec3, direction: Vec3) -> Option<Surface> {
        let figure = Figure::new(&scene.preset, self, scene.time_s);
        let point = figure.cast(origin, direction)?;
        let world_from_normal = figure.world_from_model.matrix3.inverse().transpose();
        Some(Surface {
            point: figure.world_from_model.transform_point3(point),
            normal: (world_from_normal * figure.normal(point)).normalize_or(Vec3::Y),
        })
    }
}

impl Shaded for Character {
    fn technique(&self) -> &'static Technique {
        &technique::TECHNIQUE
    }

    fn absent_terms(&self) -> u32 {
        if self.has_jelly() {
            0
        } else {
            technique::jelly_terms()
        }
    }

    fn stage(&self, scene: &Scene, staging: &mut Staging<'_>) {
        let figure = Figure::new(&scene.preset, self, scene.time_s);
        let model_from_world = figure.world_from_model.inverse();
        staging.place(model_from_world.into(), figure.march_bounds());
        staging.set_variant(variant(figure.shapes.len(), Needs::of(self, &figure)));

        let mut rows = Vec::new();
        let mut bounds = Vec::new();
        for (shape, reach) in figure.shapes.iter().zip(figure.reaches()) {
            rows.extend(shape.rows());
            bounds.extend([reach.bounds, Vec4::X * reach.margin]);
        }
        rows.resize(shape::ROWS * limits::BALLS, Vec4::ZERO);
        bounds.resize(2 * limits::BALLS, Vec4::ZERO);
        staging.buffer("shapes", bytemuck::cast_slice(&rows));
        staging.buffer("shape_bounds", bytemuck::cast_slice(&bounds));
        let facts = FigureFacts {
            ends: IVec3::from(figure.ends().map(|end| end as i32)),
            face_from_model: figure.model_from_face.inverse().into(),
        };
        staging.uniform("figure", &facts);

        if let Some(posed) = staging.preset_mut().character_mut() {
            posed.set_picks(figure.picks);
        }
        for (role, name) in IMAGES {
            staging.image(name, scene.images[role as usize].as_ref());
        }
    }
}

impl AnyMaterial for Character {}

fn variant(shape_count: usize, needs: Needs) -> Variant {
    let room = if shape_count <= FEW_SHAPES {
        FEW_SHAPES
    } else {
        limits::BALLS
    };
    Variant {
        switches: needs.switches(),
        files: Vec::new(),
        // A word lists four shapes.
        constants: vec![
            ("NEARBY_WORDS", Constant::Count(room as u32 / 4)),
            ("IS_ELABORATE", Constant::Flag(needs.is_elaborate)),
        ],
    }
}

#[cfg(test)]
pub fn techniques() -> Vec<(&'static Technique, Vec<Variant>)> {
    let everything = Needs {
        is_elaborate: true,
        slants: true,
        props: true,
        jelly: true,
        patterns: true,
        squashes: true,
    };
    let variants = vec![
        variant(FEW_SHAPES, Needs::default()),
        variant(limits::BALLS, everything),
    ];
    vec![(&technique::TECHNIQUE, variants)]
}
