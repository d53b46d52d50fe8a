// The quick diamond. One path serves all colours, and only its strongest exits look at the environment. All other
// light is given back as the blurred environment.
// The host supplies environment(d), environment_coarse(d, side) and meet_wall(point, direction).
// `QuickParams` is made from the list in `src/material/diamond/modes.rs`.

// Light that leaves the stone at one hit.
struct Leaving {
    direction: vec3f,
    weight: f32,
    // How the direction changes with the index.
    fan: vec3f,
    // The length of its path inside.
    travel: f32,
}

struct QuickPath {
    first: Leaving,
    second: Leaving,
    third: Leaving,
    // The share of the pixel that passed beyond an edge, and so went another way.
    strayed: f32,
    // The mean length of the paths of all light but those three's.
    other_travel: f32,
}

struct QuickTerms {
    reflection: vec3f,
    transmission: vec3f,
    specular: vec3f,
}

// Snell's law and its derivative by the index. `bend` is that derivative of `direction`.
fn leaving_at(direction: vec3f, bend: vec3f, normal: vec3f, ior: f32) -> Leaving {
    let cos_in = dot(direction, normal);
    let along = direction - cos_in * normal;
    let along_change = along + ior * (bend - dot(bend, normal) * normal);
    let cos_out = sqrt(max(1.0 - ior * ior * dot(along, along), 0.0));
    // The derivative has no bound at the critical angle, where little light leaves.
    let cos_change = -ior * dot(along, along_change) / max(cos_out, 0.15);
    return Leaving(ior * along + cos_out * normal, 0.0, along_change + cos_change * normal, 0.0);
}

fn stronger(a: Leaving, b: Leaving) -> Leaving {
    let wins = a.weight > b.weight;
    return Leaving(select(b.direction, a.direction, wins), max(a.weight, b.weight), select(b.fan, a.fan, wins), select(b.travel, a.travel, wins));
}

fn weaker(a: Leaving, b: Leaving) -> Leaving {
    let wins = a.weight > b.weight;
    return Leaving(select(a.direction, b.direction, wins), min(a.weight, b.weight), select(a.fan, b.fan, wins), select(a.travel, b.travel, wins));
}

// `beam_width` is a pixel's. The share of it that passes beyond an edge goes another way and is given back, which
// keeps facets that are smaller than a pixel from twinkling.
fn quick_path(p: QuickParams, start: vec3f, start_direction: vec3f, start_bend: vec3f, beam_width: f32) -> QuickPath {
    var place = start;
    var direction = start_direction;
    var bend = start_bend;
    var inside = 1.0;
    var travel = 0.0;
    let nothing = Leaving(start_direction, 0.0, vec3f(0.0), 0.0);
    var path = QuickPath(nothing, nothing, nothing, 0.0, 0.0);
    var lost_travel = 0.0;
    // Half of a pixel on an edge stays. On a stone that is small on screen less does, since calm matters more there.
    let kept_on_edge = mix(0.5, 0.2, smoothstep(0.006, 0.024, beam_width));
    for (var hit = 0; hit < i32(p.quick_hits) && inside > 0.01; hit++) {
        let meeting = meet_wall(place, direction);
        place += meeting.travel * direction;
        travel += meeting.travel;
        let kept = inside * min(kept_on_edge + meeting.clearance / beam_width, 1.0);
        path.strayed += inside - kept;
        // What has strayed is taken to go on for one more crossing.
        lost_travel += (inside - kept) * (travel + 1.0);

        var leaving = leaving_at(direction, bend, meeting.normal, p.ior);
        inside = kept * fresnel_reflectance(dot(direction, meeting.normal), p.ior);
        leaving.weight = kept - inside;
        leaving.travel = travel;
        let not_first = weaker(leaving, path.first);
        let not_second = weaker(not_first, path.second);
        let dropped = weaker(not_second, path.third);
        path.first = stronger(leaving, path.first);
        path.second = stronger(not_first, path.second);
        path.third = stronger(not_second, path.third);
        lost_travel += dropped.weight * dropped.travel;

        direction = reflect(direction, meeting.normal);
        bend = reflect(bend, meeting.normal);
    }
    // What is still inside leaves after about three more crossings.
    lost_travel += inside * (travel + 3.0);
    let lost = max(1.0 - path.first.weight - path.second.weight - path.third.weight, 1e-6);
    path.other_travel = lost_travel / lost;
    return path;
}

