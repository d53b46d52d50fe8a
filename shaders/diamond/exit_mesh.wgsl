// Where light leaves a convex stone that has too many facets for a table. Each triangle counts as a facet.

// A ray that slips between two triangles stays on its facet, and its light is given back.
fn next_exit(point: vec3f, direction: vec3f, facet: i32) -> ExitFacet {
    let hit = cast_ray(Ray(point, direction), BACK);
    let triangle = select(hit.triangle, facet, hit.triangle < 0);
    let normal = face_normal(triangle);
    return ExitFacet(vec4f(normal, dot(normal, corners[3 * triangle].xyz)), triangle);
}
