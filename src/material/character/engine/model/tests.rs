//! The GLB's textures, read back through its own texture coordinates.

use glam::{Vec2, Vec4};

use crate::{
    job::Progress,
    picture::color,
    testing::{exporter, preset},
};

/// The base colour at the middle of each triangle of a mesh.
fn colors_on(file: &gltf::Gltf, name: &str) -> Vec<Vec4> {
    let blob = file.blob.as_deref().unwrap();
    let mesh = file.meshes().find(|mesh| mesh.name() == Some(name));
    let primitive = mesh.unwrap().primitives().next().unwrap();
    let paint = primitive.material().pbr_metallic_roughness();
    let source = paint.base_color_texture().unwrap().texture().source();
    let gltf::image::Source::View { view, .. } = source.source() else {
        panic!("the texture is not in the file");
    };
    let picture = image::load_from_memory(&blob[view.offset()..][..view.length()]).unwrap();
    let picture = picture.into_rgba32f();

    let reader = primitive.reader(|_| Some(blob));
    let uvs: Vec<_> = reader.read_tex_coords(0).unwrap().into_f32().collect();
    let indices: Vec<_> = reader.read_indices().unwrap().into_u32().collect();
    let color_of = |triangle: &[u32]| {
        let corners = triangle
            .iter()
            .map(|index| Vec2::from(uvs[*index as usize]));
        let at = corners.sum::<Vec2>() / 3.0 * picture.width() as f32;
        let stored = Vec4::from(picture.get_pixel(at.x as u32, at.y as u32).0);
        stored.truncate().map(color::decode).extend(stored.w)
    };
    indices.chunks(3).map(color_of).collect()
}

#[test]
fn each_shape_of_a_prop_keeps_its_colour_and_the_face_its_art() {
    let preset = preset("jelly", &[]);
    let character = preset.character().unwrap();
    let progress = Progress::default();
    let scene = exporter().scene(&preset, &progress).unwrap();
    let bytes = super::glb(&scene, character, &progress).unwrap();
    let file = gltf::Gltf::from_slice(&bytes).unwrap();

    let sword = colors_on(&file, "sword_prop");
    for name in ["grip", "guard", "point"] {
        let ball = character.balls.iter().find(|ball| ball.name == name);
        let wanted = ball.unwrap().color;
        let is_wanted = |color: &Vec4| color.truncate().distance(wanted) < 0.03;
        assert!(sword.iter().any(is_wanted), "{name}");
    }

    let face = colors_on(&file, "Face");
    let painted = face.iter().filter(|color| color.w > 0.5).count();
    assert!((face.len() / 4..face.len()).contains(&painted), "{painted}");
}
