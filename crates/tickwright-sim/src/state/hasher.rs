use super::{Sink, walk};
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3Default;

/// Numbers are gathered into this many bytes, since XXH3 is slow on small pieces.
const BUFFER_SIZE: usize = 4096;

/// The canonical hash of state: XXH3 over its fields in little-endian order, never over memory.
pub struct StateHasher {
    state: Xxh3Default,
    buffer: [u8; BUFFER_SIZE],
    filled: usize,
}

impl StateHasher {
    /// Changes whenever the hash of the same world would. Replays record it.
    #[doc(hidden)]
    pub const VERSION: u32 = 2;

    /// Adds every field that `value` serialises.
    #[inline]
    pub fn value<T: Serialize + ?Sized>(&mut self, value: &T) {
        walk(value, self);
    }

    /// The hash of all that was added.
    pub fn finish(mut self) -> u64 {
        self.flush();
        self.state.digest()
    }

    /// The same, after which it is as good as new. That costs less than making another.
    pub(crate) fn finish_and_reset(&mut self) -> u64 {
        self.flush();
        let digest = self.state.digest();
        self.state.reset();
        digest
    }

    /// Adds a list of numbers, after its length.
    pub(crate) fn words(&mut self, words: &[u32]) {
        self.put((words.len() as u64).to_le_bytes());
        for run in words.chunks(BUFFER_SIZE / size_of::<u32>()) {
            self.flush();
            let (slots, _no_remainder) = self.buffer.as_chunks_mut();
            for (slot, word) in slots.iter_mut().zip(run) {
                *slot = word.to_le_bytes();
            }
            self.filled = size_of_val(run);
        }
    }

    #[inline]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        if self.filled > BUFFER_SIZE - N {
            self.flush();
        }
        self.buffer[self.filled..][..N].copy_from_slice(&bytes);
        self.filled += N;
    }

    fn flush(&mut self) {
        self.state.update(&self.buffer[..self.filled]);
        self.filled = 0;
    }
}

impl Default for StateHasher {
    fn default() -> Self {
        Self { state: Xxh3Default::new(), buffer: [0; BUFFER_SIZE], filled: 0 }
    }
}

impl Sink for StateHasher {
    #[inline]
    fn integer<const N: usize>(&mut self, bytes: [u8; N], _: i64) {
        self.put(bytes);
    }

    #[inline]
    fn float<const N: usize>(&mut self, bytes: [u8; N], _: f64) {
        self.put(bytes);
    }
}
