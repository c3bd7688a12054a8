//! Addresses and names as people type them.
