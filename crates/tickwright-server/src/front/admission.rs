//! Guests coming and going, and the rooms that they open.

use super::directory::{Directory, Found};
use super::{Guest, Server};
use crate::room::{Mail, RoomId};
use crate::saves::SavedRoom;
use tickwright_net::parts::{
    Bytes, Caller, Credentials, Incoming, Lock, PeerId, Secret, clean_name,
};
use tickwright_net::{
    Errand, ListedRoom, Listing, Phase, PlayerId, Session, USUAL_ROOM, Wishes, room_name,
};

/// The most rooms in a listing.
const LISTED: usize = 200;

/// Refuses what is not on offer, so that a guest can never name a file.
fn check(wishes: &Wishes, offer: &Listing, variants: &[&str]) -> Result<(), String> {
    let faults = [
        ("map", wishes.map.iter().all(|map| offer.maps.contains(map))),
        ("variant", wishes.variant.iter().all(|variant| variants.contains(&&**variant))),
        (
            "mod",
            wishes.mods.len() <= offer.usual.mods.len()
                && wishes.mods.iter().all(|it| offer.usual.mods.contains(it)),
        ),
        (
            "number of seats",
            (1..=offer.most_seats).contains(&wishes.seats) && wishes.bots < wishes.seats,
        ),
    ];
    faults
        .iter()
        .find(|(_, is_offered)| !is_offered)
        .map_or(Ok(()), |(what, _)| Err(format!("it does not offer that {what}")))
}

fn name_taken(name: &str) -> String {
    format!("there is a room called {name} already")
}

impl Server {
    pub(super) fn meet(&mut self, peer: PeerId, credentials: Credentials) {
        let address = credentials.address;
        self.log().limited(Ok(format!("{address} connected")));
        self.guests.insert(peer, Guest { address, name: String::new(), player: None, room: None });
        match self.bans.has(address.ip()) {
            true => self.refuse(peer, "your address is banned".into()),
            false => self.door.arrive(self.now, peer, credentials),
        }
    }

    pub(super) fn greet(&mut self, peer: PeerId, message: Bytes) -> Result<(), String> {
        let has_load = self.config.load.is_some();
        let directory = Directory { rooms: &self.rooms, saved: &self.saved, has_load };
        let heard = self.door.hear(self.now, (peer, &message), &mut self.outbox, |hello| {
            let name = hello.errand.room().map(room_name).transpose()?;
            if let Some(secret) = self.secret {
                return Ok(Lock::Closed(secret));
            }
            let Some(name) = name else { return Ok(Lock::Open) };
            match (directory.find(&name, hello.player), &hello.errand) {
                (Some(found), Errand::Create(..)) if !found.may_be_given_up_by(hello.player) => {
                    Err(name_taken(&name))
                }
                (Some(found), Errand::Join(_) | Errand::Open(_)) => {
                    Ok(found.room().and_then(|room| room.secret).map_or(Lock::Open, Lock::Closed))
                }
                // Nobody may lock the others out of the room that they get by naming none.
                _ if name == USUAL_ROOM => Ok(Lock::Open),
                // The name may be a slip, and the password that of another room.
                (None, Errand::Join(_)) if hello.has_password => Err(format!(
                    "there is no room called {name}; to open it with that password, add --open"
                )),
                _ => Ok(Lock::Unset),
            }
        });
        let Some(Caller { hello, secret, credentials }) = heard? else { return Ok(()) };
        let Some(name) = hello.errand.room().map(room_name).transpose()? else {
            let listing = self.listing(hello.player);
            self.door.list(self.now, peer, listing, &mut self.outbox);
            return Ok(());
        };
        let id = match hello.errand {
            Errand::Create(_, wishes) => self.create(name, wishes, secret, hello.player)?,
            _ => self.enter(name, secret, hello.player)?,
        };
        self.door.forget(peer);
        let (Some(guest), Some(room)) = (self.guests.get_mut(&peer), self.rooms.get_mut(&id))
        else {
            return Ok(());
        };
        guest.name = clean_name(&hello.name);
        guest.room = Some(id);
        guest.player = Some(hello.player);
        room.guests.insert(peer);
        let line = format!("{} enters room {} as {}", guest.address, room.room.name, guest.name);
        self.log().limited(Ok(line));
        let arrival = [Incoming::Connected(credentials), Incoming::Message(message)];
        self.mail.extend(arrival.map(|incoming| (id, Mail::From(self.now, peer, incoming))));
        Ok(())
    }

