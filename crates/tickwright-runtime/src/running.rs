//! A match that has been launched: a session, its pipes and its files.

use crate::error::Error;
use crate::invite::Invite;
use crate::known_hosts::KnownHost;
use crate::network::{ByteCounts, FakeConditions, Fallbacks, Link, address};
use crate::outputs::Outputs;
use crate::party::Party;
use crate::summary::{OtherMods, Summary};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::{Notice, Observer, Phase, Request, Session, Status};
use tickwright_sim::{Program, Tick, World};

/// One peer's part in a match, and in those that follow if its session lasts.
///
/// Call [`poll`](Self::poll) when a packet has arrived, after a [`request`](Self::request), and at
/// [`next_poll`](Self::next_poll), until the phase is [`Phase::Done`]. Then [`finish`](Self::finish).
pub struct Match {
    session: Session,
    /// `None` in a local match or a replay.
    link: Option<Link>,
    outputs: Outputs,
    /// `None` where nobody plays.
    pub(crate) party: Option<Party>,
    /// The matches that are over while the session goes on, until they are taken.
    summaries: Vec<Summary>,
    /// The round of the last of those.
    ended_round: Option<u32>,
    departure: Option<Departure>,
    /// The player whom the log last named as holding the match up.
    waiting_for: Option<String>,
    pub(crate) fallbacks: Fallbacks,
    /// The address or the file to name if the match fails.
    pub(crate) subject: Option<String>,
    /// Where to note the host's key, until it has shown one.
    pub(crate) known_host: Option<KnownHost>,
    /// Where it listens, while we host it.
    pub listening: Option<SocketAddr>,
    /// What a friend would join it by there.
    pub invite: Option<Invite>,
    /// The tick at which it stops at the latest, if that is known.
    pub last_tick: Option<u64>,
}

/// Why a match was left before its end.
enum Departure {
    Quit,
    Interrupted(EmergencySave),
    Refused(Error),
}

/// What was saved at the moment of an interruption.
enum EmergencySave {
    NotWanted,
    Written(Tick),
    Failed(Error),
}

impl Match {
    pub(crate) fn new(session: Session, link: Option<Link>, outputs: Outputs) -> Self {
        Self {
            session,
            link,
            outputs,
            party: None,
            summaries: Vec::new(),
            ended_round: None,
            departure: None,
            waiting_for: None,
            fallbacks: Fallbacks::default(),
            subject: None,
            known_host: None,
            listening: None,
            invite: None,
            last_tick: None,
        }
    }

    /// Does all that is due at `now`: takes in packets, runs ticks, sends packets and writes files.
    ///
    /// `now` counts from the first call, and must not go back.
    pub fn poll(&mut self, now: Duration) -> Status {
        if let Some(link) = &mut self.link {
            if let Some(warning) = link.take_code_events(now, &mut self.session) {
                self.outputs.notice(Notice::Warning(warning));
            }
            link.receive(now, &mut self.session);
        }
        self.leave_if_outputs_cannot_be_written();
        self.session.update(now, &mut self.outputs);
        self.conclude_ended_matches();
        self.warn_of_profiles();
        let mut status = self.session.status();
        if let Some(link) = &mut self.link {
            link.update_code(now, &mut status);
            link.send(now, &mut self.session);
            if status.phase == Phase::Connecting {
                self.fallbacks.update(now, &mut self.session, link);
            }
        }
        self.outputs.flush();
        self.follow_role(&status);
        self.remember_host(&status);
        self.log_waiting(&status);
        status
    }

    fn conclude_ended_matches(&mut self) {
        for mut summary in std::mem::take(&mut self.outputs.summaries) {
            self.count_in_profiles(&mut summary);
            if let Some(party) = &self.party {
                self.session.request(Request::Players(party.players()));
            }
            // No exit is coming at which they would be reported.
            for failure in &summary.failures {
                tracing::warn!("{failure}");
            }
            self.ended_round = Some(summary.status.round);
            self.summaries.push(summary);
        }
    }

    fn count_in_profiles(&mut self, summary: &mut Summary) {
        if let Some(party) = &mut self.party {
            summary.failures.extend(party.count_match(summary));
        }
    }

    fn warn_of_profiles(&mut self) {
        for warning in self.party.iter_mut().flat_map(|party| party.warnings.drain(..)) {
            self.outputs.notice(Notice::Warning(warning));
        }
    }

