//! Taking attributes such as `@native` out of source.
//!
//! None changes what a function does. But `@native` turns Luau's optimiser on for the whole file,
//! whatever the options say, and that folds `^` with the system's maths.

/// What an open `{` belongs to.
enum Brace {
    Table,
    Interpolation,
}

/// `source` with spaces in place of its attributes, or `None` if it has none. Lines stay as they
/// are. Only valid Luau is sure to keep its meaning.
pub fn blank(source: &str) -> Option<String> {
    if !source.contains('@') {
        return None;
    }
    let bytes = source.as_bytes();
    let mut blanked = bytes.to_vec();
    let mut braces = Vec::new();
    // Square brackets that are open, counting from the `@[` of a list of attributes.
    let mut brackets = 0_usize;
    let mut at = 0;
    while at < bytes.len() {
        let rest = &bytes[at..];
        let is_attribute = brackets > 0 || rest[0] == b'@';
        let length = match rest {
            [b'-', b'-', comment @ ..] => {
                2 + long_string(comment).unwrap_or_else(|| run(comment, |byte| byte != b'\n'))
            }
            [quote @ (b'"' | b'\''), text @ ..] => 1 + through(text, &[*quote]),
            [b'`', ..] => interpolated(rest, &mut braces),
            [b'{', ..] => {
                braces.push(Brace::Table);
                1
            }
            [b'}', ..] => match braces.pop() {
                Some(Brace::Interpolation) => interpolated(rest, &mut braces),
                _ => 1,
            },
            [b'@', b'[', ..] => {
                brackets += 1;
                2
            }
            [b'@', name @ ..] => 1 + run(name, |byte| byte.is_ascii_alphanumeric() || byte == b'_'),
            [b'[', ..] => long_string(rest).unwrap_or_else(|| {
                brackets += usize::from(brackets > 0);
                1
            }),
            [b']', ..] => {
                brackets = brackets.saturating_sub(1);
                1
            }
            _ => 1,
        };
        if is_attribute {
            for byte in &mut blanked[at..at + length] {
                if *byte != b'\n' {
                    *byte = b' ';
                }
            }
        }
        at += length;
    }
    (blanked != bytes).then(|| String::from_utf8_lossy(&blanked).into_owned())
}

/// How many bytes at the start of `text` are `wanted`.
fn run(text: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| wanted(byte)).count()
}

/// The length of the `[==[ … ]==]` that `text` starts with, if it starts with one.
fn long_string(text: &[u8]) -> Option<usize> {
    let level = run(text.strip_prefix(b"[")?, |byte| byte == b'=');
    if text.get(1 + level) != Some(&b'[') {
        return None;
    }
    for at in level + 2..text.len() {
        if text[at] == b']'
            && run(&text[at + 1..], |byte| byte == b'=') == level
            && text.get(at + 1 + level) == Some(&b']')
        {
            return Some(at + level + 2);
        }
    }
    Some(text.len())
}

/// The length of a string's `text`, up to and with the first of `ends` that is not escaped.
fn through(text: &[u8], ends: &[u8]) -> usize {
    let mut at = 0;
    while at < text.len() && !ends.contains(&text[at]) {
        at += match &text[at..] {
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    text.len().min(at + 1)
}

/// The length of the piece of an interpolated string that the first byte of `text` opens.
fn interpolated(text: &[u8], braces: &mut Vec<Brace>) -> usize {
    let length = 1 + through(&text[1..], b"`{");
    if text[length - 1] == b'{' {
        braces.push(Brace::Interpolation);
    }
    length
}
