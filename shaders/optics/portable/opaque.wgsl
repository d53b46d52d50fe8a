// How opaque parts scatter light: metal, and a coloured body under a clear coat, which makes enamel and plain surfaces.
// The host supplies random(). `src/optics/opaque.rs` mirrors `Metal` and `Gloss`.

const COAT_IOR = 1.53;

struct Metal {
    // Its reflectance head-on, and at 82°.
    f0: vec3f,
    roughness: f32,
    f82: vec3f,
}

struct Gloss {
    color: vec3f,
    roughness: f32,
}

// One point of an opaque part.
struct Opaque {
    metal: Metal,
    gloss: Gloss,
    // The share of the light that meets `metal`. The rest meets `gloss`.
    metallic: f32,
    opacity: f32,
    // The shading normal.
    normal: vec3f,
    // It points across the scratches of brushed metal, and its length is the GGX width that they add that way.
    scratches: vec3f,
}

// The one way of scattering that a sample takes: diffuse, or else a GGX reflection.
struct Lobe {
    tint: vec3f,
    roughness: f32,
    is_diffuse: bool,
}

// The F82 model (Kutz and others 2021): Schlick's curve, with a dip that meets the reflectance at cos θ = 1/7.
fn metal_reflectance(metal: Metal, cos_in: f32) -> vec3f {
    const AT = 1.0 / 7.0;
    let grazing = safe_pow(1.0 - cos_in, 5.0);
    let dip = (mix(metal.f0, vec3f(1.0), pow(1.0 - AT, 5.0)) - metal.f82) / (AT * pow(1.0 - AT, 6.0));
    return saturate(mix(metal.f0, vec3f(1.0), grazing) - dip * cos_in * grazing * (1.0 - cos_in));
}

// Light that has `weight`, after a metal has mirrored it. Gold's red in RGB is about 1, though gold absorbs some of every
// red wavelength, so a plain product would make its grooves glow. The product is taken of a deeper red and a deeper
// blue, whose mixes are fitted to gold's spectrum over 2 to 15 bounces. White light and grey metal are not changed.
fn after_metal(weight: vec3f, reflectance: vec3f) -> vec3f {
    const GREEN_SHARES = vec3f(0.33, 0.0, 0.06);
    let product = mix(weight, weight.ggg, GREEN_SHARES) * mix(reflectance, reflectance.ggg, GREEN_SHARES);
    return max((product - GREEN_SHARES * product.g) / (1.0 - GREEN_SHARES), vec3f(0.0));
}

// One of GGX's visible normals, by a spherical cap (Dupuy and Benyoub 2023). The surface faces +Z.
fn visible_normal(to_eye: vec3f, alpha: vec2f, random_pair: vec2f) -> vec3f {
    let stretched = normalize(vec3f(alpha * to_eye.xy, to_eye.z));
    let on_cap = on_sphere(mix(1.0, -stretched.z, random_pair.x), random_pair.y).xzy;
    let halfway = on_cap + stretched;
    return normalize(vec3f(alpha * halfway.xy, max(halfway.z, 1e-6)));
}

// Smith's masking function for GGX (Walter and others 2007).
fn smith_g1(cos_out: f32, alpha: f32) -> f32 {
    let rise = max(cos_out, 0.0);
    return 2.0 * rise / (rise + sqrt(mix(rise * rise, 1.0, alpha * alpha)) + 1e-12);
}

// Picks the coat's reflection or the body, each as often as it carries the light. So a black body is hardly ever
// picked, and its gloss is clean from the first sample.
fn choose_lobe(gloss: Gloss, cos_in: f32) -> Lobe {
    let coat = fresnel_reflectance(cos_in, 1.0 / COAT_IOR);
    let total = coat + (1.0 - coat) * strongest_channel(gloss.color);
    if random() * total <= coat {
        return Lobe(vec3f(total), gloss.roughness, false);
    }
    return Lobe(gloss.color * total / strongest_channel(gloss.color), 1.0, true);
}

// A direction in the surface's own frame, where the normal is +Z.
struct Scattered {
    direction: vec3f,
    weight: vec3f,
    // The cosine between the eye and the microfacet that reflected it, which a metal's colour depends on.
    cos_facet: f32,
}

// `added_alpha` widens the lobe along X.
fn sample_lobe(lobe: Lobe, added_alpha: f32, to_eye: vec3f, random_pair: vec2f) -> Scattered {
    if lobe.is_diffuse {
        return Scattered(vec3f(on_disc(random_pair), sqrt(1.0 - random_pair.x)), lobe.tint, 1.0);
    }
    let alpha = max(lobe.roughness * lobe.roughness, 1e-5);
    let facet = visible_normal(to_eye, vec2f(alpha + added_alpha, alpha), random_pair);
    let direction = reflect(-to_eye, facet);
    var masking_alpha = alpha;
    if USES_FINISHES {
        masking_alpha += added_alpha * abs(direction.x) / max(length(direction.xy), 1e-6);
    }
    return Scattered(direction, lobe.tint * smith_g1(direction.z, masking_alpha), saturate(dot(to_eye, facet)));
}

// A share of 0 or 1 draws no random number.
fn happens(chance: f32) -> bool {
    return chance >= 1.0 || (chance > 0.0 && random() < chance);
}

// How a path goes on from an opaque part.
struct Bounce {
    direction: vec3f,
    weight: vec3f,
    // What a metal mirrors, besides `weight`. It is white for any other surface.
    metal_color: vec3f,
    is_diffuse: bool,
}

// `facing` is the triangle's own normal, on the side that the ray comes from. Open metal so has two sides.
fn bounce_off(opaque: Opaque, incident: vec3f, facing: vec3f, random_pair: vec2f) -> Bounce {
    var normal = opaque.normal * sign(dot(opaque.normal, facing));
    // At an outline a smooth normal can face away.
    normal = normalize(normal - incident * max(dot(normal, incident) + 0.01, 0.0));
    var axes = tangent_frame(normal);
    var added_alpha = 0.0;
    if USES_FINISHES {
        added_alpha = length(opaque.scratches);
        let along = normalize(cross(normal, opaque.scratches + 1e-6 * axes[0]));
        axes = mat3x3f(cross(along, normal), along, normal);
    }
    let to_eye = -incident * axes;

    var is_metal = true;
    var lobe = Lobe(vec3f(1.0), opaque.metal.roughness, false);
    if USES_COATS {
        is_metal = happens(opaque.metallic);
        if !is_metal {
            lobe = choose_lobe(opaque.gloss, to_eye.z);
        }
    }
    let scattered = sample_lobe(lobe, added_alpha, to_eye, random_pair);
    let metal_color = select(vec3f(1.0), metal_reflectance(opaque.metal, scattered.cos_facet), is_metal);
    // A direction that would pass through the triangle is mirrored in it.
    let direction = axes * scattered.direction;
    return Bounce(normalize(direction - 2.0 * min(dot(direction, facing), 0.0) * facing), scattered.weight, metal_color, lobe.is_diffuse);
}
