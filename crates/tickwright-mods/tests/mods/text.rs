//! Text in the encodings that editors save.

use crate::error_of;
use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253,
};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_mods::{LuaData, Mod, TextError, Vfs, decode_text, program, read_json};
use tickwright_sim::{Game, MapChoice, Rules, Setup};

const RUSSIAN_COMMENT: &str = "-- Тяжёлая пушка\n";

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

fn utf32(text: &str, bytes_of: fn(u32) -> [u8; 4]) -> Vec<u8> {
    text.chars().map(u32::from).flat_map(bytes_of).collect()
}

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let (bytes, _, has_unmappable) = encoding.encode(text);
    assert!(!has_unmappable, "{text}");
    bytes.into()
}

/// Short files in which `words` are all that is not ASCII.
fn files_with(words: &str) -> [String; 3] {
    [
        format!("{{\"name\": \"{words}\"}}"),
        format!("DisplayName = L'The {words} mod'\n"),
        format!("Speed = 1 -- {words}"),
    ]
}

/// A game with no files, and over it the mod `m` with these.
fn game_with(files: &[(&str, &[u8])]) -> Vfs {
    let files: BTreeMap<_, _> =
        files.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).collect();
    let package = Mod::from_files("m", files).unwrap();
    Vfs::new([], &[]).unwrap().with(vec![Arc::new(package)]).unwrap()
}

#[test]
fn text_is_the_same_in_every_encoding_that_is_read() {
    for bytes in [
        "aé\nb".into(),
        "\u{feff}aé\r\nb".into(),
        b"a\xe9\rb".to_vec(),
        utf16("\u{feff}aé\r\nb", u16::to_le_bytes),
        utf16("\u{feff}aé\nb", u16::to_be_bytes),
    ] {
        assert_eq!(decode_text(&bytes).unwrap(), "aé\nb");
    }
    assert_eq!(decode_text(b"").unwrap(), "");
}

#[test]
fn one_western_european_word_or_sign_is_enough() {
    let words = "é à ç ø æ ß café Été Zoë naïve château forêt île déjà Hélène guêpe cœur L’été \
                 Größe Müller Über süß Geschütz niño cañón ¿Qué? ¡Hola! pingüino nº1 \
                 Åke smörgås Søren Ærø blåbær Tromsø pää Jyväskylä Þór Þingvellir Guðrún það ýmis \
                 João coração você avô città perché così più \
                 90° 20°C ±5° m/s² cm³ £5 ½ ¼ ¾ ©2024 Foo® Foo™ 5µm §3 3×4 ¥100 €5 \
                 «Salut» “Hello” ‘hi’ don’t „Hallo“ a—b wait…";
    for text in words.split(' ').flat_map(files_with) {
        assert_eq!(decode_text(&encode(&text, WINDOWS_1252)), Ok(text));
    }
}

#[test]
fn another_script_in_a_legacy_encoding_is_refused_by_the_encodings_name() {
    for (words, encoding) in [
        ("こんにちは", SHIFT_JIS),
        ("增加大炮的威力", GBK),
        ("增加大砲的威力", BIG5),
        ("안녕하세요", EUC_KR),
        ("Пушка", WINDOWS_1251),
        ("Άλλο κανόνι", WINDOWS_1253),
    ] {
        for text in files_with(words) {
            let expected = TextError::Unsupported(encoding.name());
            assert_eq!(decode_text(&encode(&text, encoding)), Err(expected), "{text}");
        }
    }
}

#[test]
fn utf16_with_no_mark_and_utf32_are_refused() {
    for text in ["{}", "X = 'é'", "X = '大砲'"] {
        let marked = format!("\u{feff}{text}");
        for bytes in [
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            utf32(text, u32::to_le_bytes),
            utf32(text, u32::to_be_bytes),
            utf32(&marked, u32::to_le_bytes),
            utf32(&marked, u32::to_be_bytes),
        ] {
            assert_eq!(decode_text(&bytes), Err(TextError::Nul { line: 1 }), "{bytes:x?}");
        }
    }
    assert_eq!(decode_text(b"a\r\nb\0"), Err(TextError::Nul { line: 2 }));
}

#[test]
fn a_file_that_belies_its_mark_is_refused() {
    assert_eq!(decode_text(b"\xef\xbb\xbfcaf\xe9"), Err(TextError::Malformed("UTF-8")));
    assert_eq!(decode_text(b"\xff\xfea\0b"), Err(TextError::Malformed("UTF-16LE")));
    assert_eq!(decode_text(b"\xfe\xff\xd8\0\0a"), Err(TextError::Malformed("UTF-16BE")));
}

#[test]
fn json_and_lua_data_name_the_file_the_cause_and_the_cure() {
    let error = error_of(read_json::<Value>("map.json", &utf16("{}", u16::to_le_bytes)));
    assert_eq!(
        error,
        "map.json: it has a NUL character on line 1, as UTF-16 with no byte order mark and UTF-32 \
         do; save it as UTF-8"
    );

    let files = game_with(&[("list.lua", &encode(RUSSIAN_COMMENT, WINDOWS_1251))]);
    let error = error_of(LuaData::new(&files, None).run(&["list.lua"]));
    assert_eq!(
        error,
        "m/list.lua: its encoding seems to be windows-1251, which is not read; save it as UTF-8"
    );
}

#[derive(Default)]
struct Empty;

impl Game for Empty {
    const NAME: &str = "empty";
    type Input = ();
    type Command = ();

    fn rules(_: &mut Rules<Self>) {}
}

#[test]
fn a_new_match_refuses_a_scripts_file_that_a_stored_match_still_runs() {
    let files = game_with(&[
        ("script.lua", b"dofile(path .. '/more.lua')"),
        ("more.lua", &encode(&format!("{RUSSIAN_COMMENT}banner('ran')"), WINDOWS_1251)),
    ]);
    let setup = Setup::new(MapChoice::Any, 1);
    let scripted = program::<Empty>();
    let error = error_of(scripted.load(&files, &setup));
    assert!(error.starts_with("m/more.lua: its encoding seems to be windows-1251"), "{error}");

    // A program with no scripts stores the files unchecked, as release 0.1 did.
    let stored = tickwright_sim::program::<Empty>().load(&files, &setup).unwrap();
    let content = scripted.open(stored.bytes()).unwrap();
    let mut world = scripted.start(&content, 0, vec![tickwright_sim::Occupant::Bot]).unwrap();
    scripted.step(&mut world, &Default::default()).unwrap();
    assert_eq!(tickwright_mods::Scripts::banners(&world), ["ran"]);
}
