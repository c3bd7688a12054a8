//! Numbers packed into bits, lowest first. A number's cost grows with its size: Elias's delta code.

use crate::ProtocolError;
use std::ops::Range;

/// A number starts with this many zeros at most, which is enough for 65 bits.
const MAX_LEADING_ZEROS: u32 = 6;

#[derive(Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    /// In bits.
    pub length: usize,
}

impl BitWriter {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), length: 0 }
    }

    pub fn flag(&mut self, is_set: bool) {
        self.bits(is_set.into(), 1);
    }

    /// Writes the lowest `count` bits of `value`, up to 120.
    pub fn bits(&mut self, value: u128, count: u32) {
        let used_in_last_byte = self.length % 8;
        let mut bits = (value & ((1 << count) - 1)) << used_in_last_byte;
        if used_in_last_byte > 0
            && let Some(last_byte) = self.bytes.pop()
        {
            bits |= u128::from(last_byte);
        }
        self.bytes.extend_from_slice(&bits.to_le_bytes());
        self.length += count as usize;
        self.bytes.truncate(self.length.div_ceil(8));
    }

    /// The code has no 0, so it writes `value + 1`. Both that and its width go without their top
    /// bit, which is always set.
    pub fn number(&mut self, value: u64) {
        let value = u128::from(value) + 1;
        let width = value.ilog2() + 1;
        let zeros = width.ilog2();
        let width_bits = width - (1 << zeros);
        let head = (1 << zeros) | (width_bits << (zeros + 1));
        let head_length = 2 * zeros + 1;
        self.bits(u128::from(head) | (value << head_length), head_length + width - 1);
    }

    /// Zigzag coding: 0, −1, 1, −2 and so on.
    pub fn signed(&mut self, value: i64) {
        self.number(((value << 1) ^ (value >> 63)) as u64);
    }

    pub fn append(&mut self, other: &Self) {
        self.append_part(other, 0..other.length);
    }

    /// Appends these bits of `other`, which start at a whole byte.
    pub fn append_part(&mut self, other: &Self, part: Range<usize>) {
        let mut remaining = part.len();
        for bytes in other.bytes[part.start / 8..part.end.div_ceil(8)].chunks(size_of::<u64>()) {
            let word = bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            let count = remaining.min(u64::BITS as usize);
            self.bits(word.into(), count as u32);
            remaining -= count;
        }
    }

    /// Fills the last byte with zeros.
    pub fn pad_to_byte(&mut self) {
        self.length = 8 * self.bytes.len();
    }
}

/// The bits that [`BitWriter::number`] takes.
pub fn number_length(value: u64) -> usize {
    let width = (u128::from(value) + 1).ilog2() + 1;
    (2 * width.ilog2() + width) as usize
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn flag(&mut self) -> Result<bool, ProtocolError> {
        let Some(byte) = self.bytes.get(self.position / 8) else {
            return Err(ProtocolError::BadSnapshot);
        };
        let bit = (byte >> (self.position % 8)) & 1;
        self.position += 1;
        Ok(bit == 1)
    }

    pub fn bits(&mut self, count: u32) -> Result<u128, ProtocolError> {
        let mut value = 0;
        for bit in 0..count {
            value |= u128::from(self.flag()?) << bit;
        }
        Ok(value)
    }

    pub fn number(&mut self) -> Result<u64, ProtocolError> {
        let mut zeros = 0;
        while !self.flag()? {
            zeros += 1;
            if zeros > MAX_LEADING_ZEROS {
                return Err(ProtocolError::BadSnapshot);
            }
        }
        let width = ((1 << zeros) | self.bits(zeros)?) as u32;
        let value = (1 << (width - 1)) | self.bits(width - 1)?;
        u64::try_from(value - 1).map_err(|_| ProtocolError::BadSnapshot)
    }

    pub fn signed(&mut self) -> Result<i64, ProtocolError> {
        let zigzag = self.number()?;
        let half = (zigzag >> 1) as i64;
        Ok(if zigzag & 1 == 0 { half } else { !half })
    }

    /// Reads a count and then that many items. Each takes at least a bit, so a false count runs out
    /// of bits before it can take much memory.
    pub fn list<T>(
        &mut self,
        mut read_item: impl FnMut(&mut Self) -> Result<T, ProtocolError>,
    ) -> Result<Vec<T>, ProtocolError> {
        let mut items = Vec::new();
        for _ in 0..self.number()? {
            items.push(read_item(self)?);
        }
        Ok(items)
    }
}
