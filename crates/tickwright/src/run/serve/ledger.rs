use crate::home;
use crate::run::{Launcher, outputs::Outputs};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use tickwright_net::{Confirmed, MatchInfo, Observer, Status};
use tickwright_server::{Archive, Records};
use tickwright_sim::{Tick, World};

/// A room's replay, and the files that the command line asks for.
pub struct Ledger {
    outputs: Outputs,
    /// With `--ticks`: that tick, and where the match goes if it reaches its end.
    ended: Option<(Tick, Sender<(World, Status)>)>,
}

impl Ledger {
    /// `extension` is added to the files that the command line names. `begun` is set when the match
    /// begins.
    pub fn new(
        launcher: &Launcher,
        room: &str,
        extension: &str,
        begun: Arc<AtomicBool>,
        archive: Option<Archive>,
        ended: Option<(Tick, Sender<(World, Status)>)>,
    ) -> Self {
        let Launcher { program, home, options, .. } = launcher;
        let named = |path: &Option<PathBuf>| Some(path.as_ref()?.with_added_extension(extension));
        let mut outputs = Outputs::new(
            program.clone(),
            home.clone(),
            named(&options.record),
            named(&options.hash_log),
            options.sync_test,
        );
        if let Some(archive) = archive {
            let room = room.to_owned();
            outputs.record_with(Box::new(move || {
                let (path, file) = archive.start(&home::timestamp(), &room)?;
                Ok((path, Box::new(file)))
            }));
        }
        outputs.save = named(&options.save);
        outputs.begun = begun;
        outputs.quiet = true;
        outputs.hosts = true;
        Self { outputs, ended }
    }
}

impl Observer for Ledger {
    fn anchored(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        self.outputs.anchored(world)
    }

    fn described(&mut self, info: &Arc<MatchInfo>) {
        self.outputs.described(info);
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
    ) -> Vec<Result<String, String>> {
        let Self { outputs, ended } = *self;
        let mut lines = Vec::new();
        if let Some(world) = world
            && outputs.save.is_some()
        {
            let describe =
                |path: PathBuf| format!("wrote tick {} to {}", world.tick(), path.display());
            lines.push(outputs.save_match(world).map(describe));
        }
        lines.extend(outputs.finish(world).into_iter().map(Err));
        if let Some(world) = world
            && let Some((last, ended)) = ended
            && (world.tick() >= last || world.outcome().is_some())
        {
            let _ = ended.send((world.clone(), status.clone()));
        }
        lines.into_iter().map(|line| line.map_err(|error| error.to_string())).collect()
    }
}
