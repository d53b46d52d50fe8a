// The character in an engine, drawn on the far side of a box round it. The export supplies box_diagonal(), and the host
// rest_row(i) and ball_pose(i): a shape's offset, and in `w` its scale less 1, so that zeros give the rest pose.

struct Meeting {
    point_model: vec3f,
    normal_model: vec3f,
    outline: f32,
    is_seen: f32,
}

fn ball(i: i32, row: i32) -> vec4f {
    let rest = rest_row(4 * i + row);
    let pose = ball_pose(i);
    let scale = max(1.0 + pose.w, 1e-3);
    if row == 0 {
        return vec4f(rest.xyz + pose.xyz, rest.w * scale);
    }
    if row == 1 {
        return vec4f(rest.xyz * scale, rest.w * mix(1.0, scale, step(0.0, rest.w)));
    }
    return rest;
}

// `room` is the distance from the eye to `on_box`.
fn meet_character(p: CharacterParams, on_box: vec3f, direction: vec3f, room: f32) -> Meeting {
    let far = min(room, box_diagonal());
    let origin = on_box - far * direction;
    let hit = march(origin, direction, 0.0, far, p.blend, p.outline_enabled * p.outline_width);
    if hit.travel < 0.0 {
        // An outline that has nothing behind it stands level with the character's middle.
        return Meeting(origin - dot(origin, direction) * direction, -direction, hit.outline, hit.outline);
    }
    let point = origin + hit.travel * direction;
    return Meeting(point, body_normal(point, p.blend), hit.outline, 1.0);
}

// Directions are unit vectors in view space.
fn shade_character(p: CharacterParams, m: Meeting, incident: vec3f, normal: vec3f, to_light: vec3f, light_color: vec3f) -> vec3f {
    let surface = Surface(m.point_model, m.normal_model, incident, normal, to_light, m.outline);
    return character_sum(p, character_terms(p, surface, light_color));
}
