//! Join codes: twelve characters that can be read out over a call.

use crate::identity::{Secret, hmac_sha256, random_bytes};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Write};
use std::str::FromStr;

/// Crockford's base 32, which has no two characters that look alike.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 12;
const GROUP_LENGTH: usize = 4;
/// The first characters find the host. The rest, but for the check character, are the secret.
const LOCATOR_LENGTH: usize = 6;
/// A code starts with a digit from 2 to 9, so that it is not taken for the name of a machine.
const FIRST_DIGIT: u8 = 2;
/// That digit also tells the relay, so a game can have this many.
pub const MAX_RELAYS: usize = 8;

/// What a friend joins a match by. It is written like `7KQ4-M2XD-9TPB`.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct JoinCode([u8; LENGTH]);

/// Why a code gives no match, or a match gets no code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodeError {
    /// It has too few or too many characters.
    #[error("the code is mistyped: it has {length} characters, and a code has {LENGTH}")]
    WrongLength {
        /// How many it has.
        length: usize,
    },
    /// It has a character that no code has, or does not match its check character.
    #[error("the code is mistyped: a character is wrong, or two have changed places")]
    Mistyped,
    /// Nobody answers to it at its relay.
    #[error("no match has this code at {relay}: it has expired, or its host uses another relay")]
    Expired {
        /// The relay's URL.
        relay: String,
    },
    /// A host answers to its first half, and has another second half.
    #[error("the code is wrong: its first half is that of a match, and its second half is not")]
    Wrong,
    /// The host takes no more guesses for now.
    #[error("too many wrong codes have been tried for this match; wait a minute")]
    TooManyGuesses,
    /// A host is found, and then falls silent.
    #[error("the host of this code has stopped answering")]
    HostUnreachable,
    /// The relay does not answer, or refuses.
    #[error("cannot reach the relay {relay}: {detail}")]
    RelayUnreachable {
        /// Its URL.
        relay: String,
        /// What happened instead.
        detail: String,
    },
    /// A relay is named by something that is not its URL.
    #[error("bad relay {relay:?}: {detail}")]
    BadRelay {
        /// As it was given.
        relay: String,
        /// What is wrong with it.
        detail: String,
    },
    /// The match's relay is neither one of the game's nor the player's choice.
    #[error("the match uses the relay {relay}, which is not yours; name it with --relay")]
    ForeignRelay {
        /// Its URL, made safe to print.
        relay: String,
    },
    /// This machine cannot open a socket or start a thread for it.
    #[error("cannot use join codes: {detail}")]
    System {
        /// The system's description.
        detail: String,
    },
    /// The game was built without them.
    #[error("this build has no join codes; they need the `codes` feature")]
    NotBuilt,
}

impl JoinCode {
    /// A new code for a host at the relay with this index, of `relay_count`.
    pub fn random(relay: usize, relay_count: usize) -> Self {
        assert!(relay < relay_count && relay_count <= MAX_RELAYS);
        let digits: Vec<usize> = (relay..MAX_RELAYS).step_by(relay_count).collect();
        loop {
            let mut values = random_bytes::<LENGTH>().map(|byte| byte % 32);
            values[0] = FIRST_DIGIT + digits[usize::from(values[0]) % digits.len()] as u8;
            let code = Self::with_check(values);
            // A few would pass for the name of a machine, if their first digit were misread.
            if has_inner_digit(&code.to_string().replace('-', "")[1..]) {
                return code;
            }
        }
    }

    /// The code with the same first half and another secret, as somebody who guesses would try.
    pub fn with_another_secret(self) -> Self {
        let mut values = self.0;
        values[LOCATOR_LENGTH] ^= 1;
        Self::with_check(values)
    }

    fn with_check(mut values: [u8; LENGTH]) -> Self {
        values[LENGTH - 1] = 0;
        values[LENGTH - 1] = syndrome(&values);
        Self(values)
    }

