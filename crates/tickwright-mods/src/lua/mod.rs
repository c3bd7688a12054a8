//! Game data written in Lua, layer upon layer.

pub(crate) mod file;
mod probe;
pub(crate) mod stored_text;

use crate::Error;
use crate::messages::one_line;
use file::{Dofile, LuaFile, Origin, PRELUDE, dofile};
pub use probe::probe;
use serde_json::{Map, Value as Json};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use tickwright_lua::{Args, Budget, Fault, Heap, Host, Machine, Value};
use tickwright_sim::Files;

/// The steps are for all runs together, and the bytes for each.
const BUDGET: Budget = Budget { steps: 100_000_000, bytes: 256 << 20 };
/// How many values one run may leave in its globals.
const VALUE_LIMIT: usize = 1_000_000;
/// What each of those values costs to convert to JSON.
const STEPS_PER_VALUE: i64 = 20;
/// How many lines all runs together may log.
const LOG_LIMIT: u32 = 1000;
const HOST_FUNCTIONS: [&str; 5] =
    ["dofile", "Log", "print", "RegisterApplyMod", "DeregisterApplyMod"];

/// Runs a game's Lua data files and returns what they define.
///
/// They see no files but the game's, no network and no clock, and are stopped if they take too
/// long or too much memory.
pub struct LuaData<'a> {
    files: &'a dyn Files,
    prelude: Option<&'a str>,
    steps_left: Cell<i64>,
    lines_logged: Cell<u32>,
}

/// One call of [`LuaData::run`].
struct Run<'a> {
    data: &'a LuaData<'a>,
    /// What is to run after every layer, in order.
    apply_queue: RefCell<Vec<ApplyMod>>,
}

/// A function that was given to `RegisterApplyMod`, or defined as `ApplyMod`.
struct ApplyMod {
    function: Value,
    /// The `path` of the mod that gave it.
    root: Value,
}

impl<'a> LuaData<'a> {
    /// `prelude` is the path of a file of helpers that runs before any other.
    pub fn new(files: &'a dyn Files, prelude: Option<&'a str>) -> Self {
        Self { files, prelude, steps_left: Cell::new(BUDGET.steps), lines_logged: Cell::new(0) }
    }

    /// The globals that `paths` leave, starting from fresh ones. For each path the game's file
    /// runs, then each mod's. Then come the functions given to `RegisterApplyMod`, and each
    /// file's `ApplyMod`.
    ///
    /// Functions are left out, and a table is an array if its keys are 1 to n.
    pub fn run(&self, paths: &[&str]) -> Result<Map<String, Json>, Error> {
        let place = paths.last().copied().unwrap_or_default();
        self.run_files(place, self.find_all(paths))
    }

    /// Like [`run`](Self::run), for one file that goes by any of `paths`: whichever a mod uses, mods
    /// run in their order.
    pub fn run_aliases(&self, paths: &[&str]) -> Result<Map<String, Json>, Error> {
        let place = paths.first().copied().unwrap_or_default();
        self.run_files(place, LuaFile::find_aliases(self.files, paths))
    }

    /// Whether any layer has the file at `path`, which may start with a mod's `path`.
    pub fn exists(&self, path: &str) -> bool {
        !LuaFile::find_all(self.files, path).is_empty()
    }

    /// The mods that have a file at any of `paths`.
    pub fn mods_with(&self, paths: &[&str]) -> Vec<&'a str> {
        let files = self.find_all(paths);
        let names: BTreeSet<_> = files.iter().map(|file| file.layer.name()).collect();
        names.into_iter().filter(|name| !name.is_empty()).collect()
    }

    fn find_all(&self, paths: &[&str]) -> Vec<LuaFile<'a>> {
        paths.iter().flat_map(|path| LuaFile::find_all(self.files, path)).collect()
    }

    /// `place` is for an error that names no file.
    fn run_files(&self, place: &str, files: Vec<LuaFile<'a>>) -> Result<Map<String, Json>, Error> {
        let mut all_files = self.find_all(self.prelude.as_slice());
        all_files.extend(files);

        let mut heap = Heap::new(0);
        for name in HOST_FUNCTIONS {
            heap.declare(name);
        }
        let run = Run { data: self, apply_queue: RefCell::default() };
        let budget = Budget { steps: self.steps_left.get(), ..BUDGET };
        let mut lua = Machine::new(&mut heap, &run, budget);
        lua.execute(&PRELUDE).map_err(|fault| data_error(place, lua.explain(&fault)))?;
        let predefined = all_globals(lua.heap);

        let result = run.run_layers(&mut lua, &all_files);
        let result = result.map_err(|fault| data_error(place, lua.explain(&fault)));
        self.steps_left.set(lua.budget.steps);
        result?;

        remove_unchanged_globals(&mut heap, predefined);
        heap.set_field(Heap::GLOBALS, "path", Value::NIL);
        let (globals, value_count) =
            heap.to_json(Heap::GLOBALS, VALUE_LIMIT).map_err(|error| data_error(place, error))?;
        self.steps_left.set(self.steps_left.get() - STEPS_PER_VALUE * value_count as i64);
        match globals {
            Json::Object(globals) => Ok(globals),
            _ => Ok(Map::new()),
        }
    }
}

