//! A host's provisions for its own end: the plan that its guests keep, and handing over.

use super::member::Member;
use super::resync::EncodedMatch;
use super::{Host, HostOptions};
use crate::carryover::{Carryover, ConfirmedState};
use crate::disconnect::IDLE_TIMEOUT;
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::succession::{
    Candidate, Handover, HostState, KnownPeer, MAX_CANDIDATES, MigrationPlan, Term, is_quorum,
};
use crate::tunnel::{Rendezvous, is_tunnelled};
use crate::wire::{Hello, ToGuest};
use crate::{Disconnect, Error, MatchId, MatchInfo, Phase, PlayerId};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Mode, Program, Seat};

/// How often the plan is brought up to date.
const REVIEW_INTERVAL: Duration = Duration::from_millis(250);
/// The plan grows with the peers in it, so each this many add another interval.
const CROWD: u32 = 64;
/// A member that has sent no datagram for this long is in no state to take over, or has gone.
const SILENCE: Duration = Duration::from_secs(2);
/// How long a peer that has vanished is remembered, which is as long as its seat is kept.
const ABSENCE_LIMIT: Duration = Duration::from_secs(10 * 60);
const MAX_ABSENT: usize = 512;
/// How long a successor gets to take over, which in snapshot mode means downloading the world.
const HANDOVER_TIMEOUT: Duration = Duration::from_secs(20);
/// How much longer the others get to hear of it.
const FAREWELL_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Succession {
    pub term: Term,
    pub rendezvous: Option<Arc<Rendezvous>>,
    /// The plan as the guests were last told of it.
    plan: Option<MigrationPlan>,
    next_review: Duration,
    /// Oldest first.
    absent: Vec<AbsentPeer>,
    /// Whom the match is being handed to.
    successor: Option<PeerId>,
}

struct AbsentPeer {
    peer: KnownPeer,
    since: Duration,
    absence: Absence,
}

#[derive(Clone, Copy, PartialEq)]
enum Absence {
    /// It had a vote under the last host, and has yet to come to this one.
    Expected,
    /// It has fallen silent, or has gone to another host.
    Vanished,
    /// It has had no vote under this host: it went before this host began to play, or was the last host.
    Earlier,
}

impl Succession {
    pub fn new(term: Term) -> Self {
        Self { term, ..Self::default() }
    }

    /// For the next round, which has had no plan yet. Its peers are those that have stayed.
    pub fn next_round(&mut self, match_id: Option<MatchId>) -> Self {
        let term = Term { match_id, round: self.term.round.wrapping_add(1), ..self.term };
        Self { term, rendezvous: self.rendezvous.take(), ..Self::default() }
    }

    pub fn note_arrival(&mut self, member: &Member) {
        let peer = member.as_known_peer();
        // A player who comes from a new process has given up the old one.
        self.absent.retain(|absent| {
            let is_same_player = absent.peer.player == peer.player;
            !is_same_player || (member.is_spectator() && absent.peer.session() != peer.session())
        });
    }

    /// Has a player who is sent away come back as a stranger, whichever session they use.
    pub fn forget(&mut self, player: PlayerId) {
        self.absent.retain(|absent| absent.peer.player != player);
    }

    fn note_absence(&mut self, now: Duration, peer: KnownPeer, absence: Absence) {
        if self.absent.len() == MAX_ABSENT {
            self.absent.remove(0);
        }
        self.absent.push(AbsentPeer { peer, since: now, absence });
    }
}

