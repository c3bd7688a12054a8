//! One QUIC connection.

use super::last_flight::LastFlight;
use super::pacer::Pacer;
use super::stats::{ReceiveStats, Totals};
use super::streams::{StreamReader, StreamWriter};
use super::{Route, tls};
use crate::disconnect::IDLE_TIMEOUT;
use crate::peer::{Channel, DatagramBytes, Incoming, Outgoing, Quality};
use crate::rate_limit::RateLimit;
use crate::text::clean_line;
use crate::wire::COMMAND_LIMIT;
use crate::{Disconnect, Health};
use bytes::Bytes;
use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Endpoint, Event,
    TransportErrorCode, VarInt,
};
use std::net::SocketAddr;
use std::time::Duration;
use web_time::Instant;

/// How many streams each side may open: one for each [`Channel`].
pub const CHANNELS: u32 = 2;
const CONTROL_PRIORITY: i32 = 0;
const BULK_PRIORITY: i32 = -1;

/// The longest message that a host takes before it has let a guest in, and after.
const HANDSHAKE_MESSAGE_LIMIT: usize = 32 << 10;
const GUEST_MESSAGE_LIMIT: usize = 2 * COMMAND_LIMIT;
/// The longest message that a guest takes.
const HOST_MESSAGE_LIMIT: usize = 64 << 20;
/// A guest may send this many messages and datagrams at once, and then one in each interval.
const RECEIVE_BURST: u32 = 2000;
const RECEIVE_INTERVAL: Duration = Duration::from_millis(1);
/// A peer for which more bytes than this wait is not reading.
const QUEUE_LIMIT: usize = 96 << 20;

/// How often the connection's quality is reported.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// How long a link counts as lossy after losing a packet.
const LOSS_MEMORY: Duration = Duration::from_secs(10);
/// The application's codes for closing a connection.
const CLOSED: VarInt = VarInt::from_u32(0);
const ABANDONED: VarInt = VarInt::from_u32(1);
/// How long to stay after closing, to repeat the closing packet if it was lost.
const LINGER: Duration = Duration::from_millis(300);

pub struct Link {
    pub handle: ConnectionHandle,
    connection: Connection,
    /// Whether QUIC's handshake is done, and the connection has not been lost since.
    pub is_connected: bool,
    /// Whether the host has said that it has finished the handshake too. The host itself knows.
    is_confirmed: bool,
    /// Kept until then.
    last_flight: Option<LastFlight>,
    /// The address that it began from, which is what limits count it under.
    pub address: SocketAddr,
    /// Whether the peer has been let in, and so may send larger messages.
    is_admitted: bool,
    /// Why it is to be closed at its next poll.
    pub must_close: Option<Disconnect>,

    control: StreamWriter,
    bulk: StreamWriter,
    pacer: Pacer,
    /// The number of the last datagram that we sent as a guest.
    last_datagram: u8,
    ack_delay: Option<AckDelay>,
    /// When its handshake began, or since when its backlog has not moved.
    stuck_since: Instant,

    readers: Vec<StreamReader>,
    /// Whether a stream has had an event since the streams were last read.
    is_readable: bool,
    receive_limit: RateLimit<Instant>,
    pub stats: ReceiveStats,

    reported_at: Instant,
    /// How many of our packets were lost, as of that report.
    lost_packets: u64,
    lossy_until: Instant,

    linger_until: Option<Instant>,
    /// When its earliest timer runs out.
    timeout: Option<Instant>,
}

/// A time in which the link sends nothing of its own accord.
struct AckDelay {
    until: Instant,
    /// Whether what was queued before it began has gone out.
    is_flushed: bool,
}

