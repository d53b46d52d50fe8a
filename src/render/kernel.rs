//! A compute pipeline whose resources are bound by their names in the shader.

use std::borrow::Cow;

use glam::UVec2;

use super::{Gpu, lavapipe, program};

pub type Resource<'a> = (&'static str, wgpu::BindingResource<'a>);

pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    /// The globals that the entry point uses, with their binding numbers.
    bindings: Vec<(String, u32)>,
    workgroup: UVec2,
}

impl Kernel {
    pub fn new(gpu: &Gpu, source: &str, entry: &str) -> Self {
        let (mut module, info) = program::parse(source).expect("a test validates every program");
        let index = module
            .entry_points
            .iter()
            .position(|point| point.name == entry)
            .expect("a known entry point");
        let used = module
            .global_variables
            .iter()
            .filter(|(handle, _)| !info.get_entry_point(index)[*handle].is_empty());
        let bindings = used
            .filter_map(|(_, global)| Some((global.name.clone()?, global.binding?.binding)))
            .collect();

        let workgroup = UVec2::from_slice(&module.entry_points[index].workgroup_size);
        if gpu.is_software() {
            lavapipe::hide_uniform_branches(&mut module);
        }
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(entry),
            source: wgpu::ShaderSource::Naga(Cow::Owned(module)),
        };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: bounds stay checked, and every loop in our shaders ends, so none needs wgpu's costly counter.
        let shader = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
        let pipeline = gpu
            .device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: None,
                module: &shader,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            });
        Self {
            layout: pipeline.get_bind_group_layout(0),
            pipeline,
            bindings,
            workgroup,
        }
    }

    /// Runs at least `threads` invocations. Resources that the shader does not use are passed over.
    pub fn dispatch(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass<'_>,
        resources: &[Resource<'_>],
        threads: UVec2,
    ) {
        let entry = |(name, binding): &(String, u32)| {
            let resource = resources.iter().find(|(other, _)| other == name)?.1.clone();
            Some(wgpu::BindGroupEntry {
                binding: *binding,
                resource,
            })
        };
        let entries: Vec<_> = self.bindings.iter().filter_map(entry).collect();
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        });

        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(
            threads.x.div_ceil(self.workgroup.x),
            threads.y.div_ceil(self.workgroup.y),
            1,
        );
    }
}