    /// Whether `text` is meant as a code, right or mistyped, and not as an address. A mistyped one
    /// must not go to a name server.
    pub fn is_meant(text: &str) -> bool {
        let text = unwrapped(text);
        if text.contains(['.', ':', '/', '#']) {
            return false;
        }
        let groups: Vec<&str> = groups(text).collect();
        let length: usize = groups.iter().map(|group| group.chars().count()).sum();
        let starts_with_digit = text.starts_with(char::is_numeric);
        let is_near = |count: usize, wanted: usize| count.abs_diff(wanted) <= 1;
        let is_grouped_alike = is_near(length, LENGTH)
            && groups.iter().all(|group| is_near(group.chars().count(), GROUP_LENGTH));
        let is_mixed_alike = is_near(length, LENGTH) && groups.len() == 1 && has_inner_digit(text);
        is_grouped_alike || is_mixed_alike || (starts_with_digit && length >= 2 * GROUP_LENGTH)
    }

    /// The index of its relay, of `relay_count`.
    pub fn relay(self, relay_count: usize) -> usize {
        usize::from(self.0[0] - FIRST_DIGIT) % relay_count
    }

    /// The seed of the key that answers to this code at the relay. Anyone can search for it
    /// offline, so it says nothing of the secret.
    pub fn locator_seed(self, game: &str) -> [u8; 32] {
        let message = [b"tickwright code locator ", game.as_bytes()].concat();
        hmac_sha256(&self.0[..LOCATOR_LENGTH], &message)
    }

    /// What both sides prove that they know. It is too short to be sent, even as a hash.
    pub fn secret(self) -> Secret {
        Secret::from_key(hmac_sha256(&self.0, b"tickwright code secret"))
    }
}

/// A machine's name usually has its number at the end, if it has one.
fn has_inner_digit(text: &str) -> bool {
    text.trim_end_matches(char::is_numeric).contains(char::is_numeric)
}

/// Takes off what gets copied with a code: the log's label, quotes, or the end of a sentence.
fn unwrapped(text: &str) -> &str {
    let text = text.trim_matches(|character: char| !character.is_alphanumeric());
    match text.split_once(':') {
        Some((label, code)) if label.eq_ignore_ascii_case("code") => code.trim_start(),
        _ => text,
    }
}

/// Chat programs and word processors turn hyphens into dashes of all kinds.
fn groups(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| {
        character.is_whitespace() || matches!(character, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
    };
    text.split(is_separator).filter(|group| !group.is_empty())
}

/// The values as a polynomial over GF(32), at a generator. It is 0 for a code, and is not after any
/// one character has changed or any two have changed places.
fn syndrome(values: &[u8; LENGTH]) -> u8 {
    const MODULUS: u8 = 0b10_0101;
    let mut sum = 0;
    for value in values {
        sum <<= 1;
        if sum >= 32 {
            sum ^= MODULUS;
        }
        sum ^= value;
    }
    sum
}

fn value_of(character: char) -> Option<u8> {
    let character = match character.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    let index = ALPHABET.iter().position(|&letter| char::from(letter) == character)?;
    Some(index as u8)
}

impl FromStr for JoinCode {
    type Err = CodeError;

    /// Takes any letter case, and any spaces or hyphens between the characters.
    fn from_str(text: &str) -> Result<Self, CodeError> {
        let characters: Vec<char> = groups(unwrapped(text)).flat_map(str::chars).collect();
        if characters.len() != LENGTH {
            return Err(CodeError::WrongLength { length: characters.len() });
        }
        let mut values = [0; LENGTH];
        for (value, character) in values.iter_mut().zip(characters) {
            *value = value_of(character).ok_or(CodeError::Mistyped)?;
        }
        let first_digits = FIRST_DIGIT..FIRST_DIGIT + MAX_RELAYS as u8;
        if !first_digits.contains(&values[0]) || syndrome(&values) != 0 {
            return Err(CodeError::Mistyped);
        }
        Ok(Self(values))
    }
}

impl fmt::Display for JoinCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, &value) in self.0.iter().enumerate() {
            if index > 0 && index % GROUP_LENGTH == 0 {
                formatter.write_char('-')?;
            }
            formatter.write_char(ALPHABET[usize::from(value)].into())?;
        }
        Ok(())
    }
}

