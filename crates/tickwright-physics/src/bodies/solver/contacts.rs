//! Eight contacts at a time.
//!
//! A contact has three constraints: one along the normal at each of two points, and one for
//! friction, since both points lie on one line. Their directions and levers hold for the whole tick.

use super::ends::{Ends, Levers, Motion, Push};
use super::movers::{Mover, Movers};
use super::storable;
use crate::bodies::touch::Touch;
use crate::bodies::tuning::{CONTACT_SOFTNESS, GROUND_SOFTNESS, SUBSTEP_SECONDS, Tuning};
use crate::lanes::{LANES, Lanes, Mask, Quad, Vector};

/// How often the two points of a bounce are solved in turn, so that a level box stays level.
const BOUNCE_ROUNDS: usize = 6;

/// What became of eight contacts.
pub struct ContactResults {
    /// Each one's three impulses, and the speed at which it was closing.
    pub quads: [Quad; LANES],
    /// A bit for each that passed on any impulse.
    pub pressed: u8,
}

#[derive(Clone, Copy)]
struct Point<L> {
    levers: Levers<L>,
    /// The impulse that changes the speed here by 1.
    mass: L,
    gap: L,
    impulse: L,
    /// What a unit impulse here adds to the sliding speed.
    sliding_coupling: L,
}

/// What is needed in every pass.
#[derive(Clone, Copy)]
pub struct ContactBlock<L> {
    ends: Ends<L>,
    normal: Vector<L>,
    points: [Point<L>; 2],
    /// What a unit impulse at one point adds to the speed at the other.
    coupling: L,
    friction: L,
    friction_levers: Levers<L>,
    friction_mass: L,
    friction_impulse: L,
    /// The gaps when the tick began.
    first_gaps: [L; 2],
    /// The greatest impulse so far.
    peak_impulse: L,
    /// The speeds at which the points were parting when the tick began.
    first_speeds: [L; 2],
    bounce: L,
}

