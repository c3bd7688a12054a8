use super::lanes::{Receiver, Sender};
use super::tally::{Tally, Totals};
use super::{Route, config::SILENCE, pacer::Pacer, tls};
use crate::role::{Incoming, Lane, Outgoing, Quality};
use crate::text::clean_line;
use crate::wire::COMMAND_LIMIT;
use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Endpoint, Event,
};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

/// The longest message that a host takes from a stranger and from a guest, and that a guest takes.
const MESSAGE_LIMITS: [usize; 3] = [32 << 10, 2 * COMMAND_LIMIT, 64 << 20];
/// A peer for which more than this waits is not reading.
const QUEUE_LIMIT: usize = 96 << 20;
pub const NOT_READING: &str = "does not read what it is sent";
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// How long a link counts as lossy after losing a packet.
const LOSS_MEMORY: Duration = Duration::from_secs(10);
/// How long to stay after closing, to repeat the goodbye if it was lost.
const GOODBYE: Duration = Duration::from_millis(300);

/// One QUIC connection.
pub struct Link {
    pub handle: ConnectionHandle,
    connection: Connection,
    /// By lane.
    senders: [Sender; 2],
    receivers: Vec<Receiver>,
    /// Whether a stream has had news since they were read.
    is_readable: bool,
    pacer: Pacer,
    pub connected: bool,
    /// Where it began, which is what limits count it under.
    pub address: SocketAddr,
    /// Whether it has been sent a match, which is the first thing on the bulk lane.
    is_admitted: bool,
    pub tally: Tally,
    /// That of the last datagram that we sent as a guest.
    numbered: u8,
    /// When its handshake began, or since when its backlog has not moved.
    stuck_since: Instant,
    /// Why it is to be closed at its next poll.
    pub doom: Option<&'static str>,
    reported_at: Instant,
    lost_packets: u64,
    lossy_until: Instant,
    goodbye_until: Option<Instant>,
    /// Until when to send nothing unbidden, and whether what came before that has gone out.
    hush: Option<(Instant, bool)>,
    /// Whether the connection may have something to deliver, and to send. An idle link is
    /// passed over, which matters with hundreds.
    stirred: [bool; 2],
    timeout: Option<Instant>,
}

impl Link {
    pub fn new(now: Instant, handle: ConnectionHandle, connection: Connection) -> Self {
        Self {
            handle,
            address: connection.remote_address(),
            is_admitted: false,
            tally: Tally::new(now),
            numbered: 0,
            stuck_since: now,
            doom: None,
            connection,
            senders: Default::default(),
            receivers: Vec::new(),
            is_readable: false,
            pacer: Pacer::new(now),
            connected: false,
            reported_at: now,
            lost_packets: 0,
            lossy_until: now,
            goodbye_until: None,
            hush: None,
            stirred: [true; 2],
            timeout: None,
        }
    }

    pub fn handle(&mut self, event: ConnectionEvent) {
        self.connection.handle_event(event);
        self.stirred = [true; 2];
    }

