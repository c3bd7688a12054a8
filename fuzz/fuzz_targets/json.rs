//! Text and JSON as people write them. Strict JSON must stay readable.
#![no_main]

use serde_json::Value;
use tickwright_mods::read_json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lenient = read_json::<Value>("file", bytes);
    let is_strict_json = serde_json::from_slice::<Value>(bytes).is_ok();
    if is_strict_json && let Err(error) = lenient {
        // A repeated key is the one thing that only the lenient reader refuses.
        assert!(error.to_string().contains("is given twice"), "strict JSON is read: {error}");
    }

    // Reading it as a map may fail, but must not panic.
    let _ = read_json::<redoubt::data::Map>("file", bytes);
});
