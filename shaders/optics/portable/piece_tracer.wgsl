// A path tracer for one wavelength through a piece of metal and stones.
//
// At a facet the light splits. While the inner share is strong, both shares are followed: the outer one at once, and
// the inner one afterwards. Otherwise one of them is picked at random. Inside a convex stone the path goes from plane to
// plane, and everywhere else it casts rays at the piece's triangles.
//
// The host supplies:
//   the light    light_along(ray, weight, history), environment_mean(), random()
//   triangles    cast_ray(ray, stone), face_normal(triangle), part_of(triangle)
//   parts        kind_of(part), gem_of(part), color_of(part), opaque_at(part, hit), solid_of(part)
//   limits       max_bounces(), and the constant MOST_RAYS

// The kinds of part. `src/material/jewel/tables.rs` has the same numbers.
const OPAQUE = 0u;
const GEM = 1u;
const PEARL = 2u;
// The stone of a path that is in none.
const OUTSIDE = -1;

// A step is a ray outside the stones.
const MOST_STEPS = 20;
// Russian roulette starts below this weight times the square of the steps, because the few paths that are caught
// between metals would keep their neighbours waiting.
const ROULETTE_WEIGHT = 0.008;
const WORTH_SPLITTING = 0.12;

// Where a stone sits in the piece. Stones of one shape share their planes.
struct Solid {
    // The rows of the matrix from piece space to shape space.
    shape_from_piece: mat3x4f,
    radius: f32,
    // Its `candidate_bits` are 0 for a part that has no planes.
    exits: ExitTable,
}

struct Path {
    ray: Ray,
    weight: vec3f,
    // The part that it is in, and its bounces there so far.
    stone: i32,
    bounces: u32,
}

// What has happened to any of a trace's paths.
struct History {
    // Until then, every wavelength would have gone the same way.
    has_dispersed: bool,
    is_diffused: bool,
}

struct Trace {
    wavelength: f32,
    path: Path,
    // The inner share of a split. It has no weight while there is none.
    deferred: Path,
    // While the path comes straight out of a stone, this is the reflection that stayed inside.
    way_back: Path,
    light: vec3f,
    history: History,
}

// Goes on with one of the two shares of a split, and returns whether it is the outer. `inner` has the weight of both.
fn split(trace: ptr<function, Trace>, outer_ray: Ray, outer_share: f32, inner: Path) -> bool {
    let inner_weight = inner.weight * (1.0 - outer_share);
    var outer_weight = inner.weight;
    if strongest_channel(inner_weight) > WORTH_SPLITTING && strongest_channel(trace.deferred.weight) == 0.0 {
        trace.deferred = Path(inner.ray, inner_weight, inner.stone, inner.bounces);
        outer_weight *= outer_share;
    } else if random() >= outer_share {
        trace.path = inner;
        return false;
    }
    trace.path = Path(outer_ray, outer_weight, OUTSIDE, 0u);
    return true;
}

fn enter_gem(trace: ptr<function, Trace>, part: u32, point: vec3f, normal: vec3f) {
    let gem = gem_of(part);
    let boundary = meet_boundary(gem, trace.wavelength, trace.path.ray.direction, normal, false);
    let inner = Path(Ray(point, boundary.refracted), trace.path.weight, i32(part), 0u);
    split(trace, Ray(point, boundary.reflected), boundary.reflectance, inner);
    trace.history.has_dispersed |= gem.dispersion > 0.0;
}

// Takes the path through a stone to a facet, `travel` radii on. Returns whether it has left the stone there.
fn reach_facet(trace: ptr<function, Trace>, gem: Gem, travel: f32, point: vec3f, normal: vec3f) -> bool {
    let boundary = meet_boundary(gem, trace.wavelength, trace.path.ray.direction, normal, true);
    trace.path.ray = Ray(point, boundary.reflected);
    trace.path.weight *= transmittance(gem, travel);
    trace.path.bounces++;
    if boundary.reflectance >= 1.0 {
        return false;
    }
    let inner = trace.path;
    let has_left = split(trace, Ray(point, boundary.refracted), 1.0 - boundary.reflectance, inner);
    if has_left {
        trace.way_back = inner;
    }
    return has_left;
}

