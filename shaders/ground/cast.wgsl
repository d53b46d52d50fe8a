// One round of the ground's light (Arvo 1986): photons are scattered for the caustic, and the shadow is gathered.
// The material supplies is_in_the_way(ray) and follow_photon(ray, power, band), and calls `land`. One that glows also
// supplies glow_toward(ray).
// A photon takes its band's colour only once it has entered a stone, which spares the rest any colour noise.

// As in `src/cubemap/skylight.rs`.
const SKY_RAYS = 16384u;
// WGSL has no atomic floats, so a photon's power is counted in this many parts.
const TALLY_PARTS = 256.0;

struct SkyRay {
    toward: vec3f,
    weight: vec3f,
}

// First those for shadows, and then those for photons.
@group(0) @binding(35) var<storage> sky_rays: array<SkyRay>;
// Three channels a texel, of this round alone.
@group(0) @binding(36) var<storage, read_write> tallies: array<atomic<u32>>;

fn sky_ray(first: u32, pick: f32) -> SkyRay {
    let ray = sky_rays[first + min(u32(pick * f32(SKY_RAYS)), SKY_RAYS - 1u)];
    return SkyRay(this_round.world_from_sky * ray.toward, ray.weight);
}

// Light that has left the subject, in the subject's space. What rises is gone.
fn land(point: vec3f, direction: vec3f, power: vec3f) {
    let ray = Ray(to_world(point), to_world(direction));
    if ray.direction.y >= 0.0 {
        return;
    }
    let side = this_round.map_side;
    let texel = min(vec2u(map_uv(place_on_ground(ray)) * f32(side)), vec2u(side - 1u));
    // Rounding at random keeps the mean of what is too faint to count.
    let parts = vec3u(max(power, vec3f(0.0)) * TALLY_PARTS + random());
    for (var channel = 0u; channel < 3u; channel++) {
        if parts[channel] > 0u {
            atomicAdd(&tallies[3u * texel_index(texel) + channel], parts[channel]);
        }
    }
}

// A ray toward the subject, through a point of its bounding disc.
fn toward_subject(source: vec3f, random_pair: vec2f) -> Ray {
    let in_unit_ball = tangent_frame(source) * vec3f(on_disc(random_pair), 1.01);
    return Ray(to_world(sampling.bounds.xyz) + sampling.bounds.w * in_unit_ball, -source);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn scatter_photons(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let side = this_round.photon_side;
    let id = place_in_sweep(invocation.xy, groups.xy);
    if id.x >= side {
        return;
    }
    let number = (this_round.index * side + id.y) * side + id.x;
    let bits = number * SPACE_STEPS;
    random_state = number;
    let pick = unit_float(bits.x);
    let rising = this_round.rising_share;

    var source: SkyRay;
    if pick < rising {
        source.toward = on_sphere(-pick / rising, random());
    } else {
        source = sky_ray(SKY_RAYS, (pick - rising) / (1.0 - rising));
        source.weight /= 1.0 - rising;
    }
    let ray = toward_subject(source.toward, unit_floats(bits.yz));
    if pick < rising {
        // The ground's radiance is its albedo over π, and these directions fill 2π. The rounds before have lit it.
        let place = place_on_ground(Ray(ray.origin, source.toward));
        source.weight = 2.0 * this_round.albedo * (1.0 - blocked_at(place) + caustic_at(place)) / rising;
    }
    let band = this_round.bands[u32(unit_float(bits.w) * f32(ROUND_BANDS))];
    follow_photon(ray, source.weight, band);
}

struct WeightedRay {
    ray: Ray,
    // What a white, matt ground shines with for each unit of radiance along the ray.
    weight: f32,
}

// A ray from the ground, drawn evenly from the cone that the subject's bounding sphere fills.
fn toward_glow(origin: vec3f, random_pair: vec2f) -> WeightedRay {
    let offset = to_world(sampling.bounds.xyz) - origin;
    let sine_squared = sampling.bounds.w * sampling.bounds.w / dot(offset, offset);
    let is_within = sine_squared >= 1.0;
    // This is 1 - cos, in a form that stays exact far away.
    let depth = select(sine_squared / (1.0 + sqrt(max(1.0 - sine_squared, 0.0))), 1.0, is_within);
    let axis = select(normalize(offset), vec3f(0.0, 1.0, 0.0), is_within);
    let direction = tangent_frame(axis) * on_sphere(1.0 - depth * random_pair.x, random_pair.y).xzy;
    return WeightedRay(Ray(origin, direction), 2.0 * depth * max(direction.y, 0.0));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn gather_shadow(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let id = place_in_sweep(invocation.xy, groups.xy);
    if id.x >= this_round.map_side {
        return;
    }
    let side = f32(this_round.map_side);
    var blocked = vec3f(0.0);
    for (var i = 0u; ; i++) {
        let number = this_round.index * this_round.shadow_rays + i;
        let place = map_place((vec2f(id.xy) + unit_floats(number * PLANE_STEPS + 0x80000000u)) / side);
        let source = sky_ray(0u, unit_float(number * GOLDEN_STEP + pixel_offset(id.xy)));
        if is_in_the_way(Ray(vec3f(place.x, frame.ground.height - 1e-4, place.y), source.toward)) {
            blocked += source.weight;
        }
        if i + 1u >= this_round.shadow_rays {
            break;
        }
    }
    if USES_EMISSION {
        random_state = pcg_hash(pixel_offset(id.xy) + pcg_hash(this_round.index));
        let place = map_place((vec2f(id.xy) + vec2f(random(), random())) / side);
        let numbers = unit_floats(this_round.index * PLANE_STEPS + vec2u(pixel_offset(id.xy), pcg_hash(pixel_offset(id.xy))));
        let toward = toward_glow(vec3f(place.x, frame.ground.height - 1e-4, place.y), numbers);
        let radiance = this_round.albedo * toward.weight * glow_toward(toward.ray);
        sums[texel_index(id)].caustic += radiance / max(frame.ground.open_light, vec3f(1e-20));
    }
    sums[texel_index(id)].blocked += blocked / f32(this_round.shadow_rays);
}

// Ends a round, once all its photons have landed: adds their tallies to the sums, and clears them.
@compute @workgroup_size(8, 8)
fn collect_photons(@builtin(global_invocation_id) id: vec3u) {
    let side = f32(this_round.map_side);
    let index = texel_index(id.xy);
    var landed: vec3f;
    for (var channel = 0u; channel < 3u; channel++) {
        landed[channel] = f32(atomicExchange(&tallies[3u * index + channel], 0u)) / TALLY_PARTS;
    }
    let disc_area = PI * sampling.bounds.w * sampling.bounds.w;
    let texel_area = map_stretch((vec2f(id.xy) + 0.5) / side) / (side * side);
    let photons = f32(this_round.photon_side * this_round.photon_side);
    sums[index].caustic += landed * disc_area / (photons * texel_area);
}
