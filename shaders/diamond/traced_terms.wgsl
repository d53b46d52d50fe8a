// What the traced diamond's two hosts share.

@group(0) @binding(7) var<uniform> params: TracedParams;

struct Terms {
    light: TracedTerms,
    // What dispersion adds to and takes from the transmitted light. The display keeps only its colour.
    fire: vec3f,
    normal: vec3f,
}

fn shows_aset() -> bool {
    return INSPECTS && sampling.term == ASET_TERM;
}

// Green to 45° above the girdle, red to 75°, blue above, and nothing from below.
fn aset_light(d: vec3f) -> vec3f {
    const ELEVATIONS = radians(vec3f(0.0, 45.0, 75.0));
    let above = step(sin(ELEVATIONS), vec3f(d.y));
    return vec3f(above.y - above.z, above.x - above.y, above.z);
}

fn term_hits(t: Terms) -> vec3f {
    return heat(t.light.bounces / 16.0);
}

fn term_aset(t: Terms) -> vec3f {
    return t.light.reflection + t.light.transmission;
}
