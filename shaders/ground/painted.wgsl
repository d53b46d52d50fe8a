// Sampling over a painted ground, which the subject does not see. `lit.wgsl` takes this file's place for a lit one.

fn faces_ground(direction: vec3f) -> bool {
    return false;
}

fn ground_light_along(point: vec3f, direction: vec3f) -> vec3f {
    return vec3f();
}

// What a ray that misses the subject adds. A plain background is laid in later, as it gets no exposure.
fn beside_subject(ray: Ray) -> vec4f {
    if INSPECTS && sampling.term == SHADOW_TERM {
        return vec4f(view_painted_ground(ray, vec4f(), 1.0).shadow);
    }
    if sampling.has_backdrop == 0u {
        return vec4f();
    }
    // Alpha is the subject's coverage, even over a backdrop, since only the subject flares.
    return vec4f(view_painted_ground(ray, vec4f(backdrop(ray.direction), 1.0), 1.0).color.rgb, 0.0);
}

fn seen_along(ray: Ray) -> vec4f {
    let color = shade(ray);
    if color.a == 0.0 {
        return beside_subject(ray);
    }
    return color;
}
