//! JSON with comments, made into the strict JSON that serde_json reads.
//!
//! `jsonc-parser` has a deserializer too, but serde_json's gives the numbers their bits everywhere
//! else in the engine, and neither takes `1.0` for an integer.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// Overwrites comments, trailing commas and fractions of zero with spaces. All else stays where it
/// is, for serde_json to read, or to refuse with the right line.
pub fn to_strict_json(text: &str) -> String {
    let mut strict = text.as_bytes().to_vec();
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut preceding_comma = None;

    // serde_json also fails where the scanner does, and knows which field that is in.
    while let Ok(Some(token)) = scanner.scan() {
        let span = scanner.token_start()..scanner.token_end();
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => blank(&mut strict[span]),
            Token::Comma => preceding_comma = Some(span),
            Token::CloseBrace | Token::CloseBracket => {
                if let Some(comma) = preceding_comma.take() {
                    blank(&mut strict[comma]);
                }
            }
            Token::Number(number) => {
                preceding_comma = None;
                if let Some(point) = zero_fraction(number) {
                    blank(&mut strict[span][point..]);
                }
            }
            _ => preceding_comma = None,
        }
    }
    String::from_utf8(strict).expect("only whole characters were blanked")
}

/// Where the decimal point is, in a number such as `12.00`.
fn zero_fraction(number: &str) -> Option<usize> {
    let (whole, fraction) = number.split_once('.')?;
    let is_zero = !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0');
    (is_zero && !whole.is_empty()).then_some(whole.len())
}

fn blank(bytes: &mut [u8]) {
    for byte in bytes {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}
