//! A tunnel on iroh.
