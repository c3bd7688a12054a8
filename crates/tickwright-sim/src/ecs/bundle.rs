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

macro_rules! bundle {
    ($($part:ident $at:tt)+) => {
        impl<$($part: Plain),+> sealed::Sealed for ($($part,)+) {}
        impl<$($part: Plain),+> Bundle for ($($part,)+) {
            #[inline]
            fn insert_into(self, world: &WorldMut, entity: Entity) {
                $(world.insert(entity, self.$at);)+
            }

            #[expect(non_snake_case)]
            fn spawn_all(world: &WorldMut, bundles: impl Iterator<Item = Self>) -> Scratch<Entity> {
                let open = || Some(($(world.column_cell::<$part>().open()?,)+));
                let Some(($(mut $part,)+)) = open() else {
                    return bundles.map(|bundle| world.spawn(bundle)).collect();
                };
                let mut count = 0;
                for bundle in bundles {
                    $($part.push(bundle.$at);)+
                    count += 1;
                }
                let mut entities = world.entities.borrow_mut();
                let mut spawned = Scratch::default();
                entities.allocate_many(count, &mut spawned);
                $($part.hand_out(&spawned, entities.len());)+
                spawned
            }
        }
    };
}
bundle!(A 0);
bundle!(A 0 B 1);
bundle!(A 0 B 1 C 2);
bundle!(A 0 B 1 C 2 D 3);
bundle!(A 0 B 1 C 2 D 3 E 4);
bundle!(A 0 B 1 C 2 D 3 E 4 F 5);
bundle!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
bundle!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
