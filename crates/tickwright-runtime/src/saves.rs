//! Saves, none of which is written unless it can be loaded again.

use crate::error::Error;
use crate::home::{self, Home};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tickwright_files::{self as files, Kind};
use tickwright_net::{MatchInfo, Replay};
use tickwright_sim::{Program, World};

/// The largest replay or save that is read, and so the largest that is written.
pub const FILE_LIMIT_MIB: u64 = 1024;

/// The bytes of a save of `world`.
pub fn encode(
    program: Arc<dyn Program>,
    world: &World,
    info: Option<&MatchInfo>,
) -> Result<Vec<u8>, Error> {
    if world.is_partial() {
        return Err(cannot_save("in snapshot mode only the host has the whole world"));
    }
    let bytes = match info {
        Some(info) => tickwright_net::encode_save_with(program.clone(), world, info),
        None => tickwright_net::encode_save(program.clone(), world),
    };
    if bytes.len() as u64 > FILE_LIMIT_MIB << 20 {
        return Err(cannot_save(format_args!("it is larger than {FILE_LIMIT_MIB} MiB")));
    }
    let loaded = Replay::read(program, &bytes).and_then(|mut save| save.world_at(world.tick()));
    if let Err(error) = loaded {
        return Err(cannot_save(format_args!("it would not load again ({error})")));
    }
    Ok(bytes)
}

fn cannot_save(cause: impl Display) -> Error {
    Error::about("the match cannot be saved", cause)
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
    let bytes = match encode(program, world, info) {
        Ok(bytes) => bytes,
        Err(error) => {
            let path = path.unwrap_or(&folder);
            files::note_unwritten(path);
            return Err(Error::writing(path, error));
        }
    };
    match path {
        Some(path) => {
            files::replace(path, Kind::Save, &bytes)?;
            Ok(path.into())
        }
        None => Ok(files::create_new(&folder, &home::timestamp(), "save", &bytes)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tickwright_mods::Vfs;
    use tickwright_sim::{Game, MapChoice, Occupant, Rules, Setup};

    /// Its world is too large to be read.
    #[derive(Default)]
    struct Oversized;

    impl Game for Oversized {
        const NAME: &str = "oversized";
        type Input = ();
        type Command = ();

        fn rules(rules: &mut Rules<Self>) {
            rules.resource::<String>("text");
            rules.setup(|step| *step.resource_mut::<String>() = "x".repeat((256 << 20) + 1));
        }
    }

    #[test]
    fn a_world_that_would_not_load_does_not_replace_the_old_save() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::new(Some(folder.path().into()), "oversized");
        let path = home.path("a.save");
        std::fs::write(&path, "precious").unwrap();
        let program = tickwright_mods::program::<Oversized>();
        let game_files = Vfs::new(program.files(), &[]).unwrap();
        let content = game_files.load(&*program, &Setup::new(MapChoice::Any, 1)).unwrap();
        let world = program.start(&content, 0, vec![Occupant::Empty]).unwrap();

        let error = save_match(program, &world, None, Some(&path), &home).unwrap_err();

        assert!(error.to_string().contains("more than 256 MiB"), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
        assert!(files::unwritten().contains(&path));
    }
}
