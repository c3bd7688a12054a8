//! `serve`: a dedicated server, set up as the options ask.

mod ledger;
mod stock;

use super::{Launcher, Visit, address, interrupted, probe, saves};
use crate::Error;
use crate::cli::{MatchOptions, ServerOptions};
use crate::console::{Asker, Terminal};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use stock::Stock;
use tickwright_net::parts::Limits;
use tickwright_net::{Fingerprint, HostKey, Listing, MatchInfo, Session, Status, Wishes};
use tickwright_server::{Config, Patience, Resumed, Server};
use tickwright_sim::{Mode, Program, Tick, World};

/// Guests can ask for this many seats, or for as many as the server's own options have.
const MOST_SEATS: u16 = 16;
const OVERRUN: Duration = Duration::from_secs(5);
const AGONES_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";

pub fn serve(
    mut launcher: Launcher,
    server: &ServerOptions,
    options: MatchOptions,
) -> Result<(), Error> {
    let program = launcher.program.clone();
    let desk = launcher.desk.clone();
    let terminal = launcher.terminal.take();
    let stops = launcher.options.ticks.is_some();
    let as_json = launcher.options.json;
    let (ended, endings) = channel();
    let (mut server, fingerprint) =
        start_server(launcher, server, options.clone(), stops.then_some(ended))?;
    let (address, metrics) = server.addresses();
    tracing::info!("listening on {address}");
    // Under Agones the server logs it, once it has learnt its address outside the cluster.
    if agones_port()?.is_none() {
        tracing::info!("invite: {}", Visit::of_host(address).invite(fingerprint));
        address::log_others(address);
    }
    options.log_lock();
    metrics.inspect(|address| tracing::info!("metrics on {address}"));
    desk.board().vocabulary.commands = Server::COMMANDS.map(|(name, _)| name.into()).into();
    let mut last = None;
    while server.turn() {
        last = endings.try_iter().last().or(last);
        if interrupted() || (last.is_some() && server.room_count() == 0) {
            server.drain();
        }
        let asked = desk.board().inbox.pop_front();
        if let Some(reply) = asked.map(|(_, line)| server.command(&line)) {
            desk.board().answer(Asker::Terminal, reply);
        }
    }
    drop(server);
    terminal.map(Terminal::finish).transpose()?;
    let last = endings.try_iter().last().or(last);
    last.map_or(Ok(()), |(world, status)| crate::cli::report(&*program, &world, &status, as_json))
}

/// `ended` is sent each match that reaches its end.
pub fn start_server(
    launcher: Launcher,
    server: &ServerOptions,
    mut options: MatchOptions,
    ended: Option<Sender<(World, Status)>>,
) -> Result<(Server, Fingerprint), Error> {
    let load = load(&launcher, server, &options)?;
    // The other rooms are new. They have as many seats as the save, since --bots is for both.
    options.load = None;
    options.players = load.as_ref().map(|save| save.wishes.seats).or(options.players);
    let config = configure(&launcher, server, &options, load)?;
    let stock = Stock::new(launcher, server, options, ended)?;
    let fingerprint = config.key.fingerprint();
    Ok((Server::start(config, Box::new(stock))?, fingerprint))
}

fn last_tick(launcher: &Launcher, server: &ServerOptions) -> Tick {
    Tick(launcher.options.ticks.unwrap_or(server.match_ticks))
}

fn agones_port() -> Result<Option<u16>, Error> {
    let Some(value) = std::env::var_os(AGONES_VARIABLE) else { return Ok(None) };
    let port = value.to_string_lossy().trim().parse();
    port.map(Some).map_err(|_| Error::about(AGONES_VARIABLE, "it is not a port"))
}

