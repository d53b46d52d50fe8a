//! Autodesk FBX, as text or binary.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, ensure};
use glam::{Affine2, DAffine3, DVec3, Vec2, Vec3};
use ufbx::ErrorType;

use super::{ONLY_NURBS, beside};
use crate::{
    geometry::{
        FileMaterial, Label,
        file_material::{Encoded, FLIP_V, FileImage, TextureMap, Wrap, roughness_of_exponent},
        label::{MOST_GROUPS, tidy_name},
        soup::{Allowance, Paint, Soup, Units},
    },
    limits,
};

pub fn read(bytes: &[u8], folder: &Path, allowance: Allowance) -> Result<Soup> {
    let scene = load(bytes, true)?;
    let placed_meshes = || {
        scene
            .nodes
            .iter()
            .filter(|node| lineage(node).all(|node| node.visible))
            .filter_map(|node| Some((node, node.mesh.as_ref()?)))
    };
    allowance.check_triangles(placed_meshes().map(|(_, mesh)| mesh.num_triangles).sum())?;
    allowance.check_vertices(placed_meshes().map(|(_, mesh)| mesh.num_vertices).sum())?;

    let mut soup = Soup::within(allowance);
    soup.units = Units {
        in_file: scene.settings.original_unit_meters.recip(),
        ..Units::METRES
    };
    let materials: Vec<_> = scene
        .materials
        .iter()
        .map(|material| read_material(material, folder, &mut soup))
        .collect();
    for (node, mesh) in placed_meshes() {
        let positions = mesh.vertices.iter().copied().map(vector);
        let transform = affine(&node.geometry_to_world);
        let labels = labels(node, mesh, &materials);
        let mut object = soup.object(labels[0].clone(), positions, transform)?;
        let mut slot = 0;
        for (index, face) in mesh.faces.iter().enumerate() {
            let own_slot = mesh
                .face_material
                .as_ref()
                .get(index)
                .map_or(0, |slot| *slot as usize);
            if own_slot != slot && own_slot < labels.len() {
                slot = own_slot;
                object.continue_as(labels[slot].clone());
            }
            let first = face.index_begin as usize;
            let corners = first..first + face.num_indices as usize;
            let normals: Vec<_> = corners
                .clone()
                .filter(|_| mesh.vertex_normal.exists)
                .map(|corner| vector(mesh.vertex_normal[corner]))
                .collect();
            let has_uvs = mesh.vertex_uv.exists && labels[slot].material.maps.has_any();
            let paint = |corner: usize| {
                let uv = has_uvs.then(|| mesh.vertex_uv[corner]);
                let uv = uv.map(|uv| FLIP_V.transform_point2(Vec2::new(uv.x as f32, uv.y as f32)));
                Paint::new(
                    uv,
                    mesh.vertex_color
                        .exists
                        .then(|| color_of(mesh.vertex_color[corner])),
                )
            };
            let paints: Vec<_> = corners
                .clone()
                .filter(|_| has_uvs || mesh.vertex_color.exists)
                .map(paint)
                .collect();
            object.painted_polygon(&mesh.vertex_indices.as_ref()[corners], &normals, &paints)?;
        }
    }
    ensure!(
        !soup.triangles.is_empty() || scene.nurbs_surfaces.is_empty(),
        ONLY_NURBS
    );
    Ok(soup)
}

/// One for each of the node's materials, and at least one.
fn labels(node: &ufbx::Node, mesh: &ufbx::Mesh, materials: &[FileMaterial]) -> Vec<Arc<Label>> {
    let ancestors = lineage(node).skip(1);
    let groups = std::iter::once(&mesh.element).chain(ancestors.map(|node| &node.element));
    let plain = Label {
        groups: groups
            .take(MOST_GROUPS)
            .map(|element| tidy_name(&element.name))
            .collect(),
        ..Label::named(&node.element.name)
    };
    if node.materials.is_empty() {
        return vec![plain.into()];
    }
    let with_material = |material: &ufbx::Material| {
        let material = materials[material.element.typed_id as usize].clone();
        Arc::new(Label {
            material,
            ..plain.clone()
        })
    };
    node.materials
        .iter()
        .map(|material| with_material(material))
        .collect()
}

