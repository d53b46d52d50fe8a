// What every program that follows a ray starts from.

const PI = 3.14159265359;

struct Ray {
    origin: vec3f,
    direction: vec3f,
}

struct MeshHit {
    // It is -1 for a miss.
    triangle: i32,
    travel: f32,
    // The barycentric weights of the triangle's second and third corners.
    weights: vec2f,
}
