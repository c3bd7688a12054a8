//! Shipping a game as a static site.

use super::bindings::{self, MODULE};
use super::out_folder::OutFolder;
use super::project::Project;
use super::site::{INDEX, Page};
use super::toolchain::{self, C_TOOLS, WASM_TARGET};
use super::{Files, Options, archive, extension, licences, megabytes, profile};
use crate::cargo::Game;
use crate::error::Error;
use std::path::Path;
use std::process::Command;

/// The default of 1 MiB is less than a thread has on a desktop.
const STACK_BYTES: usize = 4 << 20;

pub fn ship(game: &Game, options: &Options, out: &Path) -> Result<(), Error> {
    // All that can be found wrong without the build is found before it.
    toolchain::check_wasm_target(game.folder)?;
    let project = Project::resolve(game, &toolchain::host(game.folder)?, WASM_TARGET)?;
    bindings::check_version(&project)?;
    let command = build_command(&project, options)?;
    let page = Page::read(&project)?;
    let licences = licences::text(&project)?;
    let out_folder = OutFolder::open(out)?;
    out_folder.check(INDEX)?;
    out_folder.check(licences::FILE)?;
    out_folder.check_subfolders()?;

    let module = game.build(command, "bin", ".wasm")?;
    let bindings = bindings::bind(&module.file, options.quick)?;
    let site = page.into_site(&project.title(), bindings, options.relay.as_deref());
    let sizes = describe_sizes(&site.folder)?;

    let mut files = Files::new();
    for (path, contents) in site.folder {
        files.insert(format!("{}/{path}", site.folder_name), contents);
    }
    files.insert(licences::FILE.into(), licences.into());
    files.insert(INDEX.into(), site.index.into());

    // Opened again, since a build takes minutes.
    let mut out_folder = OutFolder::open(out)?;
    out_folder.check_subfolders()?;
    out_folder.write(&files)?;
    out_folder.remove_subfolders_except(&site.folder_name)?;
    println!("Shipped {} to {}\n{sizes}", project.title(), out.join(INDEX).display());
    Ok(())
}

fn build_command(project: &Project, options: &Options) -> Result<Command, Error> {
    let game = project.game;
    let mut command = game.build_command(&["rustc", "--bin", &game.binary]);
    command.args(["--target", WASM_TARGET]);
    if !options.quick {
        profile::WEB.apply(project, &mut command)?;
    }
    // Part of ring is C.
    if project.package("ring").is_some() {
        for tool in &C_TOOLS {
            command.env(tool.variable, tool.find()?);
        }
    }
    // Unlike `RUSTFLAGS`, this adds to the project's own flags.
    command.arg("--").arg(format!("-Clink-arg=-zstack-size={STACK_BYTES}"));
    Ok(command)
}

fn describe_sizes(folder: &Files) -> Result<String, Error> {
    let mut code = 0;
    let mut gzipped_code = 0;
    let mut sounds = 0;
    for (path, contents) in folder {
        if path == MODULE || extension(path) == "js" {
            code += contents.len();
            gzipped_code += archive::gzip(contents).map_err(Error::Archive)?.len();
        } else if path.starts_with("sounds/") {
            sounds += contents.len();
        }
    }
    Ok(format!(
        "  wasm and script: {}, or {} gzipped\n  sounds, fetched after the start: {}",
        megabytes(code),
        megabytes(gzipped_code),
        megabytes(sounds)
    ))
}
