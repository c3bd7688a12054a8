//! Going on to another world with the same guests: after a match, or after an edit in the lobby.

use super::admission::Applicant;
use super::member::Member;
use super::seating::seat_bots;
use super::{END_TIMEOUT, Host, HostOptions, LEAVE_TIMEOUT};
use crate::peer::{Channel, PeerId};
use crate::role::{Context, Role};
use crate::wire::ToGuest;
use crate::{EditAnswer, EndedMatch, Error, MatchId, MatchInfo, Phase, Refusal, RoomOptions};
use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use tickwright_sim::{Seat, Setup, Tick, World};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A guest that was cut off during one of this many last matches can come back.
const REMEMBERED_MATCHES: usize = 16;

/// What a host keeps from one round to the next.
#[derive(Default)]
pub struct Rounds {
    /// Oldest first.
    earlier_matches: VecDeque<MatchId>,
    /// Those who have come between a match's end and the next lobby.
    pub latecomers: BTreeMap<PeerId, Applicant>,
    /// Whether game data has been reloaded or tuned, which later matches go on with.
    pub has_edited_data: bool,
    /// What came of the last edit by the host's player.
    pub own_edit_answer: Option<EditAnswer>,
    /// Whether the next match is to start without a word from the host's player.
    restarts: bool,
}

impl Rounds {
    pub fn has_had(&self, id: Option<MatchId>) -> bool {
        id.is_some_and(|id| self.earlier_matches.contains(&id))
    }
}

/// What a round starts from.
pub struct NextWorld {
    pub world: World,
    pub choices: RoomOptions,
    /// `None` if the game data is that of a save.
    pub setup: Option<Setup>,
}

impl Host {
    pub(super) fn is_between_matches(&self) -> bool {
        self.phase == Phase::Closing && self.options.lasts
    }

    /// The seed of the next round's world and bots.
    pub(super) fn next_seed(&self) -> u64 {
        xxh3_64_with_seed(&self.succession.term.round.to_le_bytes(), self.options.seed)
    }

    pub(super) fn restart(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.options.lasts && self.phase == Phase::Playing {
            self.rounds.restarts = !self.options.online;
            self.end(context, END_TIMEOUT)?;
        }
        Ok(())
    }

    /// Ends any match, with no other to follow.
    pub(super) fn end_session(&mut self, context: &mut Context) -> Result<(), Error> {
        self.options.lasts = false;
        self.end(context, LEAVE_TIMEOUT)
    }

    /// Call it as the match ends. A room that nobody would stay in has no next match.
    pub(super) fn decide_whether_to_go_on(&mut self, context: &mut Context) {
        let has_player = self.options.player.is_some() || self.options.as_guest.is_some();
        self.options.lasts &= has_player || self.members.values().any(|member| member.stays);
        self.publish_lobby(context);
    }

    pub(super) fn report_end(&self, context: &mut Context) {
        let status = &self.status();
        context.observer.ended(&EndedMatch {
            status,
            timeline: &self.timeline,
            shown: self.shown_timeline(),
        });
    }

    /// Opens the next match's lobby, once every guest has reached the end or has had its time.
    pub(super) fn go_on_when_all_have_finished(
        &mut self,
        context: &mut Context,
    ) -> Result<(), Error> {
        let stragglers = self.members.iter().filter(|(_, member)| !member.has_finished);
        let stragglers: Vec<_> = stragglers.map(|(&peer, _)| peer).collect();
        if !stragglers.is_empty() && context.now < self.close_deadline {
            return Ok(());
        }
        for peer in stragglers {
            self.refuse(context, peer, Refusal::TooFarBehind);
        }

        let next = self.prepare_rematch(context)?;
        self.begin_round(context, next);
        for (peer, mut applicant) in take(&mut self.rounds.latecomers) {
            if let Err(refusal) = self.seat_and_admit(context, peer, &mut applicant) {
                self.refuse(context, peer, refusal);
            }
        }
        Ok(())
    }

