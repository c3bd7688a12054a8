//! The life of a room: opened or resumed, saved as it goes, and ended in one way.

use super::Server;
use crate::clerk::{Chore, Start};
use crate::metrics::Ending;
use crate::room::{Mail, Room, RoomId, Standing};
use crate::saves::{Fate, Job, SavedRoom, SharedCheckpoint};
use crate::{Finished, Resumed, lock};
use std::collections::BTreeSet;
use std::time::Duration;
use tickwright_net::parts::{PeerId, Secret};
use tickwright_net::{Phase, PlayerId, Request, Wishes};

/// How long the seats of a loaded match are kept for their players, from the server's start.
const LOADED_SEATS: Duration = Duration::from_secs(10 * 60);

/// A room as it is known here.
pub(super) struct Entry {
    pub room: SavedRoom,
    pub source: Source,
    pub checkpoint: SharedCheckpoint,
    pub guests: BTreeSet<PeerId>,
    pub standing: Standing,
    /// When it was opened, or last became empty.
    pub since: Duration,
    /// When it was opened or last saved.
    pub saved_at: Duration,
    /// When a resumed match goes on without the players who have not come back.
    pub starts_at: Option<Duration>,
    /// Once it has been told to end, its name and its place are free.
    pub stop: Option<Stop>,
    /// Whether the fate of its files has been decided.
    pub is_settled: bool,
    /// The room that resumes this one, as soon as this one is saved.
    successor: Option<RoomId>,
}

/// Where a room's match has come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    New,
    /// The save that the server was started with.
    Loaded,
    Resumed,
}

/// Why a room is told to end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    /// Nobody is in it, or its lobby has had its time.
    Idle,
    /// The server is stopping.
    Drained,
    /// The operator wants it gone.
    Closed,
}

impl Entry {
    /// Whether guests can find it.
    pub fn is_open(&self) -> bool {
        self.stop.is_none() && self.standing.phase < Phase::Closing
    }

    /// The room with the players that it has by now.
    pub fn current(&self) -> SavedRoom {
        let mut room = self.room.clone();
        room.catch_up(&lock(&self.checkpoint));
        room
    }

    pub fn has_seat_for(&self, player: PlayerId) -> bool {
        self.current().players.contains(&player)
    }

    /// Whether it has anything that is not on disk, or could not be made again.
    pub fn is_worth_saving(&self) -> bool {
        let is_drained_lobby = self.source == Source::New && self.stop == Some(Stop::Drained);
        lock(&self.checkpoint).has_played || is_drained_lobby
    }

    /// Of a room that ends with no result.
    fn fate(&self, has_failed: bool) -> Fate {
        let is_worth_saving = self.is_worth_saving();
        match self.stop {
            _ if !is_worth_saving && self.source != Source::Resumed => Fate::Deleted,
            _ if !is_worth_saving && has_failed => Fate::Unusable,
            // Resumed, it would fail again, or be past its last tick.
            _ if has_failed => Fate::Kept,
            None | Some(Stop::Closed) => Fate::Kept,
            Some(Stop::Idle | Stop::Drained) => Fate::Waits,
        }
    }
}

impl Server {
    pub(super) fn open_new(
        &mut self,
        name: String,
        wishes: Option<Wishes>,
        secret: Option<Secret>,
    ) -> Result<RoomId, String> {
        let listed = wishes.clone().unwrap_or_else(|| self.config.offer.usual.clone());
        let id = self.add_room(SavedRoom::new(name, listed, secret), Source::New)?;
        self.start_match(id, Start::New(wishes));
        Ok(id)
    }

    pub(super) fn open_loaded(
        &mut self,
        name: String,
        mut save: Resumed,
    ) -> Result<RoomId, String> {
        // Its lobby is made anew for each who finds it empty, and would keep the seats for ever.
        if let Some(info) = &mut save.info
            && self.now > LOADED_SEATS
        {
            for seat in &mut info.seats {
                seat.owner = None;
            }
        }
        let mut room = SavedRoom::new(name, save.wishes.clone(), self.secret);
        room.origin = Some(save.world.hash());
        let id = self.add_room(room, Source::Loaded)?;
        self.start_match(id, Start::Saved(Box::new(save)));
        Ok(id)
    }

    pub(super) fn resume(&mut self, room: SavedRoom) -> Result<RoomId, String> {
        let stem = room.stem.clone();
        let id = self.add_room(room, Source::Resumed)?;
        self.saved.remove(&stem);
        let is_earlier = |(other, it): &(&RoomId, &mut Entry)| {
            **other != id && it.room.stem == stem && !it.is_settled && it.successor.is_none()
        };
        match self.rooms.iter_mut().find(is_earlier) {
            Some((_, earlier)) => earlier.successor = Some(id),
            None => self.saver.give(Job::Resume(id, stem)),
        }
        Ok(id)
    }

    /// Leaves a saved room's save, and frees its name.
    pub(super) fn retire(&mut self, stem: String) {
        self.saved.remove(&stem);
        for entry in self.rooms.values_mut().filter(|it| it.room.stem == stem) {
            entry.stop = Some(Stop::Closed);
        }
        self.saver.give(Job::Retire(stem));
    }

    fn add_room(&mut self, room: SavedRoom, source: Source) -> Result<RoomId, String> {
        self.make_space()?;
        self.opened += 1;
        let id = RoomId(self.opened);
        let state = if source == Source::New { "open" } else { "resumed" };
        let lock = if room.secret.is_some() { ", and locked" } else { "" };
        self.log().limited(Ok(format!("room {} is {state}{lock}", room.name)));
        self.pool.reserve(id);
        let entry = Entry {
            starts_at: room.has_begun.then_some(self.now + self.config.patience.returning),
            room,
            source,
            checkpoint: SharedCheckpoint::default(),
            guests: BTreeSet::new(),
            standing: Standing::default(),
            since: self.now,
            saved_at: self.now,
            stop: None,
            is_settled: false,
            successor: None,
        };
        self.rooms.insert(id, entry);
        Ok(id)
    }

