// A stone that has no table of planes, as triangles.

// Octahedral coordinates (Meyer and others 2010), of 12 bits each.
fn file_normal(corner: i32) -> vec3f {
    let bits = u32(corners[corner].w);
    let folded = vec2f(vec2u(bits >> 12u, bits & 4095u)) / 2047.0 - 1.0;
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let signs = select(vec2f(-1.0), vec2f(1.0), folded > vec2f(0.0));
    return normalize(vec3f(folded + signs * min(z, 0.0), z));
}

fn shading_normal(hit: MeshHit) -> vec3f {
    let first = 3 * max(hit.triangle, 0);
    if !KEEPS_NORMALS {
        return face_normal(first / 3);
    }
    let rest = 1.0 - hit.weights.x - hit.weights.y;
    return normalize(file_normal(first) * rest + file_normal(first + 1) * hit.weights.x + file_normal(first + 2) * hit.weights.y);
}

// `ray` starts on the bounding sphere or inside it.
fn first_crossing(ray: Ray) -> Crossing {
    let front = cast_ray(ray, FRONT);
    let back = cast_ray(ray, BACK);
    let back_normal = select(shading_normal(back), -shading_normal(front), back.triangle < 0);
    // Seen from inside, or through a hole, the first thing met is a back face.
    if back.triangle >= 0 && back.travel < front.travel - 1e-4 {
        return Crossing(true, 0.0, vec3f(0.0), back_normal, 0);
    }
    return Crossing(front.triangle >= 0, front.travel, shading_normal(front), back_normal, front.triangle);
}
