//! Typed queries. The unsafe code hands out `&mut` to distinct rows of a borrowed column.
#![expect(unsafe_code)]

use super::{Column, Entity};
use crate::{Plain, World};
use std::cell::{Ref, RefMut};
use std::marker::PhantomData;

mod sealed {
    pub trait Sealed {}
    /// Without it, a game could implement `ReadOnly` for `&mut` of a type of its own.
    pub trait Reads {}
}
use sealed::{Reads, Sealed};

/// What to fetch for each entity: `&A`, `&mut B`, `Option<&C>`, [`Without<D>`], [`Entity`], or a
/// tuple of those. Entities come in the order of the first component that they must have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "write `&{Self}` to read a component, or `&mut {Self}` to change it",
    note = "a query is one of those, or a tuple of up to six of them, `Option<&T>`, `Without<T>` and `Entity`"
)]
pub trait Query: Sealed {
    /// What each entity yields.
    type Item<'q>;
    #[doc(hidden)]
    type Fetch<'w>;
    #[doc(hidden)]
    fn fetch(world: &World) -> Self::Fetch<'_>;
    /// The owners and layout of the first required column.
    #[doc(hidden)]
    fn leader<'f>(fetch: &'f Self::Fetch<'_>) -> Option<(&'f [u32], Layout)>;
    /// Notes which columns have the leader's layout; true if all do.
    #[doc(hidden)]
    fn line_up(fetch: &mut Self::Fetch<'_>, leader: Layout) -> bool;
    /// # Safety
    /// `row` is a row of the leader and `index` its owner; `lined_up` is false or what `line_up`
    /// returned; while an item lives, `fetch` does too and its row is not asked for again.
    #[doc(hidden)]
    unsafe fn item<'q>(
        fetch: &Self::Fetch<'_>,
        row: usize,
        index: u32,
        lined_up: bool,
    ) -> Option<Self::Item<'q>>;
}

/// A query that changes nothing: one with no `&mut` in it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query that only reads",
    note = "write `&T` for each component: only a system can ask for `&mut T`, of its `step`"
)]
pub trait ReadOnly: Query + Reads {}

#[diagnostic::do_not_recommend]
impl<Q: Query + Reads> ReadOnly for Q {}

/// In a query, passes over entities that have a `T`.
pub struct Without<T>(PhantomData<T>);

/// A column's fingerprint and length. Safety rests on the length alone.
type Layout = (u64, usize);

/// A borrowed column.
pub struct Borrowed<G, T> {
    guard: G,
    values: *mut T,
    lined_up: bool,
}

impl<T, G: std::ops::Deref<Target = Column<T>>> Borrowed<G, T> {
    #[inline]
    fn layout(&self) -> Layout {
        (self.guard.layout, self.guard.owners.len())
    }

    #[inline]
    fn find(&self, row: usize, index: u32, lined_up: bool) -> Option<*mut T> {
        let row = if lined_up || self.lined_up { row } else { self.guard.row(index)? };
        // SAFETY: the row is the column's own, or the leader's and they are equally long.
        Some(unsafe { self.values.add(row) })
    }
}

