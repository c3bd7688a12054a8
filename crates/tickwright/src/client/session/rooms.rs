//! A dedicated server's rooms.

use super::Session;
use super::setup::{LIST_LIMIT, MatchSetup, SetupLimits, clean_list};
use crate::driver::Driver;
use tickwright_net::parts::clean_line;
use tickwright_net::{ListedRoom, RoomRequest, room_name};
use tickwright_runtime::{Error, JoinConfig};

/// A dedicated server, as it has answered a [`join`](Session::join).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Server {
    /// Its code or its address.
    pub name: String,
    /// Those that have yet to start come first.
    pub rooms: Vec<Room>,
    /// What a new room starts out with. No room has other mods than these.
    pub usual_setup: MatchSetup,
    /// What a new room can have.
    pub limits: SetupLimits,
    /// Whether it has a password, which is then that of every room.
    pub has_password: bool,
    /// A name for a new room, made of the player's own.
    pub suggested_name: String,
}

/// One match on a [`Server`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Room {
    /// What it is joined by.
    pub name: String,
    /// The options of its match.
    pub setup: MatchSetup,
    /// How many seats people have.
    pub players: u16,
    /// Whether its match has begun.
    pub is_playing: bool,
    /// Whether it has a password.
    pub has_password: bool,
}

impl Room {
    fn new(listed: &ListedRoom) -> Self {
        Self {
            name: clean_line(&listed.name),
            setup: MatchSetup::of_room(&listed.options),
            players: listed.players,
            is_playing: listed.playing,
            has_password: listed.locked,
        }
    }
}

/// The rooms of a server. A `password` is empty for none.
impl Session<'_> {
    /// The server that [`Screen::Rooms`](super::Screen::Rooms) is about.
    pub fn server(&self) -> Option<Server> {
        let server = self.memory.navigation.server.as_ref()?;
        let launcher = &self.state.launcher;
        let listing = &server.listing;
        let invite = &server.reached_by.invite;
        Some(self.memory.cached(|| Server {
            name: invite.code.map_or(invite.address.clone(), |code| code.to_string()),
            rooms: listing.rooms.iter().take(LIST_LIMIT).map(Room::new).collect(),
            usual_setup: MatchSetup::of_room(&listing.defaults),
            limits: SetupLimits {
                maps: clean_list(&listing.maps),
                max_seats: listing.max_seats.clamp(1, launcher.program.info().max_seats),
            },
            has_password: listing.locked,
            suggested_name: room_name(&launcher.settings.current.name).unwrap_or_default(),
        }))
    }

    /// Asks that server for its rooms again.
    pub fn refresh_rooms(&mut self) {
        if let Some(server) = &self.memory.navigation.server {
            self.join_server(server.reached_by.clone());
        }
    }

    /// Takes a seat in one of its rooms.
    pub fn join_room(&mut self, name: &str, password: &str) {
        if let Some(config) = self.room_config(RoomRequest::Join(name.into()), password) {
            self.join_server(config);
        }
    }

    /// Watches one of its rooms.
    pub fn watch_room(&mut self, name: &str, password: &str) {
        if let Some(config) = self.room_config(RoomRequest::Join(name.into()), password) {
            self.join_server(JoinConfig { spectate: true, ..config });
        }
    }

    /// Opens a room there, and goes to its lobby.
    pub fn open_room(&mut self, name: &str, setup: &MatchSetup, password: &str) {
        let Some(server) = &self.memory.navigation.server else { return };
        let name = match room_name(name) {
            Ok(name) => name,
            Err(error) => return self.state.show_error(&Error::usage(error)),
        };
        let mut options = setup.to_room(&server.listing.defaults);
        // So they stay in the server's order.
        options.mods.retain(|offered| setup.mods.contains(&clean_line(offered)));
        if let Some(config) = self.room_config(RoomRequest::Create(name, options), password) {
            self.join_server(config);
        }
    }

    /// A server that has a password of its own has no others for its rooms.
    fn room_config(&self, room: RoomRequest, password: &str) -> Option<JoinConfig> {
        let server = self.memory.navigation.server.as_ref()?;
        let mut config = server.reached_by.clone();
        config.invite.room = room;
        config.spectate = false;
        config.waits_for_ready = true;
        if !server.listing.locked {
            config.password = Some(password.into());
        }
        Some(config)
    }

    fn join_server(&mut self, config: JoinConfig) {
        let launched = Driver::join(&mut self.state.launcher, &mut self.state.devtools, config);
        self.enter(launched);
    }
}
