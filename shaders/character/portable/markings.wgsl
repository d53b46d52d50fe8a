// A shape's stripes, spots, gradient or bumps. They lie in its own space, so they move with it.

// The last pattern, 4, is bumps.
const STRIPES = 1.0;
const SPOTS = 2.0;
const GRADIENT = 3.0;

// From the nearest point of a body-centred cubic lattice. It is askew, so that no flat face shows its rows.
fn from_lattice(place: vec3f) -> vec3f {
    let askew = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    let first = fract(askew * place) - 0.5;
    let second = fract(askew * place + 0.5) - 0.5;
    return select(second, first, vec3<bool>(dot(first, first) < dot(second, second))) * askew;
}

// What the pattern adds to the normal, and in `w` how much of its colour shows.
fn marking(i: i32, point: vec3f) -> vec4f {
    const BUMP_RADIUS = 0.43;
    const BUMP_SLOPE = 4.0;
    let pattern = ball(i, 6).y;
    if pattern < STRIPES {
        return vec4f(0.0);
    }
    let own = lengthwise(ball(i, 1), turned_by(ball(i, 2), ball_offset(i, point)));
    let place = (own / max(ball(i, 0).w, 1e-6) - vec3f(0.0, ball(i, 7).w, 0.0)) / ball(i, 6).z;
    if pattern == STRIPES {
        return vec4f(0.0, 0.0, 0.0, smoothstep(0.235, 0.265, abs(fract(place.y) - 0.5)));
    }
    if pattern == GRADIENT {
        return vec4f(0.0, 0.0, 0.0, smoothstep(-1.0, 1.0, place.y));
    }
    let offset = from_lattice(place);
    if pattern == SPOTS {
        return vec4f(0.0, 0.0, 0.0, 1.0 - smoothstep(0.3, 0.32, length(offset)));
    }
    let tilt = BUMP_SLOPE * offset * max(1.0 - dot(offset, offset) / (BUMP_RADIUS * BUMP_RADIUS), 0.0);
    return vec4f(from_own_space(i, tilt), 0.0);
}
