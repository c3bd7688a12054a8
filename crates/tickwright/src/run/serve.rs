//! `serve`: a dedicated server's options, matches and files.

use super::{Launcher, address, interrupted, outputs::Outputs, probe::probe, visit::Visit};
use crate::Error;
use crate::cli::{MatchOptions, ServerOptions};
use crate::console::Asker;
use crate::home::{self, Home};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use tickwright_net::parts::Limits;
use tickwright_net::{
    Confirmed, Fingerprint, HostKey, HostOptions, Listing, Observer, Status, Wishes,
};
use tickwright_server::{Archive, Config, Hosting, Opened, Records, Server};
use tickwright_sim::{Content, Files, Occupant, Program, Tick, World};

/// Guests can ask for this many seats, or for as many as the server's own options have.
const MOST_SEATS: u16 = 16;
const OVERRUN: Duration = Duration::from_secs(5);
/// How many kinds of game data are kept loaded.
const CACHED: usize = 16;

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
    let (config, quota) =
        (configure(&launcher, server, &options)?, u64::from(server.replay_quota) << 20);
    let stock = Stock {
        archive: (quota > 0).then(|| Archive::open(&launcher.home.path("replays"), quota)),
        last_tick: last_tick(&launcher, server),
        loaded: Vec::new(),
        ended,
        launcher,
        options,
    };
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
    (offer.usual.mode, offer.usual.skill) = (options.net.unwrap_or(info.net), options.skill);
    offer.usual.mods = files.mods().iter().map(|it| it.manifest().name.clone()).collect();
    let stem =
        |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().to_string();
    offer.maps = files.list(info.maps).iter().map(|path| stem(path)).collect();
    offer.maps.retain(|name| info.shortcuts.iter().all(|(_, map)| map != name));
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

struct Stock {
    launcher: Launcher,
    options: MatchOptions,
    archive: Option<Archive>,
    last_tick: Tick,
    /// With `--ticks`, where each match goes that has reached its end.
    ended: Option<Sender<(World, Status)>>,
    /// Oldest first.
    loaded: Vec<(Option<Wishes>, Content)>,
}

impl Stock {
    fn new_world(
        &mut self,
        options: &MatchOptions,
        wishes: Option<&Wishes>,
        seed: u64,
    ) -> Result<World, Error> {
        if options.load.is_some() {
            return self.launcher.new_world(options, seed);
        }
        let (program, files) = (&self.launcher.program, self.launcher.shelf.files());
        let content = match self.loaded.iter().find(|(known, _)| known.as_ref() == wishes) {
            Some((_, content)) => content.clone(),
            None => {
                let mut mods = files.mods().to_vec();
                mods.retain(|it| {
                    wishes.is_none_or(|wishes| wishes.mods.contains(&it.manifest().name))
                });
                let content = files.with(mods)?.load(&**program, &self.launcher.setup(options)?)?;
                self.loaded.drain(..self.loaded.len().saturating_sub(CACHED - 1));
                self.loaded.push((wishes.cloned(), content.clone()));
                content
            }
        };
        Ok(program.start(
            &content,
            seed,
            vec![Occupant::Empty; options.players.unwrap_or(2).into()],
        )?)
    }

    fn ledger(&self, room: &str) -> Ledger {
        let Launcher { program, home, options, .. } = &self.launcher;
        let named =
            |path: &Option<PathBuf>| path.as_ref().map(|path| path.with_added_extension(room));
        let usual = || {
            let path = home.fresh_path("replays", &format!("{room}.{}", Archive::SUFFIX));
            path.inspect_err(|error| tracing::warn!("{error}")).ok()
        };
        let archive = self.archive.clone().filter(|_| options.record.is_none());
        let record = named(&options.record).or_else(|| archive.as_ref().and_then(|_| usual()));
        let mut outputs = Outputs::new(
            program.clone(),
            home.clone(),
            record,
            named(&options.hash_log),
            options.sync_test,
        );
        (outputs.quiet, outputs.hosts, outputs.archive) = (true, true, archive);
        let (room, save, ended) =
            (room.into(), named(&options.save), self.ended.clone().map(|it| (self.last_tick, it)));
        Ledger { outputs, home: home.clone(), room, save, ended }
    }
}

impl Hosting for Stock {
    fn open(&mut self, room: &str, wishes: Option<&Wishes>) -> Result<Opened, String> {
        let mut options = self.options.clone();
        if let Some(wishes) = wishes {
            (options.map, options.load) = (wishes.map.clone().or(options.map), None);
            (options.variant, options.players) = (wishes.variant.clone(), Some(wishes.seats));
            (options.bots, options.skill, options.net) =
                (wishes.bots, wishes.skill, Some(wishes.mode));
        }
        let seed = options.seed.unwrap_or_else(|| u64::from_le_bytes(home::random()));
        let world = self.new_world(&options, wishes, seed).map_err(|why| why.to_string())?;
        let mut host = HostOptions::default();
        (host.mode, host.skill) =
            (options.net.unwrap_or(self.launcher.program.info().net), options.skill);
        (host.bots, host.seed, host.input_delay) = (options.bots, seed, options.input_delay);
        (host.last_tick, host.probe) = (Some(self.last_tick), probe());
        host.mods = Some(self.launcher.shelf.clone());
        Ok(Opened { world, options: host, records: Box::new(self.ledger(room)) })
    }
}

/// A room's files.
struct Ledger {
    outputs: Outputs,
    home: Home,
    room: String,
    save: Option<PathBuf>,
    ended: Option<(Tick, Sender<(World, Status)>)>,
}

impl Observer for Ledger {
    fn anchored(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        self.outputs.anchored(world)
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
        self.outputs.confirmed(confirmed).map(|()| self.outputs.flush())
    }
}

impl Records for Ledger {
    fn close(
        self: Box<Self>,
        world: Option<&World>,
        status: &Status,
        is_cut_short: bool,
    ) -> Vec<Result<String, String>> {
        let Self { outputs, home, room, save, ended } = *self;
        let program: Arc<dyn Program> = outputs.program.clone();
        let mut lines: Vec<_> = outputs.finish(world).into_iter().map(Err).collect();
        if let Some(world) = world {
            let path = save.map(Ok).or_else(|| {
                is_cut_short.then(|| home.fresh_path("saves", &format!("{room}.save")))
            });
            let save = |path: PathBuf| {
                super::save(program, world, &path)
                    .map(|()| format!("saved tick {} as {}", world.tick(), path.display()))
            };
            lines.extend(path.map(|path| path.and_then(save)));
            let ended =
                ended.filter(|(last, _)| world.tick() >= *last || world.outcome().is_some());
            ended
                .into_iter()
                .for_each(|(_, ended)| _ = ended.send((world.clone(), status.clone())));
        }
        lines.into_iter().map(|line| line.map_err(|error| error.to_string())).collect()
    }
}
