//! `tickwright ship`: packs a game for its players, as an archive or as a static site.

mod archive;
mod bindings;
mod embedded;
mod function_order;
mod licences;
mod native;
mod out_folder;
mod profile;
mod project;
mod server;
mod site;
pub mod source_paths;
mod toolchain;
mod web;

use crate::cargo::{self, Game};
use crate::error::Error;
use server::Server;
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

/// The contents of files, by their paths within a folder. The paths have forward slashes.
type Files = BTreeMap<String, Vec<u8>>;

#[derive(clap::Args)]
pub struct Options {
    /// The game's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The folder to write to [default: target/dist, or target/dist/NAME-web]
    #[arg(long, value_name = "OUT")]
    out: Option<PathBuf>,
    /// Make a static site that plays the game in a browser
    #[arg(long)]
    web: bool,
    /// The only relay that the page uses [default: the game's own]
    #[arg(long, value_name = "URL", requires = "web", value_parser = relay_url)]
    relay: Option<String>,
    /// Then serve the site over HTTP, to try it
    #[arg(long, value_name = "ADDR:PORT", requires = "web")]
    serve: Option<SocketAddr>,
    /// Use the project's dev profile: a fast build, and a big one
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    build: cargo::Options,
}

pub fn run(options: &Options) -> Result<(), Error> {
    // Cargo would look in the folders above, and might find another game.
    if !options.folder.join("Cargo.toml").is_file() {
        return Err(Error::NoManifest(options.folder.clone()));
    }
    let game = Game::find(&options.folder, &options.build)?;
    let dist = game.target_folder.join("dist");
    if !options.web {
        return native::ship(&game, options, &options.out.clone().unwrap_or(dist));
    }

    let out = options.out.clone().unwrap_or(dist.join(format!("{}-web", game.package.name)));
    let Some(address) = options.serve else { return web::ship(&game, options, &out) };
    // Before the build, so that a port that is taken costs no wait.
    let server = Server::bind(address)?;
    web::ship(&game, options, &out)?;
    server.serve(&out)
}

fn relay_url(text: &str) -> Result<String, &'static str> {
    if let Ok(url) = text.parse::<hyper::Uri>()
        && matches!(url.scheme_str(), Some("http" | "https"))
        && url.host().is_some_and(|host| !host.is_empty())
    {
        return Ok(text.into());
    }
    Err("expected a URL such as https://relay.example.com")
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|source| Error::Read { path: path.into(), source })
}

/// The files directly in a folder, in order of name.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let read_error = |source| Error::Read { path: folder.into(), source };
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(read_error)? {
        let path = entry.map_err(read_error)?.path();
        if path.is_file() {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// As a key of [`Files`].
fn path_within(folder: &Path, file: &Path) -> String {
    let path = file.strip_prefix(folder).unwrap_or(file);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// In lower case, and empty if there is none.
fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn megabytes(bytes: usize) -> String {
    format!("{:.2} MB", bytes as f64 / 1e6)
}
