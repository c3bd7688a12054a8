//! Entities as the rows of numbers that snapshots carry.

use crate::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ship {
    name: String,
    at: Vec2,
    cargo: Option<Cargo>,
    fuel: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Cargo {
    Mail,
    Ore { tons: Vec<f32> },
}

fn ship_at(at: Vec2) -> Ship {
    Ship { name: "Ann".into(), at, cargo: Some(Cargo::Ore { tons: vec![0.3] }), fuel: 0.7 }
}

/// A match with one ship, whose health only its owner is sent.
fn match_with_a_ship() -> (Match, Entity) {
    let mut game = Match::with_rules(|rules| {
        rules.replicated::<Ship>("ship", &[("at", 0.25)]);
        rules.replicated_for_prediction::<Health>("health");
    });
    let components = (ship_at(Vec2::new(1.3, -2.0)), Health { points: 5 });
    let ship = game.world.edit(|world| world.spawn_for(Seat(0), components));
    (game, ship)
}

/// The world of a client that is sent one entity.
fn send(game: &Match, entity: Entity, detail: RowDetail) -> World {
    let replication = game.program.replication();
    let row = entity.index() + 1;
    let mut readings = Vec::new();
    replication.write(&game.world, row, detail, &mut readings);
    let numbers: Vec<i64> = readings.into_iter().map(Reading::whole).collect();

    let mut client = game.program.empty(game.world.content(), 2);
    replication.read(&mut client, game.world.tick(), &[(row, &numbers)]).unwrap();
    client
}

#[test]
fn everyone_is_sent_whole_steps_and_no_private_component() {
    let (game, ship) = match_with_a_ship();
    let client = send(&game, ship, RowDetail::Rounded);
    assert_eq!(*client.get::<Ship>(ship).unwrap(), ship_at(Vec2::new(1.25, -2.0)));
    assert!(client.get::<Health>(ship).is_none());
}

#[test]
fn an_owner_is_sent_everything_exactly() {
    let (game, ship) = match_with_a_ship();
    let client = send(&game, ship, RowDetail::Owner);
    assert_eq!(*client.get::<Ship>(ship).unwrap(), ship_at(Vec2::new(1.3, -2.0)));
    assert_eq!(client.get::<Health>(ship).unwrap().points, 5);
}

#[test]
fn an_alias_does_not_give_a_field_the_step_of_another() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Renamed {
        #[serde(alias = "age", alias = "years")]
        mass: f32,
        #[serde(alias = "position")]
        x: f32,
        state: State,
        heading: f32,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum State {
        Flying,
        #[serde(skip_serializing)]
        OnlyInOldSaves,
    }
    let mut game = Match::with_rules(|rules| {
        rules.replicated::<Renamed>("renamed", &[("x", 0.5), ("heading", 0.25)]);
    });
    let sent = Renamed { mass: 0.3, x: 7.5, state: State::Flying, heading: 1.25 };
    let entity = game.world.edit(|world| world.spawn((sent.clone(),)));
    for detail in [RowDetail::Rounded, RowDetail::Exact] {
        assert_eq!(*send(&game, entity, detail).get::<Renamed>(entity).unwrap(), sent);
    }
}
