//! How the ships share the field, the enemies and the pick-ups.

use super::perception::Sighting;
use crate::rules::{FIELD, Ship, has_pod, ship_of};
use tickwright::{Seat, Vec2, World};

/// The home of a ship that flies alone.
const LONE_HOME: Vec2 = Vec2::new(200.0, FIELD.y / 2.0);
/// From one ship's home to the next one's. Its x is enough for ships in one line not to touch.
const SPACING: Vec2 = Vec2::new(110.0, 110.0);
/// A pick-up that has drifted this far left is anyone's.
const UNCLAIMED_X: f32 = 240.0;
/// A bot does not chase a pick-up that is further right.
const PICKUP_REACH_X: f32 = 0.7 * FIELD.x;
/// A bot does not line up with an enemy that is less far ahead.
const MIN_ENEMY_LEAD: f32 = 60.0;
/// It lines up with where an enemy will be in this many ticks.
const AIM_AHEAD_TICKS: f32 = 10.0;
/// How far inside the field a goal is.
const GOAL_MARGIN: f32 = 60.0;

/// The ships that are flying, as one of them sees it.
pub struct Formation {
    own: Member,
    pub friends: Vec<Member>,
}

pub struct Member {
    seat: Seat,
    pub at: Vec2,
    /// Where it waits when it has nothing to go for.
    home: Vec2,
    /// How many pick-ups it carries.
    upgrades: u8,
}

/// The least claim wins. Fields are compared in order.
#[derive(PartialEq, PartialOrd)]
struct Claim {
    upgrades: u8,
    distance: f32,
}

impl Formation {
    /// The ships share the field's height between them, in a slanting line. `seat`'s must be flying.
    pub fn around(world: &World, seat: Seat) -> Self {
        let flying: Vec<_> = world.seats().filter_map(|seat| ship_of(world, seat)).collect();
        let last_rank = (flying.len() - 1) as f32;
        let middle = Vec2::new(last_rank / 4.0, last_rank / 2.0);

        let mut members = Vec::with_capacity(flying.len());
        for (rank, flyer) in flying.iter().enumerate() {
            members.push(Member {
                seat: flyer.ship.seat,
                at: flyer.at,
                home: LONE_HOME + SPACING * (rank as f32 - middle),
                upgrades: count_upgrades(world, &flyer.ship),
            });
        }

        let own_rank = members.iter().position(|member| member.seat == seat);
        let own = members.remove(own_rank.expect("its ship is flying"));
        Self { own, friends: members }
    }

    /// Where the bot would like to be: on a pick-up, or lined up with something to shoot.
    pub fn goal(&self, sightings: &[Sighting]) -> Vec2 {
        let best = sightings
            .iter()
            .filter(|sighting| self.is_in_reach(sighting) && self.is_ours(sighting))
            .max_by(|a, b| self.appeal(a).total_cmp(&self.appeal(b)));
        let goal = match best {
            Some(enemy) if enemy.is_hostile => {
                Vec2::new(self.own.home.x, enemy.at.y + AIM_AHEAD_TICKS * enemy.velocity.y)
            }
            Some(pickup) => pickup.at,
            None => self.own.home,
        };
        goal.clamp(Vec2::splat(GOAL_MARGIN), FIELD - GOAL_MARGIN)
    }

    fn is_in_reach(&self, sighting: &Sighting) -> bool {
        let is_near = if sighting.is_hostile {
            (self.own.at.x + MIN_ENEMY_LEAD..FIELD.x).contains(&sighting.at.x)
        } else {
            sighting.at.x < PICKUP_REACH_X
        };
        sighting.value > 0.0 && is_near
    }

    fn is_ours(&self, sighting: &Sighting) -> bool {
        let is_unclaimed = !sighting.is_hostile && sighting.at.x < UNCLAIMED_X;
        if sighting.is_weak_point || is_unclaimed {
            return true;
        }
        let own_claim = self.own.claim(sighting);
        self.friends.iter().all(|friend| own_claim <= friend.claim(sighting))
    }

    /// Its value, less for being far away, and above all for being far up or down.
    fn appeal(&self, sighting: &Sighting) -> f32 {
        let gap = (sighting.at - self.own.at).abs();
        sighting.value / (250.0 + 2.0 * gap.y + gap.x / 2.0)
    }
}

impl Member {
    /// An enemy is for whoever's home is most nearly level with it. A pick-up is for whoever carries
    /// the fewest, and then for the nearest.
    fn claim(&self, sighting: &Sighting) -> Claim {
        if sighting.is_hostile {
            Claim { upgrades: 0, distance: (self.home.y - sighting.at.y).abs() }
        } else {
            Claim { upgrades: self.upgrades, distance: self.at.distance(sighting.at) }
        }
    }
}

fn count_upgrades(world: &World, ship: &Ship) -> u8 {
    let pod = u8::from(has_pod(world, ship.seat));
    let weapon = u8::from(ship.weapon.is_some());
    let missiles = u8::from(ship.missiles);
    ship.boosts.saturating_add(pod + weapon + missiles)
}
