//! What a guest makes of its host's messages.

use super::downloads::check_consent;
use super::snapshot_client::SnapshotClient;
use super::{Guest, GuestMode, HOST_STOPPED};
use crate::carryover::ConfirmedState;
use crate::frame_log::FrameLog;
use crate::role::{Context, Role};
use crate::succession::{Position, Term};
use crate::text::{clean_line, clean_name, clean_occupant};
use crate::wire::{LastSnapshot, LobbyState, ToGuest, decode_head, decode_refusal};
use crate::{Error, MAX_LOCAL_PLAYERS, Notice, Offer, ProtocolError, Results};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Seat, World, unpack};

/// The most banners that are kept, which is more than fit on a screen.
const MAX_BANNERS: usize = 64;

impl Guest {
    pub(super) fn receive_message(
        &mut self,
        context: &mut Context,
        bytes: &[u8],
    ) -> Result<(), Error> {
        let (message, rest) = decode_head(bytes)?;
        // A refusal is all that is believed of a host that has yet to prove the password.
        if let ToGuest::Refused { text } = message {
            return Err(Error::Refused(decode_refusal(text, rest)));
        }
        if !self.handshake.is_password_settled() {
            return self.continue_password_exchange(context, message);
        }
        self.handshake.trust_host();

        match message {
            ToGuest::Roster(roster) => {
                self.roster = roster.into_iter().map(clean_occupant).collect();
            }
            ToGuest::Lobby(lobby) => {
                let choices = Arc::new(Arc::unwrap_or_clone(lobby.choices).cleaned());
                self.lobby = LobbyState { choices, ..lobby };
            }
            ToGuest::Offer(offer) => {
                let maps = offer.maps.iter().map(|map| clean_line(map)).collect();
                self.offer = Some(Arc::new(Offer { maps, ..*offer }));
            }
            ToGuest::Pings(pings) => {
                let to_duration = |ping: Option<u16>| Some(Duration::from_millis(ping?.into()));
                self.pings = pings.into_iter().take(self.roster.len()).map(to_duration).collect();
            }
            ToGuest::Declined(reason) => context.warn(clean_line(&reason)),
            ToGuest::EditAnswer(mut answer) => {
                answer.refusal = answer.refusal.map(|reason| clean_line(&reason));
                self.unanswered_edit.take_if(|edit| edit.number == answer.number);
                self.edit_answer = Some(answer);
            }
            ToGuest::Seated(round, _)
            | ToGuest::Frames(round, _)
            | ToGuest::LargeRows { round, .. }
                if round != self.provisions.term.tag() => {}
            ToGuest::Seated(_, seats) => self.change_seats(&seats)?,
            ToGuest::AwaitingAdmission => {
                self.was_asked_to_wait = true;
                context.inform("Waiting for the host to let you in");
            }
            ToGuest::MatchInfo(info) => {
                let info = Arc::new(info.cleaned(self.roster.len()));
                if self.is_joining() || info.id == self.provisions.term.match_id {
                    context.observer.described(&info);
                    self.match_info = Some(info);
                } else {
                    self.next_match_info = Some(info);
                }
            }
            ToGuest::Chat { name, text, is_team } => {
                let chat =
                    Notice::Chat { name: clean_name(&name), text: clean_line(&text), is_team };
                context.observer.notice(chat);
            }
            ToGuest::Info(text) => context.inform(clean_line(&text)),
            ToGuest::Banners(lines) => {
                self.banners =
                    lines.iter().take(MAX_BANNERS).map(|line| clean_line(line)).collect();
            }
            ToGuest::MayInspect(is_allowed) => {
                self.may_inspect = is_allowed;
                context.inform(if is_allowed {
                    "The host lets guests inspect the world"
                } else {
                    "The host has stopped guests inspecting the world"
                });
            }
            ToGuest::Mod { digest, archive } => {
                self.downloads.receive(context, &self.options, digest, archive)?;
            }
            ToGuest::End(round, tick) => self.end = Some((round, tick)),
            ToGuest::Rendezvous(rendezvous) => {
                self.provisions.rendezvous = Some(Arc::new(rendezvous));
            }
            ToGuest::Plan(plan) => self.provisions.plan = Some(plan),
            // The successor knows nothing of a guest that has yet to load the world.
            ToGuest::Handover(_) if self.is_joining() => {}
            ToGuest::Handover(handover) => self.provisions.handover = Some(handover),
            ToGuest::Welcome { term, .. } | ToGuest::Admitted { term, .. }
                if self.is_other_round(term) =>
            {
                let earlier = self.leave_round(context, term);
                self.receive_before_welcome(context, message)?;
                if let Some(earlier) = earlier
                    && let Some(timeline) = self.mode.timeline_mut()
                {
                    timeline.follow(&earlier);
                }
            }
            other if self.is_welcome => self.receive_for_mode(context, other)?,
            other => self.receive_before_welcome(context, other)?,
        }
        Ok(())
    }

