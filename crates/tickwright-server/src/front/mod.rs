//! The thread with the socket: it passes messages between connections and rooms.

mod admission;
mod console;
mod directory;
mod rooms;
mod upkeep;

use crate::clerk::{Clerk, Start};
use crate::metrics::Metrics;
use crate::room::{Commons, Event, Mail, RoomId};
use crate::saves::{SavedRoom, Saver, Store};
use crate::{Bans, Config, Error, Hosting, Socket, agones::Agones, lock, log::Log, pool::Pool};
use directory::Directory;
use rooms::{Entry, Stop};
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tickwright_net::parts::{Door, Incoming, Outgoing, PeerId, Secret, Transport};
use tickwright_net::{PlayerId, USUAL_ROOM};

/// The most packets read before those that were get an answer.
const PACKETS_AT_ONCE: usize = 256;
/// The longest that a turn waits.
const NAP: Duration = Duration::from_millis(50);
/// A turn looks at every connection. So with more than a few, it takes at least this long, and
/// deals with many packets at once.
const BATCH: (usize, Duration) = (32, Duration::from_millis(2));
/// Room for the packets that come while the workers have every core.
const RECEIVE_BUFFER: usize = 4 << 20;

/// A dedicated server. Call [`turn`](Self::turn) until that says to stop.
pub struct Server {
    config: Config,
    socket: Socket,
    poll: mio::Poll,
    readiness: mio::Events,
    transport: Transport,
    door: Door,
    secret: Option<Secret>,
    bans: Bans,
    guests: BTreeMap<PeerId, Guest>,
    rooms: BTreeMap<RoomId, Entry>,
    /// The rooms that wait for their players, by stem.
    saved: BTreeMap<String, SavedRoom>,
    opened: u64,
    /// What this turn has for connections, and for rooms.
    outbox: Vec<(PeerId, Outgoing)>,
    mail: Vec<(RoomId, Mail)>,
    pool: Arc<Pool>,
    events: Receiver<Event>,
    clerk: Clerk,
    saver: Saver,
    agones: Option<Agones>,
    metrics_address: Option<SocketAddr>,
    /// When the matches that are left will be stopped and saved.
    draining: Option<Duration>,
    /// When the last upkeep was, and how many there have been.
    upkeep: (Duration, u32),
    /// When the last turn began.
    now: Duration,
    is_flooded: bool,
}

/// A connection whose handshake is done.
struct Guest {
    address: SocketAddr,
    name: String,
    player: Option<PlayerId>,
    room: Option<RoomId>,
}

impl Server {
    /// Starts to listen.
    pub fn start(mut config: Config, hosting: Box<dyn Hosting>) -> Result<Self, Error> {
        let listen = config.listen;
        let failed = |why| Error::system(format_args!("cannot listen on {listen}"), why);
        let poll = mio::Poll::new().map_err(failed)?;
        let socket = Socket::bind(config.listen).map_err(failed)?;
        let socket = Socket::new(socket, &poll).map_err(failed)?;
        socket.widen_receive_buffer(RECEIVE_BUFFER);
        let waker = mio::Waker::new(poll.registry(), mio::Token(1)).map_err(failed)?;
        let transport = Transport::listen(&config.key, config.limits, None)
            .map_err(|why| Error::System(why.to_string()))?;
        crate::Scoreboard::check(&config.scores)?;
        let bans = Bans::read(config.bans.clone())?;

        let log = Log::new();
        let metrics = Arc::new(Mutex::new(Metrics::default()));
        lock(&metrics).stuck[1] = config.workers;
        let metrics_address = config
            .metrics
            .map(|it| crate::http::start(it, Arc::downgrade(&metrics)))
            .transpose()?;
        let commons = Commons {
            epoch: Instant::now(),
            log: log.clone(),
            metrics: metrics.clone(),
            overrun: config.overrun,
        };
        let (reports, events) = channel();
        let pool = Pool::new(commons, reports, waker);
        let store = Store::open(&config, pool.clone())?;
        check_load(&mut config, &store, &log)?;
        let saver = Saver::start(store)?;
        let clerk = Clerk::start(hosting, &config, pool.clone(), saver.jobs())?;
        pool.start(config.workers)?;
        let agones = config.agones.map(|port| Agones::start(port, &config, metrics, log));
        let mut server = Self {
            agones: agones.transpose()?,
            door: Door::new(config.program.info().clone(), config.probe),
            secret: config.password.as_ref().map(|it| Secret::of(it, config.key.fingerprint())),
            config: Config { listen: socket.local_addr().map_err(failed)?, ..config },
            readiness: mio::Events::with_capacity(4),
            socket,
            poll,
            transport,
            bans,
            guests: BTreeMap::new(),
            rooms: BTreeMap::new(),
            saved: BTreeMap::new(),
            opened: 0,
            outbox: Vec::new(),
            mail: Vec::new(),
            pool,
            events,
            clerk,
            saver,
            metrics_address,
            draining: None,
            upkeep: (Duration::ZERO, 0),
            now: Duration::ZERO,
            is_flooded: false,
        };
        // No guest may come before the saved rooms have their names back.
        server.hear_all();
        if !server.saved.is_empty() {
            let count = server.saved.len();
            let minutes = server.config.patience.saved.as_secs() / 60;
            let line = format!("{count} saved rooms wait {minutes} minutes for their players");
            server.log().always(Ok(line));
        }
        Ok(server)
    }

