//! The terms of typed queries. The unsafe code hands out references to distinct rows of a borrowed
//! column.
#![expect(unsafe_code)]

use super::column::RowOrder;
use super::{Column, Entity};
use crate::{Plain, World};
use sealed::{Reads, Sealed};
use std::cell::{Ref, RefMut};
use std::marker::PhantomData;
use std::ops::Deref;

mod sealed {
    pub trait Sealed {}
    /// Without it, a game could implement `ReadOnly` for `&mut` of a type of its own.
    pub trait Reads {}
}

/// What to fetch for each entity: `&A`, `&mut B`, `Option<&C>`, [`Without<D>`], [`Entity`], or a
/// tuple of those. Entities come in the order of the first component that they must have.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Position(Vec2);
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Velocity(Vec2);
/// fn fly(world: &WorldMut) {
///     for (position, velocity) in &mut world.query::<(&mut Position, &Velocity)>() {
///         position.0 += velocity.0;
///     }
/// }
///
/// # let mut world = Match::with_rules(|rules| {
/// #     rules.component::<Position>("position").component::<Velocity>("velocity");
/// # }).world;
/// let ship = world.edit(|world| world.spawn((Position(Vec2::ZERO), Velocity(Vec2::X))));
/// let rock = world.edit(|world| world.spawn((Position(Vec2::ZERO),)));
/// world.edit(fly);
/// assert_eq!(world.get::<Position>(ship).unwrap().0, Vec2::X);
/// assert_eq!(world.get::<Position>(rock).unwrap().0, Vec2::ZERO);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "write `&{Self}` to read a component, or `&mut {Self}` to change it",
    note = "a query is one of those, or a tuple of up to six of them, `Option<&T>`, `Without<T>` and `Entity`"
)]
pub trait Query: Sealed {
    /// What each entity yields.
    type Item<'q>;

    /// The borrows that the query holds.
    #[doc(hidden)]
    type Fetch<'w>;

    /// Whether an entity may have every required component and still not match.
    #[doc(hidden)]
    const EXCLUDES: bool = false;

    #[doc(hidden)]
    fn fetch(world: &World) -> Self::Fetch<'_>;

    /// The first column that the query requires, if it requires any.
    #[doc(hidden)]
    #[inline]
    fn leader<'f>(_fetch: &'f Self::Fetch<'_>) -> Option<Leader<'f>> {
        None
    }

    /// Notes which required columns are *aligned*: their rows are in the leader's order, so they
    /// need no look-up. Returns whether all are.
    #[doc(hidden)]
    #[inline]
    fn align(_fetch: &mut Self::Fetch<'_>, _leader: RowOrder) -> bool {
        true
    }

    /// The item of the entity with this `index`, if that matches.
    ///
    /// # Safety
    /// - `row` is a row of the leader, and `index` is its owner.
    /// - `align` has been given no order but the leader's, and `all_aligned` is false or what that
    ///   returned.
    /// - While the item lives, `fetch` does too, and its row is not asked for again.
    #[doc(hidden)]
    unsafe fn item<'q>(
        fetch: &Self::Fetch<'_>,
        row: usize,
        index: u32,
        all_aligned: bool,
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

/// In a query, skips entities that have a `T`. Its item is `()`.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Health { points: u32 }
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Shield;
/// # let mut world = Match::with_rules(|rules| {
/// #     rules.component::<Health>("health").component::<Shield>("shield");
/// # }).world;
/// world.edit(|world| world.spawn((Health { points: 9 }, Shield)));
/// let exposed = world.edit(|world| world.spawn((Health { points: 1 },)));
///
/// let mut query = world.query::<(Entity, &Health, Without<Shield>)>();
/// let found: Vec<Entity> = query.iter().map(|(entity, _, ())| entity).collect();
/// assert_eq!(found, [exposed]);
/// ```
pub struct Without<T>(PhantomData<T>);

/// The column whose rows a query walks.
pub struct Leader<'f> {
    pub(super) owners: &'f [u32],
    pub(super) order: RowOrder,
}

