// A stream of random numbers from 0 to 1 for each invocation. Whoever starts a path sets its seed.

var<private> random_state: u32;
// A path may start with up to four numbers that are spread evenly over a pixel's samples, since its first choices
// show most. One that is 0 has been used.
var<private> first_numbers: vec4u;

fn random() -> f32 {
    random_state = pcg_hash(random_state);
    var bits = random_state;
    if USES_SUBSTANCE {
        bits = select(bits, first_numbers.x, first_numbers.x != 0u);
        first_numbers = vec4u(first_numbers.yzw, 0u);
    }
    return unit_float(bits);
}
