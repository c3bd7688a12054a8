//! Music, wind, fire and the alarm. Everything else is heard through its cue.

use super::effects::{MAX_BLAST_INTENSITY, blast_intensity};
use super::overview;
use crate::rules::{Beam, Burning, RATED_WIND, Ray, field, vital_health, wind};
use tickwright::physics::Truss;
use tickwright::{Camera, Name, Soundscape, Tick, View};

/// The alarm sounds no more often than this many ticks.
const ALARM_INTERVAL: u64 = 600;
/// Which sounds are kept when there are too many. Those not listed have 0.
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
    last_health: f32,
    silent_until: Tick,
}

impl Alarm {
    pub fn update(&mut self, view: &View, soundscape: &mut Soundscape) {
        let health = view.seat.map_or(0.0, |seat| vital_health(view, seat));
        if health < self.last_health && view.tick() >= self.silent_until {
            self.silent_until = view.tick() + ALARM_INTERVAL;
            soundscape.play.push("alert".into());
        }
        self.last_health = health;
    }
}

pub fn fill(view: &View, camera: &Camera, soundscape: &mut Soundscape) {
    soundscape.music = Some("battle".into());
    soundscape.priorities.extend(PRIORITIES.map(|(name, priority)| (Name::new(name), priority)));

    soundscape.ambience.push(("wind".into(), wind_volume(view, camera)));
    let fire = fire_volume(view, camera);
    if fire > 0.0 {
        soundscape.ambience.push(("fire".into(), fire));
    }

    if field(view).map.scenery == "cave" {
        soundscape.reverb = 0.35;
        soundscape.echo = 0.15;
    } else {
        // From afar, sounds echo off the valley.
        let distance = zoom_distance(view, camera);
        soundscape.reverb = 0.04 + 0.16 * distance;
        soundscape.echo = 0.12 * distance * distance;
    }

    // A great blast close by overloads the ears for a moment.
    let overload = (blast_intensity(view, camera) / MAX_BLAST_INTENSITY - 0.3).clamp(0.0, 0.6);
    soundscape.distortion = overload;
    soundscape.muffle = overload;

    // A laser makes the air shimmer.
    let is_laser_firing = view.query::<&Ray>().iter().next().is_some();
    soundscape.chorus = if is_laser_firing { 0.5 } else { 0.0 };
}

/// How far the camera is zoomed out: 1 when it shows everything.
fn zoom_distance(view: &View, camera: &Camera) -> f32 {
    (camera.height / overview(view, view.viewport).height).clamp(0.0, 1.0)
}

/// The wind is louder from afar and from high up.
fn wind_volume(view: &View, camera: &Camera) -> f32 {
    let bounds = field(view).map.view;
    let altitude = ((bounds.max.y - camera.centre.y) / bounds.size().y).clamp(0.0, 1.0);
    let strength = (wind(view).abs() / RATED_WIND).clamp(0.2, 1.0);
    strength * (0.3 + 0.35 * zoom_distance(view, camera) + 0.35 * altitude)
}

fn fire_volume(view: &View, camera: &Camera) -> f32 {
    let truss = view.resource::<Truss>();
    let mut volume = 0.0_f32;
    for (_, beam) in &mut view.query::<(&Burning, &Beam)>() {
        let [at, _] = truss.segment(beam.link);
        volume += 0.2 / (1.0 + 2.0 * at.distance(camera.centre) / camera.height);
    }
    volume.clamp(0.0, 1.0)
}
