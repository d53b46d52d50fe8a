// A lone stone as a piece of one part, so that `piece_tracer.wgsl` can follow its effects and its smooth surface.
// The host supplies gem_of(part) and max_bounces().

fn part_of(triangle: u32) -> u32 {
    return 0u;
}

fn kind_of(part: u32) -> u32 {
    return GEM;
}

fn effects_of(part: u32) -> Effects {
    return caster.effects;
}

fn solid_of(part: u32) -> Solid {
    var is_smooth = false;
    if USES_SMOOTH {
        is_smooth = true;
    }
    return Solid(mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0), 1.0, EXIT_TABLE, is_smooth);
}

// The stone that the ray is in.
alias Sought = i32;

fn is_sought(stone: Sought, triangle: u32, is_front: bool, travel: f32) -> bool {
    return is_front == (stone == OUTSIDE);
}

// These two are for opaque parts, of which there are none.
fn color_of(part: u32) -> vec3f {
    return vec3f();
}

fn opaque_at(part: u32, hit: MeshHit) -> Opaque {
    return Opaque();
}
