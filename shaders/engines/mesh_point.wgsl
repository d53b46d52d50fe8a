// What an engine that speaks WGSL knows of a point on its mesh. Each material's `drawn.wgsl` has
// drawn(parameters, point, to_light, light_color), which returns the colour and the depth in view space, or `MISSED`.

const MISSED = vec4f(0.0, 0.0, 0.0, 1e30);

struct MeshPoint {
    // These two are as the mesh has them.
    place: vec3f,
    normal: vec3f,
    world_from_mesh: mat4x4f,
    view_from_world: mat4x4f,
    is_parallel: f32,
    is_front: f32,
}

fn turn_of(matrix: mat4x4f) -> mat3x3f {
    return mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
}

fn inverse_of(matrix: mat3x3f) -> mat3x3f {
    let cofactors = mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
    return transpose(cofactors) * (1.0 / dot(matrix[0], cofactors[0]));
}

fn point_in_view(at: MeshPoint) -> vec3f {
    return (at.view_from_world * (at.world_from_mesh * vec4f(at.place, 1.0))).xyz;
}

fn incident_in_view(at: MeshPoint) -> vec3f {
    return select(normalize(point_in_view(at)), vec3f(0.0, 0.0, -1.0), at.is_parallel > 0.5);
}

fn incident_in_world(at: MeshPoint) -> vec3f {
    return normalize(incident_in_view(at) * turn_of(at.view_from_world));
}
