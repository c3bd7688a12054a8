//! The main thread, which has the socket and passes messages between connections and rooms.

mod admission;
mod console;
mod directory;
mod entry;
mod lifecycle;
mod maintenance;

pub use console::CommandError;

use crate::agones::Agones;
use crate::bans::Bans;
use crate::config::Config;
use crate::error::Error;
use crate::event::Event;
use crate::hosting::Hosting;
use crate::http;
use crate::log::{GuestLog, one_line};
use crate::metadata::RoomMetadata;
use crate::metrics::{Ending, Metrics};
use crate::pool::Pool;
use crate::room::{RoomContext, RoomEvent, RoomId, RoomMessage};
use crate::saver::{SaveJob, Saver};
use crate::tasks::{self, MatchStart, Task};
use crate::threads::ChannelThread;
use directory::Directory;
use entry::{RoomEntry, StopReason};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use tickwright_net::parts::{Handshake, Incoming, Outgoing, PeerId, Secret, Transport};
use tickwright_net::tunnel::{Tunnel, TunnelEvent, is_tunnelled};
use tickwright_net::{DEFAULT_ROOM, Disconnect, PlayerId};
use tickwright_scores::Scoreboard;
use tickwright_udp::{EventLoop, Socket, Waker};
use tracing::info;

/// The most packets that a turn reads before it answers them.
const MAX_PACKETS_PER_TURN: usize = 256;
/// The longest that a turn waits for something to do.
const MAX_WAIT: Duration = Duration::from_millis(50);
/// Waking costs more than a packet does. So with more guests than this, turns are at least
/// `BATCH_INTERVAL` apart, and each deals with many packets at once.
const BATCH_ABOVE_GUESTS: usize = 32;
const BATCH_INTERVAL: Duration = Duration::from_millis(2);
/// Space for the packets that come while the workers have every core.
const RECEIVE_BUFFER_BYTES: usize = 4 << 20;

/// A dedicated server. Call [`turn`](Self::turn) until that says to stop.
pub struct Server {
    /// `listen` and `metrics` are the addresses that were bound.
    config: Config,

    socket: Socket,
    /// Set once it has been asked for a code.
    tunnel: Option<Box<dyn Tunnel>>,
    event_loop: EventLoop,
    /// Whether the last turn left packets unread.
    has_unread_packets: bool,
    transport: Transport,
    handshake: Handshake,
    /// The hash of the server's password.
    secret: Option<Secret>,
    bans: Bans,

    guests: BTreeMap<PeerId, Guest>,
    rooms: BTreeMap<RoomId, RoomEntry>,
    /// The rooms that wait for their players, by stem.
    saved_rooms: BTreeMap<String, RoomMetadata>,
    /// How many rooms there have been since the start.
    rooms_opened: u64,
    /// What this turn has for connections.
    outbox: Vec<(PeerId, Outgoing)>,
    /// The packet that is being sent. It is kept for its memory.
    packet: Vec<u8>,
    /// What this turn has for rooms.
    room_outbox: Vec<(RoomId, RoomMessage)>,

    pool: Arc<Pool>,
    events: Receiver<Event>,
    tasks: ChannelThread<Task>,
    saver: ChannelThread<SaveJob>,
    agones: Option<Agones>,

    /// When this turn began.
    now: Duration,
    /// While the server drains: when the matches that are left will be stopped and saved.
    drain_deadline: Option<Duration>,
    last_maintenance_at: Duration,
    maintenance_count: u32,
}

/// A connection whose QUIC handshake is done.
struct Guest {
    address: SocketAddr,
    /// Empty until it enters a room.
    name: String,
    player: Option<PlayerId>,
    room: Option<RoomId>,
}

