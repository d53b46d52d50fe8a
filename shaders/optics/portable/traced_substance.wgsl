// A path's way through a stone with effects, in `piece_tracer.wgsl`.
//
// The host supplies effects_of(part), key_light() in the piece's space, and tallied(cause, light).

// Russian roulette starts below this weight, since a dark stone would otherwise be crossed for nothing.
const LEAST_WEIGHT = 0.1;
// Haze forgets which way light came from, so a path that it has scattered may see the sky blurred by this many radians.
const HAZE_SPREAD = 0.5;

fn stretch_in(solid: Solid, ray: Ray, reach: f32) -> Stretch {
    return Stretch(vec4f(ray.origin, 1.0) * solid.shape_from_piece, turned_into(solid, ray.direction), reach);
}

fn turned_into(solid: Solid, direction: vec3f) -> vec3f {
    return solid.radius * (vec4f(direction, 0.0) * solid.shape_from_piece);
}

// The cause stays that of the first effect that the path has met.
fn caused(path: Path, cause: u32) -> u32 {
    return select(path.cause, cause, path.cause <= BY_TRANSMISSION);
}

// As `split`, for two paths that have weights of their own. The inner one may have been sent out again.
fn fork(trace: ptr<function, Trace>, outer: Path, inner: Path) -> bool {
    let strengths = vec2f(strongest_channel(outer.weight), strongest_channel(inner.weight));
    if strengths.x > 0.0 && strengths.y > 0.25 * WORTH_SPLITTING && strongest_channel(trace.deferred.weight) == 0.0 {
        trace.deferred = inner;
        trace.path = outer;
        return true;
    }
    let outer_share = strengths.x / max(strengths.x + strengths.y, 1e-20);
    let goes_out = random() < outer_share;
    trace.path = inner;
    if goes_out {
        trace.path = outer;
    }
    trace.path.weight /= select(1.0 - outer_share, outer_share, goes_out);
    return goes_out;
}

struct Sides {
    reflected: Path,
    refracted: Path,
}

// Both ways on from the stone's surface, at which the path stands.
fn part_at_surface(gem: Gem, effects: Effects, wavelength: f32, path: Path, normal: vec3f) -> Sides {
    let is_inside = path.stone != OUTSIDE;
    var facet = normal;
    if USES_FROST {
        // The microfacet is drawn from the side that the light comes from.
        let side = select(1.0, -1.0, is_inside);
        let axes = tangent_frame(side * normal);
        facet = side * (axes * visible_normal(-path.ray.direction * axes, vec2f(max(frost_alpha(effects), 1e-5)), vec2f(random(), random())));
    }
    let boundary = meet_boundary(gem, wavelength, path.ray.direction, facet, is_inside);
    var sides = Sides(path, path);
    sides.reflected.ray.direction = boundary.reflected;
    sides.reflected.weight *= boundary.reflectance;
    sides.refracted.ray.direction = boundary.refracted;
    sides.refracted.weight *= 1.0 - boundary.reflectance;
    if USES_FROST {
        let alpha = frost_alpha(effects);
        let back = select(normal, -normal, is_inside);
        sides.reflected.weight *= smith_g1(dot(boundary.reflected, back), alpha);
        sides.refracted.weight *= smith_g1(-dot(boundary.refracted, back), alpha);
        sides.reflected.spread = max(path.spread, 0.8 * alpha);
        sides.refracted.spread = max(path.spread, 0.4 * alpha);
    }
    return sides;
}

// Sends a path out again, round `axis` or else as a matt surface does.
fn sent_back(path: Path, cause: u32, normal: vec3f, axis: vec3f, spread: f32) -> Path {
    let numbers = vec2f(random(), random());
    var direction = tangent_frame(normal) * vec3f(on_disc(numbers), sqrt(1.0 - numbers.x));
    if spread < 1.0 {
        direction = normalize(axis + spread * sqrt(-log(1.0 - numbers.x)) * (tangent_frame(axis) * vec3f(on_circle(numbers.y), 0.0)));
        direction -= 2.0 * min(dot(direction, normal), 0.0) * normal;
    }
    return Path(Ray(path.ray.origin, direction), path.weight, OUTSIDE, 0u, max(path.spread, min(0.5 * spread, DIFFUSE_SPREAD)), caused(path, cause), false);
}

