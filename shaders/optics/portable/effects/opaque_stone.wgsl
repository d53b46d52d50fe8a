// An opaque stone: a matt body in the gem's colour, under its polish.

fn body_color(gem: Gem, effects: Effects, place: vec3f) -> vec3f {
    var color = gem_color(gem.absorption);
    if USES_ZONING {
        color = mix(color, min(effects.zone_color, vec3f(1.0)), effects.zoning * zone_share_along(effects, Stretch(place, vec3f(0.0), 0.0), 0.0));
    }
    if effects.veins > 0.0 {
        let marbled = marbling(4.0 * place, effects.seed);
        let vein_color = min(effects.vein_color, vec3f(1.0));
        // The body is clouded, and a web of the host rock runs through it, thick in places and missing in others.
        color = pow(color, vec3f(1.0 + 0.6 * sqrt(effects.veins) * marbled.x));
        let web = grain_at(3.2 * place + 0.4 * marbled, effects.seed).inset;
        let thickness = 0.16 * (effects.veins - 0.45 + 0.9 * marbled.z + 0.3 * swirl(2.0 * place, effects.seed).y);
        color = mix(color, vein_color, smoothstep(-0.025, 0.02, thickness - web));
        color = mix(color, vein_color, 0.35 * effects.veins * smoothstep(0.15, 0.7, marbled.y));
    }
    if USES_INCLUSIONS {
        // Specks that the polish has cut through. They gather in drifts.
        let drift = swirl(4.5 * place.zxy, effects.seed).x;
        let speck = grain_at(30.0 * place + 0.3 * swirl(90.0 * place, effects.seed), effects.seed);
        let is_there = step(speck.traits.x, effects.specks * (0.04 + 0.5 * smoothstep(0.1, 0.8, drift)));
        color = mix(color, min(effects.inclusion_color, vec3f(1.0)), is_there * smoothstep(0.0, 0.12, speck.inset - 0.35 * speck.traits.y));
    }
    return color;
}