impl Host {
    /// A host that goes on with a running match. Bots have the other seats until their players come.
    pub fn succeed(
        now: Duration,
        program: Arc<dyn Program>,
        confirmed: ConfirmedState,
        mut options: HostOptions,
        state: HostState,
        term: Term,
        carryover: Carryover,
    ) -> Self {
        options.bots = confirmed.world.seats().len() as u16;
        options.skill = state.info.skill;
        options.resumes = Some(state.info);
        // The last host's is also that of the world, which may be a secret.
        options.seed = confirmed.world.hash();
        options.asks_first |= state.asks_first;
        options.input_delay = state.input_delay;
        options.last_tick = options.last_tick.into_iter().chain(state.last_tick).min();

        let mut host = Self::new(program, confirmed.world, options);
        host.log = confirmed.log;
        host.moderator.access = state.access;
        host.succession.term = term;
        for peer in state.absent {
            host.succession.note_absence(now, peer, Absence::Earlier);
        }
        for peer in state.voters {
            if peer.session() != term.host {
                host.succession.note_absence(now, peer, Absence::Expected);
            }
        }
        host.inherit(carryover);
        host.start_timers_once(now);
        host.start(now);
        host
    }

    fn inherit(&mut self, carryover: Carryover) {
        self.counters = carryover.counters;
        self.timeline.inherit(carryover.timeline);
        self.inherit_own_view(carryover.timeline);
        for (player, old) in carryover.controls.into_iter().enumerate() {
            if let Some(controls) = self.own_controls_mut(player) {
                controls.inherit(old);
            }
        }
    }

    pub fn term(&self) -> Term {
        self.succession.term
    }

    pub fn is_playing(&self) -> bool {
        self.phase == Phase::Playing
    }

    /// Whether guests that lose this host could choose another.
    pub fn may_be_succeeded(&self) -> bool {
        self.options.migrates && self.is_playing() && self.options.mode != Mode::Snapshot
    }

    pub fn is_done(&self) -> bool {
        self.phase == Phase::Done
    }

    /// What this peer goes on from, if it becomes a guest.
    pub fn confirmed_state(&self) -> ConfirmedState {
        ConfirmedState { world: self.timeline.world().clone(), log: self.log.clone() }
    }

