//! Messages on a stream: a byte of length, and that many bytes of postcard.

use iroh::endpoint::{RecvStream, SendStream};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// `None` if the stream has ended.
pub async fn write(stream: &mut SendStream, message: &impl Serialize) -> Option<()> {
    let mut bytes = postcard::to_stdvec(message).expect("our messages are plain data");
    let length = u8::try_from(bytes.len()).expect("our messages are short");
    bytes.insert(0, length);
    stream.write_all(&bytes).await.ok()
}

/// `None` if the stream has ended, or holds something else.
pub async fn read<T: DeserializeOwned>(stream: &mut RecvStream) -> Option<T> {
    let mut length = [0];
    stream.read_exact(&mut length).await.ok()?;
    let mut bytes = vec![0; usize::from(length[0])];
    stream.read_exact(&mut bytes).await.ok()?;
    postcard::from_bytes(&bytes).ok()
}
