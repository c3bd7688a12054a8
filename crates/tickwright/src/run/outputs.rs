//! What a match leaves behind as it runs: a replay, a hash log, desync reports and news.

use super::saves::{encode, save_match};
use super::streams::{Destination, Opener, Output, Sink};
use crate::Error;
use crate::home::{self, Home};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tickwright_files::{self as files, Kind};
use tickwright_net::{Confirmed, Desync, MatchInfo, Notice, Observer, Recorder, SyncTest};
use tickwright_server::{Added, Finished, Scoreboard};
use tickwright_sim::{Line, Program, Tick, World};

/// A game that cannot stay in sync would otherwise fill the disk.
const DESYNC_REPORTS: u32 = 5;

pub struct Outputs {
    pub program: Arc<dyn Program>,
    home: Home,
    recording: Output<Recorder<Sink>>,
    hash_log: Output<BufWriter<Sink>>,
    info: Option<Arc<MatchInfo>>,
    sync_test: Option<SyncTest>,
    /// The last tick that was anchored or confirmed.
    tick: Option<Tick>,
    reports: u32,
    /// An option of the command line that cannot be done with only a part of the world.
    pub needs_whole_world: Option<&'static str>,
    /// Where the command line wants the match saved.
    pub save: Option<PathBuf>,
    /// Set when the match begins.
    pub begun: Arc<AtomicBool>,
    /// Whether to pass over what scripts say.
    pub quiet: bool,
    /// Whether the match is ours.
    pub hosts: bool,
    /// News that nobody has taken yet.
    pub notices: Vec<Notice>,
    /// Where to record the match if it finishes.
    pub scoreboard: Option<PathBuf>,
}

impl Outputs {
    pub fn new(
        program: Arc<dyn Program>,
        home: Home,
        record: Option<PathBuf>,
        hash_log: Option<PathBuf>,
        sync_test: bool,
    ) -> Self {
        Self {
            sync_test: sync_test.then(|| SyncTest::new(program.clone())),
            program,
            home,
            recording: Output::new(record, Kind::Replay),
            hash_log: Output::new(hash_log, Kind::HashLog),
            info: None,
            tick: None,
            reports: 0,
            needs_whole_world: None,
            save: None,
            begun: Arc::default(),
            quiet: false,
            hosts: false,
            notices: Vec::new(),
            scoreboard: None,
        }
    }

    /// Records the match in the file that `open` starts, when it begins.
    pub fn record_with(&mut self, open: Opener) {
        self.recording.destination = Some(Destination::Fresh(open));
    }

    /// Whether the match ever left its lobby.
    pub fn has_begun(&self) -> bool {
        self.tick.is_some()
    }

    pub fn flush(&mut self) {
        self.hash_log.write(BufWriter::flush);
        for news in [self.recording.news(), self.hash_log.news()].into_iter().flatten() {
            self.notice(Notice::Warning(news));
        }
    }

    /// Saves where the command line asks, or else in the home folder.
    pub fn save_match(&self, world: &World) -> Result<PathBuf, Error> {
        let info = self.info.as_deref();
        save_match(self.program.clone(), world, info, self.save.as_deref(), &self.home)
    }

