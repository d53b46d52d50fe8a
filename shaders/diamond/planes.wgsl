// The planes of the facets that have all of a stone behind them, and the table of those that a line can leave by.

const CANDIDATE_MASK = (1u << CANDIDATE_BITS) - 1u;
// Where a word holds three candidates, the last is read twice.
const CANDIDATE_SHIFTS = min(vec4u(0u, 1u, 2u, 3u), vec4u(32u / CANDIDATE_BITS - 1u)) * CANDIDATE_BITS;

// The outward normal, and the offset in `w`.
@group(0) @binding(40) var<TABLE_SPACE> planes: array<vec4f, (CANDIDATE_MASK + 1u)>;
@group(0) @binding(41) var<storage> exits: array<u32>;

// The first word of a line's candidates, and the one after the last. A line that has none leaves by no plane, so the
// word that is read for it does no harm.
fn words_for(point: vec3f, direction: vec3f) -> vec2u {
    let entry = exits[beam_of(point, direction)];
    return (entry >> COUNT_BITS) + vec2u(0u, entry & COUNT_MASK);
}

fn candidates_in(word: u32) -> vec4u {
    return (vec4u(exits[word]) >> CANDIDATE_SHIFTS) & vec4u(CANDIDATE_MASK);
}
