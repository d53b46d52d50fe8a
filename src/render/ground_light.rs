//! The shadow and the caustic on a lit ground. They are gathered in rounds, apart from any picture, so that one
//! serves every camera, tile and term. `shaders/ground/cast.wgsl` has the method.

use std::sync::Mutex;

use glam::{Mat3, Mat4, Quat, UVec2, Vec3, Vec4};
use wgpu::{BindingResource::TextureView, BufferUsages};

use super::{
    batch::Batch,
    gpu::Gpu,
    kernel::Resource,
    program::{Program, Variant},
    spectrum::{self, BANDS},
    sweep::{GROUP_THREADS, Slice, Sweep},
    textures,
    tuning::GroundEffort,
    uniforms::{ROUND_BANDS, Round, Sampling},
};
use crate::job::lock;

/// The map's width at the fineness of its middle: twice `MAP_REACH` of `shaders/ground/light_map.wgsl`.
const MAP_WIDTH: f32 = 4.0;
/// The blur, in scene units, is this over the cube root of the number of photons, so that both it and the noise shrink.
const BLUR_OF_ONE_PHOTON: f32 = 3.2;
/// In texels. More would make the first rounds slow.
const LEAST_BLUR: f32 = 0.6;
const MOST_BLUR: f32 = 4.0;
/// The share of photons that start on a white ground.
const RISING_SHARE: f32 = 0.25;

impl GroundEffort {
    /// No more than a picture can show whose pixels are this wide at the subject.
    pub fn for_pixels(self, width: f32) -> Self {
        const TEXELS_A_PIXEL: f32 = 2.0;
        let spare = self.map_side as f32 / MAP_WIDTH * width / TEXELS_A_PIXEL;
        let halvings = (spare.log2() as u32).min(self.most_halvings);
        Self {
            map_side: self.map_side >> halvings,
            photon_side: self.photon_side >> halvings,
            ..self
        }
    }
}

/// A subject, as photons and shadow rays meet it.
#[derive(PartialEq)]
pub struct Caster {
    pub variant: Variant,
    pub facts: Vec<u8>,
    pub disperses: bool,
    /// The share of the usual rounds that its light needs. A lone stone throws fine patterns, and needs them all.
    pub sharpness: f32,
}

/// All that the light depends on. It is kept as shares of open ground's, so the sky's intensity and tint are not here.
#[derive(PartialEq)]
pub struct LightInputs {
    pub caster: Caster,
    pub effort: GroundEffort,
    pub buffers: Vec<wgpu::Buffer>,
    pub tables: Vec<wgpu::TextureView>,
    pub model_from_world: Mat4,
    pub world_from_sky: Quat,
    pub ground_y: f32,
    pub albedo: Vec3,
    /// The light of open ground, where the subject glows. A glow is a smaller share of a brighter sky.
    pub beside_glow: Option<Vec3>,
}

/// How far the light has got. Only the thread that holds it may submit, so that slices reach the device in order.
pub struct Rounds {
    /// Those that have been submitted whole.
    pub done: u32,
    photons: Sweep,
    shadow: Sweep,
}

pub struct GroundLight {
    pub inputs: LightInputs,
    blocked: wgpu::TextureView,
    caustic: wgpu::TextureView,
    tallies: wgpu::Buffer,
    sums: wgpu::Buffer,
    smoothed_rows: wgpu::Buffer,
    pub rounds: Mutex<Rounds>,
}

impl GroundLight {
    pub fn new(gpu: &Gpu, inputs: LightInputs) -> Self {
        let effort = inputs.effort;
        let sweep = |side| Sweep::new(UVec2::splat(side), gpu.tuning.always_scatters);
        let size = UVec2::splat(effort.map_side);
        let buffer = |label, texel_bytes: usize| {
            let bytes = u64::from(size.element_product()) * texel_bytes as u64;
            gpu.buffer(label, bytes, BufferUsages::STORAGE)
        };
        Self {
            inputs,
            blocked: textures::for_shaders(gpu, "ground shadow", size),
            caustic: textures::for_shaders(gpu, "caustic", size),
            tallies: buffer("photon tallies", size_of::<[u32; 3]>()),
            sums: buffer("ground sums", size_of::<[Vec4; 2]>()),
            smoothed_rows: buffer("ground rows", size_of::<[Vec4; 2]>()),
            rounds: Mutex::new(Rounds {
                done: 0,
                photons: sweep(effort.photon_side),
                shadow: sweep(effort.map_side),
            }),
        }
    }

