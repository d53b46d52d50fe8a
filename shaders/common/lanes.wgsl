// Which pixel and which sample an invocation takes, and where it leaves the result.
//
// A small picture, or the last grainy parts of a large one, cannot keep a GPU busy with one sample a pixel. A dispatch
// then takes several, each in a lane of its own. They go to a scratch copy of the film, and `merge_lanes` adds them in order.

// The column and row of each workgroup that still takes samples, 256 to a row.
@group(0) @binding(43) var listed_groups: texture_2d<f32>;

struct Work {
    // It lies outside the tile for an invocation that has nothing to do.
    pixel: vec2u,
    lane: u32,
    // In the film, or in its scratch copy.
    slot: u32,
}

fn film_slot(pixel: vec2u) -> u32 {
    return pixel.y * frame.tile_size.x + pixel.x;
}

// The lanes of one workgroup follow each other, since their rays meet the same triangles.
fn work_of(id: vec2u, dispatched: vec2u, lane_count: u32) -> Work {
    if sampling.is_listed == 0u {
        let pixel = place_in_sweep(id, dispatched);
        return Work(pixel, 0u, film_slot(pixel));
    }
    let order = dot(id / GROUP_SIDE, vec2u(1u, dispatched.x));
    let number = sampling.group_range.x + order / lane_count;
    let listed = min(number, sampling.group_range.y - 1u);
    let within = id % GROUP_SIDE;
    let group = vec2u(textureLoad(listed_groups, vec2u(listed % 256u, listed / 256u), 0).xy);
    let pixel = select(frame.tile_size, group * GROUP_SIDE + within, number == listed);
    let in_scratch = (order * GROUP_SIDE + within.y) * GROUP_SIDE + within.x;
    return Work(pixel, order % lane_count, select(film_slot(pixel), in_scratch, sampling.lane_count > 1u));
}

// Both ways of adding samples go through this, so they give the same picture.
fn running_mean(mean: vec4f, value: vec4f, weight: f32) -> vec4f {
    return select(fma(value - mean, vec4f(weight), mean), value, weight == 1.0);
}
