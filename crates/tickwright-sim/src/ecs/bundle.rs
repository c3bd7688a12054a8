use super::Entity;
use crate::{Plain, Scratch, WorldMut};

mod sealed {
    pub trait Sealed {}
}

/// The components of a new entity: a tuple of up to eight.
#[diagnostic::on_unimplemented(
    message = "an entity is spawned from a tuple of up to eight components, not from `{Self}`",
    note = "a tuple of one needs its comma: `step.spawn((component,))`"
)]
pub trait Bundle: Sized + sealed::Sealed {
    #[doc(hidden)]
    fn insert_into(self, world: &WorldMut, entity: Entity);
    #[doc(hidden)]
    fn spawn_all(world: &WorldMut, bundles: impl Iterator<Item = Self>) -> Scratch<Entity>;
}

/// Implements [`Bundle`] for one size of tuple, given each component's type and position.
macro_rules! impl_bundle_for_tuple {
    ($($component:ident $position:tt),+) => {
        impl<$($component: Plain),+> sealed::Sealed for ($($component,)+) {}
        impl<$($component: Plain),+> Bundle for ($($component,)+) {
            #[inline]
            fn insert_into(self, world: &WorldMut, entity: Entity) {
                $(world.insert(entity, self.$position);)+
            }

            fn spawn_all(world: &WorldMut, bundles: impl Iterator<Item = Self>) -> Scratch<Entity> {
                let start_batches =
                    || Some(($(world.column_cell::<$component>().start_batch()?,)+));
                let Some(mut batches) = start_batches() else {
                    return bundles.map(|bundle| world.spawn(bundle)).collect();
                };

                let mut count = 0;
                for bundle in bundles {
                    $(batches.$position.push(bundle.$position);)+
                    count += 1;
                }

                let mut entities = world.entities.borrow_mut();
                let mut spawned = Scratch::default();
                entities.allocate_many(count, &mut spawned);
                $(batches.$position.commit(&spawned, entities.index_limit());)+
                spawned
            }
        }
    };
}

impl_bundle_for_tuple!(A 0);
impl_bundle_for_tuple!(A 0, B 1);
impl_bundle_for_tuple!(A 0, B 1, C 2);
impl_bundle_for_tuple!(A 0, B 1, C 2, D 3);
impl_bundle_for_tuple!(A 0, B 1, C 2, D 3, E 4);
impl_bundle_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
impl_bundle_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
impl_bundle_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
