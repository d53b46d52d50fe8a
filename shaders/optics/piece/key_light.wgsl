// The key light, for the effects of a stone that is traced in full.

fn key_light() -> KeyLight {
    return KeyLight(surroundings.to_key, surroundings.key_power, surroundings.even_light);
}
