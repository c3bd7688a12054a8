//! The loop that gives a session its packets and its time. It owns the socket and waits for
//! nothing else, so a slow or hidden window cannot hold a match up.

use super::{interrupted, outputs::Outputs, port::Port, visit::Acquaintance, workbench::Workbench};
use crate::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_net::{Notice, Phase, PresentedCue, Request, Session, Status};
use tickwright_sim::{Program, World};

/// The longest sleep, which is how soon an interrupt is noticed.
const NAP: Duration = Duration::from_millis(50);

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
    poll: mio::Poll,
    outputs: Outputs,
    /// The address or the file to name if it fails.
    pub subject: Option<String>,
    /// Where it listens, if we host it.
    pub listening: Option<SocketAddr>,
    /// What a friend would join it by, if we host it.
    pub invite: Option<String>,
    /// Where to note the host's key, if we have joined it.
    pub acquaintance: Option<Acquaintance>,
    pub workbench: Option<Workbench>,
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
            poll,
            outputs,
            subject: None,
            listening: None,
            invite: None,
            acquaintance: None,
            workbench: None,
        })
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
        let (epoch, mut events) = (Instant::now(), mio::Events::with_capacity(4));
        let (mut leaving, mut waiting_for) = (false, None);
        let status = loop {
            let flooded = self
                .port
                .as_mut()
                .is_some_and(|port| port.receive(epoch.elapsed(), &mut self.session));
            audience.instruct(&mut self.session);
            if interrupted() && !std::mem::replace(&mut leaving, true) {
                self.session.request(Request::Leave);
            }
            self.session.update(epoch.elapsed(), &mut self.outputs);
            self.port.iter_mut().for_each(|port| port.send(epoch.elapsed(), &mut self.session));
            self.outputs.flush();
            let status = self.session.status();
            if let Some((host, known)) =
                status.host.and_then(|host| Some((host, self.acquaintance.take()?)))
            {
                known.remember(host).unwrap_or_else(|error| tracing::warn!("{error}"));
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
            if status.phase == Phase::Done {
                break status;
            }
            let wake =
                self.session.wake().min(self.port.as_ref().map_or(Duration::MAX, Port::wake));
            let sleep = wake.saturating_sub(epoch.elapsed()).min(NAP);
            if !flooded && !sleep.is_zero() {
                // It fails when a signal arrives, which is as good a reason to wake as any.
                let _ = self.poll.poll(&mut events, Some(sleep));
            }
        };
        self.summarise(status)
    }

    fn summarise(self, status: Status) -> Summary {
        let blame = |why: &tickwright_net::Error| match &self.subject {
            Some(subject) => Error::about(subject, why),
            None => why.clone().into(),
        };
        let cues = self.session.shown().into_iter().flat_map(|timeline| timeline.cues());
        let has_begun =
            |world: &&World| self.outputs.has_begun() || (world.is_partial() && world.tick().0 > 0);
        let world = self.session.confirmed_world().filter(has_begun);
        let shown = self.session.shown().map(|timeline| timeline.world());
        let view = world.and(shown).filter(|shown| shown.is_partial());
        Summary {
            view: view.cloned(),
            program: self.outputs.program.clone(),
            #[cfg(feature = "client")]
            other_mods: match self.session.failure() {
                Some(tickwright_net::Error::OtherMods { differences, bytes, .. }) => {
                    Some((differences.clone(), *bytes))
                }
                _ => None,
            },
            world: world.cloned(),
            cues: cues.filter(|cue| cue.tick <= status.confirmed).copied().collect(),
            failures: self
                .session
                .failure()
                .map(blame)
                .into_iter()
                .chain(self.outputs.finish(world))
                .collect(),
            status,
        }
    }
}
