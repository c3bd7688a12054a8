//! What each command means. Those that change the world are the game's, and go into a frame.

use super::{Board, Reply, guests};
use crate::cli::shorten;
use std::path::PathBuf;
use tickwright_mods::unknown_name;
use tickwright_net::{Request, Status, Steer};
use tickwright_sim::reflect::{Json, field};
use tickwright_sim::{Program, TICK_RATE, Tick, World};

const OWN: [(&str, &str); 18] = [
    ("help", "[COMMAND]: lists the commands"),
    ("entities", "[COMPONENT...]: lists entities, or those that have these"),
    ("get", "ENTITY [COMPONENT[.FIELD]], or RESOURCE[.FIELD]: prints it as JSON"),
    ("pause", "[on|off]: stops or restarts time"),
    ("resume", "restarts time"),
    ("step", "[TICKS]: runs one tick, or so many, and pauses"),
    ("rewind", "[SECONDS]: goes back 10 seconds, or so many; the same inputs then play again"),
    ("seek", "TICK: goes back or forward to that tick"),
    ("branch", "takes over from the inputs that are playing again"),
    ("save", "[FILE]: saves the match"),
    ("reload", "loads the mods and the map again"),
    ("quit", "ends the match and the program, in good order"),
    ("debug", "on|off: shows the debug overlay"),
    ("metrics", "on|off: shows the time of a tick and the state of the network"),
    ("hitbox", "on|off: draws what collides, joints and stress"),
    ("playSound", "NAME: plays a sound effect"),
    ("lag", "MS: adds to the round trip of this machine's packets"),
    ("loss", "PERCENT: drops that share of them, each way"),
];

/// What is left to do of a command.
pub enum Errand {
    Answer(String),
    /// One that the session does not reply to, with the answer.
    Request(Request, String),
    Steer(Steer),
    Save(Option<PathBuf>),
    Reload,
}

/// The match as a command finds it.
pub struct Scene<'a> {
    pub program: &'a dyn Program,
    pub world: &'a World,
    pub status: &'a Status,
    pub windowed: bool,
}

/// Each name and help.
pub fn all(program: &dyn Program, world: &World) -> Vec<(String, String)> {
    let owned = |&(name, help): &(&str, &str)| (name.to_string(), help.to_string());
    let games = program.commands(world);
    let mut all: Vec<_> = OWN.iter().map(owned).collect();
    all.extend(
        guests::COMMANDS.iter().filter(|(name, _)| is_about_guests(&games, name)).map(owned),
    );
    all.extend(games);
    all
}

/// These are common words, so a game's own command of the same name comes first.
fn is_about_guests(games: &[(String, String)], name: &str) -> bool {
    guests::COMMANDS.iter().any(|(it, _)| *it == name) && games.iter().all(|(it, _)| it != name)
}

/// A command that needs only the world, and so no hold on the desk.
pub fn of_match(scene: &Scene, name: &str, rest: &str) -> Option<Result<Errand, String>> {
    let Scene { program, world, status, .. } = *scene;
    let steer = |steer: Result<Steer, String>| steer.map(Errand::Steer);
    let inspection = |answer: String| Errand::Request(Request::Inspect, answer);
    Some(match name {
        "help" => help(&all(program, world), rest).map(Errand::Answer),
        "entities" | "get" | "hitbox" if status.is_inspection_refused => {
            Err("online, that needs the host's leave, which it gives with `inspect on`".into())
        }
        "entities" => entities(world, rest).map(inspection),
        "get" => get(world, rest).map(inspection),
        "pause" if rest.is_empty() => steer(Ok(Steer::Hold(!status.paused))),
        "pause" => steer(switch(rest, false).map(Steer::Hold)),
        "resume" => steer(Ok(Steer::Hold(false))),
        "step" => steer(number(rest, Some(1.0), 1.0, 1e6).map(|ticks| Steer::Step(ticks as u32))),
        "rewind" => steer(number(rest, Some(10.0), 0.0, 1e6).map(|seconds| {
            Steer::Seek(world.tick() - (seconds * f64::from(TICK_RATE)).round() as u64)
        })),
        "seek" => steer(number(rest, None, 0.0, 1e12).map(|tick| Steer::Seek(Tick(tick as u64)))),
        "branch" => steer(Ok(Steer::Branch)),
        "save" => Ok(Errand::Save(Some(rest).filter(|path| !path.is_empty()).map(Into::into))),
        "quit" => {
            crate::run::quit();
            Ok(Errand::Answer(String::new()))
        }
        "reload" => Ok(Errand::Reload),
        _ if OWN.iter().any(|(own, _)| *own == name) => return None,
        _ if is_about_guests(&program.commands(world), name) => guests::obey(status, name, rest),
        _ => help(&all(program, world), name)
            .map(|_| Errand::Steer(Steer::Obey(format!("{name} {rest}").trim().into()))),
    })
}

