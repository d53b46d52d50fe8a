// The camera and the ground, for the viewer's passes. The export supplies saved_ground() and has_lit_ground(), and the
// page ground_map(uv).

var<private> frame: Frame;

// The columns of `lens` are the eye with its projection, right with half the picture's height, up, and forward.
fn set_frame(lens: mat4x4f, size: vec2f) {
    frame.lens = Lens(lens[0].xyz, u32(lens[0].w), lens[1].xyz, lens[1].w, lens[2].xyz, 0.0, lens[3].xyz, 1.0);
    frame.ground = saved_ground();
    frame.image_size = vec2u(size);
}

// How the subject changes the light on a lit ground. It fades as the floor does.
fn ground_change(place: vec2f) -> vec3f {
    return ground_map(0.5 + 0.5 * place / frame.ground.radius).rgb - 1.0;
}