    /// Becomes the host of a new match in its lobby. It has to have a seat for each that people have.
    pub(super) fn begin_round(&mut self, context: &mut Context, next: NextWorld) {
        let is_unplayed = self.phase == Phase::Lobby && self.tick() == Tick(0);
        let is_from_edited_save = next.setup.is_none() && self.description.info.edited;
        self.rounds.has_edited_data |= is_from_edited_save || self.pending_reload.is_some();
        let own_players = self.options.players();
        let options = self.next_options(&next, is_unplayed);
        let host = Self::new(self.program.clone(), next.world, options);
        let mut last = std::mem::replace(self, host);

        self.timeline.follow(&last.timeline);
        self.succession = last.succession.next_round(self.description.info.id);
        self.debug.is_stepwise = last.debug.is_stepwise;
        self.has_clock = true;
        self.handshake = last.handshake;
        self.password = last.password;
        self.moderator = last.moderator;
        self.rounds = last.rounds;
        self.is_ready = take(&mut self.rounds.restarts);
        if !is_unplayed {
            self.rounds.earlier_matches.extend(last.description.info.id);
            if self.rounds.earlier_matches.len() > REMEMBERED_MATCHES {
                self.rounds.earlier_matches.pop_front();
            }
        }

        self.seat_stayers(last.members);
        if own_players.len() > self.own_seats.len() {
            self.change_own_players(context, own_players);
        }
        let bots = if self.options.online { next.choices.bots } else { next.choices.seats };
        seat_bots(self.timeline.world(), &mut self.seats, bots, &self.options);
        self.is_seating_stale = true;

        self.broadcast_roster(context);
        self.lobby = self.lobby_state();
        self.broadcast(context, &ToGuest::Lobby(self.lobby.clone()));
        self.broadcast(context, &ToGuest::Banners(Vec::new()));
        self.publish_description(context);
        // One that is still loading the last world is sent this one when it has answered.
        let loaded = self.members.iter().filter(|(_, member)| member.has_loaded);
        for peer in loaded.map(|(&peer, _)| peer).collect::<Vec<_>>() {
            self.send_next_world(context, peer);
        }
    }

    fn next_options(&self, next: &NextWorld, is_unplayed: bool) -> HostOptions {
        let RoomOptions { map, variant, options, .. } = next.choices.clone();
        let info = MatchInfo {
            // An edit leaves it the match that its guests have come for.
            id: if is_unplayed { self.description.info.id } else { None },
            locked: self.description.info.locked,
            edited: self.rounds.has_edited_data,
            map,
            variant,
            options,
            ..MatchInfo::default()
        };
        let mut options = HostOptions {
            mode: next.choices.mode,
            skill: next.choices.skill,
            seed: self.next_seed(),
            bots: 0,
            resumes: Some(info),
            setup: next.setup.clone(),
            former_seats: self.own_seats.clone(),
            ..self.options.clone()
        };
        options.set_players(self.own_players());
        options
    }

    /// Each keeps the seat that it had, if the new match has that.
    fn seat_stayers(&mut self, mut members: BTreeMap<PeerId, Member>) {
        let is_kept =
            |seat: &Seat| self.seats.get(seat.index()).is_some_and(|state| !state.has_person());
        let kept: Vec<Seat> =
            members.values().flat_map(|member| member.seats.clone()).filter(is_kept).collect();
        let all_seats = self.timeline.world().seats();
        let spare: Vec<Seat> =
            all_seats.filter(|seat| is_kept(seat) && !kept.contains(seat)).collect();
        let mut spare = spare.into_iter();

        for (&peer, member) in &mut members {
            for seat in member.seats.iter_mut().filter(|seat| !kept.contains(seat)) {
                *seat = spare.next().expect("there is a seat for each person");
            }
            // One that cannot be asked plays whatever comes.
            member.is_ready &= !member.stays;
            self.reserve_seats(peer, member);
            for (seat, player) in member.seats.iter().zip(&member.players) {
                if member.has_joined {
                    self.seats[seat.index()].hand_to_guest(&player.name);
                }
            }
        }
        self.members = members;
    }

    /// Sends this round's world to a member that has an earlier one.
    pub(super) fn send_next_world(&mut self, context: &mut Context, peer: PeerId) {
        let welcome = match self.welcome(&self.members[&peer].seats, None) {
            Ok(welcome) if self.phase < Phase::Closing => welcome,
            Ok(_) => return self.refuse(context, peer, Refusal::MatchOver),
            Err(refusal) => return self.refuse(context, peer, refusal),
        };
        let round = self.round();
        let tick = self.tick();
        let member = self.members.get_mut(&peer).expect("it was just read");
        member.begin_round(self.options.mode, round, tick);
        context.send(peer, Channel::Bulk, &welcome);
    }
}
