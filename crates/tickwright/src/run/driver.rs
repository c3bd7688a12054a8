//! The loop that gives a session its packets and its time. It owns the socket and waits for
//! nothing else, so a slow or hidden window cannot hold a match up.

use super::{fallbacks::Fallbacks, interrupted, known_hosts::KnownHost, signalled};
use super::{outputs::Outputs, port::Port, workbench::Workbench};
use crate::Error;
use crate::cli::Progress;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_net::{Notice, Observer, Phase, PresentedCue, Request, Session, Status};
use tickwright_sim::{Program, Tick, World};

/// The longest sleep, which is how soon an interrupt is noticed.
const NAP: Duration = Duration::from_millis(50);
/// How often a match that stands still for a script looks whether that has gone on.
const SCRIPT_NAP: Duration = Duration::from_millis(1);

/// Whoever watches and steers a match.
pub trait Audience {
    /// Passes on the player's wishes, just before an update.
    fn instruct(&mut self, _session: &mut Session) {}
    /// Sees the result of an update. Session time counts from `epoch`.
    fn observe(
        &mut self,
        _session: &Session,
        _status: &Status,
        _notices: &mut Vec<Notice>,
        _epoch: Instant,
    ) {
    }
}

impl Audience for () {}

/// A match that is ready to run.
pub struct Match {
    session: Session,
    port: Option<Port>,
    fallbacks: Fallbacks,
    poll: mio::Poll,
    outputs: Outputs,
    /// The address or the file to name if it fails.
    pub subject: Option<String>,
    /// Where it listens, if we host it.
    pub listening: Option<SocketAddr>,
    /// What a friend would join it by, if we host it.
    pub invite: Option<String>,
    /// Where to note the host's key, if we have joined it.
    pub known_host: Option<KnownHost>,
    pub workbench: Option<Workbench>,
    /// Shown the confirmed tick.
    pub progress: Option<Progress>,
}

/// Why a match was left before its end.
enum Departure {
    Quit,
    /// With the tick that was saved there and then, if one was.
    Signal(Option<Result<Tick, Error>>),
    Refused(Error),
}

/// What is left of a match.
pub struct Summary {
    /// The code that it ended with.
    pub program: Arc<dyn Program>,
    /// At the last confirmed tick; `None` if the match never began.
    pub world: Option<World>,
    pub status: Status,
    /// What the host's player was shown of `world`, in a game that keeps secrets.
    #[cfg_attr(not(feature = "client"), expect(dead_code, reason = "only a screenshot shows it"))]
    pub view: Option<World>,
    #[cfg_attr(
        not(feature = "client"),
        expect(dead_code, reason = "only a screenshot shows them")
    )]
    pub cues: Vec<PresentedCue>,
    pub failures: Vec<Error>,
    /// Whether a signal ended it.
    pub is_cut_short: bool,
    /// Whether that world is already saved, as the signal came.
    pub is_saved: bool,
    /// If the host has other mods: how they differ, and the bytes to download.
    #[cfg(feature = "client")]
    pub other_mods: Option<(String, u64)>,
}

fn system(why: std::io::Error) -> Error {
    Error::about("cannot wait for packets", why)
}

impl Match {
    pub fn new(
        session: Session,
        socket: Option<std::net::UdpSocket>,
        outputs: Outputs,
    ) -> Result<Self, Error> {
        let poll = mio::Poll::new().map_err(system)?;
        let port = socket.map(|socket| Port::new(socket, &poll)).transpose().map_err(system)?;
        Ok(Self {
            session,
            port,
            fallbacks: Fallbacks::default(),
            poll,
            outputs,
            subject: None,
            listening: None,
            invite: None,
            known_host: None,
            workbench: None,
            progress: None,
        })
    }

    /// Adds a session with another of the host's addresses, to go on with if that answers first.
    pub fn add_fallback(
        &mut self,
        session: Session,
        socket: std::net::UdpSocket,
    ) -> Result<(), Error> {
        self.fallbacks.push(session, Port::new(socket, &self.poll).map_err(system)?);
        Ok(())
    }

    pub fn local_address(&self) -> Option<SocketAddr> {
        self.port.as_ref()?.socket.local_addr().ok()
    }

    /// Lets another thread cut the loop's sleep short.
    #[cfg(feature = "client")]
    pub fn waker(&self) -> Result<mio::Waker, Error> {
        mio::Waker::new(self.poll.registry(), mio::Token(1)).map_err(system)
    }

