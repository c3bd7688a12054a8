//! Writing a replay or a save.

use super::overview::Standing;
use super::{FRAMES_PER_CHUNK, Frames, Header, KEYFRAME_INTERVAL, chunks};
use crate::{Confirmed, MatchInfo};
use std::io::{self, Write};
use std::sync::Arc;
use tickwright_sim::{Program, StateHasher, Tick, World, check_packed, pack};

/// Writes a replay as the match runs. It only ever appends, and flushes after each chunk.
pub struct Recorder<W> {
    program: Arc<dyn Program>,
    file: W,
    progress: Progress,
    /// The hash of the game data that was last written.
    written_content: Option<u64>,
    /// As of the last change of seats or the outcome.
    standing: Standing,
}

enum Progress {
    /// Nothing has been written. Any packed match info waits for a header to follow.
    BeforeFirstKeyframe { info: Option<Vec<u8>> },
    /// These frames have yet to be written.
    Recording(Frames),
}

impl<W: Write> Recorder<W> {
    /// A recorder that writes nothing until its first [`keyframe`](Self::keyframe).
    pub fn new(program: Arc<dyn Program>, file: W) -> Self {
        let progress = Progress::BeforeFirstKeyframe { info: None };
        Self { program, file, progress, written_content: None, standing: Standing::default() }
    }

    /// Records what the match is besides its world, in place of what was said before.
    pub fn describe(&mut self, info: &MatchInfo) -> io::Result<()> {
        let packed = pack(info);
        match &mut self.progress {
            Progress::BeforeFirstKeyframe { info } => *info = Some(packed),
            Progress::Recording(_) => self.write_chunk(chunks::INFO, &packed)?,
        }
        Ok(())
    }

    /// Records the world that the following frames go on from.
    pub fn keyframe(&mut self, world: &World) -> io::Result<()> {
        let encoded = world.encode();
        if let Err(error) = check_packed(&encoded) {
            return Err(io::Error::other(format!("the world could not be read back: {error}")));
        }
        self.write_keyframe(world, &encoded)
    }

    /// Records the next tick.
    pub fn frame(&mut self, confirmed: &Confirmed) -> io::Result<()> {
        let Progress::Recording(pending) = &mut self.progress else {
            panic!("a recording starts with a keyframe");
        };
        if !confirmed.frame.is_empty() {
            pending.frames.push((pending.count, self.program.frame_to_file(confirmed.frame)));
        }
        if let Some(hash) = confirmed.check {
            pending.hashes.push((pending.count, hash));
        }
        pending.count += 1;
        if let Some(world) = confirmed.world
            && (!confirmed.frame.seats.is_empty() || world.outcome().is_some())
        {
            self.standing = Standing::of(&*self.program, world);
        }
        self.standing.tick = confirmed.tick;
        if pending.count == FRAMES_PER_CHUNK {
            self.write_pending_frames()?;
        }

        if let Some(world) = confirmed.world
            && confirmed.tick.0.is_multiple_of(KEYFRAME_INTERVAL)
        {
            // This one only speeds up seeking, so one that is too large to read is left out.
            let encoded = world.encode();
            if check_packed(&encoded).is_ok() {
                self.write_keyframe(world, &encoded)?;
            }
        }
        Ok(())
    }

    /// Takes back what was recorded after `tick`. A keyframe of that tick has to follow.
    pub fn rewind(&mut self, tick: Tick) -> io::Result<()> {
        self.write_pending_frames()?;
        self.write_chunk(chunks::REWIND, &tick.0.to_le_bytes())
    }

    /// Notes that the match goes on with other code. A keyframe has to follow.
    pub fn swap(&mut self, program: Arc<dyn Program>) -> io::Result<()> {
        self.write_pending_frames()?;
        self.program = program;
        self.write_chunk(chunks::SWAP, &[])
    }

    /// Writes what is left and marks the recording as complete.
    pub fn finish(mut self) -> io::Result<W> {
        if matches!(self.progress, Progress::Recording(_)) {
            self.write_pending_frames()?;
            self.write_chunk(chunks::STANDING, &pack(&self.standing))?;
            self.write_chunk(chunks::END, &[])?;
        }
        Ok(self.file)
    }

    fn write_keyframe(&mut self, world: &World, encoded: &[u8]) -> io::Result<()> {
        match &mut self.progress {
            Progress::BeforeFirstKeyframe { info } => {
                let info = info.take();
                self.write_header()?;
                if let Some(info) = info {
                    self.write_chunk(chunks::INFO, &info)?;
                }
            }
            Progress::Recording(_) => self.write_pending_frames()?,
        }

        let content = world.content();
        if self.written_content != Some(content.hash()) {
            self.written_content = Some(content.hash());
            self.write_chunk(chunks::DATA, content.bytes())?;
        }

        self.standing = Standing::of(&*self.program, world);
        self.progress = Progress::Recording(Frames::empty_after(world.tick()));
        let tick = world.tick().0.to_le_bytes();
        let hash = world.hash().to_le_bytes();
        self.write_chunk(chunks::KEYFRAME, &[&tick[..], &hash, encoded].concat())
    }

    fn write_header(&mut self) -> io::Result<()> {
        let game = self.program.info();
        let header = Header {
            game: game.name.into(),
            version: game.version.into(),
            rules: game.rules,
            hash_version: StateHasher::VERSION,
        };
        self.file.write_all(&chunks::preamble())?;
        self.write_chunk(chunks::HEADER, &pack(&header))
    }

    fn write_pending_frames(&mut self) -> io::Result<()> {
        if let Progress::Recording(pending) = &mut self.progress
            && pending.count > 0
        {
            let body = pack(pending);
            *pending = Frames::empty_after(pending.after + pending.count.into());
            self.write_chunk(chunks::FRAMES, &body)?;
        }
        Ok(())
    }

    fn write_chunk(&mut self, tag: chunks::Tag, body: &[u8]) -> io::Result<()> {
        self.file.write_all(&chunks::encode(tag, body))?;
        self.file.flush()
    }
}

/// A save of a world alone, whose seats are nobody's.
pub fn encode_save(program: Arc<dyn Program>, world: &World) -> Vec<u8> {
    record_save(program, world, None).expect("writing to memory cannot fail")
}

/// A save that goes on as the match was.
pub fn encode_save_with(program: Arc<dyn Program>, world: &World, info: &MatchInfo) -> Vec<u8> {
    record_save(program, world, Some(info)).expect("writing to memory cannot fail")
}

/// A save is a replay of one keyframe and no frames. Whoever stores it reads it back first.
fn record_save(
    program: Arc<dyn Program>,
    world: &World,
    info: Option<&MatchInfo>,
) -> io::Result<Vec<u8>> {
    let mut recorder = Recorder::new(program, Vec::new());
    if let Some(info) = info {
        recorder.describe(info)?;
    }
    recorder.write_keyframe(world, &world.encode())?;
    recorder.finish()
}
