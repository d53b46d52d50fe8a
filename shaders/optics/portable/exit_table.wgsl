// Finds the facet by which a line leaves a convex stone. All lines are sorted into beams by their slope and their
// position, and a table lists for each beam the few facets that it can meet. `src/geometry/beams.rs` makes it.
//
// The host supplies exit_word(index), exit_plane(index), and the constant PACKS_SCORES.

const SLOPES = 8.0;
const PLACES = 16.0;
const BEAMS = u32(6.0 * SLOPES * SLOPES * PLACES * PLACES);
const COUNT_BITS = 9u;
const COUNT_MASK = (1u << COUNT_BITS) - 1u;

// Where one stone's data starts among the host's words and planes.
struct ExitTable {
    first_word: u32,
    first_plane: u32,
    // A word holds four facet numbers of 8 bits, or three of 10.
    candidate_bits: u32,
}

// Where the entry lies for the line through a point.
fn beam_of(point: vec3f, direction: vec3f) -> u32 {
    let size = abs(direction);
    let is_x = size.x >= max(size.y, size.z);
    let is_y = size.y >= size.z;
    let heading = select(select(direction, direction.zxy, is_y), direction.yzx, is_x);
    let start = select(select(point, point.zxy, is_y), point.yzx, is_x);
    let face = select(select(4.0, 2.0, is_y), 0.0, is_x) + f32(heading.z < 0.0);

    let slope = heading.xy * (1.0 / abs(heading.z));
    let cell = clamp(floor((slope + 1.0) * (0.5 * SLOPES)), vec2f(0.0), vec2f(SLOPES - 1.0));
    let steepest = abs(cell * (2.0 / SLOPES) + (1.0 / SLOPES - 1.0)) + 1.0 / SLOPES;
    let place = (start.xy - slope * select(start.z, -start.z, heading.z < 0.0)) * inverseSqrt(1.0 + steepest * steepest);
    let beam = clamp(floor((place + 1.0) * (0.5 * PLACES)), vec2f(0.0), vec2f(PLACES - 1.0));
    return u32((((face * SLOPES + cell.y) * SLOPES + cell.x) * PLACES + beam.y) * PLACES + beam.x);
}

// How soon a ray meets a plane, as the inverse of the distance, so that planes behind it need no test of their own.
fn plane_closeness(plane: vec4f, point: vec3f, direction: vec3f) -> f32 {
    return dot(direction, plane.xyz) / max(plane.w - dot(point, plane.xyz), 1e-7);
}

// The first word of a line's candidates, and the one after the last. A line that has none leaves by no plane, so the
// word that is read for it does no harm.
fn candidate_words(table: ExitTable, point: vec3f, direction: vec3f) -> vec2u {
    let entry = exit_word(table.first_word + beam_of(point, direction));
    return table.first_word + (entry >> COUNT_BITS) + vec2u(0u, entry & COUNT_MASK);
}

// Where a word holds three candidates, the last is read twice.
fn candidates_in(table: ExitTable, word: u32) -> vec4u {
    let bits = table.candidate_bits;
    let shifts = vec4u(0u, bits, 2u * bits, select(20u, 24u, bits == 8u));
    return (vec4u(exit_word(word)) >> shifts) & vec4u((1u << bits) - 1u);
}

fn facet_plane(table: ExitTable, facet: u32) -> vec4f {
    return exit_plane(table.first_plane + facet);
}

// The plane by which a ray from inside leaves: its outward normal, with its offset in `w`.
fn find_exit(table: ExitTable, point: vec3f, direction: vec3f) -> vec4f {
    let words = candidate_words(table, point, direction);
    var best = 0;
    var closest = 0.0;
    var at = words.x;
    // The test is at the end, because lavapipe runs a loop's whole body once more after a test at its top has failed.
    loop {
        let four = candidates_in(table, at);
        let scores = vec4f(
            plane_closeness(facet_plane(table, four.x), point, direction),
            plane_closeness(facet_plane(table, four.y), point, direction),
            plane_closeness(facet_plane(table, four.z), point, direction),
            plane_closeness(facet_plane(table, four.w), point, direction),
        );
        if PACKS_SCORES {
            // An 8-bit facet number rides in the low bits of its score, so that one `max` picks both.
            let keys = (bitcast<vec4i>(scores) & vec4i(~255)) | vec4i(four);
            best = max(best, max(max(keys.x, keys.y), max(keys.z, keys.w)));
        } else {
            // A stone with more facets has some that meet at angles too shallow to spare those bits.
            closest = max(closest, max(max(scores.x, scores.y), max(scores.z, scores.w)));
            let winners = select(vec4i(-1), vec4i(four), scores == vec4f(closest));
            let winner = max(max(winners.x, winners.y), max(winners.z, winners.w));
            best = select(best, winner, winner >= 0);
        }
        at++;
        if at >= words.y {
            break;
        }
    }
    return facet_plane(table, u32(best) & ((1u << table.candidate_bits) - 1u));
}
