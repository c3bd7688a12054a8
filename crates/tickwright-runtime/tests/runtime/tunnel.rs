//! A tunnel that carries nothing, and notes what it is asked to do with codes.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use tickwright_net::parts::Secret;
use tickwright_net::tunnel::{Path, Rendezvous, Tunnel, TunnelEvent, TunnelKey};
use tickwright_net::{Fingerprint, JoinCode};

pub type Calls = Arc<Mutex<Vec<String>>>;

pub struct RecordingTunnel {
    relays: String,
    calls: Calls,
    event: Option<TunnelEvent>,
}

impl RecordingTunnel {
    pub fn new(relays: &[String], calls: Calls) -> Self {
        Self { relays: relays.join(" "), calls, event: None }
    }

    fn note(&self, call: impl Into<String>) {
        self.calls.lock().unwrap().push(call.into());
    }
}

impl Tunnel for RecordingTunnel {
    fn key(&self) -> TunnelKey {
        TunnelKey([0; 32])
    }

    fn open_code(&mut self, _: Fingerprint) {
        self.note(format!("open at {}", self.relays));
        let code = JoinCode::random(0, 1);
        let rendezvous = Rendezvous { relay: self.relays.clone(), code, pass: Secret::random() };
        self.event = Some(TunnelEvent::CodeOpened(rendezvous));
    }

    fn take_over_code(&mut self, rendezvous: &Rendezvous, _: Fingerprint) {
        self.note(format!("take over at {}", rendezvous.relay));
        self.event = Some(TunnelEvent::CodeOpened(rendezvous.clone()));
    }

    fn close_code(&mut self) {
        self.note("close");
    }

    fn look_up(&mut self, _: JoinCode) {
        self.note("look up");
    }

    fn enter(&mut self, _: &Rendezvous) {
        self.note("enter");
    }

    fn introduce(&mut self, _: TunnelKey) {}

    fn next_event(&mut self) -> Option<TunnelEvent> {
        self.event.take()
    }

    fn receive(&mut self, _: usize, _: &mut dyn FnMut(SocketAddr, &[u8])) -> bool {
        false
    }

    fn send(&mut self, _: SocketAddr, _: &[u8]) {}

    fn path(&self, _: SocketAddr) -> Option<Path> {
        None
    }
}
