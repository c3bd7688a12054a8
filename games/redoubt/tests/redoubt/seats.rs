//! Who gets a seat, and who keeps it.
