// Where light meets a stone that is open, or has too many facets for a table.

fn next_surface(ray: Ray, side: f32) -> Surface {
    let hit = cast_ray(ray, side);
    return Surface(hit.triangle >= 0, face_normal(max(hit.triangle, 0)), hit.travel, false);
}
