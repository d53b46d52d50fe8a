// The two reference balls that lighting artists hold up to a sky: matt 18% grey on the left, and a
// perfect mirror on the right. Each sees only the sky, and not the other.

// As in `src/material/sky.rs`.
const BALL_RADIUS = 0.46;
const BALL_OFFSET = 0.54;
const MATT_ALBEDO = 0.18;

@group(0) @binding(7) var<uniform> params: SkyParams;
@group(0) @binding(10) var environment_texture: texture_2d<f32>;
// A panorama of irradiance over π, before the slot's rotation and gain.
@group(0) @binding(11) var matt_texture: texture_2d<f32>;

struct Terms {
    light: vec3f,
    normal: vec3f,
}

fn matt_texel(texel: vec2i) -> vec3f {
    let size = vec2i(textureDimensions(matt_texture));
    return textureLoad(matt_texture, vec2i((texel.x + size.x) % size.x, clamp(texel.y, 0, size.y - 1)), 0).rgb;
}

// Full floats cannot be filtered by the sampler, so the four nearest texels are blended here.
fn matt_light(normal: vec3f) -> vec3f {
    let map = sampling.maps[0];
    let place = panorama_uv(map.map_from_model * normal) * vec2f(textureDimensions(matt_texture)) - 0.5;
    let corner = vec2i(floor(place));
    let share = fract(place);
    let upper = mix(matt_texel(corner), matt_texel(corner + vec2i(1, 0)), share.x);
    let lower = mix(matt_texel(corner + vec2i(0, 1)), matt_texel(corner + vec2i(1, 1)), share.x);
    return mix(upper, lower, share.y) * map.gain;
}

// How far a ray travels to a ball, or a huge distance if it never gets there.
fn travel_to(ray: Ray, center: vec3f) -> f32 {
    let near = sphere_span(ray, vec4f(center, BALL_RADIUS)).x;
    return select(1e9, near, near > 0.0);
}

fn shade(world_ray: Ray) -> vec4f {
    let ray = to_model(world_ray);
    let chrome_center = vec3f(BALL_OFFSET, 0.0, 0.0);
    let to_matt = travel_to(ray, -chrome_center);
    let to_chrome = travel_to(ray, chrome_center);
    let travel = min(to_matt, to_chrome);
    if params.reference_balls == 0.0 || travel >= 1e9 {
        return vec4f(0.0);
    }
    let is_chrome = to_chrome < to_matt;
    let normal = normalize(ray.origin + travel * ray.direction - select(-chrome_center, chrome_center, is_chrome));
    var t: Terms;
    if is_chrome {
        t.light = look_up(environment_texture, sampling.maps[0], reflect(ray.direction, normal));
    } else {
        t.light = MATT_ALBEDO * matt_light(normal);
    }
    t.normal = to_world(normal);
    return vec4f(pick_term(t), 1.0);
}

fn term_final(t: Terms) -> vec3f {
    return t.light;
}
