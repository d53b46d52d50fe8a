fn pose_row(i: i32) -> vec4f {
    return own_rows(i, 0);
}

fn drawn(p: CharacterParams, at: MeshPoint, to_light: vec3f, light_color: vec3f) -> vec4f {
    let view_from_model = at.view_from_world * at.world_from_mesh;
    let model_from_view = inverse_of(turn_of(view_from_model));
    let along = incident_in_view(at);
    let to_eye = select(length(model_from_view * point_in_view(at)), 1e6, at.is_parallel > 0.5);
    let met = meet_character(p, at.place, normalize(model_from_view * along), to_eye);
    if met.is_seen < 0.5 {
        return MISSED;
    }
    let normal = normalize(met.normal_model * model_from_view);
    let light_view = turn_of(at.view_from_world) * to_light;
    let color = shade_character(p, met, along, normal, light_view, model_from_view * light_view, light_color);
    return vec4f(color, (view_from_model * vec4f(met.point_model, 1.0)).z);
}
