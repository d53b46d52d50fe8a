// Searches the hierarchy of `src/geometry/bvh.rs` for the triangle that a ray meets. The host supplies node_row(index).

const STACK_SIZE = 48;
// The rows that come before the forks.
const GRID_ROW = 0u;
const ROOT_ROW = 1u;

// A ray on the grid that the corners of the boxes lie on, which runs from 1 to 2. Distances along it stay what they were.
struct GridRay {
    origin: vec3f,
    inverse: vec3f,
    // For each axis, the shift that brings the side of a box that the ray meets first to the top of its word.
    near_shift: vec3u,
}

fn on_grid(ray: Ray) -> GridRay {
    let grid = bitcast<vec4f>(node_row(GRID_ROW));
    let direction = select(ray.direction, vec3f(1e-12), abs(ray.direction) < vec3f(1e-12));
    let near_shift = select(vec3u(16u), vec3u(0u), direction < vec3f(0.0));
    let width = 65536.0 * grid.w;
    return GridRay(1.0 + (ray.origin - grid.xyz) / width, width / direction, near_shift);
}

// Distances are compared by their bits. Those of positive floats are in the same order, and lavapipe need not test them for NaN.
fn distances_to_sides(node: vec4u, ray: GridRay, shift: vec3u) -> vec3i {
    // The steps become the mantissa of a float, as converting an integer is slow on a GPU. The bits that are left below
    // a box's greater side move it out by less than a step.
    const ONE = vec3u(0x3f800000u);
    let sides = bitcast<vec3f>(ONE | ((node.xyz << shift) >> vec3u(9u)));
    return bitcast<vec3i>((sides - ray.origin) * ray.inverse);
}

// The distance to a node's box by the slab test (Kay and Kajiya 1986), or a great one for a miss.
fn box_entry(node: vec4u, ray: GridRay) -> i32 {
    const MISS = 0x7f000000;
    let near = distances_to_sides(node, ray, ray.near_shift);
    let far = distances_to_sides(node, ray, ray.near_shift ^ vec3u(16u));
    let entry = max(max(near.x, near.y), max(near.z, 0));
    return select(MISS, entry, entry <= min(min(far.x, far.y), far.z));
}

struct Children {
    links: vec4u,
    entries: vec4i,
}

// The nearest comes first. They are sorted by Batcher's network of five comparisons.
fn children_of(fork: u32, ray: GridRay) -> Children {
    let first = fork >> 4u;
    let a = node_row(first);
    let b = node_row(first + 1u);
    let c = node_row(first + 2u);
    let d = node_row(first + 3u);
    var links = vec4u(a.w, b.w, c.w, d.w);
    var entries = vec4i(box_entry(a, ray), box_entry(b, ray), box_entry(c, ray), box_entry(d, ray));

    let swaps_in_pairs = (entries.yw < entries.xz).xxyy;
    links = select(links, links.yxwz, swaps_in_pairs);
    entries = select(entries, entries.yxwz, swaps_in_pairs);
    let swaps_across = (entries.zw < entries.xy).xyxy;
    links = select(links, links.zwxy, swaps_across);
    entries = select(entries, entries.zwxy, swaps_across);
    let swaps_middle = entries.z < entries.y;
    return Children(select(links, links.xzyw, swaps_middle), select(entries, entries.xzyw, swaps_middle));
}

// The nearest triangle that is sought.
fn cast_ray(ray: Ray, sought: Sought) -> MeshHit {
    const END = 0xffffffffu;
    let grid_ray = on_grid(ray);
    var hit = MeshHit(-1, 1e8, vec2f(0.0));
    // It keeps no distances. On a GPU, dropping stacked nodes by their distance is 11% slower.
    var stack: array<u32, STACK_SIZE>;
    stack[0] = END;
    var depth = 1;
    var link = node_row(ROOT_ROW).w;
    loop {
        loop {
            if is_fork(link) {
                let children = children_of(link, grid_ray);
                let reach = bitcast<i32>(max(hit.travel, 1e-30));
                if children.entries.w < reach && depth < STACK_SIZE {
                    stack[depth] = children.links.w;
                    depth++;
                }
                if children.entries.z < reach && depth < STACK_SIZE {
                    stack[depth] = children.links.z;
                    depth++;
                }
                if children.entries.y < reach && depth < STACK_SIZE {
                    stack[depth] = children.links.y;
                    depth++;
                }
                link = children.links.x;
                if children.entries.x >= reach {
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
            // As a function of its own, this loop makes a ring 8% slower on a GPU.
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
