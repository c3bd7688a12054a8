//! A first match, one step at a time, from a beam to a hit.

use super::palette::ACCENT;
use super::proposals::drag_for_power;
use super::{layer, overview};
use crate::data::{Area, Data, DeviceKind, Gun};
use crate::rules::{Beam, Condition, Device, Stats, solve_aim, wind};
use tickwright::{Canvas, Color, Name, Seat, Vec2, View, World, math};

/// How long one showing of a gesture takes.
const GESTURE_SECONDS: f32 = 1.4;
/// The arc that the player is shown, from 0 for the mortar's lowest to 1 for its highest.
const LOFT: f32 = 0.2;

/// What the player is asked to do.
#[derive(Clone, Copy)]
enum Goal {
    LayBeam,
    GrowBox,
    BuildMine,
    BuildTurbine,
    BuildMortar,
    WaitForMortar,
    HitEnemy,
}

const GOALS: [Goal; 7] = [
    Goal::LayBeam,
    Goal::GrowBox,
    Goal::BuildMine,
    Goal::BuildTurbine,
    Goal::BuildMortar,
    Goal::WaitForMortar,
    Goal::HitEnemy,
];

#[derive(Default)]
pub struct Tutorial {
    /// It never goes back, whatever is scrapped or lost.
    goals_met: usize,
    /// A sound that is waiting to be played.
    pub sound: Option<Name>,
}

/// What the player is shown for the current goal.
pub struct TutorialStep {
    pub title: &'static str,
    pub progress: String,
    pub text: String,
    gesture: Option<Gesture>,
}

/// Where to press and where to let go. For a click they are the same.
#[derive(Clone, Copy)]
struct Gesture {
    from: Vec2,
    to: Vec2,
}

impl Gesture {
    fn click(at: Vec2) -> Self {
        Self { from: at, to: at }
    }

    fn drag(from: Vec2, offset: Vec2) -> Self {
        Self { from, to: from + offset }
    }
}

impl Tutorial {
    /// Moves on past whatever the player has done, and says what is next. `None` on other maps.
    pub fn advance(&mut self, view: &View) -> Option<TutorialStep> {
        let seat = view.seat?;
        if !view.data::<Data>().field.map.tutorial {
            return None;
        }

        while let Some(&goal) = GOALS.get(self.goals_met) {
            if !goal.is_met(view, seat) {
                return Some(TutorialStep {
                    title: goal.title(),
                    progress: format!("Step {} of {}", self.goals_met + 1, GOALS.len()),
                    text: goal.instructions(view),
                    gesture: goal.gesture(view, seat),
                });
            }
            self.goals_met += 1;
            self.sound = Some("complete".into());
        }

        let text = format!(
            "{} fires again with the same aim. {} repairs and puts out fires. Bring down their \
             reactor to win, or press {} and start a real match.",
            view.label("fire_all"),
            view.label("repair"),
            view.label("menu"),
        );
        Some(TutorialStep { title: "A hit!", progress: "Done".into(), text, gesture: None })
    }
}

impl Goal {
    fn is_met(self, world: &World, seat: Seat) -> bool {
        let beams_built = world.resource::<Stats>().links_built;
        match self {
            Self::LayBeam => beams_built >= 1,
            // The first beam and its brace, and three more.
            Self::GrowBox => beams_built >= 5,
            Self::BuildMine => own_device(world, seat, |kind| kind.build_on_ore_only).is_some(),
            Self::BuildTurbine => own_device(world, seat, DeviceKind::is_turbine).is_some(),
            Self::BuildMortar => own_device(world, seat, is_mortar).is_some(),
            Self::WaitForMortar => own_device(world, seat, is_mortar)
                .is_some_and(|(_, condition)| condition.is_finished()),
            Self::HitEnemy => is_enemy_beam_damaged(world, seat),
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::LayBeam => "Lay a beam",
            Self::GrowBox => "Grow a box",
            Self::BuildMine => "Dig for metal",
            Self::BuildTurbine => "Catch the wind",
            Self::BuildMortar => "Arm your fort",
            Self::WaitForMortar => "Look around",
            Self::HitEnemy => "Fire!",
        }
    }

