// The ground's plane, and the painted ground: a floor that fades into the background, with a decal for a shadow.

// The share of its radius at which the floor starts to fade.
const FLOOR_FADE_START = 0.3;

struct GroundView {
    // The floor and the shadow over what lies behind them, premultiplied.
    color: vec4f,
    // How much the shadow covers.
    shadow: f32,
}

// Whether a ray from the eye meets it. Parallel rays have no start.
fn sees_ground(ray: Ray) -> bool {
    return ray.direction.y < -1e-6 && (ray.origin.y > frame.ground.height || frame.lens.projection == ORTHOGRAPHIC);
}

// X and Z of where a falling ray's line meets it.
fn place_on_ground(ray: Ray) -> vec2f {
    return ray.origin.xz + (frame.ground.height - ray.origin.y) / min(ray.direction.y, -1e-6) * ray.direction.xz;
}

fn floor_cover(place: vec2f) -> f32 {
    let radius = frame.ground.radius;
    return (1.0 - smoothstep(FLOOR_FADE_START, 1.0, length(place) / max(radius, 1e-9))) * step(1e-9, radius);
}

// The light of a lit floor as the subject mirrors it, before shadows and caustics. A flat face mirrors only a narrow
// cone of directions, so it gets a gradient only from something near that changes from place to place.
fn mirrored_floor_light(place: vec2f) -> vec3f {
    const HALF_LIGHT_DISTANCE = 2.4;
    let far = dot(place, place) / (HALF_LIGHT_DISTANCE * HALF_LIGHT_DISTANCE);
    return frame.ground.open_light * mix(1.0, 1.0 / (1.0 + far * far), frame.ground.falloff);
}

// What a catcher shows of a change in the light. A shadow has no end, so its faintest part is left out, and white stays pure.
fn caught(change: vec3f) -> vec3f {
    const FAINTEST = 0.012;
    return (change - clamp(change, vec3f(-FAINTEST), vec3f(FAINTEST))) / (1.0 - FAINTEST);
}

// Schlick's curve (1994). A gloss below that of a polished stone, 0.04, fades at grazing angles too.
fn gloss_reflectance(ray: Ray) -> f32 {
    let head_on = frame.ground.gloss;
    return mix(head_on, min(25.0 * head_on, 1.0), pow(max(1.0 + ray.direction.y, 1e-6), 5.0));
}

// Off a microfacet whose slope follows GGX (Walter and others 2007).
fn mirrored_in_ground(ray: Ray, place: vec2f, random_pair: vec2f) -> Ray {
    let alpha = frame.ground.roughness * frame.ground.roughness;
    let slope = alpha * sqrt(random_pair.x / (1.0001 - random_pair.x)) * on_circle(random_pair.y);
    let direction = reflect(ray.direction, normalize(vec3f(slope.x, 1.0, slope.y)));
    return Ray(vec3f(place.x, frame.ground.height - 1e-4, place.y), vec3f(direction.x, abs(direction.y), direction.z));
}

// `fade` scales the shadow where no floor lies under it.
fn view_painted_ground(ray: Ray, behind: vec4f, fade: f32) -> GroundView {
    let ground = frame.ground;
    if !sees_ground(ray) || ground.radius + ground.shadow_opacity == 0.0 {
        return GroundView(behind, 0.0);
    }
    let place = place_on_ground(ray);
    let offset = place - ground.shadow_center;
    let v_axis = vec2f(-ground.shadow_axis.y, ground.shadow_axis.x);
    let in_image = vec2f(dot(offset, ground.shadow_axis), dot(offset, v_axis));
    let is_in_image = step(max(abs(in_image.x), abs(in_image.y)), 0.5);
    let darkness = shadow_darkness(in_image + 0.5);
    let shadow = darkness * is_in_image * ground.shadow_opacity * mix(fade, 1.0, floor_cover(place));

    let with_floor = mix(behind, vec4f(ground.color, 1.0), floor_cover(place));
    return GroundView(mix(with_floor, vec4f(ground.shadow_color, 1.0), shadow), shadow);
}
