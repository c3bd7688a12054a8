use super::{Entity, TypeIndex};
use std::{any::Any, cell::RefCell, collections::VecDeque, marker::PhantomData};

/// Sent when an entity gains a `T` that somebody observes.
pub(crate) struct Added<T>(pub PhantomData<fn() -> T>);
/// Sent when an entity loses a `T` that somebody observes.
pub(crate) struct Removed<T>(pub T);

type Queue<E> = RefCell<VecDeque<(Option<Entity>, E)>>;
type AnyQueue = Box<dyn Any + Send>;

/// Events that wait for the end of the stage. Empty between ticks, so they are not state.
#[derive(Default)]
pub(crate) struct Events {
    kinds: TypeIndex,
    queues: Vec<AnyQueue>,
    makers: Vec<fn() -> AnyQueue>,
    clearers: Vec<fn(&AnyQueue)>,
    /// The kind of each waiting event, oldest first.
    order: RefCell<VecDeque<usize>>,
}

impl Events {
    /// Makes room for events of type `E` and returns the number of that kind.
    pub fn register<E: Send + 'static>(&mut self) -> usize {
        let kind = self.kinds.add::<E>();
        if kind == self.queues.len() {
            self.makers.push(|| Box::new(Queue::<E>::default()));
            self.clearers.push(|queue| {
                queue
                    .downcast_ref::<Queue<E>>()
                    .into_iter()
                    .for_each(|queue| queue.borrow_mut().clear())
            });
            self.queues.push(self.makers[kind]());
        }
        kind
    }

    /// An event that nobody listens for is dropped.
    pub fn send<E: 'static>(&self, to: Option<Entity>, event: E) {
        if let Some(kind) = self.kinds.get::<E>() {
            self.queue(kind).borrow_mut().push_back((to, event));
            self.order.borrow_mut().push_back(kind);
        }
    }

    /// The kind of the oldest event, which must then be taken with [`Self::take`].
    pub fn next_kind(&self) -> Option<usize> {
        self.order.borrow_mut().pop_front()
    }

    pub fn take<E: 'static>(&self, kind: usize) -> (Option<Entity>, E) {
        self.queue(kind).borrow_mut().pop_front().expect("`order` has an entry for each event")
    }

    fn queue<E: 'static>(&self, kind: usize) -> &Queue<E> {
        self.queues[kind].downcast_ref().expect("a kind has one type")
    }

    /// Drops whatever waits.
    pub fn clear(&self) {
        self.order.borrow_mut().drain(..).for_each(|kind| self.clearers[kind](&self.queues[kind]));
    }

    /// The same kinds with nothing waiting.
    pub fn blank(&self) -> Self {
        Self {
            kinds: self.kinds.clone(),
            queues: self.makers.iter().map(|make| make()).collect(),
            makers: self.makers.clone(),
            clearers: self.clearers.clone(),
            order: RefCell::default(),
        }
    }
}
