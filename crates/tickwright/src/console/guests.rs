//! A host's commands about its guests.

use super::commands::Errand;
use tickwright_net::parts::clean_name;
use tickwright_net::{GuestInfo, Moderate, Moderation, Request, Status};
use tickwright_sim::Seat;

pub const COMMANDS: [(&str, &str); 5] = [
    ("players", "lists the host's guests, and the seats that are kept for those who are away"),
    ("kick", "NUMBER|NAME: sends a guest away, and frees its seat"),
    ("ban", "NUMBER|NAME: the same, and keeps that player and address out of this match"),
    ("free", "SEAT: lets anyone take a seat that is kept"),
    ("inspect", "on|off: lets guests' consoles and overlays show the world"),
];

pub fn obey(status: &Status, name: &str, rest: &str) -> Result<Errand, String> {
    let Some(moderation) = &status.moderation else {
        return Err("only the host of an online match may do that".into());
    };
    let decide = |decision, answer| Errand::Request(Request::Moderate(decision), answer);
    match name {
        "players" => Ok(Errand::Answer(list(moderation))),
        "kick" => {
            let guest = find(moderation, name, rest)?;
            Ok(decide(Moderate::Kick(guest.number), format!("{} is sent away", guest.name)))
        }
        "ban" => {
            let guest = find(moderation, name, rest)?;
            Ok(decide(Moderate::Ban(guest.number), format!("{} is banned", guest.name)))
        }
        "free" => {
            let mut held = moderation.held.iter();
            let Some(held) = held.find(|it| Ok(it.seat.index() + 1) == rest.parse()) else {
                return Err("give the number of a seat that `players` lists as kept".into());
            };
            Ok(decide(Moderate::Free(held.seat), format!("{}'s seat is free", held.name)))
        }
        _ => {
            let allowed = super::commands::switch(rest, true)?;
            let answer =
                format!("guests may {}inspect the world", if allowed { "" } else { "not " });
            Ok(decide(Moderate::AllowInspection(allowed), answer))
        }
    }
}

fn seat_name(seat: Option<Seat>) -> String {
    seat.map_or("watching".into(), |seat| format!("seat {}", seat.index() + 1))
}

fn list(moderation: &Moderation) -> String {
    let mut lines = Vec::new();
    for guest in &moderation.guests {
        lines.push(format!("{} {}, {}", guest.number, guest.name, seat_name(guest.seat)));
    }
    for stranger in &moderation.waiting {
        lines.push(format!("{} {}, waiting to be let in", stranger.number, stranger.name));
    }
    for held in &moderation.held {
        lines.push(format!("{} is kept for {}", seat_name(Some(held.seat)), held.name));
    }
    if lines.is_empty() { "there are no guests".into() } else { lines.join("\n") }
}

/// The one guest that `who` can mean: a number or a name, or `number N` or `name N`.
fn find<'a>(moderation: &'a Moderation, command: &str, who: &str) -> Result<&'a GuestInfo, String> {
    if who.is_empty() {
        return Err("give a guest's number or name; `players` lists them".into());
    }
    let everyone = || moderation.guests.iter().chain(&moderation.waiting);
    let explicit_number = who.strip_prefix("number ").and_then(|it| it.trim().parse::<u64>().ok());
    let explicit_name = who.strip_prefix("name ").map(clean_name);
    let is_meant = |guest: &&GuestInfo| match (explicit_number, &explicit_name) {
        (Some(number), _) => guest.number == number,
        (None, Some(name)) => guest.name == *name || guest.name == clean_name(who),
        (None, None) => guest.name == clean_name(who) || who.parse() == Ok(guest.number),
    };
    match everyone().filter(is_meant).collect::<Vec<_>>()[..] {
        [] => Err(format!("no guest is called or numbered `{who}`")),
        [only] => Ok(only),
        ref several => {
            let form =
                |it: &&GuestInfo| format!("`{command} number {}` for {}", it.number, it.name);
            let forms: Vec<_> = several.iter().map(form).collect();
            Err(format!("`{who}` is ambiguous; say {}", forms.join(", or ")))
        }
    }
}
