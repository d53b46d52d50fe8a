// The terms of the modes that follow light through the stone.

fn term_reflection(t: Terms) -> vec3f {
    return t.light.reflection;
}

fn mute_reflection(t: ptr<function, Terms>) {
    (*t).light.reflection = vec3f();
}

fn term_transmission(t: Terms) -> vec3f {
    return t.light.transmission;
}

fn mute_transmission(t: ptr<function, Terms>) {
    (*t).light.transmission = vec3f();
}

fn term_fire(t: Terms) -> vec3f {
    return t.fire;
}

fn term_specular(t: Terms) -> vec3f {
    return t.light.specular;
}

fn mute_specular(t: ptr<function, Terms>) {
    (*t).light.specular = vec3f();
}
