// The planes of the facets that have all of a lone stone behind them, and its table of exits.

const EXIT_TABLE = ExitTable(0u, 0u, CANDIDATE_BITS);
const PACKS_SCORES = CANDIDATE_BITS == 8u;

// Each is an outward normal, with the plane's offset in `w`.
@group(0) @binding(40) var<TABLE_SPACE> planes: array<vec4f, (1u << CANDIDATE_BITS)>;
@group(0) @binding(41) var<storage> exits: array<u32>;
@group(0) @binding(53) var exit_texture: TableTexture;

fn exit_word(index: u32) -> u32 {
    if USES_TABLE_TEXTURES {
        return word_in(textureLoad(exit_texture, table_place(index >> 2u)), index);
    } else {
        return exits[index];
    }
}

fn exit_plane(index: u32) -> vec4f {
    return planes[index];
}

fn next_exit(point: vec3f, direction: vec3f) -> vec4f {
    return find_exit(EXIT_TABLE, point, direction);
}
