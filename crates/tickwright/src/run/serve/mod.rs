//! `serve`: a dedicated server, set up as the options ask.

mod ledger;
mod stock;

use super::{Launcher, Visit, address, interrupted, probe};
use crate::Error;
use crate::cli::{MatchOptions, ServerOptions};
use crate::console::Asker;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use stock::Stock;
use tickwright_net::parts::Limits;
use tickwright_net::{Fingerprint, HostKey, Listing, Status};
use tickwright_server::{Config, Server};
use tickwright_sim::{Tick, World};

/// Guests can ask for this many seats, or for as many as the server's own options have.
const MOST_SEATS: u16 = 16;
const OVERRUN: Duration = Duration::from_secs(5);

pub fn serve(
    mut launcher: Launcher,
    server: &ServerOptions,
    options: MatchOptions,
) -> Result<(), Error> {
    let (program, desk, terminal) =
        (launcher.program.clone(), launcher.desk.clone(), launcher.terminal.take());
    let (stops, as_json) = (launcher.options.ticks.is_some(), launcher.options.json);
    let (ended, endings) = channel();
    let (mut server, fingerprint) =
        start_server(launcher, server, options, stops.then_some(ended))?;
    let (address, metrics) = server.addresses();
    tracing::info!("listening on {address}");
    tracing::info!("invite: {}", Visit::of_host(address).invite(fingerprint));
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
    drop((server, terminal));
    let last = endings.try_iter().last().or(last);
    last.map_or(Ok(()), |(world, status)| crate::cli::report(&*program, &world, &status, as_json))
}

/// `ended` is sent each match that reaches its end.
pub fn start_server(
    launcher: Launcher,
    server: &ServerOptions,
    options: MatchOptions,
    ended: Option<Sender<(World, Status)>>,
) -> Result<(Server, Fingerprint), Error> {
    let config = configure(&launcher, server, &options)?;
    let stock = Stock::new(launcher, server, options, ended);
    let fingerprint = config.key.fingerprint();
    Ok((Server::start(config, Box::new(stock))?, fingerprint))
}

fn last_tick(launcher: &Launcher, server: &ServerOptions) -> Tick {
    Tick(launcher.options.ticks.unwrap_or(server.match_ticks))
}

fn configure(
    launcher: &Launcher,
    server: &ServerOptions,
    options: &MatchOptions,
) -> Result<Config, Error> {
    let (info, network, files) =
        (launcher.program.info(), &launcher.settings.current.network, launcher.shelf.files());
    // What would fail in every room fails now.
    let world = launcher.new_world(options, 0)?;
    if world.outcome().is_some()
        || (options.load.is_some() && world.tick() >= last_tick(launcher, server))
    {
        return Err(Error::Usage(
            "the match that --load names is over, or past the last tick".into(),
        ));
    }
    let mut offer = Listing::default();
    (offer.usual.seats, offer.usual.bots) = (world.seats().len() as u16, options.bots);
    (offer.usual.mode, offer.usual.skill) =
        (options.net.unwrap_or(info.net), options.skill.unwrap_or_default());
    offer.usual.mods = files.mods().iter().map(|it| it.manifest().name.clone()).collect();
    offer.maps = launcher.maps();
    offer.usual.map = options.map.clone().filter(|map| offer.maps.contains(map));
    offer.usual.variant = launcher.setup(options)?.variant.map(Into::into);
    offer.most_seats = info.max_seats.min(MOST_SEATS).max(offer.usual.seats);
    if options.bots > offer.usual.seats {
        return Err(Error::Usage(format!(
            "--bots {} is too many for {} seats (--players)",
            options.bots, offer.usual.seats
        )));
    }
    if offer.usual.mode == tickwright_net::Mode::Snapshot
        && launcher.program.replication().is_empty()
    {
        return Err(tickwright_net::Error::NoSnapshots(info.name).into());
    }
    let agones = std::env::var("AGONES_SDK_HTTP_PORT").ok().map(|port| port.trim().parse());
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
        agones: agones
            .transpose()
            .map_err(|_| Error::about("AGONES_SDK_HTTP_PORT", "it is not a port"))?,
        key: HostKey::of(&launcher.home.secret()?),
        password: options
            .password
            .clone()
            .or(std::env::var("TICKWRIGHT_PASSWORD").ok())
            .filter(|it| !it.is_empty()),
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
        scores: launcher.scores_path(),
        bans: launcher.home.path("bans.txt"),
    })
}
