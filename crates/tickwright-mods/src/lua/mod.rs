//! Game data written in Lua, layer upon layer.

pub(crate) mod files;
mod probe;

use crate::Error;
use crate::text::one_line;
use files::{Found, PRELUDE, root};
pub use probe::probe;
use serde_json::Map;
use std::cell::{Cell, RefCell};
use tickwright_lua::{Args, Budget, Fault, Heap, Host, Machine, Value};
use tickwright_sim::Files;

/// The steps are for all runs together, and the bytes for each.
const BUDGET: Budget = Budget { steps: 100_000_000, bytes: 256 << 20 };
const VALUE_LIMIT: usize = 1_000_000;
const LOG_LIMIT: u32 = 1000;
const FUNCTIONS: [&str; 5] = ["dofile", "Log", "print", "RegisterApplyMod", "DeregisterApplyMod"];

/// Runs a game's Lua data files and returns what they define.
///
/// They see no files but the game's, no network and no clock, and are stopped if they take too
/// long or too much memory.
pub struct LuaData<'a> {
    files: &'a dyn Files,
    prelude: Option<&'a str>,
    steps: Cell<i64>,
    logged: Cell<u32>,
}

/// One call of [`LuaData::run`].
struct Run<'a> {
    data: &'a LuaData<'a>,
    /// What is to run after every layer, each with the `path` of the mod that gave it.
    applies: RefCell<Vec<(Value, Value)>>,
}

impl<'a> LuaData<'a> {
    /// `prelude` is the path of a file of helpers that runs before any other.
    pub fn new(files: &'a dyn Files, prelude: Option<&'a str>) -> Self {
        Self { files, prelude, steps: BUDGET.steps.into(), logged: 0.into() }
    }

    /// The globals that `paths` leave, starting from fresh ones. For each path the game's file
    /// runs, then each mod's. Then come the functions given to `RegisterApplyMod`, and each
    /// file's `ApplyMod`.
    ///
    /// Functions are left out, and a table is an array if its keys are 1 to n.
    pub fn run(&self, paths: &[&str]) -> Result<Map<String, serde_json::Value>, Error> {
        let files = paths.iter().flat_map(|path| Found::all(self.files, path));
        self.run_files(paths.last().copied().unwrap_or_default(), files.collect())
    }

    /// The same for one file that goes by any of `paths`: whichever a mod uses, mods run in their
    /// order.
    pub fn run_aliases(&self, paths: &[&str]) -> Result<Map<String, serde_json::Value>, Error> {
        self.run_files(
            paths.first().copied().unwrap_or_default(),
            Found::by_layer(self.files, paths),
        )
    }

    /// `place` is for an error that names no file.
    fn run_files(
        &self,
        place: &str,
        files: Vec<Found<'a>>,
    ) -> Result<Map<String, serde_json::Value>, Error> {
        let prelude = self.prelude.iter().flat_map(|path| Found::all(self.files, path));
        let files: Vec<_> = prelude.chain(files).collect();
        let mut heap = Heap::new(0);
        // Lua's own messages start with a file and a line.
        let failed = |why: String| {
            Error::Data(one_line(&if why.contains(".lua:") {
                why
            } else {
                format!("{place}: {why}")
            }))
        };
        FUNCTIONS.into_iter().for_each(|name| heap.declare(name));
        let run = Run { data: self, applies: RefCell::default() };
        let mut lua = Machine::new(&mut heap, &run, Budget { steps: self.steps.get(), ..BUDGET });
        lua.execute(&PRELUDE).map_err(|fault| failed(lua.explain(&fault)))?;
        let standard: Vec<_> =
            lua.heap.table(Heap::GLOBALS).into_iter().flat_map(|all| all.iter()).collect();
        let ran = run.layers(&mut lua, &files).map_err(|fault| failed(lua.explain(&fault)));
        self.steps.set(lua.budget.steps);
        ran?;
        for (key, value) in standard {
            let name = String::from_utf8_lossy(heap.text(key).unwrap_or_default()).into_owned();
            if heap.field(Heap::GLOBALS, &name) == value {
                heap.set_field(Heap::GLOBALS, &name, Value::NIL);
            }
        }
        heap.set_field(Heap::GLOBALS, "path", Value::NIL);
        let (globals, size) = heap.to_json(Heap::GLOBALS, VALUE_LIMIT).map_err(failed)?;
        self.steps.set(self.steps.get() - 20 * size as i64);
        Ok(if let serde_json::Value::Object(globals) = globals { globals } else { Map::new() })
    }

    /// Whether any layer has the file at `path`, which may start with a mod's `path`.
    pub fn exists(&self, path: &str) -> bool {
        !Found::all(self.files, path).is_empty()
    }

    /// The mods that have a file at any of `paths`.
    pub fn mods_with(&self, paths: &[&str]) -> Vec<&'a str> {
        let found = paths.iter().flat_map(|path| Found::all(self.files, path));
        let names: std::collections::BTreeSet<_> = found.map(|file| file.layer.name()).collect();
        names.into_iter().filter(|name| !name.is_empty()).collect()
    }
}

impl Run<'_> {
    fn layers(&self, lua: &mut Machine, files: &[Found]) -> Result<(), Fault> {
        for file in files {
            let root = lua.string(root(file.layer).as_bytes())?;
            lua.heap.set_field(Heap::GLOBALS, "path", root);
            file.run(lua)?;
            let apply = lua.heap.field(Heap::GLOBALS, "ApplyMod");
            if apply.is_function() && self.applies.borrow().iter().all(|(known, _)| *known != apply)
            {
                self.applies.borrow_mut().push((apply, root));
            }
            lua.heap.set_field(Heap::GLOBALS, "ApplyMod", Value::NIL);
        }
        // One may register or deregister another.
        while !self.applies.borrow().is_empty() {
            lua.spend(self.applies.borrow().len())?;
            let (apply, root) = self.applies.borrow_mut().remove(0);
            lua.heap.set_field(Heap::GLOBALS, "path", root);
            lua.call(apply, &[])?;
        }
        Ok(())
    }
}

impl Host for Run<'_> {
    fn call(&self, lua: &mut Machine, name: &str, args: Args) -> Result<(), Fault> {
        match (name, lua.arg(args, 0)) {
            ("dofile", _) => match files::dofile(self.data.files, lua, args)? {
                Some(missing) => self.data.files.report_warning(&missing),
                None => return Ok(()),
            },
            ("RegisterApplyMod", apply) if apply.is_function() => {
                self.applies.borrow_mut().push((apply, lua.heap.field(Heap::GLOBALS, "path")));
            }
            ("RegisterApplyMod", _) => return Err(lua.expected(args, 0, "function")),
            ("DeregisterApplyMod", apply) => {
                lua.spend(self.applies.borrow().len())?;
                self.applies.borrow_mut().retain(|(known, _)| *known != apply);
            }
            _ if self.data.logged.replace(self.data.logged.get() + 1) < LOG_LIMIT => {
                tracing::info!("{}", one_line(&lua.describe(args)?))
            }
            _ => {}
        }
        lua.give(&[])
    }
}
