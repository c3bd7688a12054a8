//! A server that stops, and starts again.
