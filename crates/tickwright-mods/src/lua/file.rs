//! Finding and running Lua files among the layers, for data and scripts alike.

use super::stored_text::decode_stored_text;
use crate::vfs::normalise;
use crate::{Error, decode_text};
use std::borrow::Cow;
use std::sync::{Arc, LazyLock};
use tickwright_lua::{Args, Chunk, Fault, Heap, Machine, Value};
use tickwright_sim::{Files, Layer};

/// What compiling a file costs, in steps of the interpreter.
const STEPS_PER_FILE: usize = 1000;
const STEPS_PER_BYTE: usize = 4;

/// What runs before every data file and every script.
pub static PRELUDE: LazyLock<Arc<Chunk>> = LazyLock::new(|| {
    Chunk::compile("prelude.lua", include_str!("prelude.lua")).expect("the prelude is valid Lua")
});

/// Where a Lua file comes from, which decides how its bytes become text.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The game's or a mod's files, as an editor saved them.
    Files,
    /// The game data of a match, which replays and saves store.
    GameData,
}

/// A Lua file in one layer.
pub struct LuaFile<'a> {
    pub layer: &'a dyn Layer,
    /// For messages: its path, with the mod's name first.
    name: String,
    path: String,
}

/// What came of a call of `dofile`.
pub enum Dofile {
    /// The file has run, and its results are the call's.
    Ran,
    /// There is no such file. That is only a warning, as mods often name files that they do not ship.
    Missing { warning: String },
}

/// The value of Lua's global `path` while the files of `layer` run.
fn root_of(layer: &dyn Layer) -> String {
    match layer.name() {
        "" => String::new(),
        name => format!("mods/{name}"),
    }
}

impl<'a> LuaFile<'a> {
    /// The file at `path`, if `layer` has it.
    pub fn in_layer(layer: &'a dyn Layer, path: &str) -> Option<Self> {
        let Ok(Some(_)) = layer.peek(path) else { return None };
        let name = match layer.name() {
            "" => path.into(),
            mod_name => format!("{mod_name}/{path}"),
        };
        Some(Self { layer, name, path: path.into() })
    }

    /// The file at `path`, which may start with a mod's root, in each layer that has it.
    pub fn find_all(files: &'a dyn Files, path: &str) -> Vec<Self> {
        let path = normalise(path);
        let mut found = Vec::new();
        for layer in files.layers() {
            let root = normalise(&root_of(layer)) + "/";
            let inner_path = path.strip_prefix(&root).unwrap_or(&path);
            found.extend(Self::in_layer(layer, inner_path));
        }
        found
    }

    /// The files at any of `paths`, layer by layer.
    pub fn find_aliases(files: &'a dyn Files, paths: &[&str]) -> Vec<Self> {
        let mut found = Vec::new();
        for layer in files.layers() {
            found.extend(paths.iter().filter_map(|path| Self::in_layer(layer, path)));
        }
        found
    }

    fn bytes(&self) -> Cow<'static, [u8]> {
        self.layer.read(&self.path).unwrap_or_default().unwrap_or_default()
    }

    /// Its text, if it is in an encoding that is read.
    pub fn decode(&self) -> Result<String, Error> {
        decode_text(&self.bytes()).map_err(|error| error.in_file(&self.name))
    }

    pub fn compile(&self) -> Result<Arc<Chunk>, Error> {
        Chunk::compile(&self.name, &self.decode()?).map_err(|error| Error::Data(error.to_string()))
    }

    /// Sets Lua's global `path` to the root of this file's layer, and returns that.
    pub fn set_root(&self, lua: &mut Machine) -> Result<Value, Fault> {
        let root = lua.string(root_of(self.layer).as_bytes())?;
        lua.heap.set_field(Heap::GLOBALS, "path", root);
        Ok(root)
    }

    /// Compiles and runs it. An error in its encoding or its syntax is raised in Lua.
    pub fn run(&self, lua: &mut Machine, origin: Origin) -> Result<(), Fault> {
        let bytes = self.bytes();
        let decoded = match origin {
            Origin::Files => decode_text(&bytes),
            Origin::GameData => Ok(decode_stored_text(&bytes)),
        };

        // The cost goes by the text, so that how it was saved changes nothing. A file that is too
        // long is refused as that, and not as an endless loop.
        let length = decoded.as_ref().map_or(bytes.len(), String::len);
        lua.spend(STEPS_PER_FILE + STEPS_PER_BYTE * length.min(Chunk::SOURCE_LIMIT))?;

        let message = match decoded {
            Ok(text) => match Chunk::compile(&self.name, &text) {
                Ok(chunk) => return lua.execute(&chunk),
                Err(error) => error.to_string(),
            },
            Err(error) => format!("{}: {error}", self.name),
        };
        Err(Fault::Thrown(lua.string(message.as_bytes())?))
    }
}

/// Lua's `dofile(path)`.
pub fn dofile(
    files: &dyn Files,
    origin: Origin,
    lua: &mut Machine,
    args: Args,
) -> Result<Dofile, Fault> {
    let path = String::from_utf8_lossy(&lua.text_arg(args, 0)?).into_owned();
    lua.spend(path.len())?;

    // The first is the game's own, which is what a path without a mod's root means.
    if let Some(file) = LuaFile::find_all(files, &path).first() {
        file.run(lua, origin)?;
        return Ok(Dofile::Ran);
    }

    let place = lua.location(0);
    let warning = if normalise(&path).starts_with("..") {
        format!("{place}dofile: {path} is outside the game's and the mods' files")
    } else {
        format!("{place}dofile: there is no file {path}")
    };
    Ok(Dofile::Missing { warning })
}
