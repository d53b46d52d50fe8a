//! 3MF, the format of 3D printers: a ZIP archive of XML models, with Z up.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DVec3, Vec3};
use roxmltree::{Document, Node};

use crate::{
    files,
    geometry::{
        FileMaterial, Label,
        label::{MOST_GROUPS, tidy_name},
        soup::{Allowance, Paint, Soup, Units},
        up_axis::upright,
    },
    limits,
    picture::color::from_srgb_bytes,
    preset::UpAxis,
};

const DAMAGED: &str = "the 3MF file is damaged or cut short; export it again";
const MAIN_MODEL: &str = "3d/3dmodel.model";
const DEEPEST_COMPONENT: usize = 32;
/// Components of components can multiply without ever adding a triangle.
const MOST_PLACINGS: usize = 1 << 20;

/// The objects and the lists of materials, by their model's path and their id.
type Resources<'a> = HashMap<&'a str, HashMap<&'a str, Node<'a, 'a>>>;

pub fn read(bytes: &[u8], allowance: Allowance) -> Result<Soup> {
    let texts = model_texts(bytes)?;
    let mut models = Vec::new();
    for (path, text) in &texts {
        models.push((
            path.as_str(),
            Document::parse(text).with_context(|| format!("{DAMAGED}: {path}"))?,
        ));
    }
    let mut resources = Resources::new();
    for (path, model) in &models {
        let listed = children(model.root_element(), "resources").flat_map(|list| list.children());
        resources.insert(
            path,
            listed
                .filter_map(|node| Some((node.attribute("id")?, node)))
                .collect(),
        );
    }
    let has_items = |model: &Document| items(model.root_element()).next().is_some();
    let built = models.iter().filter(|(_, model)| has_items(model));
    let (path, main) = built
        .max_by_key(|(path, _)| *path == MAIN_MODEL)
        .context("the file has nothing to build")?;

    let mut placer = Placer {
        resources,
        soup: Soup::within(allowance),
        placings: 0,
    };
    placer.soup.units = Units::of_mm(match main.root_element().attribute("unit") {
        Some("micron") => 0.001,
        Some("centimeter") => 10.0,
        Some("inch") => 25.4,
        Some("foot") => 304.8,
        Some("meter") => 1000.0,
        _ => 1.0,
    });
    for item in items(main.root_element()) {
        placer.place(item, path, DAffine3::from_mat3(upright(UpAxis::Z)), &[])?;
    }
    Ok(placer.soup)
}

fn children<'a>(node: Node<'a, 'a>, name: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children()
        .filter(move |child| child.tag_name().name() == name)
}

fn items<'a>(model: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    children(model, "build").flat_map(|build| children(build, "item"))
}

fn plain_path(path: &str) -> String {
    path.trim_start_matches('/').to_lowercase()
}

/// Each model in the archive, with its path.
fn model_texts(bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))
        .ok()
        .context(DAMAGED)?;
    let mut room = limits::STONE_BYTES;
    let mut texts = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).ok().context(DAMAGED)?;
        let path = plain_path(&String::from_utf8_lossy(entry.name_raw()));
        if path.ends_with(".model") {
            let size = entry.size();
            ensure!(
                size <= room,
                "unpacked, the file is past the limit of {} MiB",
                limits::STONE_BYTES >> 20
            );
            room -= size;
            let mut bytes = Vec::new();
            entry
                .take(size)
                .read_to_end(&mut bytes)
                .ok()
                .context(DAMAGED)?;
            texts.push((path, files::text(&bytes).into_owned()));
        }
    }
    Ok(texts)
}

fn parsed<T: std::str::FromStr>(node: Node, name: &str) -> Result<T> {
    let text = node.attribute(name).unwrap_or_default().trim();
    text.parse().or_else(|_| {
        super::refuse_decimal_comma(text)?;
        bail!("a {} has no proper `{name}`", node.tag_name().name())
    })
}

/// As in `#RRGGBB` or `#RRGGBBAA`. It gives the colour in linear light, and the opacity.
fn color(text: &str) -> Option<(Vec3, f32)> {
    let byte = |place: usize| u8::from_str_radix(text.get(1 + 2 * place..3 + 2 * place)?, 16).ok();
    Some((
        from_srgb_bytes([byte(0)?, byte(1)?, byte(2)?]),
        byte(3).map_or(1.0, |alpha| f32::from(alpha) / 255.0),
    ))
}

struct Placer<'a> {
    resources: Resources<'a>,
    soup: Soup,
    placings: usize,
}

