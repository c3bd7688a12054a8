//! Plays a mixer's samples on the default sound device, which may go and come back at any time.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

use super::Tap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// How often the device is looked at.
const INTERVAL: Duration = Duration::from_millis(250);
/// A device that takes no samples for this many looks is lost. Some are slow to wake.
const PATIENCE: u32 = 12;
/// Looks between attempts to open a device.
const RETRY: u32 = 4;

/// A change in whether there is sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SoundEvent {
    /// There was no device to begin with, for this reason.
    Missing(String),
    /// The device has stopped.
    Lost,
    /// A device plays, after either of those.
    Restored,
}

impl fmt::Display for SoundEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing(why) => write!(f, "there is no sound: {why}"),
            Self::Lost => f.write_str("there is no sound: the device has stopped; waiting for one"),
            Self::Restored => f.write_str("there is sound again"),
        }
    }
}

/// Sound stops when this is dropped.
pub struct Speakers {
    events: Receiver<SoundEvent>,
    _alive: Sender<()>,
}

/// What a device takes its samples from.
#[derive(Clone)]
struct Feed {
    tap: Tap,
    was_read: Arc<AtomicBool>,
}

impl Feed {
    fn fill(&self, stereo: &mut [f32]) {
        self.was_read.store(true, Ordering::Relaxed);
        self.tap.fill(stereo);
    }
}

impl Speakers {
    /// Opening a device can block, so that is left to a thread.
    pub fn open(tap: Tap) -> Self {
        let (alive, dropped) = channel();
        let (sender, events) = channel();
        let feed = Feed { tap, was_read: Arc::default() };
        std::thread::spawn(move || keep_playing(&feed, &sender, &dropped));
        Self { events, _alive: alive }
    }

    /// The oldest change that has not been returned yet.
    pub fn poll(&self) -> Option<SoundEvent> {
        self.events.try_recv().ok()
    }
}

/// No backend reliably reports that its device is gone, but each stops asking for samples.
fn keep_playing(feed: &Feed, events: &Sender<SoundEvent>, dropped: &Receiver<()>) {
    let wait = || dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout);
    // So that what would have sounded in the silence is not heard later, all at once.
    let discard = || drop(feed.tap.read((INTERVAL * Tap::RATE).as_secs() as usize));
    let mut devices = system::Devices::default();
    let mut is_silent = false;
    loop {
        feed.tap.set_rate(Tap::RATE);
        let event = match devices.open(feed.clone()) {
            Err(why) => SoundEvent::Missing(why),
            Ok(_device) => {
                let mut idle_looks = 0;
                while idle_looks < PATIENCE {
                    if !wait() {
                        return;
                    }
                    if !feed.was_read.swap(false, Ordering::Relaxed) {
                        idle_looks += 1;
                        continue;
                    }
                    idle_looks = 0;
                    if std::mem::take(&mut is_silent) {
                        let _ = events.send(SoundEvent::Restored);
                    }
                }
                SoundEvent::Lost
            }
        };
        if !std::mem::replace(&mut is_silent, true) {
            let _ = events.send(event);
        }
        for _ in 0..RETRY {
            if !wait() {
                return;
            }
            discard();
        }
    }
}
