//! The passes that make a picture, in their order. Each records work into a batch, and none waits.
//!
//! | Pass | Reads | Writes |
//! |---|---|---|
//! | `ground` | The subject and the sky | A lit ground's shadow and caustic |
//! | `samples` | The scene, and those two | The film's layers |
//! | `denoise` | The film | The subject's layer, with its rough light smoothed |
//! | `flare` | The film | The picture's stars |
//! | `display` | The film and the stars | Finished pixels |
//! | `judge` | Finished pixels, each time that the samples have doubled | The workgroups that still take samples |

pub mod denoise;
pub mod display;
pub mod flare;
mod ground;
pub mod judge;
pub mod samples;
