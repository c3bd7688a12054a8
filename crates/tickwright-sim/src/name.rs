const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// The name of a sprite, sound or cue, reduced to a number that is cheap to copy and compare.
///
/// ```
/// # use tickwright_sim::*;
/// const SHIP: Name = Name::new("ship");
/// assert_eq!(SHIP, Name::from("Ship"));
/// assert_eq!(SHIP.then("-wreck"), Name::new("ship-wreck"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(#[doc(hidden)] pub u64);

impl Name {
    /// The name spelt `text`. Letter case does not count, as it does not in asset paths, but
    /// letters beyond ASCII have to be in lower case. For a name that someone has typed, use
    /// [`From`].
    pub const fn new(text: &str) -> Self {
        Self(FNV_OFFSET_BASIS).then(text)
    }

    /// This name with `suffix` appended: `Name::new("a").then("b")` is `Name::new("ab")`.
    pub const fn then(self, suffix: &str) -> Self {
        // FNV-1a, which can be continued.
        let mut hash = self.0;
        let bytes = suffix.as_bytes();
        let mut index = 0;
        while index < bytes.len() {
            hash ^= bytes[index].to_ascii_lowercase() as u64;
            hash = hash.wrapping_mul(FNV_PRIME);
            index += 1;
        }
        Self(hash)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        if text.is_ascii() { Self::new(text) } else { Self::new(&text.to_lowercase()) }
    }
}

impl From<&String> for Name {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

#[test]
fn the_case_of_an_accented_letter_does_not_count() {
    assert_eq!(Name::from("Écran"), Name::new("écran"));
}
