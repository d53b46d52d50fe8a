//! One GLB: a stone of transmissive glass, or a character as a mesh with its face painted on.

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::{
    folder::Folder,
    kit::{encode, stone_mesh},
    motion::placement,
    properties::{numbers, variants},
    skin::skin,
};
use crate::{
    export::{glb::Glb, mesh::Mesh},
    job::Progress,
    picture::{Image, bilinear, write::Format},
    preset::{Character, Diamond, DiamondMode, ImageRole, Key},
    render::spectrum::cauchy_place,
    scene::{Figure, Scene, face_map},
};

const FACE_SIDE: usize = 1024;
/// The depth of the face is found on a grid of this side.
const DEPTH_SIDE: usize = 192;

pub fn write(scene: &Scene, stem: &str, folder: &mut Folder, progress: &Progress) -> Result<()> {
    let bytes = match scene.preset.character() {
        Some(character) => character_glb(scene, character, progress)?,
        None => stone_glb(scene, stem)?,
    };
    folder.add(format!("{stem}.glb"), bytes);
    Ok(())
}

/// `radius` is the stone's, in the mesh's units.
fn glass(name: &str, diamond: &Diamond, radius: f64) -> Value {
    let color = if diamond.mode == DiamondMode::Traced {
        (-diamond.traced.absorption).exp()
    } else {
        diamond.tint.min(Vec3::ONE)
    };
    // glTF's figure is 20 over the Abbe number, which spans the F and C lines.
    let spread = diamond.traced.dispersion * (cauchy_place(486.1) - cauchy_place(656.3));
    json!({
        "name": name,
        "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 0.0 },
        "extensions": {
            "KHR_materials_transmission": { "transmissionFactor": 1.0 },
            "KHR_materials_ior": { "ior": numbers([diamond.ior])[0] },
            "KHR_materials_volume": { "thicknessFactor": radius, "attenuationDistance": radius, "attenuationColor": numbers(color.to_array()) },
            "KHR_materials_dispersion": { "dispersion": numbers([20.0 * spread / (diamond.ior - 1.0).max(1e-3)])[0] },
        },
    })
}

fn stone_glb(scene: &Scene, stem: &str) -> Result<Vec<u8>> {
    let (mesh, stone) = stone_mesh(scene)
        .zip(scene.stone.as_ref())
        .context("no stone")?;
    let (mut glb, variants) = (Glb::default(), variants(&scene.preset, stem));
    let mut primitive = glb.primitive(&mesh);
    primitive["material"] = 0.into();
    for (name, _, preset) in &variants {
        glb.push(
            "materials",
            glass(
                name,
                preset.diamond().context("no stone")?,
                stone.source_from_stone.matrix3.x_axis.x,
            ),
        );
    }
    for extension in ["transmission", "ior", "volume", "dispersion"]
        .into_iter()
        .chain((variants.len() > 1).then_some("variants"))
    {
        glb.push(
            "extensionsUsed",
            format!("KHR_materials_{extension}").into(),
        );
    }
    if variants.len() > 1 {
        let names: Vec<_> = variants
            .iter()
            .map(|(name, ..)| json!({ "name": name }))
            .collect();
        let mappings: Vec<_> = (0..variants.len())
            .map(|index| json!({ "material": index, "variants": [index] }))
            .collect();
        glb.json["extensions"] = json!({ "KHR_materials_variants": { "variants": names } });
        primitive["extensions"] = json!({ "KHR_materials_variants": { "mappings": mappings } });
    }
    glb.finish(json!({ "name": variants[0].0 }), vec![primitive])
}

/// The rectangle of the front that the face can lie in, and the depth of the skin there.
struct Front {
    corner: Vec2,
    size: Vec2,
    depths: Image,
}

