//! JSON as people write it.

use crate::error_of;
use serde_json::{Value, json};
use tickwright_mods::{Error, read_json, read_json_with_repeats};

fn read(text: &str) -> Result<Value, Error> {
    read_json("f", text.as_bytes())
}

#[test]
fn leniency_leaves_strings_and_real_fractions_alone() {
    let text = r#"{"a//b": "/* é, ] 1.0 \" */", /* é */ "n": [1.0, 1.50, 1.0e1, 0.05, ], }"#;
    let expected = json!({"a//b": "/* é, ] 1.0 \" */", "n": [1, 1.5, 10.0, 0.05]});
    assert_eq!(read(text).unwrap(), expected);

    for length in 0..text.len() {
        let error = error_of(read_json::<Value>("f", &text.as_bytes()[..length]));
        assert!(error.starts_with("f:1: "), "{error}");
    }
}

#[test]
fn a_comment_may_come_between_a_trailing_comma_and_its_bracket() {
    assert_eq!(read("[1, // one\n /* no\n more */ ] // end").unwrap(), json!([1]));
}

#[test]
fn what_only_json5_allows_is_refused_with_its_line_and_field() {
    for value in [
        "{key: 1}",
        "'text'",
        "[1 2]",
        "[1,,]",
        "[0x10]",
        "+1",
        ".0",
        "[1.]",
        "NaN",
        "Infinity",
        r#""\x41""#,
        "\u{a0}1",
        "/* no end",
    ] {
        let error = error_of(read(&format!("{{ // first\n\"a\": {value}}}")));
        assert!(error.starts_with("f:2: a"), "{value}: {error}");
    }
}

#[test]
fn numbers_have_the_bits_that_rust_gives_them() {
    // The first is rounded wrongly by way of an `f64`.
    for text in ["1.00000017881393432617187499", "0.1", "-0.0", "16777217.0", "1e-45"] {
        let single: f32 = read_json("f", text.as_bytes()).unwrap();
        assert_eq!(single.to_bits(), text.parse::<f32>().unwrap().to_bits(), "{text}");
        let double: f64 = read_json("f", text.as_bytes()).unwrap();
        assert_eq!(double.to_bits(), text.parse::<f64>().unwrap().to_bits(), "{text}");
    }
    assert_eq!(read_json::<u64>("f", b"18446744073709551615.00").unwrap(), u64::MAX);
}

#[test]
fn json_is_read_up_to_its_limits_and_refused_past_them() {
    let arrays = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let objects = |depth| "{\"a\":".repeat(depth) + "1" + &"}".repeat(depth);
    assert!(read(&arrays(127)).is_ok());
    for depth in [128, 512, 100_000] {
        assert_eq!(error_of(read(&arrays(depth))), "f:1: it is nested more than 127 deep");
        assert_eq!(error_of(read(&objects(depth))), "f:1: it is nested more than 127 deep");
    }

    let too_large = " ".repeat((16 << 20) + 1);
    assert_eq!(error_of(read(&too_large)), "f: it is larger than 16 MiB");
}

#[test]
fn a_repeated_key_is_refused_with_both_its_lines() {
    let text = "{\"a\": [{\"b\": 1}, {\"b\": 2,\n// \"b\": 0\n\"\\u0062\" : 3}], \"b\": \"a\"}";
    assert_eq!(error_of(read(text)), "f:3: `a.b` is given twice, on lines 1 and 3");

    let last_wins: Value = read_json_with_repeats("f", text.as_bytes()).unwrap();
    assert_eq!(last_wins["a"][1]["b"], 3);

    assert!(read(r#"{"a": {"a": "a", "b": ["a", "a"]}, "b": "{\"a\": 1"}"#).is_ok());

    let unclosed = error_of(read(r#"{"a": {"b": 1, "b": 2}"#));
    assert!(unclosed.contains("the file ends inside"), "{unclosed}");
}
