//! Saves and replays that other rules wrote.
