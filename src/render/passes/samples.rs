//! Adds samples of the scene to a film, a slice at a time. One pass over the pixels may take several samples of each,
//! side by side in lanes. `shaders/common/lanes.wgsl` says why.

use glam::{UVec2, uvec2};
use wgpu::BindingResource::TextureView;

use crate::{
    picture::Image,
    render::{
        batch::Batch,
        film::Film,
        gpu::Gpu,
        renderer::Renderer,
        shot::Shot,
        staged::Staged,
        sweep::{GROUP_SIDE, GROUP_THREADS, Slice, Sweep, scattered},
        textures,
        uniforms::{Lane, Sampling},
    },
};

/// More dispatches than this in one submission only cost memory.
const MOST_DISPATCHES: usize = 64;
/// As in `shaders/common/lanes.wgsl`.
const GROUPS_IN_A_ROW: usize = 256;

/// How far a film's sampling has got.
pub struct Samples {
    /// The samples of every pixel that still takes any.
    pub done: u32,
    size: UVec2,
    /// The groups of pixels that still take samples, once some have stopped.
    listed: Option<Listed>,
    /// It is bound while there is no list.
    no_list: wgpu::TextureView,
    under_way: Option<Pass>,
}

struct Listed {
    count: u32,
    groups: wgpu::TextureView,
}

struct Pass {
    lanes: u32,
    sweep: Sweep,
}

/// What one submission may do.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// Each takes one sample of one pixel.
    pub threads: u64,
    /// The number of samples to go no further than.
    pub last_sample: u32,
    /// Whether someone sees the picture after each pass, and so wants the first ones short.
    pub is_watched: bool,
}

/// Every workgroup of a picture, in reading order.
pub fn groups_of(size: UVec2) -> Vec<UVec2> {
    let counts = (size + GROUP_SIDE - 1) / GROUP_SIDE;
    (0..counts.element_product())
        .map(|index| uvec2(index % counts.x, index / counts.x))
        .collect()
}

/// The threads that one pixel gets for this many lanes, across and down. Such blocks fill a workgroup exactly.
fn block_for(lanes: u32) -> UVec2 {
    let threads = lanes.next_power_of_two();
    uvec2(threads.min(GROUP_SIDE), threads.div_ceil(GROUP_SIDE))
}

/// As many of these lanes as leave no more than a quarter of their block idle.
fn without_much_waste(lanes: u32) -> u32 {
    let threads = lanes.next_power_of_two();
    if 4 * lanes >= 3 * threads {
        lanes
    } else {
        threads / 2
    }
}

impl Samples {
    pub fn new(gpu: &Gpu, film: &Film) -> Self {
        Self {
            done: 0,
            size: film.size,
            listed: None,
            no_list: textures::from_numbers(gpu, "no groups", &Image::new(1, 1)),
            under_way: None,
        }
    }

    pub fn restart(&mut self) {
        self.done = 0;
        self.under_way = None;
        self.listed = None;
    }

    /// From the next pass on, only these groups of pixels take samples. There is at least one.
    pub fn keep_to(&mut self, gpu: &Gpu, groups: &[UVec2]) {
        let order = scattered(groups);
        let mut list = Image::new(GROUPS_IN_A_ROW, order.len().div_ceil(GROUPS_IN_A_ROW));
        for (texel, group) in list.pixels.iter_mut().zip(&order) {
            *texel = group.as_vec2().extend(0.0).extend(0.0);
        }
        self.listed = Some(Listed {
            count: order.len() as u32,
            groups: textures::from_numbers(gpu, "listed groups", &list),
        });
    }

    /// Counts the pass that is under way as a fraction of its samples.
    pub fn progress(&self) -> f32 {
        let begun = self
            .under_way
            .as_ref()
            .map_or(0.0, |Pass { lanes, sweep }| {
                *lanes as f32 * sweep.threads_done() as f32 / sweep.thread_count() as f32
            });
        self.done as f32 + begun
    }

