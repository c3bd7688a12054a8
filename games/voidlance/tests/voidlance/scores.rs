//! What the scoreboard counts.
