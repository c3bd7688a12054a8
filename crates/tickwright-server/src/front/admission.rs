//! Guests coming and going, and the rooms that they open.

use super::{Entry, Guest, Server};
use crate::clerk::Chore;
use crate::room::{Mail, RoomId};
use std::collections::BTreeMap;
use tickwright_net::parts::{
    Bytes, Caller, Credentials, Incoming, Lock, PeerId, Secret, clean_name,
};
use tickwright_net::{
    Errand, ListedRoom, Listing, Phase, Request, Session, USUAL_ROOM, Wishes, room_name,
};

/// The most rooms in a listing.
const LISTED: usize = 200;

pub(super) fn find<'a>(
    rooms: &'a BTreeMap<RoomId, Entry>,
    name: &str,
) -> Option<(RoomId, &'a Entry)> {
    rooms.iter().find(|(_, it)| it.name == name && it.is_open()).map(|(id, it)| (*id, it))
}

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

impl Server {
    pub(super) fn meet(&mut self, peer: PeerId, credentials: Credentials) {
        let address = credentials.address;
        self.log().limited(Ok(format!("{address} connected")));
        self.guests.insert(peer, Guest { address, name: String::new(), room: None });
        match self.bans.has(address.ip()) {
            true => self.refuse(peer, "your address is banned".into()),
            false => self.door.arrive(self.now, peer, credentials),
        }
    }

    pub(super) fn greet(&mut self, peer: PeerId, message: Bytes) -> Result<(), String> {
        let heard = self.door.hear(self.now, (peer, &message), &mut self.outbox, |hello| {
            let name = hello.errand.room().map(room_name).transpose()?;
            Ok(
                match (
                    self.secret,
                    name.as_ref().map(|name| (name, find(&self.rooms, name))),
                    &hello.errand,
                ) {
                    (Some(secret), ..) => Lock::Closed(secret),
                    (_, Some((name, Some(_))), Errand::Create(..)) => {
                        return Err(format!("there is a room called {name} already"));
                    }
                    (_, Some((_, Some((_, room)))), _) => room.secret.map_or(Lock::Open, Lock::Closed),
                    // The name may be a slip, and the password that of another room.
                    (_, Some((name, None)), Errand::Join(_))
                        if hello.has_password && name != USUAL_ROOM =>
                    {
                        return Err(format!(
                            "there is no room called {name}; to open it with that password, add --open"
                        ));
                    }
                    // Nobody may lock the others out of the room that they get by naming none.
                    (_, Some((name, _)), _) if name != USUAL_ROOM => Lock::Unset,
                    _ => Lock::Open,
                },
            )
        });
        let Some(Caller { hello, secret, credentials }) = heard? else { return Ok(()) };
        let Some(name) = hello.errand.room().map(room_name).transpose()? else {
            let listing = self.listing();
            self.door.list(self.now, peer, listing, &mut self.outbox);
            return Ok(());
        };
        let id = match (find(&self.rooms, &name), hello.errand) {
            (Some(_), Errand::Create(..)) => {
                return Err(format!("there is a room called {name} already"));
            }
            (Some((id, _)), _) => id,
            (None, Errand::Create(_, wishes)) => self.open(name, Some(wishes), secret)?,
            (None, _) => self.open(name, None, secret)?,
        };
        self.door.forget(peer);
        let (Some(guest), Some(room)) = (self.guests.get_mut(&peer), self.rooms.get_mut(&id))
        else {
            return Ok(());
        };
        (guest.name, guest.room) = (clean_name(&hello.name), Some(id));
        room.guests.insert(peer);
        let line = format!("{} enters room {} as {}", guest.address, room.name, guest.name);
        self.log().limited(Ok(line));
        let arrival = [Incoming::Connected(credentials), Incoming::Message(message)];
        self.mail.extend(arrival.map(|incoming| (id, Mail::From(self.now, peer, incoming))));
        Ok(())
    }

    fn open(
        &mut self,
        name: String,
        wishes: Option<Wishes>,
        secret: Option<Secret>,
    ) -> Result<RoomId, String> {
        if self.draining.is_some() {
            return Err("it is shutting down, and opens no more rooms".into());
        }
        let (offer, most) = (&self.config.offer, self.config.rooms);
        wishes
            .iter()
            .try_for_each(|wishes| check(wishes, offer, self.config.program.info().variants))?;
        if let Some(wishes) = &wishes {
            Session::check_mode(&*self.config.program, wishes.mode, true)
                .map_err(|why| why.to_string())?;
        }
        let (live, full) = (self.rooms.iter().filter(|(_, it)| !it.is_stopping), || {
            format!("it has {most} rooms, which is all that it takes")
        });
        // Those that are stopping count too, or guests that come and go could pile up work.
        if self.rooms.len() >= most.saturating_mul(2) {
            return Err(full());
        } else if live.clone().count() >= most {
            let abandoned =
                live.filter(|(_, it)| it.guests.is_empty()).min_by_key(|(_, it)| it.since);
            self.stop(*abandoned.ok_or_else(full)?.0);
        }
        self.opened += 1;
        let (id, (guests, standing)) = (RoomId(self.opened), Default::default());
        let listed = wishes.clone().unwrap_or_else(|| self.config.offer.usual.clone());
        self.log().limited(Ok(format!("room {name} is open")));
        self.pool.reserve(id);
        self.clerk.give(Chore::Open(id, name.clone(), wishes));
        self.rooms.insert(
            id,
            Entry {
                name,
                wishes: listed,
                secret,
                guests,
                standing,
                since: self.now,
                is_stopping: false,
            },
        );
        Ok(id)
    }

    pub(super) fn stop(&mut self, id: RoomId) {
        if self
            .rooms
            .get_mut(&id)
            .is_some_and(|room| !std::mem::replace(&mut room.is_stopping, true))
        {
            self.mail.push((id, Mail::Request(Request::Leave)));
        }
    }

    fn listing(&self) -> Listing {
        let listed = |entry: &Entry| {
            let mut room = ListedRoom::default();
            (room.name, room.wishes, room.players) =
                (entry.name.clone(), entry.wishes.clone(), entry.standing.players);
            (room.playing, room.locked) =
                (entry.standing.phase >= Phase::Playing, entry.secret.is_some());
            room
        };
        let mut live: Vec<_> = self.rooms.values().filter(|it| it.is_open()).collect();
        live.sort_by_key(|it| it.standing.phase >= Phase::Playing);
        let mut listing = self.config.offer.clone();
        (listing.rooms, listing.locked) =
            (live.into_iter().take(LISTED).map(listed).collect(), self.secret.is_some());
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
