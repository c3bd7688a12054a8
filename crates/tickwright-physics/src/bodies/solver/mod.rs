//! One tick of the movers: substeps with soft constraints.
//!
//! A substep applies gravity and the impulses of the substep before, and solves each constraint once
//! so that it also corrects its position. It then moves the movers, and solves each once more to
//! take away the speed that the correction gave.

mod colouring;
mod contacts;
mod ends;
mod joints;
mod movers;

pub use joints::JointInput;
pub use movers::{FIRST_BODY, Mover, Movers, STILL};

use super::touch::Touch;
use super::tuning::{SUBSTEP_SECONDS, SUBSTEPS, Tuning};
use crate::lanes::{Lanes, Mask, Quad};
use colouring::Colouring;
use contacts::ContactBlock;
use joints::JointBlock;
use tickwright_sim::Scratch;

/// A smaller impulse becomes 0. Left to decay, it would become denormal and very slow.
const MIN_IMPULSE: f32 = 1e-18;
/// So does a greater one, which has run wild.
pub const MAX_IMPULSE: f32 = 1e30;

/// `value` where it is fit to be kept in the state, otherwise 0.
#[inline(always)]
fn storable<L: Lanes>(value: L) -> L {
    let size = value.abs();
    let is_fit = size.is_greater(L::splat(MIN_IMPULSE)) & size.is_less(L::splat(MAX_IMPULSE));
    is_fit.keep(value)
}

/// Constraints of one type. The lists go together.
#[derive(Default)]
pub struct Constraints<T> {
    pub inputs: Vec<T>,
    pub movers: Vec<[Mover; 2]>,
}

impl<T> Constraints<T> {
    pub fn clear(&mut self) {
        self.inputs.clear();
        self.movers.clear();
    }

    #[inline]
    pub fn push(&mut self, input: T, movers: [Mover; 2]) {
        self.inputs.push(input);
        self.movers.push(movers);
    }

    /// For an unused lane, they are still.
    #[inline(always)]
    fn movers_of(&self, index: u32) -> [Mover; 2] {
        *self.movers.get(index as usize).unwrap_or(&[STILL; 2])
    }
}

/// Keeps its memory from one tick to the next.
#[derive(Default)]
pub struct Solver {
    /// After a tick, each joint's three impulses and its force.
    pub joint_results: Vec<Quad>,
    contact_colouring: Colouring,
    joint_colouring: Colouring,
    /// What gravity and the contacts' present impulses add to each mover's velocity in a substep.
    /// With this, a warm start needs no pass over the contacts.
    gains: Vec<Quad>,
    /// The velocities before a pass over the contacts.
    earlier_velocities: Vec<Quad>,
}

impl Solver {
    /// Advances the movers, and gives `touches` the results of their `contacts`.
    pub fn solve<L: Lanes>(
        &mut self,
        movers: &mut Movers,
        contacts: &Constraints<Quad>,
        joints: &Constraints<JointInput>,
        touches: &mut [Touch],
        tuning: &Tuning,
    ) {
        movers.movements.clear();
        movers.movements.resize(movers.len(), [0.0; 4]);
        let gravity = tuning.gravity * SUBSTEP_SECONDS;
        self.gains.clone_from(&movers.movements);
        self.gains[FIRST_BODY as usize..movers.first_rod as usize]
            .fill([gravity.x, gravity.y, 0.0, 0.0]);

        let mut contact_blocks = self.prepare_contacts::<L>(contacts, touches, movers);
        let mut joint_blocks = self.prepare_joints::<L>(joints, movers);
        for substep in 1..=SUBSTEPS {
            self.accelerate::<L>(movers, tuning);
            correct_joints(&mut joint_blocks, movers);
            self.correct_contacts(&mut contact_blocks, movers, tuning);
            advance::<L>(movers);
            relax_joints(&mut joint_blocks, movers);
            // What meets only in the next tick keeps its speed, to be reported and bounced then.
            let max_gap = if substep == SUBSTEPS { tuning.slop } else { f32::INFINITY };
            self.relax_contacts(&mut contact_blocks, movers, max_gap);
        }
        self.finish_contacts(&contact_blocks, movers, touches, tuning);
        self.finish_joints(&joint_blocks, joints.inputs.len());
    }

    fn prepare_contacts<L: Lanes>(
        &mut self,
        contacts: &Constraints<Quad>,
        touches: &[Touch],
        movers: &Movers,
    ) -> Scratch<ContactBlock<L>> {
        self.contact_colouring.pack(&contacts.movers, movers.len());
        let unused = Touch::default();
        let mut blocks = Scratch::default();
        L::vectorize(
            #[inline(always)]
            || {
                for indices in &self.contact_colouring.blocks {
                    let block = ContactBlock::new(
                        |lane| touches.get(indices[lane] as usize).unwrap_or(&unused),
                        |lane| contacts.inputs.get(indices[lane] as usize).unwrap_or(&[0.0; 4]),
                        |lane| contacts.movers_of(indices[lane]),
                        movers,
                    );
                    block.warm_start(&mut self.gains);
                    blocks.push(block);
                }
            },
        );
        blocks
    }

