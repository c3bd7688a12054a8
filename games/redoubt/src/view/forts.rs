//! Beams, joints and devices.

use super::{layer, team_color};
use crate::data::{Data, DeviceKind};
use crate::rules::{Aim, Beam, Condition, Device, Mount, Pose, Weapon};
use std::f32::consts::TAU;
use tickwright::physics::{Bodies, LinkId, NodeId, Truss};
use tickwright::{Canvas, Color, Emitter, Entity, Item, Name, TICK_SECONDS, Vec2, View, math};

/// The length of a beam's sprite.
const SPRITE_LENGTH: f32 = 100.0;
/// The stress from which a beam flashes.
const ALARMING: f32 = 0.7;
const RECOIL_SECONDS: f32 = 0.45;
const SOOT: Color = Color::hex(0x6b5f58);
const SMOULDER: Emitter = Emitter::new("smoke", 3)
    .life(1.2, 1.8)
    .speed(30.0, 70.0)
    .spread(0.4)
    .scale(0.2, 0.8)
    .spin(1.0)
    .tint(Color::hex(0x45403f).faded(0.6), Color::hex(0x8d8a88).faded(0.0));

/// The truss as it stands between two ticks.
pub struct Frame<'a> {
    view: &'a View<'a>,
    now: std::cell::Ref<'a, Truss>,
    before: std::cell::Ref<'a, Truss>,
}

impl<'a> Frame<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        Self { view, now: view.world.resource(), before: view.before.resource() }
    }

    fn position(&self, node: NodeId) -> Vec2 {
        let now = self.now.position(node);
        // An id may have gone to another joint in the meantime.
        let before = Some(node)
            .filter(|&node| self.before.has_node(node))
            .map(|node| self.before.position(node));
        before
            .filter(|before| before.distance(now) < 80.0)
            .unwrap_or(now)
            .lerp(now, self.view.blend)
    }

    pub fn segment(&self, link: LinkId) -> [Vec2; 2] {
        self.now.ends(link).map(|node| self.position(node))
    }

    pub fn pose(&self, device: &Device) -> Option<Pose> {
        match device.mount {
            Mount::Beam { beam, along, side } => {
                Some(Pose::on_beam(self.segment(self.view.get::<Beam>(beam)?.link), along, side))
            }
            Mount::Ground(pose) => Some(pose),
            Mount::Loose(body) => {
                let [before, now] = [self.view.before, self.view.world]
                    .map(|at| at.resource::<Bodies>().get(body).map(Pose::of_body));
                let (now, before, blend) = (now?, before.or(now)?, self.view.blend);
                Some(Pose {
                    foot: before.foot.lerp(now.foot, blend),
                    up: before.up.lerp(now.up, blend).normalize_or(now.up),
                })
            }
        }
    }
}

/// Stretches a beam's sprite between two points, lit from above whichever way it was built.
pub fn beam_sprite(canvas: &mut Canvas, sprite: impl Into<Name>, [a, b]: [Vec2; 2]) -> &mut Item {
    let (from, span) =
        if (b - a).dot(Vec2::new(1.0, -0.2)) >= 0.0 { (a, b - a) } else { (b, a - b) };
    canvas
        .sprite(sprite, from)
        .stretch(span.length() / SPRITE_LENGTH, 1.0)
        .face(span.normalize_or(Vec2::X))
}

pub fn draw(view: &View, canvas: &mut Canvas, showing_stress: bool) {
    let frame = Frame::new(view);
    let [min, max] = canvas.layer(layer::BEAMS).visible();
    let in_sight = |at: Vec2| at.clamp(min, max).distance_squared(at) < 300.0 * 300.0;
    let mut materials: Vec<_> = view.data::<Data>().each_material().collect();
    // What shots pass through is behind, and the rest goes in the order of the list.
    materials.sort_by_key(|(_, material)| material.collides_with_enemy_projectiles);
    for (id, _) in materials {
        for (entity, beam, condition) in view
            .query::<(Entity, &Beam, &Condition)>()
            .iter()
            .filter(|(_, beam, _)| beam.material == id)
        {
            let segment = frame.segment(beam.link);
            if in_sight(segment[0]) {
                draw_beam(&frame, canvas, entity, beam, condition, showing_stress);
            }
        }
    }
    canvas.layer(layer::JOINTS);
    let field = crate::rules::field(view);
    for node in frame.now.nodes() {
        let at = frame.position(node);
        let ground = frame.now.is_pinned(node).then(|| field.terrain.nearest(at, 30.0)).flatten();
        match ground {
            _ if !in_sight(at) => {}
            Some(ground) => _ = canvas.sprite("foundation", at).face(ground.normal.perp()),
            None => _ = canvas.sprite("joint", at),
        }
    }
    canvas.layer(layer::DEVICES);
    for (entity, device, condition) in &mut view.query::<(Entity, &Device, &Condition)>() {
        if let Some(pose) = frame.pose(device).filter(|pose| in_sight(pose.foot)) {
            draw_device(view, canvas, entity, device, condition, pose);
        }
    }
}

