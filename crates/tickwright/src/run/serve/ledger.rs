use crate::home::Home;
use crate::run::{Launcher, outputs::Outputs};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use tickwright_net::{Confirmed, Observer, Status};
use tickwright_server::{Archive, Records};
use tickwright_sim::{Tick, World};

/// A room's files.
pub struct Ledger {
    outputs: Outputs,
    home: Home,
    room: String,
    save: Option<PathBuf>,
    /// With `--ticks`: that tick, and where the match goes if it reaches its end.
    ended: Option<(Tick, Sender<(World, Status)>)>,
}

impl Ledger {
    pub fn new(
        launcher: &Launcher,
        room: &str,
        archive: Option<Archive>,
        ended: Option<(Tick, Sender<(World, Status)>)>,
    ) -> Self {
        let Launcher { program, home, options, .. } = launcher;
        let named =
            |path: &Option<PathBuf>| path.as_ref().map(|path| path.with_added_extension(room));
        let usual = || {
            let path = home.fresh_path("replays", &format!("{room}.{}", Archive::SUFFIX));
            path.inspect_err(|error| tracing::warn!("{error}")).ok()
        };
        let archive = archive.filter(|_| options.record.is_none());
        let record = named(&options.record).or_else(|| archive.as_ref().and_then(|_| usual()));
        let mut outputs = Outputs::new(
            program.clone(),
            home.clone(),
            record,
            named(&options.hash_log),
            options.sync_test,
        );
        (outputs.quiet, outputs.hosts, outputs.archive) = (true, true, archive);
        Self { outputs, home: home.clone(), room: room.into(), save: named(&options.save), ended }
    }
}

impl Observer for Ledger {
    fn anchored(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        self.outputs.anchored(world)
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
        is_cut_short: bool,
    ) -> Vec<Result<String, String>> {
        let Self { outputs, home, room, save, ended } = *self;
        let program = outputs.program.clone();
        let mut lines: Vec<_> = outputs.finish(world).into_iter().map(Err).collect();
        if let Some(world) = world {
            let path = save.map(Ok).or_else(|| {
                is_cut_short.then(|| home.fresh_path("saves", &format!("{room}.save")))
            });
            let save = |path: PathBuf| {
                crate::run::save(program, world, status.match_info.as_deref(), &path)
                    .map(|()| format!("saved tick {} as {}", world.tick(), path.display()))
            };
            lines.extend(path.map(|path| path.and_then(save)));
            let ended =
                ended.filter(|(last, _)| world.tick() >= *last || world.outcome().is_some());
            ended
                .into_iter()
                .for_each(|(_, ended)| _ = ended.send((world.clone(), status.clone())));
        }
        lines.into_iter().map(|line| line.map_err(|error| error.to_string())).collect()
    }
}
