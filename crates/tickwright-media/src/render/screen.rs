use super::gpu::{self, Gpu};
use crate::Error;
use std::sync::Arc;
use wgpu::CurrentSurfaceTexture;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

/// The surface of a window.
pub struct Screen {
    instance: wgpu::Instance,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Screen {
    /// The window's surface, and a device that can draw to it.
    pub fn open(display: OwnedDisplayHandle, window: Arc<Window>) -> Result<(Gpu, Self), Error> {
        let instance = gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        let surface =
            instance.create_surface(window.clone()).map_err(|why| Error::NoGpu(why.to_string()))?;
        let gpu = Gpu::open(&instance, Some(&surface))?;
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config =
            config.ok_or_else(|| Error::NoGpu("it cannot draw to this window".into()))?;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok((gpu, Self { instance, window, surface, config, configured: false }))
    }

    /// Shows a frame. Wayland then asks for no other until the window can be seen, which keeps
    /// the driver from blocking while it is hidden.
    pub(super) fn present(&self, gpu: &Gpu, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        gpu.queue.present(frame);
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub(super) fn acquire(
        &mut self,
        gpu: &Gpu,
        size: [u32; 2],
    ) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        gpu.check()?;
        if size.contains(&0) {
            return Ok(None);
        }
        let size = size.map(|side| side.min(gpu.device.limits().max_texture_dimension_2d));
        if !self.configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&gpu.device, &self.config);
            gpu.check()?;
        }
        let (frame, configured) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => (Some(frame), true),
            CurrentSurfaceTexture::Suboptimal(frame) => (Some(frame), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, false),
            CurrentSurfaceTexture::Lost => {
                self.surface = self
                    .instance
                    .create_surface(self.window.clone())
                    .map_err(|why| Error::Gpu(why.to_string()))?;
                (None, false)
            }
        };
        self.configured = configured;
        gpu.check().map(|()| frame)
    }
}
