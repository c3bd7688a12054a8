use super::{FRAMES_PER_CHUNK, Frames, Header, KEYFRAME_INTERVAL, chunks};
use crate::{Confirmed, MatchInfo};
use std::io::{self, Write};
use std::sync::Arc;
use tickwright_sim::{Program, StateHasher, World, check_packed, pack};

/// Writes a replay as the match runs. It only ever appends, and flushes after each chunk.
pub struct Recorder<W> {
    program: Arc<dyn Program>,
    file: W,
    /// `None` before the first keyframe.
    pending: Option<Frames>,
    /// The hash of the game data that was last written.
    data: Option<u64>,
    /// Packed, until there is a header for it to follow.
    info: Option<Vec<u8>>,
}

impl<W: Write> Recorder<W> {
    /// A recorder that writes nothing until its first [`keyframe`](Self::keyframe).
    pub fn new(program: Arc<dyn Program>, file: W) -> Self {
        Self { program, file, pending: None, data: None, info: None }
    }

    /// Records what the match is besides its world, in place of what was said before.
    pub fn describe(&mut self, info: &MatchInfo) -> io::Result<()> {
        if self.pending.is_some() {
            return self.write(chunks::INFO, &pack(info));
        }
        self.info = Some(pack(info));
        Ok(())
    }

    /// Records the world that the following frames go on from.
    pub fn keyframe(&mut self, world: &World) -> io::Result<()> {
        let encoded = world.encode();
        check_packed(&encoded)
            .map_err(|why| io::Error::other(format!("the world could not be read back: {why}")))?;
        self.write_keyframe(world, &encoded)
    }

    fn write_keyframe(&mut self, world: &World, encoded: &[u8]) -> io::Result<()> {
        if self.pending.is_none() {
            let info = self.program.info();
            let game = info.name.into();
            let version = info.version.into();
            let header =
                Header { game, version, rules: info.rules, hash_version: StateHasher::VERSION };
            self.file.write_all(&chunks::preamble())?;
            self.write(chunks::HEADER, &pack(&header))?;
        }
        if let Some(info) = self.info.take() {
            self.write(chunks::INFO, &info)?;
        }
        self.write_frames()?;
        if self.data.replace(world.content().hash()) != Some(world.content().hash()) {
            self.write(chunks::DATA, world.content().bytes())?;
        }
        self.pending = Some(Frames { after: world.tick(), ..Frames::default() });
        let body =
            [&world.tick().0.to_le_bytes()[..], &world.hash().to_le_bytes(), encoded].concat();
        self.write(chunks::KEYFRAME, &body)
    }

    /// Records the next tick.
    pub fn frame(&mut self, confirmed: &Confirmed) -> io::Result<()> {
        let pending = self.pending.as_mut().expect("a recording starts with a keyframe");
        if !confirmed.frame.is_empty() {
            pending.frames.push((pending.count, self.program.frame_to_file(confirmed.frame)));
        }
        pending.hashes.extend(confirmed.check.map(|hash| (pending.count, hash)));
        pending.count += 1;
        let is_full = pending.count == FRAMES_PER_CHUNK;
        if let Some(world) = confirmed.world
            && confirmed.tick.0.is_multiple_of(KEYFRAME_INTERVAL)
        {
            // This one only speeds up seeking, so one that is too large to read is left out.
            let encoded = world.encode();
            if check_packed(&encoded).is_ok() {
                return self.write_keyframe(world, &encoded);
            }
        }
        if is_full { self.write_frames() } else { Ok(()) }
    }

    /// Takes back what was recorded after `tick`. A keyframe of that tick has to follow.
    pub fn rewind(&mut self, tick: tickwright_sim::Tick) -> io::Result<()> {
        self.write_frames()?;
        self.write(chunks::REWIND, &tick.0.to_le_bytes())
    }

    /// Notes that the match goes on with other code. A keyframe has to follow.
    pub fn swap(&mut self, program: Arc<dyn Program>) -> io::Result<()> {
        self.write_frames()?;
        self.program = program;
        self.write(chunks::SWAP, &[])
    }

    /// Writes what is left and marks the recording as complete.
    pub fn finish(mut self) -> io::Result<W> {
        if self.pending.is_some() {
            self.write_frames()?;
            self.write(chunks::END, &[])?;
        }
        Ok(self.file)
    }

    fn write_frames(&mut self) -> io::Result<()> {
        let Some(pending) = self.pending.as_mut().filter(|pending| pending.count > 0) else {
            return Ok(());
        };
        let body = pack(pending);
        *pending = Frames { after: pending.after + pending.count.into(), ..Frames::default() };
        self.write(chunks::FRAMES, &body)
    }

    fn write(&mut self, tag: chunks::Tag, body: &[u8]) -> io::Result<()> {
        self.file.write_all(&chunks::chunk(tag, body))?;
        self.file.flush()
    }
}

/// A save of a world alone, whose seats are nobody's.
pub fn encode_save(program: Arc<dyn Program>, world: &World) -> Vec<u8> {
    save(program, world, None).expect("writing to memory cannot fail")
}

/// A save that goes on as the match was.
pub fn encode_save_with(program: Arc<dyn Program>, world: &World, info: &MatchInfo) -> Vec<u8> {
    save(program, world, Some(info)).expect("writing to memory cannot fail")
}

/// A save is a replay of one keyframe and no frames. Whoever stores it reads it back first.
fn save(program: Arc<dyn Program>, world: &World, info: Option<&MatchInfo>) -> io::Result<Vec<u8>> {
    let mut recorder = Recorder::new(program, Vec::new());
    if let Some(info) = info {
        recorder.describe(info)?;
    }
    recorder.write_keyframe(world, &world.encode())?;
    recorder.finish()
}
