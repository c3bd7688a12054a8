//! What the page's `storage.js` exports, which describes each function.

use std::borrow::Cow;
use std::path::Path;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    pub async fn load(game: &str);
    pub fn paths() -> Vec<String>;
    pub fn read(path: &str) -> Option<Vec<u8>>;
    pub fn size(path: &str) -> Option<u32>;
    pub fn modified(path: &str) -> f64;
    pub fn touch(path: &str);
    pub fn replace(path: &str, bytes: &[u8]);
    pub fn create(path: &str, bytes: &[u8]);
    pub fn append(path: &str, bytes: &[u8]);
    pub fn remove(path: &str);
    pub fn download(path: &str);
    pub fn choose(extensions: &str);
    #[wasm_bindgen(js_name = tabNumber)]
    pub fn tab_number() -> u32;
    #[wasm_bindgen(js_name = listingVersion)]
    pub fn listing_version() -> u32;
}

/// A path, as the script takes it.
pub fn name(path: &Path) -> Cow<'_, str> {
    path.to_string_lossy()
}
