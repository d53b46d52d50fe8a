// Runs the traced diamond in the editor, for a stone of flat facets and no effects.

fn light_along(point: vec3f, direction: vec3f, weight: vec3f) -> vec3f {
    if shows_aset() {
        return weight * aset_light(direction);
    }
    if faces_ground(direction) {
        return weight * ground_light_along(point, direction);
    }
    return weight * look_up(environment_texture, sampling.maps[0], direction);
}

// Ending weak paths at random would cost a picture as much in noise as it saved.
fn russian_roulette(weight: vec3f) -> vec3f {
    return weight;
}

fn environment_mean() -> vec3f {
    return select(stone.environment_mean, vec3f(0.0), shows_aset());
}

fn band_count(p: TracedParams) -> i32 {
    return sampling.band_count;
}

fn band(p: TracedParams, i: i32) -> vec4f {
    return sample_band(i);
}

fn shade(world_ray: Ray) -> vec4f {
    var ray = to_model(world_ray);
    let crossing = meet_stone(&ray);
    if !crossing.is_hit {
        return vec4f(0.0);
    }
    let point = ray.origin + crossing.travel * ray.direction;
    var p = params;
    if sample_index() == 0u {
        p.traced_max_hits = min(p.traced_max_hits, stone.draft_hits);
    }
    if shows_aset() {
        p.traced_absorption = vec3f(0.0);
        p.traced_dispersion = 0.0;
    }
    var t: Terms;
    // Fire takes a second trace, without dispersion.
    for (var trace = 0; ; trace++) {
        t.fire = t.light.transmission;
        t.light = traced_terms(p, point, ray.direction, crossing.front_normal, stone.to_light, sampling.light_color);
        p.traced_dispersion = 0.0;
        if trace == i32(INSPECTS && sampling.term == FIRE_TERM) {
            break;
        }
    }
    t.fire -= t.light.transmission;
    t.normal = to_world(crossing.front_normal);
    return vec4f(pick_term(t), 1.0);
}

fn term_final(t: Terms) -> vec3f {
    return traced_sum(t.light);
}
