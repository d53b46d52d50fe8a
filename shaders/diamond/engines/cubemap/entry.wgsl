// The passes of the cheap diamond in an engine. Directions are unit vectors in world space.

fn diamond_back(p: CubemapParams, incident: vec3f, normal: vec3f) -> vec3f {
    return back_sum(back_terms(p, incident, normal));
}

fn diamond_front(p: CubemapParams, incident: vec3f, normal: vec3f, to_light: vec3f, light_color: vec3f) -> vec3f {
    let t = front_terms(p, incident, normal, to_light, light_color);
    return front_sum(p, t) + t.specular;
}

fn diamond_guessed_back(p: CubemapParams, incident: vec3f, front_normal: vec3f) -> vec3f {
    return diamond_back(p, incident, guessed_back_normal(incident, front_normal));
}
