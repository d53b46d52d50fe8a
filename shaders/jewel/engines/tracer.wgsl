// The editor's tracer on a page. `tracer.js` lays out the rows that it reads, and `tracer.glsl` supplies them.

// An ExitTable here names a table of facets, since the editor's tables of exits are too large to download.
struct ExitTable {
    // The row that has the table's middle. The next has its half size.
    facts: u32,
    first_row: u32,
    // It is 0 for a part that has no table.
    candidate_bits: u32,
}

var<private> table: ExitTable;
var<private> table_middle: vec4f;
var<private> table_half: vec4f;

fn facet_table(column: i32, row: i32) -> vec4f {
    return piece_row(table.first_row + u32(64 * row + column));
}

fn table_heights() -> vec2f {
    return vec2f(table_middle.w, table_half.w);
}

fn into_table(vector: vec3f) -> vec3f {
    return vector / table_half.xyz;
}

fn wall_from_table(wall: vec3f) -> vec3f {
    return wall / table_half.xyz;
}

fn find_exit(exits: ExitTable, point: vec3f, direction: vec3f) -> vec4f {
    table = exits;
    table_middle = piece_row(exits.facts);
    table_half = piece_row(exits.facts + 1u);
    let meeting = meet_wall(point - table_middle.xyz, direction);
    return vec4f(meeting.normal, dot(meeting.normal, point + meeting.travel * direction));
}

// The corners come first. `starts` says where the nodes, the triangles, the parts and the paints begin.
fn corner_row(index: u32) -> vec4f {
    return piece_row(index);
}

fn node_row(index: u32) -> vec4f {
    return piece_row(starts().x + index);
}

fn part_of(triangle: u32) -> u32 {
    return u32(piece_row(starts().y + triangle).x);
}

fn groove_of(triangle: u32) -> f32 {
    return (255.0 - piece_row(starts().y + triangle).y) / 254.0;
}

fn paint_row(index: u32) -> vec4f {
    return piece_row(starts().w + index);
}

// A part has three rows of its matrix, a row of its radius, table, smoothness and material, and its table's two rows.
fn part_row(part: u32) -> u32 {
    return starts().z + 6u * part;
}

fn solid_of(part: u32) -> Solid {
    let at = part_row(part);
    let rest = piece_row(at + 3u);
    let exits = ExitTable(at + 4u, u32(rest.y), u32(rest.y > 0.0));
    return Solid(mat3x4f(piece_row(at), piece_row(at + 1u), piece_row(at + 2u)), rest.x, exits, rest.z > 0.0);
}

// `PartMaterial::rows` lays these out.
fn material_row(part: u32, row: i32) -> vec4f {
    return look_row(i32(piece_row(part_row(part) + 3u).w), row);
}

fn gem_of(part: u32) -> Gem {
    let first = material_row(part, 0);
    return Gem(first.xyz, first.w, material_row(part, 1).x);
}

fn kind_of(part: u32) -> u32 {
    return u32(material_row(part, 1).y);
}

fn is_textured(part: u32) -> bool {
    return material_row(part, 3).w > 0.0;
}

fn color_of(part: u32) -> vec3f {
    return material_row(part, 4).rgb;
}

fn finish_row(part: u32) -> vec4f {
    return material_row(part, 5);
}

fn unpainted(part: u32, hit: MeshHit) -> Opaque {
    let rows = mat4x4f(material_row(part, 1), material_row(part, 2), material_row(part, 3), material_row(part, 4));
    return Opaque(Metal(rows[1].rgb, rows[1].w, rows[2].rgb), Gloss(rows[3].rgb, rows[3].w), rows[0].z, rows[0].w, smooth_normal(hit), vec3f());
}

// The stone that the ray is in.
alias Sought = i32;

fn is_sought(stone: Sought, triangle: u32, is_front: bool, travel: f32) -> bool {
    if stone != OUTSIDE {
        return !is_front && part_of(triangle) == u32(stone);
    }
    return is_front || (travel > 2e-4 && kind_of(part_of(triangle)) != GEM);
}

fn tallied(cause: u32, light: vec3f) -> vec3f {
    return light;
}

fn light_along(path: Path, has_dispersed: bool) -> vec3f {
    let ray = path.ray;
    if USES_STONE_SKY {
        if path.is_stone_light && path.spread <= 0.02 {
            return path.weight * stones_sky(ray.direction);
        }
    }
    if has_lit_ground() && ray.direction.y < 0.0 {
        let place = place_on_ground(ray);
        return path.weight * mirrored_floor_light(place) * (1.0 + ground_change(place));
    }
    return path.weight * sky(ray.direction, select(0.0, path.spread, path.spread > 0.02));
}

// One sample of a pixel: its light, and how much of it is the piece or the piece's image in a glossy floor.
fn sample_pixel(position: vec2f, jitter: vec2f, index: u32) -> vec4f {
    let own = pixel_offset(vec2u(position));
    let random_pair = unit_floats(index * vec2u(1013904242u, 2773480762u) + vec2u(own, pcg_hash(own)));
    var ray = ray_through(floor(position) + jitter);
    var hit = cast_ray(ray, OUTSIDE);
    var weight = 1.0;
    if hit.triangle < 0 && has_lit_ground() && frame.ground.gloss > 0.0 && sees_ground(ray) {
        let place = place_on_ground(ray);
        weight = floor_cover(place) * gloss_reflectance(ray);
        ray = mirrored_in_ground(ray, place, random_pair.yx);
        hit = cast_ray(ray, OUTSIDE);
    }
    if hit.triangle < 0 {
        return vec4f(0.0);
    }
    var total = vec3f(0.0);
    for (var number = 0; number < 4; number++) {
        random_state = pcg_hash(own + pcg_hash(index));
        let traced = trace_piece(ray, OUTSIDE, hit, band(number).w, random_pair);
        if !traced.has_dispersed {
            total = traced.light;
            break;
        }
        total += band(number).rgb * traced.light;
    }
    return weight * vec4f(clamp(total, vec3f(0.0), vec3f(6e4)), 1.0);
}
