// A piece's parts, and what each is made of. `src/material/jewel/tables.rs` fills the buffers.

// The material number of a part that is left out.
const HIDDEN = 255u;
// Stones with tables of both widths share one shader.
const PACKS_SCORES = false;

// A gem has only `gem`, and an opaque part all the rest.
struct PartMaterial {
    gem: Gem,
    metal: Metal,
    gloss: Gloss,
    kind: u32,
    metallic: f32,
    opacity: f32,
    is_textured: u32,
    // Its place in `effects`.
    effects: u32,
    // The members of its `MetalFinish`.
    finish: u32,
    finish_strength: f32,
    finish_size: f32,
}

struct PieceMaterials {
    materials: array<PartMaterial, 256>,
    // The material number of each part, a byte each.
    assigned: array<vec4u, 1024>,
    effects: array<Effects, 84>,
    // For each `Band`, its three rows and then its radius.
    bands: array<mat4x4f, 4>,
    max_bounces: u32,
    metal_tint: f32,
}

@group(0) @binding(11) var<uniform> caster: PieceMaterials;
// Four for each part, which are its `Solid`, and then the shapes' planes.
@group(0) @binding(12) var<storage> solids: array<vec4u>;
@group(0) @binding(51) var solid_texture: TableTexture;
// For each triangle its part with its groove above that, and then the shapes' tables of exits.
@group(0) @binding(13) var<storage> words: array<u32>;
@group(0) @binding(52) var word_texture: TableTexture;
// Only a piece with textures or vertex colours has these two.
@group(0) @binding(15) var<storage> paints: array<vec4f>;
@group(0) @binding(16) var texture_sheet: texture_2d<f32>;

fn solid_row(index: u32) -> vec4u {
    if USES_TABLE_TEXTURES {
        return textureLoad(solid_texture, table_place(index));
    } else {
        return solids[index];
    }
}

fn word_at(index: u32) -> u32 {
    if USES_TABLE_TEXTURES {
        return word_in(textureLoad(word_texture, table_place(index >> 2u)), index);
    } else {
        return words[index];
    }
}

fn part_of(triangle: u32) -> u32 {
    return word_at(triangle) & 0xffffu;
}

fn groove_of(triangle: u32) -> f32 {
    return f32(255u - (word_at(triangle) >> 16u)) / 254.0;
}

fn metal_tint() -> f32 {
    return caster.metal_tint;
}

fn material_number(part: u32) -> u32 {
    return (caster.assigned[part >> 4u][(part >> 2u) & 3u] >> (8u * (part & 3u))) & 255u;
}

fn kind_of(part: u32) -> u32 {
    return caster.materials[material_number(part)].kind;
}

fn gem_of(part: u32) -> Gem {
    return caster.materials[material_number(part)].gem;
}

fn effects_of(part: u32) -> Effects {
    return caster.effects[caster.materials[material_number(part)].effects];
}

fn color_of(part: u32) -> vec3f {
    return caster.materials[material_number(part)].gloss.color;
}

fn unpainted(part: u32, hit: MeshHit) -> Opaque {
    let material = caster.materials[material_number(part)];
    return Opaque(material.metal, material.gloss, material.metallic, material.opacity, smooth_normal(hit), vec3f());
}

fn max_bounces() -> u32 {
    return caster.max_bounces;
}

fn solid_of(part: u32) -> Solid {
    let at = 4u * part;
    let rows = mat3x4f(bitcast<vec4f>(solid_row(at)), bitcast<vec4f>(solid_row(at + 1u)), bitcast<vec4f>(solid_row(at + 2u)));
    let rest = solid_row(at + 3u);
    return Solid(rows, bitcast<f32>(rest.x), ExitTable(rest.y, rest.z, rest.w & 255u), rest.w > 255u);
}

// The stone that the ray is in. That stone wins over any metal that enters it.
alias Sought = i32;

// Metal stops a ray from behind too, as files have open sheets, but not where the ray has just left it.
fn is_sought(stone: Sought, triangle: u32, is_front: bool, travel: f32) -> bool {
    let part = part_of(triangle);
    if stone != OUTSIDE {
        return !is_front && part == u32(stone);
    }
    let number = material_number(part);
    return number != HIDDEN && (is_front || (travel > 2e-4 && caster.materials[number].kind != GEM));
}

fn exit_word(index: u32) -> u32 {
    return word_at(index);
}

fn exit_plane(index: u32) -> vec4f {
    return bitcast<vec4f>(solid_row(index));
}

fn is_textured(part: u32) -> bool {
    return caster.materials[material_number(part)].is_textured != 0u;
}

fn paint_row(index: u32) -> vec4f {
    return paints[index];
}

fn sheet_texel(place: vec2f) -> vec4f {
    return textureSampleLevel(texture_sheet, clamping, place / vec2f(textureDimensions(texture_sheet)), 0.0);
}

fn finish_row(part: u32) -> vec4f {
    let material = caster.materials[material_number(part)];
    return vec4f(f32(material.finish), material.finish_strength, material.finish_size, 0.0);
}

fn band_rows(index: i32) -> mat4x4f {
    return caster.bands[index];
}
