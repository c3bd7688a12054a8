use super::{Entity, TypeIndex};
use std::{any::Any, cell::RefCell, collections::VecDeque, marker::PhantomData};

/// Sent when an entity gains a `T` that is observed.
pub(crate) struct Added<T>(pub PhantomData<fn() -> T>);

/// Sent when an entity loses a `T` that is observed.
pub(crate) struct Removed<T> {
    pub component: T,
}

/// An event, and the entity that it was sent to, if any.
pub(crate) struct Envelope<E> {
    pub target: Option<Entity>,
    pub event: E,
}

type Queue<E> = RefCell<VecDeque<Envelope<E>>>;

/// What is done with a [`Queue`] without knowing its type of event.
trait AnyQueue: Any + Send {
    /// An empty queue of the same type.
    fn blank(&self) -> Box<dyn AnyQueue>;
    fn clear(&self);
}

impl<E: Send + 'static> AnyQueue for Queue<E> {
    fn blank(&self) -> Box<dyn AnyQueue> {
        Box::new(Self::default())
    }

    fn clear(&self) {
        self.borrow_mut().clear();
    }
}

/// Events that wait for the end of the stage. Empty between ticks, so they are not state.
///
/// Each type of event has a number, its *kind*.
#[derive(Default)]
pub(crate) struct Events {
    kinds: TypeIndex,
    /// One for each kind.
    queues: Vec<Box<dyn AnyQueue>>,
    /// The kind of each waiting event, oldest first.
    order: RefCell<VecDeque<usize>>,
}

impl Events {
    /// Makes room for events of type `E` and returns their kind.
    pub fn register<E: Send + 'static>(&mut self) -> usize {
        let kind = self.kinds.add::<E>();
        if kind == self.queues.len() {
            self.queues.push(Box::new(Queue::<E>::default()));
        }
        kind
    }

    /// An event that nothing listens for is dropped.
    pub fn send<E: 'static>(&self, target: Option<Entity>, event: E) {
        if let Some(kind) = self.kinds.get::<E>() {
            self.queue(kind).borrow_mut().push_back(Envelope { target, event });
            self.order.borrow_mut().push_back(kind);
        }
    }

    /// The kind of the oldest event, which must then be taken with [`Self::take`].
    pub fn next_kind(&self) -> Option<usize> {
        self.order.borrow_mut().pop_front()
    }

    pub fn take<E: 'static>(&self, kind: usize) -> Envelope<E> {
        self.queue(kind).borrow_mut().pop_front().expect("`order` has an entry for each event")
    }

    fn queue<E: 'static>(&self, kind: usize) -> &Queue<E> {
        let queue: &dyn Any = &*self.queues[kind];
        queue.downcast_ref().expect("a kind has one type")
    }

    /// Drops every waiting event.
    pub fn clear(&self) {
        for kind in self.order.borrow_mut().drain(..) {
            self.queues[kind].clear();
        }
    }

    /// The same kinds with nothing waiting.
    pub fn blank(&self) -> Self {
        Self {
            kinds: self.kinds.clone(),
            queues: self.queues.iter().map(|queue| queue.blank()).collect(),
            order: RefCell::default(),
        }
    }
}
