//! The operator's commands.

use super::{Entry, Guest, Server, Stop};
use crate::room::Mail;
use crate::saves::SavedRoom;
use std::net::IpAddr;
use tickwright_net::parts::{PeerId, household};
use tickwright_net::{Moderate, Phase, Request, room_name};

/// Whom a command is about.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Player(PeerId),
    Address(IpAddr),
}

impl Server {
    /// Each command's name and help.
    pub const COMMANDS: [(&str, &str); 12] = [
        ("help", ": lists the commands"),
        ("rooms", ": lists the rooms"),
        ("players", " [ROOM]: lists who is connected, each with its number"),
        ("kick", " [number|name] NUMBER|NAME: sends a player away"),
        ("ban", " [number|name|address] NUMBER|NAME|ADDRESS: keeps out everyone at that address"),
        ("unban", " ADDRESS: lets it in again"),
        ("bans", ": lists the banned addresses"),
        ("free", " ROOM: lets anyone take the seats of players who are away"),
        ("inspect", " on|off ROOM: lets its guests' consoles and overlays show the world"),
        ("close", " ROOM: saves and stops its match, which is not resumed"),
        ("say", " TEXT: tells every room"),
        ("quit", ": drains the server, as SIGTERM does"),
    ];

    /// Runs a line of the console's, and returns what to print.
    pub fn command(&mut self, line: &str) -> Result<String, String> {
        let (name, rest) = line
            .trim()
            .split_once(' ')
            .map_or((line.trim(), ""), |(name, rest)| (name, rest.trim()));
        let room_named = |name: &str| {
            self.directory()
                .running(&room_name(name)?)
                .map(|(id, _)| id)
                .ok_or(format!("there is no room `{name}`"))
        };
        let room = || room_named(rest);
        let lines: Vec<String> = match name {
            "" => Vec::new(),
            "help" => Self::COMMANDS.map(|(name, help)| format!("{name}{help}")).into(),
            "rooms" => {
                let running = self.rooms.values().filter(|it| it.stop.is_none()).map(describe);
                running.chain(self.saved.values().map(describe_saved)).collect()
            }
            "players" => {
                let wanted = (!rest.is_empty()).then(room).transpose()?;
                let line = |(peer, guest): (&PeerId, &Guest)| {
                    let room = self
                        .rooms
                        .get(&guest.room.filter(|&id| wanted.is_none_or(|it| it == id))?)?;
                    Some(format!(
                        "{} {} in {}: {}",
                        peer.0, guest.address, room.room.name, guest.name
                    ))
                };
                self.guests.iter().filter_map(line).collect()
            }
            "kick" => {
                let Target::Player(peer) = self.target("kick", rest)? else {
                    return Err(format!("there is no player `{rest}`"));
                };
                self.send_away(peer, "you were kicked");
                vec![format!("kicked {}", self.guests[&peer].name)]
            }
            "ban" => {
                let address = match self.target("ban", rest)? {
                    Target::Player(peer) => self.guests[&peer].address.ip(),
                    Target::Address(address) => address,
                };
                vec![self.ban(address)?]
            }
            "unban" => {
                let address = rest.parse().ok().filter(|&it| self.bans.has(it));
                let address = address.ok_or(format!("`{rest}` is not banned"))?;
                self.bans.set(address, false).map_err(|error| error.to_string())?;
                vec![format!("unbanned {rest}")]
            }
            "bans" => self.bans.addresses().map(|it| it.to_string()).collect(),
            "free" => {
                self.mail.push((room()?, Mail::Free(None)));
                vec![format!("freed the seats of those who are away from {rest}")]
            }
            "inspect" => {
                let Some((switch @ ("on" | "off"), name)) = rest.split_once(' ') else {
                    return Err("say `inspect on ROOM` or `inspect off ROOM`".into());
                };
                let request = Request::Moderate(Moderate::AllowInspection(switch == "on"));
                self.mail.push((room_named(name)?, Mail::Request(request)));
                vec![format!("inspection is {switch} in {name}")]
            }
            "close" => {
                match room() {
                    Ok(id) => self.stop(id, Stop::Closed),
                    Err(_) => self.close_saved(&room_name(rest)?)?,
                }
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

    /// Players choose their names, so one may look like a number or an address. Text that could
    /// mean two is refused, unless a word before it says which it is.
    fn target(&self, command: &str, text: &str) -> Result<Target, String> {
        let (kind, text) = match text.split_once(' ') {
            Some((kind @ ("number" | "name" | "address"), rest)) => (Some(kind), rest.trim()),
            _ => (None, text),
        };
        let may_be = |wanted| kind.is_none_or(|kind| kind == wanted);
        // Each with the words that mean it alone.
        let mut meanings = Vec::new();
        for (&peer, guest) in self.guests.iter().filter(|(_, guest)| guest.room.is_some()) {
            let has_number = may_be("number") && text.parse() == Ok(peer.0);
            if has_number || (may_be("name") && guest.name == text) {
                let words = format!("`{command} number {}` for {}", peer.0, guest.name);
                meanings.push((Target::Player(peer), words));
            }
        }
        if command == "ban"
            && may_be("address")
            && let Ok(address) = text.parse()
        {
            meanings.push((Target::Address(address), format!("`ban address {address}`")));
        }
        match &meanings[..] {
            [] => Err(format!("there is no player `{}`", text.escape_debug())),
            [(target, _)] => Ok(*target),
            _ => {
                let choices: Vec<_> = meanings.into_iter().map(|(_, words)| words).collect();
                Err(format!("`{text}` is ambiguous; say {}", choices.join(", or ")))
            }
        }
    }

    fn close_saved(&mut self, name: &str) -> Result<(), String> {
        let named = self.saved.values().filter(|room| room.name == name);
        let stems: Vec<_> = named.map(|room| room.stem.clone()).collect();
        if stems.is_empty() {
            return Err(format!("there is no room `{name}`"));
        }
        for stem in stems {
            self.retire(stem);
        }
        Ok(())
    }

    /// Its seat is not kept for it.
    fn send_away(&mut self, peer: PeerId, why: &str) {
        let Guest { room, player, .. } = self.guests[&peer];
        self.refuse(peer, why.into());
        if let Some(id) = room
            && let Some(player) = player
        {
            self.mail.push((id, Mail::Free(Some(player))));
        }
    }

    fn ban(&mut self, address: IpAddr) -> Result<String, String> {
        let there =
            self.guests.iter().filter(|(_, it)| household(it.address.ip()) == household(address));
        for peer in there.map(|(peer, _)| *peer).collect::<Vec<_>>() {
            self.send_away(peer, "your address is banned");
        }
        self.bans.set(address, true).map_err(|error| error.to_string())?;
        Ok(format!("banned {}", household(address)))
    }
}

fn describe(room: &Entry) -> String {
    let state = match room.standing.phase {
        Phase::Connecting | Phase::Lobby => "waiting".into(),
        Phase::Playing => format!("at tick {}", room.standing.tick),
        _ => "ending".into(),
    };
    let SavedRoom { name, wishes, .. } = &room.room;
    format!(
        "{name}: {} of {} seats, {} connected, {state}{}",
        room.standing.players,
        wishes.seats,
        room.guests.len(),
        describe_lock(&room.room)
    )
}

fn describe_saved(room: &SavedRoom) -> String {
    let SavedRoom { name, players, wishes, .. } = room;
    format!("{name}: {} of {} seats, saved{}", players.len(), wishes.seats, describe_lock(room))
}

fn describe_lock(room: &SavedRoom) -> &'static str {
    if room.secret.is_some() { ", locked" } else { "" }
}
