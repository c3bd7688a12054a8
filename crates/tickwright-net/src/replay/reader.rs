use super::{FRAMES_PER_CHUNK, Frames, Header, chunks};
use crate::{Error, MatchInfo, text::clean};
use std::{collections::BTreeMap, sync::Arc};
use tickwright_sim::{
    Content, Frame, LostOrders, Manifest, Program, StateHasher, Tick, Unread, World, unpack,
};

/// A replay or a save, read and checked. Its keyframes and frames are decoded when needed.
pub struct Replay {
    pub(super) program: Arc<dyn Program>,
    /// The version that made it, if its rules or hashes are not this one's.
    other_rules: Option<String>,
    keyframes: BTreeMap<Tick, Keyframe>,
    /// Chunks of frames, still packed, by the tick that they follow.
    chunks: BTreeMap<Tick, Vec<u8>>,
    /// The chunk that was used last.
    open: Frames,
    last: Tick,
    complete: bool,
    /// Whether its match was given other code as it ran.
    swapped: bool,
    info: Option<MatchInfo>,
}

struct Keyframe {
    hash: u64,
    world: Vec<u8>,
    /// The game data that came last before it.
    data: Data,
    /// Whether other code was swapped in after it. The match itself then dropped what that code
    /// does not read, and said so.
    is_before_a_swap: bool,
}

#[derive(Clone)]
struct Data {
    content: Content,
    unread: Vec<Unread>,
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::File(format!("it is damaged: {why}"))
}

impl Replay {
    /// Reads a file's bytes. A recording that was cut off is read as far as it goes.
    pub fn read(program: Arc<dyn Program>, file: &[u8]) -> Result<Self, Error> {
        let too_short = || Error::File("it is cut off before its first world".into());
        let all = chunks::split(file)?;
        let find = |wanted| all.iter().find(|(tag, _)| *tag == wanted).map(|(_, body)| *body);
        let header: Header =
            unpack(find(chunks::HEADER).ok_or_else(too_short)?).map_err(damaged)?;
        let info = program.info();
        if header.game != info.name {
            return Err(Error::File(format!(
                "it is from {}, not {}",
                clean(&header.game, 40),
                info.name
            )));
        }
        let same_rules = header.rules == info.rules && header.hash_version == StateHasher::VERSION;
        let last_info = all.iter().rfind(|(tag, _)| *tag == chunks::INFO);
        let mut replay = Self {
            info: last_info.map(|(_, body)| unpack(body)).transpose().map_err(damaged)?,
            other_rules: (!same_rules).then(|| clean(&header.version, 40)),
            keyframes: BTreeMap::new(),
            chunks: BTreeMap::new(),
            open: Frames::default(),
            last: Tick(0),
            complete: find(chunks::END).is_some(),
            swapped: false,
            program,
        };
        let mut data = None;
        for (tag, body) in all {
            match tag {
                chunks::DATA => {
                    let (content, unread) = replay.program.open_lossy(body)?;
                    data = Some(Data { content, unread });
                }
                chunks::KEYFRAME => {
                    replay.add_keyframe(body, data.clone().ok_or_else(too_short)?)?
                }
                chunks::FRAMES => replay.add_frames(body)?,
                chunks::REWIND => replay.rewind(body)?,
                chunks::SWAP => replay.swap(),
                _ => {}
            }
        }
        if replay.keyframes.is_empty() { Err(too_short()) } else { Ok(replay) }
    }

    fn add_keyframe(&mut self, body: &[u8], data: Data) -> Result<(), Error> {
        let (tick, rest) =
            body.split_first_chunk().ok_or_else(|| damaged("a keyframe is too short"))?;
        let (hash, world) =
            rest.split_first_chunk().ok_or_else(|| damaged("a keyframe is too short"))?;
        let tick = Tick(u64::from_le_bytes(*tick));
        if !self.keyframes.is_empty() && tick != self.last {
            return Err(damaged(format_args!(
                "a keyframe of tick {tick} follows tick {}",
                self.last
            )));
        }
        self.last = tick;
        let hash = u64::from_le_bytes(*hash);
        let keyframe = Keyframe { hash, world: world.to_vec(), data, is_before_a_swap: false };
        self.keyframes.insert(tick, keyframe);
        Ok(())
    }

    fn swap(&mut self) {
        self.swapped = true;
        let since_the_last =
            self.keyframes.values_mut().rev().take_while(|it| !it.is_before_a_swap);
        for keyframe in since_the_last {
            keyframe.is_before_a_swap = true;
        }
    }

    fn rewind(&mut self, body: &[u8]) -> Result<(), Error> {
        let is_held =
            |tick: &Tick| *tick <= self.last && self.keyframes.range(..=tick).next().is_some();
        let tick = body.try_into().ok().map(u64::from_le_bytes).map(Tick).filter(is_held);
        self.last = tick.ok_or_else(|| damaged("it rewinds to a tick that it does not hold"))?;
        self.keyframes.split_off(&(self.last + 1));
        self.chunks.split_off(&self.last);
        Ok(())
    }