macro_rules! references {
    ($guard:ident, $borrow:ident, $pointer:ident $(, $mut:tt)?) => {
        impl<T: Plain> Sealed for &$($mut)? T {}

        impl<T: Plain> Query for &$($mut)? T {
            type Item<'q> = &'q $($mut)? T;
            type Fetch<'w> = Borrowed<$guard<'w, Column<T>>, T>;

            #[inline]
            fn fetch(world: &World) -> Self::Fetch<'_> {
                let $($mut)? guard = world.$borrow::<T>();
                assert!(guard.values.len() == guard.owners.len(), "each value has an owner");
                Borrowed { values: guard.values.$pointer() as *mut T, guard, lined_up: false }
            }

            #[inline]
            fn leader<'f>(fetch: &'f Self::Fetch<'_>) -> Option<(&'f [u32], Layout)> {
                Some((&fetch.guard.owners, fetch.layout()))
            }

            #[inline]
            fn line_up(fetch: &mut Self::Fetch<'_>, leader: Layout) -> bool {
                fetch.lined_up = fetch.layout() == leader;
                fetch.lined_up
            }

            #[inline]
            unsafe fn item<'q>(
                fetch: &Self::Fetch<'_>,
                row: usize,
                index: u32,
                lined_up: bool,
            ) -> Option<Self::Item<'q>> {
                // SAFETY: the guard holds the column, and distinct entities have distinct rows.
                fetch.find(row, index, lined_up).map(|value| unsafe { &$($mut)? *value })
            }
        }
    };
}
references!(Ref, column, as_ptr);
references!(RefMut, column_mut, as_mut_ptr, mut);
impl<T: Plain> Reads for &T {}

/// The methods of a query term that never leads.
macro_rules! follower {
    () => {
        #[inline]
        fn leader<'f>(_: &'f Self::Fetch<'_>) -> Option<(&'f [u32], Layout)> {
            None
        }

        #[inline]
        fn line_up(_: &mut Self::Fetch<'_>, _: Layout) -> bool {
            true
        }
    };
}

impl<Q: Query> Sealed for Option<Q> {}
impl<Q: Reads> Reads for Option<Q> {}
impl<Q: Query> Query for Option<Q> {
    type Item<'q> = Option<Q::Item<'q>>;
    type Fetch<'w> = Q::Fetch<'w>;
    follower!();

    fn fetch(world: &World) -> Self::Fetch<'_> {
        Q::fetch(world)
    }

    #[inline]
    unsafe fn item<'q>(
        fetch: &Self::Fetch<'_>,
        row: usize,
        index: u32,
        _: bool,
    ) -> Option<Self::Item<'q>> {
        // SAFETY: the caller's promise, passed on; `Q` was never lined up.
        Some(unsafe { Q::item(fetch, row, index, false) })
    }
}

impl<T: Plain> Sealed for Without<T> {}
impl<T: Plain> Reads for Without<T> {}
impl<T: Plain> Query for Without<T> {
    type Item<'q> = ();
    type Fetch<'w> = Ref<'w, Column<T>>;
    follower!();

    fn fetch(world: &World) -> Self::Fetch<'_> {
        world.column::<T>()
    }

    #[inline]
    unsafe fn item<'q>(
        fetch: &Self::Fetch<'_>,
        _: usize,
        index: u32,
        _: bool,
    ) -> Option<Self::Item<'q>> {
        fetch.row(index).is_none().then_some(())
    }
}

impl Sealed for Entity {}
impl Reads for Entity {}
impl Query for Entity {
    type Item<'q> = Entity;
    type Fetch<'w> = &'w World;
    follower!();

    fn fetch(world: &World) -> Self::Fetch<'_> {
        world
    }

    #[inline]
    unsafe fn item<'q>(
        world: &Self::Fetch<'_>,
        _: usize,
        index: u32,
        _: bool,
    ) -> Option<Self::Item<'q>> {
        Some(world.entities.borrow().at(index))
    }
}

