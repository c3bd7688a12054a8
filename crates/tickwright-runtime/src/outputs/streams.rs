//! The files that grow as a match runs.

use crate::error::Error;
use crate::saves::FILE_LIMIT_MIB;
use std::io::{self, Write};
use std::path::PathBuf;
use tickwright_files::{self as files, Kind, Stream};

const REPLAY_LIMIT_BYTES: u64 = FILE_LIMIT_MIB << 20;

/// Starts a replay under a name of its own choosing, and returns that name too.
pub type StreamOpener = Box<dyn FnOnce() -> Result<(PathBuf, Box<dyn Write + Send>), Error> + Send>;

pub enum Destination {
    /// A path that the user gave.
    Named(PathBuf, Kind),
    Opened(StreamOpener),
}

impl Destination {
    fn open(self) -> Result<(PathBuf, Sink), Error> {
        match self {
            Self::Named(path, kind) => {
                let file = SinkFile::Named(Box::new(Stream::create(&path, kind)?));
                let bytes_left = if kind == Kind::Replay { REPLAY_LIMIT_BYTES } else { u64::MAX };
                Ok((path, Sink { file, bytes_left }))
            }
            Self::Opened(open) => {
                let (path, file) = open()?;
                Ok((path, Sink { file: SinkFile::Opened(file), bytes_left: REPLAY_LIMIT_BYTES }))
            }
        }
    }
}

/// An open file, which for a replay stops short of a size that could not be read.
pub struct Sink {
    file: SinkFile,
    bytes_left: u64,
}

enum SinkFile {
    Named(Box<Stream>),
    Opened(Box<dyn Write + Send>),
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.file {
            SinkFile::Named(stream) => stream,
            SinkFile::Opened(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() as u64 > self.bytes_left {
            return Err(io::Error::other(format!("a replay holds at most {FILE_LIMIT_MIB} MiB")));
        }
        let written = self.writer().write(bytes)?;
        self.bytes_left -= written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// A file that is not touched until the match begins, so that a failed join or an empty lobby
/// leaves none. If writing fails, the match goes on without it. `W` wraps the file's [`Sink`].
pub struct OutputStream<W> {
    state: State<W>,
    /// Whether the user gave its path, so that a failure has to show in the exit code.
    is_named: bool,
}

enum State<W> {
    Waiting(Destination),
    Open { path: PathBuf, writer: W },
    Failed { error: Error, is_reported: bool },
    Closed,
}

impl<W> State<W> {
    fn failed(error: Error) -> Self {
        Self::Failed { error, is_reported: false }
    }
}

impl<W> OutputStream<W> {
    /// With no destination it writes nothing.
    pub fn new(destination: Option<Destination>) -> Self {
        let is_named = matches!(destination, Some(Destination::Named(..)));
        let state = match destination {
            Some(destination) => State::Waiting(destination),
            None => State::Closed,
        };
        Self { state, is_named }
    }

    pub fn open(&mut self, wrap: impl FnOnce(Sink) -> W) {
        self.state = match std::mem::replace(&mut self.state, State::Closed) {
            State::Waiting(destination) => match destination.open() {
                Ok((path, sink)) => State::Open { path, writer: wrap(sink) },
                Err(error) => State::failed(error),
            },
            other => other,
        };
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open { .. })
    }

    /// Calls `write` if the file is open.
    pub fn write(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) {
        if let State::Open { path, writer } = &mut self.state
            && let Err(error) = write(writer)
        {
            let path = path.clone();
            self.state = self.write_failure(path, error);
        }
    }

    /// `unwrap` writes what is left.
    pub fn close(&mut self, unwrap: impl FnOnce(W) -> io::Result<Sink>) {
        self.state = match std::mem::replace(&mut self.state, State::Closed) {
            State::Open { path, writer } => match unwrap(writer).map(|sink| sink.file) {
                Ok(SinkFile::Named(stream)) => match stream.finish() {
                    Ok(()) => State::Closed,
                    Err(error) => State::failed(error.into()),
                },
                Ok(SinkFile::Opened(_)) => State::Closed,
                Err(error) => self.write_failure(path, error),
            },
            other => other,
        };
    }

    fn write_failure(&self, path: PathBuf, error: io::Error) -> State<W> {
        if self.is_named {
            files::note_unwritten(&path);
        }
        State::failed(Error::writing(&path, error))
    }

    /// What to tell the player of a failure, once.
    pub fn take_warning(&mut self) -> Option<String> {
        match &mut self.state {
            State::Failed { error, is_reported } if !*is_reported => {
                *is_reported = true;
                Some(format!("{error}; the match goes on without it"))
            }
            _ => None,
        }
    }

    pub fn into_failure(self) -> Option<Error> {
        match self.state {
            State::Failed { error, .. } => Some(error),
            _ => None,
        }
    }
}

#[test]
fn a_replay_stops_before_it_is_too_large_to_read() {
    let opener: StreamOpener = Box::new(|| Ok(("a.replay".into(), Box::new(io::sink()))));
    let mut stream = OutputStream::new(Some(Destination::Opened(opener)));
    stream.open(|sink| sink);
    let mebibyte = vec![0; 1 << 20];
    for _ in 0..FILE_LIMIT_MIB {
        stream.write(|sink| sink.write_all(&mebibyte));
    }
    assert!(stream.is_open());

    stream.write(|sink| sink.write_all(&[0]));
    let warning = stream.take_warning().unwrap();
    assert!(warning.starts_with("cannot write a.replay: a replay holds at most"), "{warning}");
}
