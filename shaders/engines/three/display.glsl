{{ core }}

vec3 CustomToneMapping(vec3 color) {
    return glisten_tone_map(color * toneMappingExposure);
}