    /// Where it listens for guests, and for requests of metrics.
    pub fn addresses(&self) -> (SocketAddr, Option<SocketAddr>) {
        (self.config.listen, self.metrics_address)
    }

    /// How many rooms there are.
    pub fn room_count(&self) -> usize {
        self.rooms.len()
    }

    fn log(&self) -> &Log {
        &self.pool.commons.log
    }

    fn directory(&self) -> Directory<'_> {
        Directory { rooms: &self.rooms, saved: &self.saved, has_load: self.config.load.is_some() }
    }

    /// Waits a moment for something to do, and does it. False once it has [drained](Self::drain).
    pub fn turn(&mut self) -> bool {
        let epoch = self.pool.commons.epoch;
        if !self.is_flooded {
            if self.guests.len() > BATCH.0 {
                std::thread::sleep((self.now + BATCH.1).saturating_sub(epoch.elapsed()));
            }
            let sleep = self.transport.wake().saturating_sub(epoch.elapsed()).min(NAP);
            // It fails when a signal arrives, which is as good a reason to wake as any.
            let _ = self.poll.poll(&mut self.readiness, Some(sleep));
        }
        self.now = epoch.elapsed();
        self.receive();
        while let Some((peer, incoming)) = self.transport.receive(self.now) {
            self.route(peer, incoming);
        }
        while let Some((address, why)) = self.transport.turned_away.pop_front() {
            self.log().limited(Err(format!("{address} got no connection: it {why}")));
        }
        self.hear_all();
        self.keep_up();
        self.send();
        self.pool.post(self.now, self.mail.drain(..));
        let is_quiet = self.guests.is_empty() && !self.transport.is_saying_goodbye();
        !(self.draining.is_some() && self.rooms.is_empty() && is_quiet)
    }

    fn receive(&mut self) {
        let deliver = |route, packet: &[u8]| self.transport.handle(self.now, route, packet);
        self.is_flooded = self.socket.receive(PACKETS_AT_ONCE, deliver);
    }

    fn send(&mut self) {
        for (peer, outgoing) in std::mem::take(&mut self.outbox) {
            if matches!(outgoing, Outgoing::Close) {
                self.part(peer, "was disconnected");
            }
            self.transport.send(self.now, peer, outgoing);
        }
        let mut packet = Vec::new();
        while let Some(route) = self.transport.transmit(self.now, &mut packet) {
            self.socket.send(route, &packet);
        }
    }

    fn route(&mut self, peer: PeerId, incoming: Incoming) {
        match (incoming, self.guests.get(&peer).and_then(|guest| guest.room)) {
            (Incoming::Connected(credentials), _) => self.meet(peer, credentials),
            (Incoming::Lost(why), _) => self.part(peer, &why),
            (incoming, Some(room)) => self.mail.push((room, Mail::From(self.now, peer, incoming))),
            (Incoming::Message(message), None) if self.door.awaits(peer) => {
                self.greet(peer, message).unwrap_or_else(|why| self.refuse(peer, why))
            }
            _ => {}
        }
    }

    fn hear_all(&mut self) {
        while let Ok(event) = self.events.try_recv() {
            match event {
                Event::Send(all) => self.outbox.extend(all),
                Event::Stands(id, standing) => self.note_standing(id, standing),
                Event::Decided(id, finished) => self.note_result(id, finished),
                Event::Ended(id, room, failure) => self.remove_room(id, room, failure),
                Event::Loaded(id, save) => self.start_match(id, Start::Saved(save)),
                Event::Waits(room) => self.note_waiting(*room),
                Event::Retired(stem) => _ = self.saved.remove(&stem),
            }
        }
    }
}

/// A save must not go on in two rooms at once, nor without a lock if its room had one.
fn check_load(config: &mut Config, store: &Store, log: &Log) -> Result<(), Error> {
    let Some(save) = &config.load else { return Ok(()) };
    if let Some(name) = store.room_of(save) {
        log.always(Ok(format!("--load: that match is room {name}, and goes on there")));
        config.load = None;
    } else if save.info.as_ref().is_some_and(|info| info.locked) && config.password.is_none() {
        let why = "that save is of a room that had a password; give one with --password";
        return Err(Error::system("--load", why));
    } else {
        log.always(Ok(format!("--load: that match goes on in room {USUAL_ROOM}")));
    }
    Ok(())
}

impl Drop for Server {
    fn drop(&mut self) {
        self.pool.stop();
        self.hear_all();
        // There are rooms left only if it was dropped before it had drained.
        for id in self.rooms.keys().copied().collect::<Vec<_>>() {
            self.stop(id, Stop::Drained);
            self.settle(id, false);
        }
        self.clerk.finish();
        self.saver.finish();
        self.agones = None;
        self.log().own_up();
    }
}
