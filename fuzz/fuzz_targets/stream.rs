//! The framing of messages on a stream, however the bytes are cut up.
#![no_main]

use tickwright_net::Splitter;

const LIMIT: usize = 300;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((size, stream)) = input.split_first() else { return };
    let split = |size: usize| {
        let mut splitter = Splitter::default();
        let mut messages = Vec::new();
        let fed = stream
            .chunks(size)
            .try_for_each(|piece| splitter.feed(piece, LIMIT, |message| messages.push(message)));
        (fed, messages)
    };
    let whole = split(stream.len().max(1));
    assert!(whole.1.iter().all(|message| message.len() <= LIMIT));
    assert_eq!(split(1 + usize::from(*size)), whole);
});
