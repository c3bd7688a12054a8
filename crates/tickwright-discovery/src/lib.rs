//! Matches on a LAN.
