//! The virtual filesystem and the readers.

use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use tickwright_mods::{
    LuaData, Mod, Vfs, decode_text, read_json, read_json_with_repeats, unknown_name,
};
use tickwright_sim::Files;

const BASE: [(&str, &[u8]); 2] =
    [("list.lua", b"Order = { 'base' }"), ("Shared/Helper.lua", b"return 7")];

/// Each file is `MOD/PATH` and its text.
fn mount(files: &[(&str, &str)]) -> (tempfile::TempDir, Result<Vfs, String>) {
    let root = tempfile::tempdir().unwrap();
    let mut mods = Vec::<PathBuf>::new();
    for (path, text) in files {
        std::fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(path), text).unwrap();
        mods.push(root.path().join(path.split('/').next().unwrap()));
    }
    mods.dedup();
    let vfs = Vfs::new(BASE, &mods).map_err(|error| error.to_string());
    (root, vfs)
}

fn run(files: &[(&str, &str)]) -> Result<Value, String> {
    let (_root, vfs) = mount(files);
    LuaData::new(&vfs?, None)
        .run(&["list.lua"])
        .map(Value::Object)
        .map_err(|error| error.to_string())
}

#[test]
fn layers_run_by_priority_then_name_and_apply_functions_run_last() {
    let add = "table.insert(Order, path)";
    let globals = run(&[
        ("zulu/list.lua", add),
        ("late/mod.lua", "Priority = 5.5"),
        ("late/LIST.lua", add),
        ("early/mod.lua", "Priority = -1"),
        (
            "early/list.lua",
            "RegisterApplyMod(function() table.insert(Order, 'applied by ' .. path) end)",
        ),
        (
            "alpha/list.lua",
            "table.insert(Order, path) function ApplyMod() table.insert(Order, 'ApplyMod') end",
        ),
    ]);
    assert_eq!(
        globals.unwrap(),
        json!({"Order": ["base", "mods/alpha", "mods/zulu", "mods/late", "applied by mods/early", "ApplyMod"]})
    );
}

#[test]
fn dofile_finds_the_games_files_and_the_mods_own_and_forgives_a_missing_one() {
    let script = "A = dofile('shared\\\\helper.lua') B = dofile(path .. '/shared/helper.lua') C = dofile('gone.lua') Order = nil";
    assert_eq!(
        run(&[("m/list.lua", script), ("m/shared/helper.lua", "return 8")]).unwrap(),
        json!({"A": 7, "B": 8})
    );
}

#[test]
fn the_last_layer_that_has_a_file_wins_and_nothing_outside_can_be_read() {
    let (root, _) = mount(&[("m/shared/helper.lua", "mine"), ("outside/secret.lua", "secret")]);
    #[cfg(unix)]
    for (target, link) in [("outside/secret.lua", "m/file.lua"), ("outside", "m/folder")] {
        std::os::unix::fs::symlink(root.path().join(target), root.path().join(link)).unwrap();
    }
    let vfs = Vfs::new(BASE, &[root.path().join("m")]).unwrap();
    assert_eq!(&*vfs.read("SHARED/helper.lua").unwrap().unwrap(), b"mine");
    assert_eq!(vfs.list("shared"), ["shared/helper.lua"]);
    for path in [
        "../outside/secret.lua",
        "file.lua",
        "folder/secret.lua",
        root.path().join("outside/secret.lua").to_str().unwrap(),
    ] {
        assert_eq!(vfs.read(path).unwrap(), None, "{path}");
    }
}

