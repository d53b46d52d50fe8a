// The character in an engine, drawn on the far side of a box round it. The export supplies box_diagonal(),
// box_margin(), crowding(), rows_a_shape(), pose_stride(), face_origin() and face_shape(), and the host rest_row(i)
// and pose_row(i).
//
// The pose has a row for each shape: its offset, and in `w` its scale less 1. Where any clip turns a shape, each has a
// second: its quaternion, with 1 taken from `w`. Where any squashes one, each has a third, with its stretch less 1. A
// last row has the left eye's, right eye's and mouth's cells, counted from 1.
// So zeros give the rest pose, with the material's own face.

struct Meeting {
    // Only where the ray has met the body.
    body: Touch,
    point_model: vec3f,
    normal_model: vec3f,
    outline: f32,
    is_seen: f32,
}

// The quaternion that takes a shape back to rest.
fn unturning(i: i32) -> vec4f {
    if pose_stride() == 1 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let turn = pose_row(pose_stride() * i + 1);
    return normalize(vec4f(-turn.xyz, turn.w + 1.0));
}

fn ball(i: i32, row: i32) -> vec4f {
    let rest = rest_row(rows_a_shape() * i + row);
    let pose = pose_row(pose_stride() * i);
    let scale = max(1.0 + pose.w, 1e-3);
    if row == 0 {
        return vec4f(rest.xyz + pose.xyz, rest.w * scale);
    }
    if row == 1 && rest.w < 0.0 {
        return vec4f(rest.xyz * scale, rest.w);
    }
    if row == 1 {
        return scale * vec4f(turned_by(unturning(i) * vec4f(1.0, 1.0, 1.0, -1.0), rest.xyz), rest.w);
    }
    if row == 2 {
        let back = unturning(i);
        return vec4f(rest.w * back.xyz + back.w * rest.xyz + cross(rest.xyz, back.xyz), rest.w * back.w - dot(rest.xyz, back.xyz));
    }
    if USES_SQUASH {
        if row == 5 {
            return vec4f(rest.xy, max(1.0 + pose_row(pose_stride() * i + 2).x, 0.05), rest.w);
        }
    }
    return rest;
}

// Every ray asks every shape here.
fn look_along(point: vec3f, direction: vec3f) -> vec2f {
    return vec2f(0.0, 1e9);
}

// face_shape() is -1 where the face follows none.
fn on_face(point: vec3f) -> vec3f {
    if face_shape() < 0 {
        return point - face_origin();
    }
    let i = max(face_shape(), 0);
    let center = rest_row(rows_a_shape() * i).xyz - face_origin();
    let pose = pose_row(pose_stride() * i);
    return center + turned_by(unturning(i), ball_offset(i, point)) / max(1.0 + pose.w, 1e-3);
}

// How far each side of the box must move out, where a game has widened the outline or softened the blend.
fn box_growth(p: CharacterParams) -> f32 {
    return max(crowding() / p.blend + 2.0 * p.outline_width - box_margin(), 0.0);
}

fn with_expression(tuned: CharacterParams) -> CharacterParams {
    let picks = pose_row(pose_stride() * ball_counts().z).xyz - 1.0;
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
    let hit = march(origin, direction, 0.0, far, p.blend, ALL_SHAPES, p.outline_enabled * p.outline_width);
    if hit.travel < 0.0 {
        // An outline that has nothing behind it stands level with the character's middle.
        var nothing: Touch;
        return Meeting(nothing, origin - dot(origin, direction) * direction, -direction, hit.outline, hit.outline);
    }
    let body = touch(p, origin + hit.travel * direction, direction);
    return Meeting(body, body.point, body.normal, hit.outline, 1.0);
}

// Directions are unit vectors in view space, but for the one that is named otherwise.
fn shade_character(p: CharacterParams, m: Meeting, incident: vec3f, normal: vec3f, to_light: vec3f, to_light_model: vec3f, light_color: vec3f) -> vec3f {
    let surface = Surface(m.body, normalize(to_light_model), incident, normal, to_light, m.outline);
    return character_sum(p, character_terms(with_expression(p), surface, light_color));
}
