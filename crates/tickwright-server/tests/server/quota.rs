//! The quota on replays.

use std::io::Write;
use std::path::{Path, PathBuf};
use tickwright_server::Archive;

const BLOCK: usize = 4096;

fn record(archive: &Archive, room: &str, length: usize) -> (PathBuf, impl Write + use<>) {
    let (path, mut file) = archive.start("noon", room).unwrap();
    file.write_all(&vec![0; length]).unwrap();
    (path, file)
}

fn open(folder: &Path, blocks: usize) -> Archive {
    Archive::open(folder, (blocks * BLOCK) as u64).unwrap()
}

#[test]
fn the_oldest_replays_make_room_and_no_other_file_is_touched() {
    let folder = tempfile::tempdir().unwrap();
    let mine = folder.path().join("mine.replay");
    let old = folder.path().join(format!("old.{}", Archive::SUFFIX));
    std::fs::write(&mine, [0; 50 * BLOCK]).unwrap();
    std::fs::write(&old, [0; 4 * BLOCK]).unwrap();
    let archive = open(folder.path(), 10);
    let (done, _) = record(&archive, "done", 4 * BLOCK);
    let (running, mut file) = record(&archive, "running", 4 * BLOCK);
    assert!(!old.exists() && done.exists());
    let full = file.write_all(&[0; 6 * BLOCK + 1]).unwrap_err();
    assert!(full.to_string().contains("fill the quota"));
    assert!(running.exists() && mine.exists());
}

#[test]
fn a_short_replay_counts_as_the_block_that_it_takes() {
    let folder = tempfile::tempdir().unwrap();
    let archive = open(folder.path(), 256);
    for room in 0..1400 {
        record(&archive, &room.to_string(), 700);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 256);
}

#[test]
fn two_servers_neither_share_a_replay_nor_delete_one_that_the_other_is_recording() {
    let folder = tempfile::tempdir().unwrap();
    let (first, _running) = record(&open(folder.path(), 2), "main", 2 * BLOCK);
    let (second, _) = record(&open(folder.path(), 2), "main", BLOCK);
    let lengths = [first, second].map(|path| path.metadata().unwrap().len() as usize);
    assert_eq!(lengths, [2 * BLOCK, BLOCK]);
}
