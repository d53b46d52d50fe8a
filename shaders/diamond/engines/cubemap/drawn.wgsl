// With two passes, the material draws the back faces first, and adds the front faces to them.
fn drawn(p: CubemapParams, at: MeshPoint, to_light: vec3f, light_color: vec3f) -> vec4f {
    let along = incident_in_world(at);
    let outward = normalize(at.normal * inverse_of(turn_of(at.world_from_mesh)));
    let front = diamond_front(p, along, outward, to_light, light_color);
{% if drawing.has_back_pass %}
    return vec4f(select(diamond_back(p, along, outward), front, at.is_front > 0.5), 0.0);
{% else %}
    return vec4f(front + diamond_guessed_back(p, along, outward), 0.0);
{% endif %}
}
