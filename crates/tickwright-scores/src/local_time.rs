//! Times as the player's own clock shows them.

use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

/// A moment in the local time zone.
pub fn local_time(time: Timestamp) -> Zoned {
    time.to_zoned(zone_at(time))
}

#[cfg(not(target_family = "wasm"))]
fn zone_at(_: Timestamp) -> TimeZone {
    TimeZone::system()
}

#[cfg(target_family = "wasm")]
fn zone_at(time: Timestamp) -> TimeZone {
    let date = js_sys::Date::new(&(time.as_millisecond() as f64).into());
    let seconds_ahead = -60.0 * date.get_timezone_offset();
    jiff::tz::Offset::from_seconds(seconds_ahead as i32).map_or(TimeZone::UTC, TimeZone::fixed)
}