    /// With as many rooms as it takes, it stops the one that has been empty longest.
    fn make_space(&mut self) -> Result<(), String> {
        if self.draining.is_some() {
            return Err("it is shutting down, and opens no more rooms".into());
        }
        let most = self.config.rooms;
        let full = || format!("it has {most} rooms, which is all that it takes");
        // Those that are stopping count too, or guests that come and go could pile up work.
        if self.rooms.len() >= most.saturating_mul(2) {
            return Err(full());
        }
        let live = self.rooms.iter().filter(|(_, it)| it.stop.is_none());
        if live.clone().count() >= most {
            let empty = live.filter(|(_, it)| it.guests.is_empty());
            let (&id, _) = empty.min_by_key(|(_, it)| it.since).ok_or_else(full)?;
            self.stop(id, Stop::Idle);
        }
        Ok(())
    }

    pub(super) fn start_match(&self, id: RoomId, start: Start) {
        if let Some(entry) = self.rooms.get(&id) {
            let name = entry.room.name.clone();
            self.clerk.give(Chore::Open { id, name, start, checkpoint: entry.checkpoint.clone() });
        }
    }

    pub(super) fn stop(&mut self, id: RoomId, why: Stop) {
        let Some(entry) = self.rooms.get_mut(&id).filter(|it| it.stop.is_none()) else { return };
        entry.stop = Some(why);
        self.mail.push((id, Mail::Request(Request::Leave)));
        // From this moment, so that its name is never without its lock.
        if !entry.is_settled && entry.fate(false) == Fate::Waits {
            self.saved.insert(entry.room.stem.clone(), entry.current());
        }
    }

    pub(super) fn note_standing(&mut self, id: RoomId, standing: Standing) {
        let Some(entry) = self.rooms.get_mut(&id) else { return };
        let has_newcomer = standing.players > entry.standing.players;
        entry.standing = standing;
        if entry.source == Source::Loaded && lock(&entry.checkpoint).has_played {
            self.config.load = None;
        }
        if let Some(starts_at) = entry.starts_at
            && standing.phase == Phase::Lobby
            && has_newcomer
        {
            let seconds = starts_at.saturating_sub(self.now).as_secs_f64().ceil();
            let news = format!("This match goes on when all are back, or in {seconds} seconds");
            self.mail.push((id, Mail::Request(Request::Chat(news))));
        }
        // Its guests may take a while to leave, but its world will not change any more.
        if standing.phase >= Phase::Closing {
            self.settle(id, false);
        }
    }

    pub(super) fn note_result(&mut self, id: RoomId, finished: Box<Finished>) {
        let Some(entry) = self.rooms.get_mut(&id).filter(|it| !it.is_settled) else { return };
        entry.is_settled = true;
        self.saved.remove(&entry.room.stem);
        let checkpoint = entry.checkpoint.clone();
        self.clerk.give(Chore::Record { finished, room: entry.current(), checkpoint });
        if let Some(successor) = entry.successor {
            self.pool.install(successor, Err("its match is over".into()));
        }
    }

    /// Every room that ends with no result passes through here, once, before all else.
    pub(super) fn settle(&mut self, id: RoomId, has_failed: bool) {
        let Some(entry) = self.rooms.get_mut(&id).filter(|it| !it.is_settled) else { return };
        entry.is_settled = true;
        let fate = entry.fate(has_failed);
        if !entry.is_worth_saving() {
            lock(&entry.checkpoint).world = None;
        }
        if fate != Fate::Deleted {
            self.saver.give(Job::End(entry.current(), entry.checkpoint.clone(), fate));
        }
        if let Some(successor) = entry.successor {
            self.saver.give(Job::Resume(successor, entry.room.stem.clone()));
        }
    }

    /// `room` is `None` if it never opened, or hangs.
    pub(super) fn remove_room(
        &mut self,
        id: RoomId,
        room: Option<Box<Room>>,
        failure: Option<String>,
    ) {
        self.settle(id, failure.is_some());
        let Some(entry) = self.rooms.remove(&id) else { return };
        let name = &entry.room.name;
        let ending = match (&failure, &room) {
            (Some(_), _) => Ending::Failed,
            (None, Some(room)) if room.is_decided() => Ending::Finished,
            _ => Ending::Stopped,
        };
        lock(&self.pool.commons.metrics).endings[ending as usize] += 1;
        let mut why = String::from("the match is over");
        if let Some(failure) = &failure {
            why = format!("the room has ended, since {failure}");
            let line = Err(format!("room {name} has failed: {failure}"));
            // Guests can ask for a room that does not open as often as they like, and lose nothing.
            if entry.is_worth_saving() {
                self.log().always(line);
            } else {
                self.log().limited(line);
            }
        } else {
            self.log().limited(Ok(format!("room {name} is closed")));
        }
        // A room that ends in good order has closed its own.
        self.send();
        for peer in entry.guests {
            if let Some(guest) = self.guests.get_mut(&peer) {
                guest.room = None;
                self.door.refuse(self.now, peer, why.clone(), &mut self.outbox);
            }
        }
        if let Some(room) = room {
            self.clerk.give(Chore::Close { room, has_failed: failure.is_some() });
        }
    }

    /// The saver's word may be older than a guest's who has resumed the room.
    pub(super) fn note_waiting(&mut self, room: SavedRoom) {
        if !self.rooms.values().any(|it| it.room.stem == room.stem && it.is_open()) {
            self.saved.insert(room.stem.clone(), room);
        }
    }
}
