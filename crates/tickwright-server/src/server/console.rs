//! The operator's commands.

use super::entry::{RoomEntry, StopReason};
use super::{Guest, Server};
use crate::error::Error;
use crate::metadata::RoomMetadata;
use crate::room::{RoomId, RoomMessage};
use std::net::IpAddr;
use tickwright_net::parts::{PeerId, address_block};
use tickwright_net::{Moderate, Phase, Refusal, Request, RoomNameError, room_name};

/// What `help` prints. Each line starts with its command's name.
const HELP: &str = "\
help: lists the commands
rooms: lists the rooms
players [ROOM]: lists who is connected, each with its number
kick [number|name] NUMBER|NAME: sends a player away
ban [number|name|address] NUMBER|NAME|ADDRESS: keeps out everyone at that address
unban ADDRESS: lets it in again
bans: lists the banned addresses
free ROOM: lets anyone take the seats of players who are away
inspect on|off ROOM: lets its guests' consoles and overlays show the world
close ROOM: saves and stops its match, which is not resumed
say TEXT: tells every room
quit: drains the server, as SIGTERM does";

/// Why one of the operator's commands has failed.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// No command has this name.
    #[error("there is no command `{}`; try help", .0.escape_debug())]
    NoSuchCommand(String),
    /// No room has this name.
    #[error("there is no room `{0}`")]
    NoSuchRoom(String),
    /// No room could have the name.
    #[error(transparent)]
    InvalidRoomName(#[from] RoomNameError),
    /// No player has this number or name.
    #[error("there is no player `{}`", .0.escape_debug())]
    NoSuchPlayer(String),
    /// The argument of `kick` or `ban` could mean more than one player or address.
    #[error("`{argument}` is ambiguous; say {}", choices.join(", or "))]
    Ambiguous {
        /// What the operator has typed.
        argument: String,
        /// For each meaning, a command that has no other.
        choices: Vec<String>,
    },
    /// The argument of `unban` is not a banned address.
    #[error("`{0}` is not banned")]
    NotBanned(String),
    /// `inspect` lacks its `on` or `off`, or its room.
    #[error("say `inspect on ROOM` or `inspect off ROOM`")]
    InspectUsage,
    /// The file of bans could not be changed.
    #[error(transparent)]
    Bans(#[from] Error),
}

/// The argument of `kick` or `ban`.
///
/// Players choose their names, so one may look like a number or an address. Text that could mean
/// two is refused, unless a word before it says which it is.
struct Selector<'a> {
    /// `number`, `name` or `address`, if the operator has said which.
    kind: Option<&'a str>,
    text: &'a str,
}

/// Something that a [`Selector`] could mean.
struct Candidate<T> {
    target: T,
    /// A command that means this alone.
    command: String,
}

impl<'a> Selector<'a> {
    fn parse(argument: &'a str) -> Self {
        match argument.split_once(' ') {
            Some((kind @ ("number" | "name" | "address"), text)) => {
                Self { kind: Some(kind), text: text.trim() }
            }
            _ => Self { kind: None, text: argument },
        }
    }

    fn may_be(&self, kind: &str) -> bool {
        self.kind.is_none() || self.kind == Some(kind)
    }

    fn matches_guest(&self, peer: PeerId, guest: &Guest) -> bool {
        let has_number = self.may_be("number") && self.text.parse() == Ok(peer.0);
        let has_name = self.may_be("name") && self.text == guest.name;
        has_number || has_name
    }

    /// Fails unless there is exactly one candidate.
    fn choose<T: Copy>(&self, candidates: Vec<Candidate<T>>) -> Result<T, CommandError> {
        match candidates.as_slice() {
            [] => Err(CommandError::NoSuchPlayer(self.text.into())),
            [only] => Ok(only.target),
            _ => Err(CommandError::Ambiguous {
                argument: self.text.into(),
                choices: candidates.into_iter().map(|candidate| candidate.command).collect(),
            }),
        }
    }
}