#[test]
fn a_file_that_runs_away_is_stopped_and_named() {
    for (script, message) in [
        (
            "while true do pcall(function() while true do end end) end",
            "m/list.lua:1: it runs for too long",
        ),
        (
            "local t = {} while true do t[#t + 1] = string.rep('x', 1e7) .. #t end",
            "too much memory",
        ),
        ("local function f() return 1 + f() end f()", "m/list.lua:1: stack overflow"),
        ("dofile(path .. '/list.lua')", "list.lua"),
        ("T = {} for _ = 1, 99 do T = { T } end", "nested more than 64 deep"),
        ("T = {} for _ = 1, 40 do T = { T, T } end", "more than 1000000 values"),
        ("os.exit()", "m/list.lua:1: attempt to index nil with 'exit'"),
        ("require('x')", "m/list.lua:1: attempt to call a nil value"),
    ] {
        let error = run(&[("m/list.lua", script)]).unwrap_err();
        assert!(error.contains(message), "{script}: {error}");
    }
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open_zip(bytes: &[u8]) -> Result<Mod, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.zip"), bytes).unwrap();
    Mod::open(&folder.path().join("m.zip")).map_err(|error| error.to_string())
}

#[test]
fn a_mod_is_the_same_as_a_folder_a_zip_of_its_files_and_a_zip_of_its_folder() {
    let about = "Priority = 2 Selectable = false Category = L'Fun'";
    let (root, _) = mount(&[
        ("m/mod.lua", about),
        ("m/Sub/A.lua", "x"),
        ("m/displayname.lua", "DisplayName = 'Mine'"),
        ("m/lib.dll", ""),
    ]);
    let folder = Mod::open(&root.path().join("m")).unwrap();
    assert_eq!(
        (&*folder.title, folder.selectable, folder.category.as_deref()),
        ("Mine", false, Some("Fun"))
    );
    for top in ["", "Other name/"] {
        let paths = ["MOD.lua", "sub\\a.lua", "displayname.lua"].map(|path| format!("{top}{path}"));
        let files = [
            (&*paths[0], about.as_bytes()),
            (&paths[1], b"x"),
            (&paths[2], b"DisplayName = 'Mine'"),
            ("__MACOSX/._mod.lua", b""),
        ];
        assert_eq!(open_zip(&zipped(&files)).unwrap().manifest(), folder.manifest());
    }
    assert_eq!(
        Mod::unpack(folder.manifest(), &folder.archive()).unwrap().manifest(),
        folder.manifest()
    );
    let forged = Mod::unpack(folder.manifest(), &zipped(&[("mod.lua", about.as_bytes())]));
    assert!(forged.err().unwrap().to_string().contains("do not have the hash"));
}

#[test]
fn a_zip_that_escapes_or_explodes_or_is_damaged_is_refused_by_name() {
    let zeros = vec![0; 20 << 20];
    let sound = zipped(&[("mod.lua", &[b' '; 5000])]);
    let mut lying = sound.clone();
    // The size that it unpacks to, in the entry's header and in the directory.
    while let Some(at) = lying.windows(4).position(|size| size == 5000_u32.to_le_bytes()) {
        lying[at + 1] = 0;
    }
    for (bytes, message) in [
        (zipped(&[("a/../../evil.lua", b"")]), "would lie outside it"),
        (zipped(&[("/etc/evil.lua", b"")]), "would lie outside it"),
        (zipped(&[("a.png", &zeros)]), "zip bomb"),
        (lying, "mod.lua: "),
        (sound[..sound.len() - 9].into(), "neither a folder nor a zip file"),
    ] {
        let error = open_zip(&bytes).err().unwrap();
        assert!(error.contains("m.zip") && error.contains(message), "{error}");
    }
    for at in 0..sound.len() {
        let mut damaged = sound.clone();
        damaged[at] ^= 0xff;
        assert!(open_zip(&damaged).map_or(true, |it| it.manifest().size % 5000 == 0));
    }
}

#[test]
fn text_is_the_same_in_every_encoding() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    for bytes in [
        "\u{feff}aé\r\nb".into(),
        b"a\xe9\rb".to_vec(),
        utf16("\u{feff}aé\r\nb", u16::to_le_bytes),
        utf16("\u{feff}aé\nb", u16::to_be_bytes),
        utf16("aé\nb", u16::to_le_bytes),
    ] {
        assert_eq!(decode_text(&bytes), "aé\nb");
    }
}

