//! A character as a GLB: a mesh with its face painted on.

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use gltf::json::{Node, mesh::Primitive, scene::UnitQuaternion, texture::Info};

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
        let mut low = Vec2::MAX;
        let mut high = Vec2::MIN;
        for role in [ImageRole::Eyes, ImageRole::Mouth] {
            let (center, half) = face_map::window(character, role);
            for at in [center - half, center + half] {
                let mirrored = at.with_x(-at.x);
                low = low.min(at).min(mirrored);
                high = high.max(at).max(mirrored);
            }
        }
        let low = low.max(min.xy()) - FACE_MARGIN;
        let high = high.min(max.xy()) + FACE_MARGIN;
        let corner = low.with_y(high.y);
        let size = (high - low).max(Vec2::splat(0.01)) * Vec2::new(1.0, -1.0);
        let before_skin = max.z + figure.swell() + 0.1;
        let depth = |x, y| {
            let at = corner + size * texel_center(x, y, DEPTH_SIDE);
            let hit = figure.cast(at.extend(before_skin), Vec3::NEG_Z);
            Vec4::splat(hit.map_or(0.0, |hit| hit.z))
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
        let texel = |x, y| self.depths.at(inside(x), inside(y));
        let depth = bilinear(uv * DEPTH_SIDE as f32, texel).x;
        (self.corner + uv * self.size).extend(depth)
    }

    fn holds(&self, position: Vec3) -> bool {
        let uv = self.uv(position);
        uv.min_element() >= 0.0
            && uv.max_element() <= 1.0
            && position.z > 0.0
            && (self.point(uv).z - position.z).abs() < DEPTH_TOLERANCE
    }
}

fn texel_center(x: usize, y: usize, side: usize) -> Vec2 {
    (Vec2::new(x as f32, y as f32) + 0.5) / side as f32
}

fn skin_color(character: &Character, figure: &Figure, point: Vec3) -> Vec3 {
    (figure.color(point) * character.tint).min(Vec3::ONE)
}

/// The eyes and the mouth over the skin, as a PNG.
fn face_picture(
    scene: &Scene,
    character: &Character,
    figure: &Figure,
    front: &Front,
) -> Result<Vec<u8>> {
    let paint = |role: ImageRole, cell, side, point: Vec3| match &scene.images[role as usize] {
        Some(atlas) => face_map::paint(character, role, atlas, cell, side, point.xy()),
        None => Vec4::ZERO,
    };
    let over = |under: Vec3, layer: Vec4| under * (1.0 - layer.w.min(1.0)) + layer.truncate();
    let [left_cell, right_cell, mouth_cell] = figure.picks;
    // Twice the size, to be averaged down.
    let side = 2 * FACE_SIDE;
    let picture = Image::from_fn(side, side, |x, y| {
        let point = front.point(texel_center(x, y, side));
        let left_eye = paint(ImageRole::Eyes, left_cell, 1.0, point);
        let right_eye = paint(ImageRole::Eyes, right_cell, -1.0, point);
        let mouth = paint(ImageRole::Mouth, mouth_cell, 1.0, point);
        let skin = skin_color(character, figure, point);
        over(over(skin, left_eye + right_eye), mouth).extend(1.0)
    });
    write::to_bytes(&picture.shrunk(FACE_SIDE, FACE_SIDE), Format::Png, false)
}

fn skin_primitive(glb: &mut Glb, name: &str, mesh: &Mesh, texture: Option<Info>) -> Primitive {
    let mut primitive = glb.primitive(mesh);
    primitive.material = Some(glb.root.push(dielectric(name, SKIN_ROUGHNESS, texture)));
    primitive
}

/// The triangles under the face take their colour from a picture, and the others from their
/// vertices.
pub fn glb(scene: &Scene, character: &Character, progress: &Progress) -> Result<Vec<u8>> {
    let figure = Figure::posed(character, &Key::default());
    let whole = skin(&figure, progress)?;
    ensure!(!whole.triangles.is_empty(), NOTHING_TO_EXPORT);
    let front = Front::new(character, &figure);
    let is_in_front = |corner: &u32| front.holds(whole.positions[*corner as usize]);
    let triangles = whole.triangles.iter().copied();
    let (on_face, elsewhere): (Vec<_>, Vec<_>) =
        triangles.partition(|corners| corners.iter().all(is_in_front));

    let mut glb = Glb::default();
    let mut body = whole.part(&elsewhere);
    let color = |position: &Vec3| skin_color(character, &figure, *position);
    body.colors = body.positions.iter().map(color).collect();
    let mut primitives = vec![skin_primitive(&mut glb, "body", &body, None)];
    if !on_face.is_empty() {
        let texture = glb.texture(&face_picture(scene, character, &figure, &front)?);
        let mut face = whole.part(&on_face);
        let uv = |position: &Vec3| front.uv(*position);
        face.uvs = face.positions.iter().map(uv).collect();
        primitives.push(skin_primitive(&mut glb, "face", &face, Some(texture)));
    }
    let turn = rotation_from_degrees(character.body.rotation_deg);
    let node = Node {
        translation: Some(character.body.position.to_array()),
        rotation: Some(UnitQuaternion(turn.to_array())),
        scale: Some(character.body.scale.to_array()),
        ..named_node(&scene.preset.name)
    };
    glb.finish(node, primitives)
}
