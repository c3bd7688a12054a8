//! The commands that show no match.

use super::{MatchOptions, Progress, output};
use crate::Error;
use crate::run::{Launcher, probe};
use std::path::Path;
use std::process::ExitCode;
use tickwright_mods::{Entry, Finding};
use tickwright_net::{Comparison, parts::PROTOCOL};

pub fn data(launcher: &Launcher, options: &MatchOptions) -> Result<ExitCode, Error> {
    let data = launcher.program.describe(launcher.new_world(options, 0)?.content());
    output::print(format_args!("{:#}", output::to_json(&data)))?;
    Ok(ExitCode::SUCCESS)
}

pub fn new_mod(launcher: &Launcher, folder: &Path) -> Result<ExitCode, Error> {
    crate::mods::scaffold(launcher, folder)?;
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
    options: &MatchOptions,
) -> Result<ExitCode, Error> {
    let report = crate::mods::check(launcher, path, options)?;
    let mut errors = Vec::new();
    let mut warnings = Vec::new();
    // The errors last, where they are seen.
    for finding in &report.findings {
        match finding {
            Finding::Mistake(text) => errors.push(text),
            Finding::Warning(text) => warnings.push(text),
        }
    }
    for warning in &warnings {
        tracing::warn!("{warning}");
    }
    for error in &errors {
        tracing::error!("{error}");
    }
    if launcher.options.json {
        let file = |entry: &Entry| {
            let why = entry.verdict.why();
            serde_json::json!({ "path": entry.path, "used": why.is_none(), "why": why })
        };
        output::print(serde_json::json!({
            "passed": report.has_passed(),
            "ticks": report.ticks,
            "errors": errors,
            "warnings": warnings,
            "files": report.entries.iter().map(file).collect::<Vec<_>>(),
        }))?;
    } else if report.has_passed() {
        output::print(format_args!("{} loads and plays", path.display()))?;
    }
    Ok(ExitCode::from(u8::from(!report.has_passed())))
}

pub fn hello(launcher: &Launcher) -> Result<ExitCode, Error> {
    let info = launcher.program.info();
    output::print(serde_json::json!({
        "protocol": PROTOCOL,
        "game": info.name,
        "version": info.version,
        "rules": info.rules,
        "probe": probe(),
    }))?;
    Ok(ExitCode::SUCCESS)
}

pub fn scores(launcher: &Launcher) -> Result<ExitCode, Error> {
    output::scores(&launcher.scores()?, launcher.options.json)?;
    Ok(ExitCode::SUCCESS)
}

pub fn diff(launcher: &Launcher, paths: [&Path; 2]) -> Result<ExitCode, Error> {
    let files = [launcher.open_replay(paths[0])?, launcher.open_replay(paths[1])?];
    for (path, file) in paths.map(Path::display).iter().zip(&files) {
        file.warnings().iter().for_each(|warning| tracing::warn!("{path}: {warning}"));
        tracing::info!("{path} holds ticks {} to {}", file.first(), file.last());
    }
    let mut progress = Progress::ticks("Comparing", None);
    let comparison = tickwright_net::compare(files, |done, total| progress.set_of(done, total))?;
    drop(progress);
    output::print(&comparison)?;
    Ok(ExitCode::from(u8::from(matches!(comparison, Comparison::Different(..)))))
}
