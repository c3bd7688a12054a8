//! Running a query.
#![expect(unsafe_code)]

use super::Query;
use crate::World;

/// The columns of a query, borrowed until this is dropped. Loop over `&mut` of it, or
/// [`iter`](Self::iter).
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Health { points: u32 }
/// # let mut world = Match::with_rules(|rules| {
/// #     rules.component::<Health>("health");
/// # }).world;
/// world.edit(|world| {
///     world.spawn((Health { points: 2 },));
///     world.spawn((Health { points: 5 },));
/// });
///
/// let mut healths = world.query::<&Health>();
/// assert_eq!(healths.iter().count(), 2);
/// assert_eq!(healths.iter().map(|health| health.points).max(), Some(5));
/// ```
pub struct QueryBorrow<'w, Q: Query> {
    fetch: Q::Fetch<'w>,
    /// What [`Query::align`] returned.
    all_aligned: bool,
}

impl<'w, Q: Query> QueryBorrow<'w, Q> {
    #[inline]
    pub(crate) fn new(world: &'w World) -> Self {
        let mut fetch = Q::fetch(world);
        let order = Q::leader(&fetch).expect("a query names a component that it requires").order;
        let all_aligned = Q::align(&mut fetch, order);
        Self { fetch, all_aligned }
    }

    /// Every entity that matches.
    #[inline]
    pub fn iter(&mut self) -> QueryIter<'_, 'w, Q> {
        let owners = match Q::leader(&self.fetch) {
            Some(leader) => leader.owners,
            None => &[],
        };
        QueryIter {
            fetch: &self.fetch,
            rows: owners.iter().enumerate(),
            all_aligned: self.all_aligned,
        }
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

/// Each of the leader's rows, with the index of its owner.
type Rows<'q> = std::iter::Enumerate<std::slice::Iter<'q, u32>>;

/// Walks the entities of a [`QueryBorrow`].
///
/// Methods that consume it whole, such as `for_each` and `sum`, can be vectorised where the query's
/// components all belong to the same entities. Over many entities they may beat a `for` loop.
pub struct QueryIter<'q, 'w, Q: Query> {
    fetch: &'q Q::Fetch<'w>,
    rows: Rows<'q>,
    all_aligned: bool,
}

impl<'q, Q: Query> Iterator for QueryIter<'q, '_, Q> {
    type Item = Q::Item<'q>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let fetch = self.fetch;
        let all_aligned = self.all_aligned;
        // SAFETY: each of the leader's rows comes once, and `'q` is an exclusive borrow of the
        // `QueryBorrow`, which holds the guards.
        self.rows.find_map(|(row, &index)| unsafe { Q::item(fetch, row, index, all_aligned) })
    }

    /// Where every row matches, those before are not looked at. `skip` and `step_by` use this.
    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        if !self.all_aligned || Q::EXCLUDES {
            for _ in 0..skipped {
                self.next()?;
            }
        } else if skipped > 0 {
            self.rows.nth(skipped - 1)?;
        }
        self.next()
    }

    /// Aligned columns get a loop of their own, which the compiler can vectorise.
    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, initial: B, combine: F) -> B {
        if self.all_aligned {
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") {
                // SAFETY: as in `next`, and the processor has AVX2.
                return unsafe { fold_with_avx2::<Q, B>(self.fetch, self.rows, initial, combine) };
            }
            // SAFETY: as in `next`.
            unsafe { fold_rows::<Q, B, true>(self.fetch, self.rows, initial, combine) }
        } else {
            // SAFETY: as in `next`.
            unsafe { fold_rows::<Q, B, false>(self.fetch, self.rows, initial, combine) }
        }
    }
}

/// The loop over aligned columns, with wider vectors. It gives the same bits, since the compiler
/// never fuses or reorders operations on floats.
///
/// With the 16 bytes that every x86-64 has, a small loop takes one cycle a turn, or two if the linker
/// happens to lay it across a cache line. This one is faster than either, wherever it lies.
///
/// # Safety
/// That of [`fold_rows`].
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn fold_with_avx2<'q, Q: Query, B>(
    fetch: &Q::Fetch<'_>,
    rows: Rows<'_>,
    initial: B,
    combine: impl FnMut(B, Q::Item<'q>) -> B,
) -> B {
    // SAFETY: the caller's promise, passed on.
    unsafe { fold_rows::<Q, B, true>(fetch, rows, initial, combine) }
}

/// Always inlined, so that it has the instructions that its caller may use.
///
/// # Safety
/// That of [`Query::item`], for each of `rows`.
#[inline(always)]
unsafe fn fold_rows<'q, Q: Query, B, const ALL_ALIGNED: bool>(
    fetch: &Q::Fetch<'_>,
    rows: Rows<'_>,
    mut accumulator: B,
    mut combine: impl FnMut(B, Q::Item<'q>) -> B,
) -> B {
    for (row, &index) in rows {
        // SAFETY: the caller's promise, passed on.
        if let Some(item) = unsafe { Q::item(fetch, row, index, ALL_ALIGNED) } {
            accumulator = combine(accumulator, item);
        }
    }
    accumulator
}
