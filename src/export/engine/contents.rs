//! What the engines that run shaders share: a material's textures, shader and properties, and the
//! templates that see them.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    assembly::{self, AssemblyFiles, transform},
    dialect::Dialect,
    folder::Folder,
    program::Program,
    properties::{self, Property},
    target::{Order, Written},
    templates::Templates,
    textures::{Texture, TextureKind, TextureWriter},
};
use crate::{
    job::Progress,
    material::engine::{ColorVariant, Contents, EngineForm, literals},
};

/// A position and a normal; and three indices.
const VERTEX_BYTES: usize = 24;
const TRIANGLE_BYTES: usize = 12;

pub struct ExportContents {
    pub stem: String,
    pub form: EngineForm,
    pub looks: Vec<TunedVariant>,
    /// They are in the folder already.
    pub textures: Vec<Texture>,
    /// The names of the mesh, the companions and the textures, by key.
    pub files: BTreeMap<&'static str, String>,
    pub assembly: Option<AssemblyFiles>,
    pub program: Program,
    pub templates: Templates,
    pub gpu_bytes: usize,
}

/// A colour variant, with its values as the engine stores them.
#[derive(Serialize)]
pub struct TunedVariant {
    pub name: String,
    pub stem: String,
    pub properties: Vec<Property>,
}

impl ExportContents {
    pub fn new(
        order: &Order,
        dialect: &Dialect,
        folder: &mut Folder,
        progress: &Progress,
    ) -> Result<Self> {
        let &Order {
            exporter,
            scene,
            abilities,
            variants: looks,
        } = order;
        let preset = &scene.preset;
        let stem = &looks[0].stem;
        let mut form =
            preset
                .material
                .engine_form(scene, stem, abilities, &progress.span(0.0, 0.2))?;
        form.companions
            .retain(|companion| companion.only_for.contains(&folder.engine()));
        let mut writer = TextureWriter {
            only_map: preset.material.only_map(scene, abilities),
            exporter,
            preset,
            stem,
            dialect,
            folder,
        };
        let textures = writer.add_all(&form.shader, &progress.span(0.2, 1.0))?;
        let program = Program::new(&looks[0].preset, &form.shader, &textures, dialect)?;
        let params_struct = looks[0].preset.material.technique().params_struct;
        let tuned = |look: &ColorVariant| TunedVariant {
            name: look.name.clone(),
            stem: look.stem.clone(),
            properties: properties::exposed(&look.preset, &form.shader, dialect),
        };
        let of_shape = |look, row: usize| {
            let mut variant = tuned(look);
            variant.properties.push(assembly::shape_row(row, dialect));
            variant
        };
        let (properties, looks): (_, Vec<_>) = match &form.assembly {
            None => (
                tuned(&looks[0]).properties,
                looks.iter().map(tuned).collect(),
            ),
            Some(assembly) => (
                of_shape(&looks[0], 0).properties,
                assembly
                    .gems
                    .iter()
                    .map(|gem| of_shape(&gem.look, gem.shape_row))
                    .collect(),
            ),
        };
        let assembly = form
            .assembly
            .as_ref()
            .map(|assembly| AssemblyFiles::new(assembly, stem, dialect, folder));
        let files = file_names(&form, &textures, stem, dialect, folder);

        let of_kind = |kind| Texture::read_by_shader(&textures, kind);
        let tables = form.shader.tables.iter().map(|table| {
            let rows = table.rows.iter().map(|row| literals(row.to_array()));
            json!({ "name": table.name, "rows": rows.collect::<Vec<_>>() })
        });
        let seen = json!({
            "stem": stem,
            "core": program.core,
            "arguments": program.arguments,
            "params_struct": params_struct,
            "properties": properties,
            "assembly": assembly,
            "maps": of_kind(TextureKind::Map),
            "images": of_kind(TextureKind::Image),
            "grids": of_kind(TextureKind::Grid),
            "tables": tables.collect::<Vec<_>>(),
            "drawing": form.shader.drawing,
            "scene_light": preset.engine.scene_light,
            "scene_probe": preset.engine.scene_probe,
            "stance": transform(form.stance),
            "files": files,
            "own": form.own,
        });
        let assembled = form.assembly.iter().flat_map(|assembly| {
            assembly
                .shapes
                .iter()
                .chain(assembly.setting.iter().map(|plain| &plain.mesh))
        });
        let meshes = form.mesh.iter().chain(assembled);
        let mesh_bytes: usize = meshes
            .map(|mesh| VERTEX_BYTES * mesh.positions.len() + TRIANGLE_BYTES * mesh.triangles.len())
            .sum();
        let texture_bytes: usize = textures.iter().map(|texture| texture.gpu_bytes).sum();
        Ok(Self {
            stem: stem.clone(),
            templates: Templates::new(
                &[&dialect.templates.concat(), form.shader.snippets].concat(),
                &seen,
            )?,
            gpu_bytes: mesh_bytes + texture_bytes,
            program,
            assembly,
            form,
            looks,
            textures,
            files,
        })
    }

    /// Adds the material's further files. Their templates see `more` too.
    pub fn add_companions(&self, folder: &mut Folder, more: &Value) -> Result<()> {
        for companion in &self.form.companions {
            let bytes = match &companion.contents {
                Contents::Snippet(name) => self.templates.fill(name, more.clone())?.into_bytes(),
                Contents::Bytes(bytes) => bytes.clone(),
            };
            folder.add(&self.files[companion.key], bytes);
        }
        Ok(())
    }
}

impl From<ExportContents> for Written {
    fn from(contents: ExportContents) -> Self {
        Self {
            templates: contents.templates,
            gpu_bytes: Some(contents.gpu_bytes),
        }
    }
}

fn file_names(
    form: &EngineForm,
    textures: &[Texture],
    stem: &str,
    dialect: &Dialect,
    folder: &Folder,
) -> BTreeMap<&'static str, String> {
    let mut names = BTreeMap::new();
    if form.mesh.is_some() {
        names.insert("mesh", folder.asset_name(stem, dialect.mesh_ending));
    }
    for companion in &form.companions {
        let name = match &companion.spare_name {
            Some(spare) => folder.free_name(&companion.name, spare.clone()),
            None => companion.name.clone(),
        };
        names.insert(companion.key, name);
    }
    for texture in textures {
        names.insert(texture.name, texture.files[0].clone());
    }
    names
}
