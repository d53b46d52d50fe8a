//! What has been put on the GPU, each beside the CPU data that it came from.

use std::{any::Any, sync::Arc};

pub type Shared = Arc<dyn Any + Send + Sync>;

struct Upload {
    /// Held so that no other asset can take its address.
    asset: Shared,
    /// Tells apart several uploads of one asset.
    form: &'static str,
    uploaded: Shared,
}

#[derive(Default)]
pub struct Uploads(Vec<Upload>);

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
        let known = self.0.iter().find(is_wanted);
        if let Some(uploaded) = known.and_then(|known| known.uploaded.clone().downcast().ok()) {
            return uploaded;
        }
        let uploaded = Arc::new(upload());
        self.0.push(Upload {
            asset: asset.clone(),
            form,
            uploaded: uploaded.clone(),
        });
        uploaded
    }

    /// An upload lives while a staged scene holds it.
    pub fn release_unused(&mut self) {
        self.0
            .retain(|upload| Arc::strong_count(&upload.uploaded) > 1);
    }
}
