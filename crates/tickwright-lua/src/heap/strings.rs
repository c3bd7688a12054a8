//! Interned strings: each is kept once, so two are equal when their indices are.

use super::Metamethod;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

const VACANT: u32 = u32::MAX;

/// A string's bytes with their hash.
#[derive(Clone, Copy, PartialEq)]
pub struct Hashed<'a> {
    pub hash: u64,
    pub bytes: &'a [u8],
}

impl<'a> Hashed<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { hash: xxh3_64(bytes), bytes }
    }
}

/// A string's hash, and where it lies in `Pool::bytes`.
#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    start: u32,
    end: u32,
}

/// A set of strings in three flat lists, which are quick to copy.
#[derive(Clone, Default)]
struct Pool {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    /// A hash table of indices into `entries`, with linear probing. It is at most half full.
    buckets: Vec<u32>,
}

impl Pool {
    fn len(&self) -> usize {
        self.entries.len()
    }

    fn get(&self, index: usize) -> Hashed<'_> {
        let Entry { hash, start, end } = self.entries[index];
        Hashed { hash, bytes: &self.bytes[start as usize..end as usize] }
    }

    fn find(&self, string: Hashed) -> Option<usize> {
        let mask = self.buckets.len().checked_sub(1)?;
        let mut bucket = string.hash as usize & mask;
        while self.buckets[bucket] != VACANT {
            let index = self.buckets[bucket] as usize;
            if self.get(index) == string {
                return Some(index);
            }
            bucket = (bucket + 1) & mask;
        }
        None
    }

    /// Adds a string that it does not have, and returns its index.
    fn add(&mut self, string: Hashed) -> usize {
        let index = self.len();
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(string.bytes);
        self.entries.push(Entry { hash: string.hash, start, end: self.bytes.len() as u32 });

        if 2 * self.len() > self.buckets.len() {
            self.rehash();
        } else {
            self.put_in_bucket(index);
        }
        index
    }

    fn rehash(&mut self) {
        self.buckets = vec![VACANT; (4 * self.len()).next_power_of_two()];
        for index in 0..self.len() {
            self.put_in_bucket(index);
        }
    }

    fn put_in_bucket(&mut self, index: usize) {
        let mask = self.buckets.len() - 1;
        let mut bucket = self.entries[index].hash as usize & mask;
        while self.buckets[bucket] != VACANT {
            bucket = (bucket + 1) & mask;
        }
        self.buckets[bucket] = index as u32;
    }
}

/// Every string of a heap. The indices run through the old ones and then the young.
#[derive(Clone)]
pub struct Strings {
    /// Those that outlived the last collection, which copies of the heap share.
    old: Arc<Pool>,
    young: Pool,
}

impl Default for Strings {
    fn default() -> Self {
        let mut strings = Self { old: Arc::default(), young: Pool::default() };
        for key in Metamethod::KEYS {
            strings.intern(key.as_bytes());
        }
        strings
    }
}

impl Strings {
    pub fn get(&self, index: u32) -> Hashed<'_> {
        match (index as usize).checked_sub(self.old.len()) {
            Some(young_index) => self.young.get(young_index),
            None => self.old.get(index as usize),
        }
    }

    #[inline]
    pub fn bytes(&self, index: u32) -> &[u8] {
        self.get(index).bytes
    }

    pub fn count(&self) -> usize {
        self.old.len() + self.young.len()
    }

    pub fn find(&self, bytes: &[u8]) -> Option<u32> {
        self.find_hashed(Hashed::new(bytes))
    }

    fn find_hashed(&self, string: Hashed) -> Option<u32> {
        let index = match self.old.find(string) {
            Some(index) => index,
            None => self.old.len() + self.young.find(string)?,
        };
        Some(index as u32)
    }

    /// The index of a string, which is added if it is new.
    pub fn intern(&mut self, bytes: &[u8]) -> u32 {
        self.intern_hashed(Hashed::new(bytes))
    }

    pub fn intern_hashed(&mut self, string: Hashed) -> u32 {
        match self.find_hashed(string) {
            Some(index) => index,
            None => (self.old.len() + self.young.add(string)) as u32,
        }
    }

    /// Makes all the strings old, so that copies share them. Only the first call does anything.
    pub fn promote(&mut self) {
        if self.old.entries.is_empty() {
            self.old = Arc::new(std::mem::take(&mut self.young));
        }
    }
}
