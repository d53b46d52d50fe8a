{% include "three/varyings.glsl" %}

void main() {
    mat4 world_from_mesh = modelMatrix;
#ifdef USE_INSTANCING
    world_from_mesh *= instanceMatrix;
#endif
    vec4 point_world = world_from_mesh * vec4(position, 1.0);
    v_point_view = (viewMatrix * point_world).xyz;
    v_point_mesh = position;
    v_incident = (vec4(isOrthographic ? vec3(0.0, 0.0, -1.0) : v_point_view, 0.0) * viewMatrix).xyz;
    v_normal = normal * inverse(mat3(world_from_mesh));
    v_world_from_mesh = mat3(world_from_mesh);
    v_clip = projectionMatrix * vec4(v_point_view, 1.0);
    gl_Position = v_clip;
}
