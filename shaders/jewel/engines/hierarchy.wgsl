// Searches the hierarchy that `hierarchy.js` builds in a page. Its forks have two children, and a node is two rows of floats:
// the least corner of its box with its number of triangles, and the greatest with its first triangle or child.

const STACK_SIZE = 48;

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

// The nearest triangle that is sought.
fn cast_ray(ray: Ray, sought: Sought) -> MeshHit {
    const END = 0xffffffffu;
    let inverse = 1.0 / select(ray.direction, vec3f(1e-12), abs(ray.direction) < vec3f(1e-12));
    var hit = MeshHit(-1, 1e8, vec2f(0.0));
    var stack: array<u32, STACK_SIZE>;
    stack[0] = END;
    var depth = 1;
    var link = link_of(node_row(0u), node_row(1u));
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
