//! Contacts between rigid bodies and other things, as games see them.

use super::touch::Touch;
use super::{Bodies, BodyId};
use crate::Thing;
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use tickwright_sim::{Revision, Scratch, Vec2};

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

impl Contact {
    /// What contacts are sorted by.
    fn things(&self) -> (Thing, BodyId) {
        (self.other, self.body)
    }
}

/// The contacts of the last step, which are only listed if a game asks for them.
#[derive(Default)]
pub(super) struct ContactList {
    listed: OnceCell<Vec<Contact>>,
    /// The memory of the last list, for the next.
    spare: Cell<Vec<Contact>>,
    sleeping: RefCell<SleepingContacts>,
    /// The things of each touch that was pressed in the step before, and is gone.
    pub parted: Vec<(Thing, BodyId)>,
}

/// The part of the list that lasts from step to step.
#[derive(Default)]
struct SleepingContacts {
    /// The [`Bodies::resting_revision`] that it was made for.
    revision: Option<Revision>,
    contacts: Vec<Contact>,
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

impl Bodies {
    /// Straight after a step, what touched during it, each pair once and in a fixed order. Bodies
    /// that sleep keep their contacts.
    pub fn contacts(&self) -> &[Contact] {
        self.contact_list.listed.get_or_init(|| self.list_contacts())
    }

    fn list_contacts(&self) -> Vec<Contact> {
        let mut parted: Scratch<_> = self.contact_list.parted.iter().copied().collect();
        parted.sort_unstable();

        // Those between bodies are nearly in order as they are, so they are sorted apart.
        let is_with_body = |touch: &Touch| matches!(touch.other.thing(), Thing::Body(_));
        let (with_bodies, others) =
            self.touches.split_at(self.touches.partition_point(is_with_body));
        let mut awake = Scratch::default();
        add_contacts(others, &parted, &mut awake);
        add_contacts(with_bodies, &parted, &mut awake);

        let mut contacts = self.contact_list.spare.take();
        merge(&awake, &self.sleeping_contacts().contacts, &mut contacts);
        contacts
    }

    fn sleeping_contacts(&self) -> RefMut<'_, SleepingContacts> {
        let mut sleeping = self.contact_list.sleeping.borrow_mut();
        if sleeping.revision != self.resting_revision {
            let touches: Scratch<_> =
                self.sleeping_touches.iter().map(|(_, touch)| *touch).collect();
            sleeping.revision = self.resting_revision;
            sleeping.contacts.clear();
            add_contacts(&touches, &[], &mut sleeping.contacts);
        }
        sleeping
    }
}

/// Adds a contact for each two things that `touches` press together. `parted` is sorted.
fn add_contacts(touches: &[Touch], parted: &[(Thing, BodyId)], contacts: &mut Vec<Contact>) {
    let mut order = Scratch::default();
    for (index, touch) in touches.iter().enumerate() {
        if touch.is_pressed || touch.was_pressed {
            order.push((touch.things(), index));
        }
    }
    order.sort_unstable();

    for same_things in order.chunk_by(|(a, _), (b, _)| a == b) {
        let mut same_things = same_things.iter().map(|&(_, index)| &touches[index]);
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
}

/// Adds two sorted lists to `merged`, in order.
fn merge(awake: &[Contact], mut sleeping: &[Contact], merged: &mut Vec<Contact>) {
    for contact in awake {
        let earlier_count = sleeping.partition_point(|other| other.things() < contact.things());
        let (earlier, later) = sleeping.split_at(earlier_count);
        merged.extend_from_slice(earlier);
        merged.push(*contact);
        sleeping = later;
    }
    merged.extend_from_slice(sleeping);
}

/// Of the touches that are pressed, the first with the greatest speed.
fn hardest<'a>(touches: impl Iterator<Item = &'a Touch>) -> Option<&'a Touch> {
    touches.filter(|touch| touch.is_pressed).min_by(|a, b| b.speed().total_cmp(&a.speed()))
}
