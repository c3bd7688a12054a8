//! `mod check`.

use crate::process::{Progress, shutdown};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use tickwright_mods::{Definitions, FileUsage, Finding, Mod, Scripts, UsageTracker, Vfs};
use tickwright_net::DOWNLOAD_LIMIT;
use tickwright_runtime::{Error, Launcher, MatchConfig, mods};
use tickwright_sim::{Bot, Content, Frame, Layer, Line, Occupant, Setup, TICK_RATE, World};

const TRIAL_SECONDS: u32 = 60;

/// What a check has found.
#[derive(Default)]
pub struct Report {
    /// The mod's files. There are none if the game does not load with it.
    pub entries: Vec<FileUsage>,
    /// Mistakes come first.
    pub findings: BTreeSet<Finding>,
    /// How many ticks bots have played.
    pub ticks: u64,
}

/// Loads a mod over the chosen ones, and has bots play with it.
pub fn check(launcher: &Launcher, path: &Path, config: &MatchConfig) -> Result<Report, Error> {
    let setup = launcher.setup(config)?;
    let chosen = launcher.mods.files();
    let mut report = Report::default();
    let checked = match chosen.open(&mods::locate(&launcher.home, path)) {
        Ok(opened) => Arc::new(opened),
        Err(error) => {
            report.add_mistake(error);
            return Ok(report);
        }
    };
    report.check_sharing(&checked);
    #[cfg(feature = "client")]
    for error in tickwright_media::check_assets(&*checked) {
        report.add_mistake(error);
    }

    let mut others = chosen.mods().to_vec();
    others.retain(|other| other.manifest() != checked.manifest());
    let mut all_mods = others.clone();
    all_mods.push(checked.clone());
    let content = report.load(launcher, &chosen.with(all_mods)?, &checked, &setup)?;
    report.check_names(&chosen, &checked);
    if !others.is_empty() {
        report.discard_findings_of_others(launcher, &chosen.with(others)?, &setup);
    }

    if let Some(content) = content {
        let seats = vec![Occupant::Empty; setup.seats.into()];
        let mut world = launcher.program.start(&content, config.seed.unwrap_or(0), seats)?;
        play(launcher, &mut world, config)?;
        report.ticks = world.tick().0;
        for fault in Scripts::faults(&world) {
            report.add_mistake(fault);
        }
    }
    Ok(report)
}

impl Report {
    fn add_mistake(&mut self, mistake: impl ToString) {
        self.findings.insert(Finding::Mistake(mistake.to_string()));
    }

    /// Packs and unpacks the mod, as a host and its guest would.
    fn check_sharing(&mut self, checked: &Mod) {
        if checked.manifest().size > DOWNLOAD_LIMIT {
            self.findings.insert(Finding::Warning(format!(
                "{}: it is larger than {} MiB, so guests have to install it themselves",
                checked.name(),
                DOWNLOAD_LIMIT >> 20
            )));
        } else if let Err(error) = Mod::unpack(checked.manifest(), &checked.archive()) {
            self.add_mistake(error);
        }
    }

    /// Loads the data for `setup` and for every other match that the mod has files for. Returns the
    /// first.
    fn load(
        &mut self,
        launcher: &Launcher,
        files: &Vfs,
        checked: &Mod,
        setup: &Setup,
    ) -> Result<Option<Content>, Error> {
        let mut tracker = UsageTracker::new(files, &*launcher.program);
        let mut content = None;
        let mut other_setups = Vec::new();
        match tracker.load(setup) {
            Ok(loaded) => {
                content = Some(loaded);
                other_setups = tracker.other_setups(checked.name(), setup);
            }
            Err(error) => self.add_mistake(error),
        }

        let progress = Progress::items("Loading", other_setups.len() as u64);
        for (done, other) in other_setups.iter().enumerate() {
            if shutdown::is_requested() {
                return Err(Error::Interrupted);
            }
            progress.set(done as u64);
            if !tracker.has_covered(other)
                && let Err(error) = tracker.load(other)
            {
                self.add_mistake(error);
            }
        }

        let usage = tracker.report();
        self.findings.extend(usage.findings);
        self.entries = usage.files;
        self.entries.retain(|entry| entry.mod_name == checked.name());
        Ok(content)
    }

    /// Looks for names that the game's Lua API lacks, in the files that are used.
    fn check_names(&mut self, game: &Vfs, checked: &Mod) {
        let unused_entries = self.entries.iter().filter(|entry| entry.usage.reason().is_some());
        let unused_paths = unused_entries.map(|entry| entry.path.as_str()).collect();
        self.findings.extend(Definitions::of(game).check(checked, &unused_paths));
    }

    /// Takes out what is found without the mod too.
    fn discard_findings_of_others(&mut self, launcher: &Launcher, others: &Vfs, setup: &Setup) {
        let mut tracker = UsageTracker::new(others, &*launcher.program);
        // An error is not among the findings that this gives, and so stays.
        let _ = tracker.load(setup);
        for finding in tracker.report().findings {
            self.findings.remove(&finding);
        }
    }
}

fn play(launcher: &Launcher, world: &mut World, config: &MatchConfig) -> Result<(), Error> {
    let program = &launcher.program;
    let last_tick = launcher.config.last_tick.unwrap_or((TRIAL_SECONDS * TICK_RATE).into());
    let skill = config.skill.unwrap_or_default();
    let mut bots: Vec<Bot> = world.seats().map(|seat| Bot::new(seat, 0, skill)).collect();
    let progress = Progress::ticks("Playing", Some(last_tick));
    while world.tick().0 < last_tick && world.outcome().is_none() {
        if shutdown::is_requested() {
            return Err(Error::Interrupted);
        }
        let mut frame = Frame::default();
        if world.tick().0 == 0 {
            frame.seats = world.seats().map(|seat| (seat, Occupant::Bot)).collect();
        }
        for bot in &mut bots {
            frame.add(bot.seat(), program.think(world, bot)?);
        }
        program.step(world, &frame)?;
        for line in world.lines().iter() {
            if let Line::Log(text) | Line::Announcement(text) = line {
                tracing::info!("{text}");
            }
        }
        progress.set(world.tick().0);
    }
    Ok(())
}
