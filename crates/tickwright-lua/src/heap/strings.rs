//! Strings, each kept once, so that two are equal when their numbers are.

use crate::Value;
use crate::value::Tag;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

macro_rules! events {
    ($($event:ident $name:literal)*) => {
        /// A metatable's keys. Their strings come first in every heap.
        #[derive(Clone, Copy)]
        pub(crate) enum Event { $($event),* }
        const EVENTS: &[&str] = &[$($name),*];
    };
}

events! {
    Index "__index" NewIndex "__newindex" Call "__call" Iterate "__iter" Length "__len"
    Equal "__eq" Less "__lt" AtMost "__le" Concat "__concat" Negate "__unm" Add "__add"
    Subtract "__sub" Multiply "__mul" Divide "__div" FloorDivide "__idiv" Modulo "__mod"
    Power "__pow" ToString "__tostring" Metatable "__metatable"
}

impl Event {
    pub fn key(self) -> Value {
        Value::tagged(Tag::String, self as u32)
    }

    pub fn name(self) -> &'static str {
        &EVENTS[self as usize][2..]
    }
}

/// In three flat lists, which are quick to copy.
#[derive(Clone, Default)]
struct Pool {
    bytes: Vec<u8>,
    /// Of each string: its hash, and where it starts and ends.
    entries: Vec<(u64, u32, u32)>,
    /// Places in `entries`, by hash.
    index: Vec<u32>,
}

impl Pool {
    fn get(&self, place: usize) -> (u64, &[u8]) {
        let (hash, start, end) = self.entries[place];
        (hash, &self.bytes[start as usize..end as usize])
    }

    fn find(&self, hash: u64, text: &[u8]) -> Option<usize> {
        let mask = self.index.len().checked_sub(1)?;
        let probes = (hash as usize & mask..).map(|at| self.index[at & mask] as usize);
        probes
            .take_while(|&place| place < self.entries.len())
            .find(|&place| self.get(place) == (hash, text))
    }

    fn add(&mut self, hash: u64, text: &[u8]) -> usize {
        let place = self.entries.len();
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        self.entries.push((hash, start, self.bytes.len() as u32));
        let grows = 2 * self.entries.len() > self.index.len();
        if grows {
            self.index = vec![u32::MAX; (4 * self.entries.len()).next_power_of_two()];
        }
        let mask = self.index.len() - 1;
        for place in if grows { 0 } else { place }..=place {
            let mut at = self.entries[place].0 as usize & mask;
            while self.index[at] != u32::MAX {
                at = (at + 1) & mask;
            }
            self.index[at] = place as u32;
        }
        place
    }
}

#[derive(Clone)]
pub(crate) struct Strings {
    /// Those that outlived the last collection, which copies of the heap share.
    old: Arc<Pool>,
    young: Pool,
}

impl Default for Strings {
    fn default() -> Self {
        let mut strings = Self { old: Arc::default(), young: Pool::default() };
        EVENTS.iter().for_each(|name| _ = strings.intern(name.as_bytes()));
        strings
    }
}

impl Strings {
    /// A string's hash and bytes.
    pub fn get(&self, index: u32) -> (u64, &[u8]) {
        match (index as usize).checked_sub(self.old.entries.len()) {
            Some(place) => self.young.get(place),
            None => self.old.get(index as usize),
        }
    }

    pub fn count(&self) -> usize {
        self.old.entries.len() + self.young.entries.len()
    }

    pub fn find(&self, text: &[u8]) -> Option<u32> {
        self.find_hashed(xxh3_64(text), text)
    }

    fn find_hashed(&self, hash: u64, text: &[u8]) -> Option<u32> {
        let young = || Some(self.old.entries.len() + self.young.find(hash, text)?);
        self.old.find(hash, text).or_else(young).map(|index| index as u32)
    }

    pub fn intern(&mut self, text: &[u8]) -> u32 {
        self.intern_hashed((xxh3_64(text), text))
    }

    pub fn intern_hashed(&mut self, (hash, text): (u64, &[u8])) -> u32 {
        let known = self.find_hashed(hash, text);
        known.unwrap_or_else(|| (self.old.entries.len() + self.young.add(hash, text)) as u32)
    }

    /// Has copies share all that there are. Only the first call does anything.
    pub fn age(&mut self) {
        if self.old.entries.is_empty() {
            self.old = Arc::new(std::mem::take(&mut self.young));
        }
    }
}
