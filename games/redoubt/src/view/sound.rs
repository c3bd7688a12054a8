//! Music, wind and the alarm. Everything else is heard through its cue.

use crate::data::Data;
use crate::rules::vital_health;
use tickwright::{Camera, Name, Soundscape, Tick, View};

/// The alarm sounds no more often than this many ticks.
const ALARM_INTERVAL: u64 = 600;
const PRIORITIES: [(&str, i8); 7] = [
    ("reactor_blast", 3),
    ("collapse", 2),
    ("cannon_hit", 1),
    ("cannon_fire", 1),
    ("machinegun_fire", -1),
    ("creak", -1),
    ("bullet_hit", -2),
];

/// Sounds when the player's reactor is hit.
#[derive(Default)]
pub struct Alarm {
    health: f32,
    silent_until: Tick,
}

pub fn fill(view: &View, camera: &Camera, alarm: &mut Alarm, soundscape: &mut Soundscape) {
    let map = view.data::<Data>().map();
    let distance = (camera.height / super::overview(view, view.viewport).height).clamp(0.0, 1.0);
    let altitude =
        ((map.view.max.y - camera.centre.y) / (map.view.max.y - map.view.min.y)).clamp(0.0, 1.0);
    soundscape.music = Some("battle".into());
    soundscape.ambience.push((
        "wind".into(),
        (map.wind.abs() / 120.0).clamp(0.2, 1.0) * (0.3 + 0.35 * distance + 0.35 * altitude),
    ));
    // From afar the valley answers.
    (soundscape.reverb, soundscape.echo) = (0.04 + 0.16 * distance, 0.12 * distance * distance);
    soundscape.priorities.extend(PRIORITIES.map(|(name, priority)| (Name::new(name), priority)));

    let health = view.seat.map_or(0.0, |seat| vital_health(view, seat));
    if std::mem::replace(&mut alarm.health, health) > health && view.tick() >= alarm.silent_until {
        alarm.silent_until = view.tick() + ALARM_INTERVAL;
        soundscape.play.push("alert".into());
    }
}
