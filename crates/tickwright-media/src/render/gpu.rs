//! Opening a graphics device, and noticing when it fails.

use crate::Error;
use std::sync::{Arc, OnceLock};

/// A graphics device.
#[derive(Clone)]
pub struct Gpu {
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The first error that the driver reported. wgpu would panic instead.
    failure: Arc<OnceLock<String>>,
    /// Why the device is gone. wgpu then silently drops all work.
    loss: Arc<OnceLock<String>>,
}

pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Nothing is drawn indirectly, and NVIDIA's OpenGL driver opens no device with this check on.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor)
}

impl Gpu {
    /// The best device that there is, which may be a software one. Needs no display.
    pub fn offscreen() -> Result<Self, Error> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        Self::open(&instance(descriptor), None)
    }

    pub(super) fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, Error> {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions {
            power_preference,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter =
            pollster::block_on(instance.request_adapter(&options)).map_err(Error::no_gpu)?;

        let required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(Error::no_gpu)?;

        let failure = Arc::new(OnceLock::new());
        let shared_failure = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            shared_failure.get_or_init(|| error.to_string());
        }));

        let loss = Arc::new(OnceLock::new());
        let shared_loss = loss.clone();
        device.set_device_lost_callback(move |reason, message| {
            let text = if message.is_empty() { format!("{reason:?}") } else { message };
            shared_loss.get_or_init(|| text);
        });
        Ok(Self { adapter, device, queue, failure, loss })
    }

    /// The name of the device.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether it draws on the processor.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Waits until it has done this work, or with `None` all that it has been given.
    pub(super) fn wait(
        &self,
        submission_index: Option<wgpu::SubmissionIndex>,
    ) -> Result<(), Error> {
        // wgpu panics if the device is lost meanwhile.
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        let polled = tickwright_sim::catch_panic(|| self.device.poll(wait));
        self.check()?;
        match polled {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(Error::gpu(error)),
            Err(panic) => Err(Error::gpu(panic)),
        }
    }

    /// Whatever has gone wrong with the device so far.
    pub(super) fn check(&self) -> Result<(), Error> {
        // After a loss, other errors only follow from it.
        if let Some(reason) = self.loss.get() {
            return Err(Error::GpuLost(reason.clone()));
        }
        if let Some(failure) = self.failure.get() {
            return Err(Error::gpu(failure));
        }
        Ok(())
    }
}
