//! Reading a replay or a save.

use super::chunks::{self, Chunk};
use super::{FRAMES_PER_CHUNK, Frames, Header};
use crate::text::clean;
use crate::{Error, FileError, MatchInfo};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_sim::{
    Content, Frame, LostOrders, Manifest, Program, StateHasher, Tick, Unread, World, unpack,
};

/// The most characters of a file's game and version that a message shows.
const MAX_NAME_CHARS: usize = 40;
/// The most characters that it shows of what is wrong with an order.
const MAX_DETAIL_CHARS: usize = 300;

/// A replay or a save, read and checked. Its keyframes and frames are decoded when needed.
pub struct Replay {
    pub(super) program: Arc<dyn Program>,
    /// The version that made it, if its rules or hashes are not this one's.
    other_version: Option<String>,
    keyframes: BTreeMap<Tick, Keyframe>,
    /// Chunks of frames, still packed, by the tick that they follow. After a rewind, one may reach
    /// into the next, and then the next counts.
    frame_chunks: BTreeMap<Tick, Vec<u8>>,
    /// The chunk of frames that was used last.
    cached_frames: Option<Frames>,
    last: Tick,
    /// Whether the recording was finished, rather than cut off.
    is_complete: bool,
    /// Whether its match was given other code as it ran.
    was_swapped: bool,
    info: Option<MatchInfo>,
}

struct Keyframe {
    hash: u64,
    world: Vec<u8>,
    /// The game data that came last before it.
    data: StoredData,
    /// Whether other code was swapped in after it. The match itself then dropped what that code
    /// does not read, and said so.
    is_before_a_swap: bool,
}

/// A file's game data, and what this version could not read of it.
#[derive(Clone)]
struct StoredData {
    content: Content,
    unread: Vec<Unread>,
}

/// What a file holds for one tick.
pub(super) struct RecordedTick {
    pub frame: Frame,
    /// The hash of the world after it, on the ticks that carry one.
    pub hash: Option<u64>,
}

pub(super) fn unpack_chunk<T: DeserializeOwned>(body: &[u8]) -> Result<T, FileError> {
    unpack(body).map_err(FileError::damaged)
}

impl Replay {
    /// Reads a file's bytes. A recording that was cut off is read as far as it goes.
    pub fn read(program: Arc<dyn Program>, file: &[u8]) -> Result<Self, Error> {
        let chunks = chunks::split(file)?;
        let other_version = check_header(&*program, &chunks)?;
        let info = match chunks.iter().rfind(|chunk| chunk.tag == chunks::INFO) {
            Some(chunk) => unpack_chunk(chunk.body).map(Some)?,
            None => None,
        };
        let mut replay = Self {
            program,
            other_version,
            keyframes: BTreeMap::new(),
            frame_chunks: BTreeMap::new(),
            cached_frames: None,
            last: Tick(0),
            is_complete: false,
            was_swapped: false,
            info,
        };

        let mut data = None;
        for Chunk { tag, body } in chunks {
            match tag {
                chunks::DATA => {
                    let (content, unread) = replay.program.open_lossy(body)?;
                    data = Some(StoredData { content, unread });
                }
                chunks::KEYFRAME => {
                    let data = data.clone().ok_or(FileError::NoWorld)?;
                    replay.add_keyframe(body, data)?;
                }
                chunks::FRAMES => replay.add_frames(body)?,
                chunks::REWIND => replay.add_rewind(body)?,
                chunks::SWAP => replay.add_swap(),
                chunks::END => replay.is_complete = true,
                _ => {}
            }
        }
        if replay.keyframes.is_empty() {
            return Err(FileError::NoWorld.into());
        }
        Ok(replay)
    }

    fn add_keyframe(&mut self, body: &[u8], data: StoredData) -> Result<(), FileError> {
        let too_short = || FileError::damaged("a keyframe is too short");
        let (tick, rest) = body.split_first_chunk().ok_or_else(too_short)?;
        let (hash, world) = rest.split_first_chunk().ok_or_else(too_short)?;
        let tick = Tick(u64::from_le_bytes(*tick));
        let hash = u64::from_le_bytes(*hash);
        if !self.keyframes.is_empty() && tick != self.last {
            let detail = format!("a keyframe of tick {tick} follows tick {}", self.last);
            return Err(FileError::Damaged { detail });
        }

        self.last = tick;
        let keyframe = Keyframe { hash, world: world.to_vec(), data, is_before_a_swap: false };
        self.keyframes.insert(tick, keyframe);
        Ok(())
    }