macro_rules! tuples {
    ($($term:ident $at:tt)+) => {
        impl<$($term: Query),+> Sealed for ($($term,)+) {}
        impl<$($term: Reads),+> Reads for ($($term,)+) {}
        impl<$($term: Query),+> Query for ($($term,)+) {
            type Item<'q> = ($($term::Item<'q>,)+);
            type Fetch<'w> = ($($term::Fetch<'w>,)+);

            #[inline]
            fn fetch(world: &World) -> Self::Fetch<'_> {
                ($($term::fetch(world),)+)
            }

            #[inline]
            fn leader<'f>(fetch: &'f Self::Fetch<'_>) -> Option<(&'f [u32], Layout)> {
                None$(.or_else(|| $term::leader(&fetch.$at)))+
            }

            #[inline]
            fn line_up(fetch: &mut Self::Fetch<'_>, leader: Layout) -> bool {
                $($term::line_up(&mut fetch.$at, leader))&+
            }

            #[inline]
            unsafe fn item<'q>(
                fetch: &Self::Fetch<'_>,
                row: usize,
                index: u32,
                lined_up: bool,
            ) -> Option<Self::Item<'q>> {
                // SAFETY: the caller's promise, passed on.
                unsafe { Some(($($term::item(&fetch.$at, row, index, lined_up)?,)+)) }
            }
        }
    };
}
tuples!(A 0);
tuples!(A 0 B 1);
tuples!(A 0 B 1 C 2);
tuples!(A 0 B 1 C 2 D 3);
tuples!(A 0 B 1 C 2 D 3 E 4);
tuples!(A 0 B 1 C 2 D 3 E 4 F 5);

/// The columns of a query, borrowed until this is dropped. Loop over `&mut` of it, or
/// [`iter`](Self::iter).
pub struct QueryBorrow<'w, Q: Query> {
    fetch: Q::Fetch<'w>,
    lined_up: bool,
}

impl<'w, Q: Query> QueryBorrow<'w, Q> {
    #[inline]
    pub(crate) fn new(world: &'w World) -> Self {
        let mut fetch = Q::fetch(world);
        let (_, layout) = Q::leader(&fetch).expect("a query names a component that it requires");
        Self { lined_up: Q::line_up(&mut fetch, layout), fetch }
    }

    /// Every entity that matches.
    #[inline]
    pub fn iter(&mut self) -> QueryIter<'_, 'w, Q> {
        let owners = Q::leader(&self.fetch).map_or(&[][..], |(owners, _)| owners);
        QueryIter { fetch: &self.fetch, owners: owners.iter().enumerate(), lined_up: self.lined_up }
    }
}

impl<'q, 'w, Q: Query> IntoIterator for &'q mut QueryBorrow<'w, Q> {
    type Item = Q::Item<'q>;
    type IntoIter = QueryIter<'q, 'w, Q>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

type Owners<'q> = std::iter::Enumerate<std::slice::Iter<'q, u32>>;

/// Walks the entities of a [`QueryBorrow`].
pub struct QueryIter<'q, 'w, Q: Query> {
    fetch: &'q Q::Fetch<'w>,
    owners: Owners<'q>,
    lined_up: bool,
}

impl<'q, Q: Query> Iterator for QueryIter<'q, '_, Q> {
    type Item = Q::Item<'q>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let fetch = self.fetch;
        let lined_up = self.lined_up;
        // SAFETY: each of the leader's rows comes once, and `'q` is an exclusive borrow of the
        // `QueryBorrow`, which holds the guards.
        self.owners.find_map(|(row, &index)| unsafe { Q::item(fetch, row, index, lined_up) })
    }

    /// Columns that line up get a loop of their own, which the compiler can vectorise.
    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, step: F) -> B {
        // SAFETY: as in `next`.
        unsafe {
            match self.lined_up {
                true => walk::<Q, B, true>(self.fetch, self.owners, start, step),
                false => walk::<Q, B, false>(self.fetch, self.owners, start, step),
            }
        }
    }
}

/// # Safety
/// That of [`Query::item`], for each of `owners`.
#[inline]
unsafe fn walk<'q, Q: Query, B, const LINED_UP: bool>(
    fetch: &Q::Fetch<'_>,
    owners: Owners<'_>,
    mut sum: B,
    mut step: impl FnMut(B, Q::Item<'q>) -> B,
) -> B {
    for (row, &index) in owners {
        // SAFETY: the caller's promise, passed on.
        if let Some(item) = unsafe { Q::item(fetch, row, index, LINED_UP) } {
            sum = step(sum, item);
        }
    }
    sum
}
