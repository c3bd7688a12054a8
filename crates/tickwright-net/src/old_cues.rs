//! Knowing a cue again when its tick is simulated anew.

use tickwright_sim::{Cue, Entity, Name, Scratch};

/// What tells the cues of one tick apart.
type Key = (Name, Option<Entity>);

struct OldCue {
    key: Key,
    id: u64,
    is_taken: bool,
}

/// The cues that a tick had before it was rewound. A collapse gives thousands.
pub struct OldCues {
    /// By their keys, and then by their ids. Of those with one key, the first are taken first.
    sorted: Scratch<OldCue>,
}

impl OldCues {
    /// Takes each with its id.
    pub fn new(cues: impl Iterator<Item = (Cue, u64)>) -> Self {
        let mut sorted: Scratch<_> =
            cues.map(|(cue, id)| OldCue { key: key_of(&cue), id, is_taken: false }).collect();
        sorted.sort_unstable_by_key(|old| (old.key, old.id));
        Self { sorted }
    }

    /// The id that `cue` had, if it is one of these. No id is given twice.
    pub fn take_id_of(&mut self, cue: &Cue) -> Option<u64> {
        let key = key_of(cue);
        let index =
            self.sorted.partition_point(|old| old.key < key || old.key == key && old.is_taken);
        let old = self.sorted.get_mut(index).filter(|old| old.key == key)?;
        old.is_taken = true;
        Some(old.id)
    }
}

fn key_of(cue: &Cue) -> Key {
    (cue.name, cue.source)
}
