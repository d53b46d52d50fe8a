// Sorts a stone's light by its causes, while terms are inspected. Each effect's term is one of those shares.

const CAUSES = 12;

var<private> shares: array<vec3f, CAUSES>;
// The weight of the wavelength that is being traced.
var<private> band_weight: vec3f;
// Where the pixel's ray has met the stone.
var<private> entry_point: vec3f;

fn clear_shares() {
    shares = array<vec3f, CAUSES>();
    band_weight = vec3f(1.0);
}

// Light that has been sorted into a share is not passed on.
fn tallied(cause: u32, light: vec3f) -> vec3f {
    if INSPECTS && cause != BY_TRANSMISSION {
        shares[cause] += band_weight * light;
        return vec3f();
    }
    return light;
}

// Of the effects, without the plain reflection.
fn sum_of_shares() -> vec3f {
    var sum = vec3f();
    for (var cause = BY_TRANSMISSION; INSPECTS && cause < CAUSES; cause++) {
        sum += shares[cause];
    }
    return sum;
}

fn term_zoning(t: Terms) -> vec3f {
    return gem_color(absorption_along(caster.gem, caster.effects, Stretch(entry_point, vec3f(), 0.0), 0.0));
}

fn term_haze(t: Terms) -> vec3f {
    return shares[BY_HAZE];
}

fn mute_haze(t: ptr<function, Terms>) {
    shares[BY_HAZE] = vec3f();
}

fn term_frost(t: Terms) -> vec3f {
    return shares[BY_FROST];
}

fn mute_frost(t: ptr<function, Terms>) {
    shares[BY_FROST] = vec3f();
}

fn term_glow(t: Terms) -> vec3f {
    return shares[BY_GLOW];
}

fn mute_glow(t: ptr<function, Terms>) {
    shares[BY_GLOW] = vec3f();
}

fn term_play_of_color(t: Terms) -> vec3f {
    return shares[BY_PLAY_OF_COLOR];
}

fn mute_play_of_color(t: ptr<function, Terms>) {
    shares[BY_PLAY_OF_COLOR] = vec3f();
}

fn term_sheen(t: Terms) -> vec3f {
    return shares[BY_SHEEN];
}

fn mute_sheen(t: ptr<function, Terms>) {
    shares[BY_SHEEN] = vec3f();
}

fn term_star(t: Terms) -> vec3f {
    return shares[BY_STAR];
}

fn mute_star(t: ptr<function, Terms>) {
    shares[BY_STAR] = vec3f();
}

fn term_opaque(t: Terms) -> vec3f {
    return shares[BY_OPAQUE];
}

fn mute_opaque(t: ptr<function, Terms>) {
    shares[BY_OPAQUE] = vec3f();
}

fn term_pearl(t: Terms) -> vec3f {
    return shares[BY_PEARL];
}

fn mute_pearl(t: ptr<function, Terms>) {
    shares[BY_PEARL] = vec3f();
}

fn term_cracks(t: Terms) -> vec3f {
    return shares[BY_CRACKS];
}

fn mute_cracks(t: ptr<function, Terms>) {
    shares[BY_CRACKS] = vec3f();
}

fn term_inclusions(t: Terms) -> vec3f {
    return shares[BY_INCLUSIONS];
}

fn mute_inclusions(t: ptr<function, Terms>) {
    shares[BY_INCLUSIONS] = vec3f();
}