    pub fn poll(
        &mut self,
        now: Instant,
        endpoint: &mut Endpoint,
        totals: &mut Totals,
        mut deliver: impl FnMut(Incoming),
    ) {
        if self.timeout.is_some_and(|timeout| timeout <= now) {
            self.connection.handle_timeout(now);
            self.goodbye_until.take_if(|until| *until <= now);
            self.stirred = [true; 2];
        }
        if !std::mem::take(&mut self.stirred[0]) && self.doom.is_none() {
            return;
        }
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(answer);
            }
        }
        let mut lost = None;
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => match tls::credentials(&self.connection) {
                    Some(credentials) => {
                        self.connected = true;
                        deliver(Incoming::Connected(credentials));
                    }
                    None => self.doom = Some("has a certificate that cannot be read"),
                },
                Event::Stream(_) => self.is_readable = true,
                Event::ConnectionLost { reason } => lost = Some(self.explain(&reason)),
                _ => {}
            }
        }
        let is_stuck = (!self.connected || self.queued() > 0) && now > self.stuck_since + SILENCE;
        let read = match self.doom.take() {
            Some(why) => Err(why.into()),
            None if is_stuck
                && self.connection.side().is_server()
                && !self.connection.is_closed() =>
            {
                Err(if self.connected { NOT_READING } else { "never finished its handshake" }
                    .into())
            }
            None if self.connected => self.read(now, totals, &mut deliver),
            None => Ok(()),
        };
        if let Err(why) = read {
            self.send(now, Outgoing::Close);
            self.receivers.clear();
            lost = Some(why);
        }
        if let Some(why) = lost {
            self.connected = false;
            deliver(Incoming::Lost(why));
        }
    }

    pub fn health(&self) -> crate::Health {
        let path = self.connection.stats().path;
        crate::Health { round_trip: path.rtt, sent: path.sent_packets, lost: path.lost_packets }
    }

    fn read(
        &mut self,
        now: Instant,
        totals: &mut Totals,
        deliver: &mut impl FnMut(Incoming),
    ) -> Result<(), String> {
        if now >= self.reported_at + REPORT_INTERVAL {
            let lost_packets = self.connection.stats().path.lost_packets;
            totals.dropped[1] += lost_packets.saturating_sub(self.lost_packets);
            if std::mem::replace(&mut self.lost_packets, lost_packets) < lost_packets {
                self.lossy_until = now + LOSS_MEMORY;
            }
            self.reported_at = now;
            deliver(Incoming::Quality(Quality {
                round_trip: self.connection.rtt(),
                lossy: now < self.lossy_until,
                arriving: self.receivers.iter().map(Receiver::arriving).sum(),
            }));
        }
        while let Some(stream) = self.connection.streams().accept(Dir::Uni) {
            if self.receivers.len() == self.senders.len() {
                return Err("opened too many streams".into());
            }
            self.receivers.push(Receiver::new(stream));
            self.is_readable = true;
        }
        let is_guest = self.connection.side().is_client();
        let limit = MESSAGE_LIMITS[if is_guest { 2 } else { self.is_admitted.into() }];
        let mut is_flood = false;
        let is_readable = std::mem::take(&mut self.is_readable);
        for receiver in self.receivers.iter_mut().filter(|_| is_readable) {
            receiver.read(&mut self.connection, limit, |message| {
                match is_guest || self.tally.allows(now) {
                    true if !is_flood => deliver(Incoming::Message(message)),
                    _ => is_flood = true,
                }
            })?;
        }
        while let Some(datagram) = self.connection.datagrams().recv() {
            match datagram.first() {
                _ if is_guest => deliver(Incoming::Datagram(datagram)),
                Some(&number) if self.tally.allows(now) => {
                    self.tally.count_datagram(number, totals);
                    deliver(Incoming::Datagram(datagram.slice(1..)));
                }
                _ => {}
            }
        }
        match (is_flood, self.queued() > QUEUE_LIMIT) {
            (true, _) => Err("sent more than 1,000 messages a second".into()),
            (_, true) => Err(NOT_READING.into()),
            _ => Ok(()),
        }
    }

    fn explain(&self, reason: &ConnectionError) -> String {
        match reason {
            ConnectionError::ApplicationClosed(_) => "left".into(),
            ConnectionError::TimedOut if self.connected => {
                format!("was silent for {} seconds", SILENCE.as_secs())
            }
            ConnectionError::TimedOut => {
                "does not answer; check the address, the port and any firewall".into()
            }
            ConnectionError::Reset => format!(
                "has dropped this connection, as it does when a guest sleeps or is cut off for {} seconds; join again to get your seat back",
                SILENCE.as_secs()
            ),
            ConnectionError::ConnectionClosed(close)
                if close.error_code == quinn_proto::TransportErrorCode::CONNECTION_REFUSED =>
            {
                "has as many connections as it takes, in all or from your address".into()
            }
            other => format!("lost the connection: {}", clean_line(&other.to_string())),
        }
    }

    pub fn send(&mut self, now: Instant, outgoing: Outgoing) {
        if self.connection.is_closed() {
            return;
        }
        self.stirred[1] = true;
        self.hush = None;
        match outgoing {
            Outgoing::Hush(time) => self.hush = Some((now + time, false)),
            Outgoing::Datagram(mut bytes) => {
                if self.connection.side().is_client() {
                    self.numbered = self.numbered.wrapping_add(1);
                    bytes.insert(0, self.numbered);
                }
                // One that cannot be sent is one more that was lost.
                let _ = self.connection.datagrams().send(bytes.into(), true);
            }
            Outgoing::Message(lane, message) => {
                if self.queued() == 0 {
                    self.stuck_since = now;
                }
                self.is_admitted |= matches!(lane, Lane::Bulk);
                self.senders[lane as usize].push(message)
            }
            Outgoing::Close => {
                self.connection.close(now, 0_u32.into(), bytes::Bytes::new());
                self.goodbye_until = Some(now + GOODBYE);
                self.senders = Default::default();
            }
        }
    }

    pub fn transmit(&mut self, now: Instant, packet: &mut Vec<u8>) -> Option<Route> {
        if !self.stirred[1] {
            return None;
        }
        if let Some((until, true)) = self.hush.filter(|it| now < it.0 && !self.has_backlog()) {
            self.timeout = Some(until);
            return None;
        }
        if self.has_backlog() {
            let round_trip = self.connection.rtt();
            let shortest = self.connection.min_rtt();
            self.connection.set_send_window(self.pacer.window(shortest));
            for (lane, sender) in (0..).zip(&mut self.senders) {
                let allowance = self.pacer.allowance(now, round_trip, shortest);
                let written = sender.write(&mut self.connection, -lane, allowance);
                if written > 0 {
                    self.stuck_since = now;
                }
                self.pacer.spend(written, sender.queued > 0);
            }
        }
        packet.clear();
        let sent = self.connection.poll_transmit(now, 1, packet);
        self.stirred[1] = sent.is_some();
        self.hush.iter_mut().for_each(|(_, flushed)| *flushed = sent.is_none());
        let own = [self.goodbye_until, self.has_backlog().then(|| self.pacer.wake())];
        self.timeout = own.into_iter().flatten().chain(self.connection.poll_timeout()).min();
        sent.as_ref().map(Route::of)
    }

    pub fn wake(&self) -> Option<Instant> {
        self.timeout
    }

    pub fn is_drained(&self) -> bool {
        // The endpoint hears of it in the poll that clears the first flag.
        self.connection.is_drained() && !self.stirred[0]
    }

    pub fn is_open(&self) -> bool {
        !self.connection.is_closed()
    }

    pub fn is_saying_goodbye(&self) -> bool {
        self.goodbye_until.is_some()
    }

    pub fn queued(&self) -> usize {
        self.senders.iter().map(|sender| sender.queued).sum()
    }

    fn has_backlog(&self) -> bool {
        self.queued() > 0 && !self.connection.is_closed()
    }
}
