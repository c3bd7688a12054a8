//! Keys that one object has twice, of which a parser would keep the last.

use super::{DEPTH_LIMIT, string_length};
use crate::text::one_line;
use std::collections::BTreeMap;
use std::fmt;

/// A key that an object has more than once.
#[derive(Debug, PartialEq, Eq)]
pub struct RepeatedKey {
    /// The keys that lead to it, outermost first, and then the key itself.
    pub keys: Vec<String>,
    /// Where it is first, and where again.
    pub lines: [usize; 2],
}

impl fmt::Display for RepeatedKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` is given twice, ", one_line(&self.keys.join(".")))?;
        match self.lines {
            [first, again] if first == again => write!(f, "on line {first}"),
            [first, again] => write!(f, "on lines {first} and {again}"),
        }
    }
}

/// An object whose end has not come yet.
#[derive(Default)]
struct Object {
    /// Each key's first line.
    lines: BTreeMap<String, usize>,
    last_key: String,
}

struct Repeats<'a> {
    rest: &'a [u8],
    line: usize,
    open: Vec<Object>,
}

/// Those of standard JSON, in order.
pub fn find(text: &str) -> impl Iterator<Item = RepeatedKey> {
    Repeats { rest: text.as_bytes(), line: 1, open: Vec::new() }
}

impl Iterator for Repeats<'_> {
    type Item = RepeatedKey;

    fn next(&mut self) -> Option<RepeatedKey> {
        // What is deeper is refused anyway.
        while self.open.len() <= DEPTH_LIMIT {
            let length = if *self.rest.first()? == b'"' { string_length(self.rest) } else { 1 };
            let token = self.rest.split_off(..length)?;
            match token[0] {
                b'\n' => self.line += 1,
                b'{' => self.open.push(Object::default()),
                b'}' => drop(self.open.pop()),
                b'"' if self.rest.trim_ascii_start().starts_with(b":") => {
                    let key: String = serde_json::from_slice(token).ok()?;
                    let object = self.open.last_mut()?;
                    object.last_key.clone_from(&key);
                    if let Some(&first) = object.lines.get(&key) {
                        let keys = self.open.iter().map(|it| it.last_key.clone()).collect();
                        return Some(RepeatedKey { keys, lines: [first, self.line] });
                    }
                    object.lines.insert(key, self.line);
                }
                _ => {}
            }
        }
        None
    }
}
