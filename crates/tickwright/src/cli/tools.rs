//! The commands that show no match.

use super::{mod_check, output};
use crate::format::to_json;
use crate::process::Progress;
use serde_json::json;
use std::path::Path;
use std::process::ExitCode;
use tickwright_mods::Finding;
use tickwright_net::Comparison;
use tickwright_net::parts::PROTOCOL;
use tickwright_runtime::{Error, Launcher, MatchConfig, mods, probe};

pub fn data(launcher: &Launcher, config: &MatchConfig) -> Result<ExitCode, Error> {
    let world = launcher.opening(config, 0)?.world;
    let data = launcher.program.describe(world.content());
    output::print(format_args!("{:#}", to_json(&data)))?;
    Ok(ExitCode::SUCCESS)
}

pub fn new_mod(launcher: &Launcher, folder: &Path) -> Result<ExitCode, Error> {
    mods::scaffold(&launcher.mods.files(), folder)?;
    let game = launcher.program.info().name;
    let folder = folder.display();
    output::print(format_args!(
        "Made {folder}. Play it with `{game} play --mod {folder}`, and edit it as you do."
    ))?;
    Ok(ExitCode::SUCCESS)
}

pub fn check_mod(
    launcher: &Launcher,
    path: &Path,
    config: &MatchConfig,
    as_json: bool,
) -> Result<ExitCode, Error> {
    let report = mod_check::check(launcher, path, config)?;
    let mut errors = Vec::new();
    let mut warnings = Vec::new();
    for finding in &report.findings {
        match finding {
            Finding::Mistake(text) => errors.push(text),
            Finding::Warning(text) => warnings.push(text),
        }
    }
    // The errors last, where they are seen.
    for warning in &warnings {
        tracing::warn!("{warning}");
    }
    for error in &errors {
        tracing::error!("{error}");
    }

    let has_passed = errors.is_empty();
    if as_json {
        let mut files = Vec::new();
        for entry in &report.entries {
            let why_unused = entry.usage.reason();
            files.push(
                json!({ "path": entry.path, "used": why_unused.is_none(), "why": why_unused }),
            );
        }
        output::print(json!({
            "passed": has_passed,
            "ticks": report.ticks,
            "errors": errors,
            "warnings": warnings,
            "files": files,
        }))?;
    } else if has_passed {
        output::print(format_args!("{} loads and plays", path.display()))?;
    }
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn hello(launcher: &Launcher) -> Result<ExitCode, Error> {
    let info = launcher.program.info();
    output::print(json!({
        "protocol": PROTOCOL,
        "game": info.name,
        "version": info.version,
        "rules": info.rules,
        "probe": probe(info),
    }))?;
    Ok(ExitCode::SUCCESS)
}

pub fn scores(launcher: &Launcher, as_json: bool) -> Result<ExitCode, Error> {
    output::scores(&launcher.scores()?, as_json)?;
    Ok(ExitCode::SUCCESS)
}

pub fn diff(launcher: &Launcher, first: &Path, second: &Path) -> Result<ExitCode, Error> {
    let files = [launcher.open_replay(first)?, launcher.open_replay(second)?];
    for (path, file) in [first, second].into_iter().zip(&files) {
        let path = path.display();
        for warning in file.warnings().iter() {
            tracing::warn!("{path}: {warning}");
        }
        tracing::info!("{path} holds ticks {} to {}", file.first(), file.last());
    }

    let mut progress = Progress::ticks("Comparing", None);
    let comparison =
        tickwright_net::compare(files, |done, total| progress.set_with_total(done, total))?;
    drop(progress);
    output::print(&comparison)?;
    match comparison {
        Comparison::Different { .. } => Ok(ExitCode::FAILURE),
        _ => Ok(ExitCode::SUCCESS),
    }
}
