//! The device, its faults, and its buffers.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use wgpu::BufferUsages;

use crate::job::lock;

const NO_ADAPTER: &str = "no usable graphics adapter was found. Install your GPU's Vulkan, Metal or DirectX 12 driver; \
    without a GPU, on Debian or Ubuntu, run: apt install mesa-vulkan-drivers libvulkan1";

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    /// The first error, or why the device was lost.
    fault: Arc<Mutex<Option<String>>>,
}

pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let backends = wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY);
    wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    }
}

/// Mesa's device-selection layer asks Wayland for a display, and prints an error where there is no session.
/// Call it before any other thread starts.
pub fn quiet_missing_display() {
    if cfg!(unix) && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread is reading the environment yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// Shared by the window, the command line and the tests.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let offered = adapter.limits();
    wgpu::DeviceDescriptor {
        label: Some("glisten"),
        required_limits: wgpu::Limits {
            max_texture_dimension_2d: offered.max_texture_dimension_2d,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            max_buffer_size: offered.max_buffer_size,
            ..wgpu::Limits::default()
        },
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    }
}

impl Gpu {
    pub fn adapter() -> Result<wgpu::Adapter> {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions {
            power_preference,
            ..Default::default()
        };
        // One instance for the whole process: some loaders crash when two threads create or drop one at once.
        static INSTANCE: std::sync::LazyLock<wgpu::Instance> =
            std::sync::LazyLock::new(|| wgpu::Instance::new(instance_descriptor()));
        pollster::block_on(INSTANCE.request_adapter(&options))
            .ok()
            .context(NO_ADAPTER)
    }

    pub fn headless() -> Result<Self> {
        let adapter = Self::adapter()?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))
                .context(NO_ADAPTER)?;
        Ok(Self::new(device, queue, adapter.get_info()))
    }

    /// Installs handlers, so that a fault becomes an error and not a panic.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, info: wgpu::AdapterInfo) -> Self {
        let fault = Arc::<Mutex<Option<String>>>::default();
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            lock(&on_error)
                .get_or_insert(format!("the graphics driver reported an error: {error}"));
        }));
        device.set_device_lost_callback(move |reason, message| {
            *lock(&on_loss) = Some(
                format!("the graphics device was lost ({reason:?}) {message}")
                    .trim_end()
                    .into(),
            );
        });
        Self {
            device,
            queue,
            info,
            fault,
        }
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    pub fn check(&self) -> Result<()> {
        lock(&self.fault)
            .clone()
            .map_or(Ok(()), |fault| bail!(fault))
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.check()?;
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Submits and waits.
    pub fn finish(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.submit(encoder)?;
        self.wait()
    }

    pub fn wait(&self) -> Result<()> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        waited
            .map(drop)
            .context("the graphics device stopped answering")
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Read-only data, for use as a uniform or a storage buffer.
    pub fn constant(&self, contents: &[u8]) -> wgpu::Buffer {
        // Not `create_buffer_init`, which panics once the device is lost.
        let buffer = self.buffer(
            contents.len() as u64,
            BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_DST,
        );
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }
}
