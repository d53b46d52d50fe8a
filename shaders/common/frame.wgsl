// What every pass knows of the picture: the lens, the tile and the ground. `src/render/uniforms.rs` mirrors it.
// The host declares `frame`.

const ORTHOGRAPHIC = 1u;
const PANORAMIC = 2u;

struct Lens {
    eye: vec3f,
    projection: u32,
    right: vec3f,
    // Half the picture's height: at distance 1 in perspective, and at any distance without.
    half_height: f32,
    up: vec3f,
    aperture_radius: f32,
    forward: vec3f,
    focus_distance: f32,
}

struct Ground {
    color: vec3f,
    // 0 where no floor is drawn.
    radius: f32,
    shadow_color: vec3f,
    shadow_opacity: f32,
    shadow_center: vec2f,
    // The shadow image's u axis on the ground, over its width.
    shadow_axis: vec2f,
    height: f32,
    // The rest is of a lit ground.
    caustic_gain: f32,
    gloss: f32,
    roughness: f32,
    // Its radiance far from the subject.
    open_light: vec3f,
    is_catcher: u32,
    falloff: f32,
}

struct Frame {
    lens: Lens,
    ground: Ground,
    image_size: vec2u,
    tile_origin: vec2u,
    tile_size: vec2u,
}

// `position` is in pixels of the whole image.
fn ray_through(position: vec2f) -> Ray {
    let lens = frame.lens;
    let size = vec2f(frame.image_size);
    if lens.projection == PANORAMIC {
        let angles = (position / size - vec2f(0.5, 0.0)) * vec2f(2.0 * PI, PI);
        return Ray(lens.eye, vec3f(sin(angles.y) * cos(angles.x), cos(angles.y), sin(angles.y) * sin(angles.x)));
    }
    let place = (2.0 * position - size) / size.y * lens.half_height;
    let offset = place.x * lens.right - place.y * lens.up;
    if lens.projection == ORTHOGRAPHIC {
        return Ray(lens.eye + offset, lens.forward);
    }
    return Ray(lens.eye, normalize(lens.forward + offset));
}

// A thin lens: rays from all over the aperture meet where the pinhole's ray crosses the plane of focus.
fn through_aperture(pinhole: Ray, on_disc: vec2f) -> Ray {
    let lens = frame.lens;
    let to_focus = pinhole.direction * lens.focus_distance / max(dot(pinhole.direction, lens.forward), 1e-6);
    let offset = lens.aperture_radius * (on_disc.x * lens.right + on_disc.y * lens.up);
    if lens.aperture_radius == 0.0 {
        return pinhole;
    }
    return Ray(pinhole.origin + offset, normalize(to_focus - offset));
}