    fn prepare_joints<L: Lanes>(
        &mut self,
        joints: &Constraints<JointInput>,
        movers: &Movers,
    ) -> Scratch<JointBlock<L>> {
        self.joint_colouring.pack(&joints.movers, movers.len());
        let unused = JointInput::default();
        let mut blocks = Scratch::default();
        L::vectorize(
            #[inline(always)]
            || {
                for indices in &self.joint_colouring.blocks {
                    blocks.push(JointBlock::new(
                        |lane| joints.inputs.get(indices[lane] as usize).unwrap_or(&unused),
                        |lane| joints.movers_of(indices[lane]),
                        movers,
                    ));
                }
            },
        );
        blocks
    }

    /// Applies drag, gravity and the contacts' last impulses.
    fn accelerate<L: Lanes>(&self, movers: &mut Movers, tuning: &Tuning) {
        let drag_factor = tuning.drag_factor;
        L::vectorize(
            #[inline(always)]
            || {
                let bodies = &mut movers.velocities[FIRST_BODY as usize..movers.first_rod as usize];
                for velocity in bodies.as_flattened_mut() {
                    *velocity *= drag_factor;
                }
                let gains = self.gains.as_flattened();
                for (velocity, gain) in movers.velocities.as_flattened_mut().iter_mut().zip(gains) {
                    *velocity += gain;
                }
            },
        );
    }

    fn correct_contacts<L: Lanes>(
        &mut self,
        blocks: &mut [ContactBlock<L>],
        movers: &mut Movers,
        tuning: &Tuning,
    ) {
        self.earlier_velocities.clone_from(&movers.velocities);
        L::vectorize(
            #[inline(always)]
            || {
                let velocities = &mut movers.velocities[..];
                for block in blocks {
                    block.correct(velocities, tuning);
                }
                self.add_to_gains(velocities);
            },
        );
    }

    fn relax_contacts<L: Lanes>(
        &mut self,
        blocks: &mut [ContactBlock<L>],
        movers: &mut Movers,
        max_gap: f32,
    ) {
        self.earlier_velocities.clone_from(&movers.velocities);
        L::vectorize(
            #[inline(always)]
            || {
                let velocities = &mut movers.velocities[..];
                let movements = &movers.movements[..velocities.len()];
                for block in blocks {
                    block.measure(movements);
                    block.relax(velocities, L::splat(max_gap));
                }
                self.add_to_gains(velocities);
            },
        );
    }

    /// Adds what a pass over the contacts has done.
    #[inline(always)]
    fn add_to_gains(&mut self, velocities: &[Quad]) {
        let changes = velocities.as_flattened().iter().zip(self.earlier_velocities.as_flattened());
        for (gain, (now, earlier)) in self.gains.as_flattened_mut().iter_mut().zip(changes) {
            *gain += now - earlier;
        }
    }

    fn finish_contacts<L: Lanes>(
        &self,
        blocks: &[ContactBlock<L>],
        movers: &mut Movers,
        touches: &mut [Touch],
        tuning: &Tuning,
    ) {
        L::vectorize(
            #[inline(always)]
            || {
                for (block, indices) in blocks.iter().zip(&self.contact_colouring.blocks) {
                    block.bounce(&mut movers.velocities, tuning);
                    let results = block.results();
                    for (lane, &index) in indices.iter().enumerate() {
                        let Some(touch) = touches.get_mut(index as usize) else { break };
                        touch.results = results.quads[lane];
                        touch.is_pressed = results.pressed & (1 << lane) != 0;
                    }
                }
            },
        );
    }

    fn finish_joints<L: Lanes>(&mut self, blocks: &[JointBlock<L>], joint_count: usize) {
        // The last is for unused lanes.
        self.joint_results.resize(joint_count + 1, [0.0; 4]);
        L::vectorize(
            #[inline(always)]
            || {
                for (block, indices) in blocks.iter().zip(&self.joint_colouring.blocks) {
                    for (&index, result) in indices.iter().zip(block.results()) {
                        self.joint_results[index as usize] = result;
                    }
                }
            },
        );
    }
}

fn correct_joints<L: Lanes>(blocks: &mut [JointBlock<L>], movers: &mut Movers) {
    let velocities = &mut movers.velocities[..];
    L::vectorize(
        #[inline(always)]
        || {
            for block in &*blocks {
                block.warm_start(velocities);
            }
            for block in blocks {
                block.correct(velocities);
            }
        },
    );
}

fn relax_joints<L: Lanes>(blocks: &mut [JointBlock<L>], movers: &mut Movers) {
    let velocities = &mut movers.velocities[..];
    let movements = &movers.movements[..];
    L::vectorize(
        #[inline(always)]
        || {
            for block in blocks {
                block.measure(movements);
                block.relax(velocities);
            }
        },
    );
}

/// Moves the movers for one substep.
fn advance<L: Lanes>(movers: &mut Movers) {
    L::vectorize(
        #[inline(always)]
        || {
            let velocities = movers.velocities.as_flattened();
            for (movement, velocity) in
                movers.movements.as_flattened_mut().iter_mut().zip(velocities)
            {
                *movement += velocity * SUBSTEP_SECONDS;
            }
        },
    );
}
