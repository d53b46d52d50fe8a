// How `quick_substance.wgsl` follows light inside the stone.

// A path inside the stone.
struct Walk {
    place: vec3f,
    direction: vec3f,
    // How the direction changes with the index.
    bend: vec3f,
    weight: vec3f,
    // The weight without haze, which scatters a glow but takes none of it away.
    glow_weight: vec3f,
    // What haze has scattered forward. It goes on with the beam, and sees a blurred environment.
    veil: vec3f,
    // How widely the beam has been scattered, in radians.
    spread: f32,
    // Which of a frosted stone's beams it is, from 0 to 1.
    beam: f32,
}

// One crystal of a cluster, as the transform from the table's space to its shape's.
struct Crystal {
    rows: mat3x3f,
    shift: vec3f,
}

// Light that leaves the stone at one bounce.
struct WayOut {
    direction: vec3f,
    weight: vec3f,
    fan: vec3f,
    spread: f32,
}

fn environment_spread(direction: vec3f, spread: f32) -> vec3f {
    return environment_coarse(direction, max(1.5 / max(spread, 1e-4), 1.5));
}

// A direction at right angles to another. It is chosen in the stone's space, so that it turns with the stone.
fn aside_of(direction: vec3f) -> vec3f {
    return normalize(cross(direction, wall_in_world(vec3f(0.05, 1.0, 0.03))));
}

// Leans a direction by a slope, toward a side that is given as a share of a turn.
fn tilted(direction: vec3f, slope: f32, turns: f32) -> vec3f {
    let aside = aside_of(direction);
    return normalize(direction + slope * (cos(6.283185 * turns) * aside + sin(6.283185 * turns) * cross(direction, aside)));
}

// Four lookups hide the square texels of a small mip, which would show on an even surface.
fn environment_soft(direction: vec3f, spread: f32) -> vec3f {
    let aside = 0.6 * spread * aside_of(direction);
    let upward = cross(direction, aside);
    let finer = 0.65 * spread;
    let level = environment_spread(direction + aside, finer) + environment_spread(direction - aside, finer);
    return 0.25 * (level + environment_spread(direction + upward, finer) + environment_spread(direction - upward, finer));
}

fn stretch_in_stone(place: vec3f, direction: vec3f, reach: f32) -> Stretch {
    return Stretch(mesh_from_world(place) + table_center(), normalize(mesh_from_world(direction)), reach);
}

fn key_in_stone(key: KeyLight) -> KeyLight {
    return KeyLight(normalize(mesh_from_world(key.toward)), key.power, key.even);
}

fn sky_mean(key: KeyLight) -> vec3f {
    return key.even + key.power / 12.566;
}

// The stone's outline from a direction, against its mean outline, as if it were an ellipsoid.
fn breadth_toward(direction: vec3f) -> f32 {
    let axes = vec3f(length(into_table(vec3f(1.0, 0.0, 0.0))), length(into_table(vec3f(0.0, 1.0, 0.0))), length(into_table(vec3f(0.0, 0.0, 1.0))));
    return 1.732 * length(into_table(direction)) / length(axes);
}

// Takes a walk along one stretch, and returns the light that it gains there.
fn cross_stretch(gem: Gem, effects: Effects, key: KeyLight, walk: ptr<function, Walk>, reach: f32, meets_flaws: bool, footprint: f32) -> vec3f {
    let stretch = stretch_in_stone((*walk).place, (*walk).direction, reach);
    let absorption = absorption_along(gem, effects, stretch, 0.5);
    var gained = vec3f(0.0);
    if USES_GLOW {
        gained += tallied(BY_GLOW, (*walk).glow_weight * glow_along(effects, absorption, stretch));
    }
    if USES_SHEETS {
        for (var number = 0.0; meets_flaws && number < sheet_count(); number += 1.0) {
            let flaw = flaw_on_sheet(gem, effects, stretch, number, footprint);
            if flaw.chance > 0.003 {
                // What it mirrors is taken to go straight out, through about as much stone again.
                let mirrored = environment_spread(reflect((*walk).direction, normalize(wall_in_world(flaw.normal))), flaw.spread + 0.08);
                let seen = flaw.chance * flaw.color * mix(mirrored, sky_mean(key), 0.3) * exp(-0.6 * absorption);
                gained += tallied(flaw.cause, (*walk).weight * exp(-flaw.travel * absorption) * (seen + flaw.glow));
                (*walk).weight *= 1.0 - flaw.chance;
            }
        }
    }
    if USES_HAZE {
        let haze = effects.haze;
        let extinction = absorption + haze + 1e-6;
        let scattered = haze / extinction * (1.0 - exp(-reach * extinction));
        // Only light that is hardly turned still leaves with the beam.
        let forward = effects.haze_forward * max(effects.haze_forward, 0.0);
        let middle = stretch.start + min(0.5 * reach, 1.0 / (haze + 1e-6)) * stretch.direction;
        gained += tallied(BY_HAZE, (1.0 - forward) * (*walk).weight * scattered * haze_light(key_in_stone(key), breadth_toward(key.toward), absorption, middle));
        (*walk).veil += forward * (*walk).weight * scattered * exp(-absorption);
        (*walk).weight *= exp(-reach * haze);
    }
    (*walk).weight *= exp(-reach * absorption);
    (*walk).glow_weight *= exp(-reach * absorption);
    (*walk).place += reach * (*walk).direction;
    return gained;
}

