//! The container: a signature, a version, and checksummed chunks.

use crate::FileError;
use xxhash_rust::xxh3::xxh3_64;

const SIGNATURE: &[u8; 8] = b"TICKWRT\n";
const VERSION: u32 = 1;
/// A chunk's head: its tag, the length of its body and a checksum of those, in four bytes each.
const HEAD_SIZE: usize = 12;

pub type Tag = [u8; 4];
pub const HEADER: Tag = *b"HEAD";
pub const DATA: Tag = *b"DATA";
pub const KEYFRAME: Tag = *b"KEYF";
pub const FRAMES: Tag = *b"FRMS";
pub const REWIND: Tag = *b"RWND";
pub const SWAP: Tag = *b"SWAP";
pub const INFO: Tag = *b"INFO";
pub const STANDING: Tag = *b"LAST";
pub const END: Tag = *b"DONE";

pub struct Chunk<'a> {
    pub tag: Tag,
    pub body: &'a [u8],
}

/// What a file starts with.
pub fn preamble() -> Vec<u8> {
    [&SIGNATURE[..], &VERSION.to_le_bytes()].concat()
}

pub fn encode(tag: Tag, body: &[u8]) -> Vec<u8> {
    let tag_and_length = [tag, (body.len() as u32).to_le_bytes()].concat();
    let head_checksum = head_checksum(&tag_and_length);
    [&tag_and_length[..], &head_checksum, body, &body_checksum(body)].concat()
}

/// The head has a checksum of its own, which tells a damaged length from a file that was cut off.
fn head_checksum(tag_and_length: &[u8]) -> [u8; 4] {
    (xxh3_64(tag_and_length) as u32).to_le_bytes()
}

fn body_checksum(body: &[u8]) -> [u8; 8] {
    xxh3_64(body).to_le_bytes()
}

/// Every whole chunk, in order. What follows them is the stub of a recording that was cut off.
pub fn split(file: &[u8]) -> Result<Vec<Chunk<'_>>, FileError> {
    let mut rest = skip_preamble(file)?;
    let mut chunks = Vec::new();
    loop {
        match read_chunk(rest) {
            Read::Whole { chunk, after } => {
                chunks.push(chunk);
                rest = after;
            }
            Read::CutOff => return Ok(chunks),
            Read::BadChecksum { size } => {
                // A crash can leave the end of a file as zeros.
                let is_cut_off = rest[size - 1..].iter().all(|&byte| byte == 0);
                if is_cut_off {
                    return Ok(chunks);
                }
                return Err(FileError::BadChecksum { offset: file.len() - rest.len() });
            }
        }
    }
}

fn skip_preamble(file: &[u8]) -> Result<&[u8], FileError> {
    let after_signature = file.strip_prefix(SIGNATURE).ok_or(FileError::NotAReplay)?;
    let (version, rest) = after_signature.split_first_chunk().ok_or(FileError::NotAReplay)?;
    let found = u32::from_le_bytes(*version);
    if found != VERSION {
        return Err(FileError::OtherFormat { found, supported: VERSION });
    }
    Ok(rest)
}

/// What is at the start of some bytes.
enum Read<'a> {
    Whole {
        chunk: Chunk<'a>,
        after: &'a [u8],
    },
    /// They end before the chunk does.
    CutOff,
    /// The first `size` of them end with a checksum that is wrong.
    BadChecksum {
        size: usize,
    },
}

fn read_chunk(bytes: &[u8]) -> Read<'_> {
    let Some((head, after_head)) = bytes.split_first_chunk::<HEAD_SIZE>() else {
        return Read::CutOff;
    };
    let [tag, length, checksum]: [[u8; 4]; 3] = head.as_chunks().0.try_into().expect("12 bytes");
    if checksum != head_checksum([tag, length].as_flattened()) {
        return Read::BadChecksum { size: HEAD_SIZE };
    }

    let length = u32::from_le_bytes(length) as usize;
    let Some((body, after_body)) = after_head.split_at_checked(length) else { return Read::CutOff };
    let Some((checksum, after)) = after_body.split_first_chunk() else { return Read::CutOff };
    if *checksum != body_checksum(body) {
        return Read::BadChecksum { size: bytes.len() - after.len() };
    }
    Read::Whole { chunk: Chunk { tag, body }, after }
}
