//! A character in an engine: marched inside a box, with a script that plays its clips.

mod model;
mod motion;

use std::collections::HashSet;

use anyhow::{Result, ensure};
use glam::Vec3;
use serde_json::json;

use self::motion::{Motion, Rig};
use super::{Figure, needs::Needs};
use crate::{
    job::Progress,
    material::engine::{
        Abilities, ColorVariant, Companion, Contents, Drawing, Engine, EngineForm, EngineShader,
        ForEngines, ImageNeed, Table, Template, literals, numbers, templates, unbounded_srgb,
    },
    preset::{
        Background, Ball, Character, FaceKind, Finish, ImageRole, ImageSlot, ImageSource,
        MIRROR_SUFFIX, Material, ShapeRole, table::param,
    },
    render::{
        params::{ShaderParam, shader_params},
        shader_file::shader,
    },
    scene::Scene,
};

const NOTHING_TO_EXPORT: &str = "the character has no visible shape to export";

const SNIPPETS: &[Template] = templates!("character/engines":
    "three.glsl", "drawn.wgsl", "godot.gdshader", "unity.hlsl", "pose.glsl", "draw.glsl", "usage.txt",
    "three-usage.txt", "godot-usage.txt", "unity-usage.txt",
    "object.js", "godot.tscn", "character.gd",
    "unity.prefab", "CharacterPlayer.cs", "shadow.shader", "shadow.mat",
    "bevy.rs", "bevy.wgsl", "bevy-usage.txt",
);

/// The built-in atlases are drawn for close-ups in the editor. A game needs half of that.
const BUILT_IN_ATLAS_REDUCTION: u32 = 2;

impl ForEngines for Character {
    fn engines(&self) -> &'static [Engine] {
        Engine::ALL
    }

    fn engine_form(
        &self,
        scene: &Scene,
        stem: &str,
        engine: Abilities,
        progress: &Progress,
    ) -> Result<EngineForm> {
        let figure = Figure::at_rest(self);
        ensure!(figure.ends()[0] > 0, NOTHING_TO_EXPORT);
        let rig = Rig::new(scene, self, progress)?;
        let shadow_color = shadow_color(scene.preset.shadow.color, engine).to_array();
        let identifier = stem.replace(|c: char| !c.is_alphabetic() && !c.is_ascii_digit(), "_");
        let stance = self.body.matrix().as_daffine3();
        Ok(EngineForm {
            shader: engine_shader(self, &figure, &rig),
            mesh: None,
            stance,
            world_from_mesh: stance,
            companions: companions(stem, &rig.motion)?,
            own: json!({
                "box": numbers(rig.box_size.to_array()),
                "pose_rows": rig.pose_stride * figure.shapes.len() + 1,
                "contents": rig.motion.contents(),
                "floor_y": format!("{:.2}", rig.motion.rest.shadow[1]),
                "resting_shadow": rig.motion.rest.shadow,
                "shadow_color": numbers(shadow_color),
                "shadow_srgb": numbers(shadow_color.map(unbounded_srgb)),
                "namespace": format!("Character_{identifier}"),
                "growth": [figure.swell() * self.blend, motion::box_margin(self, &figure)],
            }),
            tracer: None,
            assembly: None,
        })
    }

    fn glb(&self, scene: &Scene, _: &[ColorVariant], progress: &Progress) -> Result<Vec<u8>> {
        model::glb(scene, self, progress)
    }

    fn recolored(&self, color: Option<Vec3>) -> Material {
        let mut colored = self.clone();
        colored.tint = color.unwrap_or(self.tint);
        colored.clips = Vec::new();
        colored.expressions = Vec::new();
        Material::Kirby(colored.into())
    }

    fn omissions(&self, scene: &Scene, engine: Abilities) -> Vec<&'static str> {
        let preset = &scene.preset;
        let is_gltf = !engine.runs_shaders;
        let has_variants = !preset.engine.variants.is_empty();
        let candidates = [
            (is_gltf && preset.shadow.enabled, "the soft shadow"),
            (
                preset.background == Background::Environment,
                "the background",
            ),
            (is_gltf && self.bands.enabled, "the toon bands"),
            (is_gltf && self.matcap.enabled, "the matcap's picture"),
            (is_gltf && self.outline.enabled, "the outline"),
            (
                is_gltf && moves_baked_shapes(self),
                "the motion of Carve and Paint shapes, which are baked into the mesh at rest",
            ),
            (
                is_gltf && moves_within_props(self),
                "the motion of shapes within a prop, which is rigid",
            ),
            (
                is_gltf && self.has_jelly() && self.jelly.bubbles > 0.0,
                "the jelly's bubbles",
            ),
            (is_gltf && has_variants, "the colour variants"),
        ];
        let applying = candidates.into_iter().filter(|(applies, _)| *applies);
        applying.map(|(_, omission)| omission).collect()
    }
}

