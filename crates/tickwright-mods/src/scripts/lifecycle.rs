//! What happens to scripts in a tick.

use super::runner::{Runner, ScriptError, declare_api, switch_off};
use super::state::{Quota, Script, Scripts};
use super::{Event, Scripting, timers, warn};
use crate::lua::file::{LuaFile, Origin, PRELUDE};
use crate::lua::stored_text::decode_stored_text;
use std::sync::Arc;
use tickwright_lua::{Budget, Fault, Heap, Machine, Reload, Value};
use tickwright_sim::{Content, Error, Game, Layer, Line, SCRIPT, StateHasher, Step, TICK_RATE};

/// What a script may use in the tick that loads it.
const LOAD_BUDGET: Budget = Budget { steps: 30_000_000, bytes: 32 << 20 };
/// How many bytes a script may keep from one tick to the next.
const MEMORY_LIMIT: usize = 8 << 20;
/// How often Lua's `Update` is called.
const UPDATES_PER_SECOND: u64 = 25;
const STEPS_PER_EVENT: usize = 20;

/// Before there is a match, refuses a script that does not compile, and any file that a script could
/// run and that is not in an encoding that is read.
pub fn check_files(content: &Content) -> Result<(), Error> {
    for layer in content.scripts().layers() {
        for path in layer.paths() {
            let Some(file) = LuaFile::in_layer(layer, &path) else { continue };
            if path == SCRIPT {
                file.compile()?;
            } else {
                file.decode()?;
            }
        }
    }
    Ok(())
}

/// Runs the scripts that are new or have changed: all in the first tick, and some after a reload.
pub fn load<G: Game>(step: &Step<G>, api: &Scripting<G>) {
    let content = step.content();
    let last_loaded = std::mem::replace(&mut step.resource_mut::<Scripts>().loaded, content.hash());
    if last_loaded == content.hash() {
        return;
    }

    let files = LuaFile::find_all(content.scripts(), SCRIPT);
    step.resource_mut::<Scripts>().set_mods(files.iter().map(|file| file.layer.name()));
    for (index, file) in files.iter().enumerate() {
        let runner = Runner::new(step, api, index);
        let source = source_hash(file.layer);
        if runner.script().source != source {
            runner.script().source = source;
            start(&runner, file);
        }
    }
}

/// It goes by the text of the files, so that how they were saved changes no world.
fn source_hash(layer: &dyn Layer) -> u64 {
    let mut hasher = StateHasher::default();
    for path in layer.paths() {
        let bytes = layer.read(&path).unwrap_or_default();
        let text = bytes.map(|bytes| decode_stored_text(&bytes));
        hasher.value(&(&path, text));
    }
    hasher.finish()
}

/// Starts a script, or reloads one that has state. A reload that fails leaves the script as it was.
fn start<G: Game>(runner: &Runner<G>, file: &LuaFile) {
    let step = runner.step;
    let before = runner.script().clone();
    let is_reload = before.state.is_some();

    match run_top_level(runner, file, &before) {
        Ok(()) if is_reload => step.say(Line::Log(format!("reloaded {}", before.title()))),
        Ok(()) => {}
        Err(error) if is_reload => {
            warn(step, &format!("{error}; {} stays as it was", before.title()));
            // It has the new hash of its source, so the edit is not tried again.
            *runner.script() = before;
        }
        Err(error) => {
            runner.switch_off(&error);
            runner.script().state = None;
        }
    }
}

/// Runs the prelude, the game's helpers and `file`, and then `Load` unless this is a reload.
fn run_top_level<G: Game>(
    runner: &Runner<G>,
    file: &LuaFile,
    before: &Script,
) -> Result<(), ScriptError> {
    let mut heap;
    let mut reload = None;
    if let Some(state) = &before.state {
        heap = Heap::clone(state);
        reload = Some(Reload::begin(&mut heap, &before.beginnings));
    } else {
        heap = Heap::new(random_seed(runner.step, before));
    }
    declare_api(&mut heap, runner.api);
    *runner.script() = Script {
        state: Some(Arc::new(heap)),
        fault: None,
        quota: Some(Quota { budget: LOAD_BUDGET, ..Quota::default() }),
        ..before.clone()
    };

    runner.try_run(|lua| {
        file.set_root(lua)?;
        lua.execute(&PRELUDE)?;
        if let Some(path) = runner.api.helpers
            && let Some(helpers) = LuaFile::find_all(runner.step.content().scripts(), path).first()
        {
            helpers.run(lua, Origin::GameData)?;
        }
        file.run(lua, Origin::GameData)?;

        if let Some(reload) = reload {
            let beginnings = reload.finish(lua.heap, &before.beginnings);
            runner.script().beginnings = Arc::new(beginnings);
            return Ok(());
        }
        runner.script().beginnings = Arc::new(lua.heap.initial_hashes());
        call_global(lua, "Load", &[])
    })
}

