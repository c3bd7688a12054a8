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
        let (mut stream, mut written) = (connection.send_stream(id), 0);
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
    buffer: BytesMut,
}

impl Receiver {
    pub fn new(stream: StreamId) -> Self {
        Self { stream, buffer: BytesMut::new() }
    }

    /// Delivers every whole message. Memory is taken as bytes arrive, never on a length's word.
    pub fn read(
        &mut self,
        connection: &mut Connection,
        limit: usize,
        mut deliver: impl FnMut(Bytes),
    ) -> Result<(), String> {
        if let Ok(mut chunks) = connection.recv_stream(self.stream).read(true) {
            while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
                self.buffer.extend_from_slice(&chunk.bytes);
            }
            let _ = chunks.finalize();
        }
        while let Some(length) =
            self.buffer.first_chunk().map(|length| u32::from_le_bytes(*length) as usize)
        {
            if length > limit {
                return Err(format!("sent a message of {length} bytes; the limit is {limit}"));
            }
            if self.buffer.len() < 4 + length {
                break;
            }
            deliver(self.buffer.split_to(4 + length).split_off(4).freeze());
        }
        Ok(())
    }
}
