//! Telling a type's fields from their aliases.
//!
//! A reader finds a field's step by its place among the names that serde gives it. Those include
//! each `#[serde(alias)]`, which would shift the places. Only `Serialize` shows the true names.

use crate::Plain;
use crate::state::{Sink, try_walk, visit_samples};

/// The names under which a type writes its outermost fields.
#[derive(Default)]
pub(super) struct FieldNames {
    /// Empty if they are not known, and then no name counts as an alias.
    names: Vec<&'static str>,
}

impl FieldNames {
    pub fn of<T: Plain>() -> Self {
        let mut collector = Collector { names: Vec::new(), depth: 0 };
        let mut has_written_one = false;
        let has_met_every_variant = visit_samples(|sample: &T| {
            // A variant with `skip_serializing` is refused, and so is never sent either.
            has_written_one |= try_walk(sample, &mut collector).is_ok();
        });
        if has_met_every_variant && has_written_one {
            Self { names: collector.names }
        } else {
            Self::default()
        }
    }

    pub fn is_alias(&self, name: &str) -> bool {
        !self.names.is_empty() && !self.names.contains(&name)
    }
}

struct Collector {
    names: Vec<&'static str>,
    depth: u32,
}

impl Sink for Collector {
    fn integer<const N: usize>(&mut self, _: [u8; N], _: i64) {}

    fn float<const N: usize>(&mut self, _: [u8; N], _: f64) {}

    fn enter(&mut self, field: &'static str) {
        if self.depth == 0 && !self.names.contains(&field) {
            self.names.push(field);
        }
        self.depth += 1;
    }

    fn leave(&mut self) {
        self.depth -= 1;
    }
}
