// The sky, as the paths of a piece see it. `src/optics/surroundings.rs` binds it.

// The blurred cube is too coarse for a path that is scattered no more than this.
const SHARP_SPREAD = 0.02;

struct Surroundings {
    // What light that is still in the piece when tracing stops is taken to meet.
    mean: vec3f,
    // As in `KeyLight`.
    to_key: vec3f,
    key_power: vec3f,
    even_light: vec3f,
}

@group(0) @binding(18) var<uniform> surroundings: Surroundings;
@group(0) @binding(19) var blurred_texture: texture_cube<f32>;

fn sky_along(path: Path) -> vec3f {
    let ray = path.ray;
    if faces_ground(ray.direction) {
        return ground_light_along(ray.origin, ray.direction);
    }
    if path.spread > SHARP_SPREAD {
        return look_up_level(blurred_texture, sampling.maps[1], ray.direction, log2(path.spread * sampling.maps[1].face_size));
    }
    return look_up(environment_texture, sampling.maps[0], ray.direction);
}
