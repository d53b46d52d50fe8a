// What `finishes.wgsl` asks of a piece.

fn finish_of(part: u32) -> MetalFinish {
    let material = caster.materials[material_number(part)];
    return MetalFinish(material.finish, material.finish_strength, material.finish_size);
}

fn band_near(point: vec3f) -> Band {
    var nearest: Band;
    for (var index = 0; index < 4; index++) {
        let rows = caster.bands[index];
        let band = Band(mat3x4f(rows[0], rows[1], rows[2]), rows[3].x);
        if index == 0 || distance_to_band(band, point) < distance_to_band(nearest, point) {
            nearest = band;
        }
    }
    return nearest;
}
