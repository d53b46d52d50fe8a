// The character's terms.

fn term_final(t: Terms) -> vec3f {
    return character_sum(params, t.character);
}

fn term_diffuse(t: Terms) -> vec3f {
    return t.character.diffuse;
}

fn mute_diffuse(t: ptr<function, Terms>) {
    (*t).character.diffuse = vec3f();
}

fn term_highlight(t: Terms) -> vec3f {
    return t.character.highlight;
}

fn mute_highlight(t: ptr<function, Terms>) {
    (*t).character.highlight = vec3f();
}

fn term_fresnel(t: Terms) -> vec3f {
    return vec3f(t.character.fresnel);
}

fn term_env_specular(t: Terms) -> vec3f {
    return t.character.env_specular;
}

fn mute_env_specular(t: ptr<function, Terms>) {
    (*t).character.env_specular = vec3f();
}

// Dark art would not show on black, so a preview lays it on grey.
fn face_art(art: vec4f) -> vec3f {
    return art.rgb + f32(sampling.is_preview) * 0.2 * (1.0 - min(art.a, 1.0));
}

fn term_eyes(t: Terms) -> vec3f {
    return face_art(t.character.eyes);
}

fn mute_eyes(t: ptr<function, Terms>) {
    (*t).character.eyes = vec4f();
}

fn term_mouth(t: Terms) -> vec3f {
    return face_art(t.character.mouth);
}

fn mute_mouth(t: ptr<function, Terms>) {
    (*t).character.mouth = vec4f();
}

fn term_base(t: Terms) -> vec3f {
    return t.character.base;
}

fn term_bands(t: Terms) -> vec3f {
    return t.character.light;
}

fn term_rim(t: Terms) -> vec3f {
    return t.character.rim;
}

fn mute_rim(t: ptr<function, Terms>) {
    (*t).character.rim = vec3f();
}

fn term_outline(t: Terms) -> vec3f {
    return vec3f(t.character.outline);
}

fn mute_outline(t: ptr<function, Terms>) {
    (*t).character.outline = 0.0;
}

fn term_occlusion(t: Terms) -> vec3f {
    return vec3f(t.character.occlusion);
}

fn mute_occlusion(t: ptr<function, Terms>) {
    (*t).character.occlusion = 1.0;
}

fn term_jelly_through(t: Terms) -> vec3f {
    return t.character.jelly.through;
}

fn mute_jelly_through(t: ptr<function, Terms>) {
    (*t).character.jelly.through = vec3f();
}

fn term_jelly_glow(t: Terms) -> vec3f {
    return t.character.jelly.glow;
}

fn mute_jelly_glow(t: ptr<function, Terms>) {
    (*t).character.jelly.glow = vec3f();
}

fn term_jelly_bubbles(t: Terms) -> vec3f {
    return t.character.jelly.bubbles;
}

fn mute_jelly_bubbles(t: ptr<function, Terms>) {
    (*t).character.jelly.bubbles = vec3f();
}

fn term_jelly_thickness(t: Terms) -> vec3f {
    return vec3f(0.2 * t.character.jelly.thickness / params.jelly_depth);
}

fn term_depth(t: Terms) -> vec3f {
    return vec3f(t.depth);
}

fn term_steps(t: Terms) -> vec3f {
    return heat(t.steps / 40.0);
}

fn term_face_uv(t: Terms) -> vec3f {
    return t.face_grid;
}

fn term_face_guides(t: Terms) -> vec3f {
    return mix(term_final(t), t.face_grid, 0.45);
}