impl Server {
    /// The name of each command, for a console to complete.
    pub fn command_names() -> impl Iterator<Item = &'static str> {
        HELP.lines().filter_map(|line| line.split([' ', ':']).next())
    }

    /// Runs a line from the console, and returns what to print.
    pub fn command(&mut self, line: &str) -> Result<String, CommandError> {
        let line = line.trim();
        let (name, argument) = line.split_once(' ').unwrap_or((line, ""));
        let argument = argument.trim();

        match name {
            "" => Ok(String::new()),
            "help" => Ok(HELP.into()),
            "rooms" => Ok(self.list_rooms()),
            "players" => self.list_players(argument),
            "kick" => self.kick(argument),
            "ban" => self.ban(argument),
            "unban" => self.unban(argument),
            "bans" => Ok(self.list_bans()),
            "free" => self.free_seats(argument),
            "inspect" => self.set_inspection(argument),
            "close" => self.close(argument),
            "say" => {
                self.say(argument);
                Ok(String::new())
            }
            "quit" => {
                self.drain();
                Ok(String::new())
            }
            _ => Err(CommandError::NoSuchCommand(name.into())),
        }
    }

    fn list_rooms(&self) -> String {
        let running = self.rooms.values().filter(|entry| entry.stop_reason.is_none());
        let mut lines: Vec<String> = running.map(describe_running).collect();
        lines.extend(self.saved_rooms.values().map(describe_saved));
        lines.join("\n")
    }

    /// Lists those in the room called `room`, or in every room if that is empty.
    fn list_players(&self, room: &str) -> Result<String, CommandError> {
        let only_room = if room.is_empty() { None } else { Some(self.running_room(room)?) };

        let mut lines = Vec::new();
        for (peer, guest) in &self.guests {
            if let Some(id) = guest.room
                && only_room.is_none_or(|wanted| wanted == id)
                && let Some(entry) = self.rooms.get(&id)
            {
                let room = &entry.metadata.name;
                lines.push(format!("{} {} in {room}: {}", peer.0, guest.address, guest.name));
            }
        }
        Ok(lines.join("\n"))
    }

    fn list_bans(&self) -> String {
        let lines: Vec<String> = self.bans.addresses().map(|address| address.to_string()).collect();
        lines.join("\n")
    }

    fn kick(&mut self, argument: &str) -> Result<String, CommandError> {
        let selector = Selector::parse(argument);
        let peer = selector.choose(self.matching_players("kick", &selector))?;
        self.send_away(peer, &Refusal::KickedFromServer);
        Ok(format!("kicked {}", self.guests[&peer].name))
    }

    fn ban(&mut self, argument: &str) -> Result<String, CommandError> {
        let address = self.address_to_ban(argument)?;

        let mut peers_there = Vec::new();
        for (&peer, guest) in &self.guests {
            if address_block(guest.address.ip()) == address_block(address) {
                peers_there.push(peer);
            }
        }
        for peer in peers_there {
            self.send_away(peer, &Refusal::AddressBanned);
        }

        self.bans.add(address)?;
        Ok(format!("banned {}", address_block(address)))
    }

    fn address_to_ban(&self, argument: &str) -> Result<IpAddr, CommandError> {
        let selector = Selector::parse(argument);
        let mut candidates = Vec::new();
        for Candidate { target: peer, command } in self.matching_players("ban", &selector) {
            candidates.push(Candidate { target: self.guests[&peer].address.ip(), command });
        }
        if selector.may_be("address")
            && let Ok(address) = selector.text.parse::<IpAddr>()
        {
            candidates
                .push(Candidate { target: address, command: format!("`ban address {address}`") });
        }
        selector.choose(candidates)
    }

    /// The guests in rooms whom `selector` could mean, as the argument of the command `verb`.
    fn matching_players(&self, verb: &str, selector: &Selector) -> Vec<Candidate<PeerId>> {
        let mut candidates = Vec::new();
        for (&peer, guest) in &self.guests {
            if guest.room.is_some() && selector.matches_guest(peer, guest) {
                let command = format!("`{verb} number {}` for {}", peer.0, guest.name);
                candidates.push(Candidate { target: peer, command });
            }
        }
        candidates
    }

    /// Refuses a guest, and does not keep its seat for it.
    fn send_away(&mut self, peer: PeerId, refusal: &Refusal) {
        let Guest { room, player, .. } = self.guests[&peer];
        self.refuse(peer, refusal);
        if let Some(room) = room
            && let Some(player) = player
        {
            self.room_outbox.push((room, RoomMessage::FreeSeatOf(player)));
        }
    }

    fn unban(&mut self, argument: &str) -> Result<String, CommandError> {
        match argument.parse() {
            Ok(address) if self.bans.contains(address) => {
                self.bans.remove(address)?;
                Ok(format!("unbanned {argument}"))
            }
            _ => Err(CommandError::NotBanned(argument.into())),
        }
    }

    fn free_seats(&mut self, room: &str) -> Result<String, CommandError> {
        let id = self.running_room(room)?;
        self.room_outbox.push((id, RoomMessage::FreeAbsentSeats));
        Ok(format!("freed the seats of those who are away from {room}"))
    }

    fn set_inspection(&mut self, argument: &str) -> Result<String, CommandError> {
        let Some((switch @ ("on" | "off"), room)) = argument.split_once(' ') else {
            return Err(CommandError::InspectUsage);
        };

        let id = self.running_room(room)?;
        let request = Request::Moderate(Moderate::AllowInspection(switch == "on"));
        self.room_outbox.push((id, RoomMessage::Request(request)));
        Ok(format!("inspection is {switch} in {room}"))
    }

    fn close(&mut self, room: &str) -> Result<String, CommandError> {
        let name = room_name(room)?;
        match self.directory().find_running(&name) {
            Some(id) => self.stop_room(id, StopReason::Closed),
            None => self.close_saved_rooms(name)?,
        }
        Ok(format!("closing {room}"))
    }

    fn close_saved_rooms(&mut self, name: String) -> Result<(), CommandError> {
        let named = self.saved_rooms.values().filter(|metadata| metadata.name == name);
        let stems: Vec<String> = named.map(|metadata| metadata.stem.clone()).collect();
        if stems.is_empty() {
            return Err(CommandError::NoSuchRoom(name));
        }

        for stem in stems {
            self.expire_saved_room(stem);
        }
        Ok(())
    }

    fn say(&mut self, text: &str) {
        for &id in self.rooms.keys() {
            self.room_outbox.push((id, RoomMessage::Request(Request::Chat(text.into()))));
        }
    }

    fn running_room(&self, room: &str) -> Result<RoomId, CommandError> {
        let name = room_name(room)?;
        self.directory().find_running(&name).ok_or_else(|| CommandError::NoSuchRoom(room.into()))
    }
}

fn describe_running(entry: &RoomEntry) -> String {
    let name = &entry.metadata.name;
    let players = entry.status.players;
    let seats = entry.metadata.room_options.seats;
    let connected = entry.guests.len();
    let state = match entry.status.phase {
        Phase::Connecting | Phase::Lobby => "waiting".to_owned(),
        Phase::Playing => format!("at tick {}", entry.status.tick),
        _ => "ending".to_owned(),
    };
    let locked = describe_lock(&entry.metadata);
    format!("{name}: {players} of {seats} seats, {connected} connected, {state}{locked}")
}

fn describe_saved(metadata: &RoomMetadata) -> String {
    let name = &metadata.name;
    let players = metadata.players.len();
    let seats = metadata.room_options.seats;
    let locked = describe_lock(metadata);
    format!("{name}: {players} of {seats} seats, saved{locked}")
}

fn describe_lock(metadata: &RoomMetadata) -> &'static str {
    if metadata.secret.is_some() { ", locked" } else { "" }
}