impl Server {
    /// Opens the server's ports, checks its files, and starts its threads.
    pub fn start(mut config: Config, hosting: Box<dyn Hosting>) -> Result<Self, Error> {
        let address = config.listen;
        let cannot_listen = |cause| Error::Listen { address, cause };
        let event_loop = EventLoop::new().map_err(cannot_listen)?;
        let socket = Socket::bind(address, event_loop.registry()).map_err(cannot_listen)?;
        socket.widen_receive_buffer(RECEIVE_BUFFER_BYTES);
        config.listen = socket.local_addr().map_err(cannot_listen)?;
        let waker = event_loop.waker();
        let transport =
            Transport::listen(&config.key, config.limits, None).map_err(Error::Transport)?;

        Scoreboard::check(&config.scores)?;
        let bans = Bans::read(config.bans.clone())?;

        let metrics = Arc::new(Metrics::new(config.workers));
        if let Some(address) = config.metrics {
            config.metrics = Some(http::start(address, Arc::downgrade(&metrics))?);
        }

        let context = RoomContext {
            epoch: Instant::now(),
            guest_log: GuestLog::new(),
            metrics: metrics.clone(),
            overrun: config.overrun,
        };
        let (event_sender, events) = channel();
        let pool = Pool::new(context, event_sender, waker);
        let saver = Saver::open(&config, pool.clone())?;
        check_load(&mut config, &saver)?;
        let saver = saver.start()?;
        let tasks = tasks::start(hosting, &config, pool.clone(), saver.sender())?;
        for _ in 0..config.workers {
            pool.spawn_worker()?;
        }
        let agones = match config.agones {
            Some(port) => Some(Agones::start(port, &config, metrics)?),
            None => None,
        };

        let fingerprint = config.key.fingerprint();
        let mut server = Self {
            socket,
            tunnel: None,
            event_loop,
            has_unread_packets: false,
            transport,
            handshake: Handshake::new(config.program.info().clone(), config.probe),
            secret: config.password.as_ref().map(|password| Secret::of(password, fingerprint)),
            bans,
            guests: BTreeMap::new(),
            rooms: BTreeMap::new(),
            saved_rooms: BTreeMap::new(),
            rooms_opened: 0,
            outbox: Vec::new(),
            packet: Vec::new(),
            room_outbox: Vec::new(),
            pool,
            events,
            tasks,
            saver,
            agones,
            now: Duration::ZERO,
            drain_deadline: None,
            last_maintenance_at: Duration::ZERO,
            maintenance_count: 0,
            config,
        };

        // No guest may come before the saved rooms have their names back.
        server.handle_events();
        if !server.saved_rooms.is_empty() {
            let count = server.saved_rooms.len();
            let minutes = server.config.timeouts.saved_room.as_secs() / 60;
            info!("{count} saved rooms wait {minutes} minutes for their players");
        }
        Ok(server)
    }

    /// Where it listens for guests.
    pub fn address(&self) -> SocketAddr {
        self.config.listen
    }

