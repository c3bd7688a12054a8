//! Lua that runs during a match, with all its state in the world.

mod arguments;
mod commands;
mod components;
mod console;
mod error;
mod id;
mod lifecycle;
mod runner;
mod state;
mod timers;

use crate::messages::one_line;
use crate::{Blueprint, Blueprints};
use error::CallError;
pub use id::Id;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value as Json;
pub use state::Scripts;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use tickwright_sim::{Cue, Entity, Game, Line, Program, Rules, Step, Vec2, World};

type Function<G> = Box<dyn Fn(&Step<G>, Vec<Json>) -> Result<Json, CallError> + Send + Sync>;
type Spawn<G> = fn(&Step<G>, Blueprint, &Json) -> Option<Entity>;
type Check = fn(&World) -> Result<(), String>;

/// What a game adds to the Lua API that every game has. [`Scripts::tell`] calls the other way.
///
/// ```
/// # use tickwright_mods::Scripting;
/// # use tickwright_sim::{Game, Rules};
/// # #[derive(Default)]
/// # struct Mine;
/// # impl Game for Mine {
/// #     const NAME: &str = "mine";
/// #     type Input = ();
/// #     type Command = ();
/// fn rules(rules: &mut Rules<Self>) {
///     rules.resource::<u32>("gold");
///
///     // A mod's script can now say `local total = add_gold(5)`.
///     Scripting::default()
///         .function("add_gold", |step, (amount,): (u32,)| {
///             let mut gold = step.resource_mut::<u32>();
///             *gold = gold.checked_add(amount).ok_or("that is too much gold")?;
///             Ok(*gold)
///         })
///         .add_to(rules);
/// }
/// # }
/// # tickwright_mods::program::<Mine>();
/// ```
pub struct Scripting<G> {
    functions: BTreeMap<&'static str, Function<G>>,
    helpers: Option<&'static str>,
    spawn: Option<Spawn<G>>,
    blueprints: Option<fn(&World) -> &Blueprints<G>>,
    read_only: Vec<&'static str>,
    /// The game's own checks, which whatever a script writes has to pass.
    checks: OnceLock<Vec<Check>>,
}

/// The [`Program`] of the game `G`, which runs scripts.
pub fn program<G: Game>() -> Arc<dyn Program> {
    tickwright_sim::program_with::<G>(|rules| Scripting::default().install(rules))
}

impl<G: Game> Default for Scripting<G> {
    fn default() -> Self {
        let empty = Self {
            functions: BTreeMap::new(),
            helpers: None,
            spawn: None,
            blueprints: None,
            read_only: vec!["owner"],
            checks: OnceLock::new(),
        };
        empty
            .with_function("tick", |step, ()| Ok(step.tick()))
            .with_function("exists", |step, (Id(entity),): (Id,)| Ok(step.is_alive(entity)))
            .with_function("despawn", |step, (Id(entity),): (Id,)| {
                step.despawn(entity);
                Ok(())
            })
            .with_function("entities", components::entities)
            .with_function("get", components::get)
            .with_function("resource", |step, (name,): (String,)| components::resource(step, &name))
            .with_function("finish", |step, (team,): (Option<u16>,)| {
                step.finish(team);
                Ok(())
            })
            .with_function("cue", |step, (name, x, y): (String, Option<f32>, Option<f32>)| {
                let position = Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0));
                step.cue(Cue::new(&name, position));
                Ok(())
            })
    }
}

impl<G: Game> Scripting<G> {
    /// Adds a global function. Its arguments are a tuple: a missing one is `None`, and extra ones are
    /// dropped. An error is raised in Lua. Whatever it changes, it must check first.
    pub fn function<A: DeserializeOwned + 'static, R: Serialize + 'static>(
        self,
        name: &'static str,
        function: fn(&Step<G>, A) -> Result<R, String>,
    ) -> Self {
        self.with_function(name, move |step, args| function(step, args).map_err(CallError::Refused))
    }

    fn with_function<A: DeserializeOwned, R: Serialize>(
        mut self,
        name: &'static str,
        function: impl Fn(&Step<G>, A) -> Result<R, CallError> + Send + Sync + 'static,
    ) -> Self {
        let untyped = move |step: &Step<G>, args: Vec<Json>| {
            let result = function(step, arguments::parse(args)?)?;
            serde_json::to_value(result).map_err(CallError::refused)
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
        rules.add_last(|rules| self.install(rules));
    }

    /// The names of the stages are in the rules hash, which stored files are checked against.
    fn install(self, rules: &mut Rules<G>) {
        let api = Arc::new(self);

        let load_api = api.clone();
        let load = move |step: &Step<G>| lifecycle::load(step, &load_api);
        let checks = rules.add_first_stage("loading scripts", (load,), lifecycle::check_files);
        api.checks.get_or_init(|| checks);
        rules.state::<Scripts>("scripts");
        rules.banners(Scripts::banners);

        let update_api = api.clone();
        let update = move |step: &Step<G>| lifecycle::update(step, &update_api);
        rules.stage("scripts", (update,));
        rules.stage("scripts' last word", (lifecycle::announce_result::<G>,));
        rules.stage("settling scripts", (lifecycle::settle::<G>,));

        console::install(rules, &api);
        rules.listen(move |step, event| lifecycle::deliver(step, &api, event));
    }
}

/// A call of the global of this name, in every script that has one.
struct Event {
    name: Cow<'static, str>,
    args: Vec<Json>,
}

fn warn<G: Game>(step: &Step<G>, text: &str) {
    step.say(Line::Warning(one_line(text)));
}
