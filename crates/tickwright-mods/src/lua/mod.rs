//! Game data written in Lua, layer upon layer.

mod convert;
mod sandbox;

use crate::{Error, decode_text, vfs::normalise};
use mlua::{Function, Lua, Table, chunk::ChunkMode};
use serde_json::{Map, Value};
use std::cell::RefCell;
use tickwright_sim::{Files, Layer};

/// Runs a game's Lua data files and returns what they define.
///
/// They see no files but the game's, no network and no clock, and are stopped if they take too
/// long or too much memory.
pub struct LuaData<'a> {
    files: &'a dyn Files,
    prelude: Option<&'a str>,
    lua: Lua,
}

/// What `path` is in a layer's files.
fn root(layer: &dyn Layer) -> String {
    if layer.name().is_empty() { String::new() } else { format!("mods/{}", layer.name()) }
}

impl<'a> LuaData<'a> {
    /// `prelude` is the path of a file of helpers that runs before any other.
    pub fn new(files: &'a dyn Files, prelude: Option<&'a str>) -> Result<Self, Error> {
        Ok(Self { files, prelude, lua: sandbox::new().map_err(|error| explain("Lua", &error))? })
    }

    /// The globals that `paths` leave, starting from fresh ones. For each path the game's file
    /// runs, then each mod's. Then come the functions given to `RegisterApplyMod`, and each
    /// file's `ApplyMod`.
    ///
    /// Functions are left out, and a table is an array if its keys are 1 to n.
    pub fn run(&self, paths: &[&str]) -> Result<Map<String, Value>, Error> {
        let place = paths.last().copied().unwrap_or_default();
        let globals = self.lua.scope(|scope| {
            let globals = sandbox::fresh_globals(&self.lua)?;
            let inner = globals.clone();
            globals.set(
                "dofile",
                scope.create_function(move |_, path: String| self.dofile(&inner, &path))?,
            )?;
            self.run_layers(&globals, paths)?;
            Ok(globals)
        });
        let globals = globals.map_err(|error| explain(place, &error))?;
        globals.raw_remove("path").map_err(|error| explain(place, &error))?;
        convert::to_object(&globals).map_err(|why| Error::Data(format!("{place}: {why}")))
    }

    /// Whether any layer has the file at `path`, which may start with a mod's `path`.
    pub fn exists(&self, path: &str) -> bool {
        let (layers, inside) = self.resolve(path);
        layers.iter().any(|layer| !matches!(layer.read(&inside), Ok(None)))
    }

    fn run_layers(&self, globals: &Table, paths: &[&str]) -> mlua::Result<()> {
        // Each with the `path` of the mod that gave it.
        let applies: std::rc::Rc<RefCell<Vec<(Function, mlua::Value)>>> = Default::default();
        let (list, inner) = (applies.clone(), globals.clone());
        let register = move |_: &Lua, apply: Function| {
            list.borrow_mut().push((apply, inner.raw_get("path")?));
            Ok(())
        };
        globals.set("RegisterApplyMod", self.lua.create_function(register)?)?;
        let list = applies.clone();
        let deregister = move |_: &Lua, apply: Function| {
            list.borrow_mut().retain(|(known, _)| *known != apply);
            Ok(())
        };
        globals.set("DeregisterApplyMod", self.lua.create_function(deregister)?)?;

        for path in self.prelude.iter().chain(paths) {
            let (layers, inside) = self.resolve(path);
            for layer in layers {
                globals.raw_set("path", root(layer))?;
                self.execute(globals, layer, &inside)?;
                if let mlua::Value::Function(apply) = globals.raw_get("ApplyMod")? {
                    if applies.borrow().iter().all(|(known, _)| *known != apply) {
                        applies.borrow_mut().push((apply, globals.raw_get("path")?));
                    }
                    globals.raw_remove("ApplyMod")?;
                }
            }
        }
        applies.take().into_iter().try_for_each(|(apply, path)| {
            globals.raw_set("path", path).and_then(|()| apply.call(()))
        })
    }

    /// The layers that `path` may be in, and what it is called there.
    fn resolve(&self, path: &str) -> (Vec<&'a dyn Layer>, String) {
        let (path, layers) = (normalise(path), self.files.layers());
        let within = |layer: &&'a dyn Layer| {
            Some((vec![*layer], path.strip_prefix(&(normalise(&root(*layer)) + "/"))?.to_string()))
        };
        layers.iter().find_map(within).unwrap_or((layers, path))
    }

    /// Runs one layer's file, and returns what it does; `None` if there is no such file.
    fn execute(
        &self,
        globals: &Table,
        layer: &dyn Layer,
        path: &str,
    ) -> mlua::Result<Option<mlua::MultiValue>> {
        let Some(bytes) = layer.read(path).map_err(mlua::Error::external)? else { return Ok(None) };
        let name = if layer.name().is_empty() {
            format!("={path}")
        } else {
            format!("={}/{path}", layer.name())
        };
        let chunk = self.lua.load(decode_text(&bytes)).set_mode(ChunkMode::Text);
        chunk.set_name(name).set_environment(globals.clone()).call(()).map(Some)
    }

    fn dofile(&self, globals: &Table, path: &str) -> mlua::Result<mlua::MultiValue> {
        let (layers, inside) = self.resolve(path);
        // The first is the game's own, which is what a path without a mod's root means.
        let found =
            layers.into_iter().find_map(|layer| self.execute(globals, layer, &inside).transpose());
        found.unwrap_or_else(|| {
            // Mods often name files that they do not ship.
            tracing::warn!("dofile: there is no file {}", path.escape_debug());
            Ok(mlua::MultiValue::new())
        })
    }
}

/// Lua's own messages start with a file and a line; others get `place`.
fn explain(place: &str, error: &mlua::Error) -> Error {
    let message = match error {
        mlua::Error::CallbackError { cause, .. } => return explain(place, cause),
        mlua::Error::MemoryError(_) => {
            format!("it needs more than {} MiB of memory", sandbox::MEMORY_LIMIT >> 20)
        }
        mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => {
            message.clone()
        }
        other => other.to_string(),
    };
    let line = message.lines().next().unwrap_or_default();
    Error::Data(if line.contains(".lua:") { line.into() } else { format!("{place}: {line}") })
}
