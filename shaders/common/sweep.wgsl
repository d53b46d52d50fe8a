// Where an invocation works, when a pass over a grid is taken in slices. `src/render/sweep.rs` plans them.

const GROUP_SIDE = 8u;

// The invocation's place in the grid. It lies outside the grid for an invocation that has nothing to do.
fn place_in_sweep(id: vec2u, dispatched: vec2u) -> vec2u {
    let counts = sampling.lattice.xy;
    let strides = sampling.lattice.zw;
    if strides.x == 0u {
        return id;
    }
    let number = sampling.group_range.x + dot(id / GROUP_SIDE, vec2u(1u, dispatched.x));
    let column = number % counts.x;
    let group = (column * strides + vec2u(0u, number / counts.x)) % counts;
    return select(counts, group, number < sampling.group_range.y) * GROUP_SIDE + id % GROUP_SIDE;
}
