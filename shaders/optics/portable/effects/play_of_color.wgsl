// Opal's play of colour. Its grains are lattices of silica spheres, and each mirrors the one wavelength that Bragg's
// law gives: λ = 2 n d cos θ.

// A pure colour, whose strongest channel is near 1. It fades to black past both ends of the spectrum.
fn spectral_color(wavelength: f32) -> vec3f {
    let offsets = (wavelength - vec3f(618.0, 532.0, 455.0)) / vec3f(52.0, 46.0, 44.0);
    let violet = (wavelength - 420.0) / 24.0;
    return exp(-offsets * offsets) + vec3f(0.3 * exp(-violet * violet), 0.0, 0.0);
}

// The lattice has three sets of planes at right angles. This is the normal of the set that faces `halfway` best.
fn lattice_normal(traits: vec3f, halfway: vec3f) -> vec3f {
    let first = any_direction(traits.xy);
    let second = normalize(cross(first, traits.zxy - 0.5));
    let axes = mat3x3f(first, second, cross(first, second));
    let facing = halfway * axes;
    let best = step(vec3f(max(abs(facing.x), max(abs(facing.y), abs(facing.z)))), abs(facing));
    return normalize(axes * (best * sign(facing)));
}

fn opal_layer(gem: Gem, effects: Effects, lit: Underlit) -> Layer {
    const DEPTHS = 3;
    // How far a lattice may face away and still flash, as 1 - cos.
    const FLASH_WIDTH = 0.05;
    let halfway = normalize(lit.to_lamp - lit.view.direction);
    var layer = Layer(vec3f(0.0), 1.0);
    for (var level = 0; level < DEPTHS; level++) {
        let depth = min(0.04 + 0.11 * f32(level), lit.view.reach);
        // Deeper grains are smaller, and all are drawn out one way, as the gel that they grew in was.
        let place = (lit.view.start + depth * lit.view.direction) * vec3f(0.8, 1.0, 1.15) * (1.0 + 0.45 * f32(level)) / effects.play_size;
        let ragged = swirl(3.1 * place, effects.seed);
        let rough = swirl(11.0 * place.yzx + ragged, effects.seed);
        let grain = grain_at(place + 0.2 * ragged + 0.07 * rough, effects.seed + f32(level));
        // A lattice is a little bent, so a flash sweeps across its grain and changes colour on the way.
        let normal = normalize(lattice_normal(grain.traits, halfway) + 0.16 * ragged + 0.06 * rough);
        let flash = exp((dot(normal, halfway) - 1.0) / FLASH_WIDTH);
        let longest = mix(510.0, mix(570.0, 760.0, effects.play_warmth), fract(13.0 * grain.traits.z));
        // Away from its flash a grain is lit from aside, which gives shorter waves. So it dies through green and blue.
        let color = spectral_color(longest * mix(1.0, dot(normal, -lit.view.direction), 0.6) * mix(0.76, 1.0, sqrt(flash)));
        // Twin planes in the lattice show as fine stripes.
        let stripes = 0.9 + 0.1 * sin(52.0 * dot(place, any_direction(grain.traits.zx)) + 2.0 * ragged.x);
        let cover = effects.play_of_color * mix(0.04, 1.0, sqrt(flash)) * stripes * smoothstep(0.0, 0.05 + 0.1 * f32(level), grain.inset + 0.02);
        // The body dims the deeper grains, though far less than it dims white light, since they are paler than it.
        let dimmed = exp(-0.5 * depth * gem.absorption);
        layer.light += layer.through * cover * color * dimmed * (0.85 * lit.even + 1.5 * flash * lit.power);
        layer.through *= 1.0 - 0.85 * cover;
    }
    return layer;
}
