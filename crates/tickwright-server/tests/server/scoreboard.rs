//! The scoreboard's tests.

use rusqlite::Connection;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Barrier;
use tickwright_net::MatchInfo;
use tickwright_server::{Added, Finished, Scoreboard};
use tickwright_sim::*;

/// Won by team 2 at its first tick.
#[derive(Default)]
struct Brief;

impl Game for Brief {
    const NAME: &str = "brief";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.system(|step| step.finish(Some(2)));
    }

    fn score(_: &World, seat: Seat) -> Option<i64> {
        (seat.0 > 0).then_some(-i64::from(seat.0))
    }
}

struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

fn finished(seats: usize) -> Finished {
    let program = program::<Brief>();
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, 1)).unwrap();
    let mut world = program
        .start(&content, 0, vec![Occupant::Player("Zoë'); DROP TABLE players; --".into()); seats])
        .unwrap();
    let mut info = MatchInfo::default();
    info.map = Some("plain".into());
    info.skill = Skill::Hard;
    assert!(Finished::new(&*program, &world, &info, jiff::Timestamp::UNIX_EPOCH).is_none());
    program.step(&mut world, &Frame::default()).unwrap();
    Finished::new(&*program, &world, &info, jiff::Timestamp::UNIX_EPOCH).unwrap()
}

/// A file as release 0.1 wrote it, with one match.
fn of_the_first_schema(path: &Path) {
    let sql = "
        CREATE TABLE matches (
            id INTEGER PRIMARY KEY, finished_at TEXT NOT NULL, version TEXT NOT NULL,
            ticks INTEGER NOT NULL, winner INTEGER, stats TEXT NOT NULL);
        CREATE TABLE players (
            match INTEGER NOT NULL REFERENCES matches, seat INTEGER NOT NULL, name TEXT NOT NULL,
            bot INTEGER NOT NULL, team INTEGER NOT NULL, score INTEGER, PRIMARY KEY (match, seat));
        INSERT INTO matches VALUES (1, '2020-01-01T00:00:00Z', '0', 60, 1, '{}');
        INSERT INTO players VALUES (1, 0, 'Ann', 0, 1, 3950);
        PRAGMA user_version = 1;";
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

fn of_the_newest_schema(path: &Path) {
    Scoreboard::add(path, &finished(2)).unwrap();
}

/// A folder with a scoreboard that `make` has put one match in.
fn folder_with(make: fn(&Path)) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::Builder::new().prefix("50% #1 ").tempdir().unwrap();
    let path = folder.path().join("scores");
    make(&path);
    (folder, path)
}

/// As another program counts them.
fn rows(path: &Path) -> u32 {
    let connection = Connection::open(path).unwrap();
    connection.query_row("SELECT count(*) FROM matches", [], |row| row.get(0)).unwrap()
}

/// Another program, in a transaction until it is dropped.
fn hold(path: &Path, begin: &str) -> Connection {
    let connection = Connection::open(path).unwrap();
    connection.execute_batch(begin).unwrap();
    connection.query_row("SELECT count(*) FROM matches", [], |_| Ok(())).unwrap();
    connection
}

#[test]
fn matches_come_back_as_they_were_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/scores");
    let matches = [finished(2), finished(3)];
    assert!(Scoreboard::read(&path).unwrap().is_empty() && !path.exists());
    for finished in &matches {
        assert_eq!(Scoreboard::add(&path, finished).unwrap(), Added::Recorded);
    }
    assert_eq!(Scoreboard::read(&path).unwrap(), matches);
    assert_eq!(
        (matches[0].winner, matches[0].players[1].score, &*matches[0].finished_at),
        (Some(2), Some(-1), "1970-01-01T00:00:00Z")
    );
}

