//! What a match leaves behind as it runs: a replay, a hash log, desync reports and notices.

mod desync_report;
mod streams;

use crate::config::OutputPaths;
use crate::error::Error;
use crate::home::{self, Home};
use crate::summary::Summary;
use crate::{saves, tracy};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
pub use streams::StreamOpener;
use streams::{Destination, OutputStream, Sink};
use tickwright_files::{Kind, Stream};
use tickwright_net::{
    Confirmed, Desync, EndedMatch, MatchInfo, Notice, Observer, Recorder, Status, SyncTest,
    Timeline,
};
use tickwright_scores::{Added, Finished, Scoreboard};
use tickwright_sim::{Line, Program, Tick, World};

/// The most desync reports of a match. A game that cannot stay in sync would fill the disk.
const DESYNC_REPORT_LIMIT: u32 = 5;

/// What one match is to write.
#[derive(Default)]
pub struct OutputConfig {
    /// The files that were asked for by name.
    pub paths: OutputPaths,
    /// Starts the replay, if `paths` names none.
    pub default_replay: Option<StreamOpener>,
    /// Whether a new replay is started in the home folder, when one cannot go on.
    pub restarts_replay: bool,
    /// Whether every tick is simulated again.
    pub sync_test: bool,
    /// Whether the match goes on the home folder's scoreboard if it finishes.
    pub records_score: bool,
    /// Whether this process hosts the match.
    pub is_host: bool,
    /// Whether what scripts log and announce is passed over.
    pub ignores_scripts: bool,
    /// It is set when the match begins, which is when its files are opened.
    pub begun: Arc<AtomicBool>,
}

/// Starts a replay in the home folder, under the date and the time.
pub fn replay_in_home(home: &Home) -> StreamOpener {
    let folder = home.path("replays");
    Box::new(move || {
        let stream = Stream::create_new(&folder, &home::timestamp(), "replay")?;
        Ok((stream.path().into(), Box::new(stream)))
    })
}

/// The observer of a session that writes its files.
pub struct Outputs {
    program: Arc<dyn Program>,
    home: Home,
    config: OutputConfig,
    recording: OutputStream<Recorder<Sink>>,
    hash_log: OutputStream<BufWriter<Sink>>,
    sync_test: Option<SyncTest>,
    info: Option<Arc<MatchInfo>>,
    /// The last tick that was anchored or confirmed.
    last_tick: Option<Tick>,
    desync_reports: u32,
    /// Whether the first world had a result already. A match is counted where it ends, and not again
    /// where it is loaded.
    began_decided: bool,
    /// Those that nobody has taken yet.
    pub(crate) notices: Vec<Notice>,
    /// Likewise, the matches that have ended while their session goes on.
    pub(crate) summaries: Vec<Summary>,
}

impl Outputs {
    /// No file is touched until the match begins.
    pub fn new(program: Arc<dyn Program>, home: Home, mut config: OutputConfig) -> Self {
        let replay = match config.paths.record.clone() {
            Some(path) => Some(Destination::Named(path, Kind::Replay)),
            None => config.default_replay.take().map(Destination::Opened),
        };
        let hash_log =
            config.paths.hash_log.clone().map(|path| Destination::Named(path, Kind::HashLog));
        Self {
            recording: OutputStream::new(replay),
            hash_log: OutputStream::new(hash_log),
            sync_test: config.sync_test.then(|| SyncTest::new(program.clone())),
            program,
            home,
            config,
            info: None,
            last_tick: None,
            desync_reports: 0,
            began_decided: false,
            notices: Vec::new(),
            summaries: Vec::new(),
        }
    }

    pub(crate) fn is_host(&self) -> bool {
        self.config.is_host
    }

    /// Whether the match ever left its lobby.
    pub(crate) fn has_begun(&self) -> bool {
        self.last_tick.is_some()
    }

    /// `shown` is the timeline as far as the local players may see it.
    pub(crate) fn summarise(
        &self,
        world: Option<&World>,
        status: Status,
        shown: Option<&Timeline>,
    ) -> Summary {
        let mut summary = Summary::new(self.program.clone(), world, status, shown);
        summary.is_new_result &= !self.began_decided;
        summary
    }

