//! The game's own sound files in a page, which fetches them once it is running.

use super::stream::Stream;
use std::sync::Arc;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./sound_files.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasArrived)]
    fn has_arrived(path: &str) -> bool;
    #[wasm_bindgen(js_name = read)]
    fn read_fetched(path: &str) -> Vec<u8>;
}

/// Asking for one that is on its way has it fetched next.
pub fn is_ready(stream: &Stream) -> bool {
    !stream.is_fetched_later() || has_arrived(&stream.path)
}

/// The file of one that [`is_ready`].
pub fn read(stream: &Stream) -> Arc<[u8]> {
    if stream.is_fetched_later() { read_fetched(&stream.path).into() } else { stream.file.clone() }
}
