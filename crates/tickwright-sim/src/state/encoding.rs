use miniz_oxide::inflate::TINFLStatus;
use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

/// The most that packed bytes may expand to. A script that keeps all it may takes about 25 MiB.
const UNPACKED_LIMIT: usize = 256 << 20;
/// No byte of deflate stands for more.
const GREATEST_EXPANSION: usize = 1032;

pub(crate) fn to_cbor<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("the type's Serialize refused its own value");
    bytes
}

pub(crate) fn from_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    use ciborium::de::Error;
    ciborium::from_reader(bytes).map_err(|error| match error {
        Error::Io(_) => "it ends too soon".into(),
        Error::Syntax(at) => format!("byte {at} makes no sense"),
        Error::Semantic(_, why) => why,
        Error::RecursionLimitExceeded => "it is nested too deeply".into(),
    })
}

/// The self-describing form of everything that is stored: CBOR, deflated, behind its XXH3.
pub fn pack<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let body = miniz_oxide::deflate::compress_to_vec(&to_cbor(value), 2);
    [&xxh3_64(&body).to_le_bytes()[..], &body].concat()
}

/// Reads what [`pack`] wrote, or says what is wrong with it.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    from_cbor(&inflate(bytes)?)
}

/// Says so if what [`pack`] has just written is too large for [`unpack`].
pub fn check_packed(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() > UNPACKED_LIMIT / GREATEST_EXPANSION {
        inflate(bytes)?;
    }
    Ok(())
}

fn inflate(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let (checksum, body) = bytes.split_first_chunk().ok_or("it ends too soon")?;
    if u64::from_le_bytes(*checksum) != xxh3_64(body) {
        return Err("its checksum is wrong".into());
    }
    match miniz_oxide::inflate::decompress_to_vec_with_limit(body, UNPACKED_LIMIT) {
        Ok(cbor) => Ok(cbor),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            Err(format!("it expands to more than {} MiB", UNPACKED_LIMIT >> 20))
        }
        Err(_) => Err("it does not decompress".into()),
    }
}
