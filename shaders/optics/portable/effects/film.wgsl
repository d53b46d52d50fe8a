// What a thin film mirrors of red, green and blue, from 0 to 1, by the interference of two beams. `delay` is the
// difference of their paths, in nanometres. A channel spans many wavelengths, so the colours fade as the film thickens
// (Belcour and Barla 2017).
fn film_color(delay: f32) -> vec3f {
    let cycles = delay / vec3f(615.0, 540.0, 455.0);
    return 0.5 - 0.5 * cos(6.283185 * cycles) * exp(-0.03 * cycles * cycles);
}
