//! One tick of the rigid bodies.

use super::collision::{Continuous, FastBody, Scene};
use super::digest::digest;
use super::record::{Activity, BodyRecord};
use super::sleep::Islands;
use super::solver::{Constraints, FIRST_BODY, JointInput, Mover, STILL, Solver};
use super::tuning::Tuning;
use super::{Bodies, Joint, JointId};
use crate::lanes::{Kernel, Lanes};
use crate::{Environment, Terrain, Truss};

/// What a step works in. No result depends on what it held before.
#[derive(Default)]
pub struct Workspace {
    scene: Scene,
    joints: Constraints<JointInput>,
    /// For the slot of each body that is awake, its mover.
    movers_by_slot: Vec<Mover>,
    solver: Solver,
    continuous: Continuous,
    islands: Islands,
}

impl Bodies {
    /// Advances one tick. Tolerances go by [`Environment::node_radius`], which should be about a
    /// tenth of the size of a usual body.
    pub fn step(&mut self, terrain: &Terrain, environment: &Environment) {
        self.advance(None, terrain, environment);
    }

    /// Like [`step`](Self::step), and bodies also push and are pushed by the links that are in a
    /// [group](Truss::set_group). Call it just before the truss's own step. A body that is added
    /// across a link passes through it until they have parted.
    pub fn step_with(&mut self, truss: &mut Truss, terrain: &Terrain, environment: &Environment) {
        let has_links = truss.link_count() > 0;
        self.advance(has_links.then_some(truss), terrain, environment);
    }

    /// Straight after a step, the joints that broke in it. They are gone.
    pub fn broken(&self) -> &[(JointId, Joint)] {
        &self.broken
    }

    fn advance(&mut self, truss: Option<&mut Truss>, terrain: &Terrain, environment: &Environment) {
        self.broken.clear();
        self.close_gaps();
        self.notice_surroundings(terrain, environment);
        self.wake_disturbed();

        let has_new_bodies = self.counters.first_new_id != self.counters.next_id;
        let may_wake = !self.bodies.is_empty() && (truss.is_some() || has_new_bodies);
        if may_wake || !self.awake_bodies.is_empty() {
            let mut workspace = self.workspace.take().unwrap_or_default();
            let tuning = Tuning::new(environment);
            let step = Step { bodies: self, workspace: &mut workspace, truss, terrain, tuning };
            environment.path.run(step);
            self.workspace = Some(workspace);
        } else if !self.touches.is_empty() || self.contact_list.has_news() {
            self.touches.clear();
            self.contact_list.forget();
        }
        self.counters.first_new_id = self.counters.next_id;
    }

    /// Forgets what has been removed.
    fn close_gaps(&mut self) {
        if self.sleeping_touches.is_sparse() {
            self.sleeping_touches.compact();
        }
        if !self.bodies.is_sparse() && !self.joints.is_sparse() {
            self.awake_bodies.retain(|&slot| self.bodies.get(slot).is_some());
            self.awake_joints.retain(|&slot| self.joints.get(slot).is_some());
            return;
        }

        self.bodies.compact();
        self.joints.compact();
        for slot in 0..self.joints.end() {
            let slots = self.slots_of_joint(self.joints[slot].joint.bodies);
            self.joints[slot].slots = slots.expect("a joint goes with its bodies");
        }
        self.list_awake();
    }

    /// Wakes everything if the ground has changed, or any condition under which it came to rest.
    fn notice_surroundings(&mut self, terrain: &Terrain, environment: &Environment) {
        let Environment { gravity, node_radius, friction, bodies_sleep, .. } = *environment;
        let surroundings = digest(
            &[terrain.digest(), bodies_sleep.into()],
            &[gravity.x, gravity.y, node_radius, friction],
        );
        if self.counters.surroundings != surroundings && !self.bodies.is_empty() {
            self.counters.surroundings = surroundings;
            self.wake_all();
        }
    }
}

struct Step<'a> {
    bodies: &'a mut Bodies,
    workspace: &'a mut Workspace,
    truss: Option<&'a mut Truss>,
    terrain: &'a Terrain,
    tuning: Tuning,
}

impl Kernel for Step<'_> {
    fn run<L: Lanes>(mut self) {
        self.collide::<L>();
        self.load_joints();

        let Workspace { scene, joints, solver, .. } = &mut *self.workspace;
        let touches = &mut scene.touching.touches;
        solver.solve::<L>(
            &mut scene.movers,
            &scene.touching.contacts,
            joints,
            touches,
            &self.tuning,
        );
        self.stop_fast_bodies::<L>();

        self.store_touches();
        self.store_rods();
        self.store_bodies();
        self.store_joints();

        let Workspace { scene, joints, islands, .. } = self.workspace;
        let contacts = &scene.touching.contacts.movers;
        self.bodies.let_islands_sleep(islands, &scene.movers, contacts, &joints.movers);
        self.bodies.break_overloaded_joints();
    }
}

