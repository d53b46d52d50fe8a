//! A piece as a game's object: stones that share the Quick shader, in a setting of the engine's own materials.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{Affine3A, DAffine3, Vec3, Vec4};

use super::{model::Model, portions::Purpose};
use crate::{
    geometry::{facet_table::FacetTable, jewellery::Jewellery},
    material::{
        engine::{AssembledGem, Assembly, ColorVariant, EngineForm, EngineShader, Grid, templates},
        jewel::{dressing::Dressing, size},
        quick_engine::quick_shader,
    },
    optics::substance::Substance,
    picture::Image,
    preset::{Diamond, DiamondMode, Jewel, Look, MapRole, Material, Optics, Preset},
    render::shader_file::shader,
    scene::Scene,
};

/// The tallest texture that every desktop and nearly every phone takes.
const MOST_ROWS: usize = 8192;

/// The facet tables of several shapes, one under the other. Each starts with a row that says how large it is.
#[derive(Default)]
struct StackedTables {
    texels: Vec<Vec4>,
    width: usize,
    /// By the piece's number of a shape: its number among those that are used, and its first row.
    places: BTreeMap<usize, (usize, usize)>,
}

impl StackedTables {
    fn add(&mut self, piece: &Jewellery, shape: usize) -> (usize, usize) {
        let number = self.places.len();
        *self.places.entry(shape).or_insert_with(|| {
            let table = FacetTable::new(&piece.shapes[shape].stone);
            let image = table.to_image();
            self.width = image.width;
            let row = self.texels.len() / self.width;
            self.texels.extend([
                table.center.extend(table.heights.x),
                table.half_size.extend(table.heights.y),
            ]);
            self.texels.resize((row + 1) * self.width, Vec4::ZERO);
            self.texels.extend(image.pixels);
            (number, row)
        })
    }

    fn to_image(&self) -> Image {
        match self.texels.len().checked_div(self.width) {
            Some(rows) => Image::from_fn(self.width, rows, |x, y| self.texels[y * self.width + x]),
            None => Image::new(1, 1),
        }
    }
}

/// The one map that the stones see in a game. Smooth stones are shown under the metal's soft light.
pub fn light_of_stones(jewel: &Jewel, piece: &Jewellery) -> MapRole {
    let dressing = Dressing::of(jewel, piece);
    let has_facets = (0..dressing.looks.len())
        .filter(|index| matches!(dressing.looks[*index], Look::Gem(_)))
        .flat_map(|index| dressing.shown_parts_of(index))
        .filter_map(|part| piece.parts[part].placement)
        .any(|placement| !piece.shapes[placement.shape].stone.is_smooth());
    if has_facets && jewel.stone_environment.is_some() {
        MapRole::Stones
    } else {
        MapRole::Environment
    }
}

pub fn engine_form(
    jewel: &Jewel,
    piece: &Jewellery,
    scene: &Scene,
    stem: &str,
) -> Result<EngineForm> {
    let dressing = Dressing::of(jewel, piece);
    let in_metres = Vec3::splat(size::radius_mm_or_usual(jewel, piece) / 1000.0);
    let posed = Affine3A::from_scale_rotation_translation(
        in_metres,
        piece.world_from_piece(&jewel.pose),
        Vec3::ZERO,
    );
    let mut tables = StackedTables::default();
    let (mut gems, mut shapes, mut effects) = (Vec::<AssembledGem>::new(), Vec::new(), Vec::new());
    for (index, look) in dressing.looks.iter().enumerate() {
        let Look::Gem(optics) = look else { continue };
        let mut by_shape = BTreeMap::<usize, Vec<_>>::new();
        for placement in dressing
            .shown_parts_of(index)
            .into_iter()
            .filter_map(|part| piece.parts[part].placement)
        {
            by_shape
                .entry(placement.shape)
                .or_default()
                .push((posed * placement.piece_from_shape).as_daffine3());
        }
        for (own_shape, places) in by_shape {
            let (shape, shape_row) = tables.add(piece, own_shape);
            if shape == shapes.len() {
                shapes.push(&piece.shapes[own_shape]);
            }
            effects.push(optics.effects);
            let look = ColorVariant {
                name: look.title(),
                stem: format!("{stem}-gem-{}", gems.len() + 1),
                preset: stone_preset(*optics, scene),
            };
            gems.push(AssembledGem {
                look,
                shape,
                shape_row,
                places,
            });
        }
    }
    let grid = tables.to_image();
    ensure!(
        grid.height <= MOST_ROWS,
        "its {} shapes of stone are too many for one shader; export it as glTF",
        shapes.len()
    );

    let mut shader = quick_shader(
        Substance::of(effects.into_iter(), shapes.iter().map(|shape| &shape.stone)),
        scene,
    );
    shader.wgsl += shader!("jewel/engines/stacked_tables").text;
    shader.snippet_functions.push("first_table_row() -> f32");
    let setting = Model::new(jewel, piece, &scene.preset.name, Purpose::Setting)?;
    ensure!(
        !gems.is_empty() || !setting.plain_meshes.is_empty(),
        "every part is hidden"
    );
    Ok(EngineForm {
        shader: EngineShader {
            snippets: templates!("optics/engines": "drawn.wgsl", "godot.gdshader", "unity.hlsl"),
            grids: vec![Grid {
                name: "shape_tables",
                texels: grid,
            }],
            floor_light: scene.open_ground_light(),
            ..shader
        },
        mesh: None,
        stance: DAffine3::IDENTITY,
        world_from_mesh: DAffine3::IDENTITY,
        companions: Vec::new(),
        own: serde_json::json!({}),
        tracer: None,
        assembly: Some(Assembly {
            setting_glb: (!setting.plain_meshes.is_empty()).then_some(setting.glb),
            setting: setting.plain_meshes,
            shapes: shapes
                .iter()
                .map(|shape| shape.mesh(Affine3A::IDENTITY))
                .collect(),
            gems,
        }),
    })
}

fn stone_preset(optics: Optics, scene: &Scene) -> Preset {
    let mut stone = Diamond {
        mode: DiamondMode::Quick,
        specular_strength: 0.0,
        ..Diamond::default()
    };
    stone.set_optics(optics);
    Preset {
        material: Material::Diamond(stone.into()),
        light: scene.preset.light.clone(),
        ..Preset::default()
    }
}
