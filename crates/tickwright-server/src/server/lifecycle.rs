//! The life of a room: it is opened or resumed, followed as it runs, stopped, and removed.

use super::Server;
use super::entry::{MatchSource, RoomEntry, StopReason};
use crate::checkpoint::SharedCheckpoint;
use crate::hosting::Resumed;
use crate::log::one_line;
use crate::metadata::RoomMetadata;
use crate::metrics::Ending;
use crate::room::{Room, RoomFailure, RoomId, RoomMessage, RoomStatus};
use crate::saver::{Retention, SaveJob};
use crate::tasks::{MatchStart, Task};
use crate::threads::lock;
use std::collections::BTreeSet;
use std::time::Duration;
use tickwright_net::parts::Secret;
use tickwright_net::{Phase, Refusal, Request, RoomOptions};
use tickwright_scores::Finished;
use tracing::warn;

/// How long the seats of a loaded match are kept for their players, from the server's start.
const LOADED_SEATS_TIMEOUT: Duration = Duration::from_secs(10 * 60);

impl Server {
    /// With no `room_options`, the room has the server's own options.
    pub(super) fn open_new_room(
        &mut self,
        name: String,
        room_options: Option<RoomOptions>,
        secret: Option<Secret>,
    ) -> Result<RoomId, Refusal> {
        let listed_room_options =
            room_options.as_ref().unwrap_or(&self.config.offer.defaults).clone();
        let metadata = RoomMetadata::new(name, listed_room_options, secret);
        let id = self.add_room(metadata, MatchSource::New)?;
        self.start_match(id, MatchStart::New(room_options));
        Ok(id)
    }

    /// Opens a room for the save that the server was started with.
    pub(super) fn open_loaded_room(
        &mut self,
        name: String,
        mut save: Resumed,
    ) -> Result<RoomId, Refusal> {
        // Its lobby is made anew for each who finds it empty, and would keep the seats for ever.
        if self.now > LOADED_SEATS_TIMEOUT
            && let Some(info) = &mut save.info
        {
            for seat in &mut info.seats {
                seat.owner = None;
            }
        }

        let mut metadata = RoomMetadata::new(name, save.room_options.clone(), self.secret);
        metadata.origin = Some(save.world.hash());
        let id = self.add_room(metadata, MatchSource::Loaded)?;
        self.start_match(id, MatchStart::Saved(Box::new(save)));
        Ok(id)
    }

    pub(super) fn resume_room(&mut self, metadata: RoomMetadata) -> Result<RoomId, Refusal> {
        let stem = metadata.stem.clone();
        let id = self.add_room(metadata, MatchSource::Resumed)?;
        self.saved_rooms.remove(&stem);

        // If the room is still stopping here, its save is read only once that has been written.
        for (other_id, other) in &mut self.rooms {
            let is_same_room = *other_id != id && other.metadata.stem == stem;
            if is_same_room && !other.is_finalised && other.successor.is_none() {
                other.successor = Some(id);
                return Ok(id);
            }
        }
        self.saver.send(SaveJob::Resume { id, stem });
        Ok(id)
    }

    /// Makes the entry of a room whose match has yet to be made or read.
    fn add_room(&mut self, metadata: RoomMetadata, source: MatchSource) -> Result<RoomId, Refusal> {
        self.make_space()?;
        self.rooms_opened += 1;
        let id = RoomId(self.rooms_opened);

        let state = if source == MatchSource::New { "open" } else { "resumed" };
        let locked = if metadata.secret.is_some() { ", and locked" } else { "" };
        self.guest_log().info(format!("room {} is {state}{locked}", metadata.name));

        let players_deadline = self.now + self.config.timeouts.returning_players;
        let entry = RoomEntry {
            starts_at: metadata.has_begun.then_some(players_deadline),
            metadata,
            source,
            checkpoint: SharedCheckpoint::default(),
            guests: BTreeSet::new(),
            status: RoomStatus::default(),
            idle_since: self.now,
            saved_at: self.now,
            stop_reason: None,
            has_new_choices: false,
            is_finalised: false,
            successor: None,
        };
        self.pool.reserve(id);
        self.rooms.insert(id, entry);
        Ok(id)
    }