impl Step<'_> {
    /// Finds what touches, and wakes what that disturbs.
    fn collide<L: Lanes>(&mut self) {
        let Self { bodies, terrain, tuning, .. } = self;
        let scene = &mut self.workspace.scene;
        let truss = self.truss.as_deref();

        for slot in scene.resting.sleepers_near_new_fixed::<L>(bodies, tuning).iter().copied() {
            bodies.disturb(slot);
        }
        bodies.wake_disturbed();

        scene.collide::<L>(bodies, truss, terrain, tuning);
        bodies.disturb_each(&scene.touching.sleepers);
        if bodies.wake_disturbed() {
            scene.collide::<L>(bodies, truss, terrain, tuning);
            // Any that these touch in turn stand still for this tick, and wake in the next.
            bodies.disturb_each(&scene.touching.sleepers);
        }
    }

    fn load_joints(&mut self) {
        let Workspace { joints, movers_by_slot, .. } = &mut *self.workspace;
        let bodies = &*self.bodies;
        joints.clear();
        if bodies.awake_joints.is_empty() {
            return;
        }

        movers_by_slot.resize(bodies.bodies.end() as usize, STILL);
        for (mover, &slot) in (FIRST_BODY..).zip(&bodies.awake_bodies) {
            movers_by_slot[slot as usize] = mover;
        }
        for &slot in &bodies.awake_joints {
            let record = &bodies.joints[slot];
            let ends = record.slots.map(|slot| &bodies.bodies[slot]);
            let movers = [0, 1].map(|end| match ends[end].activity {
                Activity::Awake { .. } => movers_by_slot[record.slots[end] as usize],
                Activity::Asleep { .. } | Activity::Fixed => STILL,
            });
            joints.push(JointInput::new(record, ends), movers);
        }
    }

    fn stop_fast_bodies<L: Lanes>(&mut self) {
        let Workspace { scene, continuous, .. } = &mut *self.workspace;
        continuous.fast_bodies.clear();
        let awake = self.bodies.awake_bodies.iter().zip(&scene.first_shapes);
        for (mover, (&slot, &first_shape)) in (FIRST_BODY..).zip(awake) {
            let BodyRecord { body, bulk, .. } = &self.bodies.bodies[slot];
            let travel = scene.movers.movement(mover).travel(bulk.outer_radius);
            if travel > self.tuning.lookahead_limit(bulk.inner_radius) / 2.0 {
                continuous.fast_bodies.push(FastBody {
                    mover,
                    shapes: first_shape..first_shape + body.colliders().len() as u32,
                    inner_radius: bulk.inner_radius,
                    is_bullet: body.bullet,
                });
            }
        }
        continuous.stop_fast_bodies::<L>(scene, self.terrain, &self.tuning);
    }

    fn store_touches(&mut self) {
        let Scene { touching, candidates, .. } = &mut self.workspace.scene;
        let bodies = &mut *self.bodies;
        let is_quiet = bodies.touches.is_empty() && touching.touches.is_empty();
        if !is_quiet || bodies.contact_list.has_news() {
            bodies.contact_list.forget();
            bodies.contact_list.parted.clone_from(&touching.parted);
        }
        std::mem::swap(&mut bodies.touches, &mut touching.touches);
        bodies.ignored_pairs.clone_from(&candidates.ignored_pairs);
    }

    fn store_rods(&mut self) {
        let Scene { movers, rods, .. } = &self.workspace.scene;
        let Some(truss) = &mut self.truss else { return };
        for (mover, rod) in (movers.first_rod..).zip(rods) {
            let (velocity, spin) = movers.motion(mover);
            rod.transfer_momentum(truss, velocity, spin);
        }
    }

    fn store_bodies(&mut self) {
        let movers = &self.workspace.scene.movers;
        for (mover, &slot) in (FIRST_BODY..).zip(&self.bodies.awake_bodies) {
            self.bodies.bodies[slot].store(movers, mover, &self.tuning);
        }
    }

    fn store_joints(&mut self) {
        let results = &self.workspace.solver.joint_results;
        for (&slot, &[angular, across, along, force]) in
            self.bodies.awake_joints.iter().zip(results)
        {
            let record = &mut self.bodies.joints[slot];
            record.impulses = [angular, across, along];
            record.joint.force = force;
            if force > record.joint.strength {
                let joint = record.joint;
                self.bodies.broken.push((JointId(self.bodies.joints.key(slot)), joint));
            }
        }
    }
}

impl Bodies {
    fn break_overloaded_joints(&mut self) {
        for index in 0..self.broken.len() {
            let (id, _) = self.broken[index];
            self.remove_joint(id);
        }
    }
}
