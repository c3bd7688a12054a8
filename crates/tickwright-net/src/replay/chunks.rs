//! The container: a signature, a version, and checksummed chunks.

use crate::Error;
use xxhash_rust::xxh3::xxh3_64;

const SIGNATURE: &[u8; 8] = b"TICKWRT\n";
const VERSION: u32 = 1;

pub type Tag = [u8; 4];
pub const HEADER: Tag = *b"HEAD";
pub const DATA: Tag = *b"DATA";
pub const KEYFRAME: Tag = *b"KEYF";
pub const FRAMES: Tag = *b"FRMS";
pub const REWIND: Tag = *b"RWND";
pub const SWAP: Tag = *b"SWAP";
pub const INFO: Tag = *b"INFO";
pub const END: Tag = *b"DONE";

pub fn preamble() -> Vec<u8> {
    [&SIGNATURE[..], &VERSION.to_le_bytes()].concat()
}

/// The head has a checksum of its own, which tells a damaged length from a file that was cut off.
pub fn chunk(tag: Tag, body: &[u8]) -> Vec<u8> {
    let head = [tag, (body.len() as u32).to_le_bytes()].concat();
    [&head, &(xxh3_64(&head) as u32).to_le_bytes()[..], body, &xxh3_64(body).to_le_bytes()].concat()
}

/// Every whole chunk, in order. What follows them is the stub of a recording that was cut off.
pub fn split(file: &[u8]) -> Result<Vec<(Tag, &[u8])>, Error> {
    let rest = file.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
    let (version, mut rest) =
        rest.ok_or_else(|| Error::File("it is not a replay or a save".into()))?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(Error::File(format!(
            "it has format version {version}, and this release reads version {VERSION}"
        )));
    }
    // A crash can leave the end of a file as zeros.
    let written = file.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let mut chunks = Vec::new();
    while let Some((head, after_head)) = rest.split_first_chunk::<12>() {
        let start = file.len() - rest.len();
        let [tag, length, checksum]: [[u8; 4]; 3] =
            head.as_chunks().0.try_into().expect("12 bytes");
        let unless_cut_off = |end: usize| {
            if written < end {
                Ok(())
            } else {
                Err(Error::File(format!("it is damaged in the chunk at byte {start}")))
            }
        };
        if u32::from_le_bytes(checksum) != xxh3_64(&head[..8]) as u32 {
            unless_cut_off(start + head.len())?;
            break;
        }
        let Some((body, after_body)) =
            after_head.split_at_checked(u32::from_le_bytes(length) as usize)
        else {
            break;
        };
        let Some((checksum, after)) = after_body.split_first_chunk() else { break };
        if u64::from_le_bytes(*checksum) != xxh3_64(body) {
            unless_cut_off(file.len() - after.len())?;
            break;
        }
        chunks.push((tag, body));
        rest = after;
    }
    Ok(chunks)
}
