//! Text and JSON as people write them. Strict JSON must stay readable.
#![no_main]

use serde_json::Value;
use tickwright_mods::read_json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lenient = read_json::<Value>("file", bytes);
    if serde_json::from_slice::<Value>(bytes).is_ok()
        && let Err(error) = lenient
    {
        assert!(error.to_string().contains("is given twice"), "strict JSON is read: {error}");
    }
    let _ = read_json::<redoubt::data::Map>("file", bytes);
});