/// The world's generator is hashed and not drawn from, so that a script alone changes no match.
fn random_seed<G: Game>(step: &Step<G>, script: &Script) -> u64 {
    let mut hasher = StateHasher::default();
    hasher.value(&(&*step.rng(), &script.name));
    hasher.finish()
}

/// Calls the global function `name`, if there is one.
fn call_global(lua: &mut Machine, name: &str, args: &[Value]) -> Result<(), Fault> {
    let function = lua.heap.field(Heap::GLOBALS, name);
    if function.is_function() {
        lua.call(function, args)?;
    }
    Ok(())
}

/// Runs `run` in each script that `is_concerned`, and switches off those in which it fails.
fn run_in_scripts<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    is_concerned: impl Fn(&Script) -> bool,
    run: impl Fn(&mut Machine) -> Result<(), Fault>,
) {
    let count = step.resource::<Scripts>().mods.len();
    for index in 0..count {
        if !is_concerned(&step.resource::<Scripts>().mods[index]) {
            continue;
        }
        let runner = Runner::new(step, api, index);
        if let Err(error) = runner.try_run(&run) {
            runner.switch_off(&error);
        }
    }
}

/// Calls the global function `name` of each script that has one, with a number.
fn call_in_scripts<G: Game>(step: &Step<G>, api: &Scripting<G>, name: &str, number: u64) {
    let args = [Value::from(number as f64)];
    run_in_scripts(step, api, |script| script.defines(name), |lua| call_global(lua, name, &args));
}

/// Runs the timers that are due, then `on_tick`, and in some ticks `Update`.
pub fn update<G: Game>(step: &Step<G>, api: &Scripting<G>) {
    let now = step.tick();
    let has_due_timer =
        |script: &Script| script.idle_heap().is_some_and(|heap| timers::is_due(heap, now));
    run_in_scripts(step, api, has_due_timer, |lua| timers::run_due(lua, now));

    call_in_scripts(step, api, "on_tick", now.0);

    let updates_by = |tick: u64| tick * UPDATES_PER_SECOND / u64::from(TICK_RATE);
    let updates = updates_by(now.0);
    if updates > updates_by(now.0.saturating_sub(1)) {
        call_in_scripts(step, api, "Update", updates);
    }
}

pub fn deliver<G: Game>(step: &Step<G>, api: &Scripting<G>, event: &Event) {
    let call_handler = |lua: &mut Machine| {
        lua.spend(STEPS_PER_EVENT)?;
        let vector_metatable = lua.heap.field(Heap::GLOBALS, "Vec3Meta");
        let mut args = Vec::with_capacity(event.args.len());
        for arg in &event.args {
            args.push(lua.import(arg, vector_metatable)?);
        }
        call_global(lua, &event.name, &args)
    };
    run_in_scripts(step, api, |script| script.defines(&event.name), call_handler);
}

/// Has `OnGameResult` called in the last tick of a match.
pub fn announce_result<G: Game>(step: &Step<G>) {
    if let Some(outcome) = step.outcome() {
        Scripts::tell(step, "OnGameResult", || Some((outcome.winner.unwrap_or(0),)));
    }
}

/// Leaves each script that has run in this tick ready to be copied.
pub fn settle<G: Game>(step: &Step<G>) {
    for script in &mut step.resource_mut::<Scripts>().mods {
        let has_run = script.quota.take().is_some();
        if has_run
            && let Some(heap) = &mut script.state
            && let Err(error) = Arc::make_mut(heap).finish_tick(MEMORY_LIMIT)
        {
            script.state = None;
            if script.fault.is_none() {
                switch_off(step, script, &ScriptError::new(error));
            }
        }
    }
}
