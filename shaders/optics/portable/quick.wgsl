// A tracer that a game can afford. One path serves all colours, and only its three strongest exits look at the
// environment. All other light is taken to meet the blurred environment.
//
// The host supplies environment(d), environment_coarse(d, side) and meet_wall(point, direction).

// Light that leaves the stone at one bounce.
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

fn stronger(a: Leaving, b: Leaving) -> Leaving {
    let wins = a.weight > b.weight;
    return Leaving(select(b.direction, a.direction, wins), max(a.weight, b.weight), select(b.fan, a.fan, wins), select(b.travel, a.travel, wins));
}

fn weaker(a: Leaving, b: Leaving) -> Leaving {
    let wins = a.weight > b.weight;
    return Leaving(select(a.direction, b.direction, wins), min(a.weight, b.weight), select(a.fan, b.fan, wins), select(a.travel, b.travel, wins));
}

// `beam_width` is a pixel's. The share of it that passes beyond an edge goes another way and is blurred, which
// keeps facets that are smaller than a pixel from twinkling.
fn quick_path(gem: Gem, max_bounces: i32, start: vec3f, start_direction: vec3f, start_bend: vec3f, beam_width: f32) -> QuickPath {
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
    for (var bounce = 0; bounce < max_bounces && inside > 0.01; bounce++) {
        let meeting = meet_wall(place, direction);
        place += meeting.travel * direction;
        travel += meeting.travel;
        let kept = inside * min(kept_on_edge + meeting.clearance / beam_width, 1.0);
        path.strayed += inside - kept;
        // What has strayed is taken to go on for one more crossing.
        lost_travel += (inside - kept) * (travel + 1.0);

        let boundary = meet_boundary(gem, reference_wavelength(), direction, meeting.normal, true);
        inside = kept * boundary.reflectance;
        let fan = fan_of(direction, bend, meeting.normal, boundary.refracted, gem.ior);
        let leaving = Leaving(boundary.refracted, kept - inside, fan, travel);
        let not_first = weaker(leaving, path.first);
        let not_second = weaker(not_first, path.second);
        let dropped = weaker(not_second, path.third);
        path.first = stronger(leaving, path.first);
        path.second = stronger(not_first, path.second);
        path.third = stronger(not_second, path.third);
        lost_travel += dropped.weight * dropped.travel;

        direction = boundary.reflected;
        bend = reflect(bend, meeting.normal);
    }
    lost_travel += inside * (travel + residual_travel());
    let lost = max(1.0 - path.first.weight - path.second.weight - path.third.weight, 1e-6);
    path.other_travel = lost_travel / lost;
    return path;
}

fn carried(gem: Gem, leaving: Leaving) -> vec3f {
    return leaving.weight * transmittance(gem, leaving.travel);
}

// The geometric mean of the light on the eye's side and on the far side, which a sun on one of them does not swamp.
fn blurred_environment(incident: vec3f) -> vec3f {
    return sqrt(environment_coarse(-incident, 1.0) * environment_coarse(incident, 1.0));
}

fn gathered_by(gem: Gem, path: QuickPath, incident: vec3f) -> vec3f {
    let blurred = blurred_environment(incident) * transmittance(gem, path.other_travel);
    let unseen = 1.0 - path.first.weight - path.second.weight - path.third.weight - path.strayed;
    var followed = max(unseen, 0.0) * blurred;
    followed += carried(gem, path.first) * seen_with_fire(gem, path.first.direction, path.first.fan, 0.0);
    followed += carried(gem, path.second) * seen_with_fire(gem, path.second.direction, path.second.fan, 0.0);
    followed += carried(gem, path.third) * environment(path.third.direction);
    // Beyond a single edge lies much the same light, and anything far brighter or darker would draw the edge as a line.
    let own = followed / max(1.0 - path.strayed, 1e-3);
    let next_door = min(max(own, blurred), 2.0 * min(own, blurred));
    return followed + path.strayed * mix(next_door, blurred, smoothstep(0.4, 1.0, path.strayed));
}

// `normal` points outward. Where the eye is inside the stone, it is zero and `place` is the eye.
fn quick_light(gem: Gem, max_bounces: i32, place: vec3f, incident: vec3f, normal: vec3f, pixel_width: f32) -> QuickLight {
    let is_outside = dot(normal, normal);
    let boundary = meet_boundary(gem, reference_wavelength(), incident, normal, false);
    let reflectance = is_outside * boundary.reflectance;
    let direction = normalize(boundary.refracted);

    let cos_in = max(-dot(incident, normal), 1e-3);
    let cos_inside = max(-dot(direction, normal), 1e-3);
    let bend = bend_on_entering(gem, direction, normal);
    // Entering widens the beam along one axis.
    let beam_width = max(pixel_width * sqrt(cos_inside / cos_in), 1e-9);
    let path = quick_path(gem, max_bounces, place, direction, bend, beam_width);
    return QuickLight(reflectance * environment(boundary.reflected), (1.0 - reflectance) * gathered_by(gem, path, incident));
}
