// The distance to each kind of shape. The host supplies ball(i, row), and is_elaborate(), which is false while
// there are only spheres, ellipsoids and capsules that all melt and shine alike. The rows are:
//   0: centre, radius
//   1: a capsule's tip and its radius there; or sizes, and the kind: -1 sphere, -2 ellipsoid, -3 box, -4 torus, -5 tube,
//      -6 cone or cylinder, -7 wedge, -8 tapered box
//   2: the quaternion that turns model space into the shape's
//   3: colour, and the softness of paint
//   4: how matte, glossy, metal and glowing it is
//   5: its own blend, the rounding of its edges, its squash or stretch, and its taper
//   6: its group, its pattern, the pattern's size, and 1 for jelly
//   7: the pattern's colour, and how many radii along the shape its middle is

fn turned_by(turn: vec4f, offset: vec3f) -> vec3f {
    return offset + 2.0 * cross(turn.xyz, cross(turn.xyz, offset) + turn.w * offset);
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
fn ellipsoid_distance(offset: vec3f, radii: vec3f) -> f32 {
    let scaled = offset / radii;
    let size = max(length(scaled), 1e-6);
    return (size - 1.0) * size / max(length(scaled / radii), 1e-6);
}

fn box_distance(offset: vec3f, half_size: vec3f, rounding: f32) -> f32 {
    let edge_radius = rounding * min(half_size.x, min(half_size.y, half_size.z));
    let beyond = abs(offset) - half_size + edge_radius;
    return length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0) - edge_radius;
}

// An arc from the origin along X, which bends toward Y. `sizes` are its span, its bend and its radius at the tip.
fn tube_distance(offset: vec3f, radius: f32, sizes: vec3f) -> f32 {
    let arc_radius = (0.25 * sizes.x * sizes.x + sizes.y * sizes.y) / (2.0 * sizes.y);
    let half_angle = 2.0 * atan(2.0 * sizes.y / sizes.x);
    let from_center = offset.xy - vec2f(0.5 * sizes.x, sizes.y - arc_radius);
    // The nearest ball of a tapered tube lies toward its thick end, by the angle `lean`.
    let growth = (sizes.z - radius) / (2.0 * half_angle);
    let spread = length(from_center) * arc_radius;
    let across = length(vec2f(length(from_center) - arc_radius, offset.z));
    let lean = clamp(growth * across / sqrt(max(spread * (spread - growth * growth), 1e-12)), -4.0, 4.0);
    let angle = atan2(from_center.x, from_center.y) + lean;
    // By the law of cosines, with a series for the chord, since a GPU's sine is too coarse for a wide arc.
    let chord = lean * (1.0 - lean * lean / 24.0 * (1.0 - lean * lean / 80.0));
    let to_arc = sqrt(across * across + spread * chord * chord) - mix(radius, sizes.z, 0.5 + 0.5 * angle / half_angle);
    let to_ends = min(length(offset) - radius, length(offset - vec3f(sizes.x, 0.0, 0.0)) - sizes.z);
    return select(to_ends, min(to_arc, to_ends), abs(angle) < half_angle);
}

// The distance to a trapezoid that is symmetrical about Y, from a point on its right.
fn trapezoid_distance(point: vec2f, bottom: f32, top: f32, half_height: f32) -> f32 {
    let side = vec2f(top - bottom, 2.0 * half_height);
    let from_foot = point - vec2f(bottom, -half_height);
    let to_side = from_foot - side * clamp(dot(from_foot, side) / max(dot(side, side), 1e-12), 0.0, 1.0);
    let to_end = vec2f(max(point.x - select(top, bottom, point.y < 0.0), 0.0), abs(point.y) - half_height);
    return sqrt(min(dot(to_side, to_side), dot(to_end, to_end))) * select(1.0, -1.0, to_side.x < 0.0 && to_end.y < 0.0);
}

// A cone, a cylinder, a wedge or a tapered box: a core with sharp edges, grown by the radius of its round ones.
fn slanted_distance(offset: vec3f, form: vec4f, rounding: f32, taper: f32) -> f32 {
    let is_round = form.w > -6.5;
    let is_box = form.w < -7.5;
    let narrower = min(form.x, form.z);
    let edge_radius = rounding * min(narrower, form.y);
    let sizes = select(form.xyz, vec3f(narrower, form.y, narrower), vec3<bool>(is_round));
    let bottom = max(sizes - edge_radius, vec3f(0.0));
    let top = max(sizes * vec3f(taper, 1.0, taper) - edge_radius, vec3f(0.0));
    var beyond: vec3f;
    if is_box {
        let slope = (top - bottom) / max(2.0 * bottom.y, 1e-6);
        beyond = (abs(offset) - bottom - slope * (offset.y + bottom.y)) * inverseSqrt(1.0 + slope * slope);
    } else {
        let across = select(abs(offset.x), length(offset.xz / form.xz) * narrower, is_round);
        let outline = trapezoid_distance(vec2f(across, offset.y), bottom.x, top.x, bottom.y);
        beyond = vec3f(outline, -1e6, select(abs(offset.z) - bottom.z, -1e6, is_round));
    }
    return length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0) - edge_radius;
}

// It swaps a tube's own axes, so that Y runs along every shape.
fn lengthwise(form: vec4f, own: vec3f) -> vec3f {
    return select(own, own.yxz, vec3<bool>(abs(form.w + 5.0) < 0.5));
}

// A direction of a shape's own space, in model space.
fn from_own_space(i: i32, own: vec3f) -> vec3f {
    return turned_by(ball(i, 2) * vec4f(1.0, 1.0, 1.0, -1.0), lengthwise(ball(i, 1), own));
}

// A point's offset from a shape's centre, as it would be without the shape's squash or stretch.
fn ball_offset(i: i32, point: vec3f) -> vec3f {
    var offset = point - ball(i, 0).xyz;
    if USES_SQUASH {
        let stretch = ball(i, 5).z;
        if stretch != 1.0 {
            let axis = from_own_space(i, vec3f(0.0, 1.0, 0.0));
            offset = offset * sqrt(stretch) + axis * dot(offset, axis) * (1.0 / stretch - sqrt(stretch));
        }
    }
    return offset;
}

fn ball_distance(i: i32, point: vec3f) -> f32 {
    var gap = unstretched_distance(i, ball_offset(i, point));
    if USES_SQUASH {
        let stretch = ball(i, 5).z;
        gap *= min(stretch, inverseSqrt(stretch));
    }
    return gap;
}

fn unstretched_distance(i: i32, offset: vec3f) -> f32 {
    let place = ball(i, 0);
    let form = ball(i, 1);
    if form.w >= 0.0 {
        return capsule_distance(offset, place.w, form);
    }
    if form.w > -1.5 {
        return length(offset) - place.w;
    }
    let own = turned_by(ball(i, 2), offset);
    if USES_SLANTS {
        if form.w < -5.5 {
            return slanted_distance(own, form, ball(i, 5).y, ball(i, 5).w);
        }
    }
    if is_elaborate() {
        if form.w < -4.5 {
            return tube_distance(own, place.w, form.xyz);
        }
        if form.w < -3.5 {
            return length(vec2f(length(own.xz) - form.x, own.y)) - form.y;
        }
        if form.w < -2.5 {
            return box_distance(own, form.xyz, ball(i, 5).y);
        }
    }
    return ellipsoid_distance(own, form.xyz);
}
