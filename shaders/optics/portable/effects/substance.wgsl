// What the effects of a gem share. Each effect has a file of its own, which a shader holds only if its stone uses it.
// A block that starts with `if USES_…` is cut out of the text likewise, by `src/render/switches.rs`.
//
// `Effects` is made from `src/preset/effects.rs`. Points and directions are in the stone's own space, where it has
// radius 1. The host supplies tallied(cause, light), through which all light passes, so that it can be shown as terms.

// The first thing that a path meets decides which term its light belongs to.
const BY_REFLECTION = 0u;
const BY_TRANSMISSION = 1u;
const BY_HAZE = 2u;
const BY_FROST = 3u;
const BY_GLOW = 4u;
const BY_PLAY_OF_COLOR = 5u;
const BY_SHEEN = 6u;
const BY_STAR = 7u;
const BY_OPAQUE = 8u;
const BY_PEARL = 9u;
const BY_CRACKS = 10u;
const BY_INCLUSIONS = 11u;

// A straight piece of a path inside the stone.
struct Stretch {
    start: vec3f,
    direction: vec3f,
    reach: f32,
}

// The sky as one lamp and an even light, which have the sky's power between them. `src/cubemap/key_light.rs` finds it.
struct KeyLight {
    toward: vec3f,
    // The lamp's irradiance on a card that faces it.
    power: vec3f,
    even: vec3f,
}

// A thin layer under the surface: the light that it sends back, and the share that it lets on.
struct Layer {
    light: vec3f,
    through: f32,
}

// What a ray that has just entered the stone knows of the lamp.
struct Underlit {
    view: Stretch,
    normal: vec3f,
    // The direction toward the lamp, as refraction has bent it.
    to_lamp: vec3f,
    // The direction halfway between the lamp and the eye, outside the stone.
    outer_halfway: vec3f,
    // As in `KeyLight`. The power fades where the surface turns from the lamp.
    power: vec3f,
    even: vec3f,
}

// The colour of a gem with this absorption, as `color_of` in `src/preset/gems.rs` gives it, and the inverse.
fn gem_color(absorption: vec3f) -> vec3f {
    return exp(-2.0 * absorption);
}

fn absorption_of(color: vec3f) -> vec3f {
    return -0.5 * log(clamp(color, vec3f(2e-4), vec3f(1.0)));
}

// The mean along a stretch. `jitter`, from 0 to 1, shifts the places that are tried.
fn absorption_along(gem: Gem, effects: Effects, stretch: Stretch, jitter: f32) -> vec3f {
    var absorption = gem.absorption;
    if USES_ZONING {
        absorption = mix(absorption, absorption_of(effects.zone_color), effects.zoning * zone_share_along(effects, stretch, jitter));
    }
    return absorption;
}

// Play of colour, sheen and a star lie just under the surface, so the lamp is taken to enter where the ray has.
// `weight` is that of the ray, and the result's light is already multiplied by it.
fn lit_layers(gem: Gem, effects: Effects, key: KeyLight, view: Stretch, normal: vec3f, weight: vec3f) -> Layer {
    let facing = dot(key.toward, normal);
    // Light spreads sideways under the surface, and so reaches a little past the lamp's horizon.
    let to_lamp = -refract(-normalize(key.toward + max(0.05 - facing, 0.0) * normal), normal, 1.0 / gem.ior);
    let to_eye = refract(-view.direction, -normal, gem.ior);
    let lit = Underlit(view, normal, to_lamp, normalize(to_eye + key.toward + 1e-4 * normal), key.power * smoothstep(-0.35, 0.5, facing), key.even);
    var stack = Layer(vec3f(0.0), 1.0);
    if USES_STAR {
        stack = stacked(stack, BY_STAR, weight, star_layer(gem, effects, lit));
    }
    if USES_SHEEN {
        stack = stacked(stack, BY_SHEEN, weight, sheen_layer(effects, lit));
    }
    if USES_PLAY_OF_COLOR {
        stack = stacked(stack, BY_PLAY_OF_COLOR, weight, opal_layer(gem, effects, lit));
    }
    return stack;
}

fn stacked(above: Layer, cause: u32, weight: vec3f, below: Layer) -> Layer {
    return Layer(above.light + tallied(cause, weight * above.through * below.light), above.through * below.through);
}
