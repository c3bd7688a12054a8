//! The operator's commands.

use super::{Entry, Guest, Server, admission::find};
use crate::room::Mail;
use std::net::IpAddr;
use tickwright_net::parts::{PeerId, household};
use tickwright_net::{Phase, Request, room_name};

impl Server {
    /// Each command's name and help.
    pub const COMMANDS: [(&str, &str); 10] = [
        ("help", ": lists the commands"),
        ("rooms", ": lists the rooms"),
        ("players", " [ROOM]: lists who is connected, each with its number"),
        ("kick", " NUMBER|NAME: sends a player away"),
        ("ban", " NUMBER|NAME|ADDRESS: sends away and keeps out everyone at that address"),
        ("unban", " ADDRESS: lets it in again"),
        ("bans", ": lists the banned addresses"),
        ("close", " ROOM: stops its match"),
        ("say", " TEXT: tells every room"),
        ("quit", ": drains the server, as SIGTERM does"),
    ];

    /// Runs a line of the console's, and returns what to print.
    pub fn command(&mut self, line: &str) -> Result<String, String> {
        let (name, rest) = line
            .trim()
            .split_once(' ')
            .map_or((line.trim(), ""), |(name, rest)| (name, rest.trim()));
        let room = || {
            find(&self.rooms, &room_name(rest)?)
                .map(|(id, _)| id)
                .ok_or(format!("there is no room `{rest}`"))
        };
        let lines: Vec<String> = match name {
            "" => Vec::new(),
            "help" => Self::COMMANDS.map(|(name, help)| format!("{name}{help}")).into(),
            "rooms" => self.rooms.values().filter(|it| !it.is_stopping).map(describe).collect(),
            "players" => {
                let wanted = (!rest.is_empty()).then(room).transpose()?;
                let line = |(peer, guest): (&PeerId, &Guest)| {
                    let room = self
                        .rooms
                        .get(&guest.room.filter(|&id| wanted.is_none_or(|it| it == id))?)?;
                    Some(format!("{} {} in {}: {}", peer.0, guest.address, room.name, guest.name))
                };
                self.guests.iter().filter_map(line).collect()
            }
            "kick" => {
                let peer = self.player(rest)?;
                self.refuse(peer, "you were kicked".into());
                vec![format!("kicked {}", self.guests[&peer].name)]
            }
            "ban" => {
                let address = rest
                    .parse()
                    .or_else(|_| self.player(rest).map(|peer| self.guests[&peer].address.ip()))?;
                vec![self.ban(address)?]
            }
            "unban" => {
                let address = rest.parse().ok().filter(|&it| self.bans.has(it));
                self.bans.set(address.ok_or(format!("`{rest}` is not banned"))?, false)?;
                vec![format!("unbanned {rest}")]
            }
            "bans" => self.bans.addresses.iter().map(IpAddr::to_string).collect(),
            "close" => {
                self.stop(room()?);
                vec![format!("closing {rest}")]
            }
            "say" => {
                self.mail.extend(
                    self.rooms.keys().map(|&id| (id, Mail::Request(Request::Chat(rest.into())))),
                );
                Vec::new()
            }
            "quit" => {
                self.drain();
                Vec::new()
            }
            _ => return Err(format!("there is no command `{}`; try help", name.escape_debug())),
        };
        Ok(lines.join("\n"))
    }

    /// A number goes before a name, since a player chooses its own name.
    fn player(&self, text: &str) -> Result<PeerId, String> {
        let number = text.parse().ok().map(PeerId);
        let is_meant = |(peer, guest): &(&PeerId, &Guest)| {
            guest.room.is_some() && number.map_or(guest.name == text, |it| it == **peer)
        };
        match self.guests.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [(peer, _)] => Ok(*peer),
            [] => Err(format!("there is no player `{}`", text.escape_debug())),
            _ => Err(format!("several players are called {text}; give a number")),
        }
    }

    fn ban(&mut self, address: IpAddr) -> Result<String, String> {
        let there =
            self.guests.iter().filter(|(_, it)| household(it.address.ip()) == household(address));
        for peer in there.map(|(peer, _)| *peer).collect::<Vec<_>>() {
            self.refuse(peer, "your address is banned".into());
        }
        self.bans.set(address, true).map(|()| format!("banned {}", household(address)))
    }
}

fn describe(room: &Entry) -> String {
    let state = match room.standing.phase {
        Phase::Connecting | Phase::Lobby => "waiting".into(),
        Phase::Playing => format!("at tick {}", room.standing.tick),
        _ => "ending".into(),
    };
    let (players, seats, locked) = (
        room.standing.players,
        room.wishes.seats,
        if room.secret.is_some() { ", locked" } else { "" },
    );
    format!(
        "{}: {players} of {seats} seats, {} connected, {state}{locked}",
        room.name,
        room.guests.len()
    )
}
