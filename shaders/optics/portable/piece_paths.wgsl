// The paths of `piece_tracer.wgsl`, and how they go through stones.

// The kinds of part. `src/material/jewel/tables.rs` has the same numbers.
const OPAQUE = 0u;
const GEM = 1u;
const PEARL = 2u;
// The stone of a path that is in none.
const OUTSIDE = -1;

const WORTH_SPLITTING = 0.12;
// Light that has been scattered every way may see the sky blurred by this many radians.
const DIFFUSE_SPREAD = 0.3;

// Where a stone sits in the piece. Stones of one shape share their planes.
struct Solid {
    // The rows of the matrix from piece space to shape space.
    shape_from_piece: mat3x4f,
    radius: f32,
    // Its `candidate_bits` are 0 for a part that has no planes.
    exits: ExitTable,
    is_smooth: bool,
}

struct Path {
    ray: Ray,
    weight: vec3f,
    // The part that it is in, and its bounces there so far.
    stone: i32,
    bounces: u32,
    // How widely it has been scattered, in radians. It may see the sky that much blurred, which spares it noise.
    spread: f32,
    // The term that its light belongs to, in a stone with effects.
    cause: u32,
    // Whether it has met a faceted stone. Such light may have an environment of its own, and take less of the metal's colour.
    is_stone_light: bool,
}

struct Trace {
    wavelength: f32,
    path: Path,
    // The inner share of a split. It has no weight while there is none.
    deferred: Path,
    // While the path comes straight out of a stone, this is the reflection that stayed inside.
    way_back: Path,
    light: vec3f,
    // Until then, every wavelength would have gone the same way.
    has_dispersed: bool,
}

// Goes on with one of the two shares of a split, and returns whether it is the outer. `inner` has the weight of both.
fn split(trace: ptr<function, Trace>, outer_ray: Ray, outer_share: f32, inner: Path) -> bool {
    let inner_weight = inner.weight * (1.0 - outer_share);
    var outer = inner;
    if strongest_channel(inner_weight) > WORTH_SPLITTING && strongest_channel(trace.deferred.weight) == 0.0 {
        trace.deferred = inner;
        trace.deferred.weight = inner_weight;
        outer.weight *= outer_share;
    } else if random() >= outer_share {
        trace.path = inner;
        return false;
    }
    outer.ray = outer_ray;
    outer.stone = OUTSIDE;
    trace.path = outer;
    return true;
}

fn enter_gem(trace: ptr<function, Trace>, part: u32, point: vec3f, normal: vec3f) {
    let gem = gem_of(part);
    let boundary = meet_boundary(gem, trace.wavelength, trace.path.ray.direction, normal, false);
    let inner = Path(Ray(point, boundary.refracted), trace.path.weight, i32(part), 0u, trace.path.spread, trace.path.cause, trace.path.is_stone_light);
    split(trace, Ray(point, boundary.reflected), boundary.reflectance, inner);
    trace.has_dispersed |= gem.dispersion > 0.0;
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
        if USES_SUBSTANCE {
            if cross_substance(trace, solid, travel, normal) {
                return;
            }
        } else {
            if reach_facet(trace, gem, travel, ray.origin + travel * solid.radius * ray.direction, normal) {
                return;
            }
        }
    }
}

// The colour that a setting gives to a path.
fn tint_for(path: Path, color: vec3f) -> vec3f {
    var tint = color;
    if USES_METAL_TINT {
        // The grey is a little darker than the brightest channel, which in gold is 1 and would never fade.
        let grey = mix(color.g, strongest_channel(color), 0.5);
        tint = mix(vec3f(grey), color, select(1.0, metal_tint(), path.is_stone_light));
    }
    return tint;
}

// The path has left a stone where an opaque part lies against it, and so is mirrored back in. Only light that is
// nearly head-on gets that far, so the part's head-on colour serves.
fn turn_back(trace: ptr<function, Trace>, part: u32, way_back: Path) {
    let weight = after_metal(trace.path.weight, tint_for(trace.path, color_of(part)));
    trace.path = way_back;
    trace.path.weight = weight;
    if all(trace.deferred.ray.origin == way_back.ray.origin) {
        trace.path.weight += trace.deferred.weight;
        trace.deferred.weight = vec3f();
    }
}

fn meet_stone_surface(trace: ptr<function, Trace>, part: u32, hit: MeshHit, point: vec3f, flat_normal: vec3f) {
    let solid = solid_of(part);
    let travel = max(hit.travel, 0.0) / solid.radius;
    trace.path.is_stone_light |= !solid.is_smooth && kind_of(part) == GEM;
    var normal = flat_normal;
    if USES_SMOOTH {
        normal = select(flat_normal, smooth_normal(hit), solid.is_smooth || kind_of(part) == PEARL);
    }
    if USES_SUBSTANCE {
        if trace.path.stone == OUTSIDE {
            enter_substance(trace, part, point, normal * -sign(dot(flat_normal, trace.path.ray.direction)));
        } else {
            cross_substance(trace, solid, travel, normal);
        }
    } else {
        if trace.path.stone == OUTSIDE {
            enter_gem(trace, part, point, normal);
        } else {
            reach_facet(trace, gem_of(part), travel, point, normal);
        }
    }
}
