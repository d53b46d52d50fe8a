// Runs the quick diamond in the editor, on the small cube and the table that an engine gets.

struct TableFacts {
    center: vec3f,
    half_size: vec3f,
    heights: vec2f,
    // As in `KeyLight`, for a stone with effects.
    to_key: vec3f,
    key_power: vec3f,
    even_light: vec3f,
}

@group(0) @binding(7) var<uniform> params: QuickParams;
@group(0) @binding(11) var probe_texture: texture_cube<f32>;
@group(0) @binding(12) var facet_texture: texture_2d<f32>;
@group(0) @binding(13) var<uniform> table: TableFacts;

struct Terms {
    light: QuickTerms,
    // What dispersion adds to and takes from the transmitted light. The display keeps only its colour.
    fire: vec3f,
    normal: vec3f,
}

fn environment(d: vec3f) -> vec3f {
    return ground_or(look_up_level(probe_texture, sampling.maps[0], d, 0.0), d);
}

fn environment_coarse(d: vec3f, side: f32) -> vec3f {
    return ground_or(look_up_level(probe_texture, sampling.maps[0], d, log2(sampling.maps[0].face_size / side)), d);
}

fn facet_table(column: i32, row: i32) -> vec4f {
    return textureLoad(facet_texture, vec2i(column, row), 0);
}

fn table_heights() -> vec2f {
    return table.heights;
}

fn into_table(vector: vec3f) -> vec3f {
    return vector / table.half_size;
}

fn wall_from_table(wall: vec3f) -> vec3f {
    return wall / table.half_size;
}

// Where the ray through a place in the picture meets the plane of a facet.
fn on_facet(position: vec2f, known: vec3f, normal: vec3f) -> Ray {
    let ray = to_model(ray_through(position));
    let travel = dot(known - ray.origin, normal) / min(dot(ray.direction, normal), -1e-6);
    return Ray(ray.origin + travel * ray.direction, ray.direction);
}

fn shade(world_ray: Ray) -> vec4f {
    var ray = to_model(world_ray);
    let crossing = meet_stone(&ray);
    if !crossing.is_hit {
        return vec4f(0.0);
    }
    // As in an engine that multisamples, a sample only picks the facet, which is shaded at the middle of the pixel.
    let normal = crossing.front_normal;
    let sampled = ray.origin + crossing.travel * ray.direction;
    var entry = Ray(sampled, ray.direction);
    var pixel_width = 0.0;
    if is_pinhole_ray && any(normal != vec3f(0.0)) {
        entry = on_facet(pixel_middle, sampled, normal);
        let across = on_facet(pixel_middle + vec2f(1.0, 0.0), sampled, normal).origin - entry.origin;
        pixel_width = length(cross(across, entry.direction));
    }
    if USES_SMOOTH {
        // A smooth stone has no facet that reaches to the middle of the pixel.
        entry = Ray(sampled, ray.direction);
    }
    var p = params;
    var t: Terms;
    // Fire takes a second trace, without dispersion.
    for (var trace = 0; ; trace++) {
        t.fire = t.light.transmission;
        if USES_SUBSTANCE {
            clear_shares();
            entry_point = sampled;
        }
        t.light = quick_terms(p, entry.origin - table.center, entry.direction, normal, pixel_width, stone.to_light, sampling.light_color);
        p.traced_dispersion = 0.0;
        if trace == i32(INSPECTS && sampling.term == FIRE_TERM) {
            break;
        }
    }
    t.fire -= t.light.transmission;
    t.normal = to_world(normal);
    return vec4f(pick_term(t), 1.0);
}

fn term_final(t: Terms) -> vec3f {
    var sum = quick_sum(t.light);
    if USES_SUBSTANCE {
        sum += sum_of_shares();
    }
    return sum;
}
