//! A room's replay, and the files that the command line asks for.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use tickwright_net::{Confirmed, MatchInfo, Notice, Observer, Status};
use tickwright_runtime::Outputs;
use tickwright_server::Records;
use tickwright_sim::{Tick, World};

/// A room's match that has finished, or has reached the last tick.
pub struct EndedMatch {
    pub world: World,
    pub status: Status,
}

pub struct RoomOutputs {
    pub outputs: Outputs,
    /// Makes those of the room's next match.
    pub next_outputs: Box<dyn Fn() -> Outputs + Send>,
    pub last_tick: Tick,
    /// With `--ticks`, where the match goes if it reaches its end.
    pub ended: Option<Sender<EndedMatch>>,
}

impl Observer for RoomOutputs {
    fn anchored(&mut self, world: &World) -> Result<(), tickwright_net::Error> {
        self.outputs.anchored(world)
    }

    fn described(&mut self, info: &Arc<MatchInfo>) {
        self.outputs.described(info);
    }

    fn ended(&mut self, ended: &tickwright_net::EndedMatch) {
        let last = std::mem::replace(&mut self.outputs, (self.next_outputs)());
        for error in last.finish(ended.world()) {
            tracing::warn!("{error}");
        }
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
        self.outputs.confirmed(confirmed)?;
        self.outputs.flush();
        Ok(())
    }
}

impl Records for RoomOutputs {
    fn close(self: Box<Self>, world: Option<&World>, status: &Status) -> Vec<Notice> {
        let Self { outputs, last_tick, ended, .. } = *self;
        let mut lines = Vec::new();
        if let Some(world) = world
            && outputs.has_save_path()
        {
            lines.push(match outputs.save_match(world) {
                Ok(path) => {
                    Notice::Info(format!("wrote tick {} to {}", world.tick(), path.display()))
                }
                Err(error) => Notice::Warning(error.to_string()),
            });
        }
        for error in outputs.finish(world) {
            lines.push(Notice::Warning(error.to_string()));
        }
        if let Some(world) = world
            && let Some(ended) = ended
            && (world.tick() >= last_tick || world.outcome().is_some())
        {
            let _ = ended.send(EndedMatch { world: world.clone(), status: status.clone() });
        }
        lines
    }
}
