#version 300 es
// The built-ins of a spatial shader that our exports use.
precision highp float;
uniform mat4 MODEL_MATRIX, VIEW_MATRIX, INV_VIEW_MATRIX, PROJECTION_MATRIX;
in vec3 VERTEX, NORMAL;
vec3 ALBEDO, EMISSION;
float DEPTH, METALLIC, ROUGHNESS;