/// The shapes that a clip moves against their parents, by index.
fn moving_shapes(character: &Character) -> impl Iterator<Item = (usize, &Ball)> {
    let moving = character.shape_poses().filter(|pose| pose.moves());
    let keyed: HashSet<_> = moving
        .map(|pose| pose.name.trim_end_matches(MIRROR_SUFFIX))
        .collect();
    let shown = character
        .balls
        .iter()
        .enumerate()
        .filter(|(_, ball)| !ball.hidden);
    shown.filter(move |(_, ball)| keyed.contains(ball.name.as_str()) || ball.follow_through > 0.0)
}

/// Whether a clip moves a shape that carves or paints against the skin that it lies in.
fn moves_baked_shapes(character: &Character) -> bool {
    moving_shapes(character).any(|(_, ball)| ball.role != ShapeRole::Add)
}

fn moves_within_props(character: &Character) -> bool {
    let roots = character.prop_roots();
    moving_shapes(character).any(|(index, ball)| {
        roots
            .get(ball.prop.as_str())
            .is_some_and(|root| *root != index)
    })
}

fn engine_shader(character: &Character, figure: &Figure, rig: &Rig) -> EngineShader {
    let [adds, carves, paints] = figure.ends();
    let diagonal = rig.box_size.length();
    let margin = motion::box_margin(character, figure);
    let crowding = figure.swell() * character.blend;
    let needs = Needs::of(character, figure);
    let (stride, is_elaborate, row_count) =
        (rig.pose_stride, needs.is_elaborate, needs.rows_a_shape());
    let face_position = literals(character.face.position.to_array());
    let carrier = Figure::face_carrier(character);
    let face_shape = figure
        .shapes
        .iter()
        .position(|shape| Some(shape.joint) == carrier)
        .map_or(-1, |index| index as i32);
    let constants = format!(
        "fn ball_counts() -> vec3i {{ return vec3i({adds}, {carves}, {paints}); }}
        fn pose_stride() -> i32 {{ return {stride}; }}
        fn rows_a_shape() -> i32 {{ return {row_count}; }}
        fn face_origin() -> vec3f {{ return vec3f({face_position}); }}
        fn face_shape() -> i32 {{ return {face_shape}; }}
        fn is_elaborate() -> bool {{ return {is_elaborate}; }}
        fn box_diagonal() -> f32 {{ return {diagonal:?}; }}
        fn box_margin() -> f32 {{ return {margin:?}; }}
        fn crowding() -> f32 {{ return {crowding:?}; }}\n"
    );
    let rows = figure
        .shapes
        .iter()
        .flat_map(|shape| shape.rows().into_iter().take(row_count));
    EngineShader {
        wgsl: constants + shader!("character/engines/entry").text,
        snippets: SNIPPETS,
        snippet_functions: vec!["pose_row(i: i32) -> vec4f"],
        drawing: Drawing {
            draws_far_side: true,
            writes_depth: true,
            ..Drawing::default()
        },
        fixed: fixed_params(character),
        switches: needs.switches(),
        images: images(character),
        tables: vec![Table {
            name: "rest_row",
            rows: rows.collect(),
        }],
        ..EngineShader::default()
    }
}

/// The preset's colour suits its own backdrop. On a game's darker floor it would glow, so there only its hue is kept.
fn shadow_color(color: Vec3, engine: Abilities) -> Vec3 {
    const BRIGHTEST_IN_A_GAME: f32 = 0.02;
    if engine.shows_editor_view {
        color
    } else {
        color * BRIGHTEST_IN_A_GAME / color.max_element().max(BRIGHTEST_IN_A_GAME)
    }
}