impl Link {
    pub fn new(now: Instant, handle: ConnectionHandle, connection: Connection) -> Self {
        Self {
            handle,
            address: connection.remote_address(),
            is_confirmed: connection.side().is_server(),
            connection,
            last_flight: None,
            is_connected: false,
            is_admitted: false,
            must_close: None,
            control: StreamWriter::new(CONTROL_PRIORITY),
            bulk: StreamWriter::new(BULK_PRIORITY),
            pacer: Pacer::new(now),
            last_datagram: 0,
            ack_delay: None,
            stuck_since: now,
            readers: Vec::new(),
            is_readable: false,
            receive_limit: RateLimit::new(now, RECEIVE_BURST, RECEIVE_INTERVAL),
            stats: ReceiveStats::new(),
            reported_at: now,
            lost_packets: 0,
            lossy_until: now,
            linger_until: None,
            timeout: None,
        }
    }

    pub fn handle_event(&mut self, event: ConnectionEvent) {
        self.connection.handle_event(event);
    }

    /// Runs the timers, and delivers whatever has arrived.
    pub fn poll(
        &mut self,
        now: Instant,
        endpoint: &mut Endpoint,
        totals: &mut Totals,
        mut deliver: impl FnMut(Incoming),
    ) {
        if self.timeout.is_some_and(|timeout| timeout <= now) {
            self.connection.handle_timeout(now);
            self.linger_until.take_if(|until| *until <= now);
        }

        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(answer);
            }
        }
        let mut ending = self.poll_events(&mut deliver);
        if let Err(disconnect) = self.check_and_read(now, totals, &mut deliver) {
            self.send(now, Outgoing::Close);
            self.readers.clear();
            ending = Some(disconnect);
        }
        if let Some(disconnect) = ending {
            self.is_connected = false;
            deliver(Incoming::Lost(disconnect));
        }
    }

    /// Returns why QUIC has ended the connection, if it has.
    fn poll_events(&mut self, deliver: &mut impl FnMut(Incoming)) -> Option<Disconnect> {
        let mut ending = None;
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => match tls::credentials(&self.connection) {
                    Some(credentials) => {
                        self.is_connected = true;
                        deliver(Incoming::Connected(credentials));
                    }
                    None => self.must_close = Some(Disconnect::BadCertificate),
                },
                Event::Stream(_) => self.is_readable = true,
                Event::ConnectionLost { reason } => ending = Some(self.classify(reason)),
                _ => {}
            }
        }
        ending
    }

    fn classify(&self, error: ConnectionError) -> Disconnect {
        match error {
            ConnectionError::ApplicationClosed(close) if close.error_code == ABANDONED => {
                Disconnect::Abandoned
            }
            ConnectionError::ApplicationClosed(_) => Disconnect::ClosedByPeer,
            ConnectionError::TimedOut if self.is_connected => Disconnect::TimedOut,
            ConnectionError::TimedOut => Disconnect::NoAnswer,
            ConnectionError::Reset => Disconnect::Reset,
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Disconnect::HostIsFull
            }
            other => Disconnect::Quic { detail: clean_line(&other.to_string()) },
        }
    }

    /// An error is why we have to close the connection.
    fn check_and_read(
        &mut self,
        now: Instant,
        totals: &mut Totals,
        deliver: &mut impl FnMut(Incoming),
    ) -> Result<(), Disconnect> {
        if let Some(disconnect) = self.must_close.take() {
            return Err(disconnect);
        }
        self.check_progress(now)?;
        if !self.is_connected {
            return Ok(());
        }

        if !self.is_confirmed && self.connection.stats().frame_rx.handshake_done > 0 {
            // The hello went with the last packet of the handshake. If that was lost, the answer to
            // this shows it sooner than a timer would.
            self.is_confirmed = true;
            self.last_flight = None;
            self.connection.ping();
        }
        if now >= self.reported_at + REPORT_INTERVAL {
            deliver(Incoming::Quality(self.measure_quality(now, totals)));
        }
        self.accept_streams()?;
        let dropped_messages = self.read_messages(now, deliver)?;
        self.read_datagrams(now, totals, deliver);

        if dropped_messages > 0 {
            return Err(Disconnect::TooManyMessages);
        }
        if self.queued() > QUEUE_LIMIT {
            return Err(Disconnect::NotReading);
        }
        Ok(())
    }

    /// A host does not wait for ever on a peer that keeps the connection alive and does nothing else.
    fn check_progress(&self, now: Instant) -> Result<(), Disconnect> {
        if self.is_guests_end() || !self.is_open() || now <= self.stuck_since + IDLE_TIMEOUT {
            Ok(())
        } else if !self.is_connected {
            Err(Disconnect::HandshakeTimedOut)
        } else if self.queued() > 0 {
            Err(Disconnect::NotReading)
        } else {
            Ok(())
        }
    }

    fn measure_quality(&mut self, now: Instant, totals: &mut Totals) -> Quality {
        let lost_packets = self.connection.stats().path.lost_packets;
        if lost_packets > self.lost_packets {
            totals.dropped.sent += lost_packets - self.lost_packets;
            self.lossy_until = now + LOSS_MEMORY;
        }
        self.lost_packets = lost_packets;
        self.reported_at = now;
        Quality {
            round_trip: self.connection.rtt(),
            is_lossy: now < self.lossy_until,
            partial_bytes: self.readers.iter().map(StreamReader::partial_bytes).sum(),
            address: Some(self.connection.remote_address()),
        }
    }

    fn accept_streams(&mut self) -> Result<(), Disconnect> {
        while let Some(stream) = self.connection.streams().accept(Dir::Uni) {
            if self.readers.len() == CHANNELS as usize {
                return Err(Disconnect::TooManyStreams);
            }
            self.readers.push(StreamReader::new(stream));
            self.is_readable = true;
        }
        Ok(())
    }

    fn message_limit(&self) -> usize {
        if self.is_guests_end() {
            HOST_MESSAGE_LIMIT
        } else if self.is_admitted {
            GUEST_MESSAGE_LIMIT
        } else {
            HANDSHAKE_MESSAGE_LIMIT
        }
    }

    /// Returns how many messages were over the rate limit.
    fn read_messages(
        &mut self,
        now: Instant,
        deliver: &mut impl FnMut(Incoming),
    ) -> Result<usize, Disconnect> {
        if !self.is_readable {
            return Ok(0);
        }
        self.is_readable = false;

        let size_limit = self.message_limit();
        let is_from_host = self.is_guests_end();
        let mut dropped = 0;
        for reader in &mut self.readers {
            reader.read(&mut self.connection, size_limit, |message| {
                if is_from_host || self.receive_limit.try_take(now) {
                    deliver(Incoming::Message(message));
                } else {
                    dropped += 1;
                }
            })?;
        }
        Ok(dropped)
    }

    fn read_datagrams(
        &mut self,
        now: Instant,
        totals: &mut Totals,
        deliver: &mut impl FnMut(Incoming),
    ) {
        while let Some(datagram) = self.connection.datagrams().recv() {
            if self.is_guests_end() {
                deliver(Incoming::Datagram(DatagramBytes::from_slice(&datagram)));
            } else if let Some(&number) = datagram.first()
                && self.receive_limit.try_take(now)
            {
                self.stats.count_datagram(number, totals);
                deliver(Incoming::Datagram(DatagramBytes::from_slice(&datagram[1..])));
            }
        }
    }

    pub fn send(&mut self, now: Instant, outgoing: Outgoing) {
        if !self.is_open() {
            return;
        }
        self.ack_delay = None;
        match outgoing {
            Outgoing::Datagram(bytes) => self.send_datagram(bytes),
            Outgoing::Message(channel, message) => self.queue_message(now, channel, message),
            Outgoing::DelayAcks(delay) => {
                self.ack_delay = Some(AckDelay { until: now + delay, is_flushed: false });
            }
            Outgoing::Trust => self.is_admitted = true,
            Outgoing::Close => self.close(now, CLOSED),
            Outgoing::Abandon => self.close(now, ABANDONED),
        }
    }

    fn close(&mut self, now: Instant, code: VarInt) {
        self.connection.close(now, code, Bytes::new());
        self.linger_until = Some(now + LINGER);
        self.control.clear();
        self.bulk.clear();
    }

    fn send_datagram(&mut self, mut bytes: Vec<u8>) {
        if self.is_guests_end() {
            // The host counts losses by this number.
            self.last_datagram = self.last_datagram.wrapping_add(1);
            bytes.insert(0, self.last_datagram);
        }
        let drop_oldest_if_full = true;
        // One that cannot be sent is one more that was lost.
        let _ = self.connection.datagrams().send(bytes.into(), drop_oldest_if_full);
    }

    fn queue_message(&mut self, now: Instant, channel: Channel, message: Bytes) {
        if self.queued() == 0 {
            self.stuck_since = now;
        }
        match channel {
            Channel::Control => self.control.push(message),
            Channel::Bulk => self.bulk.push(message),
        }
    }

    /// Puts the next packet to send into `packet`, and says where to.
    pub fn transmit(&mut self, now: Instant, packet: &mut Vec<u8>) -> Option<Route> {
        if let Some(route) = self.last_flight.as_mut().and_then(|last| last.repeat(now, packet)) {
            return Some(route);
        }
        if self.has_backlog() {
            self.write_streams(now);
        } else if let Some(delay) = &self.ack_delay
            && delay.is_flushed
            && now < delay.until
        {
            self.timeout = Some(delay.until);
            return None;
        }

        packet.clear();
        let max_packets = 1;
        let transmit = self.connection.poll_transmit(now, max_packets, packet);
        if let Some(delay) = &mut self.ack_delay {
            delay.is_flushed = transmit.is_none();
        }
        let route = transmit.as_ref().map(Route::of);
        if self.is_connected
            && !self.is_confirmed
            && self.last_flight.is_none()
            && let Some(route) = route
        {
            self.last_flight = Some(LastFlight::new(now, self.connection.rtt(), route, packet));
        }
        self.timeout = self.earliest_timer();
        route
    }

    /// Hands QUIC as much of the queued messages as the pacer allows.
    fn write_streams(&mut self, now: Instant) {
        let round_trip = self.connection.rtt();
        let shortest = self.connection.min_rtt();
        self.connection.set_send_window(self.pacer.window(shortest));
        for writer in [&mut self.control, &mut self.bulk] {
            let allowance = self.pacer.allowance(now, round_trip, shortest);
            let written = writer.write(&mut self.connection, allowance);
            if written > 0 {
                self.stuck_since = now;
            }
            self.pacer.spend(written, writer.queued);
        }
    }

    fn earliest_timer(&mut self) -> Option<Instant> {
        let pacer = self.has_backlog().then(|| self.pacer.wake());
        let repeat = self.last_flight.as_ref().and_then(LastFlight::due);
        let timers = [self.linger_until, pacer, repeat, self.connection.poll_timeout()];
        timers.into_iter().flatten().min()
    }

    pub fn wake(&self) -> Option<Instant> {
        self.timeout
    }

    pub fn health(&self) -> Health {
        let path = self.connection.stats().path;
        Health { round_trip: path.rtt, sent: path.sent_packets, lost: path.lost_packets }
    }

    /// Whether the link can be dropped. Ask after a poll, in which the endpoint hears of it.
    pub fn is_drained(&self) -> bool {
        self.connection.is_drained()
    }

    pub fn is_open(&self) -> bool {
        !self.connection.is_closed()
    }

    pub fn is_lingering(&self) -> bool {
        self.linger_until.is_some()
    }

    /// Bytes of messages that QUIC has yet to be handed.
    pub fn queued(&self) -> usize {
        self.control.queued + self.bulk.queued
    }

    fn has_backlog(&self) -> bool {
        self.queued() > 0 && self.is_open()
    }

    /// Whether we are the guest, and the peer is the host.
    fn is_guests_end(&self) -> bool {
        self.connection.side().is_client()
    }
}
