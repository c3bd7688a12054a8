//! The movers at the two ends of eight constraints.

use super::movers::{DISCARD, Mover, Movers, STILL};
use crate::lanes::{LANES, Lanes, Quad, Vector};
use std::ops::{Add, Mul};

/// A mover that is about so many times as heavy as another is like the ground to it.
const STILL_MASS_RATIO: f32 = 100.0;

/// In each lane, a velocity and a spin, or a shift and a turn.
#[derive(Clone, Copy)]
pub struct Motion<L> {
    pub linear: Vector<L>,
    pub angular: L,
}

/// An impulse on the second end, whose opposite acts on the first.
#[derive(Clone, Copy)]
pub struct Push<L> {
    pub linear: Vector<L>,
    /// Its turning effect on each.
    pub turning: Levers<L>,
}

#[derive(Clone, Copy)]
struct End<L> {
    sources: [Mover; LANES],
    targets: [Mover; LANES],
    inverse_mass: L,
    inverse_inertia: L,
}

impl<L: Lanes> End<L> {
    #[inline(always)]
    fn new(movers: &Movers, sources: [Mover; LANES]) -> Self {
        let mut targets = sources;
        for target in &mut targets {
            *target = DISCARD.max(*target);
        }
        let [inverse_mass, inverse_inertia, ..] =
            L::from_quads(|lane| &movers.inverse_masses[sources[lane] as usize]);
        Self { sources, targets, inverse_mass, inverse_inertia }
    }

    #[inline(always)]
    fn gather(&self, quads: &[Quad]) -> Motion<L> {
        let [x, y, angular, _] = L::from_quads(|lane| &quads[self.sources[lane] as usize]);
        Motion { linear: Vector::new(x, y), angular }
    }

    #[inline(always)]
    fn scatter(&self, linear: Vector<L>, angular: L, quads: &mut [Quad]) {
        let values = L::to_quads([linear.x, linear.y, angular, L::splat(0.0)]);
        for lane in 0..LANES {
            quads[self.targets[lane] as usize] = values[lane];
        }
    }
}

#[derive(Clone, Copy)]
pub struct Ends<L> {
    first: End<L>,
    second: End<L>,
}

impl<L: Lanes> Ends<L> {
    #[inline(always)]
    pub fn new(movers: &Movers, movers_of_lane: impl Fn(usize) -> [Mover; 2]) -> Self {
        let mut firsts = [STILL; LANES];
        let mut seconds = [STILL; LANES];
        for lane in 0..LANES {
            [firsts[lane], seconds[lane]] = movers_of_lane(lane);
        }
        Self { first: End::new(movers, firsts), second: End::new(movers, seconds) }
    }

    /// The sum of the two's.
    #[inline(always)]
    pub fn inverse_mass(&self) -> L {
        self.first.inverse_mass + self.second.inverse_mass
    }

    /// Whether one of the two is still, or is as good as that to the other.
    #[inline(always)]
    pub fn has_still_one(&self) -> L::Mask {
        let least = self.first.inverse_mass.at_most(self.second.inverse_mass);
        (least * L::splat(STILL_MASS_RATIO)).is_at_most(self.inverse_mass())
    }

    #[inline(always)]
    pub fn gather(&self, quads: &[Quad]) -> [Motion<L>; 2] {
        [self.first.gather(quads), self.second.gather(quads)]
    }

    /// Stores in `velocities` what `push` makes of `motions`.
    #[inline(always)]
    pub fn apply(&self, motions: [Motion<L>; 2], push: Push<L>, velocities: &mut [Quad]) {
        let Self { first, second } = self;
        let linear = motions[0].linear - push.linear * first.inverse_mass;
        let angular = motions[0].angular - push.turning.0 * first.inverse_inertia;
        first.scatter(linear, angular, velocities);

        let linear = motions[1].linear + push.linear * second.inverse_mass;
        let angular = motions[1].angular + push.turning.1 * second.inverse_inertia;
        second.scatter(linear, angular, velocities);
    }
}

/// The turning effect of an impulse on the first end and on the second.
#[derive(Clone, Copy)]
pub struct Levers<L>(pub L, pub L);

impl<L: Lanes> Levers<L> {
    /// What turning adds to the second's motion along a constraint, less what it adds to the first's.
    #[inline(always)]
    pub fn relative(self, first: Motion<L>, second: Motion<L>) -> L {
        second.angular * self.1 - first.angular * self.0
    }

    /// By turning the ends, what a unit impulse at these levers adds to the speed at `other`.
    #[inline(always)]
    pub fn coupling(self, other: Self, Ends { first, second }: &Ends<L>) -> L {
        first.inverse_inertia * self.0 * other.0 + second.inverse_inertia * self.1 * other.1
    }
}

impl<L: Lanes> Add for Levers<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<L: Lanes> Mul<L> for Levers<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, impulse: L) -> Self {
        Self(self.0 * impulse, self.1 * impulse)
    }
}
