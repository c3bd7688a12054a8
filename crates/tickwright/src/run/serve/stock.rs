//! The matches of a server's rooms.

use super::{last_tick, ledger::Ledger};
use crate::cli::{MatchOptions, ServerOptions};
use crate::run::{Launcher, probe};
use crate::{Error, home};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use tickwright_net::{HostOptions, Status, Wishes};
use tickwright_server::{Archive, Hosting, Opened, Resumed};
use tickwright_sim::{Content, Occupant, Tick, World};

/// How many kinds of game data are kept loaded.
const CACHED: usize = 16;

pub struct Stock {
    launcher: Launcher,
    options: MatchOptions,
    archive: Option<Archive>,
    last_tick: Tick,
    /// With `--ticks`, where each match goes that has reached its end.
    ended: Option<Sender<(World, Status)>>,
    /// Oldest first.
    loaded: Vec<(Option<Wishes>, Content)>,
    /// By room, if the command line names files.
    turns: BTreeMap<String, Turn>,
}

/// Which match of a room's name has the next files.
#[derive(Default)]
struct Turn {
    earlier: u64,
    has_begun: Arc<AtomicBool>,
}

impl Stock {
    pub fn new(
        launcher: Launcher,
        server: &ServerOptions,
        options: MatchOptions,
        ended: Option<Sender<(World, Status)>>,
    ) -> Result<Self, Error> {
        let quota = u64::from(server.replay_quota) << 20;
        let mut archive = None;
        if quota > 0 && launcher.options.record.is_none() {
            archive = Some(Archive::open(&launcher.home.path("replays"), quota)?);
        }
        Ok(Self {
            archive,
            last_tick: last_tick(&launcher, server),
            loaded: Vec::new(),
            turns: BTreeMap::new(),
            ended,
            launcher,
            options,
        })
    }

    fn new_world(
        &mut self,
        options: &MatchOptions,
        wishes: Option<&Wishes>,
        seed: u64,
    ) -> Result<World, Error> {
        let program = &self.launcher.program;
        let files = self.launcher.shelf.files();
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

    fn seed(&self) -> u64 {
        self.options.seed.unwrap_or_else(|| u64::from_le_bytes(home::random()))
    }

    /// Adds to `host` what every room has.
    fn opened(&mut self, room: &str, world: World, mut host: HostOptions) -> Opened {
        host.input_delay = self.options.input_delay;
        host.last_tick = Some(self.last_tick);
        host.probe = probe();
        host.mods = Some(self.launcher.shelf.clone());
        let (extension, begun) = self.take_turn(room);
        let archive = self.archive.clone();
        let ended = self.ended.clone().map(|it| (self.last_tick, it));
        let ledger = Ledger::new(&self.launcher, room, &extension, begun, archive, ended);
        Opened { world, options: host, records: Box::new(ledger) }
    }

    /// `ROOM`, and `ROOM.2` for the second match that begins under that name, and so on.
    fn take_turn(&mut self, room: &str) -> (String, Arc<AtomicBool>) {
        let named = &self.launcher.options;
        if named.record.is_none() && named.save.is_none() && named.hash_log.is_none() {
            return (room.into(), Arc::default());
        }
        let turn = self.turns.entry(room.into()).or_default();
        if turn.has_begun.swap(false, Ordering::Relaxed) {
            turn.earlier += 1;
        }
        let extension = match turn.earlier {
            0 => room.into(),
            earlier => format!("{room}.{}", earlier + 1),
        };
        (extension, turn.has_begun.clone())
    }
}

impl Hosting for Stock {
    fn open(&mut self, room: &str, wishes: Option<&Wishes>) -> Result<Opened, String> {
        let mut options = self.options.clone();
        if let Some(wishes) = wishes {
            options.map = wishes.map.clone().or(options.map);
            options.variant = wishes.variant.clone();
            options.players = Some(wishes.seats);
            options.bots = wishes.bots;
            options.skill = Some(wishes.skill);
            options.net = Some(wishes.mode);
        }
        let mut host = HostOptions::default();
        host.seed = self.seed();
        host.mode = options.net.unwrap_or(self.launcher.program.info().net);
        host.skill = options.skill.unwrap_or_default();
        host.bots = options.bots;
        let map = options.map.as_deref().and_then(|map| Path::new(map).file_stem());
        host.map = map.map(|name| name.to_string_lossy().into());
        let world = self.new_world(&options, wishes, host.seed).map_err(|why| why.to_string())?;
        Ok(self.opened(room, world, host))
    }

    fn resume(&mut self, room: &str, save: Resumed) -> Result<Opened, String> {
        let mut host = HostOptions::default();
        host.seed = self.seed();
        host.mode = save.wishes.mode;
        host.skill = save.wishes.skill;
        host.bots = save.wishes.bots;
        host.resumes = save.info;
        Ok(self.opened(room, save.world, host))
    }
}
