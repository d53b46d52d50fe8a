// Where light leaves a convex stone that has too many facets for a table. Each triangle counts as a facet.

fn plane(triangle: i32) -> vec4f {
    let normal = face_normal(triangle);
    return vec4f(normal, dot(normal, corners[3 * triangle].xyz));
}

// A ray that slips between two triangles stays on its facet, and its light is given back.
fn next_exit(point: vec3f, direction: vec3f, facet: i32) -> i32 {
    let hit = cast_ray(Ray(point, direction), BACK);
    return select(hit.triangle, facet, hit.triangle < 0);
}
