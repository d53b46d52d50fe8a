// A path tracer for one wavelength through a piece of metal and stones.
//
// At a facet the light splits. While the inner share is strong, both shares are followed: the outer one at once, and
// the inner one afterwards. Otherwise one of them is picked at random. Inside a convex stone the path goes from plane to
// plane, and everywhere else it casts rays at the piece's triangles.
//
// The host supplies:
//   the light    light_along(path, has_dispersed), environment_mean(), random()
//   triangles    cast_ray(ray, stone), face_normal(triangle), smooth_normal(hit), part_of(triangle)
//   parts        kind_of(part), gem_of(part), color_of(part), opaque_at(part, hit), solid_of(part)
//   effects      what `traced_substance.wgsl` asks for, if any stone has them
//   finishes     finish_of(part), band_near(point) and groove_of(triangle), if the metal is worked or engraved
//   retouching   metal_tint(), if the stones have a light of their own
//   limits       max_bounces(), and the constant MOST_RAYS

// A step is a ray outside the stones.
const MOST_STEPS = 20;
// Russian roulette starts below this weight times the square of the steps, because the few paths that are caught
// between metals would keep their neighbours waiting.
const ROULETTE_WEIGHT = 0.008;

// The floor of a cut is matt and dark. `groove` is what it keeps of the light, and is above 1 where nothing is cut.
fn engraved(plain: Opaque, groove: f32) -> Opaque {
    const ROUGHNESS = 0.4;
    var opaque = plain;
    if groove <= 1.0 {
        opaque.metal = Metal(plain.metal.f0 * groove, max(plain.metal.roughness, ROUGHNESS), plain.metal.f82 * groove);
        opaque.gloss.color *= groove;
    }
    return opaque;
}

fn scatter_off_opaque(trace: ptr<function, Trace>, part: u32, hit: MeshHit, point: vec3f, outward: vec3f, random_pair: vec2f) {
    let incident = trace.path.ray.direction;
    let facing = faceForward(outward, incident, outward);
    var opaque = opaque_at(part, hit);
    if USES_FINISHES {
        opaque = finished(opaque, finish_of(part), band_near(point), point);
    }
    if USES_ENGRAVING {
        opaque = engraved(opaque, groove_of(u32(hit.triangle)));
    }
    if USES_COATS {
        if !happens(opaque.opacity) {
            // It starts a little way on, so that it does not meet the same triangle again.
            trace.path.ray.origin = point + 2e-4 * incident;
            return;
        }
    }
    let bounce = bounce_off(opaque, incident, facing, random_pair);
    trace.path.ray = Ray(point, bounce.direction);
    trace.path.weight = bounce.weight * after_metal(trace.path.weight, tint_for(trace.path, bounce.metal_color));
    if bounce.is_diffuse {
        trace.path.spread = max(trace.path.spread, DIFFUSE_SPREAD);
    }
}

// Carries the path to what its ray has met, and through whatever happens to it there.
fn interact(trace: ptr<function, Trace>, hit: MeshHit, random_pair: vec2f) {
    let path = trace.path;
    let way_back = trace.way_back;
    trace.way_back.stone = OUTSIDE;
    if hit.triangle < 0 {
        trace.light += light_along(path, trace.has_dispersed);
        trace.path.weight = vec3f();
        return;
    }
    let part = part_of(u32(hit.triangle));
    let point = path.ray.origin + hit.travel * path.ray.direction;
    let normal = face_normal(hit.triangle);
    if path.stone != OUTSIDE || kind_of(part) != OPAQUE {
        meet_stone_surface(trace, part, hit, point, normal);
    } else if way_back.stone != OUTSIDE && dot(normal, path.ray.direction) > 0.0 {
        turn_back(trace, part, way_back);
    } else {
        scatter_off_opaque(trace, part, hit, point, normal, random_pair);
    }
}

// Stands in for the rest of a path that was ended early, so that no energy is lost.
fn residual_light_of(path: Path) -> vec3f {
    var weight = path.weight;
    if path.stone != OUTSIDE {
        weight *= transmittance(gem_of(u32(path.stone)), residual_travel());
    }
    return weight * environment_mean();
}

// Russian roulette: a path that is weaker than `least` either ends, or goes on at that strength.
fn surviving_weight(weight: vec3f, least: f32) -> vec3f {
    let chance = strongest_channel(weight) / least;
    if chance < 1.0 {
        return select(vec3f(), weight / chance, random() < chance);
    }
    return weight;
}

// Takes the path, or else the deferred one, to where a ray must be cast. Returns false when neither is left.
fn reach_next_ray(trace: ptr<function, Trace>) -> bool {
    for (var turn = 0; turn < 3; turn++) {
        if strongest_channel(trace.path.weight) == 0.0 {
            if strongest_channel(trace.deferred.weight) == 0.0 {
                return false;
            }
            trace.path = trace.deferred;
            trace.deferred.weight = vec3f();
            trace.way_back.stone = OUTSIDE;
        }
        if trace.path.stone != OUTSIDE {
            let part = u32(trace.path.stone);
            let solid = solid_of(part);
            if solid.exits.candidate_bits != 0u {
                cross_convex_stone(trace, solid, gem_of(part));
            }
        }
        if trace.path.stone == OUTSIDE || trace.path.bounces < max_bounces() {
            return true;
        }
        trace.light += residual_light_of(trace.path);
        trace.path.weight = vec3f();
    }
    return false;
}

struct Traced {
    light: vec3f,
    has_dispersed: bool,
}

// `first_pair` chooses the first bounce, which shows most, and so deserves evenly spread numbers. `stone` is the part that
// the ray starts in.
fn trace_piece(ray: Ray, stone: i32, first_hit: MeshHit, wavelength: f32, first_pair: vec2f) -> Traced {
    let none = Path(ray, vec3f(), OUTSIDE, 0u, 0.0, 0u, false);
    var trace = Trace(wavelength, Path(ray, vec3f(1.0), stone, 0u, 0.0, 0u, false), none, none, vec3f(), stone != OUTSIDE);
    var hit = first_hit;
    var random_pair = first_pair;
    var steps = 0;
    for (var rays = 1u; ; rays++) {
        steps += i32(trace.path.stone == OUTSIDE);
        interact(&trace, hit, random_pair);
        if steps == MOST_STEPS || rays == MOST_RAYS {
            break;
        }
        trace.path.weight = surviving_weight(trace.path.weight, min(ROULETTE_WEIGHT * f32(steps * steps), 1.0));
        if !reach_next_ray(&trace) {
            break;
        }
        hit = cast_ray(trace.path.ray, trace.path.stone);
        random_pair = vec2f(random(), random());
    }
    return Traced(trace.light + residual_light_of(trace.path) + residual_light_of(trace.deferred), trace.has_dispersed);
}
