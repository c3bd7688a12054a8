//! Finding and running Lua files among the layers, for data and scripts alike.

use crate::{decode_text, vfs::normalise};
use std::sync::{Arc, LazyLock};
use tickwright_lua::{Args, Chunk, Fault, Machine};
use tickwright_sim::{Files, Layer};

pub static PRELUDE: LazyLock<Arc<Chunk>> = LazyLock::new(|| {
    Chunk::compile("prelude.lua", include_str!("prelude.lua")).expect("it is Lua")
});

/// What `path` is in a layer's files.
pub fn root(layer: &dyn Layer) -> String {
    if layer.name().is_empty() { String::new() } else { format!("mods/{}", layer.name()) }
}

/// A file in one layer.
pub struct Found<'a> {
    pub layer: &'a dyn Layer,
    /// For messages, with the mod's name first.
    name: String,
    path: String,
}

impl<'a> Found<'a> {
    pub fn within(layer: &'a dyn Layer, path: &str) -> Option<Self> {
        let name =
            if layer.name().is_empty() { path.into() } else { format!("{}/{path}", layer.name()) };
        layer.peek(path).ok()??;
        Some(Self { layer, name, path: path.into() })
    }

    fn text(&self) -> String {
        decode_text(&self.layer.read(&self.path).ok().flatten().unwrap_or_default())
    }

    /// The file at `path`, which may start with a mod's root, in each layer that has it.
    pub fn all(files: &'a dyn Files, path: &str) -> Vec<Self> {
        let path = normalise(path);
        let within = |layer: &'a dyn Layer| {
            Self::within(
                layer,
                path.strip_prefix(&(normalise(&root(layer)) + "/")).unwrap_or(&path),
            )
        };
        files.layers().into_iter().filter_map(within).collect()
    }

    /// Those at any of `paths`, layer by layer.
    pub fn by_layer(files: &'a dyn Files, paths: &[&str]) -> Vec<Self> {
        let within = |layer| paths.iter().filter_map(move |path| Self::within(layer, path));
        files.layers().into_iter().flat_map(within).collect()
    }

    pub fn compile(&self) -> Result<Arc<Chunk>, String> {
        Chunk::compile(&self.name, &self.text())
    }

    pub fn run(&self, lua: &mut Machine) -> Result<(), Fault> {
        // By the text, so that how it was saved changes nothing. One that is too long is refused
        // as that, and not as an endless loop.
        let text = self.text();
        lua.spend(1000 + 4 * text.len().min(Chunk::SOURCE_LIMIT))?;
        match Chunk::compile(&self.name, &text) {
            Ok(chunk) => lua.execute(&chunk),
            Err(why) => Err(Fault::Thrown(lua.string(why.as_bytes())?)),
        }
    }
}

/// Lua's `dofile`. Returns a warning if there is no such file: mods often name files that they do
/// not ship.
pub fn dofile(files: &dyn Files, lua: &mut Machine, args: Args) -> Result<Option<String>, Fault> {
    let path = String::from_utf8_lossy(&lua.text_arg(args, 0)?).into_owned();
    lua.spend(path.len())?;
    // The first is the game's own, which is what a path without a mod's root means.
    match Found::all(files, &path).first() {
        Some(file) => file.run(lua).map(|()| None),
        None if normalise(&path).starts_with("..") => Ok(Some(format!(
            "{}dofile: {path} is outside the game's and the mods' files",
            lua.place(0)
        ))),
        None => Ok(Some(format!("{}dofile: there is no file {path}", lua.place(0)))),
    }
}
