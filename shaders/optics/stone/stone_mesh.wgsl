// A stone that has no table of planes, as triangles.

const FRONT = 1.0;
const BACK = -1.0;

// A side. Since a ray never meets the side that it has just left, it needs no offset from the surface.
alias Sought = f32;

fn is_sought(side: Sought, triangle: u32, is_front: bool, travel: f32) -> bool {
    return is_front == (side == FRONT);
}

fn shading_normal(hit: MeshHit) -> vec3f {
    if KEEPS_NORMALS {
        return smooth_normal(hit);
    }
    return face_normal(max(hit.triangle, 0));
}

// `ray` starts on the bounding sphere or inside it.
fn first_crossing(ray: Ray) -> Crossing {
    let front = cast_ray(ray, FRONT);
    let back = cast_ray(ray, BACK);
    let back_normal = select(shading_normal(back), -shading_normal(front), back.triangle < 0);
    // Seen from inside, or through a hole, the first thing met is a back face.
    if back.triangle >= 0 && back.travel < front.travel - 1e-4 {
        return Crossing(true, 0.0, vec3f(0.0), back_normal);
    }
    return Crossing(front.triangle >= 0, front.travel, shading_normal(front), back_normal);
}
