// The character in an engine, drawn on the far side of a box round it. The export supplies box_diagonal(),
// box_margin() and crowding(), and the host rest_row(i) and pose_row(i).
//
// The pose has a row for each shape: its offset, and in `w` its scale less 1. A last row has the left eye's, right eye's
// and mouth's cells, counted from 1. So zeros give the rest pose, with the material's own face.

struct Meeting {
    point_model: vec3f,
    normal_model: vec3f,
    outline: f32,
    is_seen: f32,
}

fn ball(i: i32, row: i32) -> vec4f {
    let rest = rest_row(4 * i + row);
    let pose = pose_row(i);
    let scale = max(1.0 + pose.w, 1e-3);
    if row == 0 {
        return vec4f(rest.xyz + pose.xyz, rest.w * scale);
    }
    if row == 1 {
        return vec4f(rest.xyz * scale, rest.w * mix(1.0, scale, step(0.0, rest.w)));
    }
    return rest;
}

// How far each side of the box must move out, where a game has widened the outline or softened the blend.
fn box_growth(p: CharacterParams) -> f32 {
    return max(crowding() / p.blend + 2.0 * p.outline_width - box_margin(), 0.0);
}

fn with_expression(tuned: CharacterParams) -> CharacterParams {
    let picks = pose_row(ball_counts().z).xyz - 1.0;
    var p = tuned;
    if picks.x >= 0.0 {
        p.eyes_left = picks.x;
        p.eyes_right = picks.y;
        p.mouth_index = picks.z;
    }
    return p;
}

// `room` is the distance from the eye to `on_box`.
fn meet_character(p: CharacterParams, on_box: vec3f, direction: vec3f, room: f32) -> Meeting {
    let far = min(room, box_diagonal() + length(vec3f(2.0 * box_growth(p))));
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
    return character_sum(p, character_terms(with_expression(p), surface, light_color));
}
