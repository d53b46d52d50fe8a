// The ray-marched body, in model space. The host supplies ball_counts(), the index at which the shapes that add,
// carve and paint end, for they come in that order, and within each of those by group. The body is group 0, and each
// prop has its own.

// The layers, each of which is some of the shapes. Inside jelly, a ray looks for the opaque ones, and for its way out.
const ALL_SHAPES = -1.0;
const OPAQUE_SHAPES = 0.0;
const JELLY_SHAPES = 1.0;

struct Hit {
    // Negative for a miss.
    travel: f32,
    steps: f32,
    // 1 where the ray passed within the outline's width of the body, and went on.
    outline: f32,
}

// -ln(Σ exp(-k d)) / k, with the least distance taken out of the sum so that it cannot underflow.
fn melted_distance(point: vec3f, first: i32, end: i32, blend: f32) -> f32 {
    var least = 1e6;
    var sum = 1.0;
    for (var i = first; i < end; i++) {
        let gap = ball_distance(i, point);
        let ratio = exp(-blend * abs(gap - least));
        if gap < least {
            sum = sum * ratio + 1.0;
            least = gap;
        } else {
            sum += ratio;
        }
    }
    return least - log(sum) / blend;
}

// One more shape, by its own blend, which costs a logarithm. Carving is melting with the outside.
fn joined_with(joined: f32, i: i32, point: vec3f, blend: f32) -> f32 {
    let side = select(-1.0, 1.0, i < ball_counts().x);
    let gap = ball_distance(i, point);
    let own_blend = blend * ball(i, 5).x;
    return side * (min(side * joined, gap) - log(1.0 + exp(-own_blend * abs(side * joined - gap))) / own_blend);
}

fn joined_distance(point: vec3f, blend: f32) -> f32 {
    var joined = 1e6;
    for (var i = 0; i < ball_counts().y; i++) {
        joined = joined_with(joined, i, point, blend);
    }
    return joined;
}

// Shapes that carve and paint are in every layer.
fn is_in_layer(i: i32, layer: f32) -> bool {
    return layer == ALL_SHAPES || i >= ball_counts().x || ball(i, 6).w == layer;
}

// The distance to the nearest group, and that group. Groups do not melt into each other.
fn nearest_group(point: vec3f, blend: f32, layer: f32) -> vec2f {
    let ends = ball_counts();
    var nearest = vec2f(1e6, 0.0);
    var current = vec2f(1e6, 0.0);
    var adder = 0;
    var carver = ends.x;
    for (var turn = 0; turn < ends.y; turn++) {
        // A group's shapes that carve come after those that add, and before the next group's.
        var i = adder;
        if carver < ends.y && (adder == ends.x || ball(carver, 6).x < ball(adder, 6).x) {
            i = carver;
            carver++;
        } else {
            adder++;
        }
        let group = ball(i, 6).x;
        if group != current.y {
            nearest = select(nearest, current, vec2<bool>(current.x < nearest.x));
            current = vec2f(1e6, group);
        }
        if is_in_layer(i, layer) {
            current.x = joined_with(current.x, i, point, blend);
        }
    }
    return select(nearest, current, vec2<bool>(current.x < nearest.x));
}

fn body_distance(point: vec3f, blend: f32, layer: f32) -> f32 {
    var gap: f32;
    if USES_LAYERS {
        gap = nearest_group(point, blend, layer).x;
    } else {
        gap = one_group_distance(point, blend);
    }
    return gap;
}

fn one_group_distance(point: vec3f, blend: f32) -> f32 {
    if is_elaborate() {
        return joined_distance(point, blend);
    }
    let ends = ball_counts();
    let added = melted_distance(point, 0, ends.x, blend);
    if ends.x == ends.y {
        return added;
    }
    let carved = -melted_distance(point, ends.x, ends.y, blend);
    return max(added, carved) + log(1.0 + exp(-blend * abs(added - carved))) / blend;
}

// The least step, against the stretch to be marched. It grows, so that a grazing ray always gets through.
fn least_step(stretch: f32, steps_taken: i32) -> f32 {
    let late = f32(steps_taken) / 150.0;
    return min(stretch, 4.0) * 0.002 + stretch * 0.03 * late * late * late;
}

// Sphere tracing (Hart 1996). `outside` and `inside` hold the travel and the distance of the last point on each side.
// Once a step has crossed the surface, secants close in on it.
fn march(origin: vec3f, direction: vec3f, near: f32, far: f32, blend: f32, layer: f32, outline_width: f32) -> Hit {
    const MOST_STEPS = 160;
    const MOST_SECANTS = 6;
    const CLOSE_ENOUGH = 5e-5;
    var hit = Hit(-1.0, 0.0, 0.0);
    var travel = near;
    var outside = vec2f(near, -1.0);
    var inside = vec2f(-1.0, 0.0);
    var approaching = false;
    var secants = 0;
    for (var i = 0; i < MOST_STEPS; i++) {
        let gap = body_distance(origin + travel * direction, blend, layer);
        hit.steps += 1.0;
        if gap < 0.0 && i == 0 {
            break;
        }
        if abs(gap) < CLOSE_ENOUGH || secants == MOST_SECANTS {
            hit.travel = travel;
            break;
        }
        if gap < 0.0 {
            inside = vec2f(travel, gap);
        } else {
            let has_passed_nearest = inside.x < 0.0 && approaching && gap > outside.y;
            if has_passed_nearest && outside.y < outline_width {
                hit.outline = 1.0;
            }
            approaching = gap < outside.y || i == 0;
            outside = vec2f(travel, gap);
        }
        if inside.x >= 0.0 {
            travel = mix(outside.x, inside.x, outside.y / (outside.y - inside.y));
            secants++;
        } else if travel > far {
            break;
        } else {
            travel += max(gap, least_step(far - near, i));
        }
    }
    return hit;
}

// The gradient, from the four corners of a small tetrahedron.
fn body_normal(point: vec3f, blend: f32, layer: f32) -> vec3f {
    const REACH = 5e-4;
    var gradient = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        // The corners of a cube whose three signs multiply to 1.
        let x = f32(i & 1) * 2.0 - 1.0;
        let y = f32(i & 2) - 1.0;
        let corner = vec3f(x, y, x * y);
        gradient += corner * body_distance(point + REACH * corner, blend, layer);
    }
    return gradient / max(length(gradient), 1e-20);
}

// How free the space is along the normal, from 0 in a crease to 1.
fn openness(point: vec3f, normal: vec3f, blend: f32, reach: f32) -> f32 {
    var sum = 0.0;
    for (var i = 1; i <= 3; i++) {
        let lift = reach * f32(i) / 3.0;
        sum += clamp(body_distance(point + lift * normal, blend, ALL_SHAPES) / lift, 0.0, 1.0);
    }
    return sum * sum / 9.0;
}
