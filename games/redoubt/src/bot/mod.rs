//! The bot. It works from what it sees, and knows kinds of device only by what they do.

mod builder;
mod gunner;
mod shopping;
mod upkeep;

use crate::data::{Data, DeviceId, DeviceKind, Material, MaterialId};
use crate::rules::{Beam, Command, Condition, Device, Treasury, conversion, lacking};
use tickwright::physics::Truss;
use tickwright::{Bot, Entity, Rng, Seat, Skill, Tick, Vec2, World};

/// What sets the three skills apart.
struct Temper {
    /// Ticks between decisions, at least and at most. Longer than the usual input delay, so that
    /// it sees what came of one order before it gives the next.
    patience: [u32; 2],
    /// How far from its target it aims, in world units, as a standard deviation.
    error: f32,
    /// The chance, at each decision, that it sees to damage.
    care: f32,
}

fn temper(skill: Skill) -> Temper {
    match skill {
        Skill::Easy => Temper { patience: [200, 320], error: 130.0, care: 0.35 },
        Skill::Normal => Temper { patience: [70, 120], error: 45.0, care: 0.7 },
        Skill::Hard => Temper { patience: [40, 65], error: 12.0, care: 1.0 },
    }
}

#[derive(Default)]
struct Memory {
    next_decision: Tick,
    /// The weapon that it is working towards.
    ambition: Option<DeviceId>,
}

/// One look at the match.
struct Survey<'a> {
    world: &'a World,
    data: &'a Data,
    truss: &'a Truss,
    seat: Seat,
    temper: Temper,
    treasury: Treasury,
    beams: Vec<(Entity, Beam, Condition)>,
    own: Vec<Seen<'a>>,
    enemy: Vec<Seen<'a>>,
    /// The middle of its own reactor, and of the nearest enemy one.
    home: Vec2,
    goal: Vec2,
}

struct Seen<'a> {
    entity: Entity,
    device: Device,
    kind: &'a DeviceKind,
    condition: Condition,
    centre: Vec2,
}

pub fn play(world: &World, bot: &mut Bot) -> Vec<Command> {
    let data = world.data::<Data>();
    let stands_by = data.field.map.tutorial || data.rules.sandbox;
    if world.tick() < bot.memory::<Memory>().next_decision || stands_by {
        return Vec::new();
    }
    let temper = temper(bot.skill());
    let wait = temper.patience[0] + bot.rng().below(temper.patience[1] - temper.patience[0]);
    bot.memory::<Memory>().next_decision = world.tick() + wait.into();
    let truss = world.resource::<Truss>();
    let Some(survey) = Survey::new(world, &truss, bot.seat(), temper) else { return Vec::new() };
    let ambition =
        bot.memory::<Memory>().ambition.or_else(|| shopping::ambition(&survey, bot.rng()));
    let wishes = shopping::wishes(&survey, ambition);
    let rng = bot.rng();
    let saving = wishes.first().map(|&kind| survey.data.device(kind));
    let mending = rng.chance(survey.temper.care).then(|| upkeep::mend(&survey, rng)).flatten();
    let building = mending
        .or_else(|| upkeep::air(&survey))
        .or_else(|| builder::pursue(&survey, &wishes, rng))
        .or_else(|| upkeep::improve(&survey, rng));
    let commands = gunner::fire(&survey, saving, rng).into_iter().chain(building).collect();
    // Full stores mean that there is nowhere to put what it wants.
    let thwarted =
        survey.treasury.stock.metal >= survey.treasury.capacity.metal && rng.chance(0.15);
    let settled =
        thwarted || matches!(building, Some(Command::Place { kind, .. }) if Some(kind) == ambition);
    bot.memory::<Memory>().ambition = ambition.filter(|_| !settled);
    commands
}

