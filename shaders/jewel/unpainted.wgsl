// A piece without textures or vertex colours, which so pays nothing for them.

fn opaque_at(part: u32, hit: MeshHit) -> Opaque {
    return unpainted(part, hit);
}
