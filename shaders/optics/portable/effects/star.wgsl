// A star or a cat's eye. Fine, level needles scatter light into the cone where in · t = out · t, for a needle along t.
// On a dome each set of needles so shows one band of light.

fn star_layer(gem: Gem, effects: Effects, lit: Underlit) -> Layer {
    const BAND_WIDTH = 0.013;
    // The share of the light that the needles take from what goes deeper.
    const SILK = 0.25;
    // Under a dome's lens the true star would slide away from the lamp, and be off the stone in most poses. So the needles
    // lean toward the lamp, which keeps the star between the top of the dome and the highlight.
    let lean = (0.3 + 0.7 * gem.ior) / gem.ior * lit.outer_halfway;
    let halfway = normalize(lit.to_lamp - lit.view.direction) - lean;
    let off_center = length(halfway.xz);
    // One set has all the needles, so a cat's eye is wider than a star's ray, and runs from rim to rim.
    let alone = select(0.0, 1.0, effects.star_bands < 1.5);
    let width = BAND_WIDTH * (1.0 + 0.5 * alone) * (0.7 - 0.35 * smoothstep(0.0, 0.5, off_center));
    var bands = 0.0;
    for (var number = 0.0; number < effects.star_bands; number += 1.0) {
        let angle = 3.141593 * number / effects.star_bands;
        let needle = vec3f(sin(angle), 0.0, cos(angle));
        // The needles grow in bundles, which streak the band.
        let across = dot(lit.view.start, vec3f(needle.z, 0.0, -needle.x));
        let silk = 1.0 + 0.04 * sin(97.0 * across + 3.0 * sin(41.0 * across)) + 0.03 * sin(263.0 * across + 4.0 * sin(59.0 * across));
        let offset = dot(halfway, needle) / width;
        bands += silk * (exp(-offset * offset) + (0.2 + 0.25 * alone) / (1.0 + 0.07 * offset * offset));
    }
    let taper = exp(-off_center * off_center / mix(0.09, 0.5, alone));
    let taken = SILK * effects.star;
    // Light that is scattered off the bands has gone deeper first, so it is more deeply coloured.
    let veil = min(effects.star_color * effects.star_color, vec3f(1.0));
    return Layer(0.04 * taken * veil * lit.even + 0.3 * effects.star * effects.star_color * bands * taper * lit.power, 1.0 - taken);
}
