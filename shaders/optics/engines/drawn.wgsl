{% block declarations %}{% endblock %}
var<private> mesh_turn: mat3x3f;

fn mesh_from_world(vector: vec3f) -> vec3f {
    return mesh_turn * vector;
}

fn wall_in_world(wall: vec3f) -> vec3f {
    return wall * mesh_turn;
}

fn world_from_editor(in_editor: vec3f) -> vec3f {
    return in_editor;
}

fn drawn(p: {{ params_struct }}, at: MeshPoint, to_light: vec3f, light_color: vec3f) -> vec4f {
    {% block prepare %}{% endblock %}
    let scaled = turn_of(at.world_from_mesh);
    let unscaled = scaled * pow(abs(determinant(scaled)), -1.0 / 3.0);
    mesh_turn = inverse_of(unscaled);
    let place = unscaled * from_center(at.place);
    let along = incident_in_world(at);
    let pixel_span = length(cross(dpdx(place), along));
    return vec4f(stone_color(p, place, along, normalize(wall_in_world(at.normal)), pixel_span, to_light, light_color), 0.0);
}