/// An atlas is imported for its kind, and each kind reads only its own parameters. So do jelly and the
/// Standard finish.
fn fixed_params(character: &Character) -> Vec<&'static ShaderParam> {
    const KINDS: &[ShaderParam] = shader_params![Character: eyes.kind, mouth.kind];
    const CLASSIC_EYES: &[ShaderParam] =
        shader_params![Character: eyes.color1, eyes.color2, eyes.tiling, eyes.offset];
    const GRID_EYES: &[ShaderParam] =
        shader_params![Character: eyes.position, eyes.size, eyes.columns, eyes.rows];
    const CLASSIC_MOUTH: &[ShaderParam] = shader_params![Character: mouth.tiling, mouth.offset];
    const GRID_MOUTH: &[ShaderParam] =
        shader_params![Character: mouth.position, mouth.size, mouth.columns, mouth.rows];
    const CLASSIC_AREA: &[ShaderParam] =
        shader_params![Character: face.tiling, face.offset, face.range];
    const JELLY: &[ShaderParam] = shader_params![Character:
        jelly.depth, jelly.backlight, jelly.ior, jelly.glow, jelly.bubbles, jelly.bubble_size];
    const STANDARD_FINISH: &[ShaderParam] = shader_params![Character:
        highlight.enabled, highlight.tightness,
        matcap.enabled, matcap.bias, matcap.tint, matcap.intensity, matcap.power, matcap.transposed];

    let grid_eyes = character.eyes.kind == FaceKind::Grid;
    let grid_mouth = character.mouth.kind == FaceKind::Grid;
    let groups = [
        KINDS,
        if character.has_jelly() { &[] } else { JELLY },
        if character.has_finish(Finish::Usual) {
            &[]
        } else {
            STANDARD_FINISH
        },
        if grid_eyes { CLASSIC_EYES } else { GRID_EYES },
        if grid_mouth {
            CLASSIC_MOUTH
        } else {
            GRID_MOUTH
        },
        if grid_eyes && grid_mouth {
            CLASSIC_AREA
        } else {
            &[]
        },
    ];
    groups.into_iter().flatten().collect()
}

fn images(character: &Character) -> Vec<ImageNeed> {
    let plain = |role, name, source, channels| ImageNeed {
        role,
        name,
        source,
        channels,
        repeats: false,
        reduction: 1,
    };
    let atlas = |role, name, source, chosen: ImageSource| ImageNeed {
        repeats: true,
        reduction: match chosen {
            ImageSource::BuiltIn(_) => BUILT_IN_ATLAS_REDUCTION,
            ImageSource::File(_) => 1,
        },
        ..plain(role, name, source, "rgba")
    };
    vec![
        plain(
            ImageRole::Matcap,
            "matcap_image",
            param!(Character.matcap.source),
            "rgb",
        ),
        atlas(
            ImageRole::Eyes,
            "eyes_image",
            param!(Character.eyes.source),
            character.eyes.source.get(),
        ),
        atlas(
            ImageRole::Mouth,
            "mouth_image",
            param!(Character.mouth.source),
            character.mouth.source.get(),
        ),
        plain(
            ImageRole::Shadow,
            "shadow_image",
            param!(Preset.shadow.source),
            "",
        ),
    ]
}

fn companions(stem: &str, motion: &Motion) -> Result<Vec<Companion>> {
    let filled = |engine, key, name: String, snippet| Companion {
        key,
        only_for: engine,
        name,
        spare_name: None,
        contents: Contents::Snippet(snippet),
    };
    Ok(vec![
        Companion {
            key: "motion",
            only_for: &[Engine::Bevy],
            name: format!("{stem}_motion.bin"),
            spare_name: None,
            contents: Contents::Bytes(motion.packed()),
        },
        Companion {
            key: "motion",
            only_for: &[Engine::Unity, Engine::Godot, Engine::Three],
            name: "motion.json".into(),
            spare_name: Some(format!("{stem}_motion.json")),
            contents: Contents::Bytes(serde_json::to_vec(motion)?),
        },
        filled(
            &[Engine::Godot],
            "player",
            "character.gd".into(),
            "character.gd",
        ),
        Companion {
            // Unity wants a script's file named after its class, so a second one needs a folder.
            spare_name: Some(format!("{stem}/CharacterPlayer.cs")),
            ..filled(
                &[Engine::Unity],
                "player",
                "CharacterPlayer.cs".into(),
                "CharacterPlayer.cs",
            )
        },
        filled(
            &[Engine::Unity],
            "shadow_shader",
            format!("{stem}_shadow.shader"),
            "shadow.shader",
        ),
        filled(
            &[Engine::Unity],
            "shadow_material",
            format!("{stem}_shadow.mat"),
            "shadow.mat",
        ),
    ])
}