// Follows the path through a convex stone by its planes, until it has left or has had its bounces.
fn cross_convex_stone(trace: ptr<function, Trace>, solid: Solid, gem: Gem) {
    while trace.path.bounces < max_bounces() {
        let ray = trace.path.ray;
        let point = vec4f(ray.origin, 1.0) * solid.shape_from_piece;
        let direction = solid.radius * (vec4f(ray.direction, 0.0) * solid.shape_from_piece);
        let plane = find_exit(solid.exits, point, direction);
        let travel = clamp((plane.w - dot(point, plane.xyz)) / max(dot(direction, plane.xyz), 1e-6), 0.0, 2.0);
        let normal = normalize((solid.shape_from_piece * plane.xyz).xyz);
        if reach_facet(trace, gem, travel, ray.origin + travel * solid.radius * ray.direction, normal) {
            return;
        }
    }
}

// The path has left a stone where an opaque part lies against it, and so is mirrored back in. Only light that is
// nearly head-on gets that far, so the part's head-on colour serves.
fn turn_back(trace: ptr<function, Trace>, part: u32, way_back: Path) {
    trace.path = Path(way_back.ray, trace.path.weight * color_of(part), way_back.stone, way_back.bounces);
    if all(trace.deferred.ray.origin == way_back.ray.origin) {
        trace.path.weight += trace.deferred.weight;
        trace.deferred.weight = vec3f();
    }
}

fn scatter_off_opaque(trace: ptr<function, Trace>, part: u32, hit: MeshHit, point: vec3f, outward: vec3f, random_pair: vec2f) {
    let incident = trace.path.ray.direction;
    let facing = faceForward(outward, incident, outward);
    let opaque = opaque_at(part, hit);
    if !happens(opaque.opacity) {
        // It starts a little way on, so that it does not meet the same triangle again.
        trace.path.ray.origin = point + 2e-4 * incident;
        return;
    }
    let bounce = bounce_off(opaque, incident, facing, random_pair);
    trace.path.ray = Ray(point, bounce.direction);
    trace.path.weight *= bounce.weight;
    trace.history.is_diffused |= bounce.is_diffuse;
}

// Carries the path to what its ray has met, and through whatever happens to it there.
fn interact(trace: ptr<function, Trace>, hit: MeshHit, random_pair: vec2f) {
    let path = trace.path;
    let way_back = trace.way_back;
    trace.way_back.stone = OUTSIDE;
    if hit.triangle < 0 {
        trace.light += light_along(path.ray, path.weight, trace.history);
        trace.path.weight = vec3f();
        return;
    }
    let part = part_of(u32(hit.triangle));
    let point = path.ray.origin + hit.travel * path.ray.direction;
    let normal = face_normal(hit.triangle);
    if path.stone != OUTSIDE {
        reach_facet(trace, gem_of(part), max(hit.travel, 0.0) / solid_of(part).radius, point, normal);
    } else if kind_of(part) == GEM {
        enter_gem(trace, part, point, normal);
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
        if trace.path.bounces < max_bounces() {
            return true;
        }
        trace.light += residual_light_of(trace.path);
        trace.path.weight = vec3f();
    }
    return false;
}

struct Traced {
    light: vec3f,
    history: History,
}

// `first_pair` chooses the first bounce, which shows most, and so deserves evenly spread numbers.
fn trace_piece(ray: Ray, first_hit: MeshHit, wavelength: f32, first_pair: vec2f) -> Traced {
    let none = Path(ray, vec3f(), OUTSIDE, 0u);
    var trace = Trace(wavelength, Path(ray, vec3f(1.0), OUTSIDE, 0u), none, none, vec3f(), History(false, false));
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
    return Traced(trace.light + residual_light_of(trace.path) + residual_light_of(trace.deferred), trace.history);
}
