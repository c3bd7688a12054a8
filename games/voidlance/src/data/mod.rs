//! What a match reads and never changes: the blueprints and the stages.

mod lint;
pub mod parts;
mod stage;

use crate::Voidlance;
use serde::{Deserialize, Serialize};
pub use stage::{Stage, Wave};
use tickwright::Seat;
use tickwright::data::{
    Blueprint, Blueprints, Error, Files, GameData, MapChoice, Setup, unknown_name,
};

/// By seat.
const SHIPS: [&str; 4] = ["ship_0", "ship_1", "ship_2", "ship_3"];
const MOST_STAGES: usize = 1000;
/// Of a stage's waves and of its checkpoints, each. Every tick looks at them all.
const MOST_EVENTS: usize = 10_000;

pub fn ship_blueprint(seat: Seat) -> Blueprint {
    Blueprint::named(SHIPS[seat.index() % SHIPS.len()])
}

#[derive(Serialize, Deserialize)]
pub struct Data {
    pub blueprints: Blueprints<Voidlance>,
    /// Each with its name, in the order in which they are played.
    pub stages: Vec<(String, Stage)>,
    /// The place among them of the one that the match starts with.
    pub first: u16,
}

impl GameData for Data {
    fn load(files: &dyn Files, setup: &Setup) -> Result<Self, Error> {
        let blueprints = Blueprints::load(files)?;
        let mut stages = Vec::new();
        for path in files.list("stages") {
            let Some(name) = path.strip_prefix("stages/").and_then(|it| it.strip_suffix(".json"))
            else {
                continue;
            };
            stages.push((
                name.to_string(),
                blueprints.read_json::<Stage>(&path, &files.read(&path)?.unwrap_or_default())?,
            ));
        }
        stages.sort_by(|a, b| a.1.order.total_cmp(&b.1.order));
        let first = match &setup.map {
            MapChoice::File { path, bytes } => {
                stages = vec![(path.clone(), blueprints.read_json(path, bytes)?)];
                0
            }
            MapChoice::Named(name) => {
                let names = stages.iter().map(|(name, _)| &**name);
                let found = names.clone().position(|known| known == name.to_lowercase());
                found.ok_or_else(|| Error::Data(unknown_name("stage", name, names)))?
            }
            _ => 0,
        };
        let data = Self { blueprints, stages, first: first as u16 };
        lint::check(files, &data, matches!(setup.map, MapChoice::File { .. }));
        Ok(data)
    }

    fn check(&self) -> Result<(), String> {
        if self.stages.len() > MOST_STAGES {
            return Err(format!("there are more than {MOST_STAGES} stages"));
        }
        let is_crowded =
            |stage: &Stage| stage.waves.len().max(stage.checkpoints.len()) > MOST_EVENTS;
        if let Some((name, _)) = self.stages.iter().find(|(_, stage)| is_crowded(stage)) {
            return Err(format!("stage `{name}` has more than {MOST_EVENTS} waves or checkpoints"));
        }
        if usize::from(self.first) >= self.stages.len() {
            return Err("there is no stage to start with".into());
        }
        if let Some(ship) = SHIPS
            .iter()
            .find(|ship| self.blueprints.get::<parts::Hull>(Blueprint::named(ship)).is_none())
        {
            return Err(format!("blueprint `{ship}` needs a `hull`"));
        }
        Ok(())
    }

    fn describe(&self) -> impl Serialize {
        let stages =
            self.stages.iter().map(|(name, stage)| (name.clone(), self.blueprints.to_json(stage)));
        serde_json::json!({"blueprints": self.blueprints, "stages": stages.collect::<serde_json::Map<_, _>>()})
    }
}
