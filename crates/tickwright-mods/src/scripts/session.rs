//! One script as it runs, and what it can call.

use super::state::{Script, Scripts};
use super::{Event, Scripting, arguments, components, timers, warn};
use crate::lua::files::dofile;
use crate::text::one_line;
use serde_json::Value as Json;
use std::cell::RefMut;
use std::sync::Arc;
use tickwright_lua::{Args, Fault, Heap, Host, Machine};
use tickwright_sim::{Game, Line, Step};

/// Those that need more than a [`Step`]. The rest are in [`Scripting::functions`].
const OWN: [&str; 11] = [
    "dofile", "Log", "print", "announce", "banner", "after", "command", "emit", "spawn", "set",
    "remove",
];
/// The most values in one argument.
const VALUE_LIMIT: usize = 20_000;
/// A function may go through every entity, so it costs a step for each so many.
const ENTITIES_A_STEP: usize = 8;

pub struct Session<'a, 'w, G> {
    pub step: &'a Step<'w, G>,
    pub api: &'a Scripting<G>,
    at: usize,
}

pub fn declare<G>(heap: &mut Heap, api: &Scripting<G>) {
    OWN.iter().chain(api.functions.keys()).for_each(|name| heap.declare(name));
}

pub fn switch_off<G: Game>(step: &Step<G>, script: &mut Script, why: &str) {
    let fault =
        format!("{} is switched off at tick {}: {}", script.title(), step.tick(), one_line(why));
    warn(step, &fault);
    script.fault = Some(fault.into());
    script.banner = None;
}

impl<'a, 'w, G: Game> Session<'a, 'w, G> {
    pub fn new(step: &'a Step<'w, G>, api: &'a Scripting<G>, at: usize) -> Self {
        Self { step, api, at }
    }

    pub fn script(&self) -> RefMut<'a, Script> {
        RefMut::map(self.step.resource_mut::<Scripts>(), |scripts| &mut scripts.mods[self.at])
    }

    pub fn switch_off(&self, why: &str) {
        switch_off(self.step, &mut self.script(), why);
    }

    /// The state is out of the world meanwhile, which leaves the world free for what is called.
    pub fn try_run(
        &self,
        run: impl FnOnce(&mut Machine) -> Result<(), Fault>,
    ) -> Result<(), String> {
        let Some(mut heap) = self.script().state.take() else { return Ok(()) };
        let budget = self.script().turn.get_or_insert_default().budget;
        let mut lua = Machine::new(Arc::make_mut(&mut heap), self, budget);
        let ran = run(&mut lua).map_err(|fault| lua.explain(&fault));
        let mut script = self.script();
        script.turn.get_or_insert_default().budget = lua.budget;
        script.state = Some(heap);
        ran
    }

    fn say(&self, line: fn(String) -> Line, text: &str) {
        let mut script = self.script();
        let left = &mut script.turn.get_or_insert_default().lines;
        match std::mem::replace(left, left.saturating_sub(1)) {
            0 => {}
            1 => self
                .step
                .say(Line::Log(format!("{} says more in this tick than is shown", script.title()))),
            _ => self.step.say(line(one_line(text))),
        }
    }

    fn call_with_json(&self, name: &str, mut args: Vec<Json>) -> Result<Json, String> {
        match name {
            "emit" => match (!args.is_empty()).then(|| args.remove(0)) {
                Some(Json::String(name)) if name.starts_with("on_") => {
                    self.step.send(Event { name: name.into(), args })
                }
                _ => return Err("an event's name starts with `on_`".into()),
            },
            "spawn" => return components::spawn(self.step, self.api, args),
            "set" => components::set(self.step, self.api, arguments::read(args)?)?,
            "remove" => components::remove(self.step, self.api, arguments::read(args)?)?,
            _ => {
                return self
                    .api
                    .functions
                    .get(name)
                    .ok_or("this version of the game does not have it")?(
                    self.step, args
                );
            }
        }
        Ok(Json::Null)
    }
}

impl<G: Game> Host for Session<'_, '_, G> {
    fn call(&self, lua: &mut Machine, name: &str, args: Args) -> Result<(), Fault> {
        match name {
            "dofile" => match dofile(self.step.content().scripts(), lua, args)? {
                Some(missing) => self.say(Line::Log, &missing),
                None => return Ok(()),
            },
            "Log" | "print" => self.say(Line::Log, &lua.describe(args)?),
            "announce" => self.say(Line::Announcement, &lua.describe(args)?),
            "banner" => {
                let text = lua.arg(args, 0).is_true().then(|| lua.describe(args)).transpose()?;
                self.script().banner = text.map(|text| one_line(&text).into());
            }
            "command" => super::console::define(lua, args)?,
            "after" => timers::add(lua, args, self.step.tick())?,
            _ => {
                let mut list = Vec::new();
                for at in 0..lua.args(args).len() {
                    let json = lua.heap.to_json(lua.arg(args, at), VALUE_LIMIT);
                    lua.spend(10 * json.as_ref().map_or(VALUE_LIMIT, |(_, size)| *size))?;
                    list.push(
                        json.map_err(|why| {
                            lua.error(format_args!("{name}: argument #{}: {why}", at + 1))
                        })?
                        .0,
                    );
                }
                lua.spend(self.step.entity_count() / ENTITIES_A_STEP)?;
                let result = self
                    .call_with_json(name, list)
                    .map_err(|why| lua.error(format_args!("{name}: {why}")))?;
                let result = lua.import(&result, lua.heap.field(Heap::GLOBALS, "Vec3Meta"))?;
                return lua.give(&[result]);
            }
        }
        lua.give(&[])
    }
}
