// The Quick and Traced modes shade along the world's axes, so that a stretched stone is a stone of another shape.
// Lengths are in radii of the stone, whatever its size. The engine supplies mesh_from_world(vector) and its transpose,
// wall_in_world(wall), both without the mesh's overall scale.

fn into_table(vector: vec3f) -> vec3f {
    return mesh_from_world(vector) / table_half_size();
}

fn wall_from_table(wall: vec3f) -> vec3f {
    return wall_in_world(wall / table_half_size());
}

// A point of the mesh, from the table's centre and in radii. The engine turns it into the world.
fn from_center(on_mesh: vec3f) -> vec3f {
    return (on_mesh - center_on_mesh()) / radius_on_mesh();
}
