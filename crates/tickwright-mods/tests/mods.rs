//! The virtual filesystem and the readers.

use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use tickwright_mods::{LuaData, Mod, Vfs, decode_text, read_json, unknown_name};
use tickwright_sim::Files;

const BASE: [(&str, &[u8]); 2] =
    [("list.lua", b"Order = { 'base' }"), ("Shared/Helper.lua", b"return 7")];

/// Each file is `MOD/PATH` and its text.
fn mount(files: &[(&str, &str)]) -> (tempfile::TempDir, Result<Vfs, String>) {
    let (root, mut mods) = (tempfile::tempdir().unwrap(), Vec::<PathBuf>::new());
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
    let (zeros, sound) = (vec![0; 20 << 20], zipped(&[("mod.lua", &[b' '; 5000])]));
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