    /// If the server has all the rooms that it takes, this stops the one that has been empty longest.
    fn make_space(&mut self) -> Result<(), Refusal> {
        if self.is_draining() {
            return Err(Refusal::ShuttingDown);
        }

        // Those that are stopping count too, or guests that come and go could pile up work.
        let max_rooms = self.config.rooms;
        if self.rooms.len() >= max_rooms.saturating_mul(2) {
            return Err(Refusal::TooManyRooms { limit: max_rooms });
        }

        let live_rooms = self.rooms.iter().filter(|(_, entry)| entry.stop_reason.is_none());
        if live_rooms.clone().count() < max_rooms {
            return Ok(());
        }
        let empty_rooms = live_rooms.filter(|(_, entry)| entry.guests.is_empty());
        let Some((&id, _)) = empty_rooms.min_by_key(|(_, entry)| entry.idle_since) else {
            return Err(Refusal::TooManyRooms { limit: max_rooms });
        };
        self.stop_room(id, StopReason::Idle);
        Ok(())
    }

    pub(super) fn start_match(&self, id: RoomId, start: MatchStart) {
        let Some(entry) = self.rooms.get(&id) else { return };
        let name = entry.metadata.name.clone();
        let checkpoint = entry.checkpoint.clone();
        self.tasks.send(Task::OpenRoom { id, name, start, checkpoint });
    }

    pub(super) fn update_room_status(&mut self, id: RoomId, status: RoomStatus) {
        let Some(entry) = self.rooms.get_mut(&id) else { return };
        let has_new_player = status.players > entry.status.players;
        entry.status = status;

        // The save that the server was started with is played only once.
        if entry.source == MatchSource::Loaded && lock(&entry.checkpoint).has_played {
            self.config.load = None;
        }

        if has_new_player
            && status.phase == Phase::Lobby
            && let Some(starts_at) = entry.starts_at
        {
            let seconds = starts_at.saturating_sub(self.now).as_secs_f64().ceil();
            let text = format!("This match goes on when all are back, or in {seconds} seconds");
            self.room_outbox.push((id, RoomMessage::Request(Request::Chat(text))));
        }

        // Its guests may take a while to leave, but its world will not change any more.
        if status.phase >= Phase::Closing {
            self.finalise_files(id, Ending::Stopped);
        }
    }

    pub(super) fn record_result(&mut self, id: RoomId, finished: Box<Finished>) {
        let Some(entry) = self.rooms.get_mut(&id) else { return };
        if entry.is_finalised {
            return;
        }
        entry.is_finalised = true;

        self.saved_rooms.remove(&entry.metadata.stem);
        self.tasks.send(Task::RecordResult {
            finished,
            metadata: entry.current_metadata(),
            checkpoint: entry.checkpoint.clone(),
        });
        if let Some(successor) = entry.successor {
            self.pool.cancel(successor, RoomFailure::AlreadyFinished);
        }
    }

    /// Each match of a room has files of its own.
    pub(super) fn begin_next_match(&mut self, id: RoomId, checkpoint: SharedCheckpoint) {
        self.finalise_files(id, Ending::Stopped);
        let Some(entry) = self.rooms.get_mut(&id) else { return };
        let RoomMetadata { name, room_options, secret, .. } = entry.metadata.clone();
        entry.metadata = RoomMetadata::new(name, room_options, secret);
        entry.checkpoint = checkpoint;
        entry.source = MatchSource::Rematch;
        entry.idle_since = self.now;
        entry.starts_at = None;
        entry.is_finalised = false;
        entry.successor = None;
    }

