// A cluster's crystals are stretched copies of one shape, which the table describes. Light is followed in the crystal
// that it has entered, as if that stood alone.

// The row after the shape's walls has three texels for each crystal, and their count in its last.
const CRYSTAL_ROW = 129;

// A place on the cluster's surface is on its own crystal, and outside all the others.
fn crystal_at(place: vec3f) -> Crystal {
    let in_table = into_table(place);
    var own: Crystal;
    var least = 1e9;
    for (var number = 0; number < i32(facet_table(63, CRYSTAL_ROW).x); number++) {
        let x = facet_table(3 * number, CRYSTAL_ROW);
        let y = facet_table(3 * number + 1, CRYSTAL_ROW);
        let z = facet_table(3 * number + 2, CRYSTAL_ROW);
        let crystal = Crystal(mat3x3f(x.xyz, y.xyz, z.xyz), vec3f(x.w, y.w, z.w));
        let in_shape = in_table * crystal.rows + crystal.shift;
        let outward = dot(table_cell(in_shape).xyz, in_shape);
        if outward < least {
            least = outward;
            own = crystal;
        }
    }
    return own;
}

fn meet_crystal_wall(crystal: Crystal, inside: vec3f, direction: vec3f) -> Meeting {
    let ahead = wall_ahead(into_table(inside) * crystal.rows + crystal.shift, into_table(direction) * crystal.rows);
    return Meeting(normalize(wall_from_table(crystal.rows * ahead.wall)), 1.0 / ahead.closeness, 1e3);
}
