//! The bytes that state is stored as.

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

/// How many bytes packed ones may expand to. A script that keeps all it may takes about 25 MiB.
const UNPACKED_LIMIT: usize = 256 << 20;
/// No byte of deflate stands for more bytes than this.
const MAX_EXPANSION: usize = 1032;
/// On a scale from 0 to 10.
const COMPRESSION_LEVEL: u8 = 2;

/// Why stored bytes cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// They are cut short.
    #[error("it ends too soon")]
    Truncated,
    /// They have been altered.
    #[error("its checksum is wrong")]
    Checksum,
    /// They are not valid deflate.
    #[error("it does not decompress")]
    Compression,
    /// They would take too much memory once inflated.
    #[error("it expands to more than {} MiB", UNPACKED_LIMIT >> 20)]
    TooLarge,
    /// They are not valid CBOR.
    #[error("byte {offset} makes no sense")]
    Syntax {
        /// Where, in the inflated bytes.
        offset: usize,
    },
    /// They would take too much stack.
    #[error("it is nested too deeply")]
    TooDeep,
    /// They are of an older form of their type, and would take too much memory to convert.
    #[error("it does not fit its type as it is, and at most {limit} values are converted")]
    TooManyValues {
        /// How many values can be converted.
        limit: usize,
    },
    /// Their type's `Deserialize` has refused them, with this message.
    #[error("{0}")]
    Refused(String),
}

pub(crate) fn to_cbor<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("the type's Serialize refused its own value");
    bytes
}

pub(crate) fn from_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    use ciborium::de::Error;
    ciborium::from_reader(bytes).map_err(|error| match error {
        Error::Io(_) => DecodeError::Truncated,
        Error::Syntax(offset) => DecodeError::Syntax { offset },
        Error::Semantic(_, message) => DecodeError::Refused(message),
        Error::RecursionLimitExceeded => DecodeError::TooDeep,
    })
}

/// The self-describing form of everything that is stored: CBOR, deflated, behind its XXH3.
pub fn pack<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let body = miniz_oxide::deflate::compress_to_vec(&to_cbor(value), COMPRESSION_LEVEL);
    let checksum = xxh3_64(&body).to_le_bytes();
    [checksum.as_slice(), &body].concat()
}

/// Reads what [`pack`] wrote.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    from_cbor(&inflate(bytes)?)
}

/// Fails if what [`pack`] has just written is too large for [`unpack`].
pub fn check_packed(bytes: &[u8]) -> Result<(), DecodeError> {
    if bytes.len() > UNPACKED_LIMIT / MAX_EXPANSION {
        inflate(bytes)?;
    }
    Ok(())
}

fn inflate(bytes: &[u8]) -> Result<Vec<u8>, DecodeError> {
    let (checksum, body) = bytes.split_first_chunk().ok_or(DecodeError::Truncated)?;
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return Err(DecodeError::Checksum);
    }
    decompress_to_vec_with_limit(body, UNPACKED_LIMIT).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => DecodeError::TooLarge,
        _ => DecodeError::Compression,
    })
}
