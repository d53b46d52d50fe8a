// Light in a stone that is not convex, where what leaves may enter again. Every split is followed: the outer part at
// once, since it usually escapes, and the inner part from a small stack.
// The host supplies next_surface(ray, side), the sides FRONT and BACK, and light_along(point, direction, weight).

const MOST_WAITING = 4;

struct Surface {
    is_hit: bool,
    // Outward.
    normal: vec3f,
    travel: f32,
    // Whether it is known that what leaves here does not come back.
    is_outer: bool,
}

struct Branch {
    ray: Ray,
    weight: vec3f,
    bounces: i32,
}

fn is_worth_following(tracing: Tracing, inner: Branch) -> bool {
    return inner.bounces < tracing.max_bounces && any(inner.weight >= vec3f(faint()));
}

fn follow(tracing: Tracing, start: Ray, start_side: f32) -> Gathered {
    var total = Gathered(vec3f(0.0), 0.0);
    var waiting: array<Branch, MOST_WAITING>;
    var depth = 0;
    var branch = Branch(start, vec3f(1.0), 0);
    var side = start_side;
    // The weight that has neither left nor been absorbed. Counting it this way keeps energy however the loop ends.
    var unspent = vec3f(1.0);
    for (var step = 0; step < 3 * tracing.max_bounces + 8; step++) {
        let surface = next_surface(branch.ray, side);
        var escaping = branch;
        var escapes = !surface.is_hit;
        var goes_on = false;
        if surface.is_hit {
            let is_inside = side == BACK;
            let point = branch.ray.origin + surface.travel * branch.ray.direction;
            if is_inside {
                let kept = branch.weight * transmittance(tracing.gem, max(surface.travel, 0.0));
                unspent -= branch.weight - kept;
                branch.weight = kept;
                branch.bounces++;
                total.bounces += strongest_channel(kept);
            }
            let boundary = meet_boundary(tracing.gem, tracing.wavelength, branch.ray.direction, surface.normal, is_inside);
            let reflectance = boundary.reflectance;
            let mirrored = Branch(Ray(point, boundary.reflected), branch.weight * reflectance, branch.bounces);
            let crossed = Branch(Ray(point, boundary.refracted), branch.weight - mirrored.weight, branch.bounces);
            branch = mirrored;
            if is_inside && (surface.is_outer || reflectance >= 1.0) {
                escaping = crossed;
                escapes = reflectance < 1.0;
                goes_on = is_worth_following(tracing, branch);
            } else {
                var inner = crossed;
                if is_inside {
                    inner = mirrored;
                    branch = crossed;
                }
                if depth < MOST_WAITING && is_worth_following(tracing, inner) {
                    waiting[depth] = inner;
                    depth++;
                }
                side = FRONT;
                goes_on = any(branch.weight > vec3f(0.1 * faint()));
            }
        }
        if escapes {
            total.light += light_along(escaping.ray.origin, escaping.ray.direction, escaping.weight);
            unspent -= escaping.weight;
        }
        if !goes_on {
            if depth == 0 {
                break;
            }
            depth--;
            branch = waiting[depth];
            side = BACK;
        }
    }
    total.light += residual_light(tracing.gem, max(unspent, vec3f(0.0)));
    return total;
}

fn gather(tracing: Tracing, point: vec3f, direction: vec3f) -> Gathered {
    return follow(tracing, Ray(point, direction), BACK);
}

fn surface_reflection(tracing: Tracing, point: vec3f, direction: vec3f) -> vec3f {
    return follow(tracing, Ray(point, direction), FRONT).light;
}
