//! The web page that the game runs in, as the scripts in `page/` offer it. They describe each
//! function.

#![cfg_attr(not(feature = "client"), allow(dead_code, reason = "much of it serves the window"))]

use wasm_bindgen::prelude::{Closure, wasm_bindgen};
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    pub fn log(line: &str);
    #[wasm_bindgen(js_namespace = console)]
    pub fn warn(line: &str);
    #[wasm_bindgen(js_namespace = console)]
    pub fn error(line: &str);
}

#[wasm_bindgen(raw_module = "./messages.js")]
extern "C" {
    #[wasm_bindgen(js_name = showEnd)]
    pub fn show_end(text: &str);
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(cause: &str);
}

#[wasm_bindgen(raw_module = "./address.js")]
extern "C" {
    #[wasm_bindgen(js_name = keysOfAddress)]
    pub fn keys_of_address() -> Vec<String>;
    #[wasm_bindgen(js_name = keysOfLastMatch)]
    pub fn keys_of_last_match() -> Option<Vec<String>>;
    #[wasm_bindgen(js_name = rememberMatch)]
    pub fn remember_match(keys: Vec<String>);
    #[wasm_bindgen(js_name = ownAddress)]
    pub fn own_address() -> String;
    #[wasm_bindgen(js_name = shippedRelay)]
    pub fn shipped_relay() -> Option<String>;
    #[wasm_bindgen(js_name = onLeaving)]
    pub fn on_leaving(handler: &Closure<dyn Fn()>);
}

#[wasm_bindgen(raw_module = "./screen.js")]
extern "C" {
    pub fn canvas() -> HtmlCanvasElement;
    #[wasm_bindgen(js_name = noteFrameShown)]
    pub fn note_frame_shown();
    #[wasm_bindgen(js_name = isContextLost)]
    pub fn is_context_lost() -> bool;
    #[wasm_bindgen(js_name = contextLosses)]
    pub fn context_losses() -> u32;
    #[wasm_bindgen(js_name = isFullScreen)]
    pub fn is_full_screen() -> bool;
    #[wasm_bindgen(js_name = setFullScreen)]
    pub fn set_full_screen(is_wanted: bool);
    #[wasm_bindgen(js_name = publishReadout)]
    pub fn publish_readout(json: &str);
}

#[wasm_bindgen(raw_module = "./text.js")]
extern "C" {
    #[wasm_bindgen(js_name = placeField)]
    pub fn place_field(left: f32, top: f32, width: f32, height: f32);
    #[wasm_bindgen(js_name = removeField)]
    pub fn remove_field();
    #[wasm_bindgen(js_name = takeTyped)]
    pub fn take_typed() -> Option<String>;
    #[wasm_bindgen(js_name = takePasted)]
    pub fn take_pasted() -> Option<String>;
    pub fn copy(text: &str);
    pub fn paste();
}
