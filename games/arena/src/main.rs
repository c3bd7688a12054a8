// Arena: fly, shoot, and be the first to reach the goal. This file is the whole game, online play
// included. Speeds are in units a tick, of which there are 60 in a second. Angles are in radians.

use tickwright::*;

/// The bottom right corner of the arena. Its centre is at 0,0, and the y axis points down.
const EDGE: Vec2 = Vec2::new(600.0, 330.0);
/// How far beyond the edge the wall is, where shots end.
const WALL_GAP: f32 = 18.0;
/// How many kills win the match.
const GOAL: u32 = 40;

const TURN_RATE: f32 = 0.07;
const THRUST: f32 = 0.15;
/// The share of its speed that a ship keeps from one tick to the next.
const GLIDE: f32 = 0.98;
/// From a ship's centre to its tip.
const NOSE: f32 = 20.0;
const HIT_RADIUS: f32 = 24.0;
const FATAL_WOUNDS: u8 = 3;
const SHOT_SPEED: f32 = 11.0;
const RELOAD_TICKS: u64 = 25;

const FLOOR_COLOR: Color = Color::hex(0x1a2238);
const WALL_COLOR: Color = Color::hex(0x5ee0ff);
const SHOT_COLOR: Color = Color::hex(0xffe9a0);
const FLASH_COLOR: Color = Color::hex(0xffb050);

/// A component: state that an entity in the world has. Each seat, person or bot, has one ship.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "tickwright::serde")]
struct Ship {
    seat: Seat,
    at: Vec2,
    velocity: Vec2,
    heading: f32,
    wounds: u8,
    /// When it may next fire.
    loaded_at: Tick,
    score: u32,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "tickwright::serde")]
struct Shot {
    /// The ship that fired it.
    from: Entity,
    at: Vec2,
    velocity: Vec2,
}

/// A seat's input: which actions it holds down.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "tickwright::serde")]
struct Controls {
    left: bool,
    right: bool,
    thrust: bool,
    fire: bool,
}

/// It is empty, because everything that a match depends on lives in the world.
#[derive(Default)]
struct Arena;

impl Game for Arena {
    const NAME: &str = "arena";
    // Players at one machine all see the whole arena, so they need no split screen.
    const SCREEN: couch::Screen = couch::Screen::Shared;
    const ACTIONS: &[(&str, &str)] = &[
        ("left", "KeyA ArrowLeft PadMoveLeft"),
        ("right", "KeyD ArrowRight PadMoveRight"),
        ("thrust", "KeyW ArrowUp PadRightTrigger"),
        ("fire", "Space PadSouth"),
    ];

    type Input = Controls;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        // In snapshot mode guests are sent these, with each named field rounded to that step.
        rules.replicated::<Ship>("ship", &[("at", 0.25), ("velocity", 0.1), ("heading", 0.01)]);
        rules.replicated::<Shot>("shot", &[("at", 0.25), ("velocity", 0.1)]);

        // The setup runs once. The systems then run in every tick, in this order.
        rules.setup(spawn_ships);
        rules.predicted_system(fly);
        rules.system(resolve_hits);
    }

    fn score(world: &World, seat: Seat) -> Option<i64> {
        let ship = find_ship(world, seat)?;
        Some(ship.score.into())
    }

    fn figures(world: &World, seat: Seat) -> Vec<results::Figure> {
        let kills = find_ship(world, seat).map_or(0, |ship| ship.score);
        let all_kills: u32 = world.query::<&Ship>().iter().map(|ship| ship.score).sum();
        vec![results::Figure::new("Share of kills", 100 * kills / all_kills.max(1)).unit("%")]
    }

    fn bot(world: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        if let Some(ship) = find_ship(world, bot.seat())
            && let Some(target) = nearest_target(world, &ship)
        {
            orders.input = chase(&ship, target, world.tick());
        }
    }

    fn control(&mut self, _view: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = Controls {
            left: actions.held("left"),
            right: actions.held("right"),
            thrust: actions.held("thrust"),
            fire: actions.held("fire"),
        };
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        let corner = EDGE + 30.0;
        canvas.camera = Camera::framing(-corner, corner, view.viewport);

        draw_arena(canvas);
        draw_shots(view, canvas);
        draw_ships(view, canvas);
        draw_flashes(view, canvas);
    }
}

