//! Which net modes a game can be played in.

use crate::Error;
use tickwright_sim::{Mode, Program};

/// Refuses a mode that the game cannot run in, or that would give its secrets to guests.
pub fn check_mode(program: &dyn Program, mode: Mode, online: bool) -> Result<(), Error> {
    let replication = program.replication();
    if mode == Mode::Snapshot && replication.is_empty() {
        return Err(Error::NoSnapshots(program.info().name));
    }
    if mode != Mode::Snapshot && online && replication.keeps_secrets() {
        return Err(Error::KeepsSecrets(program.info().name));
    }
    Ok(())
}
