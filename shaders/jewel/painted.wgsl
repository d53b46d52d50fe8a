// The textures and vertex colours of a piece that has any. `src/material/jewel/paints.rs` lays out the rows.
// The host supplies paint_row(index), sheet_texel(place) and is_textured(part).

const COLOR_MAP = 0u;
const FINISH_MAP = 1u;
const NORMAL_MAP = 2u;
const CLAMP = 1u;
const MIRROR = 2u;

struct TextureMap {
    // Its origin and size on the sheet, in texels. The size is 0 where the part has no such map.
    area: vec4f,
    // The rows of the transform from the mesh's coordinates to the map's.
    transform: mat2x3f,
    wrapping: vec2u,
    // For a colour map, whether its alpha counts. For a normal map, what its slopes are multiplied by.
    strength: f32,
}

fn texture_map(part: u32, kind: u32) -> TextureMap {
    let at = 1u + 3u * (3u * part + kind);
    let rows = mat2x4f(paint_row(at + 1u), paint_row(at + 2u));
    let wrapping = u32(rows[0].w);
    return TextureMap(paint_row(at), mat2x3f(rows[0].xyz, rows[1].xyz), vec2u(wrapping & 3u, wrapping >> 2u), rows[1].w);
}

// It has no mips, since a pixel's many samples filter it.
fn texel_of(map: TextureMap, uv: vec2f) -> vec4f {
    let raw = vec3f(uv, 1.0) * map.transform;
    var place = select(fract(raw), saturate(raw), map.wrapping == vec2u(CLAMP));
    place = select(place, 1.0 - abs(2.0 * fract(0.5 * raw) - 1.0), map.wrapping == vec2u(MIRROR));
    // Half a texel from its edge, so that the filter does not reach its neighbour on the sheet.
    let on_sheet = map.area.xy + clamp(place * map.area.zw, vec2f(0.5), max(map.area.zw - 0.5, vec2f(0.5)));
    let texel = sheet_texel(on_sheet);
    return select(vec4f(1.0), texel, map.area.z > 0.0);
}

fn from_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn corner_color(packed: f32) -> vec3f {
    return from_srgb(vec3f((vec3u(u32(packed)) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) / 255.0);
}

// The map's red follows u along the triangle, and its green runs against v, as in glTF.
fn bumped(normal: vec3f, map: TextureMap, triangle: i32, uvs: mat3x2f, uv: vec2f) -> vec3f {
    let a = corner_row(u32(3 * triangle)).xyz;
    let edges = mat2x3f(corner_row(u32(3 * triangle + 1)).xyz - a, corner_row(u32(3 * triangle + 2)).xyz - a);
    let first = vec3f(uvs[1] - uvs[0], 0.0) * map.transform;
    let second = vec3f(uvs[2] - uvs[0], 0.0) * map.transform;
    let winding = sign(first.x * second.y - first.y * second.x);
    if map.area.z == 0.0 || winding == 0.0 {
        return normal;
    }
    let along_u = normalize(winding * (edges * vec2f(second.y, -first.y)));
    let along_v = normalize(winding * (edges * vec2f(-second.x, first.x)));
    let tangent = normalize(along_u - normal * (0.999 * dot(along_u, normal)));
    let upward = cross(normal, tangent) * -sign(dot(cross(normal, tangent), along_v));
    let stored = 2.0 * texel_of(map, uv).xyz - 1.0;
    return normalize(map.strength * (stored.x * tangent + stored.y * upward) + max(stored.z, 0.05) * normal);
}

fn opaque_at(part: u32, hit: MeshHit) -> Opaque {
    var opaque = unpainted(part, hit);
    let first = u32(paint_row(0u).x) + 3u * u32(hit.triangle);
    let stored = mat3x4f(paint_row(first), paint_row(first + 1u), paint_row(first + 2u));
    let weights = vec3f(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    let uvs = mat3x2f(stored[0].xy, stored[1].xy, stored[2].xy);
    let uv = uvs * weights;
    // Engraving stays, whatever the part is made of.
    opaque.normal = bumped(opaque.normal, texture_map(part, NORMAL_MAP), hit.triangle, uvs, uv);
    if !is_textured(part) {
        return opaque;
    }
    let color_map = texture_map(part, COLOR_MAP);
    let texel = texel_of(color_map, uv);
    let finish = texel_of(texture_map(part, FINISH_MAP), uv);
    let corner_colors = mat3x3f(
        corner_color(stored[0].z),
        corner_color(stored[1].z),
        corner_color(stored[2].z),
    );
    let tint = from_srgb(texel.rgb) * max(corner_colors * weights, vec3f(0.0));
    opaque.metal = Metal(opaque.metal.f0 * tint, opaque.metal.roughness * finish.g, opaque.metal.f82 * sqrt(tint));
    opaque.gloss = Gloss(opaque.gloss.color * tint, opaque.gloss.roughness * finish.g);
    opaque.metallic *= finish.b;
    opaque.opacity *= mix(1.0, texel.a, color_map.strength);
    return opaque;
}
