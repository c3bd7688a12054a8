//! This machine's network, as a match asks for it.

use std::io;
use std::net::SocketAddr;
use tickwright_net::CodeError;
use tickwright_net::tunnel::Tunnel;
use tickwright_runtime::network::{Network, Pipe};
use tickwright_udp::{EventLoop, Registry, Socket, Waker};

/// Opens sockets and tunnels whose packets wake one event loop.
pub struct NativeNetwork {
    registry: Registry,
    waker: Waker,
}

impl NativeNetwork {
    pub fn new(event_loop: &EventLoop) -> Self {
        Self { registry: event_loop.registry().clone(), waker: event_loop.waker() }
    }
}

impl Network for NativeNetwork {
    fn bind(&self, address: SocketAddr) -> io::Result<Box<dyn Pipe>> {
        Ok(Box::new(Socket::bind(address, &self.registry)?))
    }

    fn tunnel(&self, game: &str, relays: &[String]) -> Result<Box<dyn Tunnel>, CodeError> {
        tunnel(game, relays, self.waker.clone())
    }
}

#[cfg(feature = "codes")]
pub fn tunnel(game: &str, relays: &[String], waker: Waker) -> Result<Box<dyn Tunnel>, CodeError> {
    use tickwright_tunnel::{IrohTunnel, TunnelConfig};
    let wake = std::sync::Arc::new(move || waker.wake());
    let config = TunnelConfig { game: game.into(), relays: relays.into(), wake };
    Ok(Box::new(IrohTunnel::new(config)?))
}

#[cfg(not(feature = "codes"))]
pub fn tunnel(_: &str, _: &[String], _: Waker) -> Result<Box<dyn Tunnel>, CodeError> {
    Err(CodeError::NotBuilt)
}
