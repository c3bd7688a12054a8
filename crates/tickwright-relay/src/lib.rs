//! The relay behind join codes.
//!
//! It forwards encrypted packets between keys, over WebSockets, and tells each client its public
//! UDP address so that holes can be punched. Both are iroh's protocols, served by iroh's code.
//! `docs/relay.md` is the operator's manual.
//!
//! ```
//! use tickwright_relay::{Relay, RelayConfig};
//!
//! let relay = Relay::start(RelayConfig::new(([127, 0, 0, 1], 0).into()))?;
//! assert!(relay.url().starts_with("http://127.0.0.1:"));
//! # Ok::<(), tickwright_relay::RelayError>(())
//! ```

#![allow(clippy::disallowed_methods, reason = "it keeps to real time, outside any simulation")]

mod admission;
mod certificate;
mod config;
mod error;
mod listener;
mod relay;

pub use config::{Limits, RelayConfig, TlsFiles};
pub use error::RelayError;
pub use relay::Relay;
