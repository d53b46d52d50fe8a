// Frost: a surface of rough glass, whose slopes follow GGX (Walter and others 2007).

fn frost_alpha(effects: Effects) -> f32 {
    return effects.frost * effects.frost;
}
