// Frost: a surface of rough glass, whose slopes follow GGX (Walter and others 2007).

fn frost_alpha(effects: Effects) -> f32 {
    return effects.frost * effects.frost;
}

// Leans a direction by a slope, toward a side that is given as a share of a turn.
fn tilted(direction: vec3f, slope: f32, turns: f32) -> vec3f {
    let aside = normalize(cross(direction, vec3f(0.05, 1.0, 0.03)));
    return normalize(direction + slope * (cos(6.283185 * turns) * aside + sin(6.283185 * turns) * cross(direction, aside)));
}
