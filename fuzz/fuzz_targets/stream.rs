//! The framing of messages on a stream, however the bytes are cut up.
#![no_main]

use tickwright_net::Splitter;

/// The length of the longest message that is accepted.
const LIMIT: usize = 300;

/// What a stream gave before it ended or was refused.
#[derive(Debug, PartialEq)]
struct Received {
    messages: Vec<Vec<u8>>,
    error: Option<String>,
}

fn receive(stream: &[u8], piece_size: usize) -> Received {
    let mut splitter = Splitter::default();
    let mut messages = Vec::new();
    for piece in stream.chunks(piece_size) {
        let fed = splitter.feed(piece, LIMIT, |message| messages.push(message.to_vec()));
        if let Err(error) = fed {
            return Received { messages, error: Some(error.to_string()) };
        }
    }
    Received { messages, error: None }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [piece_size, stream @ ..] = input else { return };

    let at_once = receive(stream, stream.len().max(1));
    assert!(at_once.messages.iter().all(|message| message.len() <= LIMIT));
    assert_eq!(receive(stream, 1 + usize::from(*piece_size)), at_once);
});
