//! The quota on replays.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use tickwright_server::Archive;

/// The unit in which the quota counts a file's size, in bytes.
const BLOCK: usize = 4096;

fn open_archive(folder: &Path, quota_in_blocks: usize) -> Archive {
    Archive::open(folder, (quota_in_blocks * BLOCK) as u64).unwrap()
}

/// Starts a replay of `length` bytes. It counts as finished once its writer is dropped.
fn start_recording(archive: &Archive, room: &str, length: usize) -> (PathBuf, impl Write + use<>) {
    let (path, mut writer) = archive.start("noon", room).unwrap();
    writer.write_all(&vec![0; length]).unwrap();
    (path, writer)
}

fn record(archive: &Archive, room: &str, length: usize) -> PathBuf {
    let (path, _writer) = start_recording(archive, room, length);
    path
}

fn length_of(path: &Path) -> usize {
    path.metadata().unwrap().len() as usize
}

#[test]
fn the_oldest_replays_make_room_and_no_other_file_is_touched() {
    let folder = tempfile::tempdir().unwrap();
    let operators_replay = folder.path().join("mine.replay");
    let oldest = folder.path().join(format!("old.{}", Archive::SUFFIX));
    fs::write(&operators_replay, [0; 50 * BLOCK]).unwrap();
    fs::write(&oldest, [0; 4 * BLOCK]).unwrap();

    let archive = open_archive(folder.path(), 10);
    let finished = record(&archive, "done", 4 * BLOCK);
    let (running, mut writer) = start_recording(&archive, "running", 4 * BLOCK);
    assert!(!oldest.exists());
    assert!(finished.exists());

    let error = writer.write_all(&[0; 6 * BLOCK + 1]).unwrap_err();
    assert!(error.to_string().contains("fill the quota"));
    assert!(running.exists());
    assert!(operators_replay.exists());
}

#[test]
fn a_short_replay_counts_as_the_block_that_it_takes() {
    let folder = tempfile::tempdir().unwrap();
    let quota_in_blocks = 256;
    let archive = open_archive(folder.path(), quota_in_blocks);
    for room in 0..1400 {
        record(&archive, &room.to_string(), 700);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), quota_in_blocks);
}

#[test]
fn two_servers_neither_share_a_replay_nor_delete_one_that_the_other_is_recording() {
    let folder = tempfile::tempdir().unwrap();
    let first_archive = open_archive(folder.path(), 2);
    let (first, _writer) = start_recording(&first_archive, "main", 2 * BLOCK);

    let second_archive = open_archive(folder.path(), 2);
    let second = record(&second_archive, "main", BLOCK);

    assert_eq!(length_of(&first), 2 * BLOCK);
    assert_eq!(length_of(&second), BLOCK);
}