    fn add_frames(&mut self, body: &[u8]) -> Result<(), FileError> {
        let Frames { after, count, .. } = unpack_chunk(body)?;
        let follows_on = !self.keyframes.is_empty() && after == self.last;
        if !follows_on || !(1..=FRAMES_PER_CHUNK).contains(&count) {
            let detail = format!("{count} frames after tick {after} follow tick {}", self.last);
            return Err(FileError::Damaged { detail });
        }
        self.last = after + count.into();
        self.frame_chunks.insert(after, body.to_vec());
        Ok(())
    }

    fn add_rewind(&mut self, body: &[u8]) -> Result<(), FileError> {
        let not_held = || FileError::damaged("it rewinds to a tick that it does not hold");
        let tick = Tick(u64::from_le_bytes(body.try_into().map_err(|_| not_held())?));
        let has_earlier_keyframe = self.keyframes.range(..=tick).next().is_some();
        if tick > self.last || !has_earlier_keyframe {
            return Err(not_held());
        }
        self.last = tick;
        self.keyframes.split_off(&(tick + 1));
        self.frame_chunks.split_off(&tick);
        Ok(())
    }

    fn add_swap(&mut self) {
        self.was_swapped = true;
        for keyframe in self.keyframes.values_mut().rev() {
            if keyframe.is_before_a_swap {
                break;
            }
            keyframe.is_before_a_swap = true;
        }
    }

    /// The tick of its first world.
    pub fn first(&self) -> Tick {
        *self.keyframes.keys().next().expect("there is a keyframe")
    }

    /// Its last tick.
    pub fn last(&self) -> Tick {
        self.last
    }

    /// The mods that its first world has.
    #[doc(hidden)]
    pub fn mods(&self) -> &[Manifest] {
        self.keyframes[&self.first()].data.content.mods()
    }

    /// What its match was at the end, besides the world. A file of release 0.1 does not say.
    #[doc(hidden)]
    pub fn match_info(&self) -> Option<&MatchInfo> {
        self.info.as_ref()
    }

    /// What a player should know about the file: that it was cut off, or is from other rules.
    pub fn warnings(&self) -> Vec<String> {
        const CONSEQUENCE: &str = "so it follows its keyframes and is not checked";

        let mut warnings = Vec::new();
        if !self.is_complete {
            warnings.push(format!("the recording was cut off; it ends at tick {}", self.last));
        }
        if self.was_swapped {
            warnings.push(format!("its code was swapped as it was played, {CONSEQUENCE}"));
        } else if let Some(version) = &self.other_version {
            warnings.push(format!(
                "the rules differ from those it was made with (version {version}), {CONSEQUENCE}"
            ));
        }
        warnings
    }

    /// The world after `tick`, or after the nearest tick that the file has. It is an error if the
    /// ticks since the last keyframe cannot be played as they were recorded.
    pub fn world_at(&mut self, tick: Tick) -> Result<World, Error> {
        let tick = tick.clamp(self.first(), self.last);
        let mut world = self.keyframe_before(tick)?;
        self.check_orders(world.tick(), tick)?;
        while world.tick() < tick {
            let recorded_hash = self.step(&mut world)?;
            if self.has_same_rules() && recorded_hash.is_some_and(|hash| hash != world.hash()) {
                return Err(Error::ReplayDiverged(world.tick()));
            }
        }
        Ok(world)
    }

    /// Runs the recorded frame that follows `world`, and returns any hash that was recorded after it.
    pub(super) fn step(&mut self, world: &mut World) -> Result<Option<u64>, Error> {
        let recorded = self.recorded_tick(world.tick() + 1)?;
        self.program.step(world, &recorded.frame)?;
        Ok(recorded.hash)
    }

