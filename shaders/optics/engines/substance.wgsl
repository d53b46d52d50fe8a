// What `quick_substance.wgsl` asks of an engine. The export supplies saved_key_light(), and the engine supplies
// world_from_editor(direction).

fn tallied(cause: u32, radiance: vec3f) -> vec3f {
    return radiance;
}

fn key_light(toward: vec3f, color: vec3f) -> KeyLight {
    var key = saved_key_light();
    key.toward = world_from_editor(key.toward);
    if USES_SCENE_PROBE {
        // Each corner of the smallest mip blends three faces, so these four give the mean of all six.
        let upper = environment_coarse(vec3f(1.0, 1.0, 1.0), 1.0) + environment_coarse(vec3f(-1.0, 1.0, -1.0), 1.0);
        let mean = 0.25 * (upper + environment_coarse(vec3f(1.0, -1.0, -1.0), 1.0) + environment_coarse(vec3f(-1.0, -1.0, 1.0), 1.0));
        let scale = mean / max(sky_mean(key), vec3f(1e-6));
        key = KeyLight(key.toward, scale * key.power, scale * key.even);
    }
    if USES_SCENE_LIGHT {
        // Engines scale a light so that a white card which faces it shows its colour.
        key = KeyLight(toward, 3.141593 * color, key.even);
    }
    return key;
}
