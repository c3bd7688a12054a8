//! Starting threads, and sharing data between them.

use crate::error::Error;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

/// Locks a mutex even if it is poisoned, since a panic in one room must not stop the rest.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn spawn(name: &str, run: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, Error> {
    std::thread::Builder::new().name(name.into()).spawn(run).map_err(Error::Thread)
}

/// A thread that takes messages from a channel, and ends when the channel is closed.
pub struct ChannelThread<Message> {
    /// `None` once it has been joined.
    running: Option<Running<Message>>,
}

struct Running<Message> {
    sender: Sender<Message>,
    handle: JoinHandle<()>,
}

impl<Message: Send + 'static> ChannelThread<Message> {
    pub fn spawn(
        name: &str,
        run: impl FnOnce(&Receiver<Message>) + Send + 'static,
    ) -> Result<Self, Error> {
        let (sender, receiver) = channel();
        let handle = spawn(name, move || run(&receiver))?;
        Ok(Self { running: Some(Running { sender, handle }) })
    }

    /// The message is dropped if the thread has ended.
    pub fn send(&self, message: Message) {
        if let Some(running) = &self.running {
            let _ = running.sender.send(message);
        }
    }

    /// A sender for another thread. [`join`](Self::join) waits until it has been dropped.
    pub fn sender(&self) -> Sender<Message> {
        let running = self.running.as_ref().expect("the thread has not been joined");
        running.sender.clone()
    }

    /// Closes the channel, and waits until the thread has handled every message and ended.
    pub fn join(&mut self) {
        if let Some(Running { sender, handle }) = self.running.take() {
            drop(sender);
            let _ = handle.join();
        }
    }
}