    pub fn threads_for_one_sample(&self) -> u64 {
        let all = ((self.size + GROUP_SIDE - 1) / GROUP_SIDE).element_product();
        GROUP_THREADS * u64::from(self.listed.as_ref().map_or(all, |listed| listed.count))
    }

    fn next_pass(&self, gpu: &Gpu, dispatches: usize, allowance: Allowance) -> Pass {
        // A sample's dispatches are added in turn, so such samples cannot be side by side.
        let most = if dispatches == 1 {
            gpu.tuning.most_lanes
        } else {
            1
        };
        let mut lanes = most.min(allowance.last_sample - self.done);
        if allowance.is_watched {
            let affordable = allowance.threads / self.threads_for_one_sample();
            lanes = affordable.max(self.done.into()).clamp(1, lanes.into()) as u32;
        }
        let lanes = without_much_waste(lanes);
        let block = block_for(lanes);
        let sweep = match &self.listed {
            Some(listed) => Sweep::of_list(listed.count * block.element_product()),
            None => Sweep::new(self.size * block, gpu.tuning.always_scatters),
        };
        Pass { lanes, sweep }
    }

    /// Records about as many threads as are allowed, and returns how many they were.
    pub fn record(
        &mut self,
        renderer: &Renderer,
        batch: &mut Batch,
        film: &Film,
        (staged, shot): (&Staged, &Shot),
        allowance: Allowance,
    ) -> u64 {
        let program = staged.program(shot.inspects());
        let frame = batch.uniform(&film.frame(staged, shot));
        let dispatches = staged.spectrum.passes(0, shot.is_draft).len();
        let mut spent = 0;
        for _ in 0..MOST_DISPATCHES {
            if self.done >= allowance.last_sample || spent >= allowance.threads {
                break;
            }
            let threads = allowance.threads - spent;
            let mut pass = self.under_way.take().unwrap_or_else(|| {
                self.next_pass(
                    &renderer.gpu,
                    dispatches,
                    Allowance {
                        threads,
                        ..allowance
                    },
                )
            });
            let slice = pass.sweep.take(threads);
            for dispatch in 0..dispatches {
                let sampling =
                    batch.uniform(&self.sampling(staged, shot, &slice, pass.lanes, dispatch));
                let groups = self
                    .listed
                    .as_ref()
                    .map_or(&self.no_list, |listed| &listed.groups);
                let mut resources = staged.resources(&renderer.samplers);
                resources.extend([
                    ("frame", frame.binding()),
                    ("sampling", sampling.binding()),
                    ("listed_groups", TextureView(groups)),
                ]);
                resources.extend(film.layers.resources());
                batch.dispatch(&program, &resources, slice.threads);
            }
            spent += slice.thread_count;
            if slice.ends_pass {
                self.done += pass.lanes;
            } else {
                self.under_way = Some(pass);
            }
        }
        spent
    }

    /// `dispatch` counts those of one sample.
    fn sampling(
        &self,
        staged: &Staged,
        shot: &Shot,
        slice: &Slice,
        lanes: u32,
        dispatch: usize,
    ) -> Sampling {
        let mut sampling = Sampling {
            lane_count: lanes,
            lane_block: block_for(lanes),
            listed_count: self.listed.as_ref().map_or(0, |listed| listed.count),
            term: staged.term_in_shader(shot.term),
            muted: shot.muted,
            is_preview: shot.is_preview.into(),
            has_backdrop: shot.has_backdrop(staged).into(),
            ..slice.applied_to(staged.sampling)
        };
        for (lane, index) in sampling.lanes.iter_mut().zip(self.done..self.done + lanes) {
            let passes = staged.spectrum.passes(index, shot.is_draft);
            sampling.band_count = passes[dispatch].len() as i32;
            *lane = Lane {
                bands: std::array::from_fn(|band| {
                    passes[dispatch].get(band).copied().unwrap_or_default()
                }),
                jitter: shot.jitter(index),
                weight: 1.0 / (index as usize * passes.len() + dispatch + 1) as f32,
                index,
            };
        }
        sampling
    }
}
