varying vec3 v_point_view;
varying vec3 v_point_mesh;
varying vec3 v_incident;
varying vec3 v_normal;
varying vec4 v_clip;
varying mat3 v_world_from_mesh;
