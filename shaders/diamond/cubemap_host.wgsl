// Runs the cheap diamond in the editor.

@group(0) @binding(7) var<uniform> params: CubemapParams;
@group(0) @binding(11) var refract_texture: texture_2d<f32>;
@group(0) @binding(12) var env_light_texture: texture_2d<f32>;
@group(0) @binding(13) var dispersion_texture: texture_2d<f32>;

struct Terms {
    back: BackTerms,
    front: FrontTerms,
    normal: vec3f,
}

fn environment(d: vec3f) -> vec3f {
    return ground_or(look_up(environment_texture, sampling.maps[0], d), d);
}

fn refract_map(d: vec3f) -> vec3f {
    return look_up(refract_texture, sampling.maps[1], d);
}

fn env_light_map(d: vec3f) -> vec3f {
    return look_up(env_light_texture, sampling.maps[2], d);
}

fn dispersion_map(d: vec3f) -> vec3f {
    return look_up(dispersion_texture, sampling.maps[3], d);
}

fn shade(world_ray: Ray) -> vec4f {
    var ray = to_model(world_ray);
    let crossing = meet_stone(&ray);
    if !crossing.is_hit {
        return vec4f(0.0);
    }
    // An engine gets the tint with the gem's colour in it, so the portable shader knows only that.
    var colored = params;
    colored.tint *= stone.gem_color;
    var t: Terms;
    var back_normal = crossing.back_normal;
    if any(crossing.front_normal != vec3f(0.0)) {
        t.front = front_terms(colored, ray.direction, crossing.front_normal, stone.to_light, sampling.light_color);
        back_normal = mix(back_normal, guessed_back_normal(ray.direction, crossing.front_normal), params.one_pass);
    }
    t.back = back_terms(colored, ray.direction, back_normal);
    t.normal = to_world(crossing.front_normal);
    return vec4f(pick_term(t), 1.0);
}

fn term_final(t: Terms) -> vec3f {
    return back_sum(t.back) + front_sum(params, t.front) + t.front.specular;
}

fn term_back_refract(t: Terms) -> vec3f {
    return t.back.back_refract;
}

fn mute_back_refract(t: ptr<function, Terms>) {
    (*t).back.back_refract = vec3f();
}

fn term_back_reflect(t: Terms) -> vec3f {
    return t.back.back_reflect;
}

fn mute_back_reflect(t: ptr<function, Terms>) {
    (*t).back.back_reflect = vec3f();
}

fn term_front_refract(t: Terms) -> vec3f {
    return t.front.front_refract;
}

fn mute_front_refract(t: ptr<function, Terms>) {
    (*t).front.front_refract = vec3f();
}

fn term_front_reflect(t: Terms) -> vec3f {
    return t.front.front_reflect;
}

fn mute_front_reflect(t: ptr<function, Terms>) {
    (*t).front.front_reflect = vec3f();
}

fn term_env_color(t: Terms) -> vec3f {
    return t.front.env_color;
}

fn mute_env_color(t: ptr<function, Terms>) {
    (*t).front.env_color = vec3f(1.0);
}

fn term_specular(t: Terms) -> vec3f {
    return t.front.specular;
}

fn mute_specular(t: ptr<function, Terms>) {
    (*t).front.specular = vec3f();
}

fn term_back(t: Terms) -> vec3f {
    return back_sum(t.back);
}

fn term_front(t: Terms) -> vec3f {
    return front_sum(params, t.front);
}
