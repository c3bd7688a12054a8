//! Guests coming and going, and the rooms that they ask for.

use super::directory::{Directory, FoundRoom};
use super::{Guest, Server};
use crate::metadata::RoomMetadata;
use crate::room::RoomId;
use tickwright_net::parts::{
    Access, Bytes, Credentials, Incoming, PeerId, Secret, VerifiedGuest, clean_name,
};
use tickwright_net::{
    DEFAULT_ROOM, Disconnect, ListedRoom, Listing, Phase, PlayerId, Refusal, RoomOptions,
    RoomRequest, check_mode, room_name,
};

const MAX_LISTED_ROOMS: usize = 200;

impl Server {
    pub(super) fn add_guest(&mut self, peer: PeerId, credentials: Credentials) {
        let address = credentials.address;
        self.guest_log().info(format!("{address} connected"));
        self.guests.insert(peer, Guest { address, name: String::new(), player: None, room: None });

        if self.bans.contains(address.ip()) {
            self.refuse(peer, &Refusal::AddressBanned);
        } else {
            self.handshake.begin(self.now, peer, credentials);
        }
    }

    /// Takes a message from a guest who is in no room yet. If that completes its handshake, the
    /// guest enters a room, or gets the list of rooms.
    pub(super) fn continue_handshake(
        &mut self,
        peer: PeerId,
        message: Bytes,
    ) -> Result<(), Refusal> {
        let Some(verified) = self.authenticate(peer, &message)? else { return Ok(()) };
        let VerifiedGuest { hello, secret, credentials } = verified;

        let Some(name) = requested_room(&hello.room_request)? else {
            let listing = self.listing_for(hello.player);
            self.handshake.send_listing(self.now, peer, listing, &mut self.outbox);
            return Ok(());
        };
        if hello.resume.is_some() && self.directory().find(&name, hello.player).is_none() {
            return Err(Refusal::OtherMatch);
        }
        let id = match hello.room_request {
            RoomRequest::Create(_, room_options) => {
                self.create_room(name, room_options, secret, hello.player)?
            }
            _ => self.find_or_open_room(name, secret, hello.player)?,
        };
        self.handshake.forget(peer);

        let Some(guest) = self.guests.get_mut(&peer) else { return Ok(()) };
        let Some(entry) = self.rooms.get_mut(&id) else { return Ok(()) };
        guest.name = clean_name(&hello.name);
        guest.room = Some(id);
        guest.player = Some(hello.player);
        entry.guests.insert(peer);
        let line =
            format!("{} enters room {} as {}", guest.address, entry.metadata.name, guest.name);
        self.guest_log().info(line);

        // The room's session sees the guest connect and say hello, as any host's would.
        self.forward_to_room(id, peer, Incoming::Connected(credentials));
        self.forward_to_room(id, peer, Incoming::Message(message));
        Ok(())
    }

    /// `None` if the handshake needs more messages.
    fn authenticate(
        &mut self,
        peer: PeerId,
        message: &[u8],
    ) -> Result<Option<VerifiedGuest>, Refusal> {
        let directory = Directory::new(&self.rooms, &self.saved_rooms, &self.config);
        self.handshake.receive(self.now, peer, message, &mut self.outbox, |hello| {
            let request = AccessQuery {
                room_request: &hello.room_request,
                player: hello.player,
                has_password: hello.has_password,
            };
            request.access(&directory, self.secret)
        })
    }

    /// The room for a guest who has got past its password, or the server's.
    fn find_or_open_room(
        &mut self,
        name: String,
        secret: Option<Secret>,
        player: PlayerId,
    ) -> Result<RoomId, Refusal> {
        let Some(found) = self.directory().find(&name, player) else {
            return self.open_new_room(name, None, secret);
        };

        // If it was locked before the server had this password, that must not open it to more people.
        if let Some(room_secret) = found.metadata().and_then(|metadata| metadata.secret) {
            let knows_room_password = secret.is_some_and(|given| given.matches(&room_secret));
            if !knows_room_password && !found.has_seat_for(player) {
                return Err(Refusal::RoomLocked { name });
            }
        }

        match found {
            FoundRoom::Running(id, _) => Ok(id),
            FoundRoom::Saved(metadata) => {
                // A stranger could start it, and bots would play it to its end.
                let is_reserved = metadata.has_begun && !metadata.players.is_empty();
                if is_reserved && !found.has_seat_for(player) {
                    return Err(Refusal::RoomSaved { name });
                }
                self.resume_room(metadata.clone())
            }
            FoundRoom::SaveToLoad => {
                let save = self.config.load.clone().expect("the directory has found it");
                self.open_loaded_room(name, save)
            }
        }
    }

    /// Opens a room with the options that a guest has chosen.
    fn create_room(
        &mut self,
        name: String,
        mut room_options: RoomOptions,
        secret: Option<Secret>,
        player: PlayerId,
    ) -> Result<RoomId, Refusal> {
        let replaced_stem = match self.directory().find(&name, player) {
            None => None,
            Some(found) if found.may_be_replaced_by(player) => {
                found.metadata().map(|metadata| metadata.stem.clone())
            }
            Some(_) => return Err(Refusal::RoomExists { name }),
        };

        let program = &*self.config.program;
        check_offered(&room_options, &self.config.offer, program.info().variants)?;
        let mut chosen = self.config.offer.defaults.options.clone();
        chosen.append(&mut room_options.options);
        room_options.options = program
            .info()
            .complete_options(&chosen)
            .map_err(|_| Refusal::NotOffered { option: "option".into() })?;
        check_mode(program, room_options.mode, true)
            .map_err(|error| Refusal::UnusableMode { detail: error.to_string() })?;

        let id = self.open_new_room(name, Some(room_options), secret)?;
        if let Some(stem) = replaced_stem {
            self.expire_saved_room(stem);
        }
        Ok(id)
    }