    pub fn run(mut self, audience: &mut dyn Audience) -> Summary {
        let epoch = Instant::now();
        let mut events = mio::Events::with_capacity(4);
        let mut departure = None;
        let mut waiting_for = None;
        let mut is_held = false;
        let mut download = None;
        if self.port.is_none() && self.workbench.as_ref().is_some_and(Workbench::is_scripted) {
            self.session.request(Request::Stepwise);
        }
        let status = loop {
            let flooded = self
                .port
                .as_mut()
                .is_some_and(|port| port.receive(epoch.elapsed(), &mut self.session));
            audience.instruct(&mut self.session);
            if departure.is_none() {
                departure = self.depart();
            }
            if !is_held || departure.is_some() {
                self.session.update(epoch.elapsed(), &mut self.outputs);
            }
            self.port.iter_mut().for_each(|port| port.send(epoch.elapsed(), &mut self.session));
            self.outputs.flush();
            let status = self.session.status();
            if status.phase == Phase::Connecting
                && let Some(port) = &mut self.port
            {
                self.fallbacks.update(epoch.elapsed(), &mut self.session, port);
            }
            if let Some(key) = status.host
                && let Some(host) = self.known_host.take()
                && let Err(error) = host.remember(key)
            {
                self.outputs
                    .notice(Notice::Warning(format!("The host's key is not noted: {error}")));
            }
            if status.waiting_for != waiting_for {
                waiting_for.clone_from(&status.waiting_for);
                waiting_for.iter().for_each(|name| tracing::info!("Waiting for {name}"));
            }
            if let Some(workbench) = &mut self.workbench {
                workbench.update(
                    epoch.elapsed(),
                    &mut self.session,
                    &status,
                    &mut self.outputs,
                    self.port.as_mut(),
                );
            }
            audience.observe(&self.session, &status, &mut self.outputs.notices, epoch);
            self.outputs.notices.clear();
            if let Some(progress) = &self.progress {
                progress.set(status.confirmed.0);
            }
            match &status.download {
                Some(it) => download
                    .get_or_insert_with(|| Progress::bytes("Downloading", it.total))
                    .set_of(it.received, it.total),
                None => download = None,
            }
            is_held = self.port.is_none()
                && departure.is_none()
                && self.workbench.as_ref().is_some_and(Workbench::holds_ticks);
            if status.phase == Phase::Done && !is_held {
                break status;
            }
            let wake =
                self.session.wake().min(self.port.as_ref().map_or(Duration::MAX, Port::wake));
            let sleep =
                if is_held { SCRIPT_NAP } else { wake.saturating_sub(epoch.elapsed()).min(NAP) };
            if !flooded && !sleep.is_zero() {
                // It fails when a signal arrives, which is as good a reason to wake as any.
                let _ = self.poll.poll(&mut events, Some(sleep));
            }
        };
        self.summarise(status, departure)
    }

    /// Starts to leave the match, if there is cause to.
    fn depart(&mut self) -> Option<Departure> {
        let departure = if signalled() {
            Departure::Signal(self.save_first())
        } else if interrupted() {
            Departure::Quit
        } else if let Some(option) = self.outputs.needs_whole_world
            && self.session.confirmed_world().is_some_and(World::is_partial)
        {
            Departure::Refused(Error::Usage(format!(
                "{option} needs the whole world, and in snapshot mode only the host has that"
            )))
        } else {
            return None;
        };
        self.session.request(Request::Leave);
        Some(departure)
    }

    /// Whoever sent a signal may kill the process next, so this comes before any goodbye. A
    /// player's own unfinished match is saved even if no option asks for it.
    fn save_first(&self) -> Option<Result<Tick, Error>> {
        let world = self.session.confirmed_world()?;
        let is_own = self.outputs.hosts && self.session.status().seat.is_some();
        let is_wanted = self.outputs.save.is_some() || (is_own && world.outcome().is_none());
        if !is_wanted || !self.outputs.has_begun() {
            return None;
        }
        Some(self.outputs.save_match(world).map(|path| {
            tracing::info!("saved tick {} as {}", world.tick(), path.display());
            world.tick()
        }))
    }

    fn summarise(self, status: Status, departure: Option<Departure>) -> Summary {
        let blame = |why: &tickwright_net::Error| match &self.subject {
            Some(subject) => Error::about(subject, why),
            None => why.clone().into(),
        };
        let cues = self.session.shown().into_iter().flat_map(|timeline| timeline.cues());
        let has_begun =
            |world: &&World| self.outputs.has_begun() || (world.is_partial() && world.tick().0 > 0);
        let mut world = self.session.confirmed_world().filter(has_begun);
        let mut failures = Vec::from_iter(self.session.failure().map(blame));
        let is_cut_short = matches!(departure, Some(Departure::Signal(_)));
        let mut is_saved = false;
        match departure {
            Some(Departure::Signal(Some(Ok(tick)))) => {
                is_saved = world.map(World::tick) == Some(tick)
            }
            // With `--save` it is tried again, and that failure is the one to report.
            Some(Departure::Signal(Some(Err(error)))) if self.outputs.save.is_none() => {
                failures.push(error);
            }
            Some(Departure::Refused(error)) => {
                failures.push(error);
                world = None;
            }
            _ => {}
        }
        let program = self.outputs.program.clone();
        failures.extend(self.outputs.finish(world));
        let shown = self.session.shown().map(|timeline| timeline.world());
        let view = world.and(shown).filter(|shown| shown.is_partial());
        Summary {
            view: view.cloned(),
            program,
            #[cfg(feature = "client")]
            other_mods: match self.session.failure() {
                Some(tickwright_net::Error::OtherMods { differences, bytes, .. }) => {
                    Some((differences.clone(), *bytes))
                }
                _ => None,
            },
            world: world.cloned(),
            cues: cues.filter(|cue| cue.tick <= status.confirmed).copied().collect(),
            failures,
            is_cut_short,
            is_saved,
            status,
        }
    }
}
