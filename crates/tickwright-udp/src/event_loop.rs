//! Sleeping until a packet arrives, a time passes, or another thread calls.

use mio::{Events, Interest, Poll, Token};
use std::io;
use std::time::Duration;

/// Whoever wakes looks at everything, so the sources need not be told apart.
const ANY_SOURCE: Token = Token(0);

/// What one thread sleeps on. Each [`Socket`](crate::Socket) belongs to one.
pub struct EventLoop {
    poll: Poll,
    events: Events,
}

/// Cuts an event loop's sleep short, from any thread.
pub struct Waker(mio::Waker);

impl EventLoop {
    /// One with no socket yet.
    pub fn new() -> io::Result<Self> {
        Ok(Self { poll: Poll::new()?, events: Events::with_capacity(4) })
    }

    pub(crate) fn register(&self, socket: &mut mio::net::UdpSocket) -> io::Result<()> {
        self.poll.registry().register(socket, ANY_SOURCE, Interest::READABLE)
    }

    /// A loop can have only one.
    pub fn waker(&self) -> io::Result<Waker> {
        Ok(Waker(mio::Waker::new(self.poll.registry(), ANY_SOURCE)?))
    }

    /// Sleeps for at most `timeout`. Packets that were left unread before do not end the sleep.
    pub fn wait(&mut self, timeout: Duration) {
        // It fails when a signal arrives, which is as good a reason to wake as any.
        let _ = self.poll.poll(&mut self.events, Some(timeout));
    }
}

impl Waker {
    /// If this fails, the loop still wakes at its timeout.
    pub fn wake(&self) {
        let _ = self.0.wake();
    }
}