/// The others.
pub fn of_desk(scene: &Scene, board: &mut Board, name: &str, rest: &str) -> Reply {
    let unseen = if scene.windowed { "" } else { ", but there is no window" };
    let flip = |it: &mut bool| {
        *it = switch(rest, !*it)?;
        Ok(format!(
            "{name} is {}{}",
            if *it { "on" } else { "off" },
            if *it && name != "metrics" { unseen } else { "" }
        ))
    };
    match name {
        "debug" => flip(&mut board.debug),
        "metrics" => flip(&mut board.metrics),
        "hitbox" => flip(&mut board.hitbox),
        "lag" => {
            board.lag = number(rest, None, 0.0, 2000.0)? as f32;
            Ok(format!("lag is {} ms", board.lag))
        }
        "loss" => {
            board.loss = number(rest.trim_end_matches('%'), None, 0.0, 100.0)? as f32;
            Ok(format!("loss is {}%", board.loss))
        }
        _ if !board.vocabulary.sounds.contains(&rest.to_lowercase()) => {
            Err(unknown_name("sound", rest, board.vocabulary.sounds.iter().map(String::as_str)))
        }
        _ => {
            board.sounds.extend(scene.windowed.then(|| tickwright_sim::Name::from(rest)));
            Ok(format!("playing {rest}{unseen}"))
        }
    }
}

pub fn switch(word: &str, unless_given: bool) -> Result<bool, String> {
    match word {
        "on" => Ok(true),
        "off" => Ok(false),
        "" => Ok(unless_given),
        _ => Err(format!("`{word}` is neither on nor off")),
    }
}

fn number(word: &str, unless_given: Option<f64>, least: f64, most: f64) -> Result<f64, String> {
    let number = word.parse().ok().or(unless_given.filter(|_| word.is_empty()));
    number
        .filter(|it| (least..=most).contains(it))
        .ok_or(format!("give a number from {least} to {most}"))
}

fn help(all: &[(String, String)], name: &str) -> Reply {
    let line = |(name, help): &(String, String)| match help.contains(": ") {
        true => format!("{name} {help}"),
        false => format!("{name}: {help}"),
    };
    let lines: Vec<_> =
        all.iter().filter(|(it, _)| name.is_empty() || it == name).map(line).collect();
    Some(lines.join("\n"))
        .filter(|text| !text.is_empty())
        .ok_or_else(|| unknown_name("command", name, all.iter().map(|(it, _)| &**it)))
}

fn known_component<'a>(world: &World, name: &'a str) -> Result<&'a str, String> {
    let all = world.component_names();
    all.contains(&name)
        .then_some(name)
        .ok_or_else(|| unknown_name("component", name, all.iter().copied()))
}

fn entities(world: &World, wanted: &str) -> Reply {
    let wanted = wanted
        .split_whitespace()
        .map(|name| known_component(world, name))
        .collect::<Result<Vec<_>, _>>()?;
    let line = |entity| {
        let has: Vec<_> = world.components_of(entity).map(|(name, _)| name).collect();
        wanted.iter().all(|name| has.contains(name)).then(|| format!("{entity} {}", has.join(" ")))
    };
    Ok(world.living().into_iter().filter_map(line).collect::<Vec<_>>().join("\n"))
}

fn get(world: &World, rest: &str) -> Reply {
    let (mut json, path) = match rest.split_whitespace().collect::<Vec<_>>()[..] {
        [id, ref path @ ..] if path.len() < 2 && id.starts_with(|it: char| it.is_ascii_digit()) => {
            let all = world
                .components_of(world.find_entity(id)?)
                .map(|(name, it)| (name.into(), it.to_json()));
            (Json::Object(all.collect()), path.first().copied().unwrap_or_default())
        }
        [target] => {
            let (name, path) = target.split_once('.').unwrap_or((target, ""));
            let found = world.plain_resource(name);
            (found.map_err(|all| unknown_name("resource", name, all.iter().copied()))?, path)
        }
        _ => {
            return Err(format!(
                "name an entity, or a resource: {}",
                world.plain_resource_names().join(", ")
            ));
        }
    };
    shorten(&mut json);
    Ok(field(&mut json, path)?.to_string())
}
