//! Gathers a lit ground's light, a slice at a time.

use std::time::Duration;

use anyhow::Result;
use glam::UVec2;

use crate::{
    job::{Progress, lock},
    render::{
        ground_light::GroundLight,
        lens::Lens,
        pace::{MOST_GROWTH, Planned},
        program::Program,
        renderer::Renderer,
        shot::Shot,
        staged::Staged,
        submission::Submission,
        tuning::SLICE,
        uniforms::Frame,
    },
};

/// Light that rises from the ground needs a few rounds to build up.
const LEAST_ROUNDS: u32 = 4;
/// A picture with fewer samples still gets the rounds of this many.
const LEAST_SAMPLES: u32 = 16;
/// With more, the photons' numbers would start again.
const MOST_ROUNDS: u32 = 4096;
/// A picture of this many pixels gets as many rounds as it has samples. A smaller one cannot show as much, and gets fewer.
const USUAL_PICTURE: f32 = 250_000.0;
/// However small the picture, it gets this share of them, since a caustic's noise comes in patches.
const LEAST_SHARE: f32 = 0.25;
/// More samples than this are mostly for a lens or for metal, so the rounds then grow more slowly.
const FEW_SAMPLES: f32 = 64.0;
/// Even soft light is blotchy with fewer.
const FEW_PHOTONS: f32 = 2.4e6;
const MOST_ROUNDS_AT_ONCE: u32 = 32;

/// The number of rounds that a shot needs, which is a power of two.
fn rounds_for(light: &GroundLight, shot: &Shot) -> u32 {
    let largeness = shot.size.as_vec2().element_product() / USUAL_PICTURE;
    let samples = shot.samples.max(LEAST_SAMPLES) as f32;
    let for_usual_picture = samples.min((samples * FEW_SAMPLES).sqrt());
    let enough_for_soft_light = FEW_PHOTONS / light.photons_in_a_round() as f32;
    let for_soft_light = (for_usual_picture * largeness.sqrt()).min(enough_for_soft_light);
    let for_patterns =
        for_usual_picture * largeness.sqrt().max(LEAST_SHARE) * light.inputs.caster.sharpness;
    let wanted = for_patterns.max(for_soft_light);
    (wanted.log2().round().exp2() as u32).clamp(LEAST_ROUNDS, MOST_ROUNDS)
}

/// The program under which the light's pace is kept.
fn pacer(light: &GroundLight) -> Program {
    light.programs().next().expect("the photons come first")
}

impl Staged {
    /// How many rounds a lit ground has had, unless it has had all that the shot needs.
    pub fn unsettled_ground(&self, shot: &Shot) -> Option<u32> {
        let rounds = lock(&self.ground_light.as_ref()?.rounds).done;
        (rounds < self.ground_rounds(shot)).then_some(rounds)
    }

    fn ground_rounds(&self, shot: &Shot) -> u32 {
        self.ground_light
            .as_ref()
            .map_or(0, |light| rounds_for(light, shot))
    }

    /// Whether a lit ground has yet to show any shadow.
    pub fn lacks_first_round(&self) -> bool {
        self.ground_light
            .as_ref()
            .is_some_and(|light| lock(&light.rounds).done == 0)
    }
}

impl Renderer {
    /// Submits about `time` of a lit ground's first round, unless its shaders are still being compiled on other threads.
    pub fn light_first_round(&self, staged: &Staged, time: Duration) -> Result<()> {
        let programs = staged
            .ground_light
            .iter()
            .flat_map(|light| light.programs());
        if self.gpu.kernels.prepare(programs) {
            self.light_up_to(staged, 1, time)?;
        }
        Ok(())
    }

    /// Submits about `time` of the light that a lit ground still lacks for this shot, if it lacks any.
    pub fn light_ground(
        &self,
        staged: &Staged,
        shot: &Shot,
        time: Duration,
    ) -> Result<Option<Submission>> {
        self.light_up_to(staged, staged.ground_rounds(shot), time)
    }

    /// How long a whole round takes, by the latest measurement.
    pub fn ground_round_time(&self, staged: &Staged) -> Option<Duration> {
        let light = staged.ground_light.as_ref()?;
        Some(
            self.gpu
                .paces
                .of(&pacer(light))
                .time_for(light.photons_in_a_round()),
        )
    }

    /// Gives a lit ground all that the shot needs, and waits for it.
    pub fn settle_ground(&self, staged: &Staged, shot: &Shot, progress: &Progress) -> Result<()> {
        // The pace may have been measured on a simpler subject.
        let mut time = SLICE / MOST_GROWTH;
        while let Some(rounds) = staged.unsettled_ground(shot) {
            progress.report(rounds as f32 / staged.ground_rounds(shot) as f32)?;
            if let Some(slice) = self.light_ground(staged, shot, time)? {
                self.gpu.wait_for(&slice)?;
            }
            time = self.gpu.patient_slice();
        }
        Ok(())
    }

    fn light_up_to(
        &self,
        staged: &Staged,
        wanted: u32,
        time: Duration,
    ) -> Result<Option<Submission>> {
        let Some(light) = &staged.ground_light else {
            return Ok(None);
        };
        let mut rounds = lock(&light.rounds);
        if rounds.done >= wanted {
            return Ok(None);
        }
        let mut batch = self.batch("ground light");
        // Of the frame, the light reads only the ground.
        let frame = batch.uniform(&Frame {
            lens: Lens::of(&staged.preset.camera),
            ground: staged.ground,
            image_size: UVec2::ONE,
            tile_origin: UVec2::ZERO,
            tile_size: UVec2::ONE,
        });
        let mut resources = staged.resources(&self.samplers);
        resources.push(("frame", frame.binding()));

        let program = pacer(light);
        let budget = self.gpu.paces.of(&program).threads_in(time);
        let rounds_before = rounds.done;
        let last_round = wanted.min(rounds.done + MOST_ROUNDS_AT_ONCE);
        let mut threads = 0;
        while threads < budget && rounds.done < last_round {
            threads += light.record_slice(
                &mut rounds,
                &mut batch,
                &resources,
                staged.sampling,
                budget - threads,
            );
        }
        // Ending a round has a fixed cost, which would make a small part of one look slow.
        let has_other_work = rounds.done > rounds_before && threads < light.photons_in_a_round();
        let slice = Planned {
            threads,
            time,
            has_other_work,
        };
        self.submit_slice(batch, program, slice).map(Some)
    }
}
