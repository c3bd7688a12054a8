//! A tunnel on iroh.

use std::net::SocketAddr;
use std::sync::Arc;
use tickwright_net::tunnel::{Path, Rendezvous, Tunnel, TunnelEvent, TunnelKey};
use tickwright_net::{CodeError, Fingerprint, JoinCode};

/// What a tunnel is made from.
pub struct TunnelConfig {
    /// The game's name. The same code leads elsewhere in another game.
    pub game: String,
    /// The URLs of the relays that may be used. With none, they are number 0's public ones.
    pub relays: Vec<String>,
    /// Called, from any thread, whenever a packet or an event is ready.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

/// Carries packets to peers behind NAT.
pub struct IrohTunnel(TunnelKey);

impl IrohTunnel {
    /// Makes a key, and neither starts a thread nor opens a socket.
    pub fn new(_config: TunnelConfig) -> Result<Self, CodeError> {
        Ok(Self(TunnelKey(*iroh::SecretKey::generate().public().as_bytes())))
    }
}

impl Tunnel for IrohTunnel {
    fn key(&self) -> TunnelKey {
        self.0
    }
    fn open_code(&mut self, _: Fingerprint) {}
    fn close_code(&mut self) {}
    fn look_up(&mut self, _: JoinCode) {}
    fn enter(&mut self, _: &Rendezvous) {}
    fn introduce(&mut self, _: TunnelKey) {}
    fn next_event(&mut self) -> Option<TunnelEvent> {
        None
    }
    fn receive(&mut self, _: usize, _: &mut dyn FnMut(SocketAddr, &[u8])) -> bool {
        false
    }
    fn send(&mut self, _: SocketAddr, _: &[u8]) {}
    fn path(&self, _: SocketAddr) -> Option<Path> {
        None
    }
}