    fn instructions(self, view: &View) -> String {
        match self {
            Self::LayBeam => String::from(
                "Drag upwards from the marked joint. A second beam is added to brace it: \
                 triangles stand, squares fold.",
            ),
            Self::GrowBox => String::from(
                "Drag the marked beam outwards. On paved ground, the new joint becomes a \
                 foundation.",
            ),
            Self::BuildMine => format!(
                "Press {} for devices and {} for a mine, then click the ore.",
                view.label("devices"),
                view.label("tool_1"),
            ),
            Self::BuildTurbine => format!(
                "Press {} for a turbine and put it on the roof. The higher it stands, the more \
                 energy it makes.",
                view.label("tool_2"),
            ),
            Self::BuildMortar => format!(
                "Press {} for weapons and {} for a mortar, and put it on the roof too.",
                view.label("weapons"),
                view.label("tool_3"),
            ),
            Self::WaitForMortar => format!(
                "While it is built: the wheel zooms, {} shows the enemy, {} your fort and {} \
                 everything.",
                view.label("show_enemy_fort"),
                view.label("show_my_fort"),
                view.label("show_everything"),
            ),
            Self::HitEnemy => format!(
                "With everything in view ({}), drag from the mortar as shown and let go. A longer \
                 drag throws further. If you miss, the dotted line shows your last shot.",
                view.label("show_everything"),
            ),
        }
    }

    fn gesture(self, view: &View, seat: Seat) -> Option<Gesture> {
        let map = &view.data::<Data>().field.map;
        let fort = Area::around(map.forts[seat.index()].joints.iter().copied()).unwrap_or_default();
        let above_roof = |x: f32| Vec2::new(x, fort.min.y - 30.0);
        match self {
            Self::LayBeam => Some(Gesture::drag(fort.min, Vec2::NEG_Y * 100.0)),
            Self::GrowBox => {
                let lowest_front_wall = Vec2::new(fort.max.x, fort.max.y - 50.0);
                Some(Gesture::drag(lowest_front_wall, Vec2::X * 100.0))
            }
            Self::BuildMine => map.nearest_ore(fort.min).map(Gesture::click),
            Self::BuildTurbine => Some(Gesture::click(above_roof(fort.min.x + 150.0))),
            Self::BuildMortar => Some(Gesture::click(above_roof(fort.max.x - 50.0))),
            Self::WaitForMortar => None,
            Self::HitEnemy => aiming_gesture(view, seat),
        }
    }
}

/// The player's first device of a kind that `is_wanted` accepts.
fn own_device(
    world: &World,
    seat: Seat,
    is_wanted: impl Fn(&DeviceKind) -> bool,
) -> Option<(Device, Condition)> {
    for (&device, &condition) in &mut world.query::<(&Device, &Condition)>() {
        if condition.owner == Some(seat) && is_wanted(world.data::<Data>().device(device.kind)) {
            return Some((device, condition));
        }
    }
    None
}

fn is_mortar(kind: &DeviceKind) -> bool {
    kind.gun.as_ref().is_some_and(Gun::has_variable_speed)
}

fn is_enemy_beam_damaged(world: &World, seat: Seat) -> bool {
    world.query::<(&Beam, &Condition)>().iter().any(|(_, condition)| {
        condition.owner.is_some_and(|owner| owner != seat) && condition.health < 1.0
    })
}

/// The drag from the mortar that hits the enemy's fort, when the camera shows everything.
fn aiming_gesture(view: &View, seat: Seat) -> Option<Gesture> {
    let data = view.data::<Data>();
    let (mortar, _) = own_device(view, seat, is_mortar)?;
    let gun = data.device(mortar.kind).gun.as_ref()?;
    let pivot = mortar.pose(view)?.pivot(gun);
    let enemy_fort = data.field.map.forts.iter().find(|fort| fort.team != data.team(seat))?;
    let target = enemy_fort.devices.first()?.at;

    let aim = solve_aim(gun, data.projectile(gun.shot), wind(view), pivot, target, LOFT)?;
    let length = drag_for_power(aim.power) * overview(view, view.viewport).height;
    Some(Gesture::drag(pivot, aim.direction() * length))
}

impl TutorialStep {
    /// Acts out its gesture, over and over.
    pub fn draw(&self, view: &View, canvas: &mut Canvas) {
        let Some(Gesture { from, to }) = self.gesture else { return };
        let pixel = canvas.layer(layer::GUIDES).pixel();
        let progress = (view.seconds() / GESTURE_SECONDS).fract();

        let ripple_radius = pixel * (16.0 + 22.0 * progress);
        canvas.circle(from, ripple_radius, ACCENT.faded(1.0 - progress)).outline(4.0 * pixel);
        if from != to {
            canvas.line(from, to, 4.0 * pixel, ACCENT.faded(0.55));
            canvas.circle(to, 9.0 * pixel, ACCENT).outline(3.0 * pixel);
            let pointer = from.lerp(to, math::min(1.0, 1.3 * progress));
            canvas.circle(pointer, 7.0 * pixel, Color::WHITE);
        }
    }
}