#[test]
fn a_newer_or_a_foreign_file_is_named_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let [newer, foreign] = ["newer", "foreign"].map(|name| folder.path().join(name));
    Connection::open(&newer).unwrap().pragma_update(None, "user_version", 99).unwrap();
    std::fs::write(&foreign, "not a database, but somebody's notes").unwrap();
    for (path, why) in
        [(newer, "newer: it has schema version 99"), (foreign, "foreign: file is not a database")]
    {
        let before = std::fs::read(&path).unwrap();
        let error = Scoreboard::add(&path, &finished(2)).unwrap_err().to_string();
        assert!(error.contains(why) && std::fs::read(&path).unwrap() == before, "{error}");
    }
}

#[test]
fn a_writer_that_is_killed_leaves_every_match_that_it_committed_and_no_part_of_another() {
    const TEST: &str =
        "a_writer_that_is_killed_leaves_every_match_that_it_committed_and_no_part_of_another";
    let mut crowd = finished(256);
    // So that each is another match.
    crowd.id = None;
    // The test runs itself again as the writer, which does nothing but write.
    while let Some(path) = std::env::var_os("SCOREBOARD_TO_FILL") {
        Scoreboard::add(Path::new(&path), &crowd).unwrap();
        println!("committed");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores");
    let mut committed = 0;
    for round in 0..12 {
        let mut writer = Command::new(std::env::current_exe().unwrap());
        writer.args([TEST, "--nocapture"]).env("SCOREBOARD_TO_FILL", &path).stdout(Stdio::piped());
        let mut writer = writer.spawn().unwrap();
        let mut commits = BufReader::new(writer.stdout.take().unwrap())
            .lines()
            .filter(|line| line.as_ref().unwrap().ends_with("committed"));
        commits.nth(1).unwrap().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(300 * round));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let told = committed + 2 + commits.count();
        let all = Scoreboard::read(&path).unwrap();
        assert!(
            (told..=told + 1).contains(&all.len()) && all.iter().all(|it| *it == crowd),
            "{told} {}",
            all.len()
        );
        committed = all.len();
    }
}

#[test]
fn a_reader_in_a_transaction_keeps_no_match_out() {
    let (_folder, path) = folder_with(of_the_newest_schema);
    let _reader = hold(&path, "BEGIN");
    Scoreboard::check(&path).unwrap();
    assert_eq!(Scoreboard::add(&path, &finished(2)).unwrap(), Added::Recorded);
    assert_eq!(rows(&path), 2);
}

#[test]
fn matches_wait_in_order_for_a_file_that_is_held_and_each_is_added_once() {
    let cases: [(fn(&Path), _); 3] = [
        (of_the_newest_schema, "BEGIN EXCLUSIVE"),
        (of_the_first_schema, "BEGIN IMMEDIATE"),
        (of_the_first_schema, "BEGIN"),
    ];
    for (make, begin) in cases {
        let (_folder, path) = folder_with(make);
        let holder = hold(&path, begin);
        Scoreboard::check(&path).unwrap();
        let mut matches = [finished(2), finished(3), finished(4)];
        for (year, finished) in (2021..).zip(&mut matches) {
            finished.finished_at = format!("{year}-01-01T00:00:00Z");
        }
        for finished in matches.iter().chain(&matches[..1]) {
            assert_eq!(Scoreboard::add(&path, finished).unwrap(), Added::Queued, "{begin}");
        }
        assert_eq!(Scoreboard::read(&path).unwrap()[1..], matches, "{begin}");

        drop(holder);
        Scoreboard::catch_up(&path).unwrap();
        assert_eq!(rows(&path), 4, "{begin}");
        assert_eq!(path.with_file_name("scores-queue").read_dir().unwrap().count(), 0);
        assert_eq!(Scoreboard::read(&path).unwrap()[1..], matches, "{begin}");
    }
}

#[test]
fn the_first_result_of_a_match_stands() {
    let (_folder, path) = folder_with(of_the_first_schema);
    let first = finished(2);
    let mut second = first.clone();
    second.players[1].score = Some(1_000_000);
    assert_eq!(Scoreboard::add(&path, &first).unwrap(), Added::Recorded);
    assert_eq!(Scoreboard::add(&path, &second).unwrap(), Added::Already);
    assert_eq!(Scoreboard::read(&path).unwrap()[1..], [first]);
}

