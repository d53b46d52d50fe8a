// Photons carry the sky's light themselves, so no lamp lights the effects that they pass.

fn key_light() -> KeyLight {
    return KeyLight(vec3f(0.0, 1.0, 0.0), vec3f(), vec3f());
}
