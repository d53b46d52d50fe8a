// Eyes and mouth, projected along Z. The host supplies eyes_image(uv) and mouth_image(uv), which repeat, have v up and
// return premultiplied colour.

fn face_coordinates(p: CharacterParams, point: vec3f) -> vec2f {
    return point.xy * p.face_tiling + p.face_offset;
}

// x for the eyes, y for the mouth.
fn face_masks(p: CharacterParams, point: vec3f) -> vec2f {
    let q = face_coordinates(p, point);
    let radii = vec2f(length(q), length(q + vec2f(0.0, 0.04)));
    return step(radii, vec2f(1.0, 0.99) - p.face_range) * step(1e-20, point.z);
}

// The uv of a place in a cell, counted in reading order, and in z whether the place is in the cell at all.
fn grid_place(offset: vec2f, size: vec2f, index: f32, columns: f32, rows: f32) -> vec3f {
    let share = offset / size + 0.5;
    let row = floor((index + 0.5) / columns);
    let corner = vec2f(index - row * columns, rows - 1.0 - row);
    let reach = abs(share - 0.5);
    // Kept off the cell's edges, where filtering would reach its neighbour.
    let uv = (corner + clamp(share, vec2f(0.01), vec2f(0.99))) / vec2f(columns, rows);
    return vec3f(uv, step(max(reach.x, reach.y), 0.5));
}

// `side` is 1 for the character's left eye and -1 for its right.
fn eye_layer(p: CharacterParams, point: vec3f, side: f32, index: f32) -> vec4f {
    if p.eyes_kind > 0.5 {
        let offset = vec2f(side * point.x, point.y) - p.eyes_position;
        let place = grid_place(offset, p.eyes_size, index, p.eyes_columns, p.eyes_rows);
        return eyes_image(place.xy) * place.z;
    }
    var b = (0.5 * point.xy + 0.5) * p.eyes_tiling + p.eyes_offset;
    b.x = 0.5 + side * (b.x - 0.5);
    // The Unity tutorial's offset, which atlases drawn for it rely on.
    const FIRST_CELL = vec2f(0.4, 0.45);
    let cell = vec2f(fract(index / 2.0), floor(index / 2.0) / 4.0);
    let masks = eyes_image(0.5 * b + FIRST_CELL + cell);
    return vec4f(masks.b + masks.r * p.eyes_color1 + masks.g * p.eyes_color2, masks.a);
}

fn eyes_paint(p: CharacterParams, point: vec3f) -> vec4f {
    let mask = mix(face_masks(p, point).x, step(1e-20, point.z), p.eyes_kind);
    return (eye_layer(p, point, 1.0, p.eyes_left) + eye_layer(p, point, -1.0, p.eyes_right)) * mask;
}

fn mouth_paint(p: CharacterParams, point: vec3f) -> vec4f {
    if p.mouth_kind > 0.5 {
        let place = grid_place(point.xy - p.mouth_position, p.mouth_size, p.mouth_index, p.mouth_columns, p.mouth_rows);
        return mouth_image(place.xy) * place.z * step(1e-20, point.z);
    }
    let cell = vec2f(fract(p.mouth_index / 2.0), floor(p.mouth_index / 2.0) / 2.0);
    return mouth_image((0.5 * point.xy + 0.5) * p.mouth_tiling + p.mouth_offset + cell) * face_masks(p, point).y;
}
