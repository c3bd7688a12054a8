//! Messages on a QUIC stream, each behind its length as four little-endian bytes.

use crate::Disconnect;
use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{Connection, Dir, StreamId};
use std::collections::VecDeque;

const PREFIX_SIZE: usize = size_of::<u32>();

/// The sending end of one channel.
pub struct StreamWriter {
    /// QUIC sends the data of a stream with a higher priority first.
    priority: i32,
    /// It is opened for the first message.
    stream: Option<StreamId>,
    queue: VecDeque<Bytes>,
    /// The size of `queue`, in bytes.
    pub queued: usize,
}

impl StreamWriter {
    pub fn new(priority: i32) -> Self {
        Self { priority, stream: None, queue: VecDeque::new(), queued: 0 }
    }

    pub fn push(&mut self, message: Bytes) {
        let prefix = (message.len() as u32).to_le_bytes();
        self.queued += PREFIX_SIZE + message.len();
        self.queue.push_back(Bytes::copy_from_slice(&prefix));
        self.queue.push_back(message);
    }

    /// Drops whatever waits.
    pub fn clear(&mut self) {
        *self = Self::new(self.priority);
    }

    /// Hands QUIC at most `allowance` bytes, and returns how many it took.
    pub fn write(&mut self, connection: &mut Connection, allowance: usize) -> usize {
        if self.stream.is_none() && self.queued > 0 {
            self.stream = connection.streams().open(Dir::Uni);
        }
        let Some(id) = self.stream else { return 0 };
        let mut stream = connection.send_stream(id);
        // This fails only on a closed stream, and then so does the write.
        let _ = stream.set_priority(self.priority);

        let mut written = 0;
        while written < allowance
            && let Some(front) = self.queue.front_mut()
        {
            let length = front.len().min(allowance - written);
            let Ok(count) = stream.write(&front[..length]) else { break };
            front.advance(count);
            written += count;
            if front.is_empty() {
                self.queue.pop_front();
            }
        }
        self.queued -= written;
        written
    }
}

/// The receiving end of one channel.
pub struct StreamReader {
    stream: StreamId,
    splitter: Splitter,
}

impl StreamReader {
    pub fn new(stream: StreamId) -> Self {
        Self { stream, splitter: Splitter::default() }
    }

    /// Bytes of a message that has arrived only in part.
    pub fn partial_bytes(&self) -> u64 {
        self.splitter.buffer.len() as u64
    }

    /// Delivers each message that has arrived whole, or fails on one longer than `limit`.
    pub fn read(
        &mut self,
        connection: &mut Connection,
        limit: usize,
        mut deliver: impl FnMut(Bytes),
    ) -> Result<(), Disconnect> {
        let mut stream = connection.recv_stream(self.stream);
        let is_ordered = true;
        let Ok(mut chunks) = stream.read(is_ordered) else { return Ok(()) };
        let mut result = Ok(());
        while result.is_ok()
            && let Ok(Some(chunk)) = chunks.next(usize::MAX)
        {
            result = self.splitter.feed(&chunk.bytes, limit, &mut deliver);
        }
        // It says whether to transmit, which the link does anyway.
        let _ = chunks.finalize();
        result
    }
}

/// Cuts a stream's bytes into messages. Memory is taken as bytes arrive, never on a length's word.
#[derive(Default)]
pub struct Splitter {
    buffer: BytesMut,
}

impl Splitter {
    /// Delivers each message that `bytes` completes, or refuses one longer than `limit`.
    pub fn feed(
        &mut self,
        bytes: &[u8],
        limit: usize,
        mut deliver: impl FnMut(Bytes),
    ) -> Result<(), Disconnect> {
        self.buffer.extend_from_slice(bytes);
        while let Some(prefix) = self.buffer.first_chunk() {
            let length = u32::from_le_bytes(*prefix) as usize;
            if length > limit {
                return Err(Disconnect::MessageTooLong { length, limit });
            }
            if self.buffer.len() < PREFIX_SIZE + length {
                break;
            }
            self.buffer.advance(PREFIX_SIZE);
            deliver(self.buffer.split_to(length).freeze());
        }
        Ok(())
    }
}
