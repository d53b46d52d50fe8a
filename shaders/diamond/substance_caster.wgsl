// What `optics/piece/lone_stone.wgsl` asks for, where it carries photons.

fn gem_of(part: u32) -> Gem {
    return caster.gem;
}

fn max_bounces() -> u32 {
    return u32(caster.max_bounces);
}
