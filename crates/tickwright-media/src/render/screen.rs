//! Drawing to a window.

use super::gpu::{self, Gpu};
use crate::Error;
use std::sync::Arc;
use wgpu::CurrentSurfaceTexture;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

/// The formats in which colours are blended as they are, with no conversion from sRGB.
const PLAIN_FORMATS: [wgpu::TextureFormat; 2] =
    [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];

/// The surface of a window.
pub struct Screen {
    instance: wgpu::Instance,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    needs_configuring: bool,
}

impl Screen {
    /// The window's surface, and a device that can draw to it.
    pub fn open(display: OwnedDisplayHandle, window: Arc<Window>) -> Result<(Gpu, Self), Error> {
        let descriptor =
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display));
        let instance = gpu::instance(descriptor);
        let surface = instance.create_surface(window.clone()).map_err(Error::no_gpu)?;
        let gpu = Gpu::open(&instance, Some(&surface))?;

        let Some(mut config) = surface.get_default_config(&gpu.adapter, 1, 1) else {
            return Err(Error::no_gpu("it cannot draw to this window"));
        };
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        if let Some(plain) = formats.into_iter().find(|format| PLAIN_FORMATS.contains(format)) {
            config.format = plain;
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok((gpu, Self { instance, window, surface, config, needs_configuring: true }))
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

    /// The texture to draw the next frame on, or `None` if there is none for now.
    pub(super) fn acquire(
        &mut self,
        gpu: &Gpu,
        width: u32,
        height: u32,
    ) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        gpu.check()?;
        if width == 0 || height == 0 {
            return Ok(None);
        }
        let limit = gpu.device.limits().max_texture_dimension_2d;
        self.configure(gpu, width.min(limit), height.min(limit))?;

        let current = self.surface.get_current_texture();
        self.needs_configuring = !matches!(
            current,
            CurrentSurfaceTexture::Success(_)
                | CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
        );
        let frame = match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                Some(frame)
            }
            CurrentSurfaceTexture::Lost => {
                let surface = self.instance.create_surface(self.window.clone());
                self.surface = surface.map_err(Error::gpu)?;
                None
            }
            _ => None,
        };
        gpu.check()?;
        Ok(frame)
    }

    /// Configures the surface for this size, unless it already is.
    fn configure(&mut self, gpu: &Gpu, width: u32, height: u32) -> Result<(), Error> {
        let is_resized = width != self.config.width || height != self.config.height;
        if self.needs_configuring || is_resized {
            self.config.width = width;
            self.config.height = height;
            self.surface.configure(&gpu.device, &self.config);
            gpu.check()?;
        }
        Ok(())
    }
}
