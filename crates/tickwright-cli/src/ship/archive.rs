//! The archives that a program is shipped in.

use super::Files;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::{self, Cursor, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

#[derive(Clone, Copy)]
pub enum Format {
    TarGz,
    Zip,
}

/// An archive that unpacks into one folder.
pub struct Archive {
    pub folder: String,
    pub files: Files,
    /// The one file that may be run.
    pub program: String,
}

impl Format {
    /// The one that this system opens with no further tool.
    pub const NATIVE: Self = if cfg!(windows) { Self::Zip } else { Self::TarGz };

    pub fn extension(self) -> &'static str {
        match self {
            Self::TarGz => "tar.gz",
            Self::Zip => "zip",
        }
    }
}

impl Archive {
    pub fn pack(&self, format: Format) -> io::Result<Vec<u8>> {
        match format {
            Format::TarGz => gzip(&self.tar()?),
            Format::Zip => self.zip(),
        }
    }

    fn tar(&self) -> io::Result<Vec<u8>> {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut tar = tar::Builder::new(Vec::new());
        for (path, contents) in &self.files {
            let mut header = tar::Header::new_gnu();
            header.set_size(contents.len() as u64);
            header.set_mode(self.mode(path));
            header.set_uid(0);
            header.set_gid(0);
            header.set_mtime(now.as_secs());
            tar.append_data(&mut header, format!("{}/{path}", self.folder), &contents[..])?;
        }
        tar.into_inner()
    }

    fn zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, contents) in &self.files {
            let options = SimpleFileOptions::default().unix_permissions(self.mode(path));
            zip.start_file(format!("{}/{path}", self.folder), options)?;
            zip.write_all(contents)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    fn mode(&self, path: &str) -> u32 {
        if path == self.program { 0o755 } else { 0o644 }
    }
}

pub fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

#[test]
fn a_zip_has_its_files_compressed_in_one_folder() {
    let files = Files::from([("game.exe".into(), vec![b'x'; 10_000])]);
    let archive = Archive { folder: "game-1".into(), files, program: "game.exe".into() };
    let packed = archive.pack(Format::Zip).unwrap();
    assert!(packed.len() < 1_000);

    let mut zip = zip::ZipArchive::new(Cursor::new(packed)).unwrap();
    let program = io::read_to_string(zip.by_name("game-1/game.exe").unwrap()).unwrap();
    assert_eq!(program, "x".repeat(10_000));
}