    /// The matches that have ended since the last call while the session goes on, oldest first.
    /// Their files are complete.
    pub fn take_summaries(&mut self) -> Vec<Summary> {
        std::mem::take(&mut self.summaries)
    }

    /// When to poll next, if no packet arrives before.
    pub fn next_poll(&self) -> Duration {
        match &self.link {
            Some(link) => self.session.wake().min(link.next_due()),
            None => self.session.wake(),
        }
    }

    /// The worlds and the status, to read.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Passes on the local player's orders, or another request, for the next poll.
    pub fn request(&mut self, request: Request) {
        match (request, &mut self.link) {
            (Request::OpenCode, Some(link)) if self.session.status().may_open_code() => {
                link.open_code()
            }
            (Request::Players(players), _) => {
                if let Some(party) = &mut self.party {
                    let before = party.players();
                    party.set_players(players);
                    if party.players() != before {
                        self.session.request(Request::Players(party.players()));
                    }
                }
            }
            (request, _) => self.session.request(request),
        }
    }

    /// Gets a code, and fails without one.
    pub(crate) fn require_code(&mut self) -> Result<(), tickwright_net::Error> {
        match &mut self.link {
            Some(link) => Ok(link.require_code()?),
            None => Ok(()),
        }
    }

    /// Notes where guests find this host, if it has an address.
    pub(crate) fn start_listening(&mut self) {
        if let Some(link) = &self.link
            && let Some(address) = link.address()
        {
            self.listening = Some(address);
            self.invite = Some(Invite::to_host(address, link.fingerprint));
        }
    }

    /// Says in the log where guests find this host.
    pub fn log_addresses(&self) {
        if let Some(listening) = self.listening
            && let Some(invite) = &self.invite
        {
            tracing::info!("listening on {listening}");
            tracing::info!("invite: {invite}");
            address::log_others(listening);
        }
    }

    /// Keeps `listening` and `invite` true as the match changes hosts.
    fn follow_role(&mut self, status: &Status) {
        if !status.takes_guests() {
            self.listening = None;
            self.invite = None;
        } else if self.listening.is_none() {
            self.subject = None;
            self.start_listening();
            self.log_addresses();
        }
    }

    /// Logs a notice, and adds it to those for the player.
    pub fn notify(&mut self, notice: Notice) {
        self.outputs.notice(notice);
    }

    /// The notices for the player. They pile up until the caller takes them out.
    pub fn notices(&mut self) -> &mut Vec<Notice> {
        &mut self.outputs.notices
    }

    /// Goes on with other code, on the same state. A failure leaves the old code running.
    pub fn swap(&mut self, program: Arc<dyn Program>) -> Result<(), tickwright_net::Error> {
        self.session.swap(program, &mut self.outputs)
    }

    /// Why a match that can take new code has stopped to wait for some, once.
    pub fn take_fault(&mut self) -> Option<tickwright_sim::Error> {
        self.session.take_fault()
    }

    /// Whether it has peers, or could have.
    pub fn is_online(&self) -> bool {
        self.link.is_some()
    }

    /// The traffic so far.
    pub fn byte_counts(&self) -> ByteCounts {
        self.link.as_ref().map(|link| link.bytes).unwrap_or_default()
    }

    /// Delays and drops this peer's packets from now on.
    pub fn fake_conditions(&mut self, conditions: FakeConditions) {
        if let Some(link) = &mut self.link {
            link.conditions = conditions;
        }
    }

    /// Whether it has begun to leave before the end.
    pub fn is_leaving(&self) -> bool {
        self.departure.is_some()
    }

    /// Starts to leave in good order, as the player has asked.
    pub fn quit(&mut self) {
        if !self.is_leaving() {
            self.leave(Departure::Quit);
        }
    }

    /// Saves at once, and then starts to leave. It is for a signal, whose sender may kill the
    /// process before the goodbyes are said.
    pub fn interrupt(&mut self) {
        if !self.is_leaving() {
            let save = self.save_now();
            self.leave(Departure::Interrupted(save));
        }
    }

    fn leave(&mut self, departure: Departure) {
        self.departure = Some(departure);
        self.session.request(Request::Leave);
    }

