//! What happens to scripts in a tick.

use super::session::{Session, declare};
use super::state::{Script, Scripts, Turn};
use super::{Event, Scripting, timers, warn};
use crate::decode_text;
use crate::lua::files::{Found, PRELUDE, root};
use std::sync::Arc;
use tickwright_lua::{Budget, Fault, Heap, Machine, Reload, Value};
use tickwright_sim::{Content, Error, Game, Layer, Line, SCRIPT, StateHasher, Step, TICK_RATE};

/// What a script may use in the tick that loads it.
const LOAD_BUDGET: Budget = Budget { steps: 30_000_000, bytes: 32 << 20 };
/// What it may keep.
const MEMORY_LIMIT: usize = 8 << 20;
const UPDATES_A_SECOND: u64 = 25;

/// Refuses a script that does not compile, before there is a match.
pub fn vet(content: &Content) -> Result<(), Error> {
    Found::all(content.scripts(), SCRIPT)
        .iter()
        .try_for_each(|file| file.compile().map(drop).map_err(Error::Data))
}

/// Runs the scripts that are new or have changed: all in the first tick, and some after a reload.
pub fn load<G: Game>(step: &Step<G>, api: &Scripting<G>) {
    let content = step.content();
    if std::mem::replace(&mut step.resource_mut::<Scripts>().loaded, content.hash())
        == content.hash()
    {
        return;
    }
    let files = Found::all(content.scripts(), SCRIPT);
    let old = std::mem::take(&mut step.resource_mut::<Scripts>().mods);
    let kept = |(order, file): (u32, &Found)| {
        let script = old.iter().find(|script| *script.name == *file.layer.name()).cloned();
        Script { name: file.layer.name().into(), order, ..script.unwrap_or_default() }
    };
    step.resource_mut::<Scripts>().mods = (0..).zip(&files).map(kept).collect();
    for (at, file) in files.iter().enumerate() {
        let source = hash_of(file.layer);
        if std::mem::replace(&mut step.resource_mut::<Scripts>().mods[at].source, source) != source
        {
            start(Session::new(step, api, at), file);
        }
    }
}

fn hash_of(layer: &dyn Layer) -> u64 {
    let mut hasher = StateHasher::default();
    for path in layer.paths() {
        hasher.value(&(&path, layer.read(&path).ok().flatten().map(|bytes| decode_text(&bytes))));
    }
    hasher.finish()
}

fn start<G: Game>(session: Session<G>, file: &Found) {
    let step = session.step;
    let before = session.script().clone();
    // The world's own numbers are left as they are, so that a script alone changes no match.
    let mut seed = StateHasher::default();
    seed.value(&(&*step.rng(), &before.name));
    let mut heap = before.state.as_deref().cloned().unwrap_or_else(|| Heap::new(seed.finish()));
    let reload = before.state.is_some().then(|| Reload::begin(&mut heap, &before.beginnings));
    declare(&mut heap, session.api);
    *session.script() = Script {
        state: Some(Arc::new(heap)),
        fault: None,
        turn: Some(Turn { budget: LOAD_BUDGET, ..Turn::default() }),
        ..before.clone()
    };
    let ran = session.try_run(|lua| {
        let root = lua.string(root(file.layer).as_bytes())?;
        lua.heap.set_field(Heap::GLOBALS, "path", root);
        lua.execute(&PRELUDE)?;
        let helpers = session.api.helpers.map(|path| Found::all(step.content().scripts(), path));
        helpers.iter().flatten().take(1).chain([file]).try_for_each(|file| file.run(lua))?;
        let beginnings = match reload {
            Some(reload) => reload.finish(lua.heap, &before.beginnings),
            None => lua.heap.beginnings(),
        };
        session.script().beginnings = Arc::new(beginnings);
        if before.state.is_none() { call(lua, "Load", &[]) } else { Ok(()) }
    });
    match (ran, before.state.is_some()) {
        (Ok(()), false) => {}
        (Ok(()), true) => step.say(Line::Log(format!("reloaded {}", before.title()))),
        (Err(why), true) => {
            warn(step, &format!("{why}; {} stays as it was", before.title()));
            // With the new hash of its source, so that it is not tried again.
            *session.script() = before;
        }
        (Err(why), false) => {
            session.switch_off(&why);
            session.script().state = None;
        }
    }
}

fn call(lua: &mut Machine, name: &str, args: &[Value]) -> Result<(), Fault> {
    let function = lua.heap.field(Heap::GLOBALS, name);
    if function.is_function() { lua.call(function, args) } else { Ok(()) }
}

/// Runs `run` in each script that `wants` to.
fn each<G: Game>(
    step: &Step<G>,
    api: &Scripting<G>,
    wants: impl Fn(&Script) -> bool,
    run: impl Fn(&mut Machine) -> Result<(), Fault>,
) {
    let count = step.resource::<Scripts>().mods.len();
    for at in (0..count).filter(|&at| wants(&step.resource::<Scripts>().mods[at])) {
        let session = Session::new(step, api, at);
        session.try_run(&run).unwrap_or_else(|why| session.switch_off(&why));
    }
}

pub fn update<G: Game>(step: &Step<G>, api: &Scripting<G>) {
    let (tick, frame) = (step.tick().0, |tick: u64| tick * UPDATES_A_SECOND / u64::from(TICK_RATE));
    let is_due =
        |script: &Script| script.idle().is_some_and(|heap| timers::is_due(heap, step.tick()));
    each(step, api, is_due, |lua| timers::run_due(lua, step.tick()));
    each(
        step,
        api,
        |script| script.has("on_tick"),
        |lua| call(lua, "on_tick", &[(tick as f64).into()]),
    );
    if frame(tick) > frame(tick.saturating_sub(1)) {
        each(
            step,
            api,
            |script| script.has("Update"),
            |lua| call(lua, "Update", &[(frame(tick) as f64).into()]),
        );
    }
}

pub fn deliver<G: Game>(step: &Step<G>, api: &Scripting<G>, event: &Event) {
    each(
        step,
        api,
        |script| script.has(&event.name),
        |lua| {
            lua.spend(20)?;
            let vector = lua.heap.field(Heap::GLOBALS, "Vec3Meta");
            let args = event
                .args
                .iter()
                .map(|arg| lua.import(arg, vector))
                .collect::<Result<Vec<_>, _>>()?;
            call(lua, &event.name, &args)
        },
    );
}

pub fn conclude<G: Game>(step: &Step<G>) {
    if let Some(outcome) = step.outcome() {
        Scripts::tell(step, "OnGameResult", || Some((outcome.winner.unwrap_or(0),)));
    }
}

/// Leaves each script that has run ready to be copied.
pub fn settle<G: Game>(step: &Step<G>) {
    for script in &mut step.resource_mut::<Scripts>().mods {
        let heap = script.turn.take().and(script.state.as_mut());
        if let Some(Err(why)) = heap.map(|heap| Arc::make_mut(heap).settle(MEMORY_LIMIT)) {
            script.state = None;
            if script.fault.is_none() {
                super::session::switch_off(step, script, &why);
            }
        }
    }
}