    fn add_frames(&mut self, body: &[u8]) -> Result<(), Error> {
        let Frames { after, count, .. } = unpack(body).map_err(damaged)?;
        if self.keyframes.is_empty()
            || after != self.last
            || !(1..=FRAMES_PER_CHUNK).contains(&count)
        {
            return Err(damaged(format_args!(
                "{count} frames after tick {after} follow tick {}",
                self.last
            )));
        }
        self.last = after + count.into();
        self.chunks.insert(after, body.to_vec());
        Ok(())
    }

    /// The tick of its first world.
    pub fn first(&self) -> Tick {
        *self.keyframes.keys().next().expect("there is a keyframe")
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

    /// Its last tick.
    pub fn last(&self) -> Tick {
        self.last
    }

    /// What a player should know about the file: that it was cut off, or is from other rules.
    pub fn warnings(&self) -> Vec<String> {
        let cut_off = (!self.complete)
            .then(|| format!("the recording was cut off; it ends at tick {}", self.last));
        let rules = self.other_rules.as_ref().map(|version| {
            format!("the rules differ from those it was made with (version {version}), so it follows its keyframes and is not checked")
        });
        let swapped = self.swapped.then(|| {
            "its code was swapped as it was played, so it follows its keyframes and is not checked".into()
        });
        cut_off.into_iter().chain(swapped.or(rules)).collect()
    }

    /// The world after `tick`, or after the nearest tick that the file has. It is an error if the
    /// ticks since the last keyframe cannot be played as they were recorded.
    pub fn world_at(&mut self, tick: Tick) -> Result<World, Error> {
        let tick = tick.clamp(self.first(), self.last);
        let mut world = self.keyframe_before(tick)?;
        self.check_orders(world.tick(), tick)?;
        while world.tick() < tick {
            let (frame, hash) = self.frame(world.tick() + 1)?;
            self.program.step(&mut world, &frame)?;
            if self.has_same_rules() && hash.is_some_and(|hash| hash != world.hash()) {
                return Err(Error::ReplayDiverged(world.tick()));
            }
        }
        Ok(world)
    }

    /// Fails, with their count, if this version cannot read orders of the ticks that follow
    /// `after`, through `last`.
    pub(super) fn check_orders(&self, after: Tick, last: Tick) -> Result<(), Error> {
        let mut lost = LostOrders::default();
        let mut chunks = self.chunks.range(..last).peekable();
        while let Some((&start, body)) = chunks.next() {
            // After a rewind, a chunk may reach into the next.
            let end = chunks.peek().map_or(last, |(next, _)| **next).min(self.last);
            if end <= after {
                continue;
            }
            let Frames { frames, .. } = unpack(body).map_err(damaged)?;
            for (place, frame) in &frames {
                let tick = start + u64::from(*place) + 1;
                if after < tick && tick <= end {
                    self.program.count_lost_orders(frame, &mut lost);
                }
            }
        }
        let Some(first) = lost.first else { return Ok(()) };
        Err(Error::File(format!(
            "this version cannot read {} of its commands and {} of its inputs, so it would play another match; the first: {}",
            lost.commands,
            lost.inputs,
            clean(&first, 300)
        )))
    }

    pub(super) fn has_same_rules(&self) -> bool {
        self.other_rules.is_none() && !self.swapped
    }

    /// The tick of the last keyframe that is no later than `tick`.
    pub(super) fn keyframe_tick(&self, tick: Tick) -> Tick {
        self.keyframes.range(..=tick).next_back().map_or(self.first(), |(tick, _)| *tick)
    }

    pub(super) fn keyframe_before(&self, tick: Tick) -> Result<World, Error> {
        let tick = self.keyframe_tick(tick);
        let Keyframe { data, world, is_before_a_swap, .. } = &self.keyframes[&tick];
        let (world, unread) = self.program.decode_lossy(&data.content, world)?;
        if !is_before_a_swap {
            Unread::refuse(&[&unread[..], &data.unread].concat())?;
        }
        if world.tick() == tick {
            Ok(world)
        } else {
            Err(damaged(format_args!("the keyframe of tick {tick} holds another tick")))
        }
    }

    /// The keyframe at the tick of `world`, if there is one and it differs.
    pub(super) fn correction(&self, world: &World) -> Result<Option<World>, Error> {
        let differs =
            self.keyframes.get(&world.tick()).is_some_and(|keyframe| keyframe.hash != world.hash());
        differs.then(|| self.keyframe_before(world.tick())).transpose()
    }

    /// The frame of `tick`, and the hash recorded after it.
    pub(super) fn frame(&mut self, tick: Tick) -> Result<(Frame, Option<u64>), Error> {
        // After a rewind, a chunk may reach into the next.
        let (&after, body) =
            self.chunks.range(..tick).next_back().expect("the tick is within the replay");
        if self.open.count == 0 || self.open.after != after {
            self.open = unpack(body).map_err(damaged)?;
        }
        let place = (tick - 1).since(self.open.after) as u32;
        let frame = self.open.frames.iter().find(|(at, _)| *at == place);
        let hash = self.open.hashes.iter().find(|(at, _)| *at == place).map(|(_, hash)| *hash);
        Ok((frame.map(|(_, frame)| self.program.frame_from_file(frame)).unwrap_or_default(), hash))
    }
}
