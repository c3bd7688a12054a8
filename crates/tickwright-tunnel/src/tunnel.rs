//! The tunnel, as the match's thread sees it.

use crate::connections::MAX_PACKET;
use crate::inbox::{self, Inbox};
use crate::node::Setup;
use crate::relays;
use crate::worker::{Command, Worker};
use iroh::{PublicKey, SecretKey};
use rustls::pki_types::CertificateDer;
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
///
/// `open_code` and `look_up` each close a code that is open, and take the place of a call that is
/// still under way, which then has no event. A code whose opening has failed is not open. A
/// rendezvous whose relay is unreachable is still entered, and works once the relay does.
///
/// Dropping it sends the packets that are left, and takes at most 300 ms.
pub struct IrohTunnel {
    setup: Setup,
    inbox: Inbox,
    worker: Option<Worker>,
}

impl IrohTunnel {
    /// Makes a key, and neither starts a thread nor opens a socket.
    pub fn new(config: TunnelConfig) -> Result<Self, CodeError> {
        let (sender, inbox) = inbox::new(config.wake);
        let setup = Setup {
            game: config.game,
            relays: relays::parse_list(&config.relays)?,
            key: SecretKey::generate(),
            peers: Arc::default(),
            inbox: sender,
        };
        Ok(Self { setup, inbox, worker: None })
    }

    /// Also trusts `https` relays whose certificates a private authority has signed. `certificate`
    /// is that authority's, in DER. It has no effect once the tunnel has been used.
    pub fn trust_authority(&mut self, certificate: &[u8]) {
        for relay in &mut self.setup.relays {
            relay.trust_also(CertificateDer::from(certificate.to_vec()));
        }
    }

    fn ask(&mut self, command: Command) {
        if let Err(error) = self.worker().and_then(|worker| worker.ask(command)) {
            self.setup.inbox.report(TunnelEvent::Failed(error));
        }
    }

    /// Starts it, the first time.
    fn worker(&mut self) -> Result<&Worker, CodeError> {
        let worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(self.setup.clone())
                .map_err(|error| CodeError::System { detail: error.to_string() })?,
        };
        Ok(self.worker.insert(worker))
    }
}

impl Tunnel for IrohTunnel {
    fn key(&self) -> TunnelKey {
        TunnelKey(*self.setup.key.public().as_bytes())
    }

    fn open_code(&mut self, fingerprint: Fingerprint) {
        self.ask(Command::OpenCode(fingerprint, None));
    }

    fn take_over_code(&mut self, rendezvous: &Rendezvous, fingerprint: Fingerprint) {
        self.ask(Command::OpenCode(fingerprint, Some(rendezvous.clone())));
    }

    fn close_code(&mut self) {
        if self.worker.is_some() {
            self.ask(Command::CloseCode);
        }
    }

    fn look_up(&mut self, code: JoinCode) {
        self.ask(Command::LookUp(code));
    }

    fn enter(&mut self, rendezvous: &Rendezvous) {
        match relays::find(&self.setup.relays, &rendezvous.relay) {
            Ok(_) => self.ask(Command::Enter(rendezvous.clone())),
            Err(error) => self.setup.inbox.report(TunnelEvent::Failed(error)),
        }
    }

    fn introduce(&mut self, peer: TunnelKey) {
        if peer != self.key()
            && let Ok(key) = PublicKey::from_bytes(&peer.0)
        {
            self.setup.peers.introduce(key);
        }
    }

    fn next_event(&mut self) -> Option<TunnelEvent> {
        self.inbox.events.try_recv().ok()
    }

    fn receive(&mut self, limit: usize, deliver: &mut dyn FnMut(SocketAddr, &[u8])) -> bool {
        for _ in 0..limit {
            let Ok(packet) = self.inbox.packets.try_recv() else {
                return false;
            };
            deliver(packet.from, &packet.bytes);
        }
        true
    }

    fn send(&mut self, to: SocketAddr, packet: &[u8]) {
        if packet.len() <= MAX_PACKET {
            self.setup.peers.send(to, packet);
        }
    }

    fn path(&self, peer: SocketAddr) -> Option<Path> {
        self.setup.peers.path(peer)
    }
}

impl Drop for IrohTunnel {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.stop();
        }
    }
}