impl Front {
    fn new(character: &Character, figure: &Figure) -> Self {
        let (min, max) = figure.bounding_box(&Affine3A::IDENTITY);
        let windows =
            [ImageRole::Eyes, ImageRole::Mouth].map(|role| face_map::window(character, role));
        let corners = windows
            .iter()
            .flat_map(|(center, half)| [center + half, center - half])
            .flat_map(|at| [at, at.with_x(-at.x)]);
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| {
            (low.min(at), high.max(at))
        });
        let (low, high) = (low.max(min.xy()) - 0.05, high.min(max.xy()) + 0.05);
        let (corner, size) = (
            low.with_y(high.y),
            (high - low).max(Vec2::splat(0.01)) * Vec2::new(1.0, -1.0),
        );
        let depth = |x: usize, y: usize| {
            let at = corner + size * (Vec2::new(x as f32, y as f32) + 0.5) / DEPTH_SIDE as f32;
            glam::Vec4::splat(
                figure
                    .cast(at.extend(max.z + figure.swell() + 0.1), Vec3::NEG_Z)
                    .map_or(0.0, |hit| hit.z),
            )
        };
        Self {
            corner,
            size,
            depths: Image::from_fn(DEPTH_SIDE, DEPTH_SIDE, depth),
        }
    }

    fn uv(&self, position: Vec3) -> Vec2 {
        (position.xy() - self.corner) / self.size
    }

    fn point(&self, uv: Vec2) -> Vec3 {
        let inside = |index: isize| index.clamp(0, DEPTH_SIDE as isize - 1) as usize;
        (self.corner + uv * self.size).extend(
            bilinear(uv * DEPTH_SIDE as f32, |x, y| {
                self.depths.at(inside(x), inside(y))
            })
            .x,
        )
    }

    fn holds(&self, position: Vec3) -> bool {
        let uv = self.uv(position);
        uv.min_element() >= 0.0
            && uv.max_element() <= 1.0
            && position.z > 0.0
            && (self.point(uv).z - position.z).abs() < 0.004
    }
}

/// The triangles under the face take their colour from a picture, and the others from their vertices.
fn character_glb(scene: &Scene, character: &Character, progress: &Progress) -> Result<Vec<u8>> {
    let figure = Figure::posed(character, &Key::default());
    let mut whole = skin(&figure, progress)?;
    ensure!(
        !whole.triangles.is_empty(),
        "the character has no visible shape to export"
    );
    let (front, skin_color) = (Front::new(character, &figure), |point| {
        (figure.color(point) * character.tint).min(Vec3::ONE)
    });
    let (on_face, elsewhere): (Vec<_>, Vec<_>) = std::mem::take(&mut whole.triangles)
        .into_iter()
        .partition(|corners| {
            corners
                .iter()
                .all(|corner| front.holds(whole.positions[*corner as usize]))
        });
    let (mut glb, mut primitives) = (Glb::default(), Vec::new());
    let mut add = |glb: &mut Glb, name: &str, mesh: &Mesh, mut surface: Value| {
        (surface["metallicFactor"], surface["roughnessFactor"]) = (0.into(), 0.45.into());
        let mut primitive = glb.primitive(mesh);
        primitive["material"] = glb
            .push(
                "materials",
                json!({ "name": name, "pbrMetallicRoughness": surface }),
            )
            .into();
        primitives.push(primitive);
    };
    let mut body = whole.part(&elsewhere);
    body.colors = body.positions.iter().copied().map(skin_color).collect();
    add(&mut glb, "body", &body, json!({}));
    if !on_face.is_empty() {
        let paint = |role: ImageRole, cell, side, point: Vec3| {
            scene.images[role as usize]
                .as_ref()
                .map_or(glam::Vec4::ZERO, |atlas| {
                    face_map::paint(character, role, atlas, cell, side, point.xy())
                })
        };
        let ([left, right, mouth], side) = (figure.picks, 2 * FACE_SIDE);
        let picture = Image::from_fn(side, side, |x, y| {
            let point = front.point((Vec2::new(x as f32, y as f32) + 0.5) / side as f32);
            let eyes = paint(ImageRole::Eyes, left, 1.0, point)
                + paint(ImageRole::Eyes, right, -1.0, point);
            let over = |under: Vec3, layer: glam::Vec4| {
                under * (1.0 - layer.w.min(1.0)) + layer.truncate()
            };
            [eyes, paint(ImageRole::Mouth, mouth, 1.0, point)]
                .into_iter()
                .fold(skin_color(point), over)
                .extend(1.0)
        });
        let (texture, mut face) = (
            glb.texture(&encode(
                &picture.shrunk(FACE_SIDE, FACE_SIDE),
                Format::Png,
                false,
            )?),
            whole.part(&on_face),
        );
        face.uvs = face
            .positions
            .iter()
            .map(|position| front.uv(*position))
            .collect();
        add(
            &mut glb,
            "face",
            &face,
            json!({ "baseColorTexture": { "index": texture } }),
        );
    }
    let at = placement(&character.body);
    glb.finish(
        json!({ "name": scene.preset.name, "translation": at[..3], "rotation": at[3..7], "scale": at[7..] }),
        primitives,
    )
}