#[test]
fn leniency_leaves_strings_and_real_fractions_alone() {
    let text = r#"{"a//b": "/* é, ] 1.0 \" */", /* é */ "n": [1.0, 1.50, 1.0e1, 0.05, ], }"#;
    assert_eq!(
        read_json::<Value>("f", text.as_bytes()).unwrap(),
        json!({"a//b": "/* é, ] 1.0 \" */", "n": [1, 1.5, 10.0, 0.05]})
    );
    for length in 0..text.len() {
        assert!(
            read_json::<Value>("f", &text.as_bytes()[..length])
                .unwrap_err()
                .to_string()
                .starts_with("f:1: ")
        );
    }
    assert!(read_json::<Value>("f", b"[1, .0]").is_err());
}

#[test]
fn json_is_read_up_to_its_limits_and_refused_past_them() {
    let read = |text: String| read_json::<Value>("f", text.as_bytes()).map_err(|it| it.to_string());
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(read(nested(127)).is_ok());
    for depth in [128, 100_000] {
        assert_eq!(read(nested(depth)).unwrap_err(), "f:1: it is nested more than 127 deep");
    }
    assert_eq!(read(" ".repeat((16 << 20) + 1)).unwrap_err(), "f: it is larger than 16 MiB");
}

#[test]
fn a_lua_file_that_is_too_large_is_refused_as_that() {
    let error = run(&[("m/list.lua", &" ".repeat(26 << 20))]).unwrap_err();
    assert_eq!(error, "m/list.lua: it is larger than 4 MiB");
}

#[test]
fn accents_and_spaces_in_paths_and_the_encoding_of_lua_change_nothing() {
    let script = "\u{feff}Order = dofile(path .. '/Été 1.lua')\r\nText = [[é\r\nb]]\r\n";
    assert_eq!(
        run(&[("Zoë s mod/list.lua", script), ("Zoë s mod/Été 1.lua", "return 1.0")]).unwrap(),
        json!({"Order": 1, "Text": "é\nb"})
    );
}

#[test]
fn a_zip_from_windows_keeps_the_accents_in_its_names() {
    let mut zip = zipped(&[("caf#.lua", b"")]);
    while let Some(at) = zip.windows(4).position(|name| name == b"caf#") {
        zip[at + 3] = 0x82;
    }
    assert!(open_zip(&zip).unwrap().manifest().files.contains_key("café.lua"));
}

#[test]
fn a_message_lists_only_so_many_names() {
    let names: Vec<_> = (0..100).map(|number| number.to_string()).collect();
    let message = unknown_name("thing", "zebra", names.iter().map(String::as_str));
    assert!(message.ends_with("58, 59 and 40 more"), "{message}");
}

