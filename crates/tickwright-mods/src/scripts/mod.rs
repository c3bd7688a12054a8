//! Lua that runs during a match, with all its state in the world.

mod arguments;
mod components;
mod console;
mod lifecycle;
mod session;
mod state;
mod timers;

use crate::{Blueprint, Blueprints};
pub use arguments::Id;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value as Json;
pub use state::Scripts;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use tickwright_sim::{Cue, Entity, Game, Line, Program, Rules, Step, Vec2, World};

type Function<G> = Box<dyn Fn(&Step<G>, Vec<Json>) -> Result<Json, String> + Send + Sync>;
type Spawn<G> = fn(&Step<G>, Blueprint, &Json) -> Option<Entity>;
type Check = fn(&World) -> Result<(), String>;

/// What a game adds to the Lua API that every game has. [`Scripts::tell`] calls the other way.
pub struct Scripting<G> {
    functions: BTreeMap<&'static str, Function<G>>,
    helpers: Option<&'static str>,
    spawn: Option<Spawn<G>>,
    blueprints: Option<fn(&World) -> &Blueprints<G>>,
    read_only: Vec<&'static str>,
    /// The game's own, which what a script writes has to pass.
    checks: OnceLock<Vec<Check>>,
}

/// The [`Program`] of the game `G`, which runs scripts.
pub fn program<G: Game>() -> Arc<dyn Program> {
    tickwright_sim::program_with::<G>(|rules| Scripting::default().install(rules))
}

impl<G: Game> Default for Scripting<G> {
    fn default() -> Self {
        let (functions, checks) = Default::default();
        Self {
            functions,
            helpers: None,
            spawn: None,
            blueprints: None,
            read_only: vec!["owner"],
            checks,
        }
        .function("tick", |step, ()| Ok(step.tick()))
        .function("exists", |step, (id,): (Id,)| Ok(step.is_alive(id.0)))
        .function("despawn", |step, (id,): (Id,)| {
            step.despawn(id.0);
            Ok(())
        })
        .function("entities", components::entities)
        .function("get", components::get)
        .function("resource", |step, (name,): (String,)| components::resource(step, &name))
        .function("finish", |step, (team,): (Option<u16>,)| {
            step.finish(team);
            Ok(())
        })
        .function("cue", |step, (name, x, y): (String, Option<f32>, Option<f32>)| {
            step.cue(Cue::new(&name, Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0))));
            Ok(())
        })
    }
}

impl<G: Game> Scripting<G> {
    /// Adds a global function. Its arguments are a tuple: a missing one is `None`, and extra ones are
    /// dropped. An error is raised in Lua. Whatever it changes, it must check first.
    pub fn function<A: DeserializeOwned + 'static, R: Serialize + 'static>(
        mut self,
        name: &'static str,
        function: fn(&Step<G>, A) -> Result<R, String>,
    ) -> Self {
        let untyped = move |step: &Step<G>, args: Vec<Json>| {
            serde_json::to_value(function(step, arguments::read(args)?)?)
                .map_err(|why| why.to_string())
        };
        self.functions.insert(name, Box::new(untyped));
        self
    }

    /// Has the game's file at `path`, under `scripts/`, run before each script.
    pub fn helpers(self, path: &'static str) -> Self {
        Self { helpers: Some(path), ..self }
    }

    /// Lets `spawn` take a blueprint's name. `spawn` is given the components that the script will
    /// then set, and returns `None` if there is no such blueprint.
    pub fn blueprints(self, spawn: Spawn<G>) -> Self {
        Self { spawn: Some(spawn), ..self }
    }

    /// Says where the game's blueprints are, so that `spawn` and `set` refuse a name that is none of
    /// theirs. A [`Blueprint`] is only a hash, which a wrong name may share with a right one.
    pub fn blueprint_names(self, blueprints: fn(&World) -> &Blueprints<G>) -> Self {
        Self { blueprints: Some(blueprints), ..self }
    }

    /// Keeps scripts from setting or removing these components.
    pub fn read_only(mut self, components: &[&'static str]) -> Self {
        self.read_only.extend(components);
        self
    }

    /// Call it from [`Game::rules`]. Scripts run before the game's first stage and after its last.
    pub fn add_to(self, rules: &mut Rules<G>) {
        rules.close_with(|rules| self.install(rules));
    }

    fn install(self, rules: &mut Rules<G>) {
        let api = Arc::new(self);
        let [loading, updating] = [api.clone(), api.clone()];
        let load = move |step: &Step<G>| lifecycle::load(step, &loading);
        let checks = rules.open_with("loading scripts", (load,), lifecycle::vet);
        api.checks.get_or_init(|| checks);
        rules.state::<Scripts>("scripts");
        rules.banners(Scripts::banners);
        rules.stage("scripts", (move |step: &Step<G>| lifecycle::update(step, &updating),));
        rules.stage("scripts' last word", (lifecycle::conclude::<G>,));
        rules.stage("settling scripts", (lifecycle::settle::<G>,));
        console::install(rules, &api);
        rules.listen(move |step, event| lifecycle::deliver(step, &api, event));
    }
}

/// A call of the global of this name, in every script that has one.
struct Event {
    name: std::borrow::Cow<'static, str>,
    args: Vec<Json>,
}

fn warn<G: Game>(step: &Step<G>, text: &str) {
    step.say(Line::Warning(crate::text::one_line(text)));
}