#[test]
fn a_match_can_be_added_after_the_last_was_deleted_by_hand() {
    let (_folder, path) = folder_with(of_the_newest_schema);
    let sql = "PRAGMA foreign_keys = OFF; DELETE FROM matches";
    Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    let next = finished(1);
    Scoreboard::add(&path, &next).unwrap();
    assert_eq!(Scoreboard::read(&path).unwrap(), [next]);
}

#[test]
fn writers_that_migrate_a_file_at_once_lose_nothing() {
    for _ in 0..5 {
        let (_folder, path) = folder_with(of_the_first_schema);
        let old = Scoreboard::read(&path).unwrap();
        let matches = [(); 6].map(|()| finished(2));
        let start = Barrier::new(matches.len());
        std::thread::scope(|scope| {
            for finished in &matches {
                scope.spawn(|| {
                    start.wait();
                    Scoreboard::add(&path, finished).unwrap();
                });
            }
        });
        let all = Scoreboard::read(&path).unwrap();
        assert_eq!(all[..1], old);
        assert!(matches.iter().all(|finished| all.contains(finished)));
        assert_eq!(rows(&path), 7);
    }
}

#[test]
fn the_check_names_a_half_zeroed_file_and_leaves_it_as_it_is() {
    for make in [of_the_first_schema, of_the_newest_schema] {
        let (_folder, path) = folder_with(make);
        let mut bytes = std::fs::read(&path).unwrap();
        let half = bytes.len() / 2;
        bytes[half..].fill(0);
        std::fs::write(&path, &bytes).unwrap();
        let error = Scoreboard::check(&path).unwrap_err().to_string();
        assert!(error.contains("scores: it is damaged"), "{error}");

        let last = finished(2);
        let error = Scoreboard::add(&path, &last).unwrap_err().to_string();
        assert!(error.contains("the match waits in"), "{error}");
        assert!(std::fs::read(&path).unwrap() == bytes);
        std::fs::remove_file(&path).unwrap();
        assert_eq!(Scoreboard::read(&path).unwrap(), [last]);
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_scoreboard_fails_the_check_and_can_be_read() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let set_mode = |path: &Path, mode| {
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode)).unwrap();
    };
    let copies = tempfile::tempdir().unwrap();
    // Root may write anywhere, so it has another user run this test, from where that one can.
    if copies.path().metadata().unwrap().uid() == 0 {
        let copy = copies.path().join("tests");
        let copied = Command::new("cp").arg(std::env::current_exe().unwrap()).arg(&copy).status();
        assert!(copied.unwrap().success());
        set_mode(copies.path(), 0o755);
        set_mode(&copy, 0o755);
        let mut test = Command::new(copy);
        test.arg("a_read_only_scoreboard_fails_the_check_and_can_be_read").uid(65534).gid(65534);
        let report = String::from_utf8(test.current_dir(&copies).output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
        return;
    }
    for make in [of_the_first_schema, of_the_newest_schema] {
        for (folder_mode, file_mode) in [(0o700, 0o400), (0o500, 0o600), (0o500, 0o400)] {
            let (folder, path) = folder_with(make);
            let stored = Scoreboard::read(&path).unwrap();
            set_mode(&path, file_mode);
            set_mode(folder.path(), folder_mode);
            let checked = Scoreboard::check(&path);
            let read = Scoreboard::read(&path);
            set_mode(folder.path(), 0o700);
            set_mode(&path, 0o600);

            let error = checked.unwrap_err().to_string();
            assert!(error.contains("scores: it is read-only"), "{error}");
            assert_eq!(read.unwrap(), stored);
            assert_eq!(Scoreboard::add(&path, &finished(2)).unwrap(), Added::Recorded);
        }
    }
}
