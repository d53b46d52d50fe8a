// What the body is made of at a point of its surface.

struct Skin {
    color: vec3f,
    // How matte, glossy, metal and glowing it is.
    finish: vec4f,
    jelly: f32,
    // What bumps add to the normal.
    tilt: vec3f,
    group: f32,
}

fn with_shape(skin: Skin, i: i32, point: vec3f, share: f32) -> Skin {
    var mixed = skin;
    var color = ball(i, 3).rgb;
    if USES_MARKINGS {
        let marked = marking(i, point);
        color = mix(color, ball(i, 7).rgb, marked.w);
        mixed.tilt = mix(skin.tilt, marked.xyz, share);
    }
    mixed.color = mix(skin.color, color, share);
    if is_elaborate() {
        mixed.finish = mix(skin.finish, ball(i, 4), share);
    }
    if USES_JELLY {
        mixed.jelly = mix(skin.jelly, ball(i, 6).w, share);
    }
    return mixed;
}

// The shapes' colours and finishes, blended by nearness, under the paint.
fn body_skin(p: CharacterParams, point: vec3f, layer: f32) -> Skin {
    let ends = ball_counts();
    let sharpness = p.blend * p.color_sharpness;
    var skin = Skin(vec3f(0.0), vec4f(0.0), 0.0, vec3f(0.0), 0.0);
    if USES_LAYERS {
        skin.group = nearest_group(point, p.blend, layer).y;
    }
    var least = 1e6;
    var weights = 0.0;
    for (var i = 0; i < ends.z; i++) {
        if USES_LAYERS {
            if ball(i, 6).x != skin.group || !is_in_layer(i, layer) {
                continue;
            }
        }
        let gap = ball_distance(i, point);
        let softness = ball(i, 3).a + 1e-5;
        var share = 1.0 - smoothstep(-softness, softness, gap);
        if i < ends.y {
            // In a hollow, the surface is as near to the carving shape as it is deep in the carved one.
            let nearer = min(abs(gap), least);
            // Weights are kept relative to the nearest shape so far, so that they cannot all underflow.
            let weight = exp(sharpness * (nearer - abs(gap)));
            weights = weights * exp(sharpness * (nearer - least)) + weight;
            share = weight / max(weights, 1e-20);
            least = nearer;
        }
        skin = with_shape(skin, i, point, share);
    }
    return skin;
}

// Where a ray has met the body, in model space.
struct Touch {
    point: vec3f,
    incident: vec3f,
    // With the skin's bumps.
    normal: vec3f,
    skin: Skin,
}

fn touch(p: CharacterParams, point: vec3f, incident: vec3f) -> Touch {
    var met = Touch(point, incident, body_normal(point, p.blend, ALL_SHAPES), body_skin(p, point, ALL_SHAPES));
    if USES_MARKINGS {
        met.normal = normalize(met.normal * (1.0 - dot(met.skin.tilt, met.normal)) + met.skin.tilt);
    }
    return met;
}
