// Looking into a slot. A map is a panorama, or six faces on a sheet of 3 by 2, each with a border of one texel.
// `src/cubemap/grade.rs` does the same colour edits for exports.

struct MapLookup {
    map_from_model: mat3x3f,
    gain: vec3f,
    // What the stored half floats were divided by.
    scale: f32,
    // 0 for a panorama.
    face_size: f32,
    saturation: f32,
    contrast: f32,
    highlight_boost: f32,
}

@group(0) @binding(3) var panoramic: sampler;

// Rec. 709's weights.
const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);
const MIDDLE_GREY = 0.18;
// Three lookups may be multiplied together, and must stay finite.
const BRIGHTEST_LOOKUP = 1e11;

// atan2 in turns, by an odd polynomial that is good to 3e-7. The built-in costs several times as much, and is less
// exact on some drivers.
fn turns_of(y: f32, x: f32) -> f32 {
    let size = abs(vec2f(x, y));
    let t = min(size.x, size.y) / max(max(size.x, size.y), 1e-20);
    let s = t * t;
    let high_orders = -0.01853087 + s * (0.00838004 - s * 0.00186549);
    var turns = t * (0.15915132 + s * (-0.05293867 + s * (0.03080340 + s * high_orders)));
    turns = select(turns, 0.25 - turns, size.y > size.x);
    turns = select(turns, 0.5 - turns, x < 0.0);
    return select(turns, -turns, y < 0.0);
}

fn panorama_uv(d: vec3f) -> vec2f {
    return vec2f(0.5 + turns_of(d.z, d.x), 2.0 * turns_of(length(d.xz), d.y));
}

// The sheet's columns are the axes, and its rows their two directions.
fn sheet_uv(d: vec3f, face_size: f32) -> vec2f {
    let size = abs(d);
    var place = vec2f(-d.x / d.z, -d.y / size.z);
    var cell = vec2f(2.0, f32(d.z > 0.0));
    if size.x >= size.y && size.x >= size.z {
        place = vec2f(d.z / d.x, -d.y / size.x);
        cell = vec2f(0.0, f32(d.x < 0.0));
    } else if size.y >= size.z {
        place = vec2f(d.x / size.y, -d.z / d.y);
        cell = vec2f(1.0, f32(d.y < 0.0));
    }
    return (cell + 0.5 + 0.5 * place * face_size / (face_size + 2.0)) / vec2f(3.0, 2.0);
}

fn graded(texel: vec3f, map: MapLookup) -> vec3f {
    let brightness = dot(texel, LUMINANCE);
    let boost_stops = map.highlight_boost * smoothstep(0.6, 1.0, brightness);
    let contrast_stops = (map.contrast - 1.0) * log2(clamp(brightness, 1e-6, 1.0) / MIDDLE_GREY);
    let saturated = max(mix(vec3f(brightness), texel, map.saturation), vec3f(0.0));
    return saturated * exp2(boost_stops + contrast_stops);
}

fn look_up(image: texture_2d<f32>, map: MapLookup, direction: vec3f) -> vec3f {
    let d = map.map_from_model * direction;
    var uv: vec2f;
    if map.face_size == 0.0 {
        uv = panorama_uv(d);
    } else {
        uv = sheet_uv(d, map.face_size);
    }
    var texel = textureSampleLevel(image, panoramic, uv, 0.0).rgb * map.scale;
    if HAS_CURVES {
        texel = graded(texel, map);
    }
    return min(texel * map.gain, vec3f(BRIGHTEST_LOOKUP));
}

// A cube with mips, whose curves have been applied already. Its Z is mirrored, as in every cube texture.
fn look_up_level(cube: texture_cube<f32>, map: MapLookup, direction: vec3f, level: f32) -> vec3f {
    let d = map.map_from_model * direction * vec3f(1.0, 1.0, -1.0);
    let texel = textureSampleLevel(cube, clamping, d, level).rgb * map.scale;
    return min(texel * map.gain, vec3f(BRIGHTEST_LOOKUP));
}
