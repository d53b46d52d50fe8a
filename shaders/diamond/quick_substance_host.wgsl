// What `quick_substance.wgsl` asks of the editor, which shades in the stone's own space.

fn mesh_from_world(vector: vec3f) -> vec3f {
    return vector;
}

fn wall_in_world(normal: vec3f) -> vec3f {
    return normal;
}

fn table_center() -> vec3f {
    return table.center;
}

fn effects_in(p: QuickParams) -> Effects {
    return caster.effects;
}

fn key_light(to_light: vec3f, light_color: vec3f) -> KeyLight {
    return KeyLight(table.to_key, table.key_power, table.even_light);
}
