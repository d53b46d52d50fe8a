// A stream of random numbers from 0 to 1 for each invocation. Whoever starts a path sets its seed.

var<private> random_state: u32;

fn random() -> f32 {
    random_state = pcg_hash(random_state);
    return unit_float(random_state);
}
