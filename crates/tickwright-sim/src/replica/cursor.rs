/// Fields of a type, each with the step that its floats are rounded to.
pub(crate) type Steps = &'static [(&'static str, f32)];

/// How a row holds the floats that have a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    /// As a number of steps.
    Rounded,
    /// As a number of steps, and then what the bits of that many lack of the true ones. That is 0,
    /// and costs next to nothing, for a float that is a whole number of steps.
    Exact,
}

/// Follows which field of the outermost struct a number is in, and so which step it has.
pub(super) struct Cursor {
    pub steps: Steps,
    pub precision: Precision,
    /// How many named fields it is within.
    depth: u32,
    /// The step of the outermost field that was entered last.
    step: Option<f64>,
}

impl Cursor {
    #[inline]
    pub fn new(steps: Steps, precision: Precision) -> Self {
        Self { steps, precision, depth: 0, step: None }
    }

    #[inline]
    pub fn is_outermost(&self) -> bool {
        self.depth == 0
    }

    #[inline]
    pub fn step(&self) -> Option<f64> {
        self.step
    }

    #[inline]
    pub fn enter(&mut self, field: &str) {
        if self.is_outermost() {
            let rounded = self.steps.iter().find(|(name, _)| *name == field);
            self.step = rounded.map(|&(_, step)| f64::from(step));
        }
        self.depth += 1;
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }
}

/// The bits of `value` as a float of `N` bytes.
pub(super) fn float_bits<const N: usize>(value: f64) -> i64 {
    if N == size_of::<f32>() { (value as f32).to_bits().into() } else { value.to_bits() as i64 }
}
