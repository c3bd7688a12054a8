//! One match after another: the results, the lobby and the replays, through the stock menus.

use super::player::{Player, STOCK, game, is_playing, shows, status, world};
use super::sprint::{Course, Sprint};
use crate::client::Screen;
use crate::client::app::App;
use egui::Key;
use tickwright_net::{LobbyEdit, Request, RoomOptions};
use tickwright_runtime::MatchConfig;
use tickwright_sim::Vec2;
use winit::keyboard::KeyCode;

fn at_menu(name: &str) -> Player {
    let mut player = Player::of::<Sprint>(STOCK);
    player.app.state.launcher.settings.current.name = name.into();
    player
}

fn join(name: &str, address: &str) -> Player {
    let mut player = at_menu(name);
    player.click("Join a match");
    player.type_line(address);
    player
}

fn course(app: &App) -> Course {
    world(app).data::<Course>().clone()
}

fn win(player: &mut Player) {
    player.wait_until(is_playing);
    player.tap_key(KeyCode::KeyJ);
    player.wait_for_text("Victory");
}

fn draws(app: &App, text: &str) -> bool {
    app.state.views.canvas().texts().iter().any(|drawn| drawn == text)
}

#[test]
fn three_matches_in_a_row_on_different_maps_need_nobody_to_reconnect() {
    let mut ann = at_menu("Ann");
    let on_beach = MatchConfig { map: Some("beach".into()), ..MatchConfig::default() };
    let address = ann.host_on_loopback(&on_beach);
    let mut bob = join("Bob", &address);
    bob.wait_until(is_playing);
    ann.wait_until(is_playing);
    let connection = |ann: &Player| status(&ann.app).moderation.as_ref().unwrap().guests[0].number;
    let first_connection = connection(&ann);
    assert_eq!(course(&bob.app).map, "beach");
    win(&mut ann);
    bob.wait_for_text("Defeat");

    for (last_map, map, wind) in [("Beach", "Cliff", "calm"), ("Cliff", "Dunes", "gale")] {
        ann.click("Lobby");
        ann.click(last_map);
        if wind == "gale" {
            ann.wait_for_text(map);
            ann.click("Calm");
        }
        bob.click("Lobby");
        bob.wait_until(|app| shows(app, map) && course(app).wind == wind && shows(app, " ms"));
        let (preview, _) = bob.app.state.game.as_mut().unwrap().preview(Vec2::ONE).unwrap();
        let seated: Vec<_> =
            preview.seats().map(|seat| preview.occupant(seat).to_string()).collect();
        assert_eq!(seated, ["Ann", "Bob"]);
        bob.click("Ready");
        ann.click("Ready");

        ann.wait_until(is_playing);
        win(&mut bob);
        ann.wait_for_text("Defeat");
        for player in [&ann, &bob] {
            assert_eq!(course(&player.app).map, map.to_lowercase());
            assert_eq!(course(&player.app).wind, wind);
        }
        assert_eq!(world(&ann.app).hash(), world(&bob.app).hash());
    }
    assert_eq!(connection(&ann), first_connection);

    ann.click("Play again");
    bob.click("Play again");
    ann.wait_until(is_playing);
    assert_eq!(course(&ann.app).map, "dunes");
}

#[test]
fn results_have_a_row_for_each_player_and_leave_the_middle_free_on_any_screen() {
    let mut ann = at_menu("Ann");
    ann.start_local_match();
    win(&mut ann);
    assert!(draws(&ann.app, "usual for Some(0)"));

    for (size, scale) in [((1280.0, 720.0), 1.0), ((844.0, 390.0), 3.0), ((390.0, 844.0), 2.0)] {
        ann.hold_phone(Vec2::from(size), scale);
        for text in ["Ann", "Bot", "Effort", "70%", "71%", "Play again", "Lobby", "Main menu"] {
            ann.find(text);
        }
        super::phone::check_that_it_fits(&mut ann);
        let gui = &ann.app.gui;
        let layer = gui.layer_id_at(gui.content_rect().center());
        assert!(layer.is_none_or(|layer| layer.order == egui::Order::Background), "{size:?}");
    }

    ann.click("Lobby");
    ann.find("The next match");
    super::phone::check_that_it_fits(&mut ann);
}

#[test]
fn a_local_match_is_restarted_played_again_changed_and_listed_among_the_replays() {
    let mut ann = at_menu("Ann");
    ann.click("Play");
    ann.click("The usual");
    ann.click("Calm");
    ann.click("Start");
    ann.wait_until(is_playing);
    assert_eq!(course(&ann.app).wind, "gale");

    ann.wait_ticks(5);
    ann.tap_key(KeyCode::Escape);
    ann.click("Restart");
    ann.wait_until(|app| is_playing(app) && status(app).round == 1 && !status(app).paused);
    win(&mut ann);
    ann.click("Play again");
    win(&mut ann);
    ann.click("Lobby");
    ann.click("Beach");
    ann.wait_for_text("Cliff");
    ann.click("Start");
    win(&mut ann);
    ann.click("Main menu");

    ann.click("Replays");
    ann.wait_until(|app| shows(app, "Unfinished") && shows(app, "Beach · 0:0"));
    ann.wait_until(|app| shows(app, "Cliff · 0:0") && shows(app, "Won by Ann"));
    ann.click("Ann, Bot");
    ann.wait_until(|app| draws(app, "cliff for None"));
    ann.click("Spectator");
    ann.click("Ann");
    ann.wait_until(|app| draws(app, "cliff for Some(1)"));
}

