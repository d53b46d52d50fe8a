// Where light leaves a convex stone that has too many facets for a table. Each triangle counts as a facet.

// A ray that slips between two triangles stays where it is, and its light becomes residual light.
fn next_exit(point: vec3f, direction: vec3f) -> vec4f {
    let hit = cast_ray(Ray(point, direction), BACK);
    if hit.triangle < 0 {
        return -vec4f(direction, dot(direction, point));
    }
    let normal = face_normal(hit.triangle);
    return vec4f(normal, dot(normal, corner_row(u32(3 * hit.triangle)).xyz));
}
