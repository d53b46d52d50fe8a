// Sampling over a lit ground: a matt plane that shows in the subject, and may mirror it.

// Square roots, which keep the gloss's samples apart from the aperture's.
const GLOSS_STEPS = vec2u(1779033703u, 3144134277u);

fn change_at(place: vec2f) -> vec3f {
    return frame.ground.caustic_gain * caustic_at(place) - blocked_at(place);
}

// These two take the subject's space.
fn faces_ground(direction: vec3f) -> bool {
    return to_world(direction).y < 0.0;
}

fn ground_light_along(point: vec3f, direction: vec3f) -> vec3f {
    let place = place_on_ground(Ray(to_world(point), to_world(direction)));
    return mirrored_floor_light(place) * (1.0 + change_at(place));
}

fn over_backdrop(ray: Ray, change: vec3f, cover: f32) -> vec3f {
    let sky = backdrop(ray.direction);
    if frame.ground.is_catcher != 0u {
        return sky * (1.0 + caught(change * cover));
    }
    return mix(sky, frame.ground.open_light * (1.0 + change), cover);
}

fn seen_along(ray: Ray) -> vec4f {
    let place = place_on_ground(ray);
    let cover = floor_cover(place) * f32(sees_ground(ray));
    if INSPECTS && sampling.term == GROUND_SHADOW_TERM {
        return vec4f(1.0 - cover * blocked_at(place), 1.0);
    }
    if INSPECTS && sampling.term == CAUSTIC_TERM {
        return vec4f(cover * frame.ground.caustic_gain * caustic_at(place), 1.0);
    }
    let is_picture = sampling.term == FINAL_TERM;

    // A loop, so that the material's shader is compiled once.
    var subject: vec4f;
    var path = ray;
    var weight = 1.0;
    for (var bounce = 0; bounce < 2; bounce++) {
        subject = weight * shade(path);
        if USES_DENOISER {
            rough_light *= weight;
        }
        weight = cover * gloss_reflectance(ray);
        if subject.a > 0.0 || weight == 0.0 || !is_picture {
            break;
        }
        path = mirrored_in_ground(ray, place, sample_point(GLOSS_STEPS));
        is_pinhole_ray = false;
    }
    if !is_picture {
        return subject;
    }

    let change = change_at(place);
    if sampling.has_backdrop != 0u {
        return subject + vec4f((1.0 - subject.a) * over_backdrop(ray, change, cover), 0.0);
    }
    ground_sample = (1.0 - subject.a) * cover * vec4f(change, 1.0);
    return subject;
}
