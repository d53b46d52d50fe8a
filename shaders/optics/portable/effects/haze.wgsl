// Haze: particles that scatter light inside the stone.

// The cosine of a turn, drawn from Henyey and Greenstein's phase function (1941) by a number from 0 to 1.
fn haze_cosine(forward: f32, pick: f32) -> f32 {
    if abs(forward) < 0.01 {
        return 1.0 - 2.0 * pick;
    }
    let ratio = (1.0 - forward * forward) / (1.0 + forward - 2.0 * forward * pick);
    return clamp((1.0 + forward * forward - ratio * ratio) / (2.0 * forward), -1.0, 1.0);
}

// For a tracer that does not follow scattered light: what the haze shines with at a place. It is the sky's mean,
// brighter on the lamp's side, less what the stone absorbs on the way out. A stone that shows the lamp a greater
// `breadth` catches more of its light.
fn haze_light(key: KeyLight, breadth: f32, absorption: vec3f, place: vec3f) -> vec3f {
    const MEAN_WAY_OUT = 1.4;
    let sky = key.even + breadth * key.power * (1.0 + 0.7 * dot(place, key.toward)) / 12.566;
    return sky / (1.0 + (MEAN_WAY_OUT + 0.15 * absorption) * absorption);
}
