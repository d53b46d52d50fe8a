// Follows a `ConvexPath`, and looks up the light of several exits together. A software renderer runs both sides of a
// branch, so it would otherwise pay for a lookup at every bounce, though most let nothing out.

// Enough for nearly every path through a diamond.
const MOST_QUEUED = 5;

struct Exit {
    point: vec3f,
    direction: vec3f,
    weight: vec3f,
}

// The newest first. They are shifted, since a software renderer is slow to index an array by a variable.
var<private> queued: array<Exit, MOST_QUEUED>;
var<private> queued_count: i32;

fn let_out(point: vec3f, direction: vec3f, weight: vec3f) -> vec3f {
    queued = array(Exit(point, direction, weight), queued[0], queued[1], queued[2], queued[3]);
    queued_count++;
    return vec3f();
}

// Empties the queue.
fn queued_light() -> vec3f {
    var light = vec3f();
    while queued_count > 0 {
        light += light_along(queued[0].point, queued[0].direction, queued[0].weight);
        queued = array(queued[1], queued[2], queued[3], queued[4], queued[4]);
        queued_count--;
        if queued_count == 0 {
            break;
        }
    }
    return light;
}

// The loops test at both ends. The end spares lavapipe an idle turn, but with that test alone Mesa 22.3.6 gets them wrong.
fn gather(tracing: Tracing, start: vec3f, start_direction: vec3f) -> Gathered {
    var path = path_from(start, start_direction);
    var bounces_left = tracing.max_bounces;
    while bounces_left > 0 {
        while bounces_left > 0 {
            path = after_bounce(tracing, path);
            bounces_left = select(bounces_left - 1, 0, is_faint(path));
            if bounces_left == 0 || queued_count == MOST_QUEUED {
                break;
            }
        }
        path.light += queued_light();
        if bounces_left == 0 {
            break;
        }
    }
    return gathered_by(tracing, path);
}
