//! A piece in an engine: standard materials for its metal, and the Quick shader for its stones.

mod assembly;
mod materials;
mod model;
mod occlusion;
mod portions;
mod tracer;

use std::io::Write;

use anyhow::{Context, Result};
use flate2::{Compression, write::ZlibEncoder};
use glam::{DAffine3, Vec3};
use serde_json::{Value, json};

use self::{model::Model, portions::Purpose, tracer::Tracer};
use crate::{
    geometry::{contact_shadow, facet_table::FacetTable, jewellery::Jewellery},
    job::Progress,
    material::engine::{
        self, Abilities, Companion, Contents, Engine, EngineForm, EngineShader, ForEngines,
        MapNeed, css_color, numbers, templates,
    },
    material::{jewel::dressing::Dressing, quick_engine::quick_shader},
    optics::substance::Substance,
    picture::write::{self, Format},
    preset::{Background, Diamond, DiamondMode, Jewel, Look, MapRole, Material, Optics},
    scene::{Scene, Subject},
};

const ENVIRONMENT: MapNeed = MapNeed {
    role: MapRole::Environment,
    compressed_side: 256,
    // three.js filters a power of two for its metals.
    plain_side: 256,
    has_mips: true,
    may_be_coarse: false,
    has_small_lamps: false,
};
const MAPS: &[MapNeed] = &[
    ENVIRONMENT,
    MapNeed {
        role: MapRole::Stones,
        plain_side: 128,
        ..ENVIRONMENT
    },
];

fn piece_of(scene: &Scene) -> Result<&Jewellery> {
    scene.asset::<Jewellery>().context("the scene has no piece")
}

impl ForEngines for Jewel {
    fn engines(&self) -> &'static [Engine] {
        Engine::ALL
    }

    fn usual_engine(&self) -> Engine {
        Engine::Three
    }

    fn takes_color_variants(&self) -> bool {
        false
    }

    fn map_needs(&self) -> &'static [MapNeed] {
        &MAPS[..1 + usize::from(self.stone_environment.is_some())]
    }

    fn only_map(&self, scene: &Scene, engine: Abilities) -> Option<MapRole> {
        let piece = scene.asset().filter(|_| !engine.shows_editor_view)?;
        Some(assembly::light_of_stones(self, piece))
    }

    fn engine_form(
        &self,
        scene: &Scene,
        stem: &str,
        engine: Abilities,
        _: &Progress,
    ) -> Result<EngineForm> {
        let piece = piece_of(scene)?;
        if !engine.shows_editor_view {
            return assembly::engine_form(self, piece, scene, stem);
        }
        let model = Model::new(self, piece, &scene.preset.name, Purpose::Page)?;
        let tracer = Tracer::new(self, piece);
        let (shapes, tables) = facet_tables(piece)?;
        let shadow = write::to_bytes(&piece.shadow(&self.pose), Format::Png, true)?;
        let has_shadow = scene.preset.shadow.enabled || scene.preset.has_lit_ground();
        let dressing = Dressing::of(self, piece);
        let variants = self
            .looks
            .iter()
            .flat_map(|look| &look.variants)
            .map(|variant| &variant.look);
        let gems = dressing
            .looks
            .iter()
            .chain(variants)
            .filter(|look| look.is_gem());
        let effects = gems.filter_map(Look::optics).map(|gem| gem.effects);
        let substance = Substance::of(effects, piece.shapes.iter().map(|shape| &shape.stone));
        let mut shader = quick_shader(substance, scene);
        shader.snippet_functions.extend([
            "facet_table(x: i32, y: i32) -> vec4f",
            "table_heights() -> vec2f",
            "table_half_size() -> vec3f",
            "table_center() -> vec3f",
            "center_on_mesh() -> vec3f",
            "radius_on_mesh() -> f32",
        ]);
        let own = json!({
            "shapes": shapes,
            "looks": model.looks.iter().map(|look| look_for_page(look, substance, &tracer)).collect::<Vec<_>>(),
            "radius": model.radius_m,
            "shadow": {
                "height": self.stance(scene).rest_y - scene.preset.ground.drop,
                "width": 2.0 * contact_shadow::HALF_EXTENT,
                "opacity": if has_shadow { scene.preset.shadow.opacity } else { 0.0 },
            },
        });
        let companion = |key, ending: &str, bytes| Companion {
            key,
            only_for: &[Engine::Three],
            name: format!("{stem}{ending}"),
            spare_name: Some(format!("{stem}-three-js{ending}")),
            contents: Contents::Bytes(bytes),
        };
        let script = |name: &'static str, text: &str| Companion {
            key: name,
            only_for: &[Engine::Three],
            name: name.into(),
            spare_name: None,
            contents: Contents::Bytes(text.into()),
        };
        Ok(EngineForm {
            shader: EngineShader {
                snippets: SNIPPETS,
                own_grids: &["shape_table"],
                floor_light: scene
                    .open_ground_light()
                    .filter(|_| scene.preset.background != Background::Environment),
                ..shader
            },
            mesh: None,
            stance: DAffine3::IDENTITY,
            world_from_mesh: DAffine3::from_scale(Vec3::splat(model.radius_m.recip()).as_dvec3()),
            companions: vec![
                companion("model", "_model.bin", deflated(&model.glb)?),
                script(
                    "tracer.js",
                    include_str!("../../../../shaders/jewel/engines/tracer.js"),
                ),
                script(
                    "hierarchy.js",
                    include_str!("../../../../shaders/jewel/engines/hierarchy.js"),
                ),
                companion("tables", "_facets.bin", tables),
                companion("shadow", "_shadow.png", shadow),
            ],
            own,
            tracer: Some(tracer.for_page(scene)),
            assembly: None,
        })
    }

    fn glb(&self, scene: &Scene, _: &[engine::ColorVariant], _: &Progress) -> Result<Vec<u8>> {
        Ok(Model::new(
            self,
            piece_of(scene)?,
            &scene.preset.name,
            Purpose::Exchange,
        )?
        .glb)
    }

    /// Its stones' shader. The page gives each stone its own optics.
    fn recolored(&self, _: Option<Vec3>) -> Material {
        let stone = Diamond {
            mode: DiamondMode::Quick,
            specular_strength: 0.0,
            ..Diamond::default()
        };
        Material::Diamond(stone.into())
    }

    fn omissions(&self, scene: &Scene, engine: Abilities) -> Vec<&'static str> {
        let mut omissions = Vec::new();
        if !engine.runs_shaders {
            omissions
                .push("the environment and the shadow, since a viewer lights the piece itself");
        } else if !engine.shows_editor_view {
            omissions.push("the studio's light on the metal, which the engine lights itself");
            omissions.push("the reflections between the metal and the stones");
            if !self.variants().is_empty() {
                omissions.push("the variants other than the one that is shown");
            }
            let is_decorated = scene.asset::<Jewellery>().is_some_and(|piece| {
                piece
                    .shown()
                    .any(|part| part.carved.is_some() || !part.mesh.uvs.is_empty())
            });
            if is_decorated && !engine.reads_gltf {
                omissions.push("textures and engraving, since this engine gets plain meshes");
            }
            if scene.preset.engine.scene_probe && engine.hides_its_probe {
                omissions.push("the scene's probe, which this engine does not let a tracer read");
            }
        }
        if !engine.shows_editor_view
            && scene
                .asset()
                .is_some_and(|piece| Dressing::of(self, piece).has_finishes())
        {
            omissions.push("the pattern of a finish, which is only a roughness there");
        }
        if !scene.preset.engine.variants.is_empty() {
            omissions.push("engine.variants, since a jewel's variants belong to its looks");
        }
        if scene
            .asset()
            .is_some_and(|piece| super::size::Size::of(self, piece).is_none())
        {
            omissions.push("its real size, which is unknown, so it is made 30 mm across");
        }
        omissions
    }
}

