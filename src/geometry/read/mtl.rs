//! The MTL files that hold an OBJ's materials, with the PBR statements that Blender writes.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use glam::{Affine2, Vec2, Vec3};

use super::{beside, numbered_lines};
use crate::{
    files,
    geometry::{
        FileMaterial,
        file_material::{FLIP_V, FileImage, TextureMap, roughness_of_exponent},
        label::tidy_name,
        soup::Soup,
    },
    limits,
};

/// The illumination models in which light passes through.
const CLEAR_MODELS: [f32; 4] = [4.0, 6.0, 7.0, 9.0];

/// One material's statements, by their keywords in lower case.
#[derive(Default)]
struct Statements<'a>(HashMap<String, &'a str>);

/// The libraries that an OBJ names. A name may hold spaces, or be several names.
fn libraries(obj: &str, folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for names in numbered_lines(obj).filter_map(|(line, _)| line.trim().strip_prefix("mtllib ")) {
        let names = names.trim().trim_matches('"');
        let is_list = names.matches(".mtl").count() > 1;
        let names = names.split(|letter: char| is_list && letter.is_whitespace());
        paths.extend(names.map(|name| beside::find(folder, name)));
    }
    paths.retain(|path| files::extension(path) == "mtl");
    paths.sort();
    paths.dedup();
    paths
}

fn text_of(path: &Path) -> Option<String> {
    Some(files::text(&files::read(path, limits::PRESET_BYTES).ok()?).into_owned())
}

fn materials_in(text: &str) -> Vec<(String, Statements<'_>)> {
    let mut materials = Vec::<(String, Statements)>::new();
    for (line, _) in numbered_lines(text) {
        let Some((keyword, rest)) = line.trim().split_once(char::is_whitespace) else {
            continue;
        };
        if keyword == "newmtl" {
            // An OBJ's statements end at a comment, and so must the name that one refers to.
            materials.push((
                tidy_name(rest.split('#').next().unwrap_or_default()),
                Statements::default(),
            ));
        } else if let Some((_, statements)) = materials.last_mut() {
            statements.0.insert(keyword.to_lowercase(), rest.trim());
        }
    }
    materials
}

/// The libraries, and the images that they name.
pub fn companion_files(obj: &str, folder: &Path) -> Vec<PathBuf> {
    let mut paths = libraries(obj, folder);
    for library in paths.clone() {
        let text = text_of(&library).unwrap_or_default();
        for (_, statements) in materials_in(&text) {
            let images = statements.maps().into_iter().flatten();
            paths.extend(
                images.filter_map(|map| beside::image_path(&files::folder_of(&library), map.file)),
            );
        }
    }
    paths
}

/// By name. Their images and any notes go into `soup`.
pub fn read(obj: &str, folder: &Path, soup: &mut Soup) -> HashMap<String, FileMaterial> {
    let mut materials = HashMap::new();
    for library in libraries(obj, folder) {
        let Some(text) = text_of(&library) else {
            let name = files::name(&library);
            soup.notes.push(format!(
                "its materials are in `{name}`, which is missing; put it beside the model"
            ));
            continue;
        };
        for (name, statements) in materials_in(&text) {
            let material = statements.material(name.clone(), &files::folder_of(&library), soup);
            materials.insert(name, material);
        }
    }
    materials
}

/// A statement such as `map_Kd -s 2 2 1 my wood.png`.
struct MapStatement<'a> {
    file: &'a str,
    transform: Affine2,
    strength: f32,
}

