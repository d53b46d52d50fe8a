// Finds where a ray leaves a stone in five lookups, however many facets it has. `src/geometry/facet_table.rs` makes
// the table. Points are measured from its centre, and in its own space the stone fills the cube from -1 to 1.
// The host supplies facet_table(column, row), table_heights(), into_table(vector) and wall_from_table(wall).
//
// A wall is a facet's normal over its distance from the centre, so that its dot with any point on the facet is 1.

struct Meeting {
    // Outward, and of length 1.
    normal: vec3f,
    travel: f32,
    // How far the ray passes from the facet's nearest edge.
    clearance: f32,
}

// The wall that fills most of the cell in a direction, with the numbers of the next two in `w`.
fn table_cell(toward: vec3f) -> vec4f {
    let size = abs(toward);
    let place = toward.xz * (31.999 / (size.y + max(size.x, size.z) + 1e-20)) + 32.0;
    return facet_table(i32(place.x), i32(place.y) + select(0, 64, toward.y < 0.0));
}

// Shifts are unsigned, since WGSL shifts by an unsigned count and Godot will not mix the two kinds.
fn numbered_wall(number: u32) -> vec3f {
    return facet_table(i32(number & 63u), 128 + i32(number >> 6u)).xyz;
}

// How soon a ray meets a wall, as the inverse of the distance, so that walls behind it need no test of their own.
fn wall_closeness(wall: vec3f, start: vec3f, heading: vec3f) -> f32 {
    return dot(wall, heading) / max(1.0 - dot(wall, start), 1e-6);
}

// Where the ray leaves the unit ball, cut off at the stone's top and bottom.
fn guessed_closeness(start: vec3f, heading: vec3f) -> f32 {
    let speed_squared = dot(heading, heading);
    let outward = dot(start, heading);
    // A corner can lie outside the ball.
    let room = max(1.0 - dot(start, start), 0.1);
    let to_ball = (sqrt(outward * outward + speed_squared * room) + outward) / room;
    let heights = table_heights();
    let gap = select(start.y - heights.x, heights.y - start.y, heading.y > 0.0);
    return max(to_ball, abs(heading.y) / max(gap, 1e-5));
}

// The wall that a ray leaves by, in the table's space.
struct WallAhead {
    wall: vec3f,
    closeness: f32,
    // The wall that shares the nearest edge, if there is one in the cell.
    neighbour: vec3f,
    has_neighbour: bool,
}

// Newton's method: the wall that lies toward a guess at the exit gives a better guess. Every wall bounds the stone,
// so the closest of those tried is the best, and none can do harm.
fn wall_ahead(start: vec3f, heading: vec3f) -> WallAhead {
    var guess = guessed_closeness(start, heading);
    var wall = heading;
    var closest = 0.1;
    for (var newton_step = 0; newton_step < 2; newton_step++) {
        let tried = table_cell(start * guess + heading).xyz;
        let tried_closeness = wall_closeness(tried, start, heading);
        wall = select(wall, tried, tried_closeness > closest);
        closest = max(closest, tried_closeness);
        // A wall that the ray barely meets would throw the guess far off.
        guess = max(closest, 0.5 * guess);
    }

    // An edge may cross the last cell, so its other walls are tried too.
    let cell = table_cell(start * guess + heading);
    let second = numbered_wall(u32(cell.w) >> 12u);
    let third = numbered_wall(u32(cell.w) & 4095u);
    let scores = vec3f(
        wall_closeness(cell.xyz, start, heading),
        wall_closeness(second, start, heading),
        wall_closeness(third, start, heading),
    );
    closest = max(max(closest, scores.x), max(scores.y, scores.z));
    wall = select(wall, cell.xyz, scores.x == closest);
    wall = select(wall, second, scores.y == closest);
    wall = select(wall, third, scores.z == closest);

    let others = select(scores, vec3f(-1e9), scores >= vec3f(0.999999 * closest));
    let runner_up = max(others.x, max(others.y, others.z));
    let neighbour = select(select(third, second, others.y == runner_up), cell.xyz, others.x == runner_up);
    return WallAhead(wall, closest, neighbour, runner_up > -1e9);
}

fn meet_wall(inside: vec3f, direction: vec3f) -> Meeting {
    let start = into_table(inside);
    let heading = into_table(direction);
    let ahead = wall_ahead(start, heading);
    // This is how fast the two walls' distances part across the ray.
    let parting = wall_from_table(ahead.neighbour - ahead.wall * (dot(ahead.neighbour, heading) / dot(ahead.wall, heading)));
    let slack = 1.0 - dot(ahead.neighbour, start + heading / ahead.closeness);
    let clearance = select(1e3, max(slack, 0.0) * inverseSqrt(dot(parting, parting) + 1e-12), ahead.has_neighbour);
    return Meeting(normalize(wall_from_table(ahead.wall)), 1.0 / ahead.closeness, clearance);
}
