//! Autodesk FBX, as text or binary.

use anyhow::{Result, anyhow, ensure};
use glam::{DAffine3, DVec3};
use ufbx::ErrorType;

use super::ONLY_NURBS;
use crate::{
    geometry::soup::{Soup, check_triangle_count, check_vertex_count},
    limits,
};

pub fn read(bytes: &[u8]) -> Result<Soup> {
    let scene = load(bytes)?;
    let placed_meshes = || {
        scene
            .nodes
            .iter()
            .filter_map(|node| Some((node, node.mesh.as_ref()?)))
    };
    check_triangle_count(placed_meshes().map(|(_, mesh)| mesh.num_triangles).sum())?;
    check_vertex_count(placed_meshes().map(|(_, mesh)| mesh.num_vertices).sum())?;

    let mut soup = Soup::default();
    for (node, mesh) in placed_meshes() {
        let positions = mesh.vertices.iter().copied().map(vector);
        let transform = affine(&node.geometry_to_world);
        let mut object = soup.object(&node.element.name, positions, transform)?;
        for face in &mesh.faces {
            let first = face.index_begin as usize;
            let corners = first..first + face.num_indices as usize;
            let normals: Vec<_> = corners
                .clone()
                .filter(|_| mesh.vertex_normal.exists)
                .map(|corner| vector(mesh.vertex_normal[corner]))
                .collect();
            object.polygon(&mesh.vertex_indices.as_ref()[corners], &normals)?;
        }
    }
    ensure!(
        !soup.triangles.is_empty() || scene.nurbs_surfaces.is_empty(),
        ONLY_NURBS
    );
    Ok(soup)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    // Arrays are compressed, so a small file can ask for any amount of memory.
    let limited = || ufbx::AllocatorOpts {
        memory_limit: limits::STONE_BYTES as usize,
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        ignore_animation: true,
        ignore_embedded: true,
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