    /// Completes the files, and returns what went wrong with them.
    pub fn finish(mut self, world: Option<&World>) -> Vec<Error> {
        // First, since the rest runs a game's code and may wait for another process.
        self.recording.close(Recorder::finish);
        self.hash_log.close(|log| log.into_inner().map_err(|error| error.into_error()));
        for (module, world) in
            self.program.modules().iter().rev().filter_map(|it| Some((it, world?)))
        {
            module.shut_down(world).unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        let mut failures = Vec::new();
        if let Some(world) = world {
            failures.extend(self.record_score(world).err());
        }
        failures.extend(self.recording.into_failure());
        failures.extend(self.hash_log.into_failure());
        failures
    }

    /// Puts the match on the scoreboard, if it is ours and has a result.
    fn record_score(&self, world: &World) -> Result<(), Error> {
        let Some(path) = &self.scoreboard else { return Ok(()) };
        let info = self.info.clone().unwrap_or_default();
        if let Some(finished) = Finished::new(&*self.program, world, &info, jiff::Timestamp::now())
        {
            match Scoreboard::add(path, &finished)? {
                Added::Recorded => {}
                other => tracing::info!("{other} {}", finished.line_up()),
            }
        }
        Ok(())
    }

    fn write_report(&self, desync: &Desync) -> Result<PathBuf, Error> {
        let tick = format!("tick-{}", desync.tick);
        let folder = self.home.path("desyncs");
        let folder = files::create_new_folder(&folder, &home::timestamp(), &tick)?;
        files::replace(&folder.join("report.txt"), Kind::Report, format!("{desync}\n").as_bytes())?;
        for (name, world) in
            ["host.save", "guest.save"].into_iter().zip(desync.worlds.iter().flatten())
        {
            let bytes = encode(self.program.clone(), world, self.info.as_deref())?;
            files::replace(&folder.join(name), Kind::Report, &bytes)?;
        }
        Ok(folder)
    }
}

impl Observer for Outputs {
    fn anchored(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        match self.tick.replace(world.tick()) {
            None => {
                self.begun.store(true, Ordering::Relaxed);
                self.recording.open(|file| Recorder::new(self.program.clone(), file));
                self.hash_log.open(BufWriter::new);
                if let Some(info) = &self.info {
                    self.recording.write(|recorder| recorder.describe(info));
                }
            }
            Some(last) if last != world.tick() && self.recording.is_open() => {
                self.recording.close(Recorder::finish);
                let news = format!("The recording ends at tick {last}, as it cannot follow a seek");
                self.notice(Notice::Info(news));
            }
            Some(_) => {}
        }
        self.recording.write(|recorder| recorder.keyframe(world));
        self.sync_test.as_mut().map_or(Ok(()), |test| test.anchored(world))
    }

    fn described(&mut self, info: &Arc<MatchInfo>) {
        self.info = Some(info.clone());
        self.recording.write(|recorder| recorder.describe(info));
    }

    fn rewound(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        self.tick = Some(world.tick());
        self.recording.write(|recorder| recorder.rewind(world.tick()));
        self.anchored(world)
    }

    fn swapped(
        &mut self,
        program: &Arc<dyn Program>,
        world: &World,
    ) -> Result<(), tickwright_net::Error> {
        self.program = program.clone();
        self.sync_test = self.sync_test.as_ref().map(|_| SyncTest::new(program.clone()));
        self.recording.write(|recorder| recorder.swap(program.clone()));
        self.anchored(world)
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
        crate::instruments::tracy::tick_mark();
        self.tick = Some(confirmed.tick);
        self.recording.write(|recorder| recorder.frame(confirmed));
        if confirmed.frame.reload.is_some() {
            self.notice(Notice::Info(format!("Reloaded at tick {}", confirmed.tick)));
        }
        // So that guests, and whoever watches the replay, know of a cheat.
        if let Some(line) = confirmed.frame.console.as_ref().filter(|_| !self.hosts) {
            self.notice(Notice::console(line));
        }
        if let Some(world) = confirmed.world {
            let is_heard = !self.quiet;
            for line in world.lines().iter().filter(|_| is_heard) {
                match line {
                    Line::Announcement(text) => self.notice(Notice::Info(text.clone())),
                    Line::Warning(text) => self.notice(Notice::Warning(text.clone())),
                    Line::Log(text) => tracing::info!("{text}"),
                    _ => {}
                }
            }
            self.hash_log.write(|log| writeln!(log, "{} {:016x}", confirmed.tick, world.hash()));
        }
        self.sync_test.as_mut().map_or(Ok(()), |test| test.confirmed(confirmed))
    }

    fn notice(&mut self, notice: Notice) {
        match &notice {
            Notice::Desync(desync) if self.reports < DESYNC_REPORTS => {
                self.reports += 1;
                tracing::warn!("{desync}");
                match self.write_report(desync) {
                    Ok(folder) => {
                        tracing::warn!("the report and both worlds are in {}", folder.display())
                    }
                    Err(error) => tracing::warn!("{error}"),
                }
            }
            Notice::Desync(desync) => tracing::warn!("another desync at tick {}", desync.tick),
            Notice::Warning(text) => tracing::warn!("{text}"),
            Notice::Reply(_) => {}
            other => tracing::info!("{other}"),
        }
        self.notices.push(notice);
    }
}