    /// Checks that this version can read all orders of the ticks that follow `after`, through `last`.
    pub(super) fn check_orders(&self, after: Tick, last: Tick) -> Result<(), FileError> {
        let mut lost = LostOrders::default();
        let mut chunks = self.frame_chunks.range(..last).peekable();
        while let Some((&start, body)) = chunks.next() {
            let end = match chunks.peek() {
                Some(&(&next_start, _)) => next_start.min(self.last),
                None => last.min(self.last),
            };
            if end <= after {
                continue;
            }
            let Frames { frames, .. } = unpack_chunk(body)?;
            for (offset, frame) in &frames {
                let tick = start + u64::from(*offset) + 1;
                if after < tick && tick <= end {
                    self.program.count_lost_orders(frame, &mut lost);
                }
            }
        }

        let Some(first) = lost.first else { return Ok(()) };
        Err(FileError::UnreadableOrders {
            commands: lost.commands,
            inputs: lost.inputs,
            first: clean(&first, MAX_DETAIL_CHARS),
        })
    }

    /// Whether this version should reproduce the file's hashes.
    pub(super) fn has_same_rules(&self) -> bool {
        self.other_version.is_none() && !self.was_swapped
    }

    /// The tick of the last keyframe that is no later than `tick`, or else of the first.
    pub(super) fn keyframe_tick(&self, tick: Tick) -> Tick {
        match self.keyframes.range(..=tick).next_back() {
            Some((&keyframe_tick, _)) => keyframe_tick,
            None => self.first(),
        }
    }

    /// The world of the keyframe at [`keyframe_tick`](Self::keyframe_tick).
    pub(super) fn keyframe_before(&self, tick: Tick) -> Result<World, Error> {
        let tick = self.keyframe_tick(tick);
        let keyframe = &self.keyframes[&tick];
        let (world, unread) = self.program.decode_lossy(&keyframe.data.content, &keyframe.world)?;
        if !keyframe.is_before_a_swap {
            Unread::refuse(&[&unread[..], &keyframe.data.unread].concat())?;
        }
        if world.tick() != tick {
            let detail = format!("the keyframe of tick {tick} holds another tick");
            return Err(FileError::Damaged { detail }.into());
        }
        Ok(world)
    }

    /// The keyframe at the tick of `world`, if there is one and it differs.
    pub(super) fn differing_keyframe(&self, world: &World) -> Result<Option<World>, Error> {
        match self.keyframes.get(&world.tick()) {
            Some(keyframe) if keyframe.hash != world.hash() => {
                self.keyframe_before(world.tick()).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn recorded_tick(&mut self, tick: Tick) -> Result<RecordedTick, FileError> {
        let (&after, body) =
            self.frame_chunks.range(..tick).next_back().expect("the tick is within the replay");
        let chunk = match &mut self.cached_frames {
            Some(cached) if cached.after == after => cached,
            cache => cache.insert(unpack_chunk(body)?),
        };

        let offset = (tick - 1).since(after) as u32;
        let frame = match value_at(&chunk.frames, offset) {
            Some(stored) => self.program.frame_from_file(stored),
            None => Frame::default(),
        };
        Ok(RecordedTick { frame, hash: value_at(&chunk.hashes, offset).copied() })
    }
}

/// Checks that the file is of this game, and returns its version if its rules are other ones.
pub(super) fn check_header(
    program: &dyn Program,
    chunks: &[Chunk],
) -> Result<Option<String>, FileError> {
    let chunk =
        chunks.iter().find(|chunk| chunk.tag == chunks::HEADER).ok_or(FileError::NoWorld)?;
    let header: Header = unpack_chunk(chunk.body)?;
    let game = program.info();
    if header.game != game.name {
        let found = clean(&header.game, MAX_NAME_CHARS);
        return Err(FileError::OtherGame { found, expected: game.name });
    }
    if header.rules == game.rules && header.hash_version == StateHasher::VERSION {
        return Ok(None);
    }
    Ok(Some(clean(&header.version, MAX_NAME_CHARS)))
}

/// Looks a tick up in one of the lists of a [`Frames`].
fn value_at<T>(list: &[(u32, T)], offset: u32) -> Option<&T> {
    list.iter().find(|(listed, _)| *listed == offset).map(|(_, value)| value)
}
