// The light that comes out of jelly, in model space. The host supplies look_along(point, direction), which tells it
// that the next distances will be asked along another ray. It returns the stretch on which opaque shapes may lie.

struct JellyLight {
    through: vec3f,
    glow: vec3f,
    bubbles: vec3f,
    // How far the eye looks through jelly.
    thickness: f32,
}

// How far a ray from the surface runs in jelly. Its steps grow, and a secant places the end.
fn jelly_thickness(point: vec3f, direction: vec3f, blend: f32) -> f32 {
    var inside = vec2f(0.0);
    for (var i = 1; i <= 12; i++) {
        let travel = inside.x + max(-inside.y, 0.04 * f32(i));
        let gap = body_distance(point + travel * direction, blend, JELLY_SHAPES);
        if gap > 0.0 {
            return select(mix(inside.x, travel, inside.y / (inside.y - gap)), max(travel - gap, 0.0), i == 1);
        }
        inside = vec2f(travel, gap);
    }
    return inside.x;
}

// A cell of a grid may hold one bubble, and the ray visits the cells in turn. The grid moves with the face, and so
// with the shape that carries that.
fn bubble_light(p: CharacterParams, point: vec3f, direction: vec3f, reach: f32, to_light: vec3f, color: vec3f) -> vec3f {
    const LARGEST = 0.3;
    let cell_size = p.jelly_bubble_size / LARGEST;
    let origin = on_face(point) / cell_size;
    let along = normalize(on_face(point + direction) - on_face(point)) + 1e-6;
    let lit_side = normalize(on_face(point + to_light) - on_face(point));
    let far = reach / cell_size;
    var cell = floor(origin);
    var light = vec3f(0.0);
    for (var i = 0; i < 16; i++) {
        let numbers = scramble(cell, 0.0);
        let traits = fract(97.0 * numbers);
        let radius = LARGEST * (0.3 + 0.7 * traits.y * traits.y);
        let center = cell + radius + (1.0 - 2.0 * radius) * numbers - origin;
        let travel = dot(center, along);
        let aside = (travel * along - center) / radius;
        let miss = length(aside);
        if traits.x < p.jelly_bubbles && miss < 1.0 {
            // A bubble is a bright ring with a glint, and fades out where the surface would cut it.
            let ring = (0.08 + 0.6 * smoothstep(0.6, 0.95, miss)) * (1.0 - smoothstep(0.92, 1.0, miss));
            let glint = 1.0 - smoothstep(0.16, 0.26, distance(aside, 0.55 * (lit_side - along * dot(lit_side, along))));
            let is_clear = smoothstep(0.5, 2.0, min(travel, far - travel) / radius);
            light += (ring + glint) * is_clear * tinted_by(p, color, travel * cell_size);
        }
        let exits = (cell + step(vec3f(0.0), along) - origin) / along;
        let first_exit = min(exits.x, min(exits.y, exits.z));
        if first_exit > far {
            break;
        }
        cell += sign(along) * step(exits, vec3f(first_exit));
    }
    return light;
}

// What is left of white light after a length of jelly, by the Beer-Lambert law.
fn tinted_by(p: CharacterParams, color: vec3f, travel: f32) -> vec3f {
    return pow(clamp(color, vec3f(0.002), vec3f(1.0)), vec3f(max(travel, 0.0) / p.jelly_depth));
}

// A shader cannot see a game's scene, so the jelly looks out on a room that is bright toward the light and below.
fn room_behind(p: CharacterParams, outward: vec3f, facing: vec3f, to_light: vec3f) -> vec3f {
    let floor_light = smoothstep(-0.25, 0.75, outward.y);
    let lamp = smoothstep(-0.45, 0.6, -dot(facing, to_light));
    return p.jelly_backlight * (0.55 + 0.55 * floor_light + 0.7 * lamp);
}

fn jelly_light(p: CharacterParams, met: Touch, color: vec3f, to_light: vec3f) -> JellyLight {
    // How far behind the jelly other shapes still show through it.
    const BEHIND = 2.0;
    const START = 0.002;
    // Even a thin edge has some colour, or it would be lost against a white page.
    const SKIN_DEPTH = 0.35;
    let inward = refract(met.incident, met.normal, 1.0 / p.jelly_ior);
    let opaque_span = look_along(met.point, inward);
    let thickness = jelly_thickness(met.point, inward, p.blend);
    let far = clamp(opaque_span.y, START, thickness + BEHIND);
    let hit = march(met.point, inward, clamp(opaque_span.x, START, far), far, p.blend, OPAQUE_SHAPES, 0.0);
    let is_blocked = hit.travel >= 0.0;
    let end = met.point + select(thickness, hit.travel, is_blocked) * inward;
    let normal = body_normal(end, p.blend, select(JELLY_SHAPES, OPAQUE_SHAPES, is_blocked));

    var j: JellyLight;
    j.thickness = select(thickness, min(hit.travel, thickness), is_blocked);
    if is_blocked {
        let skin = body_skin(p, end, OPAQUE_SHAPES);
        let glint = smoothstep(0.9, 0.96, dot(reflect(inward, normal), to_light)) * (1.0 - skin.finish.x);
        let light = mix(0.6 + 0.5 * dot(normal, to_light), 1.7, skin.finish.w);
        j.through = p.tint * skin.color * light + p.ambient + 0.6 * glint;
    } else {
        let outward = inward + 2.0 * (p.jelly_ior - 1.0) * (inward - normal);
        j.through = room_behind(p, normalize(outward), met.normal, to_light);
    }
    // What is inside keeps more of its own colour, so that it can be told from the jelly.
    j.through *= tinted_by(p, color, select(j.thickness + SKIN_DEPTH * p.jelly_depth, 0.5 * j.thickness, is_blocked));
    j.glow = p.jelly_glow * color * (1.0 - exp(-2.0 * j.thickness * j.thickness / (p.jelly_depth * p.jelly_depth)));
    j.bubbles = 0.6 * p.jelly_backlight * bubble_light(p, met.point, inward, j.thickness, to_light, color);
    return j;
}