impl<L: Lanes> ContactBlock<L> {
    #[inline(always)]
    pub fn new<'a>(
        touch_of_lane: impl Fn(usize) -> &'a Touch,
        surface_of_lane: impl Fn(usize) -> &'a Quad,
        movers_of_lane: impl Fn(usize) -> [Mover; 2],
        movers: &Movers,
    ) -> Self {
        let ends = Ends::new(movers, movers_of_lane);
        let mut touches = [touch_of_lane(0); LANES];
        for (lane, touch) in touches.iter_mut().enumerate() {
            *touch = touch_of_lane(lane);
        }
        let [x, y, on_first, on_second] = L::from_quads(|lane| &touches[lane].leverage.axes);
        let levers = L::from_quads(|lane| &touches[lane].leverage.levers);
        let impulses = L::from_quads(|lane| &touches[lane].results);
        let [gap_0, gap_1, friction, bounce] = L::from_quads(surface_of_lane);

        let inverse_mass = ends.inverse_mass();
        let friction_levers = Levers(on_first, on_second);
        let points = [
            Point::new(Levers(levers[0], levers[1]), gap_0, impulses[0], friction_levers, &ends),
            Point::new(Levers(levers[2], levers[3]), gap_1, impulses[1], friction_levers, &ends),
        ];
        let friction_mobility = inverse_mass + friction_levers.coupling(friction_levers, &ends);

        let mut block = Self {
            ends,
            normal: Vector::new(x, y),
            points,
            coupling: inverse_mass + points[0].levers.coupling(points[1].levers, &ends),
            friction,
            friction_levers,
            friction_mass: friction_mobility.inverse_or_zero(),
            friction_impulse: impulses[2],
            first_gaps: [gap_0, gap_1],
            peak_impulse: L::splat(0.0),
            first_speeds: [L::splat(0.0); 2],
            bounce,
        };
        block.first_speeds = block.along_normal(block.ends.gather(&movers.velocities));
        block
    }

    /// How fast, or how far, the two movers part at each point.
    #[inline(always)]
    fn along_normal(&self, [first, second]: [Motion<L>; 2]) -> [L; 2] {
        let linear = self.normal.dot(second.linear - first.linear);
        [
            linear + self.points[0].levers.relative(first, second),
            linear + self.points[1].levers.relative(first, second),
        ]
    }

    #[inline(always)]
    fn push_at_points(&self, [first, second]: [L; 2]) -> Push<L> {
        let turning = self.points[0].levers * first + self.points[1].levers * second;
        Push { linear: self.normal * (first + second), turning }
    }

    #[inline(always)]
    fn with_friction(&self, push: Push<L>, impulse: L) -> Push<L> {
        let turning = push.turning + self.friction_levers * impulse;
        Push { linear: push.linear + self.normal.perp() * impulse, turning }
    }

    /// Adds the effect of the last tick's impulses to `gains`.
    #[inline(always)]
    pub fn warm_start(&self, gains: &mut [Quad]) {
        let push = self.push_at_points([self.points[0].impulse, self.points[1].impulse]);
        self.ends.apply(
            self.ends.gather(gains),
            self.with_friction(push, self.friction_impulse),
            gains,
        );
    }

    /// Brings the gaps up to date.
    #[inline(always)]
    pub fn measure(&mut self, movements: &[Quad]) {
        let parted = self.along_normal(self.ends.gather(movements));
        self.points[0].gap = self.first_gaps[0] + parted[0];
        self.points[1].gap = self.first_gaps[1] + parted[1];
    }

    /// Solves the two points in turn, so that they also undo their overlap. Friction is left out,
    /// since it would hold on to the speed with which they do so, and make a stack shake.
    #[inline(always)]
    pub fn correct(&mut self, velocities: &mut [Quad], tuning: &Tuning) {
        let is_on_ground = self.ends.has_still_one();
        let [ground, other] = [GROUND_SOFTNESS, CONTACT_SOFTNESS];
        let rate = is_on_ground.select(L::splat(ground.rate), L::splat(other.rate));
        let share = is_on_ground.select(L::splat(ground.share), L::splat(other.share));

        let motions = self.ends.gather(velocities);
        let speeds = self.along_normal(motions);
        let change_0 = self.points[0].correct(speeds[0], rate, share, tuning);
        let speed_1 = speeds[1] + self.coupling * change_0;
        let change_1 = self.points[1].correct(speed_1, rate, share, tuning);
        self.note_pressure();
        self.ends.apply(motions, self.push_at_points([change_0, change_1]), velocities);
    }

    /// Solves the two points and then friction, each allowing for what those before it have done.
    /// A point whose gap is wider than `max_gap` pushes no harder than it does.
    #[inline(always)]
    pub fn relax(&mut self, velocities: &mut [Quad], max_gap: L) {
        let [first, second] = self.ends.gather(velocities);
        let speeds = self.along_normal([first, second]);
        let change_0 = self.points[0].relax(speeds[0], max_gap);
        let change_1 = self.points[1].relax(speeds[1] + self.coupling * change_0, max_gap);

        let sliding_speed = self.normal.perp_dot(second.linear - first.linear)
            + self.friction_levers.relative(first, second)
            + self.points[0].sliding_coupling * change_0
            + self.points[1].sliding_coupling * change_1;
        let limit = self.friction * self.note_pressure();
        let wanted = self.friction_impulse - self.friction_mass * sliding_speed;
        let friction_impulse = wanted.at_most(limit).at_least(-limit);
        let friction_change = friction_impulse - self.friction_impulse;
        self.friction_impulse = friction_impulse;

        let push = self.with_friction(self.push_at_points([change_0, change_1]), friction_change);
        self.ends.apply([first, second], push, velocities);
    }

    /// Returns the sum of the points' impulses.
    #[inline(always)]
    fn note_pressure(&mut self) -> L {
        let pressure = self.points[0].impulse + self.points[1].impulse;
        self.peak_impulse = self.peak_impulse.at_least(pressure);
        pressure
    }

    /// Throws apart again what has met fast enough. These impulses are not kept.
    #[inline(always)]
    pub fn bounce(&self, velocities: &mut [Quad], tuning: &Tuning) {
        let zero = L::splat(0.0);
        let has_met = self.bounce.is_greater(zero) & self.peak_impulse.is_greater(zero);
        if has_met.bits() == 0 {
            return;
        }

        let motions = self.ends.gather(velocities);
        let speeds = self.along_normal(motions);
        let mut masses = [zero; 2];
        let mut shortfalls = [zero; 2];
        for (index, point) in self.points.iter().enumerate() {
            let first_speed = self.first_speeds[index];
            let is_fast = first_speed.is_less(L::splat(-tuning.min_bounce_speed));
            let is_close = point.gap.is_less(L::splat(tuning.margin));
            masses[index] = (has_met & is_fast & is_close).keep(point.mass);
            shortfalls[index] = -(self.bounce * first_speed) - speeds[index];
        }

        let mut impulses = [zero; 2];
        for _ in 0..BOUNCE_ROUNDS {
            impulses[0] =
                (masses[0] * (shortfalls[0] - self.coupling * impulses[1])).at_least(zero);
            impulses[1] =
                (masses[1] * (shortfalls[1] - self.coupling * impulses[0])).at_least(zero);
        }
        self.ends.apply(motions, self.push_at_points(impulses), velocities);
    }

    #[inline(always)]
    pub fn results(&self) -> ContactResults {
        let is_second_closer = self.first_gaps[1].is_less(self.first_gaps[0]);
        let speed = -is_second_closer.select(self.first_speeds[1], self.first_speeds[0]);
        ContactResults {
            quads: L::to_quads([
                storable(self.points[0].impulse),
                storable(self.points[1].impulse),
                storable(self.friction_impulse),
                storable(speed),
            ]),
            pressed: self.peak_impulse.is_greater(L::splat(0.0)).bits(),
        }
    }
}