/// A column that `guard`, a `Ref` or a `RefMut`, keeps borrowed.
pub struct BorrowedColumn<G, T> {
    guard: G,
    /// The start of the column's values. Every item derives from this one pointer, since a
    /// reference to the whole slice would invalidate the items handed out before it.
    values: *mut T,
    is_aligned: bool,
}

impl<T, G: Deref<Target = Column<T>>> BorrowedColumn<G, T> {
    #[inline]
    fn new(guard: G, values: *mut T) -> Self {
        assert!(guard.values.len() == guard.owners.len(), "each value has an owner");
        Self { guard, values, is_aligned: false }
    }

    #[inline]
    fn as_leader(&self) -> Leader<'_> {
        Leader { owners: &self.guard.owners, order: self.guard.row_order() }
    }

    #[inline]
    fn align(&mut self, leader: RowOrder) -> bool {
        self.is_aligned = self.guard.row_order() == leader;
        self.is_aligned
    }

    /// Points to the value of the entity with this `index`, if it has one.
    ///
    /// # Safety
    /// The first two conditions of [`Query::item`].
    #[inline]
    unsafe fn find(&self, leader_row: usize, index: u32, all_aligned: bool) -> Option<*mut T> {
        let row =
            if all_aligned || self.is_aligned { leader_row } else { self.guard.row(index)? };
        // SAFETY: the row is the column's own, or the leader's and they are equally long.
        Some(unsafe { self.values.add(row) })
    }
}

impl<T: Plain> Sealed for &T {}
impl<T: Plain> Reads for &T {}
impl<T: Plain> Query for &T {
    type Item<'q> = &'q T;
    type Fetch<'w> = BorrowedColumn<Ref<'w, Column<T>>, T>;

    #[inline]
    fn fetch(world: &World) -> Self::Fetch<'_> {
        let guard = world.column::<T>();
        let values = guard.values.as_ptr().cast_mut();
        BorrowedColumn::new(guard, values)
    }

    #[inline]
    fn leader<'f>(column: &'f Self::Fetch<'_>) -> Option<Leader<'f>> {
        Some(column.as_leader())
    }

    #[inline]
    fn align(column: &mut Self::Fetch<'_>, leader: RowOrder) -> bool {
        column.align(leader)
    }

    #[inline]
    unsafe fn item<'q>(
        column: &Self::Fetch<'_>,
        row: usize,
        index: u32,
        all_aligned: bool,
    ) -> Option<Self::Item<'q>> {
        // SAFETY: the caller's promise, passed on. The guard keeps out writers while the item
        // lives.
        unsafe { Some(&*column.find(row, index, all_aligned)?) }
    }
}

impl<T: Plain> Sealed for &mut T {}
impl<T: Plain> Query for &mut T {
    type Item<'q> = &'q mut T;
    type Fetch<'w> = BorrowedColumn<RefMut<'w, Column<T>>, T>;

    #[inline]
    fn fetch(world: &World) -> Self::Fetch<'_> {
        let mut guard = world.column_mut::<T>();
        let values = guard.values.as_mut_ptr();
        BorrowedColumn::new(guard, values)
    }

    #[inline]
    fn leader<'f>(column: &'f Self::Fetch<'_>) -> Option<Leader<'f>> {
        Some(column.as_leader())
    }

    #[inline]
    fn align(column: &mut Self::Fetch<'_>, leader: RowOrder) -> bool {
        column.align(leader)
    }

    #[inline]
    unsafe fn item<'q>(
        column: &Self::Fetch<'_>,
        row: usize,
        index: u32,
        all_aligned: bool,
    ) -> Option<Self::Item<'q>> {
        // SAFETY: the caller's promise, passed on. The guard keeps out every other borrow while the
        // item lives, and distinct entities have distinct rows.
        unsafe { Some(&mut *column.find(row, index, all_aligned)?) }
    }
}

