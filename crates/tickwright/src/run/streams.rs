//! The files that grow as a match runs.

use super::saves::FILE_LIMIT_MIB;
use crate::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use tickwright_files::{self as files, Kind, Stream};

/// Starts a file under a name of its own choosing, and returns that name too.
pub type Opener = Box<dyn FnOnce() -> Result<(PathBuf, Box<dyn Write + Send>), Error> + Send>;

pub enum Destination {
    /// By the command line.
    Named(PathBuf, Kind),
    Fresh(Opener),
}

/// An open file, which for a replay stops short of a size that could not be read.
pub struct Sink {
    file: SinkFile,
    room: u64,
}

enum SinkFile {
    Named(Box<Stream>),
    Fresh(Box<dyn Write + Send>),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() as u64 > self.room {
            return Err(io::Error::other(format!("a replay holds at most {FILE_LIMIT_MIB} MiB")));
        }
        let written = match &mut self.file {
            SinkFile::Named(stream) => stream.write(bytes)?,
            SinkFile::Fresh(file) => file.write(bytes)?,
        };
        self.room -= written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.file {
            SinkFile::Named(stream) => stream.flush(),
            SinkFile::Fresh(file) => file.flush(),
        }
    }
}

/// A file that is not touched until the match begins, so that a failed join or an empty lobby
/// leaves none. If writing fails, the match goes on without it.
pub struct Output<T> {
    pub destination: Option<Destination>,
    open: Option<(PathBuf, T)>,
    is_named: bool,
    failure: Option<Error>,
    /// Whether the player has been told of the failure.
    is_told: bool,
}

impl<T> Output<T> {
    pub fn new(path: Option<PathBuf>, kind: Kind) -> Self {
        Self {
            is_named: path.is_some(),
            destination: path.map(|path| Destination::Named(path, kind)),
            open: None,
            failure: None,
            is_told: false,
        }
    }

    pub fn open(&mut self, wrap: impl FnOnce(Sink) -> T) {
        let Some(destination) = self.destination.take() else { return };
        match destination.open() {
            Ok((path, sink)) => self.open = Some((path, wrap(sink))),
            Err(error) => self.failure = Some(error),
        }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn write(&mut self, write: impl FnOnce(&mut T) -> io::Result<()>) {
        let Some((path, mut writer)) = self.open.take() else { return };
        match write(&mut writer) {
            Ok(()) => self.open = Some((path, writer)),
            Err(why) => self.fail(path, why),
        }
    }

    /// `unwrap` writes what is left.
    pub fn close(&mut self, unwrap: impl FnOnce(T) -> io::Result<Sink>) {
        let Some((path, writer)) = self.open.take() else { return };
        match unwrap(writer).map(|sink| sink.file) {
            Ok(SinkFile::Named(stream)) => self.failure = stream.finish().err().map(Error::from),
            Ok(SinkFile::Fresh(_)) => {}
            Err(why) => self.fail(path, why),
        }
    }

    fn fail(&mut self, path: PathBuf, why: io::Error) {
        if self.is_named {
            files::note_unwritten(&path);
        }
        self.failure = Some(Error::writing(&path, why));
    }

    /// What to tell the player of a failure, once.
    pub fn news(&mut self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        if std::mem::replace(&mut self.is_told, true) {
            return None;
        }
        Some(format!("{failure}; the match goes on without it"))
    }

    pub fn into_failure(self) -> Option<Error> {
        self.failure
    }
}

impl Destination {
    fn open(self) -> Result<(PathBuf, Sink), Error> {
        let replay_room = FILE_LIMIT_MIB << 20;
        match self {
            Self::Named(path, kind) => {
                let file = SinkFile::Named(Box::new(Stream::create(&path, kind)?));
                let room = if kind == Kind::Replay { replay_room } else { u64::MAX };
                Ok((path, Sink { file, room }))
            }
            Self::Fresh(open) => {
                let (path, file) = open()?;
                Ok((path, Sink { file: SinkFile::Fresh(file), room: replay_room }))
            }
        }
    }
}

#[test]
fn a_replay_stops_before_it_is_too_large_to_read() {
    let opener: Opener = Box::new(|| Ok(("a.replay".into(), Box::new(io::sink()))));
    let mut output = Output::new(None, Kind::Replay);
    output.destination = Some(Destination::Fresh(opener));
    output.open(|sink| sink);
    let mebibyte = vec![0; 1 << 20];
    for _ in 0..FILE_LIMIT_MIB {
        output.write(|sink| sink.write_all(&mebibyte));
    }
    assert!(output.is_open());
    output.write(|sink| sink.write_all(&[0]));
    assert!(output.news().unwrap().starts_with("cannot write a.replay: a replay holds at most"));
}
