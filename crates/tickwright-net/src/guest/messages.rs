//! What a guest makes of its host's messages.

use super::downloads::check_consent;
use super::snapshot_client::SnapshotClient;
use super::{Guest, GuestMode, HOST_STOPPED};
use crate::carryover::ConfirmedState;
use crate::frame_log::FrameLog;
use crate::role::Context;
use crate::succession::{Position, Term};
use crate::text::{clean_line, clean_name, clean_occupant};
use crate::wire::{LastSnapshot, ToGuest, decode_head, decode_refusal};
use crate::{Error, Notice, ProtocolError};
use std::sync::Arc;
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
            ToGuest::Lobby(lobby) => self.lobby = lobby,
            ToGuest::Seated(seat) => self.change_seat(seat)?,
            ToGuest::AwaitingAdmission => {
                self.was_asked_to_wait = true;
                context.inform("Waiting for the host to let you in");
            }
            ToGuest::MatchInfo(info) => {
                let info = Arc::new(info.cleaned(self.roster.len()));
                context.observer.described(&info);
                self.match_info = Some(info);
            }
            ToGuest::Chat { name, text } => {
                let chat = Notice::Chat { name: clean_name(&name), text: clean_line(&text) };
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
            ToGuest::End(tick) => self.end = Some(tick),
            ToGuest::Rendezvous(rendezvous) => {
                self.provisions.rendezvous = Some(Arc::new(rendezvous));
            }
            ToGuest::Plan(plan) => self.provisions.plan = Some(plan),
            // The successor knows nothing of a guest that has yet to load the world.
            ToGuest::Handover(_) if self.is_joining() => {}
            ToGuest::Handover(handover) => self.provisions.handover = Some(handover),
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
            ToGuest::Welcome { seat, mode, term, digest, content, world } => {
                let content = self.program.open(&content)?;
                let world = self.program.decode(&content, &world)?;
                check_seat(seat, &world)?;
                if let GuestMode::Frames(client) = &self.mode
                    && client.has_begun
                {
                    let has_diverged =
                        term != self.provisions.term || world.tick() < client.confirmed;
                    context.observer.rejoined(&world, has_diverged)?;
                }
                let log = FrameLog::starting_at(Position { tick: world.tick(), digest });
                self.note_welcome(context, term);
                self.follow_frames(context.now, ConfirmedState { world, log }, seat, mode);
            }
            ToGuest::Resumed { seat, term, position } => {
                let GuestMode::Frames(client) = &self.mode else {
                    return Err(ProtocolError::UnexpectedMessage.into());
                };
                if self.position() != Some(position) {
                    return Err(ProtocolError::UnexpectedMessage.into());
                }
                let confirmed = client.confirmed_state();
                let mode = client.mode;
                check_seat(seat, &confirmed.world)?;
                self.note_welcome(context, term);
                self.follow_frames(context.now, confirmed, seat, mode);
            }
            ToGuest::Admitted { seat, seats, tick, term, content } => {
                let content = self.program.open(&content)?;
                let world = self.program.empty(&content, seats.min(self.program.info().max_seats));
                check_seat(seat, &world)?;
                let program = self.program.clone();
                let options = &self.options;
                let client = SnapshotClient::new(context.now, program, world, tick, seat, options);
                self.note_welcome(context, term);
                self.follow_snapshots(client);
            }
            // These are for a snapshot client, and change nothing before it is one.
            ToGuest::LargeRows { .. } => {}
            ToGuest::Reloaded(content) => {
                self.program.open(&content)?;
            }
            _ => return Err(ProtocolError::UnexpectedMessage.into()),
        }
        Ok(())
    }

    fn note_welcome(&mut self, context: &mut Context, term: Term) {
        if !self.is_joining() {
            let is_same_host = term == self.provisions.term;
            context.inform(if is_same_host {
                "Back in the match"
            } else {
                "The match has a new host"
            });
        }
        self.provisions.term = term;
        self.is_welcome = true;
    }

    /// Takes in a message that makes sense in only one of a guest's modes.
    fn receive_for_mode(&mut self, context: &mut Context, message: ToGuest) -> Result<(), Error> {
        match (&mut self.mode, message) {
            (GuestMode::Frames(client), ToGuest::Frames(batch)) => client.frames.add(batch)?,
            (GuestMode::Frames(client), ToGuest::Resync(resync)) => {
                client.receive_resync(context, resync)?;
            }

            (GuestMode::Snapshots(client), ToGuest::LargeRows { tick, rows }) => {
                client.receive_large_rows(tick, &rows)?;
            }
            (GuestMode::Snapshots(_), ToGuest::WorldToHost { content, world }) => {
                let content = self.program.open(&content)?;
                self.provisions.world = Some(self.program.decode(&content, &world)?);
            }
            (GuestMode::Snapshots(client), ToGuest::Reloaded(content)) => {
                client.reload(&self.program.open(&content)?);
            }
            (GuestMode::Snapshots(client), ToGuest::LastSnapshot(last_snapshot)) => {
                let LastSnapshot { tick, outcome, snapshot, results } = last_snapshot;
                let last = self.options.last_tick.unwrap_or(tick);
                if let Some(packed) = results
                    && tick <= last
                {
                    let results = unpack(&packed).map_err(ProtocolError::malformed)?;
                    self.results = Some(Arc::new(results));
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

    fn change_seat(&mut self, seat: Seat) -> Result<(), ProtocolError> {
        match &mut self.mode {
            GuestMode::Joining => {}
            GuestMode::Frames(client) => {
                check_seat(Some(seat), client.timeline.world())?;
                client.change_seat(seat, self.options.pilot);
            }
            GuestMode::Snapshots(client) => {
                check_seat(Some(seat), client.timeline.world())?;
                client.change_seat(seat, self.options.pilot);
            }
        }
        Ok(())
    }
}

fn check_seat(seat: Option<Seat>, world: &World) -> Result<(), ProtocolError> {
    match seat {
        Some(seat) if seat.index() >= world.seats().len() => Err(ProtocolError::NoSuchSeat),
        _ => Ok(()),
    }
}
