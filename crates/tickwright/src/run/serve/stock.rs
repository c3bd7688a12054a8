//! The matches of a server's rooms.

use super::{last_tick, ledger::Ledger};
use crate::cli::{MatchOptions, ServerOptions};
use crate::run::{Launcher, probe};
use crate::{Error, home};
use std::sync::mpsc::Sender;
use tickwright_net::{HostOptions, Status, Wishes};
use tickwright_server::{Archive, Hosting, Opened};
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
}

impl Stock {
    pub fn new(
        launcher: Launcher,
        server: &ServerOptions,
        options: MatchOptions,
        ended: Option<Sender<(World, Status)>>,
    ) -> Self {
        let quota = u64::from(server.replay_quota) << 20;
        Self {
            archive: (quota > 0).then(|| Archive::open(&launcher.home.path("replays"), quota)),
            last_tick: last_tick(&launcher, server),
            loaded: Vec::new(),
            ended,
            launcher,
            options,
        }
    }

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
}

impl Hosting for Stock {
    fn open(&mut self, room: &str, wishes: Option<&Wishes>) -> Result<Opened, String> {
        let mut options = self.options.clone();
        if let Some(wishes) = wishes {
            (options.map, options.load) = (wishes.map.clone().or(options.map), None);
            (options.variant, options.players) = (wishes.variant.clone(), Some(wishes.seats));
            (options.bots, options.skill, options.net) =
                (wishes.bots, Some(wishes.skill), Some(wishes.mode));
        }
        let seed = options.seed.unwrap_or_else(|| u64::from_le_bytes(home::random()));
        let world = self.new_world(&options, wishes, seed).map_err(|why| why.to_string())?;
        let mut host = HostOptions::default();
        (host.mode, host.skill) = (
            options.net.unwrap_or(self.launcher.program.info().net),
            options.skill.unwrap_or_default(),
        );
        (host.bots, host.seed, host.input_delay) = (options.bots, seed, options.input_delay);
        (host.last_tick, host.probe) = (Some(self.last_tick), probe());
        host.mods = Some(self.launcher.shelf.clone());
        let ended = self.ended.clone().map(|it| (self.last_tick, it));
        let ledger = Ledger::new(&self.launcher, room, self.archive.clone(), ended);
        Ok(Opened { world, options: host, records: Box::new(ledger) })
    }
}
