use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// Empty lists whose memory can be used again.
type Pool<T> = Vec<Vec<T>>;

thread_local! {
    /// A [`Pool`] for each type of item, with that type.
    static POOLS: RefCell<Vec<(TypeId, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

/// A `Vec` for use within a system. Dropping it keeps its memory for the next one of its type, so
/// a tick that has run before allocates nothing.
///
/// ```
/// # use tickwright_sim::*;
/// let odd: Scratch<u32> = (0..6).filter(|number| number % 2 == 1).collect();
/// assert_eq!(*odd, [1, 3, 5]);
/// ```
#[derive(Debug)]
pub struct Scratch<T: 'static>(Vec<T>);

/// Calls `use_pool` with this thread's pool for `T`. Returns `None` while the thread is ending.
fn with_pool<T: 'static, R>(use_pool: impl FnOnce(&mut Pool<T>) -> R) -> Option<R> {
    let result = POOLS.try_with(|pools| {
        let mut pools = pools.borrow_mut();
        if let Some((_, pool)) = pools.iter_mut().find(|(item, _)| *item == TypeId::of::<T>())
            && let Some(pool) = pool.downcast_mut()
        {
            return use_pool(pool);
        }
        let mut pool = Pool::<T>::new();
        let result = use_pool(&mut pool);
        pools.push((TypeId::of::<T>(), Box::new(pool)));
        result
    });
    result.ok()
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        let spare = with_pool(Vec::pop).flatten();
        Self(spare.unwrap_or_default())
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        let mut list = std::mem::take(&mut self.0);
        list.clear();
        with_pool(|pool| pool.push(list));
    }
}

impl<T> FromIterator<T> for Scratch<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        list.extend(items);
        list
    }
}

impl<T> Deref for Scratch<T> {
    type Target = Vec<T>;

    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<'a, T> IntoIterator for &'a Scratch<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