// Mirrors a walk in a wall, and returns what the wall lets out.
fn bounce_at_wall(gem: Gem, effects: Effects, walk: ptr<function, Walk>, normal: vec3f) -> WayOut {
    let boundary = meet_boundary(gem, reference_wavelength(), (*walk).direction, normal, true);
    var reflectance = boundary.reflectance;
    var spread = gem.ior * (*walk).spread;
    if USES_FROST {
        // Rough facets tilt both ways, so total reflection sets in gradually. They also shade each other a little.
        let alpha = frost_alpha(effects);
        let blur = 3.0 * alpha + (*walk).spread + 1e-4;
        let past_critical = acos(clamp(dot((*walk).direction, normal), 0.0, 1.0)) - asin(1.0 / gem.ior);
        let rounded = mix(min(reflectance, 0.12), 1.0, smoothstep(-blur, blur, past_critical));
        reflectance = mix(reflectance, rounded, smoothstep(0.0, 0.02, alpha));
        spread += 2.5 * alpha * (gem.ior - 1.0);
        (*walk).spread = length(vec2f((*walk).spread, 1.2 * alpha));
        (*walk).weight *= 1.0 - 0.35 * alpha;
    }
    let fan = fan_of((*walk).direction, (*walk).bend, normal, boundary.refracted, gem.ior);
    let way_out = WayOut(boundary.refracted, (*walk).weight * (1.0 - reflectance), fan, spread);
    (*walk).weight *= reflectance;
    (*walk).glow_weight *= reflectance;
    (*walk).direction = boundary.reflected;
    (*walk).bend = reflect((*walk).bend, normal);
    return way_out;
}

fn light_inside(gem: Gem, effects: Effects, key: KeyLight, max_bounces: i32, start: Walk, pixel_width: f32) -> vec3f {
    // Flaws show in this many stretches, so that facets repeat them.
    const FLAWED_STRETCHES = 3;
    var walk = start;
    var total = vec3f(0.0);
    // The strongest way out waits until the end, since it alone gets fire.
    var strongest = WayOut(start.direction, vec3f(0.0), vec3f(0.0), 0.0);
    var strayed = vec3f(0.0);
    var crystal: Crystal;
    if USES_CRYSTALS {
        crystal = crystal_at(start.place);
    }
    for (var bounce = 0; bounce < max_bounces && strongest_channel(walk.weight + walk.glow_weight) > 0.01 * strongest_channel(start.weight); bounce++) {
        var meeting: Meeting;
        if USES_SMOOTH {
            meeting = meet_smooth_wall(walk.place, walk.direction);
        }
        if USES_FACETS {
            // A piece has stones of both kinds. A smooth one's table says so.
            if facet_table(0, 0).w >= 0.0 {
                meeting = meet_wall(walk.place, walk.direction);
            }
        }
        if USES_CRYSTALS {
            meeting = meet_crystal_wall(crystal, walk.place, walk.direction);
        }
        total += cross_stretch(gem, effects, key, &walk, meeting.travel, bounce < FLAWED_STRETCHES, pixel_width);
        if USES_FACETS {
            // On a stone that is small on screen, the share of a pixel that passes beyond an edge is blurred, or it would twinkle.
            let beyond = smoothstep(0.006, 0.024, pixel_width) * max(0.5 - 0.7 * meeting.clearance / (pixel_width + 1e-9), 0.0);
            strayed += beyond * walk.weight;
            walk.weight *= 1.0 - beyond;
        }
        if USES_FROST {
            meeting.normal = tilted(meeting.normal, 0.7 * frost_alpha(effects), walk.beam * f32(2 * (bounce % 3) + 3) + 0.382 * f32(bounce));
        }
        var way_out = bounce_at_wall(gem, effects, &walk, meeting.normal);
        if strongest_channel(way_out.weight) > strongest_channel(strongest.weight) {
            let weaker_way = strongest;
            strongest = way_out;
            way_out = weaker_way;
        }
        if strongest_channel(way_out.weight) > 0.0 {
            total += way_out.weight * environment_spread(way_out.direction, way_out.spread);
        }
    }
    total += strongest.weight * seen_with_fire(gem, strongest.direction, strongest.fan, min(1.333 * strongest.spread, 1.333));
    if USES_FACETS {
        total += strayed * transmittance(gem, 0.5) * environment_spread(strongest.direction, 0.6);
    }
    // What is still inside crosses the stone once more, and then leaves in all directions.
    walk.place = -0.7 * walk.direction;
    total += cross_stretch(gem, effects, key, &walk, 1.4, false, 0.0);
    if USES_HAZE {
        total += tallied(BY_HAZE, walk.veil * environment_spread(strongest.direction, 0.8 - 0.7 * effects.haze_forward));
    }
    return total + walk.weight * transmittance(gem, residual_travel() - 1.4) * sky_mean(key);
}
