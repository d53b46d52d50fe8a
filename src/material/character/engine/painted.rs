//! A character as a GLB: a mesh with its face painted on.

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use gltf::json::{Node, scene::UnitQuaternion, texture::Info};

use super::{NOTHING_TO_EXPORT, skin::skin};
use crate::{
    geometry::write::{
        Mesh,
        glb::{Glb, dielectric, named_node},
    },
    job::Progress,
    material::character::{Figure, face_map},
    picture::{
        Image, bilinear,
        write::{self, Format},
    },
    preset::{Character, ImageRole, Key, rotation_from_degrees},
    scene::Scene,
};

const FACE_SIDE: usize = 1024;
/// The depth of the face is found on a grid of this side.
const DEPTH_SIDE: usize = 192;
const SKIN_ROUGHNESS: f32 = 0.45;
/// Room round the face, so that its picture ends in plain skin.
const FACE_MARGIN: f32 = 0.05;
/// A vertex this near to the foremost skin lies on it.
const DEPTH_TOLERANCE: f32 = 0.004;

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
        let corners = || {
            windows
                .iter()
                .flat_map(|(center, half)| [center + half, center - half])
                .flat_map(|at| [at, at.with_x(-at.x)])
        };
        let low = corners().fold(Vec2::MAX, Vec2::min).max(min.xy()) - FACE_MARGIN;
        let high = corners().fold(Vec2::MIN, Vec2::max).min(max.xy()) + FACE_MARGIN;
        let corner = low.with_y(high.y);
        let size = (high - low).max(Vec2::splat(0.01)) * Vec2::new(1.0, -1.0);
        let depth = |x: usize, y: usize| {
            let at = corner + size * (Vec2::new(x as f32, y as f32) + 0.5) / DEPTH_SIDE as f32;
            Vec4::splat(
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
            && (self.point(uv).z - position.z).abs() < DEPTH_TOLERANCE
    }
}

/// The triangles under the face take their colour from a picture, and the others from their vertices.
pub fn glb(scene: &Scene, character: &Character, progress: &Progress) -> Result<Vec<u8>> {
    let figure = Figure::posed(character, &Key::default());
    let mut whole = skin(&figure, progress)?;
    ensure!(!whole.triangles.is_empty(), NOTHING_TO_EXPORT);
    let front = Front::new(character, &figure);
    let skin_color = |point| (figure.color(point) * character.tint).min(Vec3::ONE);
    let (on_face, elsewhere): (Vec<_>, Vec<_>) = std::mem::take(&mut whole.triangles)
        .into_iter()
        .partition(|corners| {
            corners
                .iter()
                .all(|corner| front.holds(whole.positions[*corner as usize]))
        });
    let mut glb = Glb::default();
    let mut primitives = Vec::new();
    let mut add = |glb: &mut Glb, name: &str, mesh: &Mesh, texture: Option<Info>| {
        let mut primitive = glb.primitive(mesh);
        primitive.material = Some(glb.root.push(dielectric(name, SKIN_ROUGHNESS, texture)));
        primitives.push(primitive);
    };
    let mut body = whole.part(&elsewhere);
    body.colors = body.positions.iter().copied().map(skin_color).collect();
    add(&mut glb, "body", &body, None);
    if !on_face.is_empty() {
        let paint = |role: ImageRole, cell, side, point: Vec3| {
            scene.images[role as usize]
                .as_ref()
                .map_or(Vec4::ZERO, |atlas| {
                    face_map::paint(character, role, atlas, cell, side, point.xy())
                })
        };
        let [left, right, mouth] = figure.picks;
        // Twice the size, to be averaged down.
        let side = 2 * FACE_SIDE;
        let picture = Image::from_fn(side, side, |x, y| {
            let point = front.point((Vec2::new(x as f32, y as f32) + 0.5) / side as f32);
            let eyes = paint(ImageRole::Eyes, left, 1.0, point)
                + paint(ImageRole::Eyes, right, -1.0, point);
            let over =
                |under: Vec3, layer: Vec4| under * (1.0 - layer.w.min(1.0)) + layer.truncate();
            [eyes, paint(ImageRole::Mouth, mouth, 1.0, point)]
                .into_iter()
                .fold(skin_color(point), over)
                .extend(1.0)
        });
        let png = write::to_bytes(&picture.shrunk(FACE_SIDE, FACE_SIDE), Format::Png, false)?;
        let texture = glb.texture(&png);
        let mut face = whole.part(&on_face);
        face.uvs = face
            .positions
            .iter()
            .map(|position| front.uv(*position))
            .collect();
        add(&mut glb, "face", &face, Some(texture));
    }
    let node = Node {
        translation: Some(character.body.position.to_array()),
        rotation: Some(UnitQuaternion(
            rotation_from_degrees(character.body.rotation_deg).to_array(),
        )),
        scale: Some(character.body.scale.to_array()),
        ..named_node(&scene.preset.name)
    };
    glb.finish(node, primitives)
}
