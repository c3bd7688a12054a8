//! Contacts between rigid bodies and other things, as games see them.

use super::touch::Touch;
use super::{Bodies, BodyId};
use crate::Thing;
use std::cell::{Cell, OnceCell};
use tickwright_sim::{Scratch, Vec2};

/// A body that pressed on something during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body; of two, the one that was added first.
    pub body: BodyId,
    /// What it met.
    pub other: Thing,
    /// Where they touched, in the world.
    pub point: Vec2,
    /// The direction from the other thing into the body.
    pub normal: Vec2,
    /// How fast they were closing when the tick began.
    pub speed: f32,
    /// Whether they were apart in the step before.
    pub began: bool,
}

/// The contacts of the last step, which are only listed if a game asks for them.
#[derive(Default)]
pub(super) struct ContactList {
    listed: OnceCell<Vec<Contact>>,
    /// The memory of the last list, for the next.
    spare: Cell<Vec<Contact>>,
    /// The things of each touch that was pressed in the step before, and is gone.
    pub parted: Vec<(Thing, BodyId)>,
}

impl ContactList {
    pub fn forget(&mut self) {
        if let Some(mut list) = self.listed.take() {
            list.clear();
            self.spare.set(list);
        }
        self.parted.clear();
    }

    pub fn has_news(&self) -> bool {
        !self.parted.is_empty()
    }
}

/// Where a touch comes in the list: by its things, and then by its shapes.
type Rank = ((Thing, BodyId), u128);

impl Bodies {
    /// Straight after a step, what touched during it, each pair once and in a fixed order. Bodies
    /// that sleep keep their contacts.
    pub fn contacts(&self) -> &[Contact] {
        self.contact_list.listed.get_or_init(|| self.list_contacts())
    }

    fn list_contacts(&self) -> Vec<Contact> {
        let sleeping = self.sleeping_touches.iter().map(|(_, touch)| touch);
        let mut touches: Scratch<(Rank, Touch)> = (sleeping.chain(&self.touches))
            .filter(|touch| touch.is_pressed || touch.was_pressed)
            .map(|touch| ((touch.things(), touch.key()), *touch))
            .collect();
        touches.sort_unstable_by_key(|&(rank, _)| rank);
        let mut parted: Scratch<_> = self.contact_list.parted.iter().copied().collect();
        parted.sort_unstable();

        let mut contacts = self.contact_list.spare.take();
        for same_things in touches.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let mut same_things = same_things.iter().map(|(_, touch)| touch);
            let Some(hardest) = hardest(same_things.clone()) else { continue };
            let was_pressed = same_things.any(|touch| touch.was_pressed)
                || parted.binary_search(&hardest.things()).is_ok();

            let (other, body) = hardest.things();
            contacts.push(Contact {
                body,
                other,
                point: hardest.point,
                normal: hardest.leverage.normal(),
                speed: hardest.speed(),
                began: !was_pressed,
            });
        }
        contacts
    }
}

/// Of the touches that are pressed, the first with the greatest speed.
fn hardest<'a>(touches: impl Iterator<Item = &'a Touch>) -> Option<&'a Touch> {
    touches.filter(|touch| touch.is_pressed).min_by(|a, b| b.speed().total_cmp(&a.speed()))
}
