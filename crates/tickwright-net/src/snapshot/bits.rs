//! Numbers packed into bits, lowest first. A number's cost grows with its size: Elias's delta code.

use crate::Error;

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    pub length: usize,
}

impl Writer {
    pub fn flag(&mut self, set: bool) -> bool {
        self.bits(set.into(), 1);
        set
    }

    /// The lowest `count` bits, up to 120.
    pub fn bits(&mut self, value: u128, count: u32) {
        let taken = self.length % 8;
        let value = value & ((1 << count) - 1);
        let begun = if taken > 0 { self.bytes.pop().unwrap_or(0) } else { 0 };
        self.bytes.extend_from_slice(&(value << taken | u128::from(begun)).to_le_bytes());
        self.length += count as usize;
        self.bytes.truncate(self.length.div_ceil(8));
    }

    pub fn number(&mut self, value: u64) {
        let value = u128::from(value) + 1;
        let width = value.ilog2() + 1;
        self.bits(1 << width.ilog2(), width.ilog2() + 1);
        self.bits(width.into(), width.ilog2());
        self.bits(value, width - 1);
    }

    pub fn signed(&mut self, value: i64) {
        self.number((value << 1 ^ value >> 63) as u64);
    }

    pub fn append(&mut self, other: &Self) {
        for (at, &byte) in other.bytes.iter().enumerate() {
            self.bits(byte.into(), (other.length - 8 * at).min(8) as u32);
        }
    }
}

/// The bits that [`Writer::number`] takes.
pub fn cost(value: u32) -> usize {
    let width = (u64::from(value) + 1).ilog2() + 1;
    (2 * width.ilog2() + width) as usize
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

pub fn damaged() -> Error {
    Error::Protocol("a snapshot makes no sense".into())
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        let byte = self.bytes.get(self.at / 8).ok_or_else(damaged)?;
        self.at += 1;
        Ok(byte >> ((self.at - 1) % 8) & 1 == 1)
    }

    pub fn bits(&mut self, count: u32) -> Result<u128, Error> {
        (0..count).try_fold(0, |value, bit| Ok(value | u128::from(self.flag()?) << bit))
    }

    pub fn number(&mut self) -> Result<u64, Error> {
        let mut zeros = 0;
        while !self.flag()? {
            zeros = Some(zeros + 1).filter(|&zeros| zeros <= 6).ok_or_else(damaged)?;
        }
        let width = (1 << zeros | self.bits(zeros)?) as u32;
        u64::try_from((1 << (width - 1) | self.bits(width - 1)?) - 1).map_err(|_| damaged())
    }

    pub fn signed(&mut self) -> Result<i64, Error> {
        self.number().map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
    }

    /// Reads a count and then that many items, each of at least a bit.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        (0..self.number()?).map(|_| item(self)).collect()
    }
}
