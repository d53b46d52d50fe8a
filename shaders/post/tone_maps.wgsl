// From exposed light to what a display shows.

fn peak_of(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// The highlight compression of Khronos's PBR Neutral tone mapper, without its black offset. It leaves colours alone
// up to a shoulder, then rolls the brightest channel off toward 1 and lets it whiten slowly.
fn neutral(color: vec3f) -> vec3f {
    const SHOULDER = 0.76;
    const DESATURATION = 0.15;
    let peak = max(peak_of(color), SHOULDER);
    let rolled = 1.0 - (1.0 - SHOULDER) * (1.0 - SHOULDER) / (peak + 1.0 - 2.0 * SHOULDER);
    let color_kept = 1.0 / (1.0 + DESATURATION * (peak - rolled));
    return mix(vec3f(rolled), color * (rolled / peak), color_kept);
}

// The S-curve xⁿ / (xⁿ + k) of Naka and Rushton (1966), on each channel. A little crosstalk lets very bright colours
// reach white.
fn filmic(color: vec3f) -> vec3f {
    const CONTRAST = 1.5;
    // The k that maps middle grey, 0.18, to itself.
    const HALF_RESPONSE = 0.348;
    const CROSSTALK = 0.02;
    let mixed = color + CROSSTALK * max(peak_of(color) - 1.0, 0.0);
    let raised = pow(clamp(mixed, vec3f(1e-9), vec3f(1e6)), vec3f(CONTRAST));
    return raised / (raised + HALF_RESPONSE);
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