    /// Tells a room to end. It is removed once its guests have left.
    pub(super) fn stop_room(&mut self, id: RoomId, reason: StopReason) {
        let Some(entry) = self.rooms.get_mut(&id) else { return };
        if entry.stop_reason.is_some() {
            return;
        }
        entry.stop_reason = Some(reason);
        self.room_outbox.push((id, RoomMessage::Request(Request::Leave)));

        // It counts as saved from this moment, so that its name is never without its password.
        if !entry.is_finalised && entry.retention(Ending::Stopped) == Retention::Resumable {
            self.saved_rooms.insert(entry.metadata.stem.clone(), entry.current_metadata());
        }
    }

    /// Has the saver keep or delete a room's files. Every room that ends with no result passes
    /// through here before it is removed, and only the first call counts.
    pub(super) fn finalise_files(&mut self, id: RoomId, ending: Ending) {
        let Some(entry) = self.rooms.get_mut(&id) else { return };
        if entry.is_finalised {
            return;
        }
        entry.is_finalised = true;

        let retention = entry.retention(ending);
        if !entry.is_worth_saving() {
            lock(&entry.checkpoint).world = None;
        }
        // A room that is to be deleted here was never played, so it has no files.
        if retention != Retention::Delete {
            self.saver.send(SaveJob::End {
                metadata: entry.current_metadata(),
                checkpoint: entry.checkpoint.clone(),
                retention,
            });
        }
        if let Some(successor) = entry.successor {
            self.saver.send(SaveJob::Resume { id: successor, stem: entry.metadata.stem.clone() });
        }
    }

    /// `room` is `None` if it never opened, or hangs.
    pub(super) fn remove_room(
        &mut self,
        id: RoomId,
        room: Option<Box<Room>>,
        failure: Option<RoomFailure>,
    ) {
        let ending = if failure.is_some() {
            Ending::Failed
        } else if room.as_ref().is_some_and(|room| room.has_result()) {
            Ending::Finished
        } else {
            Ending::Stopped
        };
        self.finalise_files(id, ending);
        let Some(entry) = self.rooms.remove(&id) else { return };
        self.pool.context.metrics.count_ended_room(ending);
        self.log_ending(&entry, failure.as_ref());

        // A room that ends in good order has closed its own connections, which this carries out.
        self.send();
        let refusal = match failure {
            Some(failure) => Refusal::RoomFailed { detail: failure.to_string() },
            None => Refusal::MatchOver,
        };
        for peer in entry.guests {
            if let Some(guest) = self.guests.get_mut(&peer) {
                guest.room = None;
                self.handshake.refuse(self.now, peer, &refusal, &mut self.outbox);
            }
        }

        if let Some(room) = room {
            self.tasks.send(Task::CloseRoom { room, ending });
        }
    }

    fn log_ending(&self, entry: &RoomEntry, failure: Option<&RoomFailure>) {
        let name = &entry.metadata.name;
        let Some(failure) = failure else {
            self.guest_log().info(format!("room {name} is closed"));
            return;
        };

        let line = format!("room {name} has failed: {failure}");
        // Guests can ask for a room that does not open as often as they like, and lose nothing.
        if entry.is_worth_saving() {
            warn!("{}", one_line(line));
        } else {
            self.guest_log().warn(line);
        }
    }

    pub(super) fn add_saved_room(&mut self, metadata: RoomMetadata) {
        // A guest may have resumed the room since the saver found it waiting.
        let is_running = self
            .rooms
            .values()
            .any(|entry| entry.metadata.stem == metadata.stem && entry.is_open());
        if !is_running {
            self.saved_rooms.insert(metadata.stem.clone(), metadata);
        }
    }

    /// Frees a saved room's name, and leaves its save as an ordinary one.
    pub(super) fn expire_saved_room(&mut self, stem: String) {
        self.saved_rooms.remove(&stem);
        for entry in self.rooms.values_mut() {
            if entry.metadata.stem == stem {
                entry.stop_reason = Some(StopReason::Closed);
            }
        }
        self.saver.send(SaveJob::Expire { stem });
    }
}
