//! Makes and takes the connections that carry packets.

use crate::endpoint::{DIAL_PAUSE, Endpoint, Purpose};
use crate::inbox::{InboxSender, Packet};
use crate::peers::{Peers, address_of};
use crate::task::Task;
use crate::{message, unproved};
use iroh::PublicKey;
use iroh::endpoint::Connection;
use n0_future::time::sleep;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_net::parts::Secret;

/// No packet of ours is longer, in bytes.
pub const MAX_PACKET: usize = 1200;

/// Our own endpoint, with where its packets come from and go to.
#[derive(Clone)]
pub struct Connections {
    pub endpoint: Arc<Endpoint>,
    pub peers: Arc<Peers>,
    pub inbox: InboxSender,
}

impl Connections {
    /// Takes the connections of peers that have the pass, until the endpoint closes.
    pub async fn accept_all(self) {
        let endpoint = self.endpoint.clone();
        unproved::accept_all(&endpoint, move |connection| self.clone().check_pass(connection))
            .await;
    }

    /// Dials the peers for which packets are waiting. Never returns.
    pub async fn dial_as_needed(self) {
        let mut dials: BTreeMap<PublicKey, Task> = BTreeMap::new();
        loop {
            dials.retain(|_, dial| dial.is_running());
            for key in self.peers.to_dial() {
                dials
                    .entry(key)
                    .or_insert_with(|| Task::spawn(self.clone().dial_while_needed(key)));
            }
            self.peers.dial_needed.notified().await;
        }
    }

    /// Dials until the peer answers.
    pub async fn connect(&self, key: PublicKey) {
        while self.dial(key).await.is_none() {
            sleep(DIAL_PAUSE).await;
        }
    }

    async fn dial_while_needed(self, key: PublicKey) {
        while self.peers.to_dial().contains(&key) {
            self.dial(key).await;
            sleep(DIAL_PAUSE).await;
        }
    }

    /// Packets follow the pass at once. A peer that does not take it closes the connection.
    async fn dial(&self, key: PublicKey) -> Option<()> {
        let pass = self.peers.pass()?;
        let connection = self.endpoint.dial(key, Purpose::Packets).await?;
        message::write(&mut connection.open_uni().await.ok()?, &pass).await?;
        if self.peers.pass() != Some(pass) {
            return None;
        }
        self.carry_packets(connection)
    }

    /// A connection that fails the check closes as it is dropped, with its datagrams unread.
    async fn check_pass(self, connection: Connection) -> Option<()> {
        let shown: Secret = message::read(&mut connection.accept_uni().await.ok()?).await?;
        if !shown.matches(&self.peers.pass()?) {
            return None;
        }
        self.carry_packets(connection)
    }

    /// `None` if there are too many peers.
    fn carry_packets(&self, connection: Connection) -> Option<()> {
        if !self.peers.attach(&connection) {
            return None;
        }
        let peers = self.peers.clone();
        let inbox = self.inbox.clone();
        n0_future::task::spawn(async move {
            let from = address_of(connection.remote_id());
            while let Ok(bytes) = connection.read_datagram().await {
                if bytes.len() <= MAX_PACKET {
                    inbox.deliver(Packet { from, bytes });
                }
            }
            peers.detach(&connection);
        });
        Some(())
    }
}
