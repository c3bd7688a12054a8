//! Running Redoubt's program, and checking what it prints.

use tickwright_testkit::{Ended, Folder, eventually};

/// A new temporary folder to run the program in.
pub fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_redoubt"))
}

/// Polls until `condition` holds, and fails if that takes very long.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    eventually(what, || condition().then_some(()));
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}

/// Checks the exit code, and that standard error holds `message`.
#[track_caller]
pub fn assert_ended(ended: &Ended, code: i32, message: &str) {
    assert_eq!(ended.code, Some(code), "expected {message:?}, and got:\n{}", ended.stderr);
    assert_contains(&ended.stderr, message);
}
