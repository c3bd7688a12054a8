//! A dedicated server, through the menus.

use super::*;

impl Player {
    fn browsing(name: &str, address: &str) -> Self {
        let mut player = Self::at_menu();
        player.app.shell.launcher.settings.current.name = name.into();
        player.press("Join a match");
        player.enter(address);
        player.until(shows("Refresh"));
        player
    }
}

#[test]
fn a_room_is_opened_found_and_started_when_both_are_ready() {
    use clap::Parser;
    #[derive(Parser)]
    struct Serve {
        #[command(flatten)]
        options: crate::cli::ServerOptions,
    }
    let home = tempfile::tempdir().unwrap();
    let host = launcher(home.path(), RunOptions::default());
    let Serve { options } = Serve::parse_from(["serve", "--listen", "127.0.0.1:0", "--drain", "0"]);
    let (mut server, _) =
        crate::run::start_server(host, &options, MatchOptions::default(), None).unwrap();
    let address = server.addresses().0.to_string();
    let (alive, dropped) = std::sync::mpsc::channel::<()>();
    let serving = std::thread::spawn(move || {
        while server.turn() && dropped.try_recv() == Err(std::sync::mpsc::TryRecvError::Empty) {}
    });

    let mut ann = Player::browsing("Ann", &address);
    ["Open a room", "None"].into_iter().for_each(|label| ann.press(label));
    ann.feed([Event::Text("secret".into())]);
    ann.press("Open");
    ann.until(shows("Ann (you) · not ready"));
    ann.press("Team 2");
    ann.until(|app| status(app).seat == Some(Seat(1)));
    assert!(shows(&format!("Friends can join at {address}/ann"))(&ann.app));

    let mut bob = Player::browsing("Bob", &address);
    bob.press("password · waiting · 1 of 2");
    bob.feed([Event::Text("secret".into())]);
    ["Join", "Ready"].into_iter().for_each(|label| bob.press(label));
    ann.until(shows("Bob · ready"));
    assert_eq!(status(&ann.app).phase, tickwright_net::Phase::Lobby);
    ann.press("Ready");
    for player in [&mut ann, &mut bob] {
        player.until(|app| matches!(app.scene, Scene::Play(_)) && world(app).tick() > Tick(5));
    }
    assert_eq!(world(&bob.app).occupant(Seat(1)).to_string(), "Ann");
    drop((ann, bob, alive));
    serving.join().unwrap();
}
