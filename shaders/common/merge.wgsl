// Adds the lanes of a dispatch to one layer of the film. `lanes.wgsl` says why there are lanes.

@group(0) @binding(5) var<storage, read_write> layer: array<vec4f>;
@group(0) @binding(6) var<storage> scratch: array<vec4f>;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn merge_lanes(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    const GROUP_THREADS = GROUP_SIDE * GROUP_SIDE;
    let work = work_of(id.xy, groups.xy, 1u);
    if any(work.pixel >= frame.tile_size) {
        return;
    }
    let first = work.slot / GROUP_THREADS * GROUP_THREADS * sampling.lane_count + work.slot % GROUP_THREADS;
    // A layer may have several vectors for each pixel.
    let width = arrayLength(&layer) / (frame.tile_size.x * frame.tile_size.y);
    for (var part = 0u; part < width; part++) {
        let place = width * film_slot(work.pixel) + part;
        var mean = layer[place];
        for (var lane = 0u; lane < sampling.lane_count; lane++) {
            mean = running_mean(mean, scratch[width * (first + lane * GROUP_THREADS) + part], sampling.lanes[lane].weight);
        }
        layer[place] = mean;
    }
}
