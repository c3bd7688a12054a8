//! Where joints, beams and devices are between two ticks.

use crate::rules::{Beam, Device, Mount, Pose};
use std::cell::Ref;
use tickwright::physics::{Bodies, BodyId, LinkId, NodeId, Truss};
use tickwright::{Vec2, View, World};

/// No joint moves this far in a tick. If one seems to, its id has gone to another joint.
const MAX_JOINT_STEP: f32 = 80.0;

/// Blends the previous tick's positions into the current tick's.
pub struct Interpolated<'a> {
    view: &'a View<'a>,
    /// As it is at the current tick.
    pub truss: Ref<'a, Truss>,
    previous_truss: Ref<'a, Truss>,
}

impl<'a> Interpolated<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        Self { view, truss: view.world.resource(), previous_truss: view.before.resource() }
    }

    pub fn position(&self, joint: NodeId) -> Vec2 {
        let current = self.truss.position(joint);
        if self.previous_truss.has_node(joint) {
            let previous = self.previous_truss.position(joint);
            if previous.distance(current) < MAX_JOINT_STEP {
                return previous.lerp(current, self.view.blend);
            }
        }
        current
    }

    pub fn segment(&self, link: LinkId) -> [Vec2; 2] {
        self.truss.ends(link).map(|joint| self.position(joint))
    }

    pub fn pose(&self, device: &Device) -> Option<Pose> {
        match device.mount {
            Mount::Beam { beam, along, side } => {
                let link = self.view.get::<Beam>(beam)?.link;
                Some(Pose::on_beam(self.segment(link), along, side))
            }
            Mount::Ground(pose) => Some(pose),
            Mount::Loose(body) => self.body_pose(body),
        }
    }

    fn body_pose(&self, body: BodyId) -> Option<Pose> {
        let pose_in = |world: &World| world.resource::<Bodies>().get(body).map(Pose::of_body);
        let current = pose_in(self.view.world)?;
        let previous = pose_in(self.view.before).unwrap_or(current);
        Some(Pose {
            foot: previous.foot.lerp(current.foot, self.view.blend),
            up: previous.up.lerp(current.up, self.view.blend).normalize_or(current.up),
        })
    }
}
