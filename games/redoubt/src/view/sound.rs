//! Music, wind, fire and the alarm. Everything else is heard through its cue.

use crate::rules::{Beam, Burning, RATED_WIND, Ray, field, vital_health, wind};
use tickwright::physics::Truss;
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
    let map = &field(view).map;
    let distance = (camera.height / super::overview(view, view.viewport).height).clamp(0.0, 1.0);
    let altitude =
        ((map.view.max.y - camera.centre.y) / (map.view.max.y - map.view.min.y)).clamp(0.0, 1.0);
    soundscape.music = Some("battle".into());
    soundscape.ambience.push((
        "wind".into(),
        (wind(view).abs() / RATED_WIND).clamp(0.2, 1.0) * (0.3 + 0.35 * distance + 0.35 * altitude),
    ));
    let truss = view.resource::<Truss>();
    let mut fires = view.query::<(&Burning, &Beam)>();
    let heat: f32 = fires
        .iter()
        .map(|(_, beam)| {
            0.2 / (1.0 + 2.0 * truss.segment(beam.link)[0].distance(camera.centre) / camera.height)
        })
        .sum();
    soundscape.ambience.extend((heat > 0.0).then_some(("fire".into(), heat.clamp(0.0, 1.0))));
    // From afar the valley answers.
    soundscape.reverb = 0.04 + 0.16 * distance;
    soundscape.echo = 0.12 * distance * distance;
    if map.scenery == "cave" {
        soundscape.reverb = 0.35;
        soundscape.echo = 0.15;
    }
    // A great blast close by overloads the ears for a moment, and a laser makes the air shimmer.
    let shock = (super::effects::tremor(view, camera) / 4.0 - 0.3).clamp(0.0, 0.6);
    soundscape.distortion = shock;
    soundscape.muffle = shock;
    soundscape.chorus = if view.query::<&Ray>().iter().next().is_some() { 0.5 } else { 0.0 };
    soundscape.priorities.extend(PRIORITIES.map(|(name, priority)| (Name::new(name), priority)));

    let health = view.seat.map_or(0.0, |seat| vital_health(view, seat));
    if std::mem::replace(&mut alarm.health, health) > health && view.tick() >= alarm.silent_until {
        alarm.silent_until = view.tick() + ALARM_INTERVAL;
        soundscape.play.push("alert".into());
    }
}
