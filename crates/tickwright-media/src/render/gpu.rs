use crate::Error;
use std::sync::{Arc, OnceLock};

/// A graphics device.
#[derive(Clone)]
pub struct Gpu {
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The first thing that the driver complained of. wgpu would panic instead.
    failure: Arc<OnceLock<String>>,
    /// Why the device is gone. wgpu then drops all work without a word.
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
        Self::open(&instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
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
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|why| Error::NoGpu(why.to_string()))?;
        let required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let device = adapter
            .request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) =
            pollster::block_on(device).map_err(|why| Error::NoGpu(why.to_string()))?;
        let failure = Arc::new(OnceLock::new());
        let noted = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(noted.set(error.to_string()))));
        let loss = Arc::new(OnceLock::new());
        let noted = loss.clone();
        device.set_device_lost_callback(move |reason, message| {
            let _ = noted.set(if message.is_empty() { format!("{reason:?}") } else { message });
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

    /// Until it has done this work, or all that it has been given.
    pub(super) fn wait(
        &self,
        submission_index: Option<wgpu::SubmissionIndex>,
    ) -> Result<(), Error> {
        // wgpu panics if the device is lost meanwhile.
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        let polled = tickwright_sim::caught(|| self.device.poll(wait));
        self.check()?;
        polled.map_err(Error::Gpu)?.map(drop).map_err(|why| Error::Gpu(why.to_string()))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        // After a loss, other complaints only follow from it.
        if let Some(why) = self.loss.get() {
            return Err(Error::GpuLost(why.clone()));
        }
        self.failure.get().map_or(Ok(()), |why| Err(Error::Gpu(why.clone())))
    }
}
