//! What a guest makes of its host's messages.

use super::downloads::check_consent;
use super::frame_client::FrameClient;
use super::snapshot_client::SnapshotClient;
use super::{Guest, GuestMode, HOST_STOPPED};
use crate::role::Context;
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
            other => self.receive_for_mode(context, other)?,
        }
        Ok(())
    }

    /// Takes in a message that makes sense in only some of a guest's modes.
    fn receive_for_mode(&mut self, context: &mut Context, message: ToGuest) -> Result<(), Error> {
        let is_browsing = self.options.room_request.room().is_none();
        match (&mut self.mode, message) {
            (GuestMode::Joining, ToGuest::OtherMods(hosts_mods)) => {
                check_consent(&self.options, &hosts_mods)?;
                self.say_hello(context, &hosts_mods);
            }
            (GuestMode::Joining | GuestMode::Snapshots(_), ToGuest::Rooms(listing))
                if is_browsing =>
            {
                self.listing = Some(Arc::new(listing));
                self.leave(context);
            }
            (GuestMode::Joining, ToGuest::Welcome { seat, mode, content, world }) => {
                let content = self.program.open(&content)?;
                let world = self.program.decode(&content, &world)?;
                check_seat(seat, &world)?;
                let program = self.program.clone();
                let pilot = self.options.pilot;
                let client = FrameClient::new(context.now, program, world, seat, mode, pilot);
                self.mode = GuestMode::Frames(Box::new(client));
            }
            (GuestMode::Joining, ToGuest::Admitted { seat, seats, tick, content }) => {
                let content = self.program.open(&content)?;
                let world = self.program.empty(&content, seats.min(self.program.info().max_seats));
                check_seat(seat, &world)?;
                let program = self.program.clone();
                let options = &self.options;
                let client = SnapshotClient::new(context.now, program, world, tick, seat, options);
                self.mode = GuestMode::Snapshots(Box::new(client));
            }
            // These are for a snapshot client, and change nothing before it is one.
            (GuestMode::Joining, ToGuest::LargeRows { .. }) => {}
            (GuestMode::Joining, ToGuest::Reloaded(content)) => {
                self.program.open(&content)?;
            }

            (GuestMode::Frames(client), ToGuest::Frames(batch)) => client.frames.add(batch)?,
            (GuestMode::Frames(client), ToGuest::Resync(resync)) => {
                client.receive_resync(context, resync)?;
            }

            (GuestMode::Snapshots(client), ToGuest::LargeRows { tick, rows }) => {
                client.receive_large_rows(tick, &rows)?;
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
