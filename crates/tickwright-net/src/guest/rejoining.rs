//! A guest's side of getting back into a match, under the same host or another.

use super::frame_client::FrameClient;
use super::handshake::GuestHandshake;
use super::snapshot_client::SnapshotClient;
use super::{Guest, GuestMode, JoinOptions};
use crate::carryover::{Carryover, ConfirmedState};
use crate::controls::LocalSeats;
use crate::frame_log::FrameLog;
use crate::peer::Credentials;
use crate::role::{Context, Role};
use crate::succession::{Handover, MigrationPlan, Position, Resume, Term};
use crate::tunnel::Rendezvous;
use crate::wire::{Batch, ConfirmedFrame, decode};
use crate::{Error, ProtocolError, RoomRequest, Status};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Program, Seat, World};

/// What the host has said of its succession.
#[derive(Default)]
pub struct Provisions {
    pub term: Term,
    pub plan: Option<Box<MigrationPlan>>,
    pub rendezvous: Option<Arc<Rendezvous>>,
    /// Its goodbye, until that is taken.
    pub handover: Option<Handover>,
    /// In snapshot mode, the world that it has sent us as its successor.
    pub world: Option<World>,
}

impl Guest {
    /// A host that has stepped down, and has yet to reach its successor.
    pub fn former_host(
        now: Duration,
        program: Arc<dyn Program>,
        options: JoinOptions,
        term: Term,
        status: Status,
        confirmed: ConfirmedState,
        carryover: Carryover,
    ) -> Self {
        let local = LocalSeats::new(options.pilot, &status.seats);
        let mut client =
            FrameClient::new(now, program.clone(), confirmed, term.tag(), local, status.mode);
        client.inherit(carryover);
        client.has_begun = true;
        let mut guest = Self::new(program, options);
        guest.mode = GuestMode::Frames(Box::new(client));
        guest.roster = status.roster;
        guest.match_info = status.match_info;
        guest.provisions.term = term;
        guest.lobby.choices = status.choices.unwrap_or_default();
        guest.provisions.rendezvous = status.rendezvous;
        guest
    }

    /// Whether the host has let us in on the present connection.
    pub fn is_welcome(&self) -> bool {
        self.is_welcome
    }

    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// Whether the host has said where the match ends.
    pub fn knows_end(&self) -> bool {
        self.end().is_some() || self.awaits_next_match
    }

    pub fn is_snapshot_client(&self) -> bool {
        matches!(self.mode, GuestMode::Snapshots(_))
    }

    /// Forgets a connection that has ended. The next one has to show the same key.
    pub fn forget_connection(&mut self) {
        self.options.pin = self.handshake.verified_host.or(self.options.pin);
        if let Some(room) = self.options.room_request.room() {
            self.options.room_request = RoomRequest::Join(room.into());
        }
        self.is_welcome = false;
        self.was_asked_to_wait = false;
        self.may_inspect = false;
        self.downloads = Default::default();
    }

    /// Goes on over a connection to a successor, whose key has been checked.
    pub fn adopt_connection(&mut self, credentials: Credentials) {
        self.handshake = GuestHandshake::with_known_host(credentials);
        self.forget_connection();
        self.provisions.world = None;
    }

    /// What a hello says of our time in the match, if we have had any.
    pub(super) fn resume(&self) -> Option<Resume> {
        let match_id = self.provisions.term.match_id;
        (!self.is_joining()).then(|| Resume { match_id, position: self.position() })
    }

    /// The client of a guest that simulates the match, unless that is out of sync.
    fn client_in_sync(&self) -> Option<&FrameClient> {
        match &self.mode {
            GuestMode::Frames(client) if client.is_in_sync() => Some(client),
            _ => None,
        }
    }

    pub fn position(&self) -> Option<Position> {
        Some(self.client_in_sync()?.log.position())
    }

    pub fn has_frames_to_run(&self) -> bool {
        matches!(&self.mode, GuestMode::Frames(client) if client.has_frames_to_run())
    }

    /// All that we have confirmed past the position of another peer, if that has come our way.
    pub fn frames_after(&self, position: Position) -> Vec<Batch> {
        let Some(client) = self.client_in_sync() else { return Vec::new() };
        if position.tick >= client.confirmed || !client.log.contains(position) {
            return Vec::new();
        }
        let mut due = client.log.window_after(position.tick).flush(0);
        due.stream.append(&mut due.datagrams);
        due.stream
    }

    /// Takes in frames that the host sent to another guest.
    pub fn add_relayed_frames(&mut self, batch: Batch) -> Result<(), ProtocolError> {
        let GuestMode::Frames(client) = &mut self.mode else { return Ok(()) };
        // A bad one is to cost its sender now, and not us when it is run.
        for record in &batch.records {
            decode::<ConfirmedFrame>(&record.bytes)?;
        }
        client.frames.add(batch)
    }

    /// What this peer goes on from, if it becomes the host. The observer has heard of it.
    pub fn confirmed_state(&mut self, context: &mut Context) -> Result<ConfirmedState, Error> {
        if let GuestMode::Frames(client) = &mut self.mode {
            client.begin_once(context)?;
            return Ok(client.confirmed_state());
        }
        let world = self.provisions.world.take().expect("a snapshot client waits for the world");
        context.observer.anchored(&world)?;
        Ok(ConfirmedState { world, log: FrameLog::default() })
    }

    /// `None` if we have never been in the match.
    pub fn carryover(&self) -> Option<Carryover<'_>> {
        let controls = self.mode.local()?.controls();
        let counters = self.status().counters;
        Some(Carryover { timeline: self.timeline()?, controls, counters })
    }

    /// Follows the frames from `confirmed` on, in place of whatever we followed before.
    pub(super) fn follow_frames(
        &mut self,
        now: Duration,
        confirmed: ConfirmedState,
        seats: &[Seat],
        mode: tickwright_sim::Mode,
    ) {
        let program = self.program.clone();
        let local = LocalSeats::new(self.options.pilot, seats);
        let round = self.provisions.term.tag();
        let mut client = FrameClient::new(now, program, confirmed, round, local, mode);
        if let Some(carryover) = self.carryover() {
            client.inherit(carryover);
        }
        client.has_begun = matches!(&self.mode, GuestMode::Frames(old) if old.has_begun);
        self.mode = GuestMode::Frames(Box::new(client));
    }

    pub(super) fn follow_snapshots(&mut self, mut client: SnapshotClient) {
        if let GuestMode::Snapshots(old) = std::mem::replace(&mut self.mode, GuestMode::Joining) {
            client.inherit(*old);
        }
        self.mode = GuestMode::Snapshots(Box::new(client));
    }
}