const SNIPPETS: &[engine::Template] = &[
    ("three.glsl", templates!("jewel/engines": "three.glsl")[0].1),
    (
        "quick.glsl",
        templates!("optics/engines": "three.glsl")[0].1,
    ),
    ("drawn.wgsl", templates!("jewel/engines": "drawn.wgsl")[0].1),
    (
        "quick-drawn.wgsl",
        templates!("optics/engines": "drawn.wgsl")[0].1,
    ),
    (
        "tracer.glsl",
        templates!("jewel/engines": "tracer.glsl")[0].1,
    ),
    ("object.js", templates!("jewel/engines": "object.js")[0].1),
    (
        "three-usage.txt",
        templates!("jewel/engines": "three-usage.txt")[0].1,
    ),
    ("usage.txt", templates!("jewel/engines": "usage.txt")[0].1),
];

fn deflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::best());
    packed.write_all(bytes)?;
    Ok(packed.finish()?)
}

/// What `object.js` needs to know of each shape's table, and all their texels as deflated floats.
fn facet_tables(piece: &Jewellery) -> Result<(Vec<Value>, Vec<u8>)> {
    let mut texels = Vec::new();
    let mut shapes = Vec::new();
    for shape in piece.shapes.iter() {
        let table = FacetTable::new(&shape.stone);
        let pixels = table.to_image().pixels;
        let rows = [
            table.center.extend(table.heights.x),
            table.half_size.extend(table.heights.y),
        ];
        shapes.push(json!({
            "start": 4 * texels.len(),
            "length": 4 * pixels.len(),
            "rows": numbers(rows.iter().flat_map(|row| row.to_array())),
            "is_convex": shape.stone.is_convex && !shape.stone.is_smooth(),
            "is_smooth": shape.stone.is_smooth(),
        }));
        texels.extend(pixels);
    }
    Ok((shapes, deflated(bytemuck::cast_slice(&texels))?))
}

/// The Quick shader's uniforms for one gem, among stones that have this substance between them.
fn uniforms_of(gem: &Optics, substance: Substance) -> Value {
    let mut uniforms = json!({
        "ior": gem.ior,
        "traced_dispersion": gem.dispersion,
        "traced_absorption": numbers(gem.absorption.to_array()),
    });
    let used = substance.effects.fields();
    for (name, values) in gem
        .effects
        .numbers()
        .into_iter()
        .filter(|(name, _)| used.contains(&name.as_str()))
    {
        uniforms[format!("effects_{name}")] = match numbers(values).as_slice() {
            [single] => json!(single),
            several => json!(several),
        };
    }
    uniforms
}

fn look_for_page(look: &model::ModelLook, substance: Substance, tracer: &Tracer) -> Value {
    let option = |option: &model::Choice| {
        let (gem, hidden) = match &option.look {
            Look::Gem(gem) => (Some(uniforms_of(gem, substance)), Vec3::ONE),
            // Metal that sees no sky mirrors more metal.
            Look::Metal(metal) => (None, 0.7 * metal.color().powf(1.5)),
            _ => (None, Vec3::splat(0.4)),
        };
        json!({
            "name": option.name,
            "material": option.material,
            "swatch": css_color(option.look.swatch()),
            "hidden": numbers(hidden.to_array()),
            "gem": gem,
            "rows": tracer.rows_of(&option.look),
        })
    };
    json!({
        "name": look.name,
        "number": look.number,
        "groove": look.groove,
        "assigned": option(&look.assigned),
        "variants": look.variants.iter().map(option).collect::<Vec<_>>(),
    })
}
