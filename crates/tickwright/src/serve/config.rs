//! From what an operator asks for to what the server crate needs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tickwright_files::{self as files, Kind};
use tickwright_net::parts::Limits;
use tickwright_net::{HostKey, Listing, MatchInfo, RoomOptions, check_mode};
use tickwright_runtime::network::address;
use tickwright_runtime::{Error, Launcher, MatchConfig, probe, saves};
use tickwright_server::{BoxError, Config, Resumed, Timeouts};
use tickwright_sim::{Program, Tick, World};

/// Guests can ask for this many seats, or for as many as the server's own options have.
const SEAT_LIMIT: u16 = 16;
const DEFAULT_WORKER_LIMIT: usize = 8;
/// A room whose one update takes longer is taken to be stuck.
const OVERRUN: Duration = Duration::from_secs(5);
const AGONES_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";

/// The server's own options. `serve --help` describes each.
pub struct ServeConfig {
    pub listen: Option<String>,
    pub code: bool,
    pub metrics: Option<String>,
    pub workers: Option<usize>,
    pub max_rooms: usize,
    pub max_connections: usize,
    pub max_per_address: usize,
    pub max_handshakes: usize,
    pub match_ticks: u64,
    pub replay_quota_bytes: u64,
    pub save_quota_bytes: u64,
    pub bans: Option<PathBuf>,
    pub drain: Duration,
}

impl ServeConfig {
    /// Where each room's match stops.
    pub(super) fn last_tick(&self, launcher: &Launcher) -> Tick {
        Tick(launcher.config.last_tick.unwrap_or(self.match_ticks))
    }
}

pub fn agones_port() -> Result<Option<u16>, Error> {
    let Some(value) = std::env::var_os(AGONES_VARIABLE) else { return Ok(None) };
    match value.to_string_lossy().trim().parse() {
        Ok(port) => Ok(Some(port)),
        Err(_) => Err(Error::about(AGONES_VARIABLE, "it is not a port")),
    }
}

/// The match that `--load` names, as it was saved unless the options say otherwise.
pub fn load_save(
    launcher: &Launcher,
    config: &ServeConfig,
    defaults: &MatchConfig,
) -> Result<Option<Resumed>, Error> {
    if defaults.load.is_none() {
        return Ok(None);
    }
    let opening = launcher.opening(defaults, 0)?;
    let world = &opening.world;
    if world.outcome().is_some() || world.tick() >= config.last_tick(launcher) {
        return Err(Error::usage("the match that --load names is over, or past the last tick"));
    }
    let mut room_options = RoomOptions::default();
    room_options.seats = world.seats().len() as u16;
    room_options.bots = defaults.bots;
    room_options.mode = opening.mode(defaults, &*launcher.program, true);
    room_options.skill = opening.skill(defaults);
    if let Some(saved) = &opening.saved {
        room_options.map.clone_from(&saved.map);
        room_options.variant.clone_from(&saved.variant);
        room_options.options.clone_from(&saved.options);
    }
    room_options.mods =
        world.content().mods().iter().map(|manifest| manifest.name.clone()).collect();
    Ok(Some(Resumed { world: opening.world, info: opening.saved, room_options }))
}

pub fn server_config(
    launcher: &Launcher,
    config: &ServeConfig,
    defaults: &MatchConfig,
    load: Option<Resumed>,
) -> Result<Config, Error> {
    let ports = &launcher.settings.current.network;
    let password = defaults.required_password()?;
    let offer = offer(launcher, defaults)?;
    let bans = config.bans.clone().unwrap_or_else(|| launcher.home.path("bans.txt"));
    files::protect(&bans, Kind::Bans);
    let listen = address::listening(config.listen.as_deref(), ports.udp_port)?;
    let metrics = match &config.metrics {
        Some(text) => Some(address::resolve(text, ports.tcp_port)?),
        None => None,
    };
    let cores = std::thread::available_parallelism().map_or(2, usize::from);
    Ok(Config {
        program: launcher.program.clone(),
        probe: probe(launcher.program.info()),
        listen,
        metrics,
        agones: agones_port()?,
        key: HostKey::of(&launcher.home.secret()?),
        password,
        offer,
        limits: Limits {
            connections: config.max_connections,
            per_address: config.max_per_address,
            handshakes: config.max_handshakes,
            always_retry: true,
        },
        rooms: config.max_rooms,
        workers: config.workers.unwrap_or(cores.min(DEFAULT_WORKER_LIMIT)),
        overrun: OVERRUN,
        drain: config.drain,
        timeouts: Timeouts::default(),
        load,
        saves: launcher.home.path("saves"),
        saved_rooms: launcher.home.path("rooms"),
        save_quota: config.save_quota_bytes,
        encode,
        scores: launcher.home.scoreboard(),
        bans,
    })
}

/// The options of a new room, and what guests can choose instead. What would fail in every room
/// fails now.
fn offer(launcher: &Launcher, defaults: &MatchConfig) -> Result<Listing, Error> {
    let info = launcher.program.info();
    let opening = launcher.opening(defaults, 0)?;
    let maps = launcher.maps();
    let files = launcher.mods.files();

    let mut usual = RoomOptions::default();
    usual.seats = opening.world.seats().len() as u16;
    usual.bots = defaults.bots;
    usual.mode = opening.mode(defaults, &*launcher.program, true);
    usual.skill = opening.skill(defaults);
    usual.mods = files.mods().iter().map(|chosen| chosen.manifest().name.clone()).collect();
    usual.map = defaults.map.clone().filter(|map| maps.contains(map));
    let setup = launcher.setup(defaults)?;
    usual.variant = setup.variant.map(Into::into);
    usual.options = setup.options;
    if usual.bots > usual.seats {
        return Err(Error::Usage(format!(
            "--bots {} is too many for {} seats (--players)",
            usual.bots, usual.seats
        )));
    }
    check_mode(&*launcher.program, usual.mode, true)?;

    let mut offer = Listing::default();
    offer.maps = maps;
    offer.max_seats = info.max_seats.min(SEAT_LIMIT).max(usual.seats);
    offer.defaults = usual;
    Ok(offer)
}

fn encode(program: Arc<dyn Program>, world: &World, info: &MatchInfo) -> Result<Vec<u8>, BoxError> {
    Ok(saves::encode(program, world, Some(info))?)
}
