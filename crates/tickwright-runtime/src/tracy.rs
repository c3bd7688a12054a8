//! Zones, frame marks and plots for the Tracy profiler. Without the `tracy` feature each does nothing.

#[cfg(feature = "tracy")]
use tracy_client::{Client, PlotName, frame_name};

/// A span of work, which lasts until it is dropped.
pub struct Zone {
    #[cfg(feature = "tracy")]
    _span: tracy_client::Span,
}

/// Starts a zone if a profiler is connected. Only then is `name` called.
#[cfg_attr(not(feature = "tracy"), expect(unused_variables, reason = "there is no profiler"))]
pub fn zone(name: impl FnOnce() -> String) -> Option<Zone> {
    #[cfg(feature = "tracy")]
    {
        let client = Client::start();
        if Client::is_connected() {
            return Some(Zone { _span: client.span_alloc(Some(&name()), "", "", 0, 0) });
        }
    }
    None
}

/// Marks the end of a tick, which is Tracy's main frame.
pub fn mark_tick() {
    #[cfg(feature = "tracy")]
    Client::start().frame_mark();
}

/// Marks the end of a rendered frame.
pub fn mark_rendered_frame() {
    #[cfg(feature = "tracy")]
    Client::start().secondary_frame_mark(frame_name!("render"));
}

/// Adds a value to the graph of this name.
#[cfg_attr(not(feature = "tracy"), expect(unused_variables, reason = "there is no profiler"))]
pub fn plot(name: &str, value: f32) {
    #[cfg(feature = "tracy")]
    {
        use std::collections::BTreeMap;
        use std::sync::{Mutex, PoisonError};

        // Tracy knows a plot by the address of its name.
        static NAMES: Mutex<BTreeMap<String, PlotName>> = Mutex::new(BTreeMap::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let new_name = || PlotName::new_leak(name.replace('\0', ""));
        let plot = names.entry(name.into()).or_insert_with(new_name);
        Client::start().plot(*plot, value.into());
    }
}