/// It is a secret, so it stays out of debug output.
impl fmt::Debug for JoinCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a join code")
    }
}

impl TryFrom<String> for JoinCode {
    type Error = CodeError;

    fn try_from(text: String) -> Result<Self, CodeError> {
        text.parse()
    }
}

impl From<JoinCode> for String {
    fn from(code: JoinCode) -> Self {
        code.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> JoinCode {
        JoinCode::with_check([7, 19, 0, 4, 20, 1, 29, 13, 9, 26, 22, 0])
    }

    #[test]
    fn a_code_is_read_however_it_is_typed() {
        let written = sample().to_string();
        assert_eq!(&written[..13], "7K04-M1XD-9TP");
        for typed in [
            written.to_lowercase(),
            written.replace('-', ""),
            written.replace('-', " "),
            written.replace('-', "\u{2013}"),
            written.replace('0', "o").replace('1', "l"),
            format!(" {written}\r\n"),
            format!("{written}."),
            format!("\u{201c}{written}\u{201d}!"),
            format!("code: {written}"),
        ] {
            assert!(JoinCode::is_meant(&typed), "{typed}");
            assert_eq!(typed.parse(), Ok(sample()), "{typed}");
        }
    }

    #[test]
    fn any_one_wrong_character_and_any_two_that_change_places_are_noticed() {
        let assert_mistyped = |values| {
            let written = JoinCode(values).to_string();
            for typed in [written.replace('-', ""), written] {
                assert!(JoinCode::is_meant(&typed), "{typed}");
                assert_eq!(typed.parse::<JoinCode>(), Err(CodeError::Mistyped), "{typed}");
            }
        };
        for index in 0..LENGTH {
            for difference in 1..32 {
                let mut values = sample().0;
                values[index] ^= difference;
                assert_mistyped(values);
            }
            for other in 0..index {
                let mut values = sample().0;
                values.swap(index, other);
                if values != sample().0 {
                    assert_mistyped(values);
                }
            }
        }
    }

    #[test]
    fn a_missing_character_is_counted() {
        let written = &sample().to_string()[1..];
        for typed in [written, &written.replace('-', "")] {
            assert!(JoinCode::is_meant(typed));
            assert_eq!(typed.parse::<JoinCode>(), Err(CodeError::WrongLength { length: 11 }));
        }
    }

    #[test]
    fn addresses_and_the_names_of_machines_are_not_codes() {
        for text in [
            "localhost",
            "gamingserver",
            "raspberrypi4",
            "living-room-pc",
            "192.0.2.100",
            "::1",
            "3ds",
            "code:7777",
            "",
        ] {
            assert!(!JoinCode::is_meant(text), "{text}");
        }
    }

    #[test]
    fn no_code_passes_for_a_name_when_its_first_digit_is_misread() {
        for _ in 0..1000 {
            let rest = &JoinCode::random(0, 1).to_string().replace('-', "")[1..];
            assert!(JoinCode::is_meant(&format!("Z{rest}")), "{rest}");
        }
    }

    #[test]
    fn a_code_tells_its_relay() {
        for relay_count in 1..=MAX_RELAYS {
            for relay in 0..relay_count {
                let code = JoinCode::random(relay, relay_count);
                assert_eq!(code.to_string().parse::<JoinCode>().unwrap().relay(relay_count), relay);
            }
        }
    }

    #[test]
    fn the_locator_follows_from_the_first_half_and_the_game_alone() {
        let guess = sample().with_another_secret();
        assert_eq!(guess.locator_seed("arena"), sample().locator_seed("arena"));
        assert_ne!(sample().locator_seed("redoubt"), sample().locator_seed("arena"));
        assert!(!guess.secret().matches(&sample().secret()));
    }
}
