use std::any::Any;
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

thread_local! {
    /// A `Vec<Vec<T>>` of empty lists for each `T`.
    static SPARES: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// A `Vec` for use within a system. Dropping it keeps its memory for the next one of its type, so
/// a tick that has run before allocates nothing.
///
/// ```
/// # use tickwright_sim::Scratch;
/// let odd: Scratch<u32> = (0..6).filter(|it| it % 2 == 1).collect();
/// assert_eq!(*odd, [1, 3, 5]);
/// ```
#[derive(Debug)]
pub struct Scratch<T: 'static>(Vec<T>);

/// `None` while the thread is ending.
fn with_spares<T: 'static, R>(act: impl FnOnce(&mut Vec<Vec<T>>) -> Option<R>) -> Option<R> {
    let find = |all: &RefCell<Vec<Box<dyn Any>>>| {
        let mut all = all.borrow_mut();
        match all.iter_mut().find_map(|spares| spares.downcast_mut()) {
            Some(spares) => act(spares),
            None => act(all.push_mut(Box::new(Vec::<Vec<T>>::new())).downcast_mut()?),
        }
    };
    SPARES.try_with(find).ok()?
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self(with_spares(Vec::pop).unwrap_or_default())
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        let mut list = std::mem::take(&mut self.0);
        list.clear();
        with_spares(|spares| Some(_ = spares.push_mut(list)));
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
