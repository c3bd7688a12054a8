//! What a run writes, and what it must leave alone.