    /// The room for a guest who has got past its lock, or the server's.
    fn enter(
        &mut self,
        name: String,
        secret: Option<Secret>,
        player: PlayerId,
    ) -> Result<RoomId, String> {
        let Some(found) = self.directory().find(&name, player) else {
            return self.open_new(name, None, secret);
        };
        // It was locked before the server had this password, which must not open it to more people.
        let own_secret = found.room().and_then(|room| room.secret);
        if own_secret.is_some_and(|own| !secret.is_some_and(|given| given.is(&own)))
            && !found.has_seat_for(player)
        {
            return Err(format!("room {name} is locked, and takes only its own players"));
        }
        match found {
            Found::Running(id, _) => Ok(id),
            // A stranger could start it, and bots would play it to its end.
            Found::Saved(room)
                if room.has_begun && !room.players.is_empty() && !found.has_seat_for(player) =>
            {
                Err(format!("room {name} is saved, and waits for one of its players"))
            }
            Found::Saved(room) => self.resume(room.clone()),
            Found::Loaded => {
                let save = self.config.load.clone().expect("the directory has found it");
                self.open_loaded(name, save)
            }
        }
    }

    fn create(
        &mut self,
        name: String,
        wishes: Wishes,
        secret: Option<Secret>,
        player: PlayerId,
    ) -> Result<RoomId, String> {
        let given_up = match self.directory().find(&name, player) {
            None => None,
            Some(found) if found.may_be_given_up_by(player) => {
                found.room().map(|it| it.stem.clone())
            }
            Some(_) => return Err(name_taken(&name)),
        };
        check(&wishes, &self.config.offer, self.config.program.info().variants)?;
        Session::check_mode(&*self.config.program, wishes.mode, true)
            .map_err(|why| why.to_string())?;
        let id = self.open_new(name, Some(wishes), secret)?;
        if let Some(stem) = given_up {
            self.retire(stem);
        }
        Ok(id)
    }

    /// The rooms that run, and the saved ones that `player` can resume.
    fn listing(&self, player: PlayerId) -> Listing {
        let listed = |room: &SavedRoom, players, is_playing| {
            let mut listed = ListedRoom::default();
            listed.name = room.name.clone();
            listed.wishes = room.wishes.clone();
            listed.players = players;
            listed.playing = is_playing;
            listed.locked = room.secret.is_some();
            listed
        };
        let mut rooms = Vec::new();
        for room in self.saved.values().filter(|room| room.players.contains(&player)) {
            if let Some(Found::Saved(found)) = self.directory().find(&room.name, player)
                && found.stem == room.stem
            {
                rooms.push(listed(room, 0, room.has_begun));
            }
        }
        for entry in self.rooms.values().filter(|it| it.is_open()) {
            let is_playing = entry.standing.phase >= Phase::Playing;
            rooms.push(listed(&entry.room, entry.standing.players, is_playing));
        }
        rooms.sort_by_key(|room| room.playing);
        rooms.truncate(LISTED);
        let mut listing = self.config.offer.clone();
        listing.rooms = rooms;
        listing.locked = self.secret.is_some();
        listing
    }

    /// Tells a guest why, and takes it out of any room.
    pub(super) fn refuse(&mut self, peer: PeerId, why: String) {
        if let Some(guest) = self.guests.get(&peer) {
            self.log().limited(Err(format!("{} is told: {why}", guest.address)));
            self.leave_room(peer, "was sent away");
            self.door.refuse(self.now, peer, why, &mut self.outbox);
        }
    }

    /// Forgets a connection that has ended.
    pub(super) fn part(&mut self, peer: PeerId, what_it_did: &str) {
        self.leave_room(peer, what_it_did);
        self.door.forget(peer);
        if let Some(guest) = self.guests.remove(&peer) {
            self.log().limited(Ok(format!("{} disconnected: it {what_it_did}", guest.address)));
        }
    }

    fn leave_room(&mut self, peer: PeerId, what_it_did: &str) {
        let id = self.guests.get_mut(&peer).and_then(|guest| guest.room.take());
        let Some((id, room)) = id.and_then(|id| Some((id, self.rooms.get_mut(&id)?))) else {
            return;
        };
        room.guests.remove(&peer);
        self.mail.push((id, Mail::From(self.now, peer, Incoming::Lost(what_it_did.into()))));
        if room.guests.is_empty() {
            room.since = self.now;
        }
    }
}