impl<Q: Query> Sealed for Option<Q> {}
impl<Q: Reads> Reads for Option<Q> {}
impl<Q: Query> Query for Option<Q> {
    type Item<'q> = Option<Q::Item<'q>>;
    type Fetch<'w> = Q::Fetch<'w>;

    fn fetch(world: &World) -> Self::Fetch<'_> {
        Q::fetch(world)
    }

    #[inline]
    unsafe fn item<'q>(
        fetch: &Self::Fetch<'_>,
        row: usize,
        index: u32,
        _all_aligned: bool,
    ) -> Option<Self::Item<'q>> {
        // The columns of `Q` are not required, so `align` never reaches them.
        let all_aligned = false;
        // SAFETY: the caller's promise, passed on.
        Some(unsafe { Q::item(fetch, row, index, all_aligned) })
    }
}

impl<T: Plain> Sealed for Without<T> {}
impl<T: Plain> Reads for Without<T> {}
impl<T: Plain> Query for Without<T> {
    type Item<'q> = ();
    type Fetch<'w> = Ref<'w, Column<T>>;
    const EXCLUDES: bool = true;

    fn fetch(world: &World) -> Self::Fetch<'_> {
        world.column::<T>()
    }

    #[inline]
    unsafe fn item<'q>(
        column: &Self::Fetch<'_>,
        _row: usize,
        index: u32,
        _all_aligned: bool,
    ) -> Option<Self::Item<'q>> {
        if column.row(index).is_some() { None } else { Some(()) }
    }
}

impl Sealed for Entity {}
impl Reads for Entity {}
impl Query for Entity {
    type Item<'q> = Entity;
    type Fetch<'w> = &'w World;

    fn fetch(world: &World) -> Self::Fetch<'_> {
        world
    }

    #[inline]
    unsafe fn item<'q>(
        world: &Self::Fetch<'_>,
        _row: usize,
        index: u32,
        _all_aligned: bool,
    ) -> Option<Self::Item<'q>> {
        Some(world.entities.borrow().at(index))
    }
}

/// Implements [`Query`] for one size of tuple, given each term's type and position.
macro_rules! impl_query_for_tuple {
    ($($term:ident $position:tt),+) => {
        impl<$($term: Query),+> Sealed for ($($term,)+) {}
        impl<$($term: Reads),+> Reads for ($($term,)+) {}
        impl<$($term: Query),+> Query for ($($term,)+) {
            type Item<'q> = ($($term::Item<'q>,)+);
            type Fetch<'w> = ($($term::Fetch<'w>,)+);
            const EXCLUDES: bool = $($term::EXCLUDES)||+;

            #[inline]
            fn fetch(world: &World) -> Self::Fetch<'_> {
                ($($term::fetch(world),)+)
            }

            #[inline]
            fn leader<'f>(fetch: &'f Self::Fetch<'_>) -> Option<Leader<'f>> {
                $(
                    if let Some(leader) = $term::leader(&fetch.$position) {
                        return Some(leader);
                    }
                )+
                None
            }

            #[inline]
            fn align(fetch: &mut Self::Fetch<'_>, leader: RowOrder) -> bool {
                let mut all_aligned = true;
                $(all_aligned &= $term::align(&mut fetch.$position, leader);)+
                all_aligned
            }

            #[inline]
            unsafe fn item<'q>(
                fetch: &Self::Fetch<'_>,
                row: usize,
                index: u32,
                all_aligned: bool,
            ) -> Option<Self::Item<'q>> {
                // SAFETY: the caller's promise, passed on.
                unsafe { Some(($($term::item(&fetch.$position, row, index, all_aligned)?,)+)) }
            }
        }
    };
}

impl_query_for_tuple!(A 0);
impl_query_for_tuple!(A 0, B 1);
impl_query_for_tuple!(A 0, B 1, C 2);
impl_query_for_tuple!(A 0, B 1, C 2, D 3);
impl_query_for_tuple!(A 0, B 1, C 2, D 3, E 4);
impl_query_for_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
