{# A pass over the viewer's whole picture. #}
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;

uniform mat4 lens;
uniform vec2 picture_size;
uniform sampler2D ground_texture;
out vec4 pixel_color;

vec4 ground_map(vec2 uv) {
    return textureLod(ground_texture, vec2(uv.x, 1.0 - uv.y), 0.0);
}

vec3 cube_level(samplerCube cube, vec3 d, float level) {
    return textureLod(cube, vec3(-d.x, d.yz), level).rgb;
}

// In pixels from the top left corner, as the editor counts.
vec2 pixel_position() {
    return vec2(gl_FragCoord.x, picture_size.y - gl_FragCoord.y);
}

{% block host %}{% endblock %}

// Translated from the editor's own shaders.
{{ pass_core }}

void main() {
    set_frame(lens, picture_size);
{% block main %}{% endblock %}
}