fn draw_beam(
    frame: &Frame,
    canvas: &mut Canvas,
    entity: Entity,
    beam: &Beam,
    condition: &Condition,
    showing_stress: bool,
) {
    let [a, b] = frame.segment(beam.link);
    let stress = frame.now.stress(beam.link).abs();
    let material = frame.view.data::<Data>().material(beam.material);
    let now = frame.view.tick();
    if !condition.is_finished() {
        beam_sprite(canvas, "scaffold", [a, b]);
    }
    let grain = Color::WHITE.mix(SOOT, (entity.index() * 5 % 7) as f32 * 0.025);
    let tint = grain
        .mix(SOOT, 0.8 * condition.damage() + if condition.owner.is_none() { 0.25 } else { 0.0 });
    let tint = tint.faded(if condition.is_finished() { 1.0 } else { 0.85 * condition.built });
    let ajar = (math::min(
        now.since(beam.open[0]) as f32 + frame.view.blend,
        beam.open[1].since(now) as f32,
    ) / 20.0)
        .clamp(0.0, 1.0);
    if material.is_door && ajar > 0.0 {
        // It swings up and out about its higher end, and leaves its frame.
        let (hinge, edge) = if a.y < b.y { (a, b) } else { (b, a) };
        let outwards =
            if frame.view.data::<Data>().field.map.is_on_the_left(hinge) { -1.0 } else { 1.0 };
        beam_sprite(canvas, "scaffold", [a, b]);
        beam_sprite(
            canvas,
            &material.sprite,
            [hinge, hinge + Vec2::from_angle(1.7 * outwards * ajar).rotate(edge - hinge)],
        )
        .tint(tint);
        return;
    }
    beam_sprite(canvas, &material.sprite, [a, b]).tint(tint.faded(1.0 - 0.7 * ajar));
    if condition.damage() > 0.15 {
        beam_sprite(canvas, "beam_cracks", [a, b])
            .tint(Color::WHITE.faded(1.6 * condition.damage()));
    }
    let pulse = 0.5 + 0.5 * math::sin(frame.view.seconds() * 14.0);
    if showing_stress {
        let cool = Color::hex(0x2f7bff).mix(Color::hex(0xffe14b), 2.0 * stress.sqrt());
        canvas.line(
            a,
            b,
            11.0,
            cool.mix(Color::hex(0xff2a1a), 2.0 * stress.sqrt() - 1.0).faded(0.9),
        );
    } else if stress > ALARMING {
        canvas.line(a, b, 14.0, Color::hex(0xff3020).faded(0.55 * pulse));
    } else if condition.repairing {
        canvas.line(a, b, 14.0, Color::hex(0x50ff90).faded(0.12 + 0.12 * pulse)).additive();
    }
}

/// How one device looks at the moment.
pub struct Look {
    pub tint: Color,
    pub team: Color,
    pub damage: f32,
    pub aim: Option<Aim>,
    /// From 1 just after a shot down to 0.
    pub recoil: f32,
    pub turns: f32,
}

