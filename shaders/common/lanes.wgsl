// Which pixel and which sample an invocation takes, and how the samples of one pixel are added up.
//
// Neighbouring invocations take different samples of the same pixel, each in a lane. Their paths are then nearly the
// same, so few of them wait for the others, and even a small picture keeps a GPU busy. The sweep is over a grid that has
// a block of invocations for each pixel.

// The column and row of each group of 8 × 8 pixels that still takes samples, 256 to a row.
@group(0) @binding(43) var listed_groups: texture_2d<f32>;

var<workgroup> lane_values: array<vec4f, GROUP_SIDE * GROUP_SIDE>;

struct Work {
    pixel: vec2u,
    lane: u32,
    // The invocation's place in its workgroup, and its pixel's place in the film.
    thread: u32,
    slot: u32,
    takes_sample: bool,
    // The first lane of each pixel writes the film.
    writes_film: bool,
}

// As `place_in_sweep`, over the groups in the list. Each of those is a block of workgroups.
fn place_in_list(id: vec2u, dispatched: vec2u) -> vec2u {
    let number = sampling.group_range.x + dot(id / GROUP_SIDE, vec2u(1u, dispatched.x));
    let entry = number % sampling.listed_count;
    let part = number / sampling.listed_count;
    let listed = vec2u(textureLoad(listed_groups, vec2u(entry % 256u, entry / 256u), 0).xy);
    let block = sampling.lane_block;
    let group = listed * block + vec2u(part % block.x, part / block.x);
    return select(frame.tile_size * block, group * GROUP_SIDE + id % GROUP_SIDE, number < sampling.group_range.y);
}

fn work_of(id: vec2u, dispatched: vec2u) -> Work {
    var place: vec2u;
    if sampling.listed_count == 0u {
        place = place_in_sweep(id, dispatched);
    } else {
        place = place_in_list(id, dispatched);
    }
    let pixel = place / sampling.lane_block;
    let thread = dot(id % GROUP_SIDE, vec2u(1u, GROUP_SIDE));
    let lane = thread % (sampling.lane_block.x * sampling.lane_block.y);
    let is_inside = all(pixel < frame.tile_size);
    let slot = select(0u, pixel.y * frame.tile_size.x + pixel.x, is_inside);
    return Work(pixel, lane, thread, slot, is_inside && lane < sampling.lane_count, is_inside && lane == 0u);
}

fn with_lane(mean: vec4f, value: vec4f, lane: u32) -> vec4f {
    let weight = sampling.lanes[lane].weight;
    return select(fma(value - mean, vec4f(weight), mean), value, weight == 1.0);
}

// For the invocation that writes the film: a running mean, once the `value` of each lane is in it. They are added in
// order, so the picture is the same for any number of lanes. Every invocation must call this.
fn with_lanes(work: Work, mean: vec4f, value: vec4f) -> vec4f {
    workgroupBarrier();
    lane_values[work.thread] = value;
    workgroupBarrier();
    var total = with_lane(mean, value, 0u);
    for (var lane = 1u; work.writes_film && lane < sampling.lane_count; lane++) {
        total = with_lane(total, lane_values[work.thread + lane], lane);
    }
    return total;
}