    /// Takes in a message from a host that has yet to let us in on this connection.
    fn receive_before_welcome(
        &mut self,
        context: &mut Context,
        message: ToGuest,
    ) -> Result<(), Error> {
        match message {
            ToGuest::OtherMods(hosts_mods) => {
                check_consent(&self.options, &hosts_mods)?;
                self.say_hello(context, &hosts_mods);
            }
            ToGuest::Rooms(listing) if self.options.room_request.room().is_none() => {
                self.listing = Some(Arc::new(listing));
                self.leave(context);
            }
            ToGuest::Welcome { seats, mode, term, digest, content, world } => {
                let content = self.program.open(&content)?;
                let world = self.program.decode(&content, &world)?;
                check_seats(&seats, &world)?;
                if let GuestMode::Frames(client) = &self.mode
                    && client.has_begun
                {
                    let has_diverged =
                        term != self.provisions.term || world.tick() < client.confirmed;
                    context.observer.rejoined(&world, has_diverged)?;
                }
                let log = FrameLog::starting_at(Position { tick: world.tick(), digest });
                self.note_welcome(context, term);
                self.follow_frames(context.now, ConfirmedState { world, log }, &seats, mode);
            }
            ToGuest::Resumed { seats, term, position } => {
                let GuestMode::Frames(client) = &self.mode else {
                    return Err(ProtocolError::UnexpectedMessage.into());
                };
                if self.position() != Some(position) {
                    return Err(ProtocolError::UnexpectedMessage.into());
                }
                let confirmed = client.confirmed_state();
                let mode = client.mode;
                check_seats(&seats, &confirmed.world)?;
                self.note_welcome(context, term);
                self.follow_frames(context.now, confirmed, &seats, mode);
            }
            ToGuest::Admitted { seats, seat_count, tick, level, term, content } => {
                let content = self.program.open(&content)?;
                let mut world =
                    self.program.empty(&content, seat_count.min(self.program.info().max_seats));
                world.set_level(level);
                check_seats(&seats, &world)?;
                let program = self.program.clone();
                let options = &self.options;
                let client = SnapshotClient::new(
                    context.now,
                    program,
                    world,
                    term.tag(),
                    tick,
                    &seats,
                    options,
                );
                self.note_welcome(context, term);
                self.follow_snapshots(client);
            }
            // These are for a snapshot client, and change nothing before it is one.
            ToGuest::LargeRows { .. } => {}
            ToGuest::Reloaded(content) | ToGuest::Level { content, .. } => {
                self.program.open(&content)?;
            }
            _ => return Err(ProtocolError::UnexpectedMessage.into()),
        }
        Ok(())
    }

    fn note_welcome(&mut self, context: &mut Context, term: Term) {
        if !self.is_joining() {
            // A successor has heard of no loadouts, nor of a player who came lately.
            self.has_other_players = true;
            let is_same_host = term == self.provisions.term;
            context.inform(if is_same_host {
                "Back in the match"
            } else {
                "The match has a new host"
            });
        }
        self.provisions.term = term;
        if !self.is_welcome {
            self.is_welcome = true;
            self.send_unanswered_edit(context);
        }
    }

    /// Takes in a message that makes sense in only one of a guest's modes.
    fn receive_for_mode(&mut self, context: &mut Context, message: ToGuest) -> Result<(), Error> {
        match (&mut self.mode, message) {
            (GuestMode::Frames(client), ToGuest::Frames(_, batch)) => client.frames.add(batch)?,
            (GuestMode::Frames(client), ToGuest::Resync(resync)) => {
                client.receive_resync(context, resync)?;
            }

            (GuestMode::Snapshots(client), ToGuest::LargeRows { tick, rows, .. }) => {
                client.receive_large_rows(tick, &rows)?;
            }
            (GuestMode::Snapshots(_), ToGuest::WorldToHost { content, world }) => {
                let content = self.program.open(&content)?;
                self.provisions.world = Some(self.program.decode(&content, &world)?);
            }
            (GuestMode::Snapshots(client), ToGuest::Reloaded(content)) => {
                client.reload(&self.program.open(&content)?);
            }
            (GuestMode::Snapshots(client), ToGuest::Level { level, content }) => {
                client.begin_level(&self.program.open(&content)?, level);
            }
            (GuestMode::Snapshots(client), ToGuest::LastSnapshot(last_snapshot)) => {
                let LastSnapshot { tick, outcome, snapshot, results } = last_snapshot;
                let last = self.options.last_tick.unwrap_or(tick);
                if let Some(packed) = results
                    && tick <= last
                {
                    let results: Results = unpack(&packed).map_err(ProtocolError::malformed)?;
                    let seats = client.timeline.world().seats().len();
                    self.results = Some(Arc::new(results.cleaned(seats)));
                }
                client.finish(tick, outcome, &snapshot, last)?;
                if outcome.is_none() && self.options.last_tick != Some(tick) {
                    context.inform(HOST_STOPPED);
                }
            }

            _ => return Err(ProtocolError::UnexpectedMessage.into()),
        }
        Ok(())
    }

    fn change_seats(&mut self, seats: &[Seat]) -> Result<(), ProtocolError> {
        if let Some(timeline) = self.timeline() {
            check_seats(seats, timeline.world())?;
        }
        match &mut self.mode {
            GuestMode::Joining => {}
            GuestMode::Frames(client) => client.change_seats(seats),
            GuestMode::Snapshots(client) => client.change_seats(seats),
        }
        Ok(())
    }
}

fn check_seats(seats: &[Seat], world: &World) -> Result<(), ProtocolError> {
    if seats.len() > MAX_LOCAL_PLAYERS
        || seats.iter().any(|seat| seat.index() >= world.seats().len())
    {
        return Err(ProtocolError::NoSuchSeat);
    }
    Ok(())
}