#[test]
fn a_repeated_key_is_refused_with_both_its_lines() {
    let read = |text: &str| read_json::<Value>("f", text.as_bytes()).map_err(|it| it.to_string());
    let text = "{\"a\": [{\"b\": 1}, {\"b\": 2,\n// \"b\": 0\n\"\\u0062\" : 3}], \"b\": \"a\"}";
    assert_eq!(read(text).unwrap_err(), "f:3: `a.b` is given twice, on lines 1 and 3");
    let (value, repeats) = read_json_with_repeats::<Value>("f", text.as_bytes()).unwrap();
    assert_eq!((&value["a"][1]["b"], repeats.len()), (&json!(3), 1));
    assert_eq!(repeats[0].keys, ["a", "b"]);
    assert!(read(r#"{"a": {"a": "a", "b": ["a", "a"]}, "b": "{\"a\": 1"}"#).is_ok());
    let unclosed = read(r#"{"a": {"b": 1, "b": 2}"#).unwrap_err();
    assert!(unclosed.contains("the file ends inside"), "{unclosed}");
}

#[test]
fn two_files_at_one_path_are_refused_unless_they_are_the_same() {
    for twin in ["Sub/Script.lua", "sub\\script.lua", "./sub/script.lua"] {
        let error = open_zip(&zipped(&[("sub/script.lua", b"a"), (twin, b"b")])).err().unwrap();
        assert!(error.contains(&format!("sub/script.lua and {twin} are one path")), "{error}");
        assert!(open_zip(&zipped(&[("sub/script.lua", b"a"), (twin, b"a")])).is_ok());
    }
    let mut zip = zipped(&[("one.lua", b"a"), ("two.lua", b"b")]);
    while let Some(at) = zip.windows(7).position(|name| name == b"two.lua") {
        zip[at..at + 3].copy_from_slice(b"one");
    }
    assert!(open_zip(&zip).err().unwrap().contains("two files of one name"));
    if cfg!(target_os = "linux") {
        let error = mount(&[("m/Script.lua", "a"), ("m/script.lua", "b")]).1.err().unwrap();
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
    let (root, _) = mount(&in_folder.each_ref().map(|path| (&**path, "")));
    let folder = Mod::open(&root.path().join("m")).unwrap();
    let kept = ["c:/odd/name\n.md", "notes 12:30.txt", "script.lua"];
    assert!(folder.manifest().files.keys().eq(kept), "{:?}", folder.manifest());
    let zip = open_zip(&zipped(&paths.map(|path| (path, &b""[..])))).unwrap();
    assert_eq!(zip.manifest(), folder.manifest());
    let received = Mod::unpack(folder.manifest(), &folder.archive()).unwrap();
    assert_eq!(received.manifest(), folder.manifest());
}

#[test]
fn a_mod_is_found_within_whatever_folders_it_was_packed_in() {
    let game = Vfs::new(BASE, &[]).unwrap();
    let root = tempfile::tempdir().unwrap();
    let found = |name: &str, paths: &[&str]| {
        let files: Vec<_> = paths.iter().map(|path| (*path, &b""[..])).collect();
        std::fs::write(root.path().join(name), zipped(&files)).unwrap();
        game.open(&root.path().join(name)).unwrap().manifest().files.keys().cloned().collect()
    };
    for (name, paths) in [
        ("slow (1).zip", &["slow/shared/a.lua"][..]),
        ("slow.zip", &["slow/shared/a.lua", "README.txt", "preview.png"]),
        ("main.zip", &["repo-main/slow/shared/a.lua", "repo-main/README.md"]),
        ("shared.zip", &["shared/a.lua"]),
        ("shared.zip", &["shared/shared/a.lua"]),
    ] {
        let inside: Vec<String> = found(name, paths);
        assert_eq!(inside, ["shared/a.lua"], "{paths:?}");
    }
    // These are the mod's own folders.
    for path in ["assets/textures/shared/a.png", "levels/a.json"] {
        assert_eq!(found("m.zip", &[path]), [path]);
    }
    let (_root, unpacked) = mount(&[("slow/slow/list.lua", "")]);
    assert!(unpacked.unwrap().mods()[0].manifest().files.keys().eq(["list.lua"]));
}

#[test]
fn a_mod_that_has_gained_a_file_still_serves_a_match_that_knows_it_without() {
    let (_root, before) = mount(&[("m/list.lua", "a"), ("m/a.png", "b")]);
    let wanted = before.unwrap().mods()[0].manifest().clone();
    let with = |picture| {
        let files = [("m/list.lua", "a"), ("m/a.png", picture), ("m/preview.jpg", "c")];
        mount(&files).1.unwrap().mods()[0].part(&wanted).map(|it| it.manifest().clone())
    };
    assert_eq!(with("b").as_ref(), Some(&wanted));
    assert_eq!(with("edited"), None);
}
