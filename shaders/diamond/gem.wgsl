// What the stone is made of, as `src/material/diamond/caster.rs` binds it.

struct StoneCaster {
    gem: Gem,
    max_bounces: i32,
    effects: Effects,
}

@group(0) @binding(17) var<uniform> caster: StoneCaster;
