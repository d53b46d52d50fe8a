// The ray-marched body, in model space. The host supplies ball_counts() and ball(i, row).
//
// Shapes come in the order add, carve, paint; ball_counts() gives the index at which each kind ends. The rows are:
//   0: centre, radius
//   1: a capsule's tip and its radius there; an ellipsoid's radii and -2; for a sphere, its radii and -1
//   2: the quaternion that turns model space into an ellipsoid's
//   3: colour, and the softness of paint

struct Hit {
    // Negative for a miss.
    travel: f32,
    steps: f32,
    // 1 where the ray passed within the outline's width of the body, and went on.
    outline: f32,
}

// The exact distance to a cone with round ends, from its base.
fn capsule_distance(offset: vec3f, radius: f32, tip: vec4f) -> f32 {
    let span = max(length(tip.xyz), 1e-6);
    let along = dot(offset, tip.xyz) / span;
    let across = length(offset - tip.xyz * (along / span));
    let growth = tip.w - radius;
    let lean = growth / sqrt(max(span * span - growth * growth, 1e-12));
    let share = clamp((along + across * lean) / span, 0.0, 1.0);
    return length(offset - tip.xyz * share) - radius - growth * share;
}

// The first-order estimate (Taubin 1991), which is exact on the surface.
fn ellipsoid_distance(offset: vec3f, radii: vec3f, turn: vec4f) -> f32 {
    let turned = offset + 2.0 * cross(turn.xyz, cross(turn.xyz, offset) + turn.w * offset);
    let scaled = turned / radii;
    let size = max(length(scaled), 1e-6);
    return (size - 1.0) * size / max(length(scaled / radii), 1e-6);
}

fn ball_distance(i: i32, point: vec3f) -> f32 {
    let place = ball(i, 0);
    let form = ball(i, 1);
    let offset = point - place.xyz;
    if form.w >= 0.0 {
        return capsule_distance(offset, place.w, form);
    }
    if form.w < -1.5 {
        return ellipsoid_distance(offset, form.xyz, ball(i, 2));
    }
    return length(offset) - place.w;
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

fn body_distance(point: vec3f, blend: f32) -> f32 {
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
fn march(origin: vec3f, direction: vec3f, near: f32, far: f32, blend: f32, outline_width: f32) -> Hit {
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
        let gap = body_distance(origin + travel * direction, blend);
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
fn body_normal(point: vec3f, blend: f32) -> vec3f {
    const REACH = 5e-4;
    var gradient = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        // The corners of a cube whose three signs multiply to 1.
        let x = f32(i & 1) * 2.0 - 1.0;
        let y = f32(i & 2) - 1.0;
        let corner = vec3f(x, y, x * y);
        gradient += corner * body_distance(point + REACH * corner, blend);
    }
    return gradient / max(length(gradient), 1e-20);
}

// The shapes' colours, blended by nearness, under the paint.
fn body_color(point: vec3f, sharpness: f32) -> vec3f {
    let ends = ball_counts();
    var least = 1e6;
    // The weighted colours, and in alpha the weights.
    var sum = vec4f(0.0);
    for (var i = 0; i < ends.y; i++) {
        // In a hollow, the surface is as near to the carving shape as it is deep in the carved one.
        let gap = abs(ball_distance(i, point));
        let nearer = min(gap, least);
        // Weights are kept relative to the nearest shape so far, so that they cannot all underflow.
        let rescaled = sum * exp(sharpness * (nearer - least));
        let weight = exp(sharpness * (nearer - gap));
        sum = rescaled + vec4f(ball(i, 3).rgb, 1.0) * weight;
        least = nearer;
    }
    var color = sum.rgb / max(sum.a, 1e-20);
    for (var i = ends.y; i < ends.z; i++) {
        let paint = ball(i, 3);
        let softness = paint.a + 1e-5;
        let is_outside = smoothstep(-softness, softness, ball_distance(i, point));
        color = mix(paint.rgb, color, is_outside);
    }
    return color;
}

// How free the space is along the normal, from 0 in a crease to 1.
fn openness(point: vec3f, normal: vec3f, blend: f32, reach: f32) -> f32 {
    var sum = 0.0;
    for (var i = 1; i <= 3; i++) {
        let lift = reach * f32(i) / 3.0;
        sum += clamp(body_distance(point + lift * normal, blend) / lift, 0.0, 1.0);
    }
    return sum * sum / 9.0;
}
