// Triangles in the hierarchy of `src/geometry/bvh.rs`. The material supplies the type `Sought`, and
// is_sought(sought, triangle, is_front, travel), which says where a ray stops. The host supplies node_row(index) and
// corner_row(index).

const STACK_SIZE = 48;

// A node's number of triangles, which is 0 for a fork, and above its four bits its first triangle or child.
fn link_of(low: vec4f, high: vec4f) -> u32 {
    return u32(low.w) | (u32(high.w) << 4u);
}

// The distance to a node's box by the slab test (Kay and Kajiya 1986), or a great one for a miss.
fn box_entry(least: vec3f, most: vec3f, origin: vec3f, inverse: vec3f) -> f32 {
    let a = (least - origin) * inverse;
    let b = (most - origin) * inverse;
    let low = min(a, b);
    let high = max(a, b);
    let near = max(max(low.x, low.y), max(low.z, 0.0));
    return select(1e9, near, near <= min(min(high.x, high.y), high.z));
}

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

fn is_fork(link: u32) -> bool {
    return (link & 15u) == 0u;
}

// The nearest triangle that is sought.
fn cast_ray(ray: Ray, sought: Sought) -> MeshHit {
    const END = 0xffffffffu;
    let inverse = 1.0 / select(ray.direction, vec3f(1e-12), abs(ray.direction) < vec3f(1e-12));
    var hit = MeshHit(-1, 1e8, vec2f(0.0));
    // It keeps no distances. On a GPU, dropping stacked nodes by their distance is 11% slower.
    var stack: array<u32, STACK_SIZE>;
    stack[0] = END;
    var depth = 1;
    var link = link_of(node_row(0u), node_row(1u));
    loop {
        loop {
            if is_fork(link) {
                let first = 2u * (link >> 4u);
                let boxes = mat4x4f(node_row(first), node_row(first + 1u), node_row(first + 2u), node_row(first + 3u));
                let entries = vec2f(
                    box_entry(boxes[0].xyz, boxes[1].xyz, ray.origin, inverse),
                    box_entry(boxes[2].xyz, boxes[3].xyz, ray.origin, inverse),
                );
                let links = vec2u(link_of(boxes[0], boxes[1]), link_of(boxes[2], boxes[3]));
                let in_order = select(links, links.yx, entries.y < entries.x);
                link = in_order.x;
                if max(entries.x, entries.y) < hit.travel && depth < STACK_SIZE {
                    stack[depth] = in_order.y;
                    depth++;
                }
                if min(entries.x, entries.y) >= hit.travel {
                    depth--;
                    link = stack[depth];
                }
            }
            // On a GPU it is 23% slower for all rays to reach a leaf before any tests its triangles.
            var goes_on = false;
            if USES_RUNS_OF_FORKS {
                goes_on = is_fork(link);
            }
            if !goes_on {
                break;
            }
        }
        if link != END && !is_fork(link) {
            var triangle = link >> 4u;
            let end = triangle + (link & 15u);
            loop {
                hit = nearer_hit(hit, ray, sought, triangle);
                triangle++;
                if triangle >= end {
                    break;
                }
            }
            depth--;
            link = stack[depth];
        }
        if link == END {
            break;
        }
    }
    return hit;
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
