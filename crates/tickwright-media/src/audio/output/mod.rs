//! Plays a mixer's samples on the default sound device, which may go and come back at any time.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

use super::{SampleSource, SoundEvent};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// How often the device is checked.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// A device that takes no samples for this many checks is lost. Some are slow to wake.
const IDLE_CHECK_LIMIT: u32 = 12;
/// How many intervals pass between attempts to open a device.
const RETRY_INTERVALS: u32 = 4;

/// Plays a [`SampleSource`] on the default sound device, until this is dropped.
pub struct AudioOutput {
    events: Receiver<SoundEvent>,
    /// Nothing is sent. Dropping it ends the watchdog's thread.
    _keep_alive: Sender<()>,
}

impl AudioOutput {
    /// Opening a device can block, so that is left to a thread.
    pub fn open(samples: SampleSource) -> Self {
        let (keep_alive, shutdown) = channel();
        let (event_sender, events) = channel();
        let watchdog = Watchdog {
            source: MonitoredSource { samples, was_read: Arc::default() },
            events: event_sender,
            shutdown,
            is_silent: false,
        };
        std::thread::spawn(move || watchdog.run());
        Self { events, _keep_alive: keep_alive }
    }

    /// The oldest change that has not been returned yet.
    pub fn poll(&self) -> Option<SoundEvent> {
        self.events.try_recv().ok()
    }
}

/// What a device takes its samples from. It notes that they were taken.
#[derive(Clone)]
struct MonitoredSource {
    samples: SampleSource,
    was_read: Arc<AtomicBool>,
}

impl MonitoredSource {
    fn fill(&self, stereo: &mut [f32]) {
        self.was_read.store(true, Ordering::Relaxed);
        self.samples.fill(stereo);
    }
}

/// Keeps a device open. No backend reliably reports that its device is gone, but each stops asking
/// for samples.
struct Watchdog {
    source: MonitoredSource,
    events: Sender<SoundEvent>,
    shutdown: Receiver<()>,
    /// Whether the last event has said that there is no sound.
    is_silent: bool,
}

/// The [`AudioOutput`] has been dropped.
struct Shutdown;

impl Watchdog {
    fn run(mut self) -> Result<(), Shutdown> {
        let mut opener = system::DeviceOpener::default();
        loop {
            self.source.samples.set_rate(SampleSource::RATE);
            let event = match opener.open(self.source.clone()) {
                Ok(_playback) => {
                    self.watch_until_lost()?;
                    SoundEvent::Lost
                }
                Err(error) => SoundEvent::Missing(error.to_string()),
            };
            if !self.is_silent {
                self.is_silent = true;
                let _ = self.events.send(event);
            }

            for _ in 0..RETRY_INTERVALS {
                self.wait_one_interval()?;
                self.discard_one_interval();
            }
        }
    }

    fn watch_until_lost(&mut self) -> Result<(), Shutdown> {
        let mut idle_checks = 0;
        while idle_checks < IDLE_CHECK_LIMIT {
            self.wait_one_interval()?;
            if !self.source.was_read.swap(false, Ordering::Relaxed) {
                idle_checks += 1;
                continue;
            }
            idle_checks = 0;
            if self.is_silent {
                self.is_silent = false;
                let _ = self.events.send(SoundEvent::Restored);
            }
        }
        Ok(())
    }

    fn wait_one_interval(&self) -> Result<(), Shutdown> {
        match self.shutdown.recv_timeout(CHECK_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => Ok(()),
            _ => Err(Shutdown),
        }
    }

    /// So that what would have sounded in the silence is not heard later, all at once.
    fn discard_one_interval(&self) {
        let count = (CHECK_INTERVAL * SampleSource::RATE).as_secs() as usize;
        self.source.samples.read(count);
    }
}
