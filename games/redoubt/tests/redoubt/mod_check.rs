//! Each file of a mod is used, or is named.
