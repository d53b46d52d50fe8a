//! One pass over a grid of threads, taken a slice at a time.
//!
//! A slice's workgroups are scattered over the whole grid, on a lattice. So every slice costs about
//! the same, wherever the subject is, and the time of one predicts the next.
//! `shaders/common/sweep.wgsl` finds each group's place.

use glam::{UVec2, UVec4, uvec2};

use super::uniforms::Sampling;

/// The side of a workgroup, in threads.
pub const GROUP_SIDE: u32 = 8;
pub const GROUP_THREADS: u64 = (GROUP_SIDE * GROUP_SIDE) as u64;
/// The most groups along one side of a dispatch that every adapter takes.
const MOST_GROUPS: u32 = 65_535;
/// The steps of the lattice, as shares of the grid's sides. They spread points evenly in a plane (Roberts 2018).
const LATTICE_STEPS: [f32; 2] = [0.754_877_7, 0.569_840_3];

pub struct Sweep {
    groups: UVec2,
    strides: UVec2,
    always_scatters: bool,
    next_group: u32,
}

/// What one dispatch is to do.
pub struct Slice {
    /// The size to dispatch.
    pub threads: UVec2,
    pub thread_count: u64,
    pub ends_pass: bool,
    lattice: UVec4,
    group_range: UVec2,
}

impl Slice {
    pub fn applied_to(&self, sampling: Sampling) -> Sampling {
        Sampling {
            lattice: self.lattice,
            group_range: self.group_range,
            ..sampling
        }
    }
}

fn in_rows(groups: u32) -> UVec2 {
    let rows = groups.div_ceil(MOST_GROUPS);
    uvec2(groups.div_ceil(rows), rows)
}

/// The same groups in an order in which any long stretch is a fair sample of all. Short runs stay together, for the caches.
pub fn scattered(groups: &[UVec2]) -> Vec<UVec2> {
    const RUN: usize = 4;
    let runs: Vec<_> = groups.chunks(RUN).collect();
    let step = stride(runs.len() as u32, LATTICE_STEPS[1]) as usize;
    (0..runs.len())
        .flat_map(|run| runs[run * step % runs.len()])
        .copied()
        .collect()
}

/// A step near this share of `count` that visits every place once.
fn stride(count: u32, share: f32) -> u32 {
    let is_coprime = |step: &u32| {
        (2..=*step).all(|factor| !step.is_multiple_of(factor) || !count.is_multiple_of(factor))
    };
    let nearest = ((count as f32 * share) as u32).max(1);
    (nearest..=count).find(is_coprime).unwrap_or(1)
}

impl Sweep {
    pub fn new(threads: UVec2, always_scatters: bool) -> Self {
        let groups = (threads + GROUP_SIDE - 1) / GROUP_SIDE;
        Self {
            groups,
            strides: uvec2(
                stride(groups.x, LATTICE_STEPS[0]),
                stride(groups.y, LATTICE_STEPS[1]),
            ),
            always_scatters,
            next_group: 0,
        }
    }

    /// Over a list of this many groups, which is scattered already.
    pub fn of_list(count: u32) -> Self {
        Self {
            groups: uvec2(count, 1),
            strides: UVec2::ONE,
            always_scatters: true,
            next_group: 0,
        }
    }

    pub fn thread_count(&self) -> u64 {
        u64::from(self.groups.element_product()) * GROUP_THREADS
    }

    pub fn threads_done(&self) -> u64 {
        u64::from(self.next_group) * GROUP_THREADS
    }

    /// The next slice: at least one group, and no more than the rest of the pass. After its end the pass starts again.
    pub fn take(&mut self, threads: u64) -> Slice {
        let all = self.groups.element_product();
        let first = self.next_group;
        let count = threads
            .div_ceil(GROUP_THREADS)
            .clamp(1, u64::from(all - first)) as u32;
        self.next_group = (first + count) % all;

        // A GPU's caches do best with a whole pass in its natural order.
        let (strides, dispatched) = if count == all && !self.always_scatters {
            (UVec2::ZERO, self.groups)
        } else {
            (self.strides, in_rows(count))
        };
        Slice {
            threads: dispatched * GROUP_SIDE,
            thread_count: u64::from(count) * GROUP_THREADS,
            ends_pass: self.next_group == 0,
            lattice: (self.groups, strides).into(),
            group_range: uvec2(first, first + count),
        }
    }
}