impl<'a> Survey<'a> {
    /// `None` when the seat or its enemies are out.
    fn new(world: &'a World, truss: &'a Truss, seat: Seat, temper: Temper) -> Option<Self> {
        let data = world.data::<Data>();
        let mut own = Vec::new();
        let mut enemy = Vec::new();
        for (entity, &device, &condition) in &mut world.query::<(Entity, &Device, &Condition)>() {
            let (Some(owner), Some(centre)) = (condition.owner, device.centre(world)) else {
                continue;
            };
            let seen = Seen { entity, device, kind: data.device(device.kind), condition, centre };
            if owner == seat {
                own.push(seen);
            } else if data.team(owner) != data.team(seat) {
                enemy.push(seen);
            }
        }
        let home = own.iter().find(|seen| seen.kind.vital)?.centre;
        let reactors = enemy.iter().filter(|seen| seen.kind.vital).map(|seen| seen.centre);
        let goal = reactors.min_by(|a, b| a.distance(home).total_cmp(&b.distance(home)))?;
        let mut beams = world.query::<(Entity, &Beam, &Condition)>();
        let beams = beams
            .iter()
            .filter(|(_, _, it)| it.owner == Some(seat))
            .map(|(entity, beam, it)| (entity, *beam, *it))
            .collect();
        Some(Self {
            world,
            data,
            truss,
            seat,
            temper,
            treasury: Treasury::of(world, seat),
            beams,
            own,
            enemy,
            home,
            goal,
        })
    }

    /// How far `point` is from home towards the enemy.
    fn forwardness(&self, point: Vec2) -> f32 {
        (point.x - self.home.x) * (self.goal.x - self.home.x).signum()
    }

    /// Where its fort is fixed to the ground.
    fn footings(&self) -> impl Iterator<Item = Vec2> {
        let joints = self.beams.iter().flat_map(|(_, beam, _)| self.truss.ends(beam.link));
        joints.filter(|&node| self.truss.is_pinned(node)).map(|node| self.truss.position(node))
    }

    /// Whether its fort hangs from a ceiling.
    fn hangs(&self) -> bool {
        self.footings().all(|at| at.y < self.home.y)
    }

    /// The ore that is nearer to its fort than to any other.
    fn near_ore(&self) -> Vec<Vec2> {
        let forts = self
            .data
            .field
            .map
            .forts
            .iter()
            .filter_map(|fort| fort.joints.first())
            .collect::<Vec<_>>();
        let nearest = |ore: Vec2| {
            (0..forts.len())
                .min_by(|&a, &b| forts[a].distance(ore).total_cmp(&forts[b].distance(ore)))
        };
        self.data
            .field
            .map
            .ore
            .iter()
            .copied()
            .filter(|&ore| nearest(ore) == Some(self.seat.index()))
            .collect()
    }

    fn enemy_has(&self, wanted: impl Fn(&Material) -> bool) -> bool {
        let is_enemy = |it: &Condition| {
            it.owner.is_some_and(|owner| self.data.team(owner) != self.data.team(self.seat))
        };
        self.world
            .query::<(&Beam, &Condition)>()
            .iter()
            .any(|(beam, it)| is_enemy(it) && wanted(self.data.material(beam.material)))
    }

    /// The first material that it can build with and that is `wanted`.
    fn material(&self, wanted: impl Fn(&Material) -> bool) -> Option<MaterialId> {
        let usable = |material: &Material| {
            material.enabled && lacking(self.world, self.seat, &material.prerequisite).is_none()
        };
        self.data
            .each_material()
            .find(|(_, material)| usable(material) && wanted(material))
            .map(|(id, _)| id)
    }

    /// An order to convert a beam, if that can be done and paid for now.
    fn convert(&self, beam: Entity, material: MaterialId) -> Option<Command> {
        let cost = conversion(self.world, self.seat, beam, material).ok()?;
        Treasury::covers(self.world, self.seat, cost)
            .ok()
            .map(|()| Command::Convert { beam, material })
    }

    /// Its beams in a random order, at most `count`, which bounds the work on a huge fort.
    fn some_beams(
        &self,
        rng: &mut Rng,
        count: usize,
        wanted: impl Fn([Vec2; 2]) -> bool,
    ) -> Vec<(Entity, Beam, [Vec2; 2])> {
        let placed = self
            .beams
            .iter()
            .map(|&(entity, beam, _)| (entity, beam, self.truss.segment(beam.link)));
        let mut beams: Vec<_> = placed.filter(|(_, _, segment)| wanted(*segment)).collect();
        rng.shuffle(&mut beams);
        beams.truncate(count);
        beams
    }
}

fn is_floor([a, b]: [Vec2; 2]) -> bool {
    (b.y - a.y).abs() < 0.25 * (b.x - a.x).abs()
}

fn is_wall([a, b]: [Vec2; 2]) -> bool {
    (b.x - a.x).abs() < 0.25 * (b.y - a.y).abs()
}
