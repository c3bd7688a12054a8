//! The commands about who hosts a match, and who is in it.

use super::action::{Action, on_or_off};
use super::error::CommandError;
use tickwright_net::parts::clean_name;
use tickwright_net::tunnel::{Path, is_tunnelled};
use tickwright_net::{CodeState, GuestInfo, Moderate, Moderation, Request, Status};
use tickwright_sim::Seat;

/// The name and the help of each.
pub const COMMANDS: [(&str, &str); 8] = [
    ("players", "lists the host's guests, and the seats that are kept for those who are away"),
    ("kick", "NUMBER|NAME: sends a guest away, and frees its seat"),
    ("ban", "NUMBER|NAME: the same, and keeps that player and address out of this match"),
    ("free", "SEAT: lets anyone take a seat that is kept"),
    ("inspect", "on|off: lets guests' consoles and overlays show the world"),
    ("code", "prints the match's join code, or on a host asks for one"),
    ("end", "ends the match for everyone, where `quit` would hand it to a guest"),
    ("alone", "plays on without a host that has long stopped answering"),
];

pub fn is_command(wanted: &str) -> bool {
    COMMANDS.iter().any(|(name, _)| *name == wanted)
}

/// `name` is one of the [`COMMANDS`].
pub fn parse(status: &Status, name: &str, rest: &str) -> Result<Action, CommandError> {
    match name {
        "code" => code(status),
        "end" => end(status),
        "alone" => play_alone(status),
        _ => moderate(status, name, rest),
    }
}

fn code(status: &Status) -> Result<Action, CommandError> {
    match &status.code {
        CodeState::Open(code) => Ok(Action::Answer(code.to_string())),
        _ if status.moderation.is_none() => Err(CommandError::NotHost),
        _ if !status.may_open_code() => Err(CommandError::CannotOpenCode),
        CodeState::Opening => Ok(Action::Answer("the code is being opened".into())),
        CodeState::None | CodeState::Failed(_) => {
            let answer = "asking for a code, which the log will show".into();
            Ok(Action::Request { request: Request::OpenCode, answer })
        }
    }
}

fn end(status: &Status) -> Result<Action, CommandError> {
    if status.moderation.is_none() {
        return Err(CommandError::NotHost);
    }
    Ok(Action::Request { request: Request::EndMatch, answer: "the match is ended".into() })
}

fn play_alone(status: &Status) -> Result<Action, CommandError> {
    if !status.outage.as_ref().is_some_and(|outage| outage.may_play_alone) {
        return Err(CommandError::CannotPlayAlone);
    }
    Ok(Action::Request { request: Request::PlayAlone, answer: "playing on alone".into() })
}

fn moderate(status: &Status, name: &str, rest: &str) -> Result<Action, CommandError> {
    let Some(moderation) = &status.moderation else { return Err(CommandError::NotHost) };
    let (decision, answer) = match name {
        "players" => return Ok(Action::Answer(list_players(status, moderation))),
        "kick" => {
            let guest = find_guest(moderation, name, rest)?;
            (Moderate::Kick(guest.number), format!("{} is sent away", guest.name))
        }
        "ban" => {
            let guest = find_guest(moderation, name, rest)?;
            (Moderate::Ban(guest.number), format!("{} is banned", guest.name))
        }
        "free" => {
            let number = rest.parse().ok();
            let kept = moderation.held.iter().find(|kept| Some(seat_number(kept.seat)) == number);
            let kept = kept.ok_or(CommandError::NoSuchKeptSeat)?;
            (Moderate::Free(kept.seat), format!("{}'s seat is free", kept.name))
        }
        _ => {
            let is_allowed = on_or_off(rest, true)?;
            let may = if is_allowed { "may" } else { "may not" };
            (Moderate::AllowInspection(is_allowed), format!("guests {may} inspect the world"))
        }
    };
    Ok(Action::Request { request: Request::Moderate(decision), answer })
}

/// How a host reaches one of its guests; `None` while a tunnel is finding the way.
pub fn path_of(status: &Status, guest: &GuestInfo) -> Option<Path> {
    if is_tunnelled(guest.address) {
        status.paths.get(&guest.address).copied()
    } else {
        Some(Path::Direct)
    }
}

/// People count seats from 1.
fn seat_number(seat: Seat) -> usize {
    seat.index() + 1
}

fn list_players(status: &Status, moderation: &Moderation) -> String {
    // Without a code, every guest is direct.
    let may_have_relayed = !matches!(status.code, CodeState::None) || !status.paths.is_empty();
    let mut lines = Vec::new();
    for guest in &moderation.guests {
        let numbers: Vec<_> =
            guest.seats.iter().map(|&seat| seat_number(seat).to_string()).collect();
        let role = match &numbers[..] {
            [] => "watching".into(),
            [only] => format!("seat {only}"),
            several => format!("seats {}", several.join(" and ")),
        };
        let mut line = format!("{} {}, {role}", guest.number, guest.name);
        if may_have_relayed && let Some(path) = path_of(status, guest) {
            line += &format!(", {path}");
        }
        lines.push(line);
    }
    for newcomer in &moderation.waiting {
        lines.push(format!("{} {}, waiting to be let in", newcomer.number, newcomer.name));
    }
    for kept in &moderation.held {
        lines.push(format!("seat {} is kept for {}", seat_number(kept.seat), kept.name));
    }
    if lines.is_empty() { "there are no guests".into() } else { lines.join("\n") }
}

/// The one guest that `given` can mean. `command` is for the error.
fn find_guest<'a>(
    moderation: &'a Moderation,
    command: &str,
    given: &str,
) -> Result<&'a GuestInfo, CommandError> {
    if given.is_empty() {
        return Err(CommandError::NoGuestGiven);
    }
    let everyone = moderation.guests.iter().chain(&moderation.waiting);
    let candidates: Vec<&GuestInfo> = everyone.filter(|guest| could_mean(given, guest)).collect();
    match candidates[..] {
        [] => Err(CommandError::NoSuchGuest(given.into())),
        [only] => Ok(only),
        _ => {
            let mut choices = Vec::new();
            for guest in candidates {
                choices.push(format!("`{command} number {}` for {}", guest.number, guest.name));
            }
            let choices = choices.join(", or ");
            Err(CommandError::AmbiguousGuest { given: given.into(), choices })
        }
    }
}

/// `given` is a number or a name, or says which: `number 2` or `name 2`.
fn could_mean(given: &str, guest: &GuestInfo) -> bool {
    if let Some(digits) = given.strip_prefix("number ")
        && let Ok(number) = digits.trim().parse::<u64>()
    {
        return guest.number == number;
    }
    if guest.name == clean_name(given) {
        return true;
    }
    match given.strip_prefix("name ") {
        Some(name) => guest.name == clean_name(name),
        None => given.parse() == Ok(guest.number),
    }
}