/// The node, and then those that hold it.
fn lineage(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Node> {
    std::iter::successors(Some(node), |node| node.parent.as_deref())
}

fn color_of(color: ufbx::Vec4) -> Vec3 {
    DVec3::new(color.x, color.y, color.z).as_vec3()
}

fn number(map: &ufbx::MaterialMap) -> Option<f32> {
    map.has_value.then_some(map.value_vec4.x as f32)
}

/// Programs write an opacity, or a transparency, or both. The transparency's colour and its factor multiply.
fn opacity(material: &ufbx::Material) -> Option<f32> {
    let stated = material
        .element
        .props
        .find_prop("Opacity")
        .map(|opacity| opacity.value_vec4.x as f32);
    let ufbx::MaterialFbxMaps {
        transparency_factor,
        transparency_color,
        ..
    } = &material.fbx;
    let clearness = || {
        Some(
            number(transparency_factor)? * color_of(transparency_color.value_vec4).element_sum()
                / 3.0,
        )
    };
    // A value of 0 is some exporters' way of writing "opaque".
    stated
        .or_else(|| Some(1.0 - clearness()?))
        .filter(|opacity| 0.0 < *opacity && *opacity < 1.0)
}

fn texture_of(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    Some(map.texture.as_ref()?.file_textures.iter().next()?)
}

fn file_name(texture: &ufbx::Texture) -> &str {
    let names: [&str; 2] = [&texture.relative_filename, &texture.filename];
    names
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or_default()
}

fn texture_map(texture: &ufbx::Texture, image: usize) -> TextureMap {
    let m = &texture.uv_to_texture;
    let transform = Affine2::from_cols_array(
        &[m.m00, m.m10, m.m01, m.m11, m.m03, m.m13].map(|number| number as f32),
    );
    let wrap = |mode| {
        if mode == ufbx::WrapMode::Clamp {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        }
    };
    TextureMap {
        image,
        transform: FLIP_V * transform * FLIP_V,
        wrap: [texture.wrap_u, texture.wrap_v].map(wrap),
    }
}

fn read_material(material: &ufbx::Material, folder: &Path, soup: &mut Soup) -> FileMaterial {
    let pbr = &material.pbr;
    let is_pbr = material.features.pbr.enabled;
    let mut read = FileMaterial {
        name: tidy_name(&material.element.name),
        color: pbr
            .base_color
            .has_value
            .then(|| color_of(pbr.base_color.value_vec4)),
        metallic: number(&pbr.metalness).filter(|_| is_pbr),
        roughness: if is_pbr {
            number(&pbr.roughness)
        } else {
            number(&material.fbx.specular_exponent).map(roughness_of_exponent)
        },
        ior: number(&pbr.specular_ior),
        is_clear: is_pbr
            && number(&pbr.transmission_factor)
                .is_some_and(|share| share >= super::LEAST_TRANSMISSION),
        opacity: opacity(material),
        ..FileMaterial::default()
    };
    if !soup.allowance.takes_materials() {
        return read;
    }
    let Soup { images, notes, .. } = soup;
    let mut encoded = |texture: &ufbx::Texture| match &*texture.content {
        [] => beside::image(folder, file_name(texture), notes),
        embedded => Some(Encoded {
            name: tidy_name(&texture.element.name),
            bytes: embedded.into(),
        }),
    };
    let [color, normal] = [&pbr.base_color, &pbr.normal_map].map(|map| {
        let texture = texture_of(map)?;
        let image = images.add(file_name(texture).into(), || {
            encoded(texture).map(FileImage::Plain)
        })?;
        Some(texture_map(texture, image))
    });
    (read.maps.color, read.maps.normal, read.maps.normal_strength) = (color, normal, 1.0);
    if color.is_some() {
        // In FBX a texture takes the place of the value.
        read.color = Some(Vec3::ONE);
    }
    let textures = [&pbr.roughness, &pbr.metalness].map(|map| texture_of(map).filter(|_| is_pbr));
    if let Some(first) = textures[0].or(textures[1]) {
        let greys = textures.map(|texture| encoded(texture?));
        read.roughness = greys[0].is_some().then_some(1.0).or(read.roughness);
        read.metallic = greys[1].is_some().then_some(1.0).or(read.metallic);
        let key = format!("{:?}", textures.map(|texture| texture.map(file_name)));
        let image = images.add(key, || Some(FileImage::MetalRough(greys)));
        read.maps.metal_rough = image.map(|image| texture_map(first, image));
    }
    read
}

/// The images that it names and does not hold. It is empty for a file that cannot be read.
pub fn companion_files(bytes: &[u8], folder: &Path) -> Vec<PathBuf> {
    let Ok(scene) = load(bytes, false) else {
        return Vec::new();
    };
    let outside = scene
        .textures
        .iter()
        .filter(|texture| texture.content.is_empty());
    outside
        .filter_map(|texture| beside::image_path(folder, file_name(texture)))
        .collect()
}

fn load(bytes: &[u8], with_meshes: bool) -> Result<ufbx::SceneRoot> {
    // Arrays are compressed, so a small file can ask for any amount of memory.
    let limited = || ufbx::AllocatorOpts {
        memory_limit: limits::STONE_BYTES as usize,
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        ignore_animation: true,
        ignore_geometry: !with_meshes,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => anyhow!(
            "unpacked, the file is past the limit of {} MiB",
            limits::STONE_BYTES >> 20
        ),
        ErrorType::UnsupportedVersion => {
            anyhow!("this version of FBX is not read; export the stone as FBX 2020, GLB or OBJ")
        }
        ErrorType::UnrecognizedFileFormat => anyhow!("not an FBX file"),
        _ => anyhow!("the FBX file is damaged or cut short"),
    })
}

fn vector(v: ufbx::Vec3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20],
        [m.m01, m.m11, m.m21],
        [m.m02, m.m12, m.m22],
        [m.m03, m.m13, m.m23],
    ])
}
