use tickwright::*;

const EDGE: Vec2 = Vec2::new(600.0, 330.0);
const GOAL: u32 = 40;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "tickwright::serde")]
struct Ship {
    seat: Seat,
    at: Vec2,
    velocity: Vec2,
    heading: f32,
    wounds: u8,
    loaded_at: Tick,
    score: u32,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "tickwright::serde")]
struct Shot {
    from: Entity,
    at: Vec2,
    velocity: Vec2,
}

/// Fly, shoot, and be the first to reach the goal.
#[derive(Default)]
struct Arena;

impl Game for Arena {
    const NAME: &str = "arena";
    const ACTIONS: &[(&str, &str)] = &[
        ("left", "KeyA ArrowLeft PadMoveLeft"),
        ("right", "KeyD ArrowRight PadMoveRight"),
        ("thrust", "KeyW ArrowUp PadRightTrigger"),
        ("fire", "Space PadSouth"),
    ];
    type Input = [bool; 4]; // each of the actions, held or not
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Ship>("ship", &[("at", 0.25), ("velocity", 0.1), ("heading", 0.01)]);
        rules.replicated::<Shot>("shot", &[("at", 0.25), ("velocity", 0.1)]);
        rules.setup(|step| step.seats().for_each(|s| _ = step.spawn_for(s, (launch(step, s, 0),))));
        rules.predicted_system(steer).system(shoot);
    }

    fn score(world: &World, seat: Seat) -> Option<i64> {
        world.query::<&Ship>().iter().find(|ship| ship.seat == seat).map(|ship| ship.score.into())
    }

    fn bot(world: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        let mut ships = world.query::<&Ship>();
        let (own, others): (Vec<_>, Vec<_>) = ships.iter().partition(|s| s.seat == bot.seat());
        let Some(own) = own.first() else { return };
        let gaps = others.iter().map(|ship| ship.at + ship.velocity * 20.0 - own.at);
        let Some(gap) = gaps.min_by_key(|gap| gap.length() as u32) else { return };
        let off = math::wrap_angle(gap.to_angle() - own.heading);
        let restless = (world.tick().0 + 97 * u64::from(bot.seat().0)) % 300 < 50;
        orders.input = [off < -0.08, off > 0.08, gap.length() > 220.0 || restless, off.abs() < 0.5];
    }

    fn control(&mut self, _: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = ["left", "right", "thrust", "fire"].map(|action| actions.held(action));
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        canvas.camera = Camera::framing(-EDGE - 30.0, EDGE + 30.0, view.viewport);
        canvas.rect(Vec2::ZERO, 2.0 * EDGE + 36.0, Color::hex(0x1a2238)).round(24.0);
        canvas.rect(Vec2::ZERO, 2.0 * EDGE + 36.0, Color::hex(0x5ee0ff)).round(24.0).outline(2.0);
        let mut sky = Rng::new(1);
        for _ in 0..160 {
            let star = Vec2::new(sky.range(-1.0..1.0), sky.range(-1.0..1.0)) * EDGE;
            canvas.circle(star, sky.range(0.6..1.8), Color::WHITE.faded(sky.range(0.1..0.6)));
        }
        for (id, shot) in &mut view.query::<(Entity, &Shot)>() {
            let at = view.smooth(id, shot, |shot| shot.at);
            canvas.line(at, at - shot.velocity, 4.0, Color::hex(0xffe9a0));
        }
        for (id, ship) in &mut view.query::<(Entity, &Ship)>() {
            let (at, color) = (view.smooth(id, ship, |s| s.at), Color::distinct(ship.seat.0));
            let hull = [(0.0, 20.0), (2.5, 19.0), (3.1, 7.0), (-2.5, 19.0)];
            let hull = hull.map(|(turn, far)| at + Vec2::from_angle(ship.heading + turn) * far);
            canvas.circle(at, 26.0, color.faded(0.6 - 0.2 * f32::from(ship.wounds))).outline(2.0);
            canvas.polygon(&hull, None, color);
            let label = format!("{}  {}/{GOAL}", view.occupant(ship.seat), ship.score);
            canvas.text(label, at - Vec2::Y * 40.0, 16.0, color);
        }
        for LiveCue { cue, age, .. } in view.cues {
            let flash = Color::hex(0xffb050).faded(1.0 - 2.5 * age);
            canvas.circle(cue.at, 10.0 + 80.0 * cue.strength * age, flash).outline(4.0).additive();
        }
    }
}

fn launch(step: &Step<Arena>, seat: Seat, score: u32) -> Ship {
    let at = Vec2::from_angle(step.rng().range(0.0..6.3)) * EDGE * 0.9;
    Ship { seat, at, heading: (-at).to_angle(), score, ..Ship::default() }
}

fn steer(step: &Step<Arena>) {
    for (id, ship) in &mut step.query::<(Entity, &mut Ship)>() {
        let [left, right, thrust, fire] = step.input(ship.seat);
        ship.heading += 0.07 * (f32::from(right) - f32::from(left));
        let nose = Vec2::from_angle(ship.heading);
        ship.velocity = (ship.velocity + nose * 0.15 * f32::from(thrust)) * 0.98;
        ship.at = (ship.at + ship.velocity).clamp(-EDGE, EDGE);
        if fire && step.tick() >= ship.loaded_at {
            ship.loaded_at = step.tick() + 25;
            let shot = Shot { from: id, at: ship.at + nose * 20.0, velocity: nose * 11.0 };
            step.spawn_for(ship.seat, (shot,));
        }
    }
    step.query::<&mut Shot>().iter().for_each(|shot| shot.at += shot.velocity);
}

fn shoot(step: &Step<Arena>) {
    for (id, shot) in &mut step.query::<(Entity, &Shot)>() {
        let struck =
            |(id, ship): &(Entity, &Ship)| *id != shot.from && ship.at.distance(shot.at) < 24.0;
        let victim = step.query::<(Entity, &Ship)>().iter().find(struck).map(|(id, _)| id);
        if victim.is_some() || shot.at.abs().cmpgt(EDGE + 18.0).any() {
            step.despawn(id);
        }
        let Some(mut victim) = victim.and_then(|id| step.get_mut::<Ship>(id)) else { continue };
        victim.wounds += 1;
        step.cue(Cue::new("hit", victim.at).source(id).strength(victim.wounds.into()));
        if victim.wounds == 3 {
            *victim = launch(step, victim.seat, victim.score);
            drop(victim);
            let Some(mut scorer) = step.get_mut::<Ship>(shot.from) else { continue };
            scorer.score += 1;
            if scorer.score == GOAL {
                step.finish(Some(Arena::team(step, scorer.seat)));
            }
        }
    }
}

fn main() -> ExitCode {
    run::<Arena>()
}