impl<'a> MapStatement<'a> {
    fn parse(mut rest: &'a str) -> Self {
        let mut options = HashMap::<&str, Vec<f32>>::new();
        let mut option = None;
        while let Some((word, after)) = rest.split_once(char::is_whitespace) {
            match (word.parse::<f32>(), option) {
                (Ok(number), Some(name)) => options.entry(name).or_default().push(number),
                (Err(_), _) if word.starts_with('-') => option = Some(word),
                (Err(_), Some(_)) if word == "on" || word == "off" => {}
                _ => break,
            }
            rest = after.trim_start();
        }
        let number = |name, place: usize, default| {
            options
                .get(name)
                .and_then(|all| all.get(place).copied())
                .unwrap_or(default)
        };
        let pair = |name, default| Vec2::new(number(name, 0, default), number(name, 1, default));
        let transform =
            Affine2::from_scale_angle_translation(pair("-s", 1.0), 0.0, pair("-o", 0.0));
        Self {
            file: rest.trim_matches('"'),
            transform: FLIP_V * transform * FLIP_V,
            strength: number("-bm", 0, 1.0),
        }
    }
}

impl<'a> Statements<'a> {
    fn numbers(&self, keyword: &str) -> Vec<f32> {
        let words = self
            .0
            .get(keyword)
            .into_iter()
            .flat_map(|rest| rest.split_whitespace());
        words
            .map_while(|word| word.parse().ok().filter(|number: &f32| number.is_finite()))
            .collect()
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.numbers(keyword).first().copied()
    }

    /// The maps of the colour, the roughness, the metalness and the normals.
    fn maps(&self) -> [Option<MapStatement<'a>>; 4] {
        let keywords: [&[&str]; 4] = [
            &["map_kd"],
            &["map_pr"],
            &["map_pm"],
            &["norm", "map_bump", "bump"],
        ];
        keywords.map(|keywords| {
            Some(MapStatement::parse(
                keywords.iter().find_map(|keyword| self.0.get(*keyword))?,
            ))
        })
    }

    fn material(&self, name: String, folder: &Path, soup: &mut Soup) -> FileMaterial {
        let opacity = self
            .number("d")
            .or(self.number("tr").map(|clearness| 1.0 - clearness));
        let mut material = FileMaterial {
            name,
            color: match self.numbers("kd")[..] {
                [red, green, blue, ..] => Some(Vec3::new(red, green, blue)),
                [grey] => Some(Vec3::splat(grey)),
                _ => None,
            },
            metallic: self.number("pm"),
            roughness: self
                .number("pr")
                .or(self.number("ns").map(roughness_of_exponent)),
            ior: self.number("ni"),
            // Maya gives every material model 4, so the model alone does not make it clear.
            is_clear: opacity.is_some_and(|opacity| opacity < 0.8)
                && self
                    .number("illum")
                    .is_some_and(|model| CLEAR_MODELS.contains(&model)),
            // Some programs write 0 for what is opaque.
            opacity: opacity.filter(|opacity| 0.0 < *opacity && *opacity < 1.0),
            ..FileMaterial::default()
        };
        let [color, roughness, metalness, normal] = self.maps();
        let Soup { images, notes, .. } = soup;
        let mut plain = |map: &MapStatement| {
            let read = || beside::image(folder, map.file, notes).map(FileImage::Plain);
            Some(TextureMap::repeating(
                images.add(map.file.into(), read)?,
                map.transform,
            ))
        };
        material.maps.color = color.as_ref().and_then(&mut plain);
        material.maps.normal = normal.as_ref().and_then(plain);
        material.maps.normal_strength = normal.map_or(1.0, |map| map.strength);
        if material.maps.color.is_some() {
            // The map takes the colour's place, in the programs that write these files.
            material.color = Some(Vec3::ONE);
        }
        if let Some(first) = roughness.as_ref().or(metalness.as_ref()) {
            let names = [&roughness, &metalness].map(|map| map.as_ref().map(|map| map.file));
            let greys = names.map(|name| beside::image(folder, name?, notes));
            material.roughness = greys[0].is_some().then_some(1.0).or(material.roughness);
            material.metallic = greys[1].is_some().then_some(1.0).or(material.metallic);
            let image = images.add(format!("{names:?}"), || Some(FileImage::MetalRough(greys)));
            material.maps.metal_rough =
                image.map(|image| TextureMap::repeating(image, first.transform));
        }
        material
    }
}
