// Finds the stars, in four small passes.

@group(0) @binding(5) var<storage> accumulator: array<vec4f>;
@group(0) @binding(20) var<uniform> flare: Flare;
@group(0) @binding(21) var<storage, read_write> cells: array<Spot>;
@group(0) @binding(22) var<storage, read_write> peaks: array<Spot>;
@group(0) @binding(23) var<storage, read_write> stars: array<Spot, MOST_STARS>;
// For each block, a bit for each star that reaches it.
@group(0) @binding(24) var<storage, read_write> star_masks: array<u32>;

@compute @workgroup_size(8, 8)
fn sum_cells(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= flare.cells) {
        return;
    }
    let size = frame.tile_size;
    let pixels = flare.cell_size * f32(size.y);
    let first = min(vec2u(vec2f(id.xy) * pixels), size - 1u);
    let end = clamp(vec2u(vec2f(id.xy + 1u) * pixels), first + 1u, size);
    var sum = Spot();
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let pixel = accumulator[y * size.x + x];
            let peak = max(pixel.r, max(pixel.g, pixel.b));
            // Only pixels wholly on the subject count, so that a sun behind its outline does not flare.
            let excess = clamp(peak - flare.threshold, 0.0, 1e6) * step(0.999, pixel.a);
            sum.color += pixel.rgb * (excess / max(peak, 1e-9));
            sum.amount += excess;
            sum.place += excess * (vec2f(f32(x), f32(y)) + 0.5);
        }
    }
    let total = max(sum.amount, 1e-20);
    let count = f32((end.x - first.x) * (end.y - first.y));
    cells[id.y * flare.cells.x + id.x] = Spot(sum.color / total, sum.amount / count, sum.place / total / f32(size.y));
}

@compute @workgroup_size(8, 8)
fn find_peaks(@builtin(global_invocation_id) id: vec3u) {
    let blocks = block_counts();
    if any(id.xy >= blocks) {
        return;
    }
    var best = Spot();
    for (var i = 0u; i < BLOCK * BLOCK; i++) {
        let at = min(id.xy * BLOCK + vec2u(i % BLOCK, i / BLOCK), flare.cells - 1u);
        let cell = cells[at.y * flare.cells.x + at.x];
        if cell.amount > best.amount {
            best = cell;
        }
    }
    peaks[id.y * blocks.x + id.x] = best;
}

fn outshines(other: u32, index: u32) -> bool {
    return peaks[other].amount > peaks[index].amount || (peaks[other].amount == peaks[index].amount && other < index);
}

// Whether a peak has light, and no brighter one lies near it. This leaves one star on a bright facet, not a cluster.
fn stands_alone(index: u32) -> bool {
    let blocks = block_counts();
    for (var i = 0u; i < 9u && peaks[index].amount > 0.0; i++) {
        let at = vec2u(index % blocks.x + i % 3u, index / blocks.x + i / 3u) - 1u;
        if all(at < blocks) && outshines(at.y * blocks.x + at.x, index) {
            return false;
        }
    }
    return peaks[index].amount > 0.0;
}

const RANKING_THREADS = 256u;

// Workgroup memory does not start at zero: see `src/render/kernel.rs`.
var<workgroup> candidates: array<u32, 1024>;
var<workgroup> candidate_count: atomic<u32>;

@compute @workgroup_size(RANKING_THREADS)
fn rank_stars(@builtin(global_invocation_id) id: vec3u) {
    let thread = id.x;
    if thread == 0u {
        atomicStore(&candidate_count, 0u);
    }
    workgroupBarrier();
    if thread < MOST_STARS {
        stars[thread] = Spot();
    }
    for (var index = thread; index < block_counts().x * block_counts().y; index += RANKING_THREADS) {
        if stands_alone(index) {
            candidates[atomicAdd(&candidate_count, 1u)] = index;
        }
    }
    storageBarrier();
    workgroupBarrier();
    let count = atomicLoad(&candidate_count);
    for (var i = thread; i < count; i += RANKING_THREADS) {
        var rank = 0u;
        for (var j = 0u; j < count; j++) {
            rank += u32(outshines(candidates[j], candidates[i]));
        }
        if rank < flare.most_stars {
            stars[rank] = star_of(peaks[candidates[i]]);
        }
    }
}

@compute @workgroup_size(8, 8)
fn mask_blocks(@builtin(global_invocation_id) id: vec3u) {
    let blocks = block_counts();
    if any(id.xy >= blocks) {
        return;
    }
    let size = flare.cell_size * f32(BLOCK);
    var mask = 0u;
    for (var i = 0u; i < flare.most_stars; i++) {
        let gap = max(abs(stars[i].place - (vec2f(id.xy) + 0.5) * size) - 0.5 * size, vec2f(0.0));
        mask |= u32(length(gap) < stars[i].amount) << i;
    }
    star_masks[id.y * blocks.x + id.x] = mask;
}
