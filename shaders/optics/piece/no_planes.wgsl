// Stands in for `stone/planes.wgsl` where a stone is traced by its triangles.

const EXIT_TABLE = ExitTable(0u, 0u, 0u);
const PACKS_SCORES = false;

fn exit_word(index: u32) -> u32 {
    return 0u;
}

fn exit_plane(index: u32) -> vec4f {
    return vec4f();
}
