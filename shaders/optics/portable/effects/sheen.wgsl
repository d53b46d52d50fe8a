// The sheen of moonstone and labradorite: stacks of thin layers in the stone, which act as a rough, coloured mirror.

fn sheen_layer(effects: Effects, lit: Underlit) -> Layer {
    const DEPTH = 0.3;
    // The width of the cloud, as 1 - cos.
    const CLOUD_WIDTH = 0.011;
    let place = lit.view.start + min(DEPTH, 0.6 * lit.view.reach) * lit.view.direction;
    let billows = swirl(3.0 * place, effects.seed);
    // Real layers are level, and a cutter centres the cloud by them. Ours follow the surface, so that any pose has one.
    var normal = lit.normal + 0.07 * billows + 0.015 * swirl(place * vec3f(4.0, 9.0, 22.0), effects.seed);
    var color = effects.sheen_color;
    var cover = effects.sheen;
    if effects.sheen_patches > 0.0 {
        // Labradorite's layers differ in slope and in thickness between its long twin crystals, and so in colour.
        let slanted = vec3f(0.8 * place.x + 0.6 * place.z, place.y, 0.8 * place.z - 0.6 * place.x);
        let marbled = marbling(slanted * vec3f(1.2, 2.0, 4.5), effects.seed);
        let grain = grain_at(slanted * vec3f(0.9, 1.2, 3.4) + 0.25 * marbled, effects.seed);
        let streaks = swirl(slanted * vec3f(2.0, 4.0, 70.0), effects.seed).x;
        let level = vec3f(0.0, sign(lit.normal.y), 0.0);
        normal = mix(normal, 0.7 * lit.normal + 0.3 * level + 0.5 * (grain.traits - 0.5) + 0.2 * marbled, effects.sheen_patches);
        let shift = effects.sheen_patches * (1.3 * marbled.y + 0.8 * billows.x + 0.5 * grain.traits.z - 0.25);
        color = mix(mix(color, vec3f(0.05, 0.8, 0.55), smoothstep(0.15, 0.7, shift)), vec3f(0.9, 0.55, 0.06), smoothstep(0.7, 1.3, shift));
        cover *= mix(1.0, (0.36 + 0.12 * streaks + 0.25 * marbled.z) * smoothstep(0.0, 0.05, grain.inset + 0.018), effects.sheen_patches);
    }
    let away = (1.0 - dot(normalize(normal), normalize(lit.to_lamp - lit.view.direction))) / CLOUD_WIDTH;
    // The cloud has a pale heart and a wide, deeply coloured skirt.
    let cloud = 0.35 * mix(sqrt(color), color, effects.sheen_patches) * exp(-away) + 0.5 * color * exp(-0.22 * away);
    let taken = cover * mix(0.12, 0.7, exp(-0.15 * away));
    return Layer(taken * min(color, vec3f(1.0)) * lit.even + cover * cloud * lit.power, 1.0 - taken);
}
