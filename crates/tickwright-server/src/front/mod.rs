//! The thread with the socket: it passes messages between connections and rooms.

mod admission;
mod console;
mod upkeep;

use crate::clerk::{Chore, Clerk};
use crate::metrics::{Ending, Metrics};
use crate::room::{Commons, Event, Mail, RoomId, Standing};
use crate::{Config, Error, Hosting, agones::Agones, bans::Bans, lock, log::Log, pool::Pool};
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tickwright_net::parts::{Door, Incoming, Outgoing, PeerId, Secret, Transport};
use tickwright_net::{Phase, Wishes};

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
    socket: mio::net::UdpSocket,
    poll: mio::Poll,
    readiness: mio::Events,
    transport: Transport,
    door: Door,
    secret: Option<Secret>,
    bans: Bans,
    guests: BTreeMap<PeerId, Guest>,
    rooms: BTreeMap<RoomId, Entry>,
    opened: u64,
    /// What this turn has for connections, and for rooms.
    outbox: Vec<(PeerId, Outgoing)>,
    mail: Vec<(RoomId, Mail)>,
    pool: Arc<Pool>,
    events: Receiver<Event>,
    clerk: Clerk,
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
    room: Option<RoomId>,
}

/// A room as it is known here.
struct Entry {
    name: String,
    wishes: Wishes,
    secret: Option<Secret>,
    guests: BTreeSet<PeerId>,
    standing: Standing,
    /// When it was opened, or last became empty.
    since: Duration,
    /// Once it has been told to end, its name and its place are free.
    is_stopping: bool,
}

impl Entry {
    /// Whether guests can find it.
    fn is_open(&self) -> bool {
        !self.is_stopping && self.standing.phase < Phase::Closing
    }
}

impl Server {
    /// Starts to listen.
    pub fn start(config: Config, hosting: Box<dyn Hosting>) -> Result<Self, Error> {
        let failed = |why: std::io::Error| {
            Error::system(format_args!("cannot listen on {}", config.listen), why)
        };
        let (poll, mut socket) = (
            mio::Poll::new().map_err(failed)?,
            mio::net::UdpSocket::bind(config.listen).map_err(failed)?,
        );
        // A system that allows less gives what it can, or keeps its usual size.
        let _ = socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER);
        poll.registry()
            .register(&mut socket, mio::Token(0), mio::Interest::READABLE)
            .map_err(failed)?;
        let waker = mio::Waker::new(poll.registry(), mio::Token(1)).map_err(failed)?;
        let transport = Transport::listen(&config.key, config.limits, None)
            .map_err(|why| Error::System(why.to_string()))?;
        crate::Scoreboard::prepare(&config.scores)?;
        let bans = Bans::read(config.bans.clone())?;

        let (log, metrics) = (Log::start()?, Arc::new(Mutex::new(Metrics::default())));
        lock(&metrics).stuck[1] = config.workers;
        let metrics_address = config
            .metrics
            .map(|it| crate::http::start(it, Arc::downgrade(&metrics)))
            .transpose()?;
        let agones = config
            .agones
            .map(|port| Agones::start(port, config.rooms, metrics.clone(), log.clone()))
            .transpose()?;
        let (commons, (reports, events)) =
            (Commons { epoch: Instant::now(), log, metrics, overrun: config.overrun }, channel());
        let pool = Pool::start(config.workers, commons, reports, waker)?;
        let (guests, rooms, opened, outbox, mail, draining, upkeep, now, is_flooded) =
            Default::default();
        Ok(Self {
            clerk: Clerk::start(
                hosting,
                config.program.clone(),
                config.scores.clone(),
                pool.clone(),
            )?,
            door: Door::new(config.program.info().clone(), config.probe),
            secret: config.password.as_ref().map(|it| Secret::of(it, config.key.fingerprint())),
            config: Config { listen: socket.local_addr().map_err(failed)?, ..config },
            readiness: mio::Events::with_capacity(4),
            socket,
            poll,
            transport,
            bans,
            guests,
            rooms,
            opened,
            outbox,
            mail,
            pool,
            events,
            agones,
            metrics_address,
            draining,
            upkeep,
            now,
            is_flooded,
        })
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
        while let Ok(event) = self.events.try_recv() {
            self.hear(event);
        }
        self.keep_up();
        self.send();
        self.pool.post(self.now, self.mail.drain(..));
        let is_quiet = self.guests.is_empty() && !self.transport.is_saying_goodbye();
        !(self.draining.is_some() && self.rooms.is_empty() && is_quiet)
    }

    fn receive(&mut self) {
        let mut packet = [0; 2048];
        self.is_flooded = (0..PACKETS_AT_ONCE).all(|_| match self.socket.recv_from(&mut packet) {
            Ok((size, from)) => {
                self.transport.handle(self.now, from, &packet[..size]);
                true
            }
            // Another error is such as a report that an earlier packet found nobody.
            Err(why) => why.kind() != ErrorKind::WouldBlock,
        });
    }

    fn send(&mut self) {
        for (peer, outgoing) in std::mem::take(&mut self.outbox) {
            if matches!(outgoing, Outgoing::Close) {
                self.part(peer, "was disconnected");
            }
            self.transport.send(self.now, peer, outgoing);
        }
        let mut packet = Vec::new();
        while let Some(to) = self.transport.transmit(self.now, &mut packet) {
            // A packet that cannot be sent is one more that was lost.
            let _ = self.socket.send_to(&packet, to);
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

    fn hear(&mut self, event: Event) {
        match event {
            Event::Send(all) => self.outbox.extend(all),
            Event::Stands(id, standing) => {
                self.rooms.get_mut(&id).into_iter().for_each(|it| it.standing = standing)
            }
            Event::Decided(name, finished) => self.clerk.give(Chore::Record(name, finished)),
            Event::Ended(id, room, failure) => {
                let Some(Entry { name, guests, .. }) = self.rooms.remove(&id) else { return };
                let ending = match (&failure, &room) {
                    (Some(_), _) => Ending::Failed,
                    (None, Some(room)) if room.is_decided() => Ending::Finished,
                    _ => Ending::Stopped,
                };
                lock(&self.pool.commons.metrics).endings[ending as usize] += 1;
                let why = failure.as_ref().map_or("the match is over".into(), |why| {
                    format!("the room has ended, since {why}")
                });
                match &failure {
                    Some(why) => self.log().limited(Err(format!("room {name} has failed: {why}"))),
                    None => self.log().limited(Ok(format!("room {name} is closed"))),
                }
                // A room that ends in good order has closed its own.
                self.send();
                for peer in guests {
                    if let Some(guest) = self.guests.get_mut(&peer) {
                        guest.room = None;
                        self.door.refuse(self.now, peer, why.clone(), &mut self.outbox);
                    }
                }
                let (has_failed, is_draining) = (failure.is_some(), self.draining.is_some());
                room.into_iter().for_each(|room| {
                    self.clerk.give(Chore::Close { room, has_failed, is_draining })
                });
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.pool.stop();
        self.clerk.finish();
        self.agones = None;
        self.log().flush();
    }
}