impl<'a> Placer<'a> {
    /// `reference` is an item of the build, or a component. `holders` has the names of the objects that hold it.
    fn place(
        &mut self,
        reference: Node<'a, 'a>,
        path: &str,
        outer: DAffine3,
        holders: &[String],
    ) -> Result<()> {
        self.placings += 1;
        ensure!(
            self.placings <= MOST_PLACINGS,
            "the file is past the limit of {MOST_PLACINGS} objects"
        );
        ensure!(holders.len() < DEEPEST_COMPONENT, "an object holds itself");
        let other_model = reference
            .attributes()
            .find(|attribute| attribute.name() == "path");
        let path = other_model.map_or(path.into(), |attribute| plain_path(attribute.value()));
        let id = reference.attribute("objectid").unwrap_or_default();
        let found = self
            .resources
            .get(path.as_str())
            .and_then(|model| model.get(id));
        let &object = found
            .with_context(|| format!("the file refers to object {id}, which does not exist"))?;
        if object
            .attribute("type")
            .is_some_and(|kind| kind.ends_with("support"))
        {
            return Ok(());
        }
        let transform = outer
            * match reference.attribute("transform") {
                Some(text) => {
                    let numbers: Vec<f64> = text
                        .split_whitespace()
                        .map_while(|word| word.parse().ok())
                        .collect();
                    DAffine3::from_cols_array(
                        &numbers
                            .try_into()
                            .ok()
                            .context("a transform needs 12 numbers")?,
                    )
                }
                None => DAffine3::IDENTITY,
            };
        let label = Label {
            groups: holders.iter().take(MOST_GROUPS).cloned().collect(),
            ..Label::named(object.attribute("name").unwrap_or_default())
        };
        for mesh in children(object, "mesh") {
            self.add_mesh(mesh, &path, &label, transform)?;
        }
        let holders = [&[label.name], holders].concat();
        for component in children(object, "components").flat_map(|list| children(list, "component"))
        {
            self.place(component, &path, transform, &holders)?;
        }
        Ok(())
    }

    fn add_mesh(
        &mut self,
        mesh: Node<'a, 'a>,
        path: &str,
        label: &Label,
        transform: DAffine3,
    ) -> Result<()> {
        let listed = |list, entry| children(mesh, list).flat_map(move |list| children(list, entry));
        let position = |vertex| {
            Ok(DVec3::new(
                parsed(vertex, "x")?,
                parsed(vertex, "y")?,
                parsed(vertex, "z")?,
            ))
        };
        let positions: Vec<_> = listed("vertices", "vertex")
            .map(position)
            .collect::<Result<_>>()?;
        let owner = mesh.parent().context(DAMAGED)?;
        let plain = Arc::new(label.clone());
        let mut object = self
            .soup
            .object(plain.clone(), positions.into_iter(), transform)?;
        let mut lists = HashMap::<&str, Vec<Node>>::new();
        let mut last_base = None;
        for triangle in listed("triangles", "triangle") {
            // A triangle takes entries from a list of materials or of colours, and by default its object's.
            let id = triangle
                .attribute("pid")
                .or(owner.attribute("pid"))
                .unwrap_or_default();
            let list = lists.entry(id).or_insert_with(|| {
                let entries = self.resources[path]
                    .get(id)
                    .into_iter()
                    .flat_map(Node::children);
                entries.filter(Node::is_element).collect()
            });
            let first = triangle.attribute("p1").or(owner.attribute("pindex"));
            let entry = |name| {
                list.get(triangle.attribute(name).or(first)?.parse::<usize>().ok()?)
                    .copied()
            };
            let base = entry("p1").filter(|entry| entry.tag_name().name() == "base");
            if base != last_base {
                last_base = base;
                object.continue_as(base.map_or(plain.clone(), |base| {
                    Label {
                        material: material(base),
                        ..label.clone()
                    }
                    .into()
                }));
            }
            let paint = |name| {
                Some(Paint::new(
                    None,
                    Some(color(entry(name)?.attribute("color")?)?.0),
                ))
            };
            let paints: Vec<_> = ["p1", "p2", "p3"].into_iter().map_while(paint).collect();
            let corners = [
                parsed(triangle, "v1")?,
                parsed(triangle, "v2")?,
                parsed(triangle, "v3")?,
            ];
            object.painted_polygon(&corners, &[], &paints)?;
        }
        Ok(())
    }
}

fn material(base: Node) -> FileMaterial {
    let stated = base.attribute("displaycolor").and_then(color);
    FileMaterial {
        name: tidy_name(base.attribute("name").unwrap_or_default()),
        color: stated.map(|(color, _)| color),
        opacity: stated
            .map(|(_, opacity)| opacity)
            .filter(|opacity| 0.0 < *opacity && *opacity < 1.0),
        ..FileMaterial::default()
    }
}
