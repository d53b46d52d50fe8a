// Where light leaves the planes of a stone, by its table of candidates.

fn next_exit(point: vec3f, direction: vec3f) -> vec4f {
    let words = words_for(point, direction);
    var best = 0;
    var closest = 0.0;
    var at = words.x;
    loop {
        let four = candidates_in(at);
        let scores = vec4f(
            plane_closeness(planes[four.x], point, direction),
            plane_closeness(planes[four.y], point, direction),
            plane_closeness(planes[four.z], point, direction),
            plane_closeness(planes[four.w], point, direction),
        );
        if CANDIDATE_BITS == 8u {
            // The plane's index rides in the low bits of its closeness, so that one `max` picks both.
            let keys = (bitcast<vec4i>(scores) & vec4i(~255)) | vec4i(four);
            best = max(best, max(max(keys.x, keys.y), max(keys.z, keys.w)));
        } else {
            // Many facets meet at angles too shallow to spare those bits.
            closest = max(max(closest, scores.x), max(scores.y, scores.z));
            let winners = select(vec3i(-1), vec3i(four.xyz), scores.xyz == vec3f(closest));
            let winner = max(winners.x, max(winners.y, winners.z));
            best = select(best, winner, winner >= 0);
        }
        at++;
        if at >= words.y {
            break;
        }
    }
    return planes[best & i32(CANDIDATE_MASK)];
}
