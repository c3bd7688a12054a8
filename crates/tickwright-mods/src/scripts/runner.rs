//! One script as it runs, and what it can call.

use super::state::{Script, Scripts};
use super::{CallError, Event, Scripting, arguments, commands, components, timers, warn};
use crate::lua::file::{Dofile, Origin, dofile};
use crate::messages::one_line;
use serde_json::Value as Json;
use std::cell::RefMut;
use std::sync::Arc;
use tickwright_lua::{Args, Fault, Heap, Host, Machine, Value};
use tickwright_sim::{Game, Line, Step};

/// The functions that need more than a [`Step`]. The rest are in [`Scripting::functions`].
const RUNNER_FUNCTIONS: [&str; 11] = [
    "dofile", "Log", "print", "announce", "banner", "after", "command", "emit", "spawn", "set",
    "remove",
];
/// How many values one argument may hold.
const VALUE_LIMIT: usize = 20_000;
/// What each of those values costs to convert to JSON.
const STEPS_PER_VALUE: usize = 10;
/// A function may go through every entity, so it costs a step for each so many.
const ENTITIES_PER_STEP: usize = 8;

/// An error that a script has not caught, or a limit that it has gone over.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ScriptError {
    /// The interpreter's explanation, made safe to show.
    message: String,
}

impl ScriptError {
    pub fn new(explanation: impl ToString) -> Self {
        Self { message: one_line(&explanation.to_string()) }
    }
}

pub struct Runner<'a, 'w, G> {
    pub step: &'a Step<'w, G>,
    pub api: &'a Scripting<G>,
    /// The script's place in the loading order.
    index: usize,
}

/// Gives `heap` a global for each function of the API.
pub fn declare_api<G>(heap: &mut Heap, api: &Scripting<G>) {
    for name in RUNNER_FUNCTIONS.iter().chain(api.functions.keys()) {
        heap.declare(name);
    }
}

pub fn switch_off<G: Game>(step: &Step<G>, script: &mut Script, error: &ScriptError) {
    let fault = format!("{} is switched off at tick {}: {error}", script.title(), step.tick());
    warn(step, &fault);
    script.fault = Some(fault.into());
    script.banner = None;
}

impl<'a, 'w, G: Game> Runner<'a, 'w, G> {
    pub fn new(step: &'a Step<'w, G>, api: &'a Scripting<G>, index: usize) -> Self {
        Self { step, api, index }
    }

    pub fn script(&self) -> RefMut<'a, Script> {
        RefMut::map(self.step.resource_mut::<Scripts>(), |scripts| &mut scripts.mods[self.index])
    }

    pub fn switch_off(&self, error: &ScriptError) {
        switch_off(self.step, &mut self.script(), error);
    }

    /// Runs `run` on the script's state, if it has any. The state is out of the world meanwhile,
    /// which leaves the world free for what the script calls.
    pub fn try_run(
        &self,
        run: impl FnOnce(&mut Machine) -> Result<(), Fault>,
    ) -> Result<(), ScriptError> {
        let Some(mut heap) = self.script().state.take() else { return Ok(()) };
        let budget = self.script().quota().budget;
        let mut lua = Machine::new(Arc::make_mut(&mut heap), self, budget);
        let result = run(&mut lua).map_err(|fault| ScriptError::new(lua.explain(&fault)));

        let mut script = self.script();
        script.quota().budget = lua.budget;
        script.state = Some(heap);
        result
    }

    /// Shows `text` as this kind of line, unless the script has used up its lines for this tick.
    fn say(&self, kind: fn(String) -> Line, text: &str) {
        let mut script = self.script();
        let lines_left = script.quota().lines;
        script.quota().lines = lines_left.saturating_sub(1);
        match lines_left {
            0 => {}
            1 => {
                let notice = format!("{} says more in this tick than is shown", script.title());
                self.step.say(Line::Log(notice));
            }
            _ => self.step.say(kind(one_line(text))),
        }
    }

    /// Lua's `banner(text)`.
    fn set_banner(&self, lua: &mut Machine, args: Args) -> Result<(), Fault> {
        let mut banner = None;
        if lua.arg(args, 0).is_true() {
            banner = Some(one_line(&lua.describe(args)?).into());
        }
        self.script().banner = banner;
        Ok(())
    }

    /// Lua's `emit(name, ...)`.
    fn emit(&self, args: Vec<Json>) -> Result<(), CallError> {
        let mut args = args.into_iter();
        match args.next() {
            Some(Json::String(name)) if name.starts_with("on_") => {
                self.step.send(Event { name: name.into(), args: args.collect() });
                Ok(())
            }
            _ => Err(CallError::BadEventName),
        }
    }

    /// Calls one of the functions whose arguments and result pass through JSON.
    fn call_through_json(&self, lua: &mut Machine, name: &str, args: Args) -> Result<Value, Fault> {
        let args = arguments_as_json(lua, name, args)?;
        lua.spend(self.step.entity_count() / ENTITIES_PER_STEP)?;
        let result = self
            .dispatch(name, args)
            .map_err(|error| lua.error(format_args!("{name}: {error}")))?;
        let vector_metatable = lua.heap.field(Heap::GLOBALS, "Vec3Meta");
        lua.import(&result, vector_metatable)
    }

    fn dispatch(&self, name: &str, args: Vec<Json>) -> Result<Json, CallError> {
        match name {
            "emit" => self.emit(args)?,
            "set" => components::set(self.step, self.api, arguments::parse(args)?)?,
            "remove" => components::remove(self.step, self.api, arguments::parse(args)?)?,
            "spawn" => {
                let id = components::spawn(self.step, self.api, &args)?;
                return Ok(u64::from(id).into());
            }
            _ => {
                let function = self.api.functions.get(name).ok_or(CallError::UnknownFunction)?;
                return function(self.step, args);
            }
        }
        Ok(Json::Null)
    }
}

fn arguments_as_json(lua: &mut Machine, function: &str, args: Args) -> Result<Vec<Json>, Fault> {
    let mut converted = Vec::new();
    for index in 0..lua.args(args).len() {
        match lua.heap.to_json(lua.arg(args, index), VALUE_LIMIT) {
            Ok((json, value_count)) => {
                lua.spend(STEPS_PER_VALUE * value_count)?;
                converted.push(json);
            }
            Err(error) => {
                lua.spend(STEPS_PER_VALUE * VALUE_LIMIT)?;
                let position = index + 1;
                return Err(lua.error(format_args!("{function}: argument #{position}: {error}")));
            }
        }
    }
    Ok(converted)
}

impl<G: Game> Host for Runner<'_, '_, G> {
    fn call(&self, lua: &mut Machine, name: &str, args: Args) -> Result<(), Fault> {
        match name {
            "dofile" => match dofile(self.step.content().scripts(), Origin::GameData, lua, args)? {
                Dofile::Ran => return Ok(()),
                Dofile::Missing { warning } => self.say(Line::Log, &warning),
            },
            "Log" | "print" => self.say(Line::Log, &lua.describe(args)?),
            "announce" => self.say(Line::Announcement, &lua.describe(args)?),
            "banner" => self.set_banner(lua, args)?,
            "command" => commands::define(lua, args)?,
            "after" => timers::add(lua, args, self.step.tick())?,
            _ => {
                let result = self.call_through_json(lua, name, args)?;
                return lua.return_values(&[result]);
            }
        }
        lua.return_values(&[])
    }
}
