//! The choices that depend on the kind of adapter. These are a GPU's, and `lavapipe.rs` has a software renderer's.

use std::time::Duration;

/// How long one submission should take. The window's frames wait behind it, and Windows resets a
/// device after two seconds, so there is room for a slice that turns out many times as costly.
pub const SLICE: Duration = Duration::from_millis(30);

/// Large tables, such as a hierarchy of triangles, are read from textures and not from buffers.
pub const USES_TABLE_TEXTURES: &str = "USES_TABLE_TEXTURES";
/// All rays go down a hierarchy to a leaf before any tests its triangles.
pub const USES_RUNS_OF_FORKS: &str = "USES_RUNS_OF_FORKS";

#[derive(Clone, Copy)]
pub struct Tuning {
    /// A change to every shader that leaves its results as they are.
    pub rewrite: fn(&mut naga::Module),
    /// The WGSL address space of small tables that are read at random.
    pub table_space: &'static str,
    /// Whether even a whole pass visits its workgroups in scattered order.
    pub always_scatters: bool,
    /// Whether the light that leaves a convex stone is looked up for several exits together.
    pub queues_lookups: bool,
    /// The `switches` that are on in every shader.
    pub switches: &'static [&'static str],
    /// Whether a stone with long loops is traced one wavelength to a dispatch.
    pub splits_long_loops: bool,
    /// The most rays that one wavelength may cast in a piece. A path's steps and bounces limit them too.
    pub most_rays: u32,
    /// The most samples of one pixel that are taken side by side: a power of two, up to `uniforms::LANES`.
    pub most_lanes: u32,
    /// How long a slice of work may be while no one is waiting for the window to answer.
    pub unattended_slice: Duration,
    pub ground: GroundEffort,
    /// The largest cube face that is baked within a frame or so.
    pub draft_face_size: u32,
    /// The side of a web page's poster, and the most samples that it gets.
    pub poster: [u32; 2],
    /// Whether the window paints only the shapes that have changed.
    pub repaints_changes_only: bool,
}

/// The size of a lit ground's map, and of one round of its light. The sides are multiples of 8, a workgroup's side.
#[derive(Clone, Copy, PartialEq)]
pub struct GroundEffort {
    pub map_side: u32,
    /// A round sends the square of this many photons.
    pub photon_side: u32,
    /// The shadow rays of each texel in a round.
    pub shadow_rays: u32,
    /// How many times both sides may be halved for a small picture.
    pub most_halvings: u32,
}

pub const GPU: Tuning = Tuning {
    rewrite: |_| (),
    table_space: "storage",
    always_scatters: false,
    queues_lookups: false,
    switches: &[],
    splits_long_loops: false,
    most_rays: u32::MAX,
    most_lanes: 32,
    unattended_slice: SLICE,
    ground: GroundEffort {
        map_side: 768,
        photon_side: 1024,
        shadow_rays: 4,
        most_halvings: 0,
    },
    draft_face_size: 512,
    poster: [800, 128],
    repaints_changes_only: false,
};
