// Runs the jewel in the editor.

// Square roots, which keep the metal's samples apart from those of the aperture and the ground.
const BOUNCE_STEPS = vec2u(1013904242u, 2773480762u);

@group(0) @binding(10) var environment_texture: texture_2d<f32>;
@group(0) @binding(20) var stones_texture: texture_2d<f32>;
// A bit for each material whose surface scatters light, and so is grainy.
@group(0) @binding(45) var<uniform> grainy: array<vec4u, 2>;

struct Terms {
    metal: vec3f,
    stones: vec3f,
    normal: vec3f,
    material: u32,
}

// A draft traces one wavelength. Its fire is imitated, by looking a little to either side for red and for blue.
fn light_along(path: Path, has_dispersed: bool) -> vec3f {
    const FAN = 0.015;
    let is_fanned = has_dispersed && sampling.band_count == 1;
    let aside = FAN * tangent_frame(path.ray.direction)[0];
    var turned = path;
    var light: vec3f;
    for (var turn = 0; turn < select(1, 3, is_fanned); turn++) {
        let seen = light_of(turned);
        light = select(light, seen, vec3<bool>(turn < 2, turn == 0, turn != 1));
        turned.ray.direction = path.ray.direction + select(-aside, aside, turn == 0);
    }
    return light;
}

fn light_of(path: Path) -> vec3f {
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
    var i = 0;
    loop {
        restart_random();
        let traced = trace_piece(ray, OUTSIDE, hit, sample_band(i).w, random_pair);
        if !traced.has_dispersed {
            return traced.light;
        }
        total += sample_band(i).rgb * traced.light;
        i++;
        if i >= sampling.band_count {
            break;
        }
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
    if USES_DENOISER {
        // Parts lie far apart among the guides, so that no two are mixed.
        let part = pcg_hash(part_of(u32(hit.triangle)));
        let is_grainy = ((grainy[t.material >> 7u][(t.material >> 5u) & 3u] >> (t.material & 31u)) & 1u) != 0u;
        rough_light = select(vec3f(), t.metal + t.stones, is_grainy);
        denoiser_guide = select(vec3f(), t.normal + 2.0 + 4.0 * vec3f(unit_floats(vec2u(part, part << 12u)), 0.0), is_grainy);
    }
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
