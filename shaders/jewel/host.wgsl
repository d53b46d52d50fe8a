// Runs the jewel in the editor.

// Square roots, which keep the metal's samples apart from those of the aperture and the ground.
const BOUNCE_STEPS = vec2u(1013904242u, 2773480762u);

@group(0) @binding(10) var environment_texture: texture_2d<f32>;
@group(0) @binding(20) var stones_texture: texture_2d<f32>;

struct Terms {
    metal: vec3f,
    stones: vec3f,
    normal: vec3f,
    material: u32,
}

fn light_along(path: Path, has_dispersed: bool) -> vec3f {
    if USES_STONE_SKY {
        if path.is_stone_light && path.spread <= SHARP_SPREAD {
            return path.weight * look_up(stones_texture, sampling.maps[2], path.ray.direction);
        }
    }
    return path.weight * sky_along(path);
}

// A piece has no terms for its stones' effects.
fn tallied(cause: u32, light: vec3f) -> vec3f {
    return light;
}

fn environment_mean() -> vec3f {
    return surroundings.mean;
}

// Every wavelength draws the same random numbers, so the first tells whether the others would differ from it.
fn light_from(ray: Ray, hit: MeshHit) -> vec3f {
    let random_pair = sample_point(BOUNCE_STEPS);
    var total = vec3f();
    for (var i = 0; i < sampling.band_count; i++) {
        restart_random();
        let traced = trace_piece(ray, OUTSIDE, hit, sampling.bands[i].w, random_pair);
        if !traced.has_dispersed {
            return traced.light;
        }
        total += sampling.bands[i].rgb * traced.light;
    }
    return total;
}

fn shade(world_ray: Ray) -> vec4f {
    var ray = to_model(world_ray);
    let hit = meet_piece(&ray);
    if hit.triangle < 0 {
        return vec4f();
    }
    var t: Terms;
    t.material = material_number(part_of(u32(hit.triangle)));
    let is_gem = caster.materials[t.material].kind == GEM;
    if !INSPECTS || sampling.term < NORMAL_TERM {
        let light = light_from(ray, hit);
        t.stones = select(vec3f(), light, is_gem);
        t.metal = select(light, vec3f(), is_gem);
    }
    t.normal = to_world(select(smooth_normal(hit), face_normal(hit.triangle), is_gem && !solid_of(part_of(u32(hit.triangle))).is_smooth));
    return vec4f(pick_term(t), 1.0);
}

fn term_final(t: Terms) -> vec3f {
    return t.metal + t.stones;
}

fn term_metal(t: Terms) -> vec3f {
    return t.metal;
}

fn mute_metal(t: ptr<function, Terms>) {
    (*t).metal = vec3f();
}

fn term_stones(t: Terms) -> vec3f {
    return t.stones;
}

fn mute_stones(t: ptr<function, Terms>) {
    (*t).stones = vec3f();
}

fn term_mask(t: Terms) -> vec3f {
    return vec3f(f32(t.material == sampling.term - MASK_TERM));
}
