// The ground: a floor that fades into the background, and the subject's shadow on it.

// The share of its radius at which the floor starts to fade.
const FLOOR_FADE_START = 0.3;

@group(0) @binding(2) var shadow_texture: texture_2d<f32>;

struct GroundView {
    // The floor and the shadow over what lies behind them, premultiplied.
    color: vec4f,
    // How much the shadow covers.
    shadow: f32,
}

fn view_ground(ray: Ray, behind: vec4f) -> GroundView {
    let ground = frame.ground;
    let travel = (ground.height - ray.origin.y) / ray.direction.y;
    let is_ahead = travel > 0.0 || frame.lens.projection == ORTHOGRAPHIC;
    let is_drawn = ground.radius + ground.shadow_opacity != 0.0;
    if ray.direction.y > -1e-6 || !is_ahead || !is_drawn {
        return GroundView(behind, 0.0);
    }
    let place = ray.origin.xz + travel * ray.direction.xz;

    let share_of_radius = length(place) / max(ground.radius, 1e-9);
    let floor_cover = (1.0 - smoothstep(FLOOR_FADE_START, 1.0, share_of_radius)) * step(1e-9, ground.radius);

    let offset = place - ground.shadow_center;
    let v_axis = vec2f(-ground.shadow_axis.y, ground.shadow_axis.x);
    let in_image = vec2f(dot(offset, ground.shadow_axis), dot(offset, v_axis));
    let is_in_image = step(max(abs(in_image.x), abs(in_image.y)), 0.5);
    let darkness = textureSampleLevel(shadow_texture, clamping, in_image + 0.5, 0.0).a;
    let shadow = darkness * is_in_image * ground.shadow_opacity;

    let with_floor = mix(behind, vec4f(ground.color, 1.0), floor_cover);
    return GroundView(mix(with_floor, vec4f(ground.shadow_color, 1.0), shadow), shadow);
}