    /// Where it serves `/healthz` and `/metrics`, if it does.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.config.metrics
    }

    /// What a tunnel has to call when a packet arrives.
    pub fn waker(&self) -> Waker {
        self.event_loop.waker()
    }

    /// Also takes guests through this tunnel, by a new code. An [event](Self::next_tunnel_event)
    /// tells which.
    pub fn open_code(&mut self, mut tunnel: Box<dyn Tunnel>) {
        tunnel.open_code(self.config.key.fingerprint());
        self.tunnel = Some(tunnel);
    }

    /// What has come of [`open_code`](Self::open_code), once.
    pub fn next_tunnel_event(&mut self) -> Option<TunnelEvent> {
        self.tunnel.as_mut()?.next_event()
    }

    /// How many rooms run, those that are stopping included.
    pub fn room_count(&self) -> usize {
        self.rooms.len()
    }

    /// Waits a moment for something to do, and does it. False once it has [drained](Self::drain).
    pub fn turn(&mut self) -> bool {
        if !self.has_unread_packets {
            self.wait();
        }
        self.now = self.pool.context.epoch.elapsed();

        self.receive();
        self.handle_events();
        self.run_maintenance();
        self.send();
        self.pool.deliver(self.now, self.room_outbox.drain(..));

        !self.has_drained()
    }

    fn has_drained(&self) -> bool {
        self.is_draining()
            && self.rooms.is_empty()
            && self.guests.is_empty()
            && !self.transport.is_lingering()
    }

    /// Blocks until a packet or an event has come, or one of the transport's timers is due.
    fn wait(&mut self) {
        let epoch = self.pool.context.epoch;
        if self.guests.len() > BATCH_ABOVE_GUESTS {
            let next_batch_at = self.now + BATCH_INTERVAL;
            std::thread::sleep(next_batch_at.saturating_sub(epoch.elapsed()));
        }

        let timeout = self.transport.wake().saturating_sub(epoch.elapsed()).min(MAX_WAIT);
        self.event_loop.wait(timeout);
    }

    fn receive(&mut self) {
        self.has_unread_packets = self.socket.receive(MAX_PACKETS_PER_TURN, |route, packet| {
            self.transport.handle(self.now, route, packet);
        });
        if let Some(tunnel) = &mut self.tunnel {
            self.has_unread_packets |= tunnel.receive(MAX_PACKETS_PER_TURN, &mut |from, packet| {
                self.transport.handle(self.now, from.into(), packet);
            });
        }

        while let Some((peer, incoming)) = self.transport.receive(self.now) {
            self.route(peer, incoming);
        }
        while let Some((address, reason)) = self.transport.turned_away.pop_front() {
            self.guest_log().warn(format!("{address} got no connection: it {reason}"));
        }
    }

    fn route(&mut self, peer: PeerId, incoming: Incoming) {
        let room = self.guests.get(&peer).and_then(|guest| guest.room);
        match (incoming, room) {
            (Incoming::Connected(credentials), _) => self.add_guest(peer, credentials),
            (Incoming::Lost(reason), _) => self.remove_guest(peer, &reason),
            (incoming, Some(room)) => self.forward_to_room(room, peer, incoming),
            (Incoming::Message(message), None) if self.handshake.is_pending(peer) => {
                if let Err(refusal) = self.continue_handshake(peer, message) {
                    self.refuse(peer, &refusal);
                }
            }
            (_, None) => {}
        }
    }

    fn forward_to_room(&mut self, room: RoomId, peer: PeerId, incoming: Incoming) {
        let message = RoomMessage::FromPeer { arrived_at: self.now, peer, incoming };
        self.room_outbox.push((room, message));
    }

    fn handle_events(&mut self) {
        self.pool.rearm_waker();
        while let Ok(event) = self.events.try_recv() {
            match event {
                Event::Room { id, event } => self.handle_room_event(id, event),
                Event::RoomEnded { id, room, failure } => self.remove_room(id, room, failure),
                Event::SaveLoaded { id, save } => self.start_match(id, MatchStart::Saved(save)),
                Event::SavedRoomAvailable(metadata) => self.add_saved_room(*metadata),
                Event::SavedRoomGone { stem } => {
                    self.saved_rooms.remove(&stem);
                }
            }
        }
    }

    fn handle_room_event(&mut self, id: RoomId, event: RoomEvent) {
        match event {
            RoomEvent::Send(messages) => self.outbox.extend(messages),
            RoomEvent::StatusChanged(status) => self.update_room_status(id, status),
            RoomEvent::Finished(finished) => self.record_result(id, finished),
            RoomEvent::NextMatch(checkpoint) => self.begin_next_match(id, checkpoint),
            RoomEvent::Configured(room_options) => {
                if let Some(entry) = self.rooms.get_mut(&id) {
                    entry.metadata.room_options = Arc::unwrap_or_clone(room_options);
                    entry.has_new_choices = true;
                }
            }
        }
    }

    /// Empties the outbox into the transport, and the transport into the socket.
    fn send(&mut self) {
        let next_outbox = Vec::with_capacity(self.outbox.len());
        for (peer, outgoing) in std::mem::replace(&mut self.outbox, next_outbox) {
            if matches!(outgoing, Outgoing::Close) {
                self.remove_guest(peer, &Disconnect::ClosedLocally);
            }
            self.transport.send(self.now, peer, outgoing);
        }

        let packet = &mut self.packet;
        while let Some(route) = self.transport.transmit(self.now, packet) {
            match &mut self.tunnel {
                Some(tunnel) if is_tunnelled(route.remote) => tunnel.send(route.remote, packet),
                _ => self.socket.send(route, packet),
            }
        }
    }

    fn is_draining(&self) -> bool {
        self.drain_deadline.is_some()
    }

    fn guest_log(&self) -> &GuestLog {
        &self.pool.context.guest_log
    }

    fn directory(&self) -> Directory<'_> {
        Directory::new(&self.rooms, &self.saved_rooms, &self.config)
    }
}

/// A save must not go on in two rooms at once, nor without a password if its room had one.
fn check_load(config: &mut Config, saver: &Saver) -> Result<(), Error> {
    let Some(save) = &config.load else { return Ok(()) };
    if let Some(name) = saver.room_of(save) {
        info!("--load: that match is room {}, and goes on there", one_line(name));
        config.load = None;
        return Ok(());
    }

    let was_locked = save.info.as_ref().is_some_and(|info| info.locked);
    if was_locked && config.password.is_none() {
        return Err(Error::LoadNeedsPassword);
    }
    info!("--load: that match goes on in room {DEFAULT_ROOM}");
    Ok(())
}

impl Drop for Server {
    fn drop(&mut self) {
        self.pool.stop();
        self.handle_events();

        // There are rooms left only if it was dropped before it had drained.
        let rooms: Vec<RoomId> = self.rooms.keys().copied().collect();
        for id in rooms {
            self.stop_room(id, StopReason::Drained);
            self.finalise_files(id, Ending::Stopped);
        }

        // In this order, since tasks send jobs to the saver, and Agones may kill us once it is told.
        self.tasks.join();
        self.saver.join();
        self.agones = None;
        self.guest_log().report_suppressed();
    }
}
