//! The folder that describes a desync.

use crate::error::Error;
use crate::home::{self, Home};
use crate::saves;
use std::path::PathBuf;
use std::sync::Arc;
use tickwright_files::{self as files, Kind};
use tickwright_net::{Desync, DesyncWorlds, MatchInfo};
use tickwright_sim::Program;

/// Writes the differences and both worlds into a new folder, and returns that.
pub fn write(
    desync: &Desync,
    program: &Arc<dyn Program>,
    info: Option<&MatchInfo>,
    home: &Home,
) -> Result<PathBuf, Error> {
    let tick = format!("tick-{}", desync.tick);
    let folder = files::create_new_folder(&home.path("desyncs"), &home::timestamp(), &tick)?;
    files::replace(&folder.join("report.txt"), Kind::Report, format!("{desync}\n").as_bytes())?;

    if let Some(DesyncWorlds { host, guest }) = &desync.worlds {
        for (name, world) in [("host.save", host), ("guest.save", guest)] {
            let bytes = saves::encode(program.clone(), world, info)?;
            files::replace(&folder.join(name), Kind::Report, &bytes)?;
        }
    }
    Ok(folder)
}
