//! Rooms that go back to their lobbies.

use crate::harness::*;
use tickwright_net::{JoinOptions, LobbyEdit, Phase, Request, RoomOptions};
use tickwright_scores::Scoreboard;
use tickwright_sim::Mode;
use tickwright_testkit::{Client, eventually};

fn configure(choices: &RoomOptions) -> Request {
    Request::Configure(LobbyEdit { number: 0, choices: choices.clone() })
}

fn stayer(name: &str) -> JoinOptions {
    let mut options = guest(name, join("lasting"));
    options.stays = true;
    options
}

#[track_caller]
fn gather<const N: usize>(clients: [&mut Client; N], round: u32) {
    Client::run(clients, |clients| {
        let mut statuses = clients.iter().map(|client| client.status());
        statuses.all(|status| status.round == round && status.phase == Phase::Lobby)
    });
}

#[test]
fn its_players_stay_for_three_matches_which_each_count_and_an_empty_room_closes() {
    let server = TestServer::start();
    let mut ann = server.connect(stayer("ann"));
    gather([&mut ann], 1);

    let mut choices = RoomOptions::clone(&ann.status().choices.unwrap());
    choices.seats = 2;
    choices.mode = Mode::Lockstep;
    ann.request(configure(&choices));
    gather([&mut ann], 2);
    let listed = eventually("it is listed as edited", || {
        ann.pump();
        server.listing_for("eve").rooms.iter().find(|room| room.options == choices).cloned()
    });
    assert!(!listed.playing);

    let mut bob = server.connect(stayer("bob"));
    for round in [3, 4] {
        ann.request(Request::Ready(true));
        bob.request(Request::Ready(true));
        gather([&mut ann, &mut bob], round);
    }
    assert_eq!(bob.status().roster.len(), 2);
    assert_eq!(server.listing_for("eve").rooms.len(), 1);

    ann.request(Request::Leave);
    bob.request(Request::Leave);
    Client::run([&mut ann, &mut bob], |clients| clients.iter().all(|client| is_done(client)));
    assert_eq!(ann.failure() + &bob.failure(), "");
    eventually("the room closes", || {
        (server.metric("rooms_ended_total{how=\"finished\"}") == 1.0).then_some(())
    });

    let home = server.quit();
    let matches = Scoreboard::read(&home.path().join("scores")).unwrap();
    let players: Vec<_> = matches.iter().map(|finished| finished.players.len()).collect();
    assert_eq!(players, [1, 2, 2]);
    assert!(tickwright_files::list_folder(&home.path().join("saves")).is_empty());
}

#[test]
fn a_server_that_drains_keeps_a_later_lobby_and_each_edit_to_it() {
    let server = TestServer::start();
    let mut ann = server.connect(stayer("ann"));
    gather([&mut ann], 1);
    let mut choices = RoomOptions::clone(&ann.status().choices.unwrap());
    choices.seats = 2;
    ann.request(configure(&choices));
    gather([&mut ann], 2);

    server.command("quit").unwrap();
    ann.run_until(is_done);
    assert_eq!(ann.failure(), "");
    let server = TestServer::start_in(server.wait_for_exit(), |_| {});
    let [room] = &server.listing_for("ann").rooms[..] else { panic!("one room is saved") };
    assert_eq!((room.name.as_str(), room.playing), ("lasting", false));

    let mut ann = server.connect(stayer("ann"));
    gather([&mut ann], 0);
    choices.seats = 3;
    ann.request(configure(&choices));
    gather([&mut ann], 1);

    server.command("quit").unwrap();
    ann.run_until(is_done);
    let server = TestServer::start_in(server.wait_for_exit(), |_| {});
    assert_eq!(server.listing_for("ann").rooms[0].options, choices);
}
