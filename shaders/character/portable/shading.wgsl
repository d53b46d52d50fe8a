// The character's lighting. The host supplies matcap_image(uv), with v up, and on_face(point), which undoes the
// face's motion.
// `CharacterParams` is made from the list in `src/material/character/technique.rs`.

// A hit. Directions are unit vectors in view space: x right, y up, looking down -z.
struct Surface {
    // These two are in model space.
    met: Touch,
    to_light_model: vec3f,
    incident: vec3f,
    normal: vec3f,
    to_light: vec3f,
    outline: f32,
}

struct CharacterTerms {
    base: vec3f,
    light: vec3f,
    diffuse: vec3f,
    highlight: vec3f,
    fresnel: f32,
    env_specular: vec3f,
    rim: vec3f,
    occlusion: f32,
    jelly: JellyLight,
    eyes: vec4f,
    mouth: vec4f,
    outline: f32,
}

// Half-Lambert (Mitchell, McTaggart and Green 2006), or its steps from the shade colour to white.
fn diffuse_light(p: CharacterParams, s: Surface) -> vec3f {
    let half_lambert = 0.5 * dot(s.normal, s.to_light) + 0.5;
    let place = half_lambert * p.bands_count - 0.5;
    let edge = 0.5 * p.bands_softness + 1e-4;
    let level = (floor(place) + smoothstep(0.5 - edge, 0.5 + edge, fract(place))) / (p.bands_count - 1.0);
    return mix(vec3f(half_lambert), mix(p.bands_shade, vec3f(1.0), clamp(level, 0.0, 1.0)), p.bands_enabled);
}

// A hard edge on Blinn's highlight (1977).
fn toon_highlight(p: CharacterParams, s: Surface) -> f32 {
    let halfway = s.to_light - s.incident;
    let facing = dot(s.normal, halfway) / max(length(halfway), 1e-9);
    return p.highlight_enabled * step(1e-9, facing) * step(0.9 + 0.1 * p.highlight_tightness, facing * facing);
}

fn matcap_fresnel(p: CharacterParams, s: Surface) -> f32 {
    return p.matcap_bias + p.matcap_intensity * safe_pow(min(1.0 + dot(s.incident, s.normal), 1.0), p.matcap_power);
}

// The cross product keeps the image in place as the character crosses the screen.
fn matcap_color(p: CharacterParams, s: Surface) -> vec3f {
    let m = cross(s.incident, s.normal);
    let uv = 0.5 + 0.5 * vec2f(-m.y, m.x);
    return matcap_image(mix(uv, uv.yx, p.matcap_transposed)) * p.matcap_tint * p.matcap_intensity * p.matcap_enabled;
}

fn rim_light(p: CharacterParams, s: Surface) -> vec3f {
    let facing = -dot(s.incident, s.normal);
    let is_on_rim = 1.0 - smoothstep(0.6 * p.rim_width, 1.4 * p.rim_width + 1e-4, facing);
    return p.rim_enabled * p.rim_color * is_on_rim;
}

// What a polished shape mirrors: a bright sky over a dark horizon and a dull floor, as a cartoonist draws chrome.
fn drawn_room(mirrored: vec3f) -> f32 {
    let sky = mix(1.15, 0.6, smoothstep(0.1, 0.9, mirrored.y));
    let ground = mix(0.1, 0.5, smoothstep(0.0, 0.8, -mirrored.y));
    return mix(ground, sky, smoothstep(-0.06, 0.1, mirrored.y));
}

fn with_finish(standard: CharacterTerms, finish: vec4f, s: Surface, light_color: vec3f) -> CharacterTerms {
    const GLOW = 1.7;
    let mirrored = reflect(s.incident, s.normal);
    let room = drawn_room(mirrored);
    let grazing = safe_pow(min(1.0 + dot(s.incident, s.normal), 1.0), 3.0);
    let spot = smoothstep(0.955, 0.975, dot(mirrored, s.to_light)) * (0.5 + light_color);
    let is_standard = 1.0 - dot(finish, vec4f(1.0));
    var t = standard;
    t.diffuse *= 1.0 - finish.z - finish.w;
    t.diffuse += finish.w * t.base * mix(GLOW, 1.0, grazing);
    t.highlight = is_standard * t.highlight + spot * (finish.y + finish.z * (0.4 + t.base));
    t.env_specular = is_standard * t.env_specular + room * (finish.y * mix(0.06, 0.6, grazing) + finish.z * mix(t.base, vec3f(1.0), 0.6 * grazing));
    t.occlusion = mix(t.occlusion, 1.0, finish.w);
    return t;
}

fn character_terms(p: CharacterParams, s: Surface, light_color: vec3f) -> CharacterTerms {
    var t: CharacterTerms;
    let skin = s.met.skin;
    t.base = p.tint * skin.color;
    t.light = diffuse_light(p, s);
    t.diffuse = t.light * t.base + p.ambient;
    t.highlight = toon_highlight(p, s) * light_color;
    t.fresnel = matcap_fresnel(p, s);
    t.env_specular = matcap_color(p, s) * t.fresnel;
    t.rim = rim_light(p, s);
    t.occlusion = 1.0;
    if p.occlusion_enabled > 0.5 {
        t.occlusion = mix(1.0, openness(s.met.point, s.met.normal, p.blend, p.occlusion_reach), p.occlusion_strength);
    }
    if is_elaborate() {
        t = with_finish(t, skin.finish, s, light_color);
    }
    if USES_JELLY {
        if skin.jelly > 0.004 {
            let j = jelly_light(p, s.met, t.base, s.to_light_model);
            t.jelly = JellyLight(skin.jelly * j.through, skin.jelly * j.glow, skin.jelly * j.bubbles, skin.jelly * j.thickness);
            t.diffuse *= 1.0 - skin.jelly;
        }
    }
    let face_point = on_face(s.met.point);
    // The face is on the body, and never on a prop.
    let face_light = vec4f(mix(vec3f(1.0), t.light + p.ambient, p.face_lit), 1.0) * step(skin.group, 0.5);
    t.eyes = eyes_paint(p, face_point) * face_light;
    t.mouth = mouth_paint(p, face_point) * face_light;
    t.outline = s.outline;
    return t;
}

fn character_sum(p: CharacterParams, t: CharacterTerms) -> vec3f {
    let jelly = t.jelly.through + t.jelly.glow + t.jelly.bubbles;
    let lit = (t.diffuse + jelly) * t.occlusion + t.highlight + t.env_specular + t.rim;
    let with_eyes = lit * (1.0 - min(t.eyes.a, 1.0)) + t.eyes.rgb;
    return mix(with_eyes * (1.0 - t.mouth.a) + t.mouth.rgb, p.outline_color, t.outline);
}
