//! What a match leaves behind as it runs: a replay, a hash log, desync reports and news.

use crate::Error;
use crate::home::{self, Home};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tickwright_net::{Confirmed, Desync, MatchInfo, Notice, Observer, Recorder, SyncTest};
use tickwright_server::{Archive, Finished, Scoreboard};
use tickwright_sim::{Line, Program, Tick, World};

/// A game that cannot stay in sync would otherwise fill the disk.
const DESYNC_REPORTS: u32 = 5;

pub struct Outputs {
    pub program: Arc<dyn Program>,
    home: Home,
    recording: Output<Recorder<Box<dyn Write + Send>>>,
    hash_log: Output<BufWriter<File>>,
    sync_test: Option<SyncTest>,
    /// The last tick that was anchored or confirmed.
    tick: Option<Tick>,
    info: Option<Arc<MatchInfo>>,
    reports: u32,
    /// Whether the command line named a file for the replay or the hashes.
    pub asked: bool,
    /// Set when the match begins.
    pub begun: Arc<AtomicBool>,
    /// Whether to pass over what scripts say.
    pub quiet: bool,
    /// Whether the match is ours.
    pub hosts: bool,
    /// News that nobody has taken yet.
    pub notices: Vec<Notice>,
    /// Whose quota the replay is under.
    pub archive: Option<Archive>,
    /// Where to record the match if it finishes.
    pub scoreboard: Option<PathBuf>,
}

/// A file that is not touched until the match begins, so that a failed join or an empty lobby costs no old file.
/// If writing fails, the match goes on without it.
struct Output<T> {
    path: Option<PathBuf>,
    writer: Option<T>,
    failure: Option<Error>,
}

impl<T> Output<T> {
    fn new(path: Option<PathBuf>) -> Self {
        Self { path, writer: None, failure: None }
    }

    fn open(&mut self, create: impl FnOnce(&Path) -> io::Result<T>) {
        let opened =
            self.path.as_deref().map(create).transpose().map(|writer| self.writer = writer);
        self.note(opened);
    }

    fn write(&mut self, write: impl FnOnce(&mut T) -> io::Result<()>) {
        let written = self.writer.as_mut().map_or(Ok(()), write);
        self.note(written);
    }

    fn note(&mut self, result: io::Result<()>) {
        if let (Err(why), Some(path)) = (result, &self.path) {
            let error = Error::writing(path, why);
            tracing::warn!("{error}; the match goes on without it");
            (self.writer, self.failure) = (None, Some(error));
        }
    }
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
            recording: Output::new(record),
            hash_log: Output::new(hash_log),
            tick: None,
            info: None,
            reports: 0,
            asked: false,
            begun: Arc::default(),
            quiet: false,
            hosts: false,
            notices: Vec::new(),
            archive: None,
            scoreboard: None,
        }
    }

    /// Whether the match ever left its lobby.
    pub fn has_begun(&self) -> bool {
        self.tick.is_some()
    }

    pub fn flush(&mut self) {
        self.hash_log.write(BufWriter::flush);
    }

    /// Completes the files, and returns what went wrong with them.
    pub fn finish(mut self, world: Option<&World>) -> Vec<Error> {
        if world.is_some_and(World::is_partial) && self.asked {
            tracing::warn!("a snapshot client has no hashes or replay to write; the host does");
        }
        for (module, world) in
            self.program.modules().iter().rev().filter_map(|it| Some((it, world?)))
        {
            module.shut_down(world).unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        let finished =
            world.and_then(|world| Finished::of(&*self.program, world, jiff::Timestamp::now()));
        if let Some((path, finished)) = self.scoreboard.as_ref().zip(finished) {
            // The match itself went well, so this does not fail the run.
            Scoreboard::record(path, &finished).unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        self.flush();
        self.end_recording();
        [self.recording.failure, self.hash_log.failure].into_iter().flatten().collect()
    }

    fn end_recording(&mut self) {
        let finished = self.recording.writer.take().map(Recorder::finish).transpose();
        self.recording.note(finished.map(drop));
    }

    fn write_report(&self, desync: &Desync) -> Result<PathBuf, Error> {
        let folder = self.home.fresh_path("desyncs", &format!("tick-{}", desync.tick))?;
        std::fs::create_dir(&folder).map_err(|why| Error::writing(&folder, why))?;
        home::write_whole(&folder.join("report.txt"), format!("{desync}\n").as_bytes())?;
        for (name, world) in
            ["host.save", "guest.save"].into_iter().zip(desync.worlds.iter().flatten())
        {
            super::save(self.program.clone(), world, self.info.as_deref(), &folder.join(name))?;
        }
        Ok(folder)
    }
}

impl Observer for Outputs {
    fn anchored(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        match self.tick.replace(world.tick()) {
            None => {
                self.begun.store(true, Ordering::Relaxed);
                self.recording.open(|path| {
                    let file: Box<dyn Write + Send> = match &self.archive {
                        Some(archive) => Box::new(archive.create(path)?),
                        None => Box::new(File::create(path)?),
                    };
                    Ok(Recorder::new(self.program.clone(), file))
                });
                if let Some(info) = &self.info {
                    self.recording.write(|recorder| recorder.describe(info));
                }
                self.hash_log.open(|path| File::create(path).map(BufWriter::new));
            }
            // A recording cannot follow a seek.
            Some(last) if last != world.tick() => self.end_recording(),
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