impl<L: Lanes> Point<L> {
    #[inline(always)]
    fn new(levers: Levers<L>, gap: L, impulse: L, friction: Levers<L>, ends: &Ends<L>) -> Self {
        let mobility = ends.inverse_mass() + levers.coupling(levers, ends);
        let sliding_coupling = levers.coupling(friction, ends);
        Self { levers, mass: mobility.inverse_or_zero(), gap, impulse, sliding_coupling }
    }

    /// Returns by how much its impulse has changed.
    #[inline(always)]
    fn correct(&mut self, speed: L, rate: L, share: L, tuning: &Tuning) -> L {
        let parting = (rate * self.gap).at_least(L::splat(-tuning.max_parting_speed));
        let is_apart = self.gap.is_greater(L::splat(0.0));
        let bias = is_apart.select(self.closing_allowed(), parting);
        let share = is_apart.select(L::splat(1.0), share);
        self.set_impulse(share * (self.impulse - self.mass * (speed + bias)))
    }

    /// Likewise.
    #[inline(always)]
    fn relax(&mut self, speed: L, max_gap: L) -> L {
        let bias = self.closing_allowed().at_least(L::splat(0.0));
        let ceiling = self.gap.is_greater(max_gap).select(self.impulse, L::splat(f32::INFINITY));
        self.set_impulse((self.impulse - self.mass * (speed + bias)).at_most(ceiling))
    }

    /// The speed that just closes the gap in a substep.
    #[inline(always)]
    fn closing_allowed(&self) -> L {
        self.gap * L::splat(1.0 / SUBSTEP_SECONDS)
    }

    /// It only pushes. Returns the change.
    #[inline(always)]
    fn set_impulse(&mut self, wanted: L) -> L {
        let impulse = wanted.at_least(L::splat(0.0));
        impulse - std::mem::replace(&mut self.impulse, impulse)
    }
}