    /// The rooms that run, and the saved ones that `player` can resume. Lobbies come first.
    fn listing_for(&self, player: PlayerId) -> Listing {
        let mut rooms = Vec::new();
        for metadata in self.saved_rooms.values() {
            if metadata.players.contains(&player)
                && let Some(FoundRoom::Saved(found)) = self.directory().find(&metadata.name, player)
                && found.stem == metadata.stem
            {
                let mut room = listed_room(metadata);
                room.playing = metadata.has_begun;
                rooms.push(room);
            }
        }
        for entry in self.rooms.values().filter(|entry| entry.is_open()) {
            let mut room = listed_room(&entry.metadata);
            room.players = entry.status.players;
            room.playing = entry.status.phase >= Phase::Playing;
            rooms.push(room);
        }
        rooms.sort_by_key(|room| room.playing);
        rooms.truncate(MAX_LISTED_ROOMS);

        let mut listing = self.config.offer.clone();
        listing.rooms = rooms;
        listing.locked = self.secret.is_some();
        listing
    }

    /// Tells a guest why it is sent away, and takes it out of any room.
    pub(super) fn refuse(&mut self, peer: PeerId, refusal: &Refusal) {
        let Some(guest) = self.guests.get(&peer) else { return };
        self.guest_log().warn(format!("{} is told: {refusal}", guest.address));
        self.leave_room(peer, &Disconnect::SentAway);
        self.handshake.refuse(self.now, peer, refusal, &mut self.outbox);
    }

    /// Forgets a connection that has ended.
    pub(super) fn remove_guest(&mut self, peer: PeerId, reason: &Disconnect) {
        self.leave_room(peer, reason);
        self.handshake.forget(peer);
        if let Some(guest) = self.guests.remove(&peer) {
            self.guest_log().info(format!("{} disconnected: it {reason}", guest.address));
        }
    }

    fn leave_room(&mut self, peer: PeerId, reason: &Disconnect) {
        let Some(guest) = self.guests.get_mut(&peer) else { return };
        let Some(id) = guest.room.take() else { return };
        let Some(entry) = self.rooms.get_mut(&id) else { return };

        entry.guests.remove(&peer);
        if entry.guests.is_empty() {
            entry.idle_since = self.now;
        }
        self.forward_to_room(id, peer, Incoming::Lost(reason.clone()));
    }
}

/// The parts of a hello that decide which password a guest needs.
struct AccessQuery<'a> {
    room_request: &'a RoomRequest,
    player: PlayerId,
    has_password: bool,
}

impl AccessQuery<'_> {
    /// What guards the room that it asks for.
    fn access(
        &self,
        directory: &Directory,
        server_secret: Option<Secret>,
    ) -> Result<Access, Refusal> {
        let name = requested_room(self.room_request)?;
        if let Some(secret) = server_secret {
            return Ok(Access::Password(secret));
        }
        let Some(name) = name else { return Ok(Access::Open) };

        match (directory.find(&name, self.player), self.room_request) {
            (Some(found), RoomRequest::Create(..)) if !found.may_be_replaced_by(self.player) => {
                Err(Refusal::RoomExists { name })
            }
            (Some(found), RoomRequest::Join(_) | RoomRequest::Open(_)) => {
                match found.metadata().and_then(|metadata| metadata.secret) {
                    Some(secret) => Ok(Access::Password(secret)),
                    None => Ok(Access::Open),
                }
            }
            // Nobody may lock the others out of the room that they get by naming none.
            _ if name == DEFAULT_ROOM => Ok(Access::Open),
            // The name may be a slip, and the password that of another room.
            (None, RoomRequest::Join(_)) if self.has_password => Err(Refusal::NoSuchRoom { name }),
            _ => Ok(Access::NewRoom),
        }
    }
}

/// The normalised name of the room that a guest asks for, or `None` if it asks for the list.
fn requested_room(room_request: &RoomRequest) -> Result<Option<String>, Refusal> {
    let Some(name) = room_request.room() else { return Ok(None) };
    Ok(Some(room_name(name)?))
}

/// Refuses what is not on offer, so that a guest can never name a file.
fn check_offered(
    room_options: &RoomOptions,
    offer: &Listing,
    variants: &[&str],
) -> Result<(), Refusal> {
    if let Some(map) = &room_options.map
        && !offer.maps.contains(map)
    {
        return Err(Refusal::NotOffered { option: "map".into() });
    }

    if let Some(variant) = &room_options.variant
        && !variants.contains(&variant.as_str())
    {
        return Err(Refusal::NotOffered { option: "variant".into() });
    }

    let offered_mods = &offer.defaults.mods;
    let has_other_mod = room_options.mods.iter().any(|name| !offered_mods.contains(name));
    if room_options.mods.len() > offered_mods.len() || has_other_mod {
        return Err(Refusal::NotOffered { option: "mod".into() });
    }

    if !(1..=offer.max_seats).contains(&room_options.seats)
        || room_options.bots >= room_options.seats
    {
        return Err(Refusal::NotOffered { option: "number of seats".into() });
    }
    Ok(())
}

/// A room's line in the listing, as a lobby with nobody in it.
fn listed_room(metadata: &RoomMetadata) -> ListedRoom {
    let mut room = ListedRoom::default();
    room.name = metadata.name.clone();
    room.options = metadata.room_options.clone();
    room.locked = metadata.secret.is_some();
    room
}
