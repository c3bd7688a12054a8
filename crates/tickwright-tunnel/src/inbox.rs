//! What waits for the match's thread.

use bytes::Bytes;
use std::net::SocketAddr;
use std::sync::Arc;
use tickwright_net::tunnel::TunnelEvent;
use tokio::sync::mpsc::{Receiver, Sender, channel};

/// About 5 MB, as in the buffer of a busy UDP socket.
const MAX_PACKETS: usize = 4096;
const MAX_EVENTS: usize = 64;

pub struct Packet {
    pub from: SocketAddr,
    pub bytes: Bytes,
}

/// The end that the match reads.
pub struct Inbox {
    pub packets: Receiver<Packet>,
    pub events: Receiver<TunnelEvent>,
}

/// The end that the tunnel writes to. What does not fit is dropped.
#[derive(Clone)]
pub struct InboxSender {
    packets: Sender<Packet>,
    events: Sender<TunnelEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

pub fn new(wake: Arc<dyn Fn() + Send + Sync>) -> (InboxSender, Inbox) {
    let (packet_sender, packets) = channel(MAX_PACKETS);
    let (event_sender, events) = channel(MAX_EVENTS);
    let sender = InboxSender { packets: packet_sender, events: event_sender, wake };
    (sender, Inbox { packets, events })
}

impl InboxSender {
    pub fn deliver(&self, packet: Packet) {
        if self.packets.try_send(packet).is_ok() {
            (self.wake)();
        }
    }

    pub fn report(&self, event: TunnelEvent) {
        if self.events.try_send(event).is_ok() {
            (self.wake)();
        }
    }
}