/// The options of a new room, and what guests can choose instead. What would fail in every room
/// fails now.
fn offer(launcher: &Launcher, options: &MatchOptions) -> Result<Listing, Error> {
    let info = launcher.program.info();
    let world = launcher.new_world(options, 0)?;
    let mut offer = Listing::default();
    offer.maps = launcher.maps();
    let usual = &mut offer.usual;
    usual.seats = world.seats().len() as u16;
    usual.bots = options.bots;
    usual.mode = options.net.unwrap_or(info.net);
    usual.skill = options.skill.unwrap_or_default();
    let files = launcher.shelf.files();
    usual.mods = files.mods().iter().map(|it| it.manifest().name.clone()).collect();
    usual.map = options.map.clone().filter(|map| offer.maps.contains(map));
    usual.variant = launcher.setup(options)?.variant.map(Into::into);
    offer.most_seats = info.max_seats.min(MOST_SEATS).max(usual.seats);
    if usual.bots > usual.seats {
        let Wishes { bots, seats, .. } = usual;
        return Err(Error::Usage(format!(
            "--bots {bots} is too many for {seats} seats (--players)"
        )));
    }
    Session::check_mode(&*launcher.program, usual.mode, true)?;
    Ok(offer)
}

/// The match that `--load` names, as it was saved unless the options say otherwise.
fn load(
    launcher: &Launcher,
    server: &ServerOptions,
    options: &MatchOptions,
) -> Result<Option<Resumed>, Error> {
    if options.load.is_none() {
        return Ok(None);
    }
    let (world, info) = launcher.opening(options, 0)?;
    if world.outcome().is_some() || world.tick() >= last_tick(launcher, server) {
        return Err(Error::Usage(
            "the match that --load names is over, or past the last tick".into(),
        ));
    }
    let can_run = |mode: &Mode| Session::check_mode(&*launcher.program, *mode, true).is_ok();
    let saved_mode = info.as_ref().map(|info| info.mode).filter(can_run);
    let mut wishes = Wishes::default();
    wishes.seats = world.seats().len() as u16;
    wishes.bots = options.bots;
    wishes.mode = options.net.or(saved_mode).unwrap_or(launcher.program.info().net);
    wishes.skill = options.skill.or(info.as_ref().map(|info| info.skill)).unwrap_or_default();
    wishes.map = info.as_ref().and_then(|info| info.map.clone());
    wishes.mods = world.content().mods().iter().map(|it| it.name.clone()).collect();
    Ok(Some(Resumed { world, info, wishes }))
}

fn encode(program: Arc<dyn Program>, world: &World, info: &MatchInfo) -> Result<Vec<u8>, String> {
    saves::encode(program, world, Some(info)).map_err(|error| error.to_string())
}

fn configure(
    launcher: &Launcher,
    server: &ServerOptions,
    options: &MatchOptions,
    load: Option<Resumed>,
) -> Result<Config, Error> {
    let network = &launcher.settings.current.network;
    let password = options.required_password()?;
    let offer = offer(launcher, options)?;
    let bans = server.bans.clone().unwrap_or_else(|| launcher.home.path("bans.txt"));
    tickwright_files::protect(&bans, tickwright_files::Kind::Bans);
    let cores = std::thread::available_parallelism().map_or(2, usize::from);
    Ok(Config {
        program: launcher.program.clone(),
        probe: probe(),
        listen: address::listening(server.listen.as_deref(), network.udp_port)?,
        metrics: server
            .metrics
            .as_ref()
            .map(|text| address::resolve(text, network.tcp_port))
            .transpose()?,
        agones: agones_port()?,
        key: HostKey::of(&launcher.home.secret()?),
        password,
        offer,
        limits: Limits {
            connections: server.max_connections as usize,
            per_address: server.max_per_address as usize,
            handshakes: server.max_handshakes as usize,
            wary: true,
        },
        rooms: server.max_rooms as usize,
        workers: server.workers.map_or(cores.min(8), usize::from),
        overrun: OVERRUN,
        drain: Duration::from_secs(server.drain.into()),
        patience: Patience::default(),
        load,
        saves: launcher.home.path("saves"),
        saved_rooms: launcher.home.path("rooms"),
        save_quota: u64::from(server.save_quota) << 20,
        encode,
        scores: launcher.scores_path(),
        bans,
    })
}
