// The quick tracer for a stone that is smooth, is a cluster, or has effects. It follows one path, and draws no random
// numbers: what a full tracer would scatter is looked up in a blurred environment, or lit by the key light.
//
// The host supplies what `quick.wgsl` asks for, and for the stone's own space mesh_from_world(vector),
// wall_in_world(normal) and table_center().

// What a matt surface that faces this way shines with.
fn matt_light(key: KeyLight, normal: vec3f) -> vec3f {
    return key.even + key.power * max(dot(normal, key.toward), 0.0) / 3.141593;
}

// `normal` points outward. Where the eye is inside the stone, it is zero and `place` is the eye.
fn substance_light(gem: Gem, effects: Effects, key: KeyLight, max_bounces: i32, place: vec3f, incident: vec3f, normal: vec3f, pixel_width: f32) -> QuickLight {
    let is_outside = dot(normal, normal);
    let boundary = meet_boundary(gem, reference_wavelength(), incident, normal, false);
    let reflectance = is_outside * boundary.reflectance;
    let direction = normalize(boundary.refracted);
    var result = QuickLight(vec3f(0.0), vec3f(0.0));
    var walk = Walk(place, direction, bend_on_entering(gem, direction, normal), vec3f(1.0 - reflectance), vec3f(0.0), vec3f(0.0), 0.0, 0.0);
    if USES_FROST {
        result.reflection = tallied(BY_FROST, reflectance * environment_soft(boundary.reflected, 3.0 * frost_alpha(effects)));
        walk.spread = 1.2 * frost_alpha(effects) * (1.0 - 1.0 / gem.ior);
    } else {
        result.reflection = reflectance * environment(boundary.reflected);
    }
    let view = stretch_in_stone(place, direction, 1.0);
    if USES_LAYERS {
        if is_outside > 0.5 {
            let layers = lit_layers(gem, effects, key_in_stone(key), view, normalize(mesh_from_world(normal)), walk.weight);
            result.transmission += layers.light;
            walk.weight *= layers.through;
        }
    }
    if USES_PEARL {
        let nacre = nacre_at(gem, effects, view.start, -dot(direction, normal));
        let spreads = nacre_spreads();
        let mirrored = nacre.lustre * environment_soft(boundary.reflected, spreads.x) + nacre.bloom * environment_soft(boundary.reflected + 0.4 * normal, spreads.y);
        result.transmission += tallied(BY_PEARL, effects.pearl * walk.weight * (mirrored + nacre.matt * matt_light(key, normal) + nacre.inner * sky_mean(key)));
        walk.weight *= 1.0 - effects.pearl;
    }
    if USES_OPAQUE {
        result.transmission += tallied(BY_OPAQUE, effects.opaque * walk.weight * body_color(gem, effects, view.start) * matt_light(key, normal));
        walk.weight *= 1.0 - effects.opaque;
    }
    if USES_GLOW {
        walk.glow_weight = walk.weight;
    }
    if USES_FROST {
        // One beam would show the inner facets sharply, so several go in side by side, each tilted its own way.
        const BEAMS = 8.0;
        for (var number = 0.0; number < BEAMS; number += 1.0) {
            var beam = walk;
            beam.beam = number / BEAMS;
            beam.direction = tilted(direction, 0.7 * frost_alpha(effects), beam.beam);
            beam.weight /= BEAMS;
            beam.glow_weight /= BEAMS;
            result.transmission += light_inside(gem, effects, key, min(max_bounces, 6), beam, pixel_width);
        }
    } else {
        if strongest_channel(walk.weight) > 0.0 {
            result.transmission += light_inside(gem, effects, key, max_bounces, walk, pixel_width);
        }
    }
    return result;
}