    pub fn programs(&self) -> impl Iterator<Item = Program> + use<> {
        let casting = Program::cast_light(self.inputs.caster.variant.clone());
        casting.into_iter().chain(Program::smooth_light())
    }

    pub fn textures(&self) -> [Resource<'_>; 2] {
        [
            ("blocked_texture", TextureView(&self.blocked)),
            ("caustic_texture", TextureView(&self.caustic)),
        ]
    }

    fn round(&self, index: u32) -> Round {
        let GroundEffort {
            map_side,
            photon_side,
            shadow_rays,
            ..
        } = self.inputs.effort;
        let mut bands = [spectrum::WHITE; ROUND_BANDS];
        if self.inputs.caster.disperses {
            let sets = bands.as_chunks_mut::<BANDS>().0;
            let first = index * sets.len() as u32;
            for (set, number) in sets.iter_mut().zip(first..) {
                *set = spectrum::bands(number).map(spectrum::alone);
            }
        }
        let photons = (index + 1) as f32 * (photon_side as f32).powi(2);
        let blur = BLUR_OF_ONE_PHOTON / photons.cbrt() * map_side as f32 / MAP_WIDTH;
        Round {
            world_from_sky: Mat3::from_quat(self.inputs.world_from_sky),
            bands,
            albedo: self.inputs.albedo,
            rising_share: RISING_SHARE * self.inputs.albedo.max_element(),
            index,
            map_side,
            photon_side,
            shadow_rays,
            blur: blur.clamp(LEAST_BLUR, MOST_BLUR),
        }
    }

    pub fn photons_in_a_round(&self) -> u64 {
        u64::from(self.inputs.effort.photon_side).pow(2)
    }

    pub fn is_in_first_round(&self) -> bool {
        let rounds = lock(&self.rounds);
        rounds.done == 0 && rounds.photons.threads_done() > 0
    }

    /// Records about this many photons, but no more than the rest of the round, and returns how many they were.
    /// The same share of the round's shadow rays goes with them, so that every photon stands for the same work.
    ///
    /// The textures are renewed whenever the number of rounds has doubled, so the result does not depend on the slices.
    pub fn record_slice(
        &self,
        rounds: &mut Rounds,
        batch: &mut Batch,
        stage: &[Resource<'_>],
        sampling: Sampling,
        photons: u64,
    ) -> u64 {
        let round = batch.uniform(&self.round(rounds.done));
        let mut run = |program: &Program, slice: Option<&Slice>| {
            let sampling =
                batch.uniform(&slice.map_or(sampling, |slice| slice.applied_to(sampling)));
            let own = [
                ("sampling", sampling.binding()),
                ("this_round", round.binding()),
                ("tallies", self.tallies.as_entire_binding()),
                ("sums", self.sums.as_entire_binding()),
                ("smoothed_rows", self.smoothed_rows.as_entire_binding()),
                ("new_blocked", TextureView(&self.blocked)),
                ("new_caustic", TextureView(&self.caustic)),
            ];
            let threads = slice.map_or(UVec2::splat(self.inputs.effort.map_side), |slice| {
                slice.threads
            });
            batch.dispatch(program, &[stage, &own].concat(), threads);
        };
        let [scatter, gather, collect] = Program::cast_light(self.inputs.caster.variant.clone());
        let photons_before = rounds.photons.threads_done();
        let slice = rounds.photons.take(photons);
        run(&scatter, Some(&slice));

        let texels_due = rounds.shadow.thread_count() * (photons_before + slice.thread_count)
            / self.photons_in_a_round();
        // Rounding down to whole groups makes the shadow's pass end with the photons', and never before.
        let groups = (texels_due - rounds.shadow.threads_done()) / GROUP_THREADS;
        if groups > 0 {
            run(&gather, Some(&rounds.shadow.take(groups * GROUP_THREADS)));
        }
        if slice.ends_pass {
            run(&collect, None);
            rounds.done += 1;
            if rounds.done.is_power_of_two() {
                for program in Program::smooth_light() {
                    run(&program, None);
                }
            }
        }
        slice.thread_count
    }
}
