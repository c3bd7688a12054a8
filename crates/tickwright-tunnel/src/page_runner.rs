//! Runs the tunnel's work between a page's events.

use std::io;

pub struct Runner;

impl Runner {
    pub fn start(work: impl Future<Output = ()> + 'static) -> io::Result<Self> {
        n0_future::task::spawn(work);
        Ok(Self)
    }

    /// A page cannot wait, and need not: the work goes on to its end.
    pub fn wait(self) {}
}
