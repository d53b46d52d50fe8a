{% extends "bevy/shader.wgsl" %}

{% block declarations %}
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> pose_rows: array<vec4f, {{ own.pose_rows }}>;

fn own_rows(column: i32, row: i32) -> vec4f {
    return pose_rows[column];
}

@vertex
fn vertex(corner: forward_io::Vertex) -> forward_io::VertexOutput {
    let grown = corner.position + sign(corner.position) * box_growth(material_params());
    var placed: forward_io::VertexOutput;
    placed.world_position = mesh_functions::get_world_from_local(corner.instance_index) * vec4f(grown, 1.0);
    placed.position = mesh_view_bindings::view.clip_from_world * placed.world_position;
    placed.world_normal = corner.normal;
    placed.instance_index = corner.instance_index;
    return placed;
}
{% endblock %}
