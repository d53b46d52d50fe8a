{% include "three/varyings.glsl" %}

{% for property in properties %}
uniform {{ property.glsl_type }} {{ property.name }};
{% endfor %}
// -1 where the environment came from image files, which three.js mirrors.
uniform float environment_flip;
uniform sampler2D back_faces;
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;

{% for map in maps %}
uniform samplerCube {{ map.name }}_texture;

vec3 {{ map.name }}(vec3 d) {
{% if shading == "traced" %}
    d = v_world_from_mesh * d;
{% endif %}
    return textureLod({{ map.name }}_texture, vec3({{ "environment_flip * " if loop.first else "-" }}d.x, d.yz), 0.0).rgb;
}

{% endfor %}
{% for image in images if image.name != "shadow_image" %}
uniform sampler2D {{ image.name }}_texture;

vec{{ image.channels | length }} {{ image.name }}(vec2 uv) {
    return textureLod({{ image.name }}_texture, uv, 0.0).{{ image.channels }};
}

{% endfor %}
{% include "glsl/body.glsl" %}

void main() {
{% if shading == "cubemap" %}
    vec3 along = normalize(v_incident);
    vec3 outward = normalize(v_normal);
#ifdef BACK_FACES
    gl_FragColor = vec4(min(diamond_back(material_params(), along, outward), 65000.0), 1.0);
#else
{% if one_pass %}
    vec3 back = diamond_guessed_back(material_params(), along, outward);
{% else %}
    vec3 back = texture2D(back_faces, 0.5 + 0.5 * v_clip.xy / v_clip.w).rgb;
{% endif %}
    gl_FragColor = vec4(back + diamond_front(material_params(), along, outward, normalize(to_light), light_color), 1.0);
#endif
{% elif shading == "traced" %}
    mat3 mesh_from_world = inverse(v_world_from_mesh);
    vec3 along = normalize(mesh_from_world * v_incident);
    gl_FragColor = vec4(traced_stone(material_params(), v_point_mesh, along, normalize(mesh_from_world * to_light), light_color), 1.0);
{% else %}
    vec3 point_view = v_point_view;
    gl_FragColor = draw_character(modelViewMatrix, viewMatrix, isOrthographic, point_view);
    if (gl_FragColor.a == 0.0) {
        discard;
    }
    vec4 clip = projectionMatrix * vec4(point_view, 1.0);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
{% endif %}
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
}
