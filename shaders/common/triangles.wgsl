// The triangles at the leaves of a hierarchy. The material supplies the type `Sought`, and
// is_sought(sought, triangle, is_front, travel), which says where a ray stops. The host supplies corner_row(index).

// The margins keep rays from slipping between two triangles.
fn is_on_triangle(weights: vec2f) -> bool {
    return min(weights.x, weights.y) > -1e-4 && weights.x + weights.y < 1.0001;
}

// Möller and Trumbore's test (1997).
fn nearer_hit(hit: MeshHit, ray: Ray, sought: Sought, triangle: u32) -> MeshHit {
    let a = corner_row(3u * triangle).xyz;
    let ab = corner_row(3u * triangle + 1u).xyz - a;
    let ac = corner_row(3u * triangle + 2u).xyz - a;
    let p = cross(ray.direction, ac);
    let q = cross(ray.origin - a, ab);
    let determinant = dot(ab, p);
    let found = vec3f(dot(ray.origin - a, p), dot(ray.direction, q), dot(ac, q)) / determinant;
    var nearer = hit;
    if is_on_triangle(found.xy) && found.z > -1e-5 && found.z < hit.travel && is_sought(sought, triangle, determinant > 0.0, found.z) {
        nearer = MeshHit(i32(triangle), found.z, found.xy);
    }
    return nearer;
}

// A link to a node holds its number of triangles, which is 0 for a fork, and above those four bits its first triangle or child.
fn is_fork(link: u32) -> bool {
    return (link & 15u) == 0u;
}

fn face_normal(triangle: i32) -> vec3f {
    let a = corner_row(u32(3 * triangle)).xyz;
    let normal = cross(corner_row(u32(3 * triangle + 1)).xyz - a, corner_row(u32(3 * triangle + 2)).xyz - a);
    return normalize(normal / max(max(abs(normal.x), abs(normal.y)), max(abs(normal.z), 1e-30)));
}

// Octahedral coordinates (Meyer and others 2010), of 12 bits each.
fn file_normal(corner: i32) -> vec3f {
    let bits = u32(corner_row(u32(corner)).w);
    let folded = vec2f(vec2u(bits >> 12u, bits & 4095u)) / 2047.0 - 1.0;
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let signs = select(vec2f(-1.0), vec2f(1.0), folded > vec2f(0.0));
    return normalize(vec3f(folded + signs * min(z, 0.0), z));
}

fn smooth_normal(hit: MeshHit) -> vec3f {
    let first = 3 * max(hit.triangle, 0);
    let rest = 1.0 - hit.weights.x - hit.weights.y;
    return normalize(file_normal(first) * rest + file_normal(first + 1) * hit.weights.x + file_normal(first + 2) * hit.weights.y);
}
