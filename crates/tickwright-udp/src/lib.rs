//! The one UDP layer of hosts, guests and dedicated servers.

mod event_loop;
mod socket;

pub use event_loop::{EventLoop, Registry, Waker};
pub use socket::Socket;