// Beer and Lambert's law.
fn carried(p: QuickParams, leaving: Leaving) -> vec3f {
    return leaving.weight * exp(-leaving.travel * p.traced_absorption);
}

// Red, green and blue part as they leave. Each is blurred over the band that it stands for, which joins them into a
// spectrum.
fn seen_with_fire(p: QuickParams, leaving: Leaving) -> vec3f {
    // Where 610, 550 and 460 nm lie from 589.3 nm by Cauchy's law, in units of the B-G interval.
    let places = vec3f(-0.06, 0.13, 0.57);
    let band_width = 0.15;
    let fan = p.traced_dispersion * leaving.fan;
    let side = 2.0 / max(band_width * length(fan), 1e-5);
    return vec3f(
        environment_coarse(leaving.direction + places.r * fan, side).r,
        environment_coarse(leaving.direction + places.g * fan, side).g,
        environment_coarse(leaving.direction + places.b * fan, side).b,
    );
}

// The geometric mean of the light on the eye's side and on the far side, which a sun on one of them does not swamp.
fn blurred_environment(incident: vec3f) -> vec3f {
    return sqrt(environment_coarse(-incident, 1.0) * environment_coarse(incident, 1.0));
}

fn gathered_by(p: QuickParams, path: QuickPath, incident: vec3f) -> vec3f {
    let blurred = blurred_environment(incident) * exp(-path.other_travel * p.traced_absorption);
    let unseen = 1.0 - path.first.weight - path.second.weight - path.third.weight - path.strayed;
    var followed = max(unseen, 0.0) * blurred;
    followed += carried(p, path.first) * seen_with_fire(p, path.first);
    followed += carried(p, path.second) * seen_with_fire(p, path.second);
    followed += carried(p, path.third) * environment(path.third.direction);
    // Beyond a single edge lies much the same light, and anything far brighter or darker would draw the edge as a line.
    let own = followed / max(1.0 - path.strayed, 1e-3);
    let next_door = min(max(own, blurred), 2.0 * min(own, blurred));
    return followed + path.strayed * mix(next_door, blurred, smoothstep(0.4, 1.0, path.strayed));
}

// `normal` points outward. Where the eye is inside the stone, it is zero and `place` is the eye.
fn quick_terms(p: QuickParams, place: vec3f, incident: vec3f, normal: vec3f, pixel_width: f32, to_light: vec3f, light_color: vec3f) -> QuickTerms {
    let is_outside = dot(normal, normal);
    let cos_in = max(-dot(incident, normal), 1e-3);
    let reflectance = is_outside * fresnel_reflectance(cos_in, 1.0 / p.ior);
    let direction = normalize(refract(incident, normal, 1.0 / p.ior) + (1.0 - is_outside) * incident);

    let cos_inside = max(-dot(direction, normal), 1e-3);
    let along = direction + cos_inside * normal;
    let bend = -is_outside * (along + normal * (dot(along, along) / cos_inside)) / p.ior;
    // Entering widens the beam along one axis.
    let beam_width = max(pixel_width * sqrt(cos_inside / cos_in), 1e-9);
    let path = quick_path(p, place, direction, bend, beam_width);

    let gathered = gathered_by(p, path, incident);
    let reflected = reflect(incident, normal);
    return QuickTerms(
        reflectance * environment(reflected),
        (1.0 - reflectance) * gathered,
        is_outside * p.specular_strength * glint(reflected, to_light, p.specular_power) * light_color,
    );
}

fn quick_sum(t: QuickTerms) -> vec3f {
    return t.reflection + t.transmission + t.specular;
}