    pub fn carryover(&self) -> Carryover<'_> {
        Carryover {
            timeline: &self.timeline,
            controls: (0..self.own_seats.len())
                .filter_map(|player| self.own_controls(player))
                .collect(),
            counters: self.counters,
        }
    }

    /// Tells the guests the match's code, and how to find each other behind their NATs.
    pub fn share_rendezvous(&mut self, context: &mut Context, rendezvous: Arc<Rendezvous>) {
        self.broadcast(context, &ToGuest::Rendezvous(Rendezvous::clone(&rendezvous)));
        self.succession.rendezvous = Some(rendezvous);
    }

    /// Those that are or have been in the match, and were not sent away.
    fn known_peers(&self) -> impl Iterator<Item = KnownPeer> {
        let members = self.members.values().map(Member::as_known_peer);
        members.chain(self.succession.absent.iter().map(|absent| absent.peer))
    }

    pub fn known_peer(&self, hello: &Hello) -> Option<KnownPeer> {
        self.known_peers().find(|peer| hello.is_from(peer))
    }

    /// Whether a hello has copied the id of another player's session, which is no secret.
    pub(super) fn is_impostor(&self, hello: &Hello) -> bool {
        let session = hello.standby.session;
        let is_anothers = |peer: KnownPeer| peer.session() == session && !hello.is_from(&peer);
        self.options.migrates
            && (session == self.succession.term.host || self.known_peers().any(is_anothers))
    }

    pub fn responsive_guests(&self, now: Duration) -> usize {
        self.members.values().filter(|member| is_responsive(member, now)).count()
    }

    /// The guests that are not heard from and have not said goodbye, the likeliest successors first.
    /// It is empty unless they are enough to have elected another host.
    pub fn missing_quorum(&self, now: Duration) -> Vec<Candidate> {
        let mut missing = Vec::new();
        let mut present = Vec::new();
        for member in self.members.values().filter(|member| member.has_loaded) {
            let list = if is_responsive(member, now) { &mut present } else { &mut missing };
            list.push(member.as_known_peer());
        }
        for absent in self.succession.absent.iter().rev() {
            if absent.absence != Absence::Earlier && now >= absent.since + SILENCE {
                // Any number of guests can have had one seat in turn.
                let seat =
                    absent.peer.seat.filter(|&seat| self.owns_seat(absent.peer.player, seat));
                missing.push(KnownPeer { seat, ..absent.peer });
            }
        }
        if !is_quorum(&missing, &present) {
            return Vec::new();
        }
        let plan = self.succession.plan.as_ref();
        missing.sort_by_key(|peer| {
            let rank = plan.and_then(|plan| plan.rank_of(peer.session()));
            (rank.is_none(), peer.seat.is_none())
        });
        missing.into_iter().map(|peer| peer.candidate).collect()
    }

    fn owns_seat(&self, player: PlayerId, seat: Seat) -> bool {
        self.seats.get(seat.index()).is_some_and(|state| state.claim.is_owned_by(player))
    }

    /// Call it before a member whose connection has ended is removed.
    pub(super) fn note_loss(&mut self, now: Duration, peer: PeerId, disconnect: &Disconnect) {
        use Disconnect::{Abandoned, Reset, TimedOut};
        if self.options.migrates
            && matches!(disconnect, Abandoned | Reset | TimedOut)
            && let Some(member) = self.members.get(&peer)
            && (member.has_loaded || member.is_returning)
        {
            let since = now.saturating_sub(SILENCE);
            let absence = if self.is_playing() { Absence::Vanished } else { Absence::Earlier };
            self.succession.note_absence(since, member.as_known_peer(), absence);
        }
        if self.succession.successor == Some(peer) && *disconnect != Disconnect::ClosedByPeer {
            // It has taken over, as far as we can tell. If it has left, another is named.
            self.succession.successor = None;
            self.close_deadline = self.close_deadline.min(now + FAREWELL_TIMEOUT);
        }
    }

    /// Keeps the guests' plan up to date, and a handover going.
    pub(super) fn update_succession(&mut self, context: &mut Context) {
        if let Some(successor) = self.succession.successor {
            match self.members.get(&successor) {
                None => self.name_another_successor(context),
                Some(member) if !is_responsive(member, context.now) => {
                    self.close_deadline = self.close_deadline.min(context.now + FAREWELL_TIMEOUT);
                }
                Some(_) => {}
            }
        } else if self.options.migrates
            && self.is_playing()
            && context.now >= self.succession.next_review
        {
            self.publish_plan(context);
        }
    }

    /// The members that could host, the best first.
    fn candidates(&self) -> Vec<(PeerId, &Member)> {
        // A host has the whole world, and only one with a seat is shown less of it.
        let needs_seat = self.program.replication().keeps_secrets();
        let mut candidates = Vec::new();
        for (&peer, member) in &self.members {
            if member.has_loaded && (!member.is_spectator() || !needs_seat) {
                candidates.push((peer, member));
            }
        }
        // Nobody on another machine can reach one on loopback. One in a tunnel can keep the code.
        candidates.sort_by_key(|(_, member)| {
            (member.standby.stays_on_loopback, member.is_spectator(), !is_tunnelled(member.address))
        });
        candidates.truncate(MAX_CANDIDATES);
        candidates
    }

    fn make_plan(&self, now: Duration) -> MigrationPlan {
        let mut state = HostState {
            info: MatchInfo::clone(&self.description.info),
            access: self.moderator.access.clone(),
            asks_first: self.options.asks_first,
            input_delay: self.options.input_delay,
            last_tick: self.options.last_tick,
            ..HostState::default()
        };
        let loaded = self.members.values().filter(|member| member.has_loaded);
        state.voters.extend(loaded.map(Member::as_known_peer));
        for absent in &self.succession.absent {
            // It keeps its vote for as long as a member that is silent does.
            if absent.absence == Absence::Expected && now < absent.since + IDLE_TIMEOUT {
                state.voters.push(absent.peer);
            } else {
                state.absent.push(absent.peer);
            }
        }
        state.absent.extend(self.options.own_entry(self.own_seats.first().copied()));

        let candidates = self.candidates().into_iter();
        MigrationPlan {
            candidates: candidates.map(|(_, member)| member.as_known_peer().candidate).collect(),
            voter_count: state.voters.len() as u16,
            needs_tunnel: state.voters.iter().any(|peer| is_tunnelled(peer.candidate.address)),
            state: Some(state),
        }
    }

    fn publish_plan(&mut self, context: &mut Context) {
        let peers = (self.members.len() + self.succession.absent.len()) as u32;
        self.succession.next_review = context.now + REVIEW_INTERVAL * (1 + peers / CROWD);
        self.succession.absent.retain(|absent| context.now < absent.since + ABSENCE_LIMIT);
        if self.members.is_empty() {
            return;
        }
        self.refresh_seating();
        let plan = self.make_plan(context.now);
        let has_changed = self.succession.plan.as_ref() != Some(&plan);
        for (&peer, member) in &mut self.members {
            if !member.has_loaded || (member.has_plan && !has_changed) {
                continue;
            }
            member.has_plan = true;
            let is_candidate = plan.rank_of(member.standby.session).is_some();
            let state = if is_candidate { plan.state.clone() } else { None };
            let candidates = plan.candidates.clone();
            let own_plan = MigrationPlan { candidates, state, ..plan };
            context.send(peer, Channel::Control, &ToGuest::Plan(Box::new(own_plan)));
        }
        self.succession.plan = Some(plan);
    }

    pub(super) fn can_hand_over(&self) -> bool {
        let has_candidate = |plan: &MigrationPlan| !plan.candidates.is_empty();
        self.is_playing()
            && !self.members.is_empty()
            && self.succession.plan.as_ref().is_some_and(has_candidate)
    }

    /// Passes a running match to a guest, or ends it if there is none to take it.
    pub(super) fn leave(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.succession.successor.is_some() {
            return Ok(());
        }
        if self.options.migrates && self.is_playing() && !self.is_over() {
            self.publish_last_description(context);
            if self.name_successor(context) {
                self.options.lasts = false;
                self.phase = Phase::Closing;
                self.stall = None;
                self.close_deadline = context.now + HANDOVER_TIMEOUT;
                return Ok(());
            }
        }
        self.end_session(context)
    }

    /// Returns whether there is one.
    fn name_successor(&mut self, context: &mut Context) -> bool {
        let candidates = self.candidates();
        let responsive = candidates.iter().find(|(_, member)| is_responsive(member, context.now));
        let Some(&(peer, member)) = responsive.or(candidates.first()) else { return false };
        let successor = member.as_known_peer().candidate;
        let news = format!("{} takes over as the host", member.name());

        if self.options.mode == Mode::Snapshot {
            let Ok(EncodedMatch { content, world }) = EncodedMatch::of(self.timeline.world())
            else {
                return false;
            };
            context.send(peer, Channel::Bulk, &ToGuest::WorldToHost { content, world });
        }
        self.publish_plan(context);
        self.say_goodbye(context, successor);
        self.succession.successor = Some(peer);
        context.inform(news);
        true
    }

    fn name_another_successor(&mut self, context: &mut Context) {
        if !self.name_successor(context) {
            self.succession.successor = None;
            self.close_deadline = context.now;
        }
    }

    /// Sends the guests on to a host that has taken our place, and everyone else away.
    pub fn resign(&mut self, context: &mut Context, successor: Candidate) {
        self.say_goodbye(context, successor);
        self.handshake.expire(Duration::MAX, context.outgoing);
        let loading = self.members.iter().filter(|(_, member)| !member.has_loaded);
        for peer in loading.map(|(&peer, _)| peer).chain(self.moderator.waiting_peers()) {
            context.close(peer);
        }
    }

    fn say_goodbye(&self, context: &mut Context, successor: Candidate) {
        self.broadcast(context, &ToGuest::Handover(Handover { last: self.tick(), successor }));
    }
}

fn is_responsive(member: &Member, now: Duration) -> bool {
    member.has_loaded && now < member.heard_at + SILENCE
}
