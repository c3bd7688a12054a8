//! Sleeping until a packet arrives, a time passes, or another thread calls.

use mio::{Events, Interest, Poll, Token};
use std::io;
use std::sync::Arc;
use std::time::Duration;

/// Whoever wakes looks at everything, so the sources need not be told apart.
const ANY_SOURCE: Token = Token(0);

/// What one thread sleeps on. Each [`Socket`](crate::Socket) belongs to one.
pub struct EventLoop {
    poll: Poll,
    events: Events,
    registry: Registry,
    waker: Waker,
}

/// Adds sockets to an event loop, from any thread.
#[derive(Clone)]
pub struct Registry(Arc<mio::Registry>);

/// Cuts an event loop's sleep short, from any thread.
#[derive(Clone)]
pub struct Waker(Arc<mio::Waker>);

impl EventLoop {
    /// One with no socket yet.
    pub fn new() -> io::Result<Self> {
        let poll = Poll::new()?;
        let registry = Registry(Arc::new(poll.registry().try_clone()?));
        let waker = Waker(Arc::new(mio::Waker::new(poll.registry(), ANY_SOURCE)?));
        Ok(Self { poll, events: Events::with_capacity(4), registry, waker })
    }

    /// What its sockets are bound with.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// What another thread wakes it with.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Sleeps for at most `timeout`. Packets that were left unread before do not end the sleep.
    pub fn wait(&mut self, timeout: Duration) {
        // It fails when a signal arrives, which is as good a reason to wake as any.
        let _ = self.poll.poll(&mut self.events, Some(timeout));
    }
}

impl Registry {
    pub(crate) fn register(&self, socket: &mut mio::net::UdpSocket) -> io::Result<()> {
        self.0.register(socket, ANY_SOURCE, Interest::READABLE)
    }
}

impl Waker {
    /// If this fails, the loop still wakes at its timeout.
    pub fn wake(&self) {
        let _ = self.0.wake();
    }
}
