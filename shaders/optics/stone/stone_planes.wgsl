// Where a ray from the eye meets a convex stone, by its planes. The host supplies stone_middle(), a point well inside.

struct Wall {
    facet: u32,
    // In lengths of the direction. It is negative for a wall that the line has passed.
    travel: f32,
}

// Where a line leaves the stone, wherever on it `point` lies. For a line that misses, the answer means nothing.
fn last_wall(point: vec3f, direction: vec3f) -> Wall {
    const NEVER = 1e9;
    var wall = Wall(0u, NEVER);
    let words = candidate_words(EXIT_TABLE, point, direction);
    var at = words.x;
    loop {
        let four = candidates_in(EXIT_TABLE, at);
        let walls = mat4x4f(planes[four.x], planes[four.y], planes[four.z], planes[four.w]);
        let slopes = vec4f(direction, 0.0) * walls;
        let travels = select(vec4f(NEVER), vec4f(-point, 1.0) * walls / slopes, slopes > vec4f(1e-9));
        wall.travel = min(wall.travel, min(min(travels.x, travels.y), min(travels.z, travels.w)));
        let nearest = select(vec4i(-1), vec4i(four), travels == vec4f(wall.travel));
        let winner = max(max(nearest.x, nearest.y), max(nearest.z, nearest.w));
        wall.facet = select(wall.facet, u32(winner), winner >= 0);
        at++;
        if at >= words.y {
            break;
        }
    }
    return wall;
}

// `ray` starts on the bounding sphere or inside it.
fn first_crossing(ray: Ray) -> Crossing {
    let back = last_wall(ray.origin, ray.direction);
    let front = last_wall(ray.origin, -ray.direction);
    // The line has met the stone only if the stone's middle can see the point halfway between those walls.
    let halfway = ray.origin + 0.5 * (back.travel - front.travel) * ray.direction;
    let meets = last_wall(stone_middle(), halfway - stone_middle()).travel > 1.0;
    let is_inside = front.travel > 0.0;
    return Crossing(
        meets && back.travel > 0.0,
        max(-front.travel, 0.0),
        select(planes[front.facet].xyz, vec3f(0.0), is_inside),
        planes[back.facet].xyz,
    );
}
