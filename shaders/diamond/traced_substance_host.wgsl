// Runs the traced diamond in the editor, for a stone that is smooth or has effects. It is traced as a piece of one part.

struct TracedTerms {
    reflection: vec3f,
    transmission: vec3f,
    specular: vec3f,
    bounces: f32,
}

// The gem as this trace has it, which differs for the terms `fire` and `aset`.
var<private> traced_gem: Gem;
var<private> bounces_made: f32;

fn gem_of(part: u32) -> Gem {
    return traced_gem;
}

fn max_bounces() -> u32 {
    return u32(select(params.traced_max_hits, min(params.traced_max_hits, stone.draft_hits), sample_index() == 0u));
}

fn light_along(path: Path, has_dispersed: bool) -> vec3f {
    bounces_made += strongest_channel(path.weight) * f32(path.bounces);
    if shows_aset() {
        return path.weight * aset_light(path.ray.direction);
    }
    return tallied(path.cause, path.weight * sky_along(path));
}

fn environment_mean() -> vec3f {
    return select(surroundings.mean, vec3f(0.0), shows_aset());
}

// A bake looks out from inside, where layers and an opaque body would never show. It sees those from outside instead.
fn hides_inside() -> bool {
    var hides = false;
    if USES_SKIN {
        hides = true;
    }
    return hides;
}

fn shade(world_ray: Ray) -> vec4f {
    var ray = to_model(world_ray);
    var hit = meet_piece(&ray);
    var start = OUTSIDE;
    if distance(to_model(world_ray).origin, sampling.bounds.xyz) < sampling.bounds.w {
        let back = cast_ray(ray, 0);
        if back.triangle >= 0 && back.travel < hit.travel - 1e-4 {
            hit = back;
            start = select(0, OUTSIDE, hides_inside());
            if hides_inside() {
                ray = Ray(ray.origin + 2.0 * back.travel * ray.direction, -ray.direction);
            }
        }
    }
    if hit.triangle < 0 {
        return vec4f(0.0);
    }
    entry_point = ray.origin + hit.travel * ray.direction;
    let normal = select(face_normal(hit.triangle), smooth_normal(hit), solid_of(0u).is_smooth) * f32(start == OUTSIDE);
    traced_gem = Gem(params.traced_absorption, params.ior, params.traced_dispersion);
    if shows_aset() {
        traced_gem = Gem(vec3f(0.0), params.ior, 0.0);
    }
    var t: Terms;
    // Fire takes a second trace, without dispersion.
    for (var trace = 0; trace <= i32(INSPECTS && sampling.term == FIRE_TERM); trace++) {
        t.fire = t.light.transmission;
        t.light.transmission = vec3f();
        clear_shares();
        for (var i = 0; i < sampling.band_count; i++) {
            // Every wavelength draws the same random numbers, so that their noise has no colour.
            restart_random();
            band_weight = sample_band(i).rgb;
            t.light.transmission += band_weight * trace_piece(ray, start, hit, sample_band(i).w, vec2f()).light;
        }
        traced_gem.dispersion = 0.0;
    }
    t.fire -= t.light.transmission;
    t.light.reflection = shares[BY_REFLECTION];
    t.light.bounces = bounces_made / f32(sampling.band_count);
    let highlight = dot(normal, normal) * phong_highlight(reflect(ray.direction, normal), stone.to_light, params.specular_power);
    t.light.specular = params.specular_strength * highlight * sampling.light_color;
    t.normal = to_world(normal);
    return vec4f(pick_term(t), 1.0);
}

fn term_final(t: Terms) -> vec3f {
    return t.light.reflection + t.light.transmission + t.light.specular + sum_of_shares();
}
