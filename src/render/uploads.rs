//! What has been put on the GPU, each beside the CPU data that it came from.

use std::{any::Any, sync::Arc};

use super::{
    gpu::Gpu,
    ground_light::{GroundLight, LightInputs},
};

pub type Shared = Arc<dyn Any + Send + Sync>;

struct Upload {
    /// Held so that no other asset can take its address.
    asset: Shared,
    /// Tells apart several uploads of one asset.
    form: &'static str,
    uploaded: Shared,
}

#[derive(Default)]
pub struct Uploads {
    assets: Vec<Upload>,
    ground_lights: Vec<Arc<GroundLight>>,
}

impl Uploads {
    pub fn get<A: Any + Send + Sync, T: Any + Send + Sync>(
        &mut self,
        asset: &Arc<A>,
        form: &'static str,
        upload: impl FnOnce() -> T,
    ) -> Arc<T> {
        let is_wanted = |known: &&Upload| {
            known.form == form && std::ptr::addr_eq(Arc::as_ptr(&known.asset), Arc::as_ptr(asset))
        };
        let known = self.assets.iter().find(is_wanted);
        if let Some(uploaded) = known.and_then(|known| known.uploaded.clone().downcast().ok()) {
            return uploaded;
        }
        let uploaded = Arc::new(upload());
        self.assets.push(Upload {
            asset: asset.clone(),
            form,
            uploaded: uploaded.clone(),
        });
        uploaded
    }

    /// Scenes that differ only in what the ground's light does not depend on, such as the camera, share it.
    pub fn ground_light(&mut self, gpu: &Gpu, inputs: LightInputs) -> Arc<GroundLight> {
        if let Some(known) = self
            .ground_lights
            .iter()
            .find(|light| light.inputs == inputs)
        {
            return known.clone();
        }
        let light = Arc::new(GroundLight::new(gpu, inputs));
        self.ground_lights.push(light.clone());
        light
    }

    /// An upload lives while a staged scene holds it.
    pub fn release_unused(&mut self) {
        self.ground_lights
            .retain(|light| Arc::strong_count(light) > 1);
        self.assets
            .retain(|upload| Arc::strong_count(&upload.uploaded) > 1);
    }
}