    /// Whether a save was asked for by name.
    pub fn has_save_path(&self) -> bool {
        self.config.paths.save.is_some()
    }

    /// The first thing asked for that a snapshot guest cannot do, as the command line names it.
    pub(crate) fn option_that_needs_whole_world(&self) -> Option<&'static str> {
        let paths = &self.config.paths;
        if paths.record.is_some() {
            Some("--record")
        } else if paths.hash_log.is_some() {
            Some("--hash-log")
        } else if paths.save.is_some() {
            Some("--save")
        } else if self.config.sync_test {
            Some("--sync-test")
        } else {
            None
        }
    }

    /// Writes out the hash log, and warns of a file that has failed since the last call.
    pub fn flush(&mut self) {
        self.hash_log.write(BufWriter::flush);
        if let Some(warning) = self.recording.take_warning() {
            self.notice(Notice::Warning(warning));
        }
        if let Some(warning) = self.hash_log.take_warning() {
            self.notice(Notice::Warning(warning));
        }
    }

    /// Saves at the path that was asked for, or else in the home folder.
    pub fn save_match(&self, world: &World) -> Result<PathBuf, Error> {
        let path = self.config.paths.save.as_deref();
        saves::save_match(self.program.clone(), world, self.info.as_deref(), path, &self.home)
    }

    /// Completes the files, and returns what went wrong with them.
    pub fn finish(mut self, world: Option<&World>) -> Vec<Error> {
        // First, since the rest runs a game's code and may wait for another process.
        self.recording.close(Recorder::finish);
        self.close_hash_log();

        let mut failures = Vec::new();
        if let Some(world) = world {
            for module in self.program.modules().iter().rev() {
                if let Err(error) = module.shut_down(world) {
                    tracing::warn!("{error}");
                }
            }
            failures.extend(self.record_score(world).err());
        }
        failures.extend(self.recording.into_failure());
        failures.extend(self.hash_log.into_failure());
        failures
    }

    /// For the next match of the same session. No file that was named is written twice.
    fn successor(&self) -> Self {
        let config = OutputConfig {
            paths: OutputPaths::default(),
            default_replay: self.config.restarts_replay.then(|| replay_in_home(&self.home)),
            begun: self.config.begun.clone(),
            ..self.config
        };
        Self::new(self.program.clone(), self.home.clone(), config)
    }

    fn close_hash_log(&mut self) {
        self.hash_log.close(|log| log.into_inner().map_err(|error| error.into_error()));
    }

    fn record_score(&self, world: &World) -> Result<(), Error> {
        if !self.config.records_score || self.began_decided {
            return Ok(());
        }
        let info = self.info.clone().unwrap_or_default();
        let now = jiff::Timestamp::now();
        let Some(finished) = Finished::new(&*self.program, world, &info, now) else {
            return Ok(());
        };
        match Scoreboard::add(&self.home.scoreboard(), &finished)? {
            Added::Recorded => {}
            other => tracing::info!("{other} {}", finished.line_up()),
        }
        Ok(())
    }

    fn open_files(&mut self) {
        self.config.begun.store(true, Ordering::Relaxed);
        self.recording.open(|file| Recorder::new(self.program.clone(), file));
        self.hash_log.open(BufWriter::new);
        if let Some(info) = &self.info {
            self.recording.write(|recorder| recorder.describe(info));
        }
    }

    fn pass_on_script_lines(&mut self, world: &World) {
        for line in world.lines().iter() {
            match line {
                Line::Announcement(text) => self.notice(Notice::Info(text.clone())),
                Line::Warning(text) => self.notice(Notice::Warning(text.clone())),
                Line::Log(text) => tracing::info!("{text}"),
                _ => {}
            }
        }
    }

    fn report_desync(&mut self, desync: &Desync) {
        if self.desync_reports == DESYNC_REPORT_LIMIT {
            tracing::warn!("another desync at tick {}", desync.tick);
            return;
        }
        self.desync_reports += 1;
        tracing::warn!("{desync}");
        match desync_report::write(desync, &self.program, self.info.as_deref(), &self.home) {
            Ok(folder) => tracing::warn!("the report and both worlds are in {}", folder.display()),
            Err(error) => tracing::warn!("{error}"),
        }
    }
}

