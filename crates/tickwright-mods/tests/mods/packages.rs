//! Mods as folders and as zip files.

use crate::{GAME_FILES, error_of, folder_with, mount};
use std::io::{Cursor, Write};
use tickwright_mods::{Error, Mod, Vfs};
use zip::write::SimpleFileOptions;

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(*path, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zipped_empty_files(paths: &[&str]) -> Vec<u8> {
    let files: Vec<_> = paths.iter().map(|path| (*path, &b""[..])).collect();
    zipped(&files)
}

/// Overwrites `old` wherever it is, which for a name or a size is in the entry's header and again
/// in the zip's directory.
fn patch(zip: &mut [u8], old: &[u8], new: &[u8]) {
    while let Some(start) = zip.windows(old.len()).position(|bytes| bytes == old) {
        zip[start..start + old.len()].copy_from_slice(new);
    }
}

fn open_zip(bytes: &[u8]) -> Result<Mod, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.zip");
    std::fs::write(&path, bytes).unwrap();
    Mod::open(&path)
}

fn paths_of(package: &Mod) -> Vec<&str> {
    package.manifest().files.keys().map(String::as_str).collect()
}

#[test]
fn a_mod_is_the_same_as_a_folder_a_zip_of_its_files_and_a_zip_of_its_folder() {
    let properties = "Priority = 2 Selectable = false Category = L'Fun'";
    let display_name = "DisplayName = 'Mine'";
    let root = folder_with(&[
        ("m/mod.lua", properties),
        ("m/Sub/A.lua", "x"),
        ("m/displayname.lua", display_name),
        ("m/lib.dll", ""),
    ]);
    let folder = Mod::open(&root.path().join("m")).unwrap();
    assert_eq!(folder.title, "Mine");
    assert!(!folder.selectable);
    assert_eq!(folder.category.as_deref(), Some("Fun"));

    for wrapping in ["", "Other name/"] {
        let zip = zipped(&[
            (&format!("{wrapping}MOD.lua"), properties.as_bytes()),
            (&format!("{wrapping}sub\\a.lua"), b"x"),
            (&format!("{wrapping}displayname.lua"), display_name.as_bytes()),
            ("__MACOSX/._mod.lua", b""),
        ]);
        assert_eq!(open_zip(&zip).unwrap().manifest(), folder.manifest());
    }

    let received = Mod::unpack(folder.manifest(), &folder.archive()).unwrap();
    assert_eq!(received.manifest(), folder.manifest());

    let incomplete = zipped(&[("mod.lua", properties.as_bytes())]);
    let error = error_of(Mod::unpack(folder.manifest(), &incomplete));
    assert!(error.contains("do not have the hash"), "{error}");
}

#[test]
fn a_zip_that_escapes_or_explodes_or_is_damaged_is_refused_by_name() {
    const SIZE: u32 = 5000;
    let intact = zipped(&[("mod.lua", &[b' '; SIZE as usize])]);
    let mut wrong_size = intact.clone();
    patch(&mut wrong_size, &SIZE.to_le_bytes(), &(SIZE & 0xff).to_le_bytes());
    let cut_short = intact[..intact.len() - 9].to_vec();

    for (bytes, message) in [
        (zipped_empty_files(&["a/../../evil.lua"]), "would lie outside it"),
        (zipped_empty_files(&["/etc/evil.lua"]), "would lie outside it"),
        (zipped(&[("a.png", &vec![0; 20 << 20])]), "zip bomb"),
        (wrong_size, "mod.lua: "),
        (cut_short, "neither a folder nor a zip file"),
    ] {
        let error = error_of(open_zip(&bytes));
        assert!(error.contains("m.zip"), "{error}");
        assert!(error.contains(message), "{error}");
    }

    // With any one byte damaged, the file is read whole or not at all.
    for index in 0..intact.len() {
        let mut damaged = intact.clone();
        damaged[index] ^= 0xff;
        if let Ok(package) = open_zip(&damaged) {
            assert_eq!(package.manifest().size % u64::from(SIZE), 0);
        }
    }
}

#[test]
fn a_zip_from_windows_keeps_the_accents_in_its_names() {
    let mut zip = zipped_empty_files(&["caf#.lua"]);
    patch(&mut zip, b"caf#", b"caf\x82");
    assert_eq!(paths_of(&open_zip(&zip).unwrap()), ["café.lua"]);
}

