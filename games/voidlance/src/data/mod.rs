//! What a match reads and never changes: the blueprints and the stages.

pub mod components;
pub mod layers;
mod lint;
mod number;
mod stage;

use crate::Voidlance;
use components::Hull;
pub use number::{Number, vector};
use serde::{Deserialize, Serialize};
pub use stage::{Stage, Wave};
use tickwright::data::{
    Blueprint, Blueprints, Error, Files, GameData, MapChoice, Setup, unknown_name,
};
use tickwright::{Seat, World};

/// The blueprint of each seat's ship.
const SHIPS: [&str; 4] = ["ship_0", "ship_1", "ship_2", "ship_3"];
const MAX_STAGES: usize = 1000;
/// The limit on a stage's waves, and on its checkpoints. Every tick looks at them all.
const MAX_EVENTS: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub struct Data {
    pub blueprints: Blueprints<Voidlance>,
    /// Each with its name, in the order in which they are played.
    pub stages: Vec<(String, Stage)>,
    /// The index of the stage that the match starts with.
    pub first: u16,
}

pub fn blueprints(world: &World) -> &Blueprints<Voidlance> {
    &world.data::<Data>().blueprints
}

pub fn ship_blueprint(seat: Seat) -> Blueprint {
    Blueprint::named(SHIPS[seat.index() % SHIPS.len()])
}

impl GameData for Data {
    fn load(files: &dyn Files, setup: &Setup) -> Result<Self, Error> {
        let blueprints = Blueprints::load(files)?;
        let mut stages = load_stages(files, &blueprints)?;
        let mut first = 0;
        match &setup.map {
            MapChoice::File { path, bytes } => {
                stages = vec![(path.clone(), blueprints.read_json(path, bytes)?)];
            }
            MapChoice::Named(name) => first = find_stage(&stages, name)?,
            _ => {}
        }

        let data = Self { blueprints, stages, first };
        lint::check(files, &data, &setup.map);
        Ok(data)
    }

    fn check(&self) -> Result<(), String> {
        if self.stages.len() > MAX_STAGES {
            return Err(format!("there are more than {MAX_STAGES} stages"));
        }
        for (name, stage) in &self.stages {
            if stage.waves.len() > MAX_EVENTS || stage.checkpoints.len() > MAX_EVENTS {
                return Err(format!(
                    "stage `{name}` has more than {MAX_EVENTS} waves or checkpoints"
                ));
            }
        }
        if usize::from(self.first) >= self.stages.len() {
            return Err("there is no stage to start with".into());
        }
        for ship in SHIPS {
            if self.blueprints.get::<Hull>(Blueprint::named(ship)).is_none() {
                return Err(format!("blueprint `{ship}` needs a `hull`"));
            }
        }
        Ok(())
    }

    fn describe(&self) -> impl Serialize {
        let mut stages = serde_json::Map::new();
        for (name, stage) in &self.stages {
            stages.insert(name.clone(), self.blueprints.to_json(stage));
        }
        serde_json::json!({"blueprints": self.blueprints, "stages": stages})
    }
}

/// Every `stages/NAME.json` with its name, in the order of play.
fn load_stages(
    files: &dyn Files,
    blueprints: &Blueprints<Voidlance>,
) -> Result<Vec<(String, Stage)>, Error> {
    let mut stages = Vec::new();
    for path in files.list("stages") {
        if let Some(file_name) = path.strip_prefix("stages/")
            && let Some(name) = file_name.strip_suffix(".json")
        {
            let bytes = files.read(&path)?.unwrap_or_default();
            let stage: Stage = blueprints.read_json(&path, &bytes)?;
            stages.push((name.to_string(), stage));
        }
    }
    stages.sort_by(|(_, a), (_, b)| a.order.total_cmp(&b.order));
    Ok(stages)
}

fn find_stage(stages: &[(String, Stage)], wanted: &str) -> Result<u16, Error> {
    let names = stages.iter().map(|(name, _)| name.as_str());
    match names.clone().position(|name| name == wanted.to_lowercase()) {
        Some(index) => Ok(index as u16),
        None => Err(Error::Data(unknown_name("stage", wanted, names))),
    }
}
