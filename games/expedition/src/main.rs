// Expedition: gather gems in the forest and the cave, and get out. `screens.rs` has all its menus.

#[cfg(feature = "client")]
mod screens;
#[cfg(feature = "client")]
use screens::Screens;
#[cfg(not(feature = "client"))]
type Screens = ();

use tickwright::results::{Figure, SeatResult};
use tickwright::*;

const TILE: f32 = 48.0;
/// Each hero's name and sprite, pace in tiles a tick, hearts, and price in banked gems.
const HEROES: [(&str, f32, u8, i64); 3] =
    [("Knight", 0.07, 4, 0), ("Scout", 0.1, 2, 0), ("Sage", 0.1, 4, 20)];

/// What the game keeps about a player from one expedition to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Journal {
    hero: u8,
    gems: i64,
}

impl profile::Profile for Journal {
    /// Only the hero travels into a match.
    type Loadout = u8;

    fn loadout(&self) -> u8 {
        self.hero
    }

    fn check_loadout(&hero: &u8) -> Result<(), String> {
        if usize::from(hero) < HEROES.len() { Ok(()) } else { Err(format!("no hero {hero}")) }
    }

    fn after_match(&mut self, _: &World, result: &SeatResult) {
        self.gems = self.gems.saturating_add(result.figure("Gems").unwrap_or(0));
    }
}

/// One level. In its rows `#` is a wall, `o` a gem, `b` a bat and `X` the way on.
#[derive(Serialize, Deserialize)]
struct Map {
    scenery: String,
    next: Option<String>,
    rows: Vec<String>,
}

impl data::GameData for Map {
    fn load(files: &dyn data::Files, setup: &data::Setup) -> Result<Self, data::Error> {
        let name = if let data::MapChoice::Named(name) = &setup.map { name } else { "forest" };
        let path = format!("maps/{name}.json");
        let missing = || data::Error::Data(format!("there is no {path}"));
        data::read_json(&path, &files.read(&path)?.ok_or_else(missing)?)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Explorer {
    seat: Seat,
    hero: usize,
    at: Vec2,
    gems: u32,
    bites: u8,
    safe_until: Tick,
}

/// What one letter of the map stands for. Places are in tiles.
#[derive(Clone, Serialize, Deserialize)]
struct Thing {
    letter: char,
    at: Vec2,
}

#[derive(Default)]
struct Expedition;

impl Game for Expedition {
    const NAME: &str = "expedition";
    const MAX_SEATS: u16 = 4;
    const COOPERATIVE: bool = true;
    const SCREEN: couch::Screen = couch::Screen::Shared;
    const THEME: Theme = Theme::new(Color::hex(0x1c1a2e), Color::hex(0xffc45c), Color::WHITE);
    const ACTIONS: &[(&str, &str)] = &[
        ("left", "KeyA ArrowLeft PadMoveLeft"),
        ("right", "KeyD ArrowRight PadMoveRight"),
        ("up", "KeyW ArrowUp PadMoveUp"),
        ("down", "KeyS ArrowDown PadMoveDown"),
    ];

    type Input = Vec2;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.data::<Map>().profile::<Journal>();
        rules.component::<Explorer>("explorer").component::<Thing>("thing");
        rules.carry_entities_with::<Explorer>().setup(begin_level).system(explore);
    }

    fn figures(world: &World, seat: Seat) -> Vec<Figure> {
        let mut explorers = world.query::<&Explorer>();
        let Some(own) = explorers.iter().find(|own| own.seat == seat) else { return Vec::new() };
        vec![Figure::new("Gems", own.gems), Figure::new("Bites", own.bites)]
    }

    fn control(&mut self, _: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = Vec2::new(actions.axis("left", "right"), actions.axis("up", "down"));
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        let scenery = &view.data::<Map>().scenery;
        canvas.camera = Camera::framing(Vec2::ZERO, Vec2::new(20.0, 12.0) * TILE, view.viewport);
        canvas.sprite(&*format!("{scenery}_floor"), Vec2::ZERO);
        for thing in &mut view.query::<&Thing>() {
            let name = match thing.letter {
                '#' => &format!("{scenery}_wall"),
                'o' => "gem",
                'b' => "bat",
                _ => "stairs",
            };
            canvas.sprite(name, thing.at * TILE).animate(view.seconds(), 6.0);
        }
        for (entity, explorer) in &mut view.query::<(Entity, &Explorer)>() {
            let (name, _, hearts, _) = HEROES[explorer.hero];
            let at = view.smooth(entity, explorer, |explorer| explorer.at) * TILE;
            let opacity = if view.tick() < explorer.safe_until { 0.5 } else { 1.0 };
            canvas.sprite(&*name.to_lowercase(), at).tint(Color::WHITE.faded(opacity));
            for heart in explorer.bites..hearts {
                canvas.sprite("heart", at + Vec2::new(12.0 * f32::from(heart) - 18.0, -40.0));
            }
        }
    }

    fn files() -> Vec<(&'static str, &'static [u8])> {
        embed!("$CARGO_MANIFEST_DIR/data")
    }
}

/// It runs at the start of each level. The explorers are carried over from the one before.
fn begin_level(step: &Step<Expedition>) {
    for (y, row) in step.data::<Map>().rows.iter().enumerate() {
        for (x, letter) in row.chars().enumerate().filter(|&(_, letter)| letter != ' ') {
            step.spawn((Thing { letter, at: Vec2::new(x as f32, y as f32) },));
        }
    }
    let entrance = Vec2::new(1.0, 6.0);
    for explorer in &mut step.query::<&mut Explorer>() {
        explorer.at = entrance;
    }
    if step.level().number == 0 {
        for seat in step.seats() {
            step.spawn_for(seat, (Explorer { seat, at: entrance, ..Explorer::default() },));
        }
    }
}

fn explore(step: &Step<Expedition>) {
    for bat in step.query::<&mut Thing>().iter().filter(|thing| thing.letter == 'b') {
        bat.at.y = 6.0 + 4.5 * math::sin(step.tick().seconds() + bat.at.x);
    }
    for explorer in &mut step.query::<&mut Explorer>() {
        explorer.hero = step.loadout::<Journal>(explorer.seat).into();
        let (_, pace, hearts, _) = HEROES[explorer.hero];
        explorer.at += step.input(explorer.seat).normalize_or_zero() * pace;
        for (entity, thing) in &mut step.query::<(Entity, &Thing)>() {
            if thing.at.distance(explorer.at) < 0.85 {
                meet(step, explorer, entity, thing);
            }
        }
        if explorer.bites >= hearts {
            step.finish(None);
        }
    }
}

fn meet(step: &Step<Expedition>, explorer: &mut Explorer, entity: Entity, thing: &Thing) {
    match (thing.letter, &step.data::<Map>().next) {
        ('#', _) => explorer.at = thing.at + (explorer.at - thing.at).normalize_or_zero() * 0.85,
        ('o', _) => {
            explorer.gems += 1;
            step.despawn(entity);
        }
        ('b', _) if step.tick() >= explorer.safe_until => {
            explorer.bites += 1;
            explorer.safe_until = step.tick() + 90;
        }
        ('X', Some(next)) => step.next_level(next),
        ('X', None) => step.finish(Some(1)),
        _ => {}
    }
}

fn main() -> ExitCode {
    session::run::<Expedition, Screens>()
}
