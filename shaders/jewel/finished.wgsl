// What `finishes.wgsl` asks of a piece. The host supplies finish_row(part) and band_rows(index).

fn finish_of(part: u32) -> MetalFinish {
    let numbers = finish_row(part);
    return MetalFinish(u32(numbers.x), numbers.y, numbers.z);
}

fn band_near(point: vec3f) -> Band {
    var nearest: Band;
    for (var index = 0; index < 4; index++) {
        let rows = band_rows(index);
        let band = Band(mat3x4f(rows[0], rows[1], rows[2]), rows[3].x);
        if index == 0 || distance_to_band(band, point) < distance_to_band(nearest, point) {
            nearest = band;
        }
    }
    return nearest;
}
