// Where a ray from afar first meets a piece, or a lone stone that is traced as one.

// Starts the ray at the bounding sphere, which keeps a distant camera exact.
fn meet_piece(ray: ptr<function, Ray>) -> MeshHit {
    let span = sphere_span(*ray, sampling.bounds);
    if span.y <= 0.0 {
        return MeshHit(-1, 0.0, vec2f());
    }
    (*ray).origin += max(span.x, 0.0) * (*ray).direction;
    return cast_ray(*ray, OUTSIDE);
}
