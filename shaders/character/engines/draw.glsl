// Alpha is 0 for a miss. `point_view` goes in on the box and comes out on the character.
vec4 draw_character(mat4 view_from_model, vec3 light_view, vec3 light_linear, bool is_parallel, inout vec3 point_view) {
    mat4 model_from_view = inverse(view_from_model);
    vec3 along_view = is_parallel ? vec3(0.0, 0.0, -1.0) : normalize(point_view);
    vec3 box_point = (model_from_view * vec4(point_view, 1.0)).xyz;
    vec3 along_model = normalize((model_from_view * vec4(along_view, 0.0)).xyz);
    float to_eye = is_parallel ? 1000000.0 : distance(box_point, model_from_view[3].xyz);
    CharacterParams tuned = material_params();
    Meeting met = meet_character(tuned, box_point, along_model, to_eye);
    if (met.is_seen < 0.5) {
        return vec4(0.0);
    }
    point_view = (view_from_model * vec4(met.point_model, 1.0)).xyz;
    vec3 normal_view = normalize((vec4(met.normal_model, 0.0) * model_from_view).xyz);
    vec3 light_model = (model_from_view * vec4(light_view, 0.0)).xyz;
    return vec4(shade_character(tuned, met, along_view, normal_view, normalize(light_view), light_model, light_linear), 1.0);
}
