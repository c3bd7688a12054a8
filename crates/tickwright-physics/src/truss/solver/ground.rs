//! Holding nodes out of the ground, eight at a time.

use super::pairs::{Row, as_pairs, as_pairs_mut};
use super::particles::Particles;
use super::{SUBSTEP_SECONDS, eased_gap};
use crate::lanes::{LANE_OF_PAIR, LANES, Lanes, Mask};
use crate::terrain::Plane;
use tickwright_sim::Vec2;

/// Eight particles, each with a plane. An unused lane has the dummy, and never touches.
#[derive(Clone, Copy)]
struct Block {
    particles: [u32; LANES],
    /// How fast each was closing with its plane when the tick began.
    speeds: [f32; LANES],
    // The rest are in the order of lanes.
    normal_x: [f32; LANES],
    normal_y: [f32; LANES],
    /// How far they can close before they touch.
    gap: [f32; LANES],
    /// A bit for each that has touched.
    touched: u8,
}

/// For one tick, at most one plane for each particle.
#[derive(Default)]
pub struct GroundContacts {
    blocks: Vec<Block>,
    count: usize,
    dummy: u32,
}

impl GroundContacts {
    /// `dummy` is a particle that stands for no node.
    pub fn reset(&mut self, dummy: u32) {
        self.blocks.clear();
        self.count = 0;
        self.dummy = dummy;
    }

    pub fn add(&mut self, particle: usize, velocity: Vec2, plane: Plane, radius: f32) {
        let place = self.count % LANES;
        if place == 0 {
            self.blocks.push(Block {
                particles: [self.dummy; LANES],
                speeds: [0.0; LANES],
                normal_x: [0.0; LANES],
                normal_y: [0.0; LANES],
                gap: [1.0; LANES],
                touched: 0,
            });
        }
        let block = &mut self.blocks[self.count / LANES];
        self.count += 1;

        let lane = LANE_OF_PAIR[place];
        block.particles[place] = particle as u32;
        block.speeds[place] = -plane.normal.dot(velocity);
        block.normal_x[lane] = plane.normal.x;
        block.normal_y[lane] = plane.normal.y;
        block.gap[lane] = eased_gap(plane.distance - radius, radius);
    }

    /// Visits each particle that has touched its plane, with the speed at which it was closing.
    pub fn visit_touched(&self, mut visit: impl FnMut(usize, f32)) {
        for block in &self.blocks {
            for (place, lane) in LANE_OF_PAIR.into_iter().enumerate() {
                if block.touched & (1 << lane) != 0 {
                    visit(block.particles[place] as usize, block.speeds[place]);
                }
            }
        }
    }

    /// Lifts out what is in the ground, stops its sinking, and slows its sliding by friction.
    #[inline(always)]
    pub fn solve<L: Lanes>(&mut self, particles: &mut Particles, friction: f32) {
        let zero = L::splat(0.0);
        let seconds = L::splat(SUBSTEP_SECONDS);
        for block in &mut self.blocks {
            let normal_x = L::load(&block.normal_x);
            let normal_y = L::load(&block.normal_y);
            let [x, y] = gather::<L>(&particles.displacements, &block.particles);
            let depth = zero - (L::load(&block.gap) + (normal_x * x + normal_y * y));
            let is_touching = depth.is_greater(zero);
            if is_touching.bits() == 0 {
                continue;
            }
            block.touched |= is_touching.bits();

            let [vx, vy] = gather::<L>(&particles.velocities, &block.particles);
            let closing_speed = (zero - (normal_x * vx + normal_y * vy)).at_least(zero);
            let sliding_speed = normal_x * vy - normal_y * vx;
            let max_braking = L::splat(friction) * closing_speed;
            let braking = (zero - sliding_speed).at_most(max_braking).at_least(zero - max_braking);
            let braking_x = zero - normal_y * braking;
            let braking_y = normal_x * braking;

            // The braked part of this substep's slide is taken back, so that a slope holds.
            let new_x = x + (normal_x * depth + braking_x * seconds);
            let new_y = y + (normal_y * depth + braking_y * seconds);
            let displacement = [is_touching.select(new_x, x), is_touching.select(new_y, y)];
            scatter(&mut particles.displacements, &block.particles, displacement);

            let new_vx = vx + (normal_x * closing_speed + braking_x);
            let new_vy = vy + (normal_y * closing_speed + braking_y);
            let velocity = [is_touching.select(new_vx, vx), is_touching.select(new_vy, vy)];
            scatter(&mut particles.velocities, &block.particles, velocity);
        }
    }
}

/// The x and the y of these particles.
#[inline(always)]
fn gather<L: Lanes>(rows: &[Row], particles: &[u32; LANES]) -> [L; 2] {
    let pairs = as_pairs(rows);
    L::unzip(L::gather(|place| pairs[particles[place] as usize]))
}

#[inline(always)]
fn scatter<L: Lanes>(rows: &mut [Row], particles: &[u32; LANES], x_and_y: [L; 2]) {
    let pairs = as_pairs_mut(rows);
    let row = Row::of(L::zip(x_and_y));
    for (&particle, &pair) in particles.iter().zip(row.pairs()) {
        pairs[particle as usize] = pair;
    }
}
