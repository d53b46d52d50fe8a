// From exposed light to what a display shows.

fn peak_of(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Leaves colours alone up to a shoulder, then rolls the brightest channel off toward 1 and lets it whiten slowly.
fn neutral(color: vec3f) -> vec3f {
    const SHOULDER = 0.76;
    let peak = max(peak_of(color), SHOULDER);
    let rolled = 1.0 - (1.0 - SHOULDER) * (1.0 - SHOULDER) / (peak + 1.0 - 2.0 * SHOULDER);
    return mix(vec3f(rolled), color * (rolled / peak), 1.0 / (1.0 + 0.15 * (peak - rolled)));
}

// An S-curve on each channel that keeps middle grey. A little crosstalk lets very bright colours reach white.
fn filmic(color: vec3f) -> vec3f {
    let mixed = color + 0.02 * max(peak_of(color) - 1.0, 0.0);
    let raised = pow(clamp(mixed, vec3f(1e-9), vec3f(1e6)), vec3f(1.5));
    return raised / (raised + 0.348);
}

// `curve` counts as `ToneMap` does.
fn tone_mapped(light: vec3f, curve: u32) -> vec3f {
    let exposed = clamp(light, vec3f(0.0), vec3f(1e20));
    if curve == 1u {
        return neutral(exposed);
    }
    if curve == 2u {
        return filmic(exposed);
    }
    return min(exposed, vec3f(1.0));
}
