//! Expedition's tests.

use tickwright_testkit::{Desktop, Folder};

/// The game has nothing public, so it is compiled in here, with the tests of its rules.
#[path = "../src"]
mod game {
    #![expect(dead_code, reason = "its `main`")]
    include!("../src/main.rs");

    /// Walks to the right until the expedition is over.
    fn walk_straight(hero: u8) -> testing::Table<Expedition> {
        let mut table = testing::Table::<Expedition>::new(data::MapChoice::Any, 1, 0).unwrap();
        table.bring(Seat(0), &Journal { hero, gems: 0 });
        let mut orders = Orders::<Expedition>::default();
        orders.input = Vec2::X;
        table.order(Seat(0), &orders);
        table.run(3600);
        table
    }

    #[test]
    fn an_explorer_takes_the_gems_of_the_forest_through_the_cave() {
        let world = walk_straight(0).world;
        assert_eq!(world.outcome().unwrap().winner, Some(1));
        assert_eq!(world.level().number, 1);
        assert_eq!(world.data::<Map>().scenery, "cave");
        assert_eq!(Expedition::figures(&world, Seat(0))[0], Figure::new("Gems", 2));
    }

    #[test]
    fn the_hero_of_the_profile_sets_the_pace() {
        let knight = walk_straight(0).world;
        let sage = walk_straight(2).world;
        assert_eq!(sage.outcome().unwrap().winner, Some(1));
        assert!(sage.tick() + 100 < knight.tick());
    }
}

#[test]
fn the_game_is_short_and_shows_no_stock_screen() {
    let sources = [include_str!("../src/main.rs"), include_str!("../src/screens.rs")].concat();
    assert!(sources.lines().count() < 300);
    assert!(!sources.contains("show_stock"));
}

/// The file is of the first release with levels and loadouts. Never write it again.
#[test]
fn a_stored_replay_with_a_loadout_and_two_levels_plays_to_its_end() {
    let folder = Folder::new(env!("CARGO_BIN_EXE_expedition"));
    folder.write("old.replay", include_bytes!("samples/two-levels.replay"));
    for start in [0, 300] {
        let report =
            folder.run(&format!("replay old.replay --seek {start} --headless --json")).json();
        assert_eq!(report["ticks"], 357);
        assert_eq!(report["winner"], 1);
        assert_eq!(report["entities"], 130);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_player_goes_through_every_screen_and_finds_their_gems_banked_next_time() {
    let desktop = Desktop::new();
    let folder = Folder::new(env!("CARGO_BIN_EXE_expedition"));
    let game = desktop.open(&folder, "");
    desktop.wait_for_text("Gems in the bank: 0");
    desktop.keep_screenshot("expedition-title");
    desktop.press("Set out");
    desktop.press("Sage");
    desktop.keep_screenshot("expedition-heroes");
    desktop.press("Knight");
    desktop.keep_screenshot("expedition-forest");
    desktop.keys("Escape");
    desktop.press("Onward");

    desktop.xdotool("keydown d");
    desktop.wait_for_text("Daylight!");
    desktop.xdotool("keyup d");
    desktop.wait_for_text("Gems in the bank: 2");
    desktop.keep_screenshot("expedition-results");
    desktop.press("Back to camp");
    desktop.wait_for_text("Set out");
    game.terminate().ok();

    let _game = desktop.open(&folder, "");
    desktop.wait_for_text("Gems in the bank: 2");
}
