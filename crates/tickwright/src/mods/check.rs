//! `mod check`.

use crate::Error;
use crate::cli::{MatchOptions, Progress};
use crate::run::{Launcher, interrupted};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use tickwright_mods::{Definitions, Entry, Finding, Mod, Scripts, Survey, Vfs};
use tickwright_net::DOWNLOAD_LIMIT;
use tickwright_sim::{Bot, Content, Frame, Layer, Line, Occupant, Setup, TICK_RATE, World};

const TRIAL_SECONDS: u32 = 60;

/// What a check has found.
#[derive(Default)]
pub struct Report {
    /// The mod's files. There are none if the game does not load with it.
    pub entries: Vec<Entry>,
    /// Mistakes come first.
    pub findings: BTreeSet<Finding>,
    /// How many ticks bots have played.
    pub ticks: u64,
}

/// Loads a mod over the chosen ones, and has bots play with it.
pub fn check(launcher: &Launcher, path: &Path, options: &MatchOptions) -> Result<Report, Error> {
    let setup = launcher.setup(options)?;
    let chosen = launcher.shelf.files();
    let mut report = Report::default();
    let it = match chosen.open(&super::shelf::locate(&launcher.home, path)) {
        Ok(it) => Arc::new(it),
        Err(error) => {
            report.refuse(error);
            return Ok(report);
        }
    };
    report.check_sharing(&it);
    #[cfg(feature = "client")]
    for error in tickwright_media::check_assets(&*it) {
        report.refuse(error);
    }
    let mut others = chosen.mods().to_vec();
    others.retain(|other| other.manifest() != it.manifest());
    let files = chosen.with([&others[..], std::slice::from_ref(&it)].concat())?;
    let content = report.load(launcher, &files, &it, &setup)?;
    let unused = report.entries.iter().filter(|entry| entry.verdict.why().is_some());
    let unused = unused.map(|entry| &*entry.path).collect();
    report.findings.extend(Definitions::of(&chosen).check(&*it, &unused));
    if !others.is_empty() {
        report.forgive(launcher, &chosen.with(others)?, &setup);
    }
    if let Some(content) = content {
        let seats = vec![Occupant::Empty; setup.seats.into()];
        let mut world = launcher.program.start(&content, options.seed.unwrap_or(0), seats)?;
        play(launcher, &mut world, options)?;
        report.ticks = world.tick().0;
        report.findings.extend(Scripts::faults(&world).into_iter().map(Finding::Mistake));
    }
    Ok(report)
}

impl Report {
    pub fn has_passed(&self) -> bool {
        !self.findings.iter().any(|finding| matches!(finding, Finding::Mistake(_)))
    }

    fn refuse(&mut self, why: impl ToString) {
        self.findings.insert(Finding::Mistake(why.to_string()));
    }

    /// Does what a host and its guest would.
    fn check_sharing(&mut self, it: &Mod) {
        if it.manifest().size > DOWNLOAD_LIMIT {
            self.findings.insert(Finding::Warning(format!(
                "{}: it is larger than {} MiB, so guests have to install it themselves",
                it.name(),
                DOWNLOAD_LIMIT >> 20
            )));
        } else if let Err(error) = Mod::unpack(it.manifest(), &it.archive()) {
            self.refuse(error);
        }
    }

    /// Loads the data for `setup` and for every other match that `it` has files for. Returns the
    /// first.
    fn load(
        &mut self,
        launcher: &Launcher,
        files: &Vfs,
        it: &Mod,
        setup: &Setup,
    ) -> Result<Option<Content>, Error> {
        let mut survey = Survey::new(files, &*launcher.program);
        let content = survey.load(setup).map_err(|error| self.refuse(error)).ok();
        let others = if content.is_some() { survey.other_setups(it.name(), setup) } else { vec![] };
        let progress = Progress::items("Loading", others.len() as u64);
        for (done, other) in (0..).zip(&others) {
            if interrupted() {
                return Err(Error::Interrupted);
            }
            progress.set(done);
            if !survey.has_covered(other)
                && let Err(error) = survey.load(other)
            {
                self.refuse(error);
            }
        }
        let account = survey.account();
        self.findings.extend(account.findings);
        self.entries = account.entries;
        self.entries.retain(|entry| entry.owner == it.name());
        Ok(content)
    }

    /// Takes out what is found without the mod too.
    fn forgive(&mut self, launcher: &Launcher, without: &Vfs, setup: &Setup) {
        let mut survey = Survey::new(without, &*launcher.program);
        // An error is not among the findings of an account, and so stays.
        let _ = survey.load(setup);
        for finding in survey.account().findings {
            self.findings.remove(&finding);
        }
    }
}

fn play(launcher: &Launcher, world: &mut World, options: &MatchOptions) -> Result<(), Error> {
    let program = &launcher.program;
    let last = launcher.options.ticks.unwrap_or((TRIAL_SECONDS * TICK_RATE).into());
    let skill = options.skill.unwrap_or_default();
    let mut bots: Vec<_> = world.seats().map(|seat| Bot::new(seat, 0, skill)).collect();
    let progress = Progress::ticks("Playing", Some(last));
    while world.tick().0 < last && world.outcome().is_none() {
        if interrupted() {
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