// `normal` is on the side that the ray comes from.
fn enter_substance(trace: ptr<function, Trace>, part: u32, point: vec3f, normal: vec3f) {
    let gem = gem_of(part);
    let effects = effects_of(part);
    let solid = solid_of(part);
    let incident = trace.path.ray.direction;
    trace.path.ray.origin = point;
    let sides = part_at_surface(gem, effects, trace.wavelength, trace.path, normal);
    var outer = sides.reflected;
    var inner = sides.refracted;
    inner.stone = i32(part);
    inner.bounces = 0u;
    inner.cause = caused(inner, BY_TRANSMISSION);
    if USES_FROST {
        outer.cause = select(outer.cause, BY_FROST, outer.cause == BY_REFLECTION);
    }
    let view = stretch_in(solid, inner.ray, 1.0);
    if USES_LAYERS {
        let key = key_light();
        let key_in_stone = KeyLight(turned_into(solid, key.toward), key.power, key.even);
        let layers = lit_layers(gem, effects, key_in_stone, view, turned_into(solid, normal), inner.weight);
        trace.light += layers.light;
        inner.weight *= layers.through;
    }
    if USES_PEARL {
        if happens(effects.pearl) {
            let nacre = nacre_at(gem, effects, view.start, -dot(inner.ray.direction, normal));
            let key = key_light();
            trace.light += tallied(BY_PEARL, inner.weight * nacre.inner * (key.even + key.power / (4.0 * PI)));
            // One of the three other ways is picked, as often as it carries the light.
            let ways = mat3x3f(nacre.lustre, nacre.bloom, nacre.matt);
            let shares = vec3f(1.0) * ways + 1e-9;
            let pick = random() * (shares.x + shares.y + shares.z);
            let way = u32(pick > shares.x) + u32(pick > shares.x + shares.y);
            inner.weight *= ways[way] * (shares.x + shares.y + shares.z) / shares[way];
            inner = sent_back(inner, BY_PEARL, normal, reflect(incident, normal), vec3f(nacre_spreads(), 1.0)[way]);
        }
    }
    if USES_OPAQUE {
        if inner.stone != OUTSIDE && happens(effects.opaque) {
            inner.weight *= body_color(gem, effects, view.start);
            inner = sent_back(inner, BY_OPAQUE, normal, normal, 1.0);
        }
    }
    fork(trace, outer, inner);
    trace.has_dispersed |= gem.dispersion > 0.0;
}

// Takes the path toward a wall that lies `reach` radii on, as far as haze and flaws let it. Returns whether it has left.
fn cross_substance(trace: ptr<function, Trace>, solid: Solid, reach: f32, normal: vec3f) -> bool {
    var path = trace.path;
    let gem = gem_of(u32(path.stone));
    let effects = effects_of(u32(path.stone));
    var stretch = stretch_in(solid, path.ray, reach);
    var turned = path;
    if USES_HAZE {
        let free_path = -log(1.0 - random()) / max(effects.haze, 1e-9);
        if effects.haze > 0.0 && free_path < reach {
            stretch.reach = free_path;
            turned.ray.direction = tangent_frame(path.ray.direction) * on_sphere(haze_cosine(effects.haze_forward, random()), random()).xzy;
            turned.spread = max(path.spread, HAZE_SPREAD * (1.0 - effects.haze_forward * effects.haze_forward));
            turned.cause = caused(path, BY_HAZE);
        }
    }
    if USES_SHEETS {
        let whole = stretch;
        for (var number = 0.0; number < sheet_count(); number += 1.0) {
            let flaw = flaw_on_sheet(gem, effects, whole, number, 0.0);
            trace.light += tallied(flaw.cause, path.weight * transmittance(gem, clamp(flaw.travel, 0.0, 2.0)) * flaw.glow);
            if flaw.travel < stretch.reach && happens(flaw.chance) {
                stretch.reach = flaw.travel;
                let mirror = normalize((solid.shape_from_piece * flaw.normal).xyz);
                let blur = 0.5 * flaw.spread * on_sphere(2.0 * random() - 1.0, random());
                turned.ray.direction = normalize(reflect(path.ray.direction, mirror) + blur);
                turned.weight = path.weight * flaw.color;
                turned.spread = max(path.spread, 0.6 * flaw.spread);
                turned.cause = caused(path, flaw.cause);
            }
        }
    }
    let absorption = absorption_along(gem, effects, stretch, random());
    if USES_GLOW {
        trace.light += tallied(BY_GLOW, path.weight * glow_along(effects, absorption, stretch));
    }
    turned.ray.origin += stretch.reach * solid.radius * path.ray.direction;
    turned.weight = surviving_weight(turned.weight * exp(-stretch.reach * absorption), LEAST_WEIGHT);
    turned.bounces = select(max_bounces(), path.bounces + 1u, strongest_channel(turned.weight) > 0.0);
    trace.path = turned;
    if stretch.reach < reach {
        return false;
    }
    var sides = part_at_surface(gem, effects, trace.wavelength, turned, normal);
    sides.refracted.stone = OUTSIDE;
    let has_left = fork(trace, sides.refracted, sides.reflected);
    if has_left {
        trace.way_back = sides.reflected;
    }
    return has_left;
}
