//! Lua's patterns, by backtracking that pays for every try.
//!
//! An *item* is a piece of a pattern that stands for one byte: a literal, `.`, a `%` class or a
//! `[set]`. A method that matches gives the offset at which its match ends, or `None`.

use std::ops::{Range, RangeInclusive};

const DEPTH_LIMIT: u32 = 200;
const CAPTURE_LIMIT: usize = 32;
/// Going through this many bytes of a pattern counts as a step.
const PATTERN_BYTES_PER_STEP: usize = 4;
/// Comparing this many bytes with an earlier capture counts as a step.
const COMPARED_BYTES_PER_STEP: usize = 16;
/// C's `isspace` accepts it, and Rust's `is_ascii_whitespace` does not.
const VERTICAL_TAB: u8 = 0x0b;

#[derive(Clone)]
pub enum Capture {
    /// It starts at this offset, and its `)` has yet to come.
    Open(usize),
    Text(Range<usize>),
    /// A `()` at this offset.
    Position(usize),
}

pub struct Match {
    pub range: Range<usize>,
    pub captures: Vec<Capture>,
}

pub enum MatchError {
    /// The pattern is wrong, for this reason.
    Malformed(&'static str),
    OutOfSteps,
}

pub struct Matcher<'a> {
    text: &'a [u8],
    pub steps_left: i64,
    captures: Vec<Capture>,
    depth: u32,
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a [u8], steps_left: i64) -> Self {
        Self { text, steps_left, captures: Vec::new(), depth: 0 }
    }

    /// The first match that starts at the offset `from` or later.
    pub fn find(&mut self, pattern: &[u8], from: usize) -> Result<Option<Match>, MatchError> {
        self.steps_left -= (pattern.len() / PATTERN_BYTES_PER_STEP) as i64;
        let is_anchored = pattern.starts_with(b"^");
        let pattern = if is_anchored { &pattern[1..] } else { pattern };

        for start in from..=self.text.len() {
            if let Some(end) = self.match_at(start, pattern)? {
                let captures = std::mem::take(&mut self.captures);
                return Ok(Some(Match { range: start..end, captures }));
            }
            if is_anchored {
                break;
            }
        }
        Ok(None)
    }

    fn spend(&mut self, steps: usize) -> Result<(), MatchError> {
        self.steps_left -= steps as i64;
        if self.steps_left < 0 { Err(MatchError::OutOfSteps) } else { Ok(()) }
    }

    /// Matches `pattern` at exactly `offset`. All recursion goes through here.
    fn match_at(&mut self, offset: usize, pattern: &[u8]) -> Result<Option<usize>, MatchError> {
        if self.depth == DEPTH_LIMIT {
            return Err(MatchError::Malformed("too complex"));
        }
        self.depth += 1;
        let end = self.match_sequence(offset, pattern);
        self.depth -= 1;
        end
    }

    /// Goes through `pattern` in a loop, until it comes to something that may need to backtrack.
    fn match_sequence(
        &mut self,
        mut offset: usize,
        mut pattern: &[u8],
    ) -> Result<Option<usize>, MatchError> {
        loop {
            self.spend(1)?;
            let end = match pattern {
                [] => return Ok(Some(offset)),
                [b'$'] => return Ok((offset == self.text.len()).then_some(offset)),
                [b'(', b')', rest @ ..] => {
                    return self.start_capture(Capture::Position(offset), offset, rest);
                }
                [b'(', rest @ ..] => {
                    return self.start_capture(Capture::Open(offset), offset, rest);
                }
                [b')', rest @ ..] => return self.end_capture(offset, rest),
                [b'%', b'b', open, close, rest @ ..] => {
                    pattern = rest;
                    self.match_balanced(offset, *open, *close)?
                }
                [b'%', b'b', ..] => return Err(MatchError::Malformed("missing arguments to '%b'")),
                [b'%', b'f', rest @ ..] if rest.starts_with(b"[") => {
                    let (set, rest) = split_item(rest)?;
                    pattern = rest;
                    self.match_frontier(offset, set)?
                }
                [b'%', digit @ b'1'..=b'9', rest @ ..] => {
                    pattern = rest;
                    self.match_back_reference(offset, usize::from(digit - b'1'))?
                }
                _ => {
                    let (item, rest) = split_item(pattern)?;
                    match rest {
                        [b'*', rest @ ..] => {
                            return self.greedy(offset, item, 0..=usize::MAX, rest);
                        }
                        [b'+', rest @ ..] => {
                            return self.greedy(offset, item, 1..=usize::MAX, rest);
                        }
                        [b'?', rest @ ..] => return self.greedy(offset, item, 0..=1, rest),
                        [b'-', rest @ ..] => return self.lazy(offset, item, rest),
                        _ => {
                            pattern = rest;
                            self.item_matches_at(offset, item)?.then_some(offset + 1)
                        }
                    }
                }
            };
            let Some(end) = end else { return Ok(None) };
            offset = end;
        }
    }

    fn item_matches_at(&mut self, offset: usize, item: &[u8]) -> Result<bool, MatchError> {
        self.spend(1 + item.len() / PATTERN_BYTES_PER_STEP)?;
        Ok(self.text.get(offset).is_some_and(|&byte| item_matches(item, byte)))
    }

    /// Matches `item` as often as it can within `counts`, and then `rest`.
    fn greedy(
        &mut self,
        offset: usize,
        item: &[u8],
        counts: RangeInclusive<usize>,
        rest: &[u8],
    ) -> Result<Option<usize>, MatchError> {
        let mut longest = 0;
        while longest < *counts.end() && self.item_matches_at(offset + longest, item)? {
            longest += 1;
        }
        for count in (*counts.start()..=longest).rev() {
            if let Some(end) = self.match_at(offset + count, rest)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    /// Matches `item` as seldom as it can, and then `rest`.
    fn lazy(
        &mut self,
        mut offset: usize,
        item: &[u8],
        rest: &[u8],
    ) -> Result<Option<usize>, MatchError> {
        loop {
            if let Some(end) = self.match_at(offset, rest)? {
                return Ok(Some(end));
            }
            if !self.item_matches_at(offset, item)? {
                return Ok(None);
            }
            offset += 1;
        }
    }

    /// Adds a capture, and takes it back if `rest` then fails.
    fn start_capture(
        &mut self,
        capture: Capture,
        offset: usize,
        rest: &[u8],
    ) -> Result<Option<usize>, MatchError> {
        if self.captures.len() == CAPTURE_LIMIT {
            return Err(MatchError::Malformed("too many captures"));
        }
        self.captures.push(capture);
        let end = self.match_at(offset, rest)?;
        if end.is_none() {
            self.captures.pop();
        }
        Ok(end)
    }

    /// Closes the last capture that is open, and opens it again if `rest` then fails.
    fn end_capture(&mut self, offset: usize, rest: &[u8]) -> Result<Option<usize>, MatchError> {
        for index in (0..self.captures.len()).rev() {
            let Capture::Open(start) = self.captures[index] else { continue };
            self.captures[index] = Capture::Text(start..offset);
            let end = self.match_at(offset, rest)?;
            if end.is_none() {
                self.captures[index] = Capture::Open(start);
            }
            return Ok(end);
        }
        Err(MatchError::Malformed("missing '('"))
    }

    /// `%b`: from `open` to the `close` that balances it.
    fn match_balanced(
        &mut self,
        start: usize,
        open: u8,
        close: u8,
    ) -> Result<Option<usize>, MatchError> {
        if self.text.get(start) != Some(&open) {
            return Ok(None);
        }

        let mut depth = 1;
        for offset in start + 1..self.text.len() {
            self.spend(1)?;
            if self.text[offset] == close {
                depth -= 1;
            } else if self.text[offset] == open {
                depth += 1;
            }
            if depth == 0 {
                return Ok(Some(offset + 1));
            }
        }
        Ok(None)
    }

    /// `%f`: the point between a byte that is not in `set` and one that is. Beyond either end of
    /// the text is a NUL.
    fn match_frontier(&mut self, offset: usize, set: &[u8]) -> Result<Option<usize>, MatchError> {
        self.spend(set.len())?;
        let before = if offset == 0 { 0 } else { self.text[offset - 1] };
        let after = self.text.get(offset).copied().unwrap_or(0);
        let is_frontier = !item_matches(set, before) && item_matches(set, after);
        Ok(is_frontier.then_some(offset))
    }

    /// `%1` to `%9`: the same text as an earlier capture.
    fn match_back_reference(
        &mut self,
        offset: usize,
        capture: usize,
    ) -> Result<Option<usize>, MatchError> {
        let Some(Capture::Text(range)) = self.captures.get(capture) else {
            return Err(MatchError::Malformed("invalid capture index"));
        };
        let captured = &self.text[range.clone()];
        self.spend(captured.len() / COMPARED_BYTES_PER_STEP)?;
        Ok(self.text[offset..].starts_with(captured).then_some(offset + captured.len()))
    }
}

/// The item that `pattern` starts with, and the rest of it.
fn split_item(pattern: &[u8]) -> Result<(&[u8], &[u8]), MatchError> {
    let length = match pattern {
        [b'%'] => return Err(MatchError::Malformed("ends with '%'")),
        [b'%', ..] => 2,
        [b'[', ..] => set_length(pattern)?,
        _ => 1,
    };
    Ok(pattern.split_at(length))
}

/// The length of the `[set]` that `pattern` starts with.
fn set_length(pattern: &[u8]) -> Result<usize, MatchError> {
    let first_member = if pattern.starts_with(b"[^") { 2 } else { 1 };
    let mut index = first_member;
    loop {
        match pattern.get(index) {
            None => return Err(MatchError::Malformed("missing ']'")),
            // A `]` that comes first is a member.
            Some(b']') if index > first_member => return Ok(index + 1),
            Some(b'%') => index += 2,
            Some(_) => index += 1,
        }
    }
}

fn item_matches(item: &[u8], byte: u8) -> bool {
    match item {
        [b'.'] => true,
        [b'%', class] => is_in_class(*class, byte),
        [b'[', b'^', set @ .., b']'] if !set.is_empty() => !is_in_set(set, byte),
        [b'[', set @ .., b']'] => is_in_set(set, byte),
        _ => item == [byte],
    }
}

/// `class` is what follows a `%`. A capital letter stands for the complement of its class.
fn is_in_class(class: u8, byte: u8) -> bool {
    let is_member = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == VERTICAL_TAB,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    if class.is_ascii_uppercase() { !is_member } else { is_member }
}

/// `set` is what lies between the brackets.
fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let is_member = match set {
            [] => return false,
            [b'%', class, rest @ ..] => {
                set = rest;
                is_in_class(*class, byte)
            }
            [low, b'-', high, rest @ ..] => {
                set = rest;
                (*low..=*high).contains(&byte)
            }
            [member, rest @ ..] => {
                set = rest;
                *member == byte
            }
        };
        if is_member {
            return true;
        }
    }
}
