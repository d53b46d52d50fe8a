//! Compute pipelines whose resources are bound by their names in the shader, each compiled once for
//! the whole process.

use std::{
    borrow::Cow,
    sync::{Arc, Mutex, OnceLock},
    time::Instant,
};

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{
    program::{self, Program},
    tuning::Tuning,
};
use crate::job::lock;

pub type Resource<'a> = (&'static str, wgpu::BindingResource<'a>);

pub struct Kernel {
    label: &'static str,
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    /// The globals that the entry point uses, with their binding numbers.
    bindings: Vec<(String, u32)>,
    workgroup: UVec2,
}

impl Kernel {
    fn new(device: &wgpu::Device, tuning: &Tuning, program: &Program) -> Self {
        let start = Instant::now();
        let (mut module, info) =
            program::parse(&program.source(tuning)).expect("a test validates every program");
        let index = module
            .entry_points
            .iter()
            .position(|point| point.name == program.entry)
            .expect("a test finds every entry point");
        let bindings = module
            .global_variables
            .iter()
            .filter(|(handle, _)| !info.get_entry_point(index)[*handle].is_empty())
            .filter_map(|(_, global)| Some((global.name.clone()?, global.binding?.binding)))
            .collect();
        let workgroup = UVec2::from_slice(&module.entry_points[index].workgroup_size);
        (tuning.rewrite)(&mut module);

        let label = program.label();
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Naga(Cow::Owned(module)),
        };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: bounds stay checked, and every loop in our shaders ends, so none needs wgpu's
        // costly counter.
        let shader = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout: None,
            module: &shader,
            entry_point: Some(program.entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                // DirectX's FXC takes 14 s to compile the zeroing of a large array, so our
                // shaders write their workgroup memory before they read it.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        log::debug!("compiled {label} in {:.0?}", start.elapsed());
        Self {
            label,
            layout: pipeline.get_bind_group_layout(0),
            pipeline,
            bindings,
            workgroup,
        }
    }

    /// Runs at least `threads` invocations. Resources that the shader does not use are passed over.
    pub fn dispatch(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::ComputePass<'_>,
        resources: &[Resource<'_>],
        threads: UVec2,
    ) {
        let entry = |(name, binding): &(String, u32)| {
            let (_, resource) = resources.iter().find(|(other, _)| other == name)?;
            Some(wgpu::BindGroupEntry {
                binding: *binding,
                resource: resource.clone(),
            })
        };
        let entries: Vec<_> = self.bindings.iter().filter_map(entry).collect();
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.label),
            layout: &self.layout,
            entries: &entries,
        });
        let groups = (threads + self.workgroup - 1) / self.workgroup;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(groups.x, groups.y, 1);
    }
}

/// Empty while its kernel compiles.
type Place = Arc<OnceLock<Arc<Kernel>>>;

pub struct Kernels {
    device: wgpu::Device,
    tuning: Tuning,
    places: Mutex<FxHashMap<Program, Place>>,
}

impl Kernels {
    pub fn new(device: wgpu::Device, tuning: Tuning) -> Self {
        Self {
            device,
            tuning,
            places: Mutex::default(),
        }
    }

    /// Compiles on this thread, or waits for the one that is doing so.
    pub fn get(&self, program: &Program) -> Arc<Kernel> {
        let (place, _) = self.place(program);
        let compile = || Arc::new(Kernel::new(&self.device, &self.tuning, program));
        place.get_or_init(compile).clone()
    }

    /// Whether the kernels are all there. Other threads compile those that are not.
    pub fn prepare(self: &Arc<Self>, programs: impl IntoIterator<Item = Program>) -> bool {
        let mut are_ready = true;
        for program in programs {
            let (place, is_new) = self.place(&program);
            are_ready &= place.get().is_some();
            if is_new {
                let kernels = self.clone();
                std::thread::spawn(move || kernels.get(&program));
            }
        }
        are_ready
    }

    /// Also tells whether nobody has asked for it before.
    fn place(&self, program: &Program) -> (Place, bool) {
        let mut places = lock(&self.places);
        match places.get(program) {
            Some(place) => (place.clone(), false),
            None => (places.entry(program.clone()).or_default().clone(), true),
        }
    }
}