fn main() -> ExitCode {
    run::<Arena>()
}

// The rules. They take their time and their random numbers from `step`, and so give the same
// result on every machine.

fn spawn_ships(step: &Step<Arena>) {
    for seat in step.seats() {
        // An entity is a tuple of components, here of one.
        step.spawn_for(seat, (new_ship(step, seat),));
    }
}

/// A ship somewhere near the edge, facing the centre.
fn new_ship(step: &Step<Arena>, seat: Seat) -> Ship {
    let any_angle = step.rng().range(0.0..6.3);
    let at = Vec2::from_angle(any_angle) * EDGE * 0.9;
    Ship { seat, at, heading: (-at).to_angle(), ..Ship::default() }
}

/// It is predicted: a snapshot guest runs it too, so that its own ship answers at once.
fn fly(step: &Step<Arena>) {
    for (entity, ship) in &mut step.query::<(Entity, &mut Ship)>() {
        let controls = step.input(ship.seat);
        move_ship(ship, &controls);
        if controls.fire && step.tick() >= ship.loaded_at {
            fire(step, entity, ship);
        }
    }
    for shot in &mut step.query::<&mut Shot>() {
        shot.at += shot.velocity;
    }
}

fn move_ship(ship: &mut Ship, controls: &Controls) {
    let turn = f32::from(controls.right) - f32::from(controls.left);
    ship.heading += TURN_RATE * turn;
    if controls.thrust {
        ship.velocity += Vec2::from_angle(ship.heading) * THRUST;
    }
    ship.velocity *= GLIDE;
    ship.at = (ship.at + ship.velocity).clamp(-EDGE, EDGE);
}

fn fire(step: &Step<Arena>, entity: Entity, ship: &mut Ship) {
    let forward = Vec2::from_angle(ship.heading);
    let shot = Shot { from: entity, at: ship.at + forward * NOSE, velocity: forward * SHOT_SPEED };
    step.spawn_for(ship.seat, (shot,));
    ship.loaded_at = step.tick() + RELOAD_TICKS;
}

fn resolve_hits(step: &Step<Arena>) {
    let wall = EDGE + WALL_GAP;
    for (entity, shot) in &mut step.query::<(Entity, &Shot)>() {
        if let Some(victim) = ship_hit_by(step, shot) {
            step.despawn(entity);
            let is_destroyed = wound(step, victim, entity);
            if is_destroyed {
                award_kill(step, shot.from);
            }
        } else if shot.at.x.abs() > wall.x || shot.at.y.abs() > wall.y {
            step.despawn(entity);
        }
    }
}

fn ship_hit_by(world: &World, shot: &Shot) -> Option<Entity> {
    for (entity, ship) in &mut world.query::<(Entity, &Ship)>() {
        if entity != shot.from && ship.at.distance(shot.at) < HIT_RADIUS {
            return Some(entity);
        }
    }
    None
}

/// Returns whether that destroyed the ship, which then starts anew with its score.
fn wound(step: &Step<Arena>, victim: Entity, shot: Entity) -> bool {
    let Some(mut ship) = step.get_mut::<Ship>(victim) else { return false };
    ship.wounds += 1;
    // A cue asks for a sound or an effect, and cannot affect the match.
    step.cue(Cue::new("hit", ship.at).source(shot).strength(ship.wounds.into()));

    let is_destroyed = ship.wounds == FATAL_WOUNDS;
    if is_destroyed {
        *ship = Ship { score: ship.score, ..new_ship(step, ship.seat) };
    }
    is_destroyed
}

fn award_kill(step: &Step<Arena>, shooter: Entity) {
    let Some(mut ship) = step.get_mut::<Ship>(shooter) else { return };
    ship.score += 1;
    if ship.score == GOAL {
        let winner = Arena::team(step, ship.seat);
        step.finish(Some(winner));
    }
}

