// Runs the character in the editor. Each ray first lists the shapes near enough to matter.

struct FigureFacts {
    // Where the shapes that add, carve and paint end.
    ends: vec3i,
    face_from_model: mat4x4f,
}

@group(0) @binding(7) var<uniform> params: CharacterParams;
// Eight rows a shape.
@group(0) @binding(8) var<TABLE_SPACE> shapes: array<vec4f, 2048>;
// Two rows a shape: its bounding sphere, and how far outside that it still matters.
@group(0) @binding(9) var<TABLE_SPACE> shape_bounds: array<vec4f, 512>;
@group(0) @binding(10) var matcap_texture: texture_2d<f32>;
@group(0) @binding(11) var eyes_texture: texture_2d<f32>;
@group(0) @binding(12) var mouth_texture: texture_2d<f32>;
@group(0) @binding(13) var repeating: sampler;
@group(0) @binding(14) var<uniform> figure: FigureFacts;

struct Terms {
    character: CharacterTerms,
    normal: vec3f,
    depth: f32,
    steps: f32,
    face_grid: vec3f,
}

// Four indices a word.
var<private> nearby: array<u32, NEARBY_WORDS>;
var<private> nearby_ends: vec3i;

fn ball_counts() -> vec3i {
    return nearby_ends;
}

fn ball(i: i32, row: i32) -> vec4f {
    let shape = (nearby[i >> 2u] >> (8u * u32(i & 3))) & 255u;
    return shapes[8 * i32(shape) + row];
}

fn is_elaborate() -> bool {
    return IS_ELABORATE;
}

fn on_face(point: vec3f) -> vec3f {
    return (figure.face_from_model * vec4f(point, 1.0)).xyz;
}

fn matcap_image(uv: vec2f) -> vec3f {
    return textureSampleLevel(matcap_texture, clamping, vec2f(uv.x, 1.0 - uv.y), 0.0).rgb;
}

// Atlases have no mips, which would mix neighbouring cells.
fn eyes_image(uv: vec2f) -> vec4f {
    return textureSampleLevel(eyes_texture, repeating, vec2f(uv.x, 1.0 - uv.y), 0.0);
}

fn mouth_image(uv: vec2f) -> vec4f {
    return textureSampleLevel(mouth_texture, repeating, vec2f(uv.x, 1.0 - uv.y), 0.0);
}

// Fills `nearby`, and returns the stretch of the ray on which the layer's surface can lie.
fn cull(ray: Ray, layer: f32) -> vec2f {
    var span = vec2f(1e9, -1e9);
    var count = 0;
    var word = 0u;
    nearby_ends = vec3i(0);
    for (var i = 0; i < figure.ends.z; i++) {
        let bounds = shape_bounds[2 * i];
        let middle = dot(bounds.xyz - ray.origin, ray.direction);
        let miss = distance(ray.origin + middle * ray.direction, bounds.xyz);
        if miss < bounds.w + shape_bounds[2 * i + 1].x {
            word = select(word, 0u, (count & 3) == 0) | u32(i) << (8u * u32(count & 3));
            nearby[count >> 2u] = word;
            count++;
            nearby_ends += vec3i(vec3i(i) < figure.ends);
            let is_sought = layer == ALL_SHAPES || shapes[8 * i + 6].w == layer;
            if i < figure.ends.x && miss < bounds.w && is_sought {
                let half_chord = sqrt(bounds.w * bounds.w - miss * miss);
                span = vec2f(min(span.x, middle - half_chord), max(span.y, middle + half_chord));
            }
        }
    }
    return span;
}

fn look_along(point: vec3f, direction: vec3f) -> vec2f {
    var ray: Ray;
    ray.origin = point;
    ray.direction = direction;
    return cull(ray, OPAQUE_SHAPES);
}

// A grid over the face coordinates: green in the eye mask, blue in the mouth's, orange where the mapping stretches.
fn face_grid(point: vec3f, normal: vec3f) -> vec3f {
    let lines = abs(fract(face_coordinates(params, point) * 10.0 + 0.5) - 0.5);
    let masks = face_masks(params, point);
    let area = vec3f(0.1) + masks.x * vec3f(0.0, 0.4, 0.1) + masks.y * vec3f(0.0, 0.05, 0.4);
    let stretched = (1.0 - smoothstep(0.45, 0.55, abs(normal.z))) * step(0.0, point.z);
    let with_stretch = mix(area, vec3f(0.9, 0.25, 0.02), 0.7 * stretched);
    let is_on_line = step(min(lines.x, lines.y), 0.04) * step(0.0, point.z);
    return mix(with_stretch, vec3f(0.9), is_on_line);
}

fn to_view(direction: vec3f) -> vec3f {
    return vec3f(dot(direction, frame.lens.right), dot(direction, frame.lens.up), -dot(direction, frame.lens.forward));
}

fn shade(world_ray: Ray) -> vec4f {
    var ray = to_model(world_ray);
    let whole = sphere_span(ray, sampling.bounds);
    if whole.y <= 0.0 {
        return vec4f(0.0);
    }
    ray.origin += max(whole.x, 0.0) * ray.direction;
    let span = cull(ray, ALL_SHAPES);
    if span.y <= 0.0 {
        return vec4f(0.0);
    }
    let outline_width = params.outline_enabled * params.outline_width;
    let hit = march(ray.origin, ray.direction, max(span.x, 0.0), span.y, params.blend, ALL_SHAPES, outline_width);
    var t: Terms;
    t.character.outline = hit.outline;
    if hit.travel >= 0.0 {
        let point = ray.origin + hit.travel * ray.direction;
        let met = touch(params, point, ray.direction);
        let normal = met.normal;
        t.normal = normalize((vec4f(normal, 0.0) * sampling.model_from_world).xyz);
        let incident = to_view(world_ray.direction);
        let to_light = normalize((sampling.model_from_world * vec4f(sampling.to_light, 0.0)).xyz);
        let surface = Surface(met, to_light, incident, to_view(t.normal), to_view(sampling.to_light), hit.outline);
        t.character = character_terms(params, surface, sampling.light_color);
        t.depth = clamp(0.5 - 0.5 * dot(point - sampling.bounds.xyz, ray.direction) / sampling.bounds.w, 0.0, 1.0);
        t.face_grid = face_grid(on_face(point), normalize((figure.face_from_model * vec4f(normal, 0.0)).xyz));
    } else if hit.outline == 0.0 {
        return vec4f(0.0);
    }
    t.steps = hit.steps;
    return vec4f(pick_term(t), 1.0);
}
