//! Xlib ends the process as soon as its server is gone, which would cost the match.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

type Display = *mut c_void;
type ErrorHandler = extern "C" fn(Display) -> c_int;
type ExitHandler = extern "C" fn(Display, *mut c_void);
type SetErrorHandler = unsafe extern "C" fn(ErrorHandler) -> Option<ErrorHandler>;
type SetExitHandler = unsafe extern "C" fn(Display, ExitHandler, *mut c_void);

static IS_DISCONNECTED: AtomicBool = AtomicBool::new(false);

/// Whether the X server has gone.
pub fn is_disconnected() -> bool {
    IS_DISCONNECTED.load(Ordering::Relaxed)
}

/// Has Xlib's calls fail instead, if the display is an X server. That takes libX11 1.7.
#[expect(unsafe_code, reason = "winit does not offer it")]
pub fn survive_disconnection(event_loop: &EventLoop<()>) -> Result<(), libloading::Error> {
    extern "C" fn on_error(_: Display) -> c_int {
        0
    }
    extern "C" fn on_exit(_: Display, _: *mut c_void) {
        IS_DISCONNECTED.store(true, Ordering::Relaxed);
    }

    let Ok(handle) = event_loop.display_handle() else { return Ok(()) };
    let RawDisplayHandle::Xlib(handle) = handle.as_raw() else { return Ok(()) };
    let Some(display) = handle.display else { return Ok(()) };

    // SAFETY: winit has loaded this library, keeps it loaded, and opened `display` with it. The
    // signatures are those in `Xlib.h`, and the handlers call nothing.
    unsafe {
        let xlib = libloading::Library::new("libX11.so.6")?;
        let set_exit_handler = xlib.get::<SetExitHandler>(b"XSetIOErrorExitHandler")?;
        let set_error_handler = xlib.get::<SetErrorHandler>(b"XSetIOErrorHandler")?;
        set_exit_handler(display.as_ptr(), on_exit, std::ptr::null_mut());
        set_error_handler(on_error);
    }
    Ok(())
}