/// Lua's own messages start with a file and a line. Any other gets `place` in front.
fn data_error(place: &str, error: impl ToString) -> Error {
    let mut message = error.to_string();
    if !message.contains(".lua:") {
        message = format!("{place}: {message}");
    }
    Error::Data(one_line(&message))
}

/// The key and the value of each global.
fn all_globals(heap: &Heap) -> Vec<(Value, Value)> {
    match heap.table(Heap::GLOBALS) {
        Some(globals) => globals.iter().collect(),
        None => Vec::new(),
    }
}

/// Removes those of the `predefined` globals to which no file has given another value.
fn remove_unchanged_globals(heap: &mut Heap, predefined: Vec<(Value, Value)>) {
    for (key, value) in predefined {
        let name = String::from_utf8_lossy(heap.text(key).unwrap_or_default()).into_owned();
        if heap.field(Heap::GLOBALS, &name) == value {
            heap.set_field(Heap::GLOBALS, &name, Value::NIL);
        }
    }
}

impl Run<'_> {
    fn run_layers(&self, lua: &mut Machine, files: &[LuaFile]) -> Result<(), Fault> {
        for file in files {
            let root = file.set_root(lua)?;
            file.run(lua, Origin::Files)?;

            let function = lua.heap.field(Heap::GLOBALS, "ApplyMod");
            if function.is_function() && !self.is_queued(function) {
                self.apply_queue.borrow_mut().push(ApplyMod { function, root });
            }
            lua.heap.set_field(Heap::GLOBALS, "ApplyMod", Value::NIL);
        }

        // One function may register or deregister another, so the queue is not borrowed meanwhile.
        while !self.apply_queue.borrow().is_empty() {
            lua.spend(self.apply_queue.borrow().len())?;
            let next = self.apply_queue.borrow_mut().remove(0);
            lua.heap.set_field(Heap::GLOBALS, "path", next.root);
            lua.call(next.function, &[])?;
        }
        Ok(())
    }

    fn is_queued(&self, function: Value) -> bool {
        self.apply_queue.borrow().iter().any(|queued| queued.function == function)
    }

    /// Lua's `RegisterApplyMod(function)`.
    fn register(&self, lua: &mut Machine, args: Args) -> Result<(), Fault> {
        let function = lua.arg(args, 0);
        if !function.is_function() {
            return Err(lua.type_error(args, 0, "function"));
        }
        let root = lua.heap.field(Heap::GLOBALS, "path");
        self.apply_queue.borrow_mut().push(ApplyMod { function, root });
        Ok(())
    }

    /// Lua's `DeregisterApplyMod(function)`.
    fn deregister(&self, lua: &mut Machine, args: Args) -> Result<(), Fault> {
        let function = lua.arg(args, 0);
        lua.spend(self.apply_queue.borrow().len())?;
        self.apply_queue.borrow_mut().retain(|queued| queued.function != function);
        Ok(())
    }

    /// Lua's `Log(...)` and `print(...)`.
    fn log(&self, lua: &mut Machine, args: Args) -> Result<(), Fault> {
        let logged = self.data.lines_logged.get();
        self.data.lines_logged.set(logged + 1);
        if logged < LOG_LIMIT {
            tracing::info!("{}", one_line(&lua.describe(args)?));
        }
        Ok(())
    }
}

impl Host for Run<'_> {
    fn call(&self, lua: &mut Machine, name: &str, args: Args) -> Result<(), Fault> {
        match name {
            "dofile" => match dofile(self.data.files, Origin::Files, lua, args)? {
                Dofile::Ran => return Ok(()),
                Dofile::Missing { warning } => self.data.files.report_warning(&warning),
            },
            "RegisterApplyMod" => self.register(lua, args)?,
            "DeregisterApplyMod" => self.deregister(lua, args)?,
            _ => self.log(lua, args)?,
        }
        lua.return_values(&[])
    }
}