pub fn device_sprites(canvas: &mut Canvas, kind: &DeviceKind, pose: Pose, look: &Look) {
    let facing = if look.aim.is_some_and(|aim| aim.direction().dot(pose.up.perp()) < 0.0) {
        -1.0
    } else {
        1.0
    };
    if let Some((gun, aim)) = kind.gun.as_ref().zip(look.aim) {
        let at = pose.above(gun.barrel.height)
            - aim.direction() * (0.2 * gun.barrel.length * look.recoil);
        canvas
            .sprite(&gun.barrel.sprite, at)
            .stretch(1.0, facing)
            .face(aim.direction())
            .tint(look.tint);
    }
    let name = Name::from(&kind.sprite);
    let opacity = f32::from(look.tint.0[3]) / 255.0;
    let coats = [
        (name, look.tint),
        (name.then("_team"), look.team.faded(opacity)),
        (name.then("_damage"), look.tint.faded(1.8 * look.damage)),
    ];
    let worn = coats.into_iter().zip([true, kind.coats[0], kind.coats[1]]);
    for ((sprite, tint), _) in worn.filter(|((_, tint), exists)| *exists && tint.0[3] > 0) {
        canvas.sprite(sprite, pose.foot).stretch(facing, 1.0).face(pose.up.perp()).tint(tint);
    }
    if let Some(rotor) = &kind.rotor {
        let hub = pose.above(rotor.height);
        canvas
            .sprite(&rotor.sprite, hub)
            .rotate(TAU * (look.turns * rotor.turns_per_second).fract())
            .tint(look.tint);
        if rotor.glows {
            let glow =
                Color::hex(0x7dffe0).faded(opacity * (0.42 + 0.12 * math::sin(3.0 * look.turns)));
            canvas.sprite("glow", hub).scale(2.1).tint(glow).additive();
        }
    }
}

fn draw_device(
    view: &View,
    canvas: &mut Canvas,
    entity: Entity,
    device: &Device,
    condition: &Condition,
    pose: Pose,
) {
    let kind = view.data::<Data>().device(device.kind);
    let weapon = view.get::<Weapon>(entity).map(|weapon| *weapon);
    let since_shot = weapon
        .filter(|weapon| weapon.fired_at.0 > 0)
        .map(|weapon| (view.tick().since(weapon.fired_at) as f32 + view.blend) * TICK_SECONDS);
    let look = Look {
        tint: if condition.owner.is_none() {
            Color::WHITE.mix(SOOT, 0.25)
        } else if condition.is_finished() {
            Color::WHITE
        } else {
            Color::hex(0xcfe2ff).faded(0.4 + 0.45 * condition.built)
        },
        team: team_color(view, condition.owner),
        damage: condition.damage(),
        // The barrel of a wreck lies along it.
        aim: Some(weapon.map_or(
            Aim { angle: pose.up.perp().to_angle(), power: 0.0, target: Vec2::ZERO },
            |weapon| weapon.aim,
        )),
        recoil: since_shot
            .map_or(0.0, |seconds| math::pow(math::max(0.0, 1.0 - seconds / RECOIL_SECONDS), 2.0)),
        turns: entity.index() as f32 * 0.37
            + if condition.working_for().is_some() { view.seconds() } else { 0.0 },
    };
    device_sprites(canvas, kind, pose, &look);

    let top = pose.above(kind.selection_height + 10.0);
    if weapon.is_some_and(|weapon| weapon.automatic) && condition.owner == view.seat {
        canvas.sprite("icon_auto", top + Vec2::X * 42.0).scale(0.4).layer(layer::GUIDES);
    }
    if look.damage > 0.45 {
        for puff in 0..3 {
            let phase = view.seconds() / 1.8 + puff as f32 / 3.0;
            let seed = entity.index() * 977 + phase as u32 * 3 + puff;
            canvas
                .particles(
                    &SMOULDER,
                    pose.above(0.7 * kind.selection_height),
                    1.8 * phase.fract(),
                    seed,
                )
                .rotate(-1.4);
        }
    }
    let reloading = weapon.filter(|weapon| {
        condition.owner == view.seat && weapon.ready_at > view.tick() && weapon.rounds == 0
    });
    let reloaded = reloading.map(|weapon| {
        view.tick().since(weapon.fired_at) as f32 / weapon.ready_at.since(weapon.fired_at) as f32
    });
    let gauges = [
        (!condition.is_finished()).then_some((condition.built, Color::hex(0x6fc3ff))),
        (look.damage > 0.01).then_some((
            condition.health,
            Color::hex(0xff5a47).mix(Color::hex(0x7be06a), condition.health),
        )),
        reloaded.map(|share| (share, Color::hex(0xffc24b))),
    ];
    let height = math::max(6.0, 4.0 * canvas.pixel());
    let gauges = gauges.into_iter().flatten().filter(|_| condition.owner.is_some());
    for (row, (share, color)) in gauges.enumerate() {
        let centre = top - Vec2::Y * (1.4 * height * row as f32);
        canvas
            .rect(centre, Vec2::new(56.0, height) + 0.4 * height, Color::hex(0x1b2433).faded(0.85))
            .round(height)
            .layer(layer::GUIDES);
        canvas
            .rect(centre - Vec2::X * 28.0 * (1.0 - share), Vec2::new(56.0 * share, height), color)
            .round(height)
            .layer(layer::GUIDES);
    }
}
