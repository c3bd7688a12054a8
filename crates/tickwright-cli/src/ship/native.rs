//! Shipping a game as a program for this system.

use super::archive::{Archive, Format};
use super::out_folder::OutFolder;
use super::project::{ICON_PATHS, Project};
use super::{Files, Options, licences, profile, toolchain};
use super::{extension, file_name, files_in, megabytes, read};
use crate::cargo::Game;
use crate::error::Error;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

pub fn ship(game: &Game, options: &Options, out: &Path) -> Result<(), Error> {
    // All that can be found wrong without the build is found before it.
    let host = toolchain::host(game.folder)?;
    let project = Project::resolve(game, &host, &host)?;
    let folder = format!("{}-{}-{host}", game.package.name, game.package.version);
    let archive_name = format!("{folder}.{}", Format::NATIVE.extension());
    let mut files = files_beside_the_program(&project)?;
    OutFolder::open(out)?.check(&archive_name)?;

    let mut command = game.build_command(&["build", "--bin", &game.binary]);
    if !options.quick {
        profile::NATIVE.apply(&project, &mut command)?;
    }
    let contents = read(&game.build(command, "bin", EXE_SUFFIX)?.file)?;
    let program_size = megabytes(contents.len());
    let program = format!("{}{EXE_SUFFIX}", game.binary);
    files.insert(program.clone(), contents);

    let packed = Archive { folder, files, program }.pack(Format::NATIVE).map_err(Error::Archive)?;
    let archive_size = megabytes(packed.len());
    let path = out.join(&archive_name);
    OutFolder::open(out)?.write(&Files::from([(archive_name, packed)]))?;
    println!("Shipped {} to {}", project.title(), path.display());
    println!("  program: {program_size}\n  archive: {archive_size}");
    Ok(())
}

fn files_beside_the_program(project: &Project) -> Result<Files, Error> {
    let game = project.game;
    let mut files = Files::new();
    for path in files_in(game.package.folder())? {
        let name = file_name(&path);
        if licences::is_notice(&name) || name.to_lowercase().starts_with("readme") {
            files.insert(name, read(&path)?);
        }
    }
    // A file of the game's that has this name is among the notices in it.
    files.retain(|name, _| !name.eq_ignore_ascii_case(licences::FILE));
    files.insert(licences::FILE.into(), licences::text(project)?.into());

    let icon = find_icon(game.package.folder()).unwrap_or(project.default_icon());
    files.insert(format!("{}.{}", game.binary, extension(&icon)), read(&icon)?);
    if cfg!(all(unix, not(target_os = "macos"))) {
        files.insert(format!("{}.desktop", game.binary), desktop_entry(project).into());
    }
    Ok(files)
}

/// A native program does not say which folder it embeds. This tries `data`, the package's own
/// folder, and then each other that is directly in it.
fn find_icon(package: &Path) -> Option<PathBuf> {
    let mut folders = Vec::new();
    for entry in package.read_dir().ok()?.flatten() {
        folders.push(entry.path());
    }
    folders.sort();
    for folder in [package.join("data"), package.into()].into_iter().chain(folders) {
        for path in ICON_PATHS {
            if folder.join(path).is_file() {
                return Some(folder.join(path));
            }
        }
    }
    None
}

/// For a desktop's menu, once the program is on the path and the icon among the user's.
fn desktop_entry(project: &Project) -> String {
    let name = project.title();
    let program = &project.game.binary;
    let comment = desktop_text(project.game.package.description.as_deref().unwrap_or_default());
    format!(
        "[Desktop Entry]\n\
        Type=Application\n\
        Name={name}\n\
        Comment={comment}\n\
        Exec={program}\n\
        Icon={program}\n\
        Terminal=false\n\
        Categories=Game;\n"
    )
}

/// As one value of a desktop entry.
fn desktop_text(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ").replace('\\', r"\\")
}

#[test]
fn a_description_cannot_add_a_line_to_a_desktop_entry() {
    assert_eq!(desktop_text("Forts\r\nExec=other \\n\n"), r"Forts Exec=other \\n");
}
