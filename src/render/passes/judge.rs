//! Decides which parts of a picture are clean. Each time that the samples have doubled, every workgroup's pixels are
//! compared with what they were the time before. A group that has hardly changed takes no more samples.

use anyhow::Result;
use glam::{IVec2, UVec2, Vec4};
use wgpu::BufferUsages;

use super::samples::groups_of;
use crate::render::{
    batch::Batch, film::Film, gpu::Gpu, program::Program, readback::Arriving, shot::Shot,
    staged::Staged, submission::Submission, sweep::GROUP_SIDE,
};

/// The root mean square error, in perceived brightness from 0 to 1, under which a group is clean.
const CLEAN: f32 = 0.012;
/// With fewer samples than this a sparkle could still be missed, so a group must be far cleaner to stop.
const TRUSTED_SAMPLES: f32 = 32.0;
/// A grainy group keeps its neighbours going, as if they had this share of its error.
const NEIGHBOURS_SHARE: f32 = 0.4;
/// A group with no noise at all costs as much as one with this error.
const ERROR_OF_LEAST_COST: f32 = 1e-4;

/// What a judgement foresees for one group.
pub struct Prospect {
    pub group: UVec2,
    /// The time of one of its samples, against other groups'. Long paths are both slow and grainy, and the root of a
    /// group's error follows that time closely enough for a forecast.
    pub cost: f32,
    /// How many samples it is likely to end with.
    pub samples: u32,
}

/// How much work a view is likely to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    /// The samples that it had when this was foreseen.
    pub judged_at: u32,
    /// It will take as long as if all groups that now take samples went on to this many.
    pub samples: f32,
}

pub struct Judge {
    /// The picture as linear light, and as it looked at the last judgement.
    pub now: wgpu::Buffer,
    before: wgpu::Buffer,
    errors: wgpu::Buffer,
    size: UVec2,
    /// The groups that still take samples.
    pub grainy: Vec<UVec2>,
    /// One for each group that was judged the last time.
    pub prospects: Vec<Prospect>,
    pub outlook: Option<Outlook>,
    arriving: Option<Arriving>,
}

/// The number of samples at which a picture is first looked at. Light out of focus takes long to find every pixel.
fn first_look(shot: &Shot) -> u32 {
    if shot.lens.aperture_radius > 0.0 {
        16
    } else {
        2
    }
}

/// The number of samples at which a picture that has `done` of them is next judged, or else ends.
pub fn next_stop(shot: &Shot, done: u32) -> u32 {
    if shot.stops_by_noise() {
        (done + 1)
            .next_power_of_two()
            .max(first_look(shot))
            .min(shot.most_samples())
    } else {
        shot.samples
    }
}

/// The samples that a group ends with, if its error goes on falling as the root of their number.
fn samples_needed(shot: &Shot, done: u32, error: f32) -> u32 {
    let is_grainy_at = |samples: u32| {
        let allowed = CLEAN * (samples as f32 / TRUSTED_SAMPLES).min(1.0);
        error * (done as f32 / samples as f32).sqrt() > allowed
    };
    let mut samples = done;
    while samples < shot.most_samples() && is_grainy_at(samples) {
        samples = next_stop(shot, samples);
    }
    samples
}

impl Judge {
    pub fn new(gpu: &Gpu, film: &Film) -> Self {
        let grainy = groups_of(film.size);
        let picture = |label| gpu.buffer(label, film.layer_bytes(), BufferUsages::STORAGE);
        let bytes = (grainy.len() * size_of::<f32>()) as u64;
        Self {
            now: picture("picture to judge"),
            before: picture("picture as last judged"),
            errors: gpu.buffer(
                "errors of groups",
                bytes,
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            ),
            size: film.size,
            grainy,
            prospects: Vec::new(),
            outlook: None,
            arriving: None,
        }
    }

    pub fn restart(&mut self) {
        // A moving view restarts in every frame, and has seldom been judged.
        if self.outlook.take().is_some() {
            self.grainy = groups_of(self.size);
        }
        self.arriving = None;
    }

    /// `batch` has put the picture into [`Self::now`]. This submits it, and sends for the errors.
    pub fn submit(
        &mut self,
        gpu: &Gpu,
        mut batch: Batch,
        film: &Film,
        staged: &Staged,
        shot: &Shot,
    ) -> Result<Submission> {
        let frame = batch.uniform(&film.frame(staged, shot));
        let exposure = batch.uniform(&Vec4::splat(staged.preset.display.exposure_ev.exp2()));
        let resources = [
            ("frame", frame.binding()),
            ("judged", exposure.binding()),
            ("now", self.now.as_entire_binding()),
            ("before", self.before.as_entire_binding()),
            ("errors", self.errors.as_entire_binding()),
        ];
        batch.dispatch(&Program::judge(), &resources, self.group_counts());
        let arriving = self
            .arriving
            .insert(Arriving::of_buffer(gpu, batch.end(), &self.errors)?);
        Ok(arriving.submission.clone())
    }

    fn group_counts(&self) -> UVec2 {
        (self.size + GROUP_SIDE - 1) / GROUP_SIDE
    }

    /// Takes the errors that were sent for, if any were. Returns whether groups have stopped.
    pub fn decide(&mut self, gpu: &Gpu, shot: &Shot, done: u32) -> Result<bool> {
        let Some(arriving) = self.arriving.take().filter(|_| done > first_look(shot)) else {
            return Ok(false);
        };
        let errors: Vec<f32> = arriving.read(gpu, bytemuck::pod_collect_to_vec)?;
        let counts = self.group_counts();
        let error_at = |group: IVec2| {
            let group = group.max(IVec2::ZERO).as_uvec2().min(counts - 1);
            errors[(group.y * counts.x + group.x) as usize]
        };
        let error_of = |group: &UVec2| {
            let around = (0..9)
                .map(|place| error_at(group.as_ivec2() + IVec2::new(place % 3, place / 3) - 1));
            error_at(group.as_ivec2()).max(NEIGHBOURS_SHARE * around.fold(0.0, f32::max))
        };
        let prospect = |group: &UVec2| Prospect {
            group: *group,
            cost: (error_at(group.as_ivec2()).max(0.0) + ERROR_OF_LEAST_COST).sqrt(),
            samples: samples_needed(shot, done, error_of(group)),
        };
        self.prospects = self.grainy.iter().map(prospect).collect();

        let going_on = || self.prospects.iter().filter(|each| each.samples > done);
        self.grainy = going_on().map(|each| each.group).collect();
        let cost: f32 = going_on().map(|each| each.cost).sum();
        let work: f32 = going_on().map(|each| each.cost * each.samples as f32).sum();
        self.outlook = Some(Outlook {
            judged_at: done,
            samples: work / cost.max(f32::MIN_POSITIVE),
        });
        Ok(self.grainy.len() < self.prospects.len())
    }
}
