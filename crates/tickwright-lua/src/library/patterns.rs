//! Lua's patterns, by backtracking that pays for every try.

use std::ops::Range;

const DEPTH_LIMIT: u32 = 200;
const CAPTURE_LIMIT: usize = 32;

#[derive(Clone)]
pub enum Capture {
    /// Its `)` has yet to come.
    Begun(usize),
    Text(Range<usize>),
    Position(usize),
}

pub enum Stop {
    Malformed(&'static str),
    OutOfSteps,
}

pub struct Matcher<'a> {
    pub text: &'a [u8],
    pub steps: i64,
    pub captures: Vec<Capture>,
    pub depth: u32,
}

/// Where a match ends.
type Found = Result<Option<usize>, Stop>;

fn is_of_class(byte: u8, class: u8) -> bool {
    let is = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    is != class.is_ascii_uppercase()
}

/// Splits off what stands for one byte: a letter, `.`, a `%` class or a `[set]`.
fn split_item(pattern: &[u8]) -> Result<(&[u8], &[u8]), Stop> {
    let length = match pattern {
        [b'%'] => return Err(Stop::Malformed("ends with '%'")),
        [b'%', ..] => 2,
        [b'[', rest @ ..] => {
            // A `]` that comes first is a member.
            let first = 1 + usize::from(rest.starts_with(b"^"));
            let mut at = first;
            loop {
                match pattern.get(at).ok_or(Stop::Malformed("missing ']'"))? {
                    b']' if at > first => break at + 1,
                    b'%' => at += 2,
                    _ => at += 1,
                }
            }
        }
        _ => 1,
    };
    Ok(pattern.split_at(length))
}

fn fits(item: &[u8], byte: u8) -> bool {
    match item {
        [b'.'] => true,
        [b'%', class] => is_of_class(byte, *class),
        [b'[', b'^', set @ .., b']'] if !set.is_empty() => !is_in_set(set, byte),
        [b'[', set @ .., b']'] => is_in_set(set, byte),
        _ => item == [byte],
    }
}

fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let (is, length) = match *set {
            [] => return false,
            [b'%', class, ..] => (is_of_class(byte, class), 2),
            [low, b'-', high, ..] => ((low..=high).contains(&byte), 3),
            [member, ..] => (member == byte, 1),
        };
        if is {
            return true;
        }
        set = &set[length..];
    }
}

impl Matcher<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps -= steps as i64;
        if self.steps < 0 { Err(Stop::OutOfSteps) } else { Ok(()) }
    }

    fn fits_at(&mut self, item: &[u8], at: usize) -> Result<bool, Stop> {
        self.spend(1 + item.len() / 4)?;
        Ok(self.text.get(at).is_some_and(|&byte| fits(item, byte)))
    }

    /// Matches `pattern` at exactly `at`.
    pub fn run(&mut self, at: usize, pattern: &[u8]) -> Found {
        if self.depth == DEPTH_LIMIT {
            return Err(Stop::Malformed("too complex"));
        }
        self.depth += 1;
        let found = self.sequence(at, pattern);
        self.depth -= 1;
        found
    }

    fn sequence(&mut self, mut at: usize, mut pattern: &[u8]) -> Found {
        loop {
            self.spend(1)?;
            let (next, rest) = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', b')', rest @ ..] => return self.open(Capture::Position(at), at, rest),
                [b'(', rest @ ..] => return self.open(Capture::Begun(at), at, rest),
                [b')', rest @ ..] => return self.close(at, rest),
                [b'%', b'b', open, close, rest @ ..] => (self.balanced(at, *open, *close)?, rest),
                [b'%', b'b', ..] => return Err(Stop::Malformed("missing arguments to '%b'")),
                [b'%', b'f', rest @ ..] if rest.starts_with(b"[") => {
                    let (set, rest) = split_item(rest)?;
                    self.spend(set.len())?;
                    let [before, after] =
                        [at.wrapping_sub(1), at].map(|at| self.text.get(at).copied().unwrap_or(0));
                    ((!fits(set, before) && fits(set, after)).then_some(at), rest)
                }
                [b'%', digit @ b'1'..=b'9', rest @ ..] => {
                    let Some(Capture::Text(earlier)) =
                        self.captures.get(usize::from(digit - b'1')).cloned()
                    else {
                        return Err(Stop::Malformed("invalid capture index"));
                    };
                    self.spend(earlier.len() / 16)?;
                    (
                        self.text[at..]
                            .starts_with(&self.text[earlier.clone()])
                            .then_some(at + earlier.len()),
                        rest,
                    )
                }
                _ => match split_item(pattern)? {
                    (item, [b'*', rest @ ..]) => {
                        return self.longest(at, item, 0..usize::MAX, rest);
                    }
                    (item, [b'+', rest @ ..]) => {
                        return self.longest(at, item, 1..usize::MAX, rest);
                    }
                    (item, [b'?', rest @ ..]) => return self.longest(at, item, 0..1, rest),
                    (item, [b'-', rest @ ..]) => return self.shortest(at, item, rest),
                    (item, rest) => (self.fits_at(item, at)?.then_some(at + 1), rest),
                },
            };
            let Some(next) = next else { return Ok(None) };
            at = next;
            pattern = rest;
        }
    }

    /// `item` from `counts.start` to `counts.end` times, and then `rest`.
    fn longest(&mut self, at: usize, item: &[u8], counts: Range<usize>, rest: &[u8]) -> Found {
        let mut most = 0;
        while most < counts.end && self.fits_at(item, at + most)? {
            most += 1;
        }
        (counts.start..=most)
            .rev()
            .find_map(|count| self.run(at + count, rest).transpose())
            .transpose()
    }

    fn shortest(&mut self, mut at: usize, item: &[u8], rest: &[u8]) -> Found {
        loop {
            match self.run(at, rest)? {
                None if self.fits_at(item, at)? => at += 1,
                found => return Ok(found),
            }
        }
    }

    fn open(&mut self, capture: Capture, at: usize, rest: &[u8]) -> Found {
        if self.captures.len() == CAPTURE_LIMIT {
            return Err(Stop::Malformed("too many captures"));
        }
        self.captures.push(capture);
        let found = self.run(at, rest)?;
        self.captures.pop_if(|_| found.is_none());
        Ok(found)
    }

    fn close(&mut self, at: usize, rest: &[u8]) -> Found {
        let begun = |(place, capture): (usize, &Capture)| {
            if let Capture::Begun(start) = capture { Some((place, *start)) } else { None }
        };
        let (place, start) = self
            .captures
            .iter()
            .enumerate()
            .rev()
            .find_map(begun)
            .ok_or(Stop::Malformed("missing '('"))?;
        self.captures[place] = Capture::Text(start..at);
        let found = self.run(at, rest)?;
        if found.is_none() {
            self.captures[place] = Capture::Begun(start);
        }
        Ok(found)
    }

    fn balanced(&mut self, start: usize, open: u8, close: u8) -> Found {
        let text = self.text;
        let mut depth = 1;
        for (at, &byte) in
            text.iter().enumerate().skip(start + 1).take_while(|_| text[start] == open)
        {
            self.spend(1)?;
            depth += if byte == close { -1 } else { i32::from(byte == open) };
            if depth == 0 {
                return Ok(Some(at + 1));
            }
        }
        Ok(None)
    }
}
