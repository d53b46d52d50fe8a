//! Adds samples of the scene to a film, a slice at a time.

use glam::{UVec2, uvec2};
use wgpu::BindingResource::TextureView;

use crate::{
    picture::Image,
    render::{
        batch::Batch,
        film::{Film, Layers},
        gpu::Gpu,
        program::Program,
        renderer::Renderer,
        shot::Shot,
        staged::Staged,
        sweep::{GROUP_SIDE, Slice, Sweep, scattered},
        textures,
        uniforms::{LANES, Lane, Sampling},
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
    whole: Sweep,
    /// The workgroups that still take samples, once they have been listed.
    listed: Option<Listed>,
    /// It is bound while there is no list.
    no_list: wgpu::TextureView,
    scratch: Layers,
}

struct Listed {
    sweep: Sweep,
    groups: wgpu::TextureView,
}

/// Every workgroup of a picture, in reading order.
pub fn groups_of(size: UVec2) -> Vec<UVec2> {
    let counts = (size + GROUP_SIDE - 1) / GROUP_SIDE;
    (0..counts.element_product())
        .map(|index| uvec2(index % counts.x, index / counts.x))
        .collect()
}

impl Samples {
    pub fn new(gpu: &Gpu, film: &Film) -> Self {
        Self {
            done: 0,
            whole: Sweep::new(film.size, gpu.tuning.always_scatters),
            listed: None,
            no_list: textures::from_numbers(gpu, "no groups", &Image::new(1, 1)),
            scratch: Layers::default(),
        }
    }

    pub fn restart(&mut self) {
        self.done = 0;
        self.whole.restart();
        self.listed = None;
    }

    /// From now on only these workgroups take samples. There is at least one.
    pub fn keep_to(&mut self, gpu: &Gpu, groups: &[UVec2]) {
        let order = scattered(groups);
        let mut list = Image::new(GROUPS_IN_A_ROW, order.len().div_ceil(GROUPS_IN_A_ROW));
        for (texel, group) in list.pixels.iter_mut().zip(&order) {
            *texel = group.as_vec2().extend(0.0).extend(0.0);
        }
        let groups = textures::from_numbers(gpu, "listed groups", &list);
        self.listed = Some(Listed {
            sweep: Sweep::of_list(order.len() as u32),
            groups,
        });
    }

    fn sweep(&self) -> &Sweep {
        self.listed
            .as_ref()
            .map_or(&self.whole, |listed| &listed.sweep)
    }

    /// Counts the sample that is under way as a fraction.
    pub fn progress(&self) -> f32 {
        self.done as f32 + self.sweep().threads_done() as f32 / self.threads_in_a_pass() as f32
    }

    pub fn threads_in_a_pass(&self) -> u64 {
        self.sweep().thread_count()
    }

    /// Records about `budget` threads, each of which takes one sample of one pixel, but goes no further than `last`
    /// samples. Returns how many they were.
    pub fn record(
        &mut self,
        renderer: &Renderer,
        batch: &mut Batch,
        film: &Film,
        (staged, shot): (&Staged, &Shot),
        budget: u64,
        last: u32,
    ) -> u64 {
        let gpu = &renderer.gpu;
        let program = staged.program(shot.inspects());
        let frame = batch.uniform(&film.frame(staged, shot));
        let mut spent = 0;
        for _ in 0..MOST_DISPATCHES {
            if self.done >= last || spent >= budget {
                break;
            }
            let pass_count = staged.spectrum.passes(self.done, shot.is_draft).len();
            let whole_passes =
                (budget - spent).min(gpu.tuning.busy_threads) / self.threads_in_a_pass();
            let may_batch = self.sweep().threads_done() == 0 && pass_count == 1;
            let lanes = if may_batch {
                whole_passes
                    .clamp(1, LANES as u64)
                    .min((last - self.done).into()) as u32
            } else {
                1
            };
            if lanes > 1 {
                if self.listed.is_none() {
                    self.keep_to(gpu, &groups_of(film.size));
                }
                self.scratch
                    .fit(gpu, staged, u64::from(lanes) * self.threads_in_a_pass());
            }
            let sweep = self
                .listed
                .as_mut()
                .map_or(&mut self.whole, |listed| &mut listed.sweep);
            let slice = sweep.take(budget - spent);
            for pass in 0..pass_count {
                let sampling = batch.uniform(&self.sampling(staged, shot, &slice, lanes, pass));
                let groups = self
                    .listed
                    .as_ref()
                    .map_or(&self.no_list, |listed| &listed.groups);
                let common = [
                    ("frame", frame.binding()),
                    ("sampling", sampling.binding()),
                    ("listed_groups", TextureView(groups)),
                ];
                let mut resources = staged.resources(&renderer.samplers);
                resources.extend(common.clone());
                if lanes == 1 {
                    resources.extend(film.layers.resources());
                    batch.dispatch(&program, &resources, slice.threads);
                    continue;
                }
                resources.extend(self.scratch.resources());
                batch.dispatch(&program, &resources, slice.threads_for(lanes));
                for ((_, layer), (_, scratch)) in
                    film.layers.resources().zip(self.scratch.resources())
                {
                    let resources =
                        [&common[..], &[("layer", layer), ("scratch", scratch)]].concat();
                    batch.dispatch(&Program::merge_lanes(), &resources, slice.threads);
                }
            }
            spent += u64::from(lanes) * slice.thread_count;
            self.done += lanes * u32::from(slice.ends_pass);
        }
        spent
    }

    /// `pass` counts the dispatches of one sample.
    fn sampling(
        &self,
        staged: &Staged,
        shot: &Shot,
        slice: &Slice,
        lanes: u32,
        pass: usize,
    ) -> Sampling {
        let mut sampling = Sampling {
            lane_count: lanes,
            is_listed: self.listed.is_some().into(),
            term: staged.term_in_shader(shot.term),
            muted: shot.muted,
            is_preview: shot.is_preview.into(),
            has_backdrop: shot.has_backdrop(staged).into(),
            ..slice.applied_to(staged.sampling)
        };
        for (lane, index) in sampling.lanes.iter_mut().zip(self.done..self.done + lanes) {
            let passes = staged.spectrum.passes(index, shot.is_draft);
            sampling.band_count = passes[pass].len() as i32;
            *lane = Lane {
                bands: std::array::from_fn(|band| {
                    passes[pass].get(band).copied().unwrap_or_default()
                }),
                jitter: shot.jitter(index),
                weight: 1.0 / (index as usize * passes.len() + pass + 1) as f32,
                index,
            };
        }
        sampling
    }
}