    /// A player's own unfinished match is saved even if no option asks for it.
    fn save_now(&self) -> EmergencySave {
        let Some(world) = self.session.confirmed_world() else { return EmergencySave::NotWanted };
        let is_own = self.outputs.is_host() && self.session.status().seat.is_some();
        let is_wanted = self.outputs.has_save_path() || (is_own && world.outcome().is_none());
        if !is_wanted || !self.outputs.has_begun() {
            return EmergencySave::NotWanted;
        }
        match self.outputs.save_match(world) {
            Ok(path) => {
                tracing::info!("saved tick {} as {}", world.tick(), path.display());
                EmergencySave::Written(world.tick())
            }
            Err(error) => EmergencySave::Failed(error),
        }
    }

    fn leave_if_outputs_cannot_be_written(&mut self) {
        if !self.is_leaving()
            && let Some(option) = self.outputs.option_that_needs_whole_world()
            && self.session.confirmed_world().is_some_and(World::is_partial)
        {
            self.leave(Departure::Refused(Error::Usage(format!(
                "{option} needs the whole world, and in snapshot mode only the host has that"
            ))));
        }
    }

    fn remember_host(&mut self, status: &Status) {
        if let Some(fingerprint) = status.host
            && let Some(known_host) = self.known_host.take()
            && let Err(error) = known_host.remember(fingerprint)
        {
            self.notify(Notice::Warning(format!("The host's key is not noted: {error}")));
        }
    }

    fn log_waiting(&mut self, status: &Status) {
        if status.waiting_for == self.waiting_for {
            return;
        }
        self.waiting_for.clone_from(&status.waiting_for);
        if let Some(name) = &self.waiting_for {
            tracing::info!("Waiting for {name}");
        }
    }

    /// Completes the match's files, and records its score.
    pub fn finish(mut self) -> Summary {
        let mut summary = self.summarise();
        match self.departure.take() {
            Some(Departure::Interrupted(save)) => {
                summary.was_interrupted = true;
                match save {
                    EmergencySave::Written(tick) => {
                        summary.is_saved = summary.world.as_ref().map(World::tick) == Some(tick);
                    }
                    // A save to a given path is tried again, and that failure is the one to report.
                    EmergencySave::Failed(error) if !self.outputs.has_save_path() => {
                        summary.failures.push(error);
                    }
                    EmergencySave::Failed(_) | EmergencySave::NotWanted => {}
                }
            }
            Some(Departure::Refused(error)) => {
                summary.failures.push(error);
                summary.world = None;
                summary.view = None;
            }
            Some(Departure::Quit) | None => {}
        }
        self.count_in_profiles(&mut summary);
        summary.failures.extend(self.offer_to_play_alone().err());
        summary.failures.extend(self.outputs.finish(summary.world.as_ref()));
        summary
    }

    /// Saves the match of a guest whose host has gone for good, so that its player can go on.
    fn offer_to_play_alone(&self) -> Result<(), Error> {
        use tickwright_net::{Error::HostLost, NoSuccessor};
        let Some(HostLost { cause, .. }) = self.session.failure() else { return Ok(()) };
        if *cause != NoSuccessor::NoPlan
            && let Some(world) = self.final_world()
            && !world.is_partial()
        {
            let path = self.outputs.save_match(world)?;
            tracing::info!("to play on alone, use `play --load` with {}", path.display());
        }
        Ok(())
    }

    /// What the session has to say of its end.
    fn summarise(&self) -> Summary {
        let mut summary =
            self.outputs.summarise(self.final_world(), self.session.status(), self.session.shown());
        if let Some(failure) = self.session.failure() {
            summary.failures.push(match &self.subject {
                Some(subject) => Error::about(subject, failure),
                None => failure.clone().into(),
            });
            if let tickwright_net::Error::OtherMods { differences, bytes, .. } = failure {
                summary.other_mods =
                    Some(OtherMods { differences: differences.clone(), bytes: *bytes });
            }
        }
        summary
    }

    fn final_world(&self) -> Option<&World> {
        let world = self.session.confirmed_world()?;
        // The outputs are told nothing of a snapshot guest's partial worlds.
        let has_begun = self.outputs.has_begun() || (world.is_partial() && world.tick().0 > 0);
        let is_concluded = self.ended_round == Some(self.session.status().round);
        (has_begun && !is_concluded).then_some(world)
    }
}
