//! Taking attributes such as `@native` out of source.
//!
//! None changes what a function does. But `@native` turns Luau's optimiser on for the whole file,
//! whatever the options say, and that folds `^` with the system's maths.

/// What an open `{` belongs to.
enum Brace {
    Table,
    Interpolation,
}

/// Splits source into just enough tokens to tell an attribute from an `@` in a string or a comment.
#[derive(Default)]
struct Lexer {
    open_braces: Vec<Brace>,
    /// Square brackets that are open, counting from the `@[` of a list of attributes.
    open_brackets: usize,
}

/// `source` with spaces in place of its attributes, or `None` if it has none. Lines stay as they
/// are. Only valid Luau is sure to keep its meaning.
pub fn strip(source: &str) -> Option<String> {
    if !source.contains('@') {
        return None;
    }

    let bytes = source.as_bytes();
    let mut stripped = bytes.to_vec();
    let mut lexer = Lexer::default();
    let mut start = 0;
    while start < bytes.len() {
        let is_attribute = lexer.open_brackets > 0 || bytes[start] == b'@';
        let end = start + lexer.read_token(&bytes[start..]);
        if is_attribute {
            for byte in &mut stripped[start..end] {
                if *byte != b'\n' {
                    *byte = b' ';
                }
            }
        }
        start = end;
    }

    if stripped == bytes {
        return None;
    }
    Some(String::from_utf8_lossy(&stripped).into_owned())
}

impl Lexer {
    /// Reads the token that `text` starts with, and returns its length.
    fn read_token(&mut self, text: &[u8]) -> usize {
        match text {
            [b'-', b'-', comment @ ..] => match long_string_length(comment) {
                Some(length) => 2 + length,
                None => 2 + count_while(comment, |byte| byte != b'\n'),
            },
            [quote @ (b'"' | b'\''), string @ ..] => 1 + length_through(string, &[*quote]),
            [b'`', ..] => self.read_interpolated_piece(text),
            [b'{', ..] => {
                self.open_braces.push(Brace::Table);
                1
            }
            [b'}', ..] => match self.open_braces.pop() {
                Some(Brace::Interpolation) => self.read_interpolated_piece(text),
                Some(Brace::Table) | None => 1,
            },
            [b'@', b'[', ..] => {
                self.open_brackets += 1;
                2
            }
            [b'@', name @ ..] => {
                1 + count_while(name, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
            }
            [b'[', ..] => {
                if let Some(length) = long_string_length(text) {
                    return length;
                }
                if self.open_brackets > 0 {
                    self.open_brackets += 1;
                }
                1
            }
            [b']', ..] => {
                self.open_brackets = self.open_brackets.saturating_sub(1);
                1
            }
            _ => 1,
        }
    }

    /// Reads the piece of an interpolated string that the first byte of `text` opens, and returns
    /// its length.
    fn read_interpolated_piece(&mut self, text: &[u8]) -> usize {
        let length = 1 + length_through(&text[1..], b"`{");
        if text[length - 1] == b'{' {
            self.open_braces.push(Brace::Interpolation);
        }
        length
    }
}

/// How many bytes at the start of `text` pass `test`.
fn count_while(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

/// The length of the `[==[ … ]==]` that `text` starts with, if it starts with one.
fn long_string_length(text: &[u8]) -> Option<usize> {
    let level = count_while(text.strip_prefix(b"[")?, |byte| byte == b'=');
    if text.get(1 + level) != Some(&b'[') {
        return None;
    }

    for index in level + 2..text.len() {
        if text[index] == b']'
            && count_while(&text[index + 1..], |byte| byte == b'=') == level
            && text.get(index + 1 + level) == Some(&b']')
        {
            return Some(index + level + 2);
        }
    }
    Some(text.len())
}

/// The length of a string's `text`, up to and including the first of `terminators` that is not
/// escaped.
fn length_through(text: &[u8], terminators: &[u8]) -> usize {
    let mut index = 0;
    while index < text.len() && !terminators.contains(&text[index]) {
        index += match &text[index..] {
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    text.len().min(index + 1)
}