#[test]
fn two_files_at_one_path_are_refused_unless_they_are_the_same() {
    for twin in ["Sub/Script.lua", "sub\\script.lua", "./sub/script.lua"] {
        let error = error_of(open_zip(&zipped(&[("sub/script.lua", b"a"), (twin, b"b")])));
        assert!(error.contains(&format!("sub/script.lua and {twin} are one path")), "{error}");
        assert!(open_zip(&zipped(&[("sub/script.lua", b"a"), (twin, b"a")])).is_ok());
    }

    let mut zip = zipped(&[("one.lua", b"a"), ("two.lua", b"b")]);
    patch(&mut zip, b"two.lua", b"one.lua");
    let error = error_of(open_zip(&zip));
    assert!(error.contains("two files of one name"), "{error}");

    if cfg!(target_os = "linux") {
        let error = error_of(mount(&[("m/Script.lua", "a"), ("m/script.lua", "b")]));
        assert!(error.contains("Script.lua and script.lua are one path"), "{error}");
    }
}

#[test]
#[cfg(unix)]
fn whatever_opens_as_a_folder_opens_as_a_zip_and_reaches_a_guest() {
    let paths = [
        "script.lua",
        "notes 12:30.txt",
        "c:/odd\\name\n.md",
        "script.lua:Zone.Identifier",
        "Thumbs.db",
    ];
    let in_folder = paths.map(|path| format!("m/{path}"));
    let root = folder_with(&in_folder.each_ref().map(|path| (path.as_str(), "")));
    let folder = Mod::open(&root.path().join("m")).unwrap();
    assert_eq!(paths_of(&folder), ["c:/odd/name\n.md", "notes 12:30.txt", "script.lua"]);

    let zip = open_zip(&zipped_empty_files(&paths)).unwrap();
    assert_eq!(zip.manifest(), folder.manifest());

    let received = Mod::unpack(folder.manifest(), &folder.archive()).unwrap();
    assert_eq!(received.manifest(), folder.manifest());
}

#[test]
#[cfg(unix)]
fn a_folder_leaves_out_what_is_hidden_and_follows_only_a_link_to_a_file_of_its_own() {
    let root = folder_with(&[("m/.git/a.lua", ""), ("m/.b.lua", ""), ("m/z.lua", "z")]);
    let folder = root.path().join("m");
    std::os::unix::fs::symlink("z.lua", folder.join("link.lua")).unwrap();
    std::os::unix::fs::symlink(".", folder.join("loop")).unwrap();
    std::os::unix::fs::symlink("gone.lua", folder.join("broken.lua")).unwrap();
    assert_eq!(paths_of(&Mod::open(&folder).unwrap()), ["link.lua", "z.lua"]);
}

#[test]
fn the_stamp_changes_with_the_mods_files_and_with_no_others() {
    let root = folder_with(&[("m/.git/index", ""), ("m/sub/a.lua", "a")]);
    let folder = root.path().join("m");
    let first = Mod::stamp(&folder);

    std::fs::write(folder.join(".git/index"), "changed").unwrap();
    assert_eq!(Mod::stamp(&folder), first);

    std::fs::write(folder.join("sub/a.lua"), "changed").unwrap();
    assert_ne!(Mod::stamp(&folder), first);
}

#[test]
fn a_mod_is_found_within_whatever_folders_it_was_packed_in() {
    let game = Vfs::new(GAME_FILES, &[]).unwrap();
    let root = tempfile::tempdir().unwrap();
    let open = |name: &str, paths: &[&str]| {
        let zip = root.path().join(name);
        std::fs::write(&zip, zipped_empty_files(paths)).unwrap();
        game.open(&zip).unwrap()
    };

    for (name, paths) in [
        ("slow (1).zip", &["slow/shared/a.lua"][..]),
        ("slow.zip", &["slow/shared/a.lua", "README.txt", "preview.png"]),
        ("main.zip", &["repo-main/slow/shared/a.lua", "repo-main/README.md"]),
        ("shared.zip", &["shared/a.lua"]),
        ("shared.zip", &["shared/shared/a.lua"]),
    ] {
        assert_eq!(paths_of(&open(name, paths)), ["shared/a.lua"], "{paths:?}");
    }

    // These are the mod's own folders.
    for path in ["assets/textures/shared/a.png", "levels/a.json"] {
        assert_eq!(paths_of(&open("m.zip", &[path])), [path]);
    }

    let unpacked = mount(&[("slow/slow/list.lua", "")]).unwrap();
    assert_eq!(paths_of(&unpacked.mods()[0]), ["list.lua"]);
}

#[test]
fn a_mod_that_has_gained_a_file_still_serves_a_match_that_knows_it_without() {
    let before = mount(&[("m/list.lua", "a"), ("m/a.png", "b")]).unwrap();
    let wanted = before.mods()[0].manifest();
    let subset_with = |image| {
        let after = mount(&[("m/list.lua", "a"), ("m/a.png", image), ("m/preview.jpg", "c")]);
        after.unwrap().mods()[0].subset(wanted)
    };

    assert_eq!(subset_with("b").unwrap().manifest(), wanted);
    assert!(subset_with("edited").is_none());
}
