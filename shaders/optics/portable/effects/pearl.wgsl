// A pearl's nacre: hundreds of thin, clear layers. The top ones mirror sharply, the deeper ones ever more softly, and
// what passes them all wanders through the pearl and comes out anywhere.

// The colours of four ways back from the nacre. Together they are at most the pearl's own colour, or its lustre's.
struct Nacre {
    lustre: vec3f,
    bloom: vec3f,
    matt: vec3f,
    // It is lit by the sky's mean, whichever way it faces.
    inner: vec3f,
}

// How widely the lustre and the bloom spread what they mirror, in radians.
fn nacre_spreads() -> vec2f {
    return vec2f(0.05, 0.36);
}

// `cos_inside` is between the refracted ray and the normal.
fn nacre_at(gem: Gem, effects: Effects, place: vec3f, cos_inside: f32) -> Nacre {
    let color = gem_color(gem.absorption);
    let thickness = 1.0 + 0.035 * swirl(3.5 * place, effects.seed).x;
    let film = film_color(1010.0 * thickness * cos_inside);
    // The overtones are the same in every pearl, but a pale body drowns them.
    let contrast = effects.overtone * mix(1.0, 0.17, strongest_channel(color));
    let mirror = sqrt(color) * mix(vec3f(1.0), film, contrast);
    return Nacre(0.27 * mirror, 0.31 * mirror, 0.14 * color, 0.28 * color);
}
