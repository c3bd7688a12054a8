//! What is known of a file without reading it.

use std::time::Duration;

/// A file's size and age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Details {
    /// In bytes.
    pub size: u64,
    /// When it last changed, since 1970; `None` where the system does not say.
    pub modified: Option<Duration>,
}