// The bot. It reads the world and holds down controls, as a person would.

fn find_ship(world: &World, seat: Seat) -> Option<Ship> {
    let mut ships = world.query::<&Ship>();
    ships.iter().find(|ship| ship.seat == seat).cloned()
}

/// Where the nearest other ship will soon be.
fn nearest_target(world: &World, own: &Ship) -> Option<Vec2> {
    const LEAD_TICKS: f32 = 20.0;

    let mut ships = world.query::<&Ship>();
    let others = ships.iter().filter(|ship| ship.seat != own.seat);
    let targets = others.map(|ship| ship.at + ship.velocity * LEAD_TICKS);
    targets.min_by_key(|target| target.distance(own.at) as u32)
}

fn chase(ship: &Ship, target: Vec2, tick: Tick) -> Controls {
    const AIM_TOLERANCE: f32 = 0.08;
    const FIRING_ARC: f32 = 0.5;
    const FIGHTING_RANGE: f32 = 220.0;

    let offset = target - ship.at;
    let aim_error = math::wrap_angle(offset.to_angle() - ship.heading);
    // It dashes for 50 ticks in every 300, each seat at another time, so that no duel stands still.
    let own_clock = tick.0 + 97 * u64::from(ship.seat.0);
    let is_dashing = own_clock % 300 < 50;
    Controls {
        left: aim_error < -AIM_TOLERANCE,
        right: aim_error > AIM_TOLERANCE,
        thrust: offset.length() > FIGHTING_RANGE || is_dashing,
        fire: aim_error.abs() < FIRING_ARC,
    }
}

// Drawing. It reads the world and changes nothing.

fn draw_arena(canvas: &mut Canvas) {
    let size = 2.0 * (EDGE + WALL_GAP);
    canvas.rect(Vec2::ZERO, size, FLOOR_COLOR).round(24.0);
    canvas.rect(Vec2::ZERO, size, WALL_COLOR).round(24.0).outline(2.0);

    // The same seed gives the same stars every time.
    let mut rng = Rng::new(1);
    for _ in 0..160 {
        let at = Vec2::new(rng.range(-1.0..1.0), rng.range(-1.0..1.0)) * EDGE;
        let radius = rng.range(0.6..1.8);
        let brightness = rng.range(0.1..0.6);
        canvas.circle(at, radius, Color::WHITE.faded(brightness));
    }
}

fn draw_shots(view: &View, canvas: &mut Canvas) {
    for (entity, shot) in &mut view.query::<(Entity, &Shot)>() {
        // The screen is drawn between ticks, so this blends the last two.
        let at = view.smooth(entity, shot, |shot| shot.at);
        canvas.line(at, at - shot.velocity, 4.0, SHOT_COLOR);
    }
}

fn draw_ships(view: &View, canvas: &mut Canvas) {
    for (entity, ship) in &mut view.query::<(Entity, &Ship)>() {
        let at = view.smooth(entity, ship, |ship| ship.at);
        let color = Color::distinct(ship.seat.0);

        let shield = color.faded(0.6 - 0.2 * f32::from(ship.wounds));
        canvas.circle(at, 26.0, shield).outline(2.0);

        let corner = |angle: f32, length: f32| at + Vec2::from_angle(ship.heading + angle) * length;
        let hull = [corner(0.0, NOSE), corner(2.5, 19.0), corner(3.1, 7.0), corner(-2.5, 19.0)];
        canvas.polygon(&hull, None, color);

        let label = format!("{}  {}/{GOAL}", view.occupant(ship.seat), ship.score);
        canvas.text(label, at - Vec2::Y * 40.0, 16.0, color);
    }
}

/// A ring spreads from each hit. A cue's age is in seconds.
fn draw_flashes(view: &View, canvas: &mut Canvas) {
    for live in view.cues {
        let radius = 10.0 + 80.0 * live.cue.strength * live.age;
        let color = FLASH_COLOR.faded(1.0 - 2.5 * live.age);
        canvas.circle(live.cue.at, radius, color).outline(4.0).additive();
    }
}
