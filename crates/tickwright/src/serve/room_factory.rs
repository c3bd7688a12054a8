//! Makes the matches of a server's rooms.

use super::config::ServeConfig;
use super::room_outputs::{EndedMatch, RoomOutputs};
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use tickwright_net::{HostOptions, Listing, Offer, RoomOptions, map_name};
use tickwright_runtime::{
    Error, Launcher, MatchConfig, OutputConfig, OutputPaths, Outputs, StreamOpener, home, probe,
};
use tickwright_server::{Archive, BoxError, Hosting, Opened, Resumed};
use tickwright_sim::{Content, Occupant, Setup, Tick, World};

/// How many kinds of game data are kept loaded.
const CACHE_LIMIT: usize = 16;

pub struct RoomFactory {
    launcher: Launcher,
    /// The options of a room whose guest asks for nothing.
    defaults: MatchConfig,
    archive: Option<Archive>,
    last_tick: Tick,
    /// What a room's leader can change its match to; `None` if a room has only one.
    offer: Option<Arc<Offer>>,
    /// With `--ticks`, where each match goes that has reached its end.
    ended: Option<Sender<EndedMatch>>,
    /// Game data by what was asked for, oldest first.
    cache: VecDeque<(Option<RoomOptions>, Content)>,
    /// By room, if the command line names files.
    match_counts: BTreeMap<String, MatchCount>,
}

/// How many matches of one room's name have begun, each of which gets files of its own.
#[derive(Default)]
struct MatchCount {
    earlier: u64,
    latest_has_begun: Arc<AtomicBool>,
}

impl RoomFactory {
    pub fn new(
        launcher: Launcher,
        config: &ServeConfig,
        defaults: MatchConfig,
        listing: &Listing,
        ended: Option<Sender<EndedMatch>>,
    ) -> Result<Self, Error> {
        let quota = config.replay_quota_bytes;
        let mut archive = None;
        if quota > 0 && launcher.config.outputs.record.is_none() {
            archive = Some(Archive::open(&launcher.home.path("replays"), quota)?);
        }
        let mut offer = Offer::default();
        offer.maps.clone_from(&listing.maps);
        offer.max_seats = listing.max_seats;
        Ok(Self {
            archive,
            offer: (!launcher.config.is_for_one_match()).then(|| Arc::new(offer)),
            last_tick: config.last_tick(&launcher),
            cache: VecDeque::new(),
            match_counts: BTreeMap::new(),
            ended,
            launcher,
            defaults,
        })
    }

    fn match_config(&self, room_options: Option<&RoomOptions>) -> MatchConfig {
        let mut config = self.defaults.clone();
        if let Some(room_options) = room_options {
            config.map = room_options.map.clone().or(config.map);
            config.variant.clone_from(&room_options.variant);
            config.options.clone_from(&room_options.options);
            config.players = Some(room_options.seats);
            config.bots = room_options.bots;
            config.skill = Some(room_options.skill);
            config.net = Some(room_options.mode);
        }
        config
    }

    fn content(
        &mut self,
        setup: &Setup,
        room_options: Option<&RoomOptions>,
    ) -> Result<Content, Error> {
        if let Some((_, content)) = self.cache.iter().find(|(key, _)| key.as_ref() == room_options)
        {
            return Ok(content.clone());
        }
        let files = self.launcher.mods.files();
        let mut mods = files.mods().to_vec();
        if let Some(room_options) = room_options {
            mods.retain(|offered| room_options.mods.contains(&offered.manifest().name));
        }

        let content = files.with(mods)?.load(&*self.launcher.program, setup)?;
        if self.cache.len() == CACHE_LIMIT {
            self.cache.pop_front();
        }
        self.cache.push_back((room_options.cloned(), content.clone()));
        Ok(content)
    }

