//! Zones, frame marks and plots. Without the `tracy` feature each does nothing.

#[cfg(feature = "client")]
pub use backend::picture_mark;
pub use backend::{Zone, plot, tick_mark, zone};

#[cfg(feature = "tracy")]
mod backend {
    use std::collections::BTreeMap;
    use std::sync::{Mutex, PoisonError};
    use tracy_client::{Client, PlotName};

    pub type Zone = tracy_client::Span;

    /// It lasts until it is dropped. `name` is called only while a profiler is connected.
    pub fn zone(name: impl FnOnce() -> String) -> Option<Zone> {
        let client = Client::start();
        Client::is_connected().then(|| client.span_alloc(Some(&name()), "", "", 0, 0))
    }

    pub fn tick_mark() {
        Client::start().frame_mark();
    }

    #[cfg(feature = "client")]
    pub fn picture_mark() {
        Client::start().secondary_frame_mark(tracy_client::frame_name!("picture"));
    }

    pub fn plot(name: &str, value: f32) {
        // Tracy knows a plot by the address of its name.
        static NAMES: Mutex<BTreeMap<String, PlotName>> = Mutex::new(BTreeMap::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name =
            names.entry(name.into()).or_insert_with(|| PlotName::new_leak(name.replace('\0', "")));
        Client::start().plot(*name, value.into());
    }
}

#[cfg(not(feature = "tracy"))]
mod backend {
    pub struct Zone;

    pub fn zone(_: impl FnOnce() -> String) -> Option<Zone> {
        None
    }

    pub fn tick_mark() {}

    #[cfg(feature = "client")]
    pub fn picture_mark() {}

    pub fn plot(_: &str, _: f32) {}
}
