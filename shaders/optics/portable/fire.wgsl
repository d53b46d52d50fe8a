// What the quick tracers share: fire from one path, by how its way out would turn with the index.
// The host supplies environment_coarse(d, side).

struct QuickLight {
    reflection: vec3f,
    transmission: vec3f,
}

// The derivative of Snell's law by the index, for light that leaves. `bend` is that derivative of `direction`.
fn fan_of(direction: vec3f, bend: vec3f, normal: vec3f, refracted: vec3f, ior: f32) -> vec3f {
    let along = direction - dot(direction, normal) * normal;
    let along_change = along + ior * (bend - dot(bend, normal) * normal);
    // The derivative has no bound at the critical angle, where little light leaves.
    let cos_change = -ior * dot(along, along_change) / max(dot(refracted, normal), 0.15);
    return along_change + cos_change * normal;
}

// Red, green and blue part as they leave. Each is blurred over the band that it stands for, which joins them into a
// spectrum. `blur` is the least width that they get, in radians.
fn seen_with_fire(gem: Gem, direction: vec3f, fan_by_index: vec3f, blur: f32) -> vec3f {
    // Where 610, 550 and 460 nm lie from 589.3 nm by Cauchy's law, in units of the B-G interval.
    let cauchy_offsets = vec3f(-0.06, 0.13, 0.57);
    let band_width = 0.15;
    let fan = gem.dispersion * fan_by_index;
    let side = 2.0 / max(band_width * length(fan), max(blur, 1e-5));
    return vec3f(
        environment_coarse(direction + cauchy_offsets.r * fan, side).r,
        environment_coarse(direction + cauchy_offsets.g * fan, side).g,
        environment_coarse(direction + cauchy_offsets.b * fan, side).b,
    );
}

// That derivative for light that has just entered along `direction`.
fn bend_on_entering(gem: Gem, direction: vec3f, normal: vec3f) -> vec3f {
    let cos_inside = max(-dot(direction, normal), 1e-3);
    let along = direction + cos_inside * normal;
    return -dot(normal, normal) * (along + normal * (dot(along, along) / cos_inside)) / gem.ior;
}
