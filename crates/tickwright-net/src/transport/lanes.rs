//! Messages on a QUIC stream, each behind its length as four little-endian bytes.

use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{Connection, Dir, StreamId};
use std::collections::VecDeque;

#[derive(Default)]
pub struct Sender {
    stream: Option<StreamId>,
    queue: VecDeque<Bytes>,
    pub queued: usize,
}

impl Sender {
    pub fn push(&mut self, message: Bytes) {
        self.queued += 4 + message.len();
        self.queue.extend([Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes()), message]);
    }

    /// Writes at most `allowance` bytes, and says how many.
    pub fn write(&mut self, connection: &mut Connection, priority: i32, allowance: usize) -> usize {
        if self.stream.is_none() && self.queued > 0 {
            self.stream = connection.streams().open(Dir::Uni);
        }
        let Some(id) = self.stream else { return 0 };
        let mut stream = connection.send_stream(id);
        let mut written = 0;
        // This fails only on a closed stream, and then so does the write.
        let _ = stream.set_priority(priority);
        while let Some(front) = self.queue.front_mut().filter(|_| written < allowance) {
            let Ok(count) = stream.write(&front[..front.len().min(allowance - written)]) else {
                break;
            };
            front.advance(count);
            written += count;
            self.queue.pop_front_if(|front| front.is_empty());
        }
        self.queued -= written;
        written
    }
}

pub struct Receiver {
    stream: StreamId,
    splitter: Splitter,
}

impl Receiver {
    pub fn new(stream: StreamId) -> Self {
        Self { stream, splitter: Splitter::default() }
    }

    /// Bytes of a message that has arrived only in part.
    pub fn arriving(&self) -> u64 {
        self.splitter.0.len() as u64
    }

    pub fn read(
        &mut self,
        connection: &mut Connection,
        limit: usize,
        mut deliver: impl FnMut(Bytes),
    ) -> Result<(), String> {
        let mut stream = connection.recv_stream(self.stream);
        let Ok(mut chunks) = stream.read(true) else { return Ok(()) };
        let mut arrived = std::iter::from_fn(|| chunks.next(usize::MAX).ok()?);
        let fed =
            arrived.try_for_each(|chunk| self.splitter.feed(&chunk.bytes, limit, &mut deliver));
        let _ = chunks.finalize();
        fed
    }
}

/// Cuts a stream's bytes into messages. Memory is taken as bytes arrive, never on a length's word.
#[derive(Default)]
pub struct Splitter(BytesMut);

impl Splitter {
    /// Delivers each message that `bytes` completes, or refuses one longer than `limit`.
    pub fn feed(
        &mut self,
        bytes: &[u8],
        limit: usize,
        mut deliver: impl FnMut(Bytes),
    ) -> Result<(), String> {
        self.0.extend_from_slice(bytes);
        while let Some(length) =
            self.0.first_chunk().map(|length| u32::from_le_bytes(*length) as usize)
        {
            if length > limit {
                return Err(format!("sent a message of {length} bytes; the limit is {limit}"));
            }
            if self.0.len() < 4 + length {
                break;
            }
            deliver(self.0.split_to(4 + length).split_off(4).freeze());
        }
        Ok(())
    }
}
