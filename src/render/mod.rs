//! Everything on the GPU. One primitive, [`View::draw`], serves the viewport, thumbnails, exports
//! and benchmarks. A material is seen only through [`Shaded`].

mod batch;
mod device;
mod film;
mod forecast;
mod gpu;
mod ground_light;
mod kernel;
mod lavapipe;
pub mod lens;
pub mod mipped_cube;
mod pace;
pub mod params;
mod passes;
mod probe;
pub mod program;
mod readback;
mod renderer;
pub mod shader_file;
mod shot;
pub mod spectrum;
mod staged;
mod staging;
mod still;
mod submission;
pub mod surround;
mod sweep;
pub mod switches;
mod technique;
pub mod terms;
#[cfg(test)]
mod tests;
mod textures;
mod tiling;
mod tuning;
pub mod uniforms;
mod uploads;
mod view;

pub use self::{
    device::{Device, device_descriptor, instance_descriptor, quiet_missing_display},
    gpu::{Gpu, SubmissionGate},
    lavapipe::tuning_for,
    renderer::Renderer,
    shot::Shot,
    staged::Staged,
    staging::ground_of,
    staging::{Shaded, Staging},
    submission::Submission,
    technique::Technique,
    textures::Canvas,
    tuning::SLICE,
    view::View,
};

pub use self::staged::USES_DENOISER;
