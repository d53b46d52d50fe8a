{# Both stages are this text, the first with VERTEX_STAGE defined. A material's three.glsl fills the blocks. #}
{% for property in properties %}
uniform {{ property.glsl_type }} {{ property.name }};
{% endfor %}
// -1 where the environment came from image files, which three.js mirrors.
uniform float environment_flip;
{% if drawing.has_back_pass %}
uniform sampler2D back_faces;
{% endif %}

{% block declarations %}{% endblock %}

{% for map in maps %}
uniform samplerCube {{ map.name }}_texture;

vec3 {{ map.name }}_level(vec3 d, float level) {
    vec3 d_world = {% block world_direction %}d{% endblock %};
    return textureLod({{ map.name }}_texture, vec3({{ "environment_flip * " if map.is_environment else "-" }}d_world.x, d_world.yz), level).rgb;
}

vec3 {{ map.name }}(vec3 d) {
    return {{ map.name }}_level(d, 0.0);
}

{% if map.has_mips %}
vec3 {{ map.name }}_coarse(vec3 d, float side) {
    return {{ map.name }}_level(d, log2(float(textureSize({{ map.name }}_texture, 0).x) / side));
}

{% endif %}
{% endfor %}
{% for image in images %}
uniform sampler2D {{ image.name }}_texture;

vec{{ image.channels | length }} {{ image.name }}(vec2 uv) {
    return textureLod({{ image.name }}_texture, uv, 0.0).{{ image.channels }};
}

{% endfor %}
{% for grid in grids %}
uniform highp sampler2D {{ grid.name }}_texture;

vec4 {{ grid.name }}(int column, int row) {
    return texelFetch({{ grid.name }}_texture, ivec2(column, row), 0);
}

{% endfor %}
{% for table in tables %}
const vec4 {{ table.name }}_rows[{{ table.rows | length }}] = vec4[{{ table.rows | length }}](
{% for row in table.rows %}
    vec4({{ row }}){{ "" if loop.last else "," }}
{% endfor %}
);

vec4 {{ table.name }}(int i) {
    return {{ table.name }}_rows[i];
}

{% endfor %}
{% include "core.txt" %}

#ifdef VERTEX_STAGE
mat4 instance_matrix() {
#ifdef USE_INSTANCING
    return modelMatrix * instanceMatrix;
#else
    return modelMatrix;
#endif
}

// In the world, and not of length 1.
vec3 from_eye(vec4 point_view) {
    return (vec4(isOrthographic ? vec3(0.0, 0.0, -1.0) : point_view.xyz, 0.0) * viewMatrix).xyz;
}

void main() {
{% block vertex %}{% endblock %}
}
#else
#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
uniform float logDepthBufFC;
#endif

// What the depth buffer holds for a point, whichever kind the renderer has.
float depth_of(vec4 clip) {
#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    if (!isOrthographic) {
        return 0.5 * logDepthBufFC * log2(1.0 + clip.w);
    }
#endif
#ifdef USE_REVERSED_DEPTH_BUFFER
    return clip.z / clip.w;
#else
    return 0.5 + 0.5 * clip.z / clip.w;
#endif
}

{% block fragment_functions %}{% endblock %}
void main() {
{% if not drawing.writes_depth %}
#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
    gl_FragDepth = isOrthographic ? gl_FragCoord.z : depth_of(vec4(1.0 / gl_FragCoord.w));
#endif
{% endif %}
{% block fragment %}{% endblock %}
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
}
#endif
