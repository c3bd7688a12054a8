//! Runs the tunnel's work on a thread of its own.

use std::io;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;
use tracing::subscriber::NoSubscriber;

/// The longest that stopping waits for the thread.
const STOP_TIMEOUT: Duration = Duration::from_millis(300);

pub struct Runner {
    /// Disconnects when the thread ends.
    ended: Receiver<()>,
}

impl Runner {
    pub fn start(work: impl Future<Output = ()> + Send + 'static) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (running, ended) = sync_channel(0);
        std::thread::Builder::new().name("tunnel".into()).spawn(move || {
            // iroh logs what is routine here as warnings and errors. What matters is an event.
            let _silence = tracing::subscriber::set_default(NoSubscriber::new());
            runtime.block_on(work);
            runtime.shutdown_timeout(STOP_TIMEOUT);
            drop(running);
        })?;
        Ok(Self { ended })
    }

    /// Waits a moment for the work to end.
    pub fn wait(self) {
        let _ = self.ended.recv_timeout(STOP_TIMEOUT);
    }
}
