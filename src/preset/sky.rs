//! The parameters of a sky on its own, for making a skybox.

use super::table::{meta, section};

section! {
    Sky {
        reference_balls: bool = false,
            meta("Reference balls", "Shows a matte 18% grey ball and a chrome ball, which tell how the sky will light a scene.");
    }
}
