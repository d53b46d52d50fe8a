// A piece's stones share one shader, and one grid that holds the facet table of each of their shapes. The engine
// supplies first_table_row(), where this stone's part of the grid starts. That row has its middle and its half size,
// each with one of its heights.

fn table_fact(column: i32) -> vec4f {
    return shape_tables(column, i32(first_table_row()));
}

fn facet_table(column: i32, row: i32) -> vec4f {
    return shape_tables(column, i32(first_table_row()) + 1 + row);
}

fn table_heights() -> vec2f {
    return vec2f(table_fact(0).w, table_fact(1).w);
}

fn table_half_size() -> vec3f {
    return table_fact(1).xyz;
}

fn table_center() -> vec3f {
    return table_fact(0).xyz;
}

fn center_on_mesh() -> vec3f {
    return table_fact(0).xyz;
}

fn radius_on_mesh() -> f32 {
    return 1.0;
}