    fn open_new(
        &mut self,
        room: &str,
        room_options: Option<&RoomOptions>,
    ) -> Result<Opened, Error> {
        let config = self.match_config(room_options);
        let mut options = self.common_options();
        options.mode = config.net.unwrap_or(self.launcher.program.info().net);
        options.skill = config.skill.unwrap_or_default();
        options.bots = config.bots;
        options.map = config.map.as_deref().map(map_name);

        let setup = options.setup.insert(self.launcher.setup(&config)?);
        let content = self.content(setup, room_options)?;
        let seats = vec![Occupant::Empty; config.seats().into()];
        let world = self.launcher.program.start(&content, options.seed, seats)?;
        Ok(self.with_outputs(room, world, options))
    }

    /// What every room has.
    fn common_options(&self) -> HostOptions {
        let mut options = HostOptions::default();
        options.seed = self.defaults.seed.unwrap_or_else(home::random_seed);
        options.input_delay = self.defaults.input_delay;
        options.last_tick = Some(self.last_tick);
        options.probe = probe(self.launcher.program.info());
        options.mods = Some(self.launcher.mods.clone());
        options.maps = Some(self.launcher.mods.clone());
        options.lasts = self.offer.is_some();
        options.offer.clone_from(&self.offer);
        options
    }

    fn with_outputs(&mut self, room: &str, world: World, options: HostOptions) -> Opened {
        let archive = self.archive.clone();
        let sync_test = self.launcher.config.sync_test;
        let name = String::from(room);
        let usual_config = move || OutputConfig {
            default_replay: archive.clone().map(|archive| replay_in(archive, name.clone())),
            sync_test,
            is_host: true,
            ignores_scripts: true,
            ..OutputConfig::default()
        };
        let mut config = usual_config();
        self.name_files(room, &mut config);

        let program = self.launcher.program.clone();
        let home = self.launcher.home.clone();
        let outputs = RoomOutputs {
            outputs: self.launcher.outputs(config),
            next_outputs: Box::new(move || {
                Outputs::new(program.clone(), home.clone(), usual_config())
            }),
            last_tick: self.last_tick,
            ended: self.ended.clone(),
        };
        Opened { world, options, records: Box::new(outputs) }
    }

    /// Each file that the command line names gets the extension `ROOM`, or `ROOM.2` for the second
    /// match that begins under that name, and so on.
    fn name_files(&mut self, room: &str, config: &mut OutputConfig) {
        let named = &self.launcher.config.outputs;
        if named.record.is_none() && named.save.is_none() && named.hash_log.is_none() {
            return;
        }
        let count = self.match_counts.entry(room.into()).or_default();
        if count.latest_has_begun.swap(false, Ordering::Relaxed) {
            count.earlier += 1;
        }
        let extension = match count.earlier {
            0 => room.into(),
            earlier => format!("{room}.{}", earlier + 1),
        };
        let extend = |path: &PathBuf| path.with_added_extension(&extension);
        config.paths = OutputPaths {
            record: named.record.as_ref().map(extend),
            save: named.save.as_ref().map(extend),
            hash_log: named.hash_log.as_ref().map(extend),
            screenshot: None,
        };
        config.begun = count.latest_has_begun.clone();
    }
}

fn replay_in(archive: Archive, room: String) -> StreamOpener {
    Box::new(move || {
        let (path, file) = archive.start(&home::timestamp(), &room)?;
        Ok((path, Box::new(file)))
    })
}

impl Hosting for RoomFactory {
    fn open(&mut self, room: &str, room_options: Option<&RoomOptions>) -> Result<Opened, BoxError> {
        Ok(self.open_new(room, room_options)?)
    }

    fn resume(&mut self, room: &str, save: Resumed) -> Result<Opened, BoxError> {
        let mut options = self.common_options();
        options.mode = save.room_options.mode;
        options.skill = save.room_options.skill;
        options.bots = save.room_options.bots;
        options.resumes = save.info;
        // An older save has its variant in the file of its room alone.
        if let Some(info) = &mut options.resumes
            && info.variant.is_none()
        {
            info.variant = save.room_options.variant;
        }
        Ok(self.with_outputs(room, save.world, options))
    }
}
