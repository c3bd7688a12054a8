//! A first match, one step at a time, from a beam to a hit.

use super::layer;
use crate::data::{Data, DeviceKind};
use crate::rules::{Beam, Condition, Device, Stats, solve, wind};
use tickwright::{Canvas, Color, Name, Seat, Vec2, View, math};

const STEPS: usize = 7;
const MARKER: Color = Color::hex(0xffc24b);

#[derive(Default)]
pub struct Tutorial {
    /// Steps done. It never goes back, whatever is scrapped or lost.
    done: usize,
    pub sound: Option<Name>,
}

pub struct Lesson {
    pub title: &'static str,
    pub progress: String,
    pub text: String,
    /// Where to press and where to let go.
    gesture: Option<[Vec2; 2]>,
}

/// The player's first device that is `wanted`.
fn own(
    view: &View,
    seat: Seat,
    wanted: impl Fn(&DeviceKind) -> bool,
) -> Option<(Device, Condition)> {
    let data = view.data::<Data>();
    let mut devices = view.query::<(&Device, &Condition)>();
    devices
        .iter()
        .find(|(device, it)| it.owner == Some(seat) && wanted(data.device(device.kind)))
        .map(|(device, it)| (*device, *it))
}

fn lobs(kind: &DeviceKind) -> bool {
    kind.gun.as_ref().is_some_and(|gun| gun.max_fire_speed > gun.min_fire_speed)
}

impl Tutorial {
    /// Moves on past whatever the player has done, and says what is next.
    pub fn follow(&mut self, view: &View) -> Option<Lesson> {
        let seat = view.seat.filter(|_| view.data::<Data>().field.map.tutorial)?;
        let built = view.resource::<Stats>().links_built;
        let hit = view
            .query::<(&Beam, &Condition)>()
            .iter()
            .any(|(_, it)| it.owner != Some(seat) && it.owner.is_some() && it.health < 1.0);
        let done = [
            built >= 1,
            built >= 5,
            own(view, seat, |kind| kind.build_on_ore_only).is_some(),
            own(view, seat, |kind| kind.max_wind_height.is_some()).is_some(),
            own(view, seat, lobs).is_some(),
            own(view, seat, lobs).is_some_and(|(_, it)| it.is_finished()),
            hit,
        ];
        while done.get(self.done) == Some(&true) {
            self.done = self.done + 1;
            self.sound = Some("complete".into());
        }
        Some(self.lesson(view, seat))
    }

    fn lesson(&self, view: &View, seat: Seat) -> Lesson {
        let map = &view.data::<Data>().field.map;
        let key = |action: &str| view.label(action);
        let joints = map.forts[seat.index()].joints.iter().copied();
        let (low, high) = joints
            .map(|at| (at, at))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let roof = |x: f32, rise: f32| Vec2::new(x, low.y - rise);
        let ore =
            map.ore.iter().copied().min_by(|a, b| a.distance(low).total_cmp(&b.distance(low)));
        let wall = Vec2::new(high.x, high.y - 50.0);
        let (title, text, gesture) = match self.done {
            0 => ("Lay a beam", "Drag upwards from the marked joint. A second beam is added to brace it: triangles stand, squares fold.".into(), Some([roof(low.x, 0.0), roof(low.x, 100.0)])),
            1 => ("Grow a box", "Drag the marked beam outwards. On paved ground, the new joint becomes a foundation.".into(), Some([wall, wall + Vec2::X * 100.0])),
            2 => ("Dig for metal", format!("Press {} for devices and {} for a mine, then click the ore.", key("devices"), key("tool_1")), ore.map(|ore| [ore; 2])),
            3 => ("Catch the wind", format!("Press {} for a turbine and put it on the roof. The higher it stands, the more energy it makes.", key("tool_2")), Some([roof(low.x + 150.0, 30.0); 2])),
            4 => ("Arm your fort", format!("Press {} for weapons and {} for a mortar, and put it on the roof too.", key("weapons"), key("tool_3")), Some([roof(high.x - 50.0, 30.0); 2])),
            5 => ("Look around", format!("While it is built: the wheel zooms, {} shows the enemy, {} your fort and {} everything.", key("show_enemy_fort"), key("show_my_fort"), key("show_everything")), None),
            6 => ("Fire!", format!("With everything in view ({}), drag from the mortar as shown and let go. A longer drag throws further. If you miss, the dotted line shows your last shot.", key("show_everything")), aiming(view, seat)),
            _ => ("A hit!", format!("{} fires again with the same aim. {} repairs and puts out fires. Bring down their reactor to win, or press {} and start a real match.", key("fire_all"), key("repair"), key("menu")), None),
        };
        let progress = if self.done < STEPS {
            format!("Step {} of {STEPS}", self.done + 1)
        } else {
            "Done".into()
        };
        Lesson { title, progress, text, gesture }
    }
}

/// From the mortar, in the direction and with the power that hit the enemy's fort, when the
/// camera shows everything.
fn aiming(view: &View, seat: Seat) -> Option<[Vec2; 2]> {
    let data = view.data::<Data>();
    let (device, _) = own(view, seat, lobs)?;
    let gun = data.device(device.kind).gun.as_ref()?;
    let enemy = data.field.map.forts.iter().find(|fort| fort.team != data.team(seat))?;
    let pivot = device.pose(view)?.above(gun.barrel.height);
    let aim =
        solve(gun, data.projectile(gun.shot), wind(view), pivot, enemy.devices.first()?.at, 0.2)?;
    Some([
        pivot,
        pivot
            + aim.direction()
                * super::offers::drag_for_power(aim.power)
                * super::overview(view, view.viewport).height,
    ])
}

impl Lesson {
    pub fn draw(&self, view: &View, canvas: &mut Canvas) {
        let Some([from, to]) = self.gesture else { return };
        let pixel = canvas.layer(layer::GUIDES).pixel();
        let beat = (view.seconds() / 1.4).fract();
        canvas
            .circle(from, pixel * (16.0 + 22.0 * beat), MARKER.faded(1.0 - beat))
            .outline(4.0 * pixel);
        if from != to {
            canvas.line(from, to, 4.0 * pixel, MARKER.faded(0.55));
            canvas.circle(to, 9.0 * pixel, MARKER).outline(3.0 * pixel);
            canvas.circle(from.lerp(to, math::min(1.0, 1.3 * beat)), 7.0 * pixel, Color::WHITE);
        }
    }
}
