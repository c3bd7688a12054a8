//! What the bot sees of the match when it makes a decision.

use super::Difficulty;
use super::role::Role;
use crate::data::{Data, DeviceId, DeviceKind, Gun, Material, MaterialId, Prerequisite};
use crate::rules::{Beam, Command, Condition, Device, Treasury};
use crate::rules::{conversion_cost, count_devices, missing_prerequisite, stops_shot};
use tickwright::physics::{LinkId, Truss};
use tickwright::{Entity, Rng, Seat, Vec2, World};

/// A beam counts as a floor or a wall when its slope from that direction is less than this.
const MAX_SLOPE: f32 = 0.25;

pub struct Situation<'a> {
    pub world: &'a World,
    pub data: &'a Data,
    pub truss: &'a Truss,
    pub seat: Seat,
    pub difficulty: Difficulty,
    pub treasury: Treasury,
    /// The beams of its own fort.
    pub beams: Vec<OwnBeam>,
    pub own_devices: Vec<SeenDevice<'a>>,
    /// It holds at least one reactor.
    pub enemy_devices: Vec<SeenDevice<'a>>,
    /// The centre of its own reactor.
    pub own_reactor: Vec2,
    /// The centre of the nearest enemy reactor.
    pub enemy_reactor: Vec2,
}

pub struct SeenDevice<'a> {
    pub entity: Entity,
    pub device: Device,
    pub kind: &'a DeviceKind,
    pub role: Role,
    pub condition: Condition,
    pub centre: Vec2,
}

pub struct OwnBeam {
    pub entity: Entity,
    pub link: LinkId,
    pub material: MaterialId,
    pub condition: Condition,
    pub segment: [Vec2; 2],
}

impl OwnBeam {
    pub fn centre(&self) -> Vec2 {
        let [a, b] = self.segment;
        a.midpoint(b)
    }

    pub fn is_floor(&self) -> bool {
        is_floor(self.segment)
    }

    pub fn is_wall(&self) -> bool {
        is_wall(self.segment)
    }
}

pub fn is_floor([a, b]: [Vec2; 2]) -> bool {
    (b.y - a.y).abs() < MAX_SLOPE * (b.x - a.x).abs()
}

pub fn is_wall([a, b]: [Vec2; 2]) -> bool {
    (b.x - a.x).abs() < MAX_SLOPE * (b.y - a.y).abs()
}

impl<'a> Situation<'a> {
    /// `None` when the seat or its enemies are out.
    pub fn new(
        world: &'a World,
        truss: &'a Truss,
        seat: Seat,
        difficulty: Difficulty,
    ) -> Option<Self> {
        let data = world.data::<Data>();
        let mut own_devices = Vec::new();
        let mut enemy_devices = Vec::new();
        for (entity, &device, &condition) in &mut world.query::<(Entity, &Device, &Condition)>() {
            let Some(owner) = condition.owner else { continue };
            let Some(centre) = device.centre(world) else { continue };
            let kind = data.device(device.kind);
            let role = Role::of(data, kind);
            let seen = SeenDevice { entity, device, kind, role, condition, centre };
            if owner == seat {
                own_devices.push(seen);
            } else if data.team(owner) != data.team(seat) {
                enemy_devices.push(seen);
            }
        }

        let own_reactor = reactors(&own_devices).next()?;
        let enemy_reactor = reactors(&enemy_devices)
            .min_by(|a, b| a.distance(own_reactor).total_cmp(&b.distance(own_reactor)))?;

        let mut beams = Vec::new();
        for (entity, beam, &condition) in &mut world.query::<(Entity, &Beam, &Condition)>() {
            if condition.owner == Some(seat) {
                let Beam { link, material, .. } = *beam;
                beams.push(OwnBeam {
                    entity,
                    link,
                    material,
                    condition,
                    segment: truss.segment(link),
                });
            }
        }

        Some(Self {
            world,
            data,
            truss,
            seat,
            difficulty,
            treasury: Treasury::of(world, seat),
            beams,
            own_devices,
            enemy_devices,
            own_reactor,
            enemy_reactor,
        })
    }

    /// How many of its own devices have `role`.
    pub fn count_own(&self, role: Role) -> usize {
        self.own_devices.iter().filter(|seen| seen.role == role).count()
    }

    /// How many of its enemies' devices have `role`.
    pub fn count_enemy(&self, role: Role) -> usize {
        self.enemy_devices.iter().filter(|seen| seen.role == role).count()
    }

