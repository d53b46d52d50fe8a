// Finds where a ray leaves a smooth stone. Its table holds the wall that touches the stone at each node of the grid,
// and blending four of them gives a smooth normal.

fn blended_wall(toward: vec3f) -> vec3f {
    let size = abs(toward);
    let place = toward.xz * (31.499 / (size.y + max(size.x, size.z) + 1e-20)) + 31.5;
    let column = i32(place.x);
    let row = i32(place.y) + select(0, 64, toward.y < 0.0);
    let share = fract(place);
    let upper = mix(facet_table(column, row).xyz, facet_table(column + 1, row).xyz, share.x);
    return mix(upper, mix(facet_table(column, row + 1).xyz, facet_table(column + 1, row + 1).xyz, share.x), share.y);
}

// Newton's method, as in `wall_ahead`. Its last steps blend, since a jump between two cells would show as a facet.
fn meet_smooth_wall(inside: vec3f, direction: vec3f) -> Meeting {
    let start = into_table(inside);
    let heading = into_table(direction);
    let guess = guessed_closeness(start, heading);
    var closest = max(wall_closeness(table_cell(start * guess + heading).xyz, start, heading), 0.5 * guess);
    var wall = heading;
    for (var newton_step = 0; newton_step < 3; newton_step++) {
        wall = blended_wall(start * closest + heading);
        closest = clamp(wall_closeness(wall, start, heading), 0.5 * closest, 50.0);
    }
    return Meeting(normalize(wall_from_table(wall)), 1.0 / closest, 1e3);
}
