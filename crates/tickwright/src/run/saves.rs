//! Saves, none of which is written unless it can be loaded again.

use crate::Error;
use crate::home::{self, Home};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickwright_files::{self as files, Kind};
use tickwright_net::{MatchInfo, Replay};
use tickwright_sim::{Program, World};

/// The largest replay or save that is read, and so the largest that is written.
pub const FILE_LIMIT_MIB: u64 = 1024;

/// A save's bytes.
pub fn encode(
    program: Arc<dyn Program>,
    world: &World,
    info: Option<&MatchInfo>,
) -> Result<Vec<u8>, Error> {
    let refused = |why: &dyn std::fmt::Display| Error::about("the match cannot be saved", why);
    if world.is_partial() {
        return Err(refused(&"in snapshot mode only the host has the whole world"));
    }
    let bytes = match info {
        Some(info) => tickwright_net::encode_save_with(program.clone(), world, info),
        None => tickwright_net::encode_save(program.clone(), world),
    };
    if bytes.len() as u64 > FILE_LIMIT_MIB << 20 {
        return Err(refused(&format_args!("it is larger than {FILE_LIMIT_MIB} MiB")));
    }
    match Replay::read(program, &bytes).and_then(|mut save| save.world_at(world.tick())) {
        Ok(_) => Ok(bytes),
        Err(why) => Err(refused(&format_args!("it would not load again ({why})"))),
    }
}

/// Saves at `path`, or else under a new name in the home folder, and returns where.
pub fn save_match(
    program: Arc<dyn Program>,
    world: &World,
    info: Option<&MatchInfo>,
    path: Option<&Path>,
    home: &Home,
) -> Result<PathBuf, Error> {
    let folder = home.path("saves");
    let bytes = encode(program, world, info).map_err(|why| {
        let path = path.unwrap_or(&folder);
        files::note_unwritten(path);
        Error::writing(path, why)
    })?;
    let Some(path) = path else {
        return Ok(files::create_new(&folder, &home::timestamp(), "save", &bytes)?);
    };
    files::replace(path, Kind::Save, &bytes)?;
    Ok(path.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::MapChoice;
    use crate::testing::Table;
    use crate::{Canvas, Game, Rules, View};

    /// Its world is too large to be read.
    #[derive(Default)]
    struct Hoard;

    impl Game for Hoard {
        const NAME: &str = "hoard";
        type Input = ();
        type Command = ();

        fn rules(rules: &mut Rules<Self>) {
            rules.resource::<String>("text");
            rules.setup(|step| *step.resource_mut::<String>() = "x".repeat((256 << 20) + 1));
        }

        fn draw(&mut self, _: &View, _: &mut Canvas) {}
    }

    #[test]
    fn a_world_that_would_not_load_does_not_replace_the_old_save() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::new(Some(folder.path().into()), "hoard");
        let path = home.path("a.save");
        std::fs::write(&path, "precious").unwrap();
        let table = Table::<Hoard>::new(MapChoice::Any, 1, 0).unwrap();
        let error = save_match(table.program, &table.world, None, Some(&path), &home).unwrap_err();
        assert!(error.to_string().contains("more than 256 MiB"), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
        assert!(files::unwritten().contains(&path));
    }
}