#[test]
fn a_spectator_takes_each_seats_view_and_has_no_say() {
    let mut ann = at_menu("Ann");
    let address = ann.host_on_loopback(&MatchConfig::default());
    let mut bob = at_menu("Bob");
    bob.click("Join a match");
    bob.type_text(&address);
    bob.click("Off"); // Only watch
    bob.click("Join");
    bob.wait_for_text("Waiting for players");
    ann.click("Start with bots");
    bob.wait_until(|app| is_playing(app) && draws(app, "usual for None"));

    bob.click("Spectator");
    bob.wait_until(|app| draws(app, "usual for Some(0)"));
    bob.click("Ann");
    bob.wait_until(|app| draws(app, "usual for Some(1)"));

    // In that seat, this key would win the match.
    bob.tap_key(KeyCode::KeyJ);
    assert!(bob.wait_ticks(30).outcome().is_none());
    win(&mut ann);
}

#[test]
fn a_map_that_does_not_fit_the_seats_stays_chosen_with_the_reason_until_they_do() {
    let mut ann = at_menu("Ann");
    ann.host_on_loopback(&MatchConfig { players: Some(3), ..MatchConfig::default() });
    ann.click("The usual");
    ann.wait_for_text("the beach has room for two");
    ann.type_key(Key::ArrowRight);
    ann.wait_until(|app| course(app).map == "cliff");
    ann.type_key(Key::ArrowLeft);
    ann.wait_for_text("the beach has room for two");
    ann.click("Start with bots");
    assert_eq!(ann.app.screen(), Screen::Lobby);

    ann.click("3");
    ann.type_key(Key::ArrowLeft);
    ann.type_key(Key::ArrowLeft);
    ann.wait_until(|app| course(app).map == "beach" && !shows(app, "room for two"));
    ann.click("Start with bots");
    ann.wait_until(is_playing);
    assert_eq!(world(&ann.app).seats().len(), 2);
}

#[test]
fn a_damaged_replay_is_listed_with_what_is_wrong() {
    let mut player = Player::at_menu();
    std::fs::create_dir_all(player.home.path().join("replays")).unwrap();
    std::fs::write(player.home.path().join("replays/torn.replay"), "no replay").unwrap();
    player.click("Replays");
    player.wait_for_text("Cannot be read");
    player.click("torn");
    player.wait_for_text("torn.replay");
    assert_eq!(player.app.screen(), Screen::Replays);
}

#[test]
fn team_chat_reaches_only_the_team_in_the_lobby_and_in_the_match() {
    let mut ann = at_menu("Ann");
    let address = ann.host_on_loopback(&MatchConfig { players: Some(4), ..Default::default() });
    let mut rival = join("Bob", &address);
    rival.wait_for_text("Bob (you)");
    let mut friend = join("Cat", &address);
    friend.wait_for_text("Cat (you)");

    ann.click("All");
    ann.type_line("left flank");
    friend.wait_for_text("left flank");

    ann.click("Start with bots");
    ann.wait_until(is_playing);
    ann.tap_key(KeyCode::Enter);
    ann.find("Say something");
    ann.type_key(Key::Tab);
    ann.type_line("right flank");
    friend.wait_for_text("right flank");

    ann.tap_key(KeyCode::Enter);
    ann.find("Say something");
    ann.type_line("good luck");
    rival.wait_for_text("Ann: good luck");
    assert!(!shows(&rival.app, "flank"));
}

#[test]
fn a_host_takes_everyone_back_to_the_lobby_and_a_guest_is_told_when_it_goes() {
    let mut ann = at_menu("Ann");
    let address = ann.host_on_loopback(&MatchConfig::default());
    let mut bob = join("Bob", &address);
    bob.wait_until(is_playing);
    ann.wait_until(is_playing);

    ann.tap_key(KeyCode::Escape);
    ann.click("Take everyone to the lobby");
    bob.wait_until(|app| app.screen() == Screen::Lobby);
    ann.click("Leave");
    bob.wait_for_text("The host has closed the lobby.");
    assert_eq!(bob.app.screen(), Screen::Join);
}

#[test]
fn the_lobby_of_a_saved_match_says_so_and_cannot_be_changed() {
    let mut ann = at_menu("Ann");
    ann.start_local_match();
    let path = ann.home.path().join("kept.save");
    crate::testing::save::<Sprint>(ann.wait_ticks(5), &path).unwrap();
    ann.host_on_loopback(&MatchConfig { load: Some(path), ..MatchConfig::default() });
    ann.wait_for_text("Saved at");

    let mut choices = RoomOptions::clone(status(&ann.app).choices.as_ref().unwrap());
    choices.seats += 1;
    game(&ann.app).request(Request::Configure(LobbyEdit { number: 1, choices }));
    ann.wait_until(|app| status(app).edit_answer.is_some());
    let refusal = status(&ann.app).edit_answer.clone().unwrap().refusal.unwrap();
    assert!(refusal.contains("it is a saved match"), "{refusal}");
    assert!(world(&ann.app).tick().0 >= 5);
}