impl Observer for Outputs {
    fn anchored(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        match self.last_tick.replace(world.tick()) {
            None => {
                self.began_decided = world.outcome().is_some();
                self.open_files();
            }
            Some(last) if last != world.tick() && self.recording.is_open() => {
                self.recording.close(Recorder::finish);
                let text = format!("The recording ends at tick {last}, as it cannot follow a seek");
                self.notice(Notice::Info(text));
            }
            Some(_) => {}
        }
        self.recording.write(|recorder| recorder.keyframe(world));
        if let Some(sync_test) = &mut self.sync_test {
            sync_test.anchored(world)?;
        }
        Ok(())
    }

    fn rejoined(&mut self, world: &World, has_diverged: bool) -> Result<(), tickwright_net::Error> {
        let last = self.last_tick.replace(world.tick()).unwrap_or_default();
        if has_diverged && self.hash_log.is_open() {
            self.close_hash_log();
            let text =
                format!("The hash log ends at tick {last}, as the others went on without you");
            self.notice(Notice::Info(text));
        }
        if self.recording.is_open() {
            self.recording.close(Recorder::finish);
            let text =
                format!("The recording ends at tick {last}, as the others went on without you");
            self.notice(Notice::Info(text));
            if self.config.restarts_replay && self.config.paths.record.is_none() {
                self.flush();
                let next = Destination::Opened(replay_in_home(&self.home));
                self.recording = OutputStream::new(Some(next));
                self.open_files();
            }
        }
        self.anchored(world)
    }

    fn ended(&mut self, ended: &EndedMatch) {
        let mut summary = self.summarise(ended.world(), ended.status.clone(), ended.shown);
        let mut last = std::mem::replace(self, self.successor());
        self.notices = std::mem::take(&mut last.notices);
        self.summaries = std::mem::take(&mut last.summaries);
        summary.failures = last.finish(ended.world());
        self.summaries.push(summary);
    }

    fn hosting_changed(&mut self, is_host: bool) {
        self.config.is_host = is_host;
        self.config.records_score = is_host;
    }

    fn described(&mut self, info: &Arc<MatchInfo>) {
        self.info = Some(info.clone());
        self.recording.write(|recorder| recorder.describe(info));
    }

    fn rewound(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        self.last_tick = Some(world.tick());
        self.recording.write(|recorder| recorder.rewind(world.tick()));
        self.anchored(world)
    }

    fn swapped(
        &mut self,
        program: &Arc<dyn Program>,
        world: &World,
    ) -> Result<(), tickwright_net::Error> {
        self.program = program.clone();
        if let Some(sync_test) = &mut self.sync_test {
            *sync_test = SyncTest::new(program.clone());
        }
        self.recording.write(|recorder| recorder.swap(program.clone()));
        self.anchored(world)
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
        tracy::mark_tick();
        self.last_tick = Some(confirmed.tick);
        self.recording.write(|recorder| recorder.frame(confirmed));
        if confirmed.frame.reload.is_some() {
            self.notice(Notice::Info(format!("Reloaded at tick {}", confirmed.tick)));
        }
        // So that guests, and whoever watches the replay, know of a cheat.
        if !self.config.is_host
            && let Some(line) = &confirmed.frame.console
        {
            self.notice(Notice::console(line));
        }
        if let Some(world) = confirmed.world {
            if !self.config.ignores_scripts {
                self.pass_on_script_lines(world);
            }
            self.hash_log.write(|log| writeln!(log, "{} {:016x}", confirmed.tick, world.hash()));
        }
        if let Some(sync_test) = &mut self.sync_test {
            sync_test.confirmed(confirmed)?;
        }
        Ok(())
    }

    fn notice(&mut self, notice: Notice) {
        match &notice {
            Notice::Desync(desync) => self.report_desync(desync),
            Notice::Warning(text) => tracing::warn!("{text}"),
            Notice::Reply(_) => {}
            other => tracing::info!("{other}"),
        }
        self.notices.push(notice);
    }
}