    pub fn count_enemy_reactors(&self) -> usize {
        reactors(&self.enemy_devices).count()
    }

    /// How far `point` is from its own reactor towards the enemy. It is negative behind that.
    pub fn distance_forward(&self, point: Vec2) -> f32 {
        (point.x - self.own_reactor.x) * (self.enemy_reactor.x - self.own_reactor.x).signum()
    }

    /// Where its fort is fixed to the ground. A foundation comes once for each of its beams.
    pub fn foundations(&self) -> impl Iterator<Item = Vec2> {
        let joints = self.beams.iter().flat_map(|beam| self.truss.ends(beam.link));
        joints.filter(|&joint| self.truss.is_pinned(joint)).map(|joint| self.truss.position(joint))
    }

    /// Whether its fort hangs from a ceiling.
    pub fn is_hanging(&self) -> bool {
        self.foundations().all(|at| at.y < self.own_reactor.y)
    }

    /// The ore that is nearer to its fort than to any other.
    pub fn own_ore(&self) -> Vec<Vec2> {
        let map = &self.data.field.map;
        let forts: Vec<&Vec2> = map.forts.iter().filter_map(|fort| fort.joints.first()).collect();
        let nearest_fort = |ore: Vec2| {
            let distance = |fort: usize| forts[fort].distance(ore);
            (0..forts.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        };
        let own = map.ore.iter().filter(|&&ore| nearest_fort(ore) == Some(self.seat.index()));
        own.copied().collect()
    }

    /// Whether any enemy has a beam that reflects rays.
    pub fn enemy_has_shields(&self) -> bool {
        let team = self.data.team(self.seat);
        self.world.query::<(&Beam, &Condition)>().iter().any(|(beam, condition)| {
            let is_enemy = condition.owner.is_some_and(|owner| self.data.team(owner) != team);
            is_enemy && self.data.material(beam.material).reflects_beams
        })
    }

    /// Whether any beam at all lies between these points.
    pub fn is_beam_between(&self, from: Vec2, to: Vec2) -> bool {
        self.truss.cast([from, to], 0.0, |_| true).is_some()
    }

    /// Whether `link` is in the way of its own shots from `gun`.
    pub fn stops_own_shot(&self, link: LinkId, gun: &Gun) -> bool {
        let kind = self.data.projectile(gun.shot);
        stops_shot(self.world, self.truss, link, kind, self.data.team(self.seat))
    }

    pub fn fires_ray(&self, gun: &Gun) -> bool {
        self.data.projectile(gun.shot).is_ray()
    }

    /// The name of the first thing that it lacks to meet `prerequisite`.
    pub fn missing<'p>(&self, prerequisite: &'p Prerequisite) -> Option<&'p str> {
        missing_prerequisite(self.world, self.seat, prerequisite)
    }

    /// The kind of device with this name, unless it has one already or is building one.
    pub fn unstarted_device(&self, save_name: &str) -> Option<DeviceId> {
        if count_devices(self.world, self.seat, save_name) > 0 {
            return None;
        }
        self.data.find_device(save_name)
    }

    /// The first material that it can build with and that `is_wanted` accepts.
    pub fn find_material(&self, is_wanted: impl Fn(&Material) -> bool) -> Option<MaterialId> {
        let (id, _) = self.data.each_material().find(|(_, material)| {
            material.enabled
                && self.missing(&material.prerequisite).is_none()
                && is_wanted(material)
        })?;
        Some(id)
    }

    /// An order to convert a beam, if that can be done and paid for now.
    pub fn convert(&self, beam: Entity, material: MaterialId) -> Option<Command> {
        let cost = conversion_cost(self.world, self.seat, beam, material).ok()?;
        Treasury::check_funds(self.world, self.seat, cost).ok()?;
        Some(Command::Convert { beam, material })
    }

    /// Its beams that `is_wanted` accepts, in a random order. `limit` bounds the work on a huge
    /// fort.
    pub fn sample_beams(
        &self,
        rng: &mut Rng,
        limit: usize,
        is_wanted: impl Fn(&OwnBeam) -> bool,
    ) -> Vec<&OwnBeam> {
        let mut beams: Vec<_> = self.beams.iter().filter(|beam| is_wanted(beam)).collect();
        rng.shuffle(&mut beams);
        beams.truncate(limit);
        beams
    }
}

/// The centres of the reactors among `devices`.
fn reactors(devices: &[SeenDevice]) -> impl Iterator<Item = Vec2> {
    devices.iter().filter(|seen| seen.kind.vital).map(|seen| seen.centre)
}
