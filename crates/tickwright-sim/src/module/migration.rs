//! Carrying a world over from one build of a game and its modules to the next.

use super::code::Hook;
use crate::{Error, ModuleCode, Program, Unread, World};

/// Like [`migrate_lossy`], for an earlier world of a match whose swap has reported what it drops.
pub fn migrate(world: &World, old: &dyn Program, new: &dyn Program) -> Result<World, Error> {
    let (migrated, _dropped) = migrate_lossy(world, old, new)?;
    Ok(migrated)
}

/// A world of `old`'s as one of `new`'s, and what that drops. It crosses as self-describing
/// bytes, so the two may have other fields and types. Modules that have a new build are unloaded
/// and reloaded.
pub fn migrate_lossy(
    world: &World,
    old: &dyn Program,
    new: &dyn Program,
) -> Result<(World, Vec<Unread>), Error> {
    let mut world = world.clone();
    for module in old.modules().iter().rev() {
        if has_other_build(new, module) {
            // A failure in the old build must not keep out the one that fixes it.
            let mut unloaded = world.clone();
            if module.run_hook(Hook::Unload, &mut unloaded).is_ok() {
                world = unloaded;
            }
        }
    }

    let (mut world, dropped) = reread(&world, new).map_err(|error| match error {
        Error::Damaged { why, .. } => Error::Data(format!("the state cannot migrate: {why}")),
        other => other,
    })?;

    for module in new.modules() {
        if has_other_build(old, module) {
            module.run_hook(Hook::Reload, &mut world)?;
        }
    }
    Ok((world, dropped))
}

/// Whether `program` has this module from another library.
fn has_other_build(program: &dyn Program, module: &ModuleCode) -> bool {
    program
        .modules()
        .iter()
        .any(|other| other.name == module.name && other.library != module.library)
}

/// Encodes a world and its game data, and has `new` decode them.
fn reread(world: &World, new: &dyn Program) -> Result<(World, Vec<Unread>), Error> {
    let (content, dropped_data) = new.open_lossy(world.content().bytes())?;
    let (mut world, mut dropped) = new.decode_lossy(&content, &world.encode())?;
    if !dropped_data.is_empty() {
        // Or the new code would refuse the saves that it writes.
        world.content = new.rewrite(&content)?;
    }
    dropped.extend(dropped_data);
    Ok((world, dropped))
}
