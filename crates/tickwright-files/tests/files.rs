//! Each way to write, with links, second writers, full disks, and processes that are killed.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};
use tickwright_files::{self as files, Cause, Kind, Stream, Update};

const OLD: &str = "what was there before";

fn folder_with(name: &str) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, OLD).unwrap();
    (folder, path)
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

/// Without the locks, which stay on Windows.
fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| cfg!(unix) || !name.ends_with(".lock"));
    names.sort();
    names
}

/// The ways to write over a file.
const WAYS: [&str; 3] = ["replace", "update", "stream"];

fn write(way: &str, path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), files::Error> {
    let folder = path.parent().unwrap();
    match way {
        "replace" => files::replace(path, kind, bytes),
        "update" => Update::begin(path, kind)?.commit(bytes),
        "stream" => {
            let mut stream = Stream::create(path, kind)?;
            let failed = |why| files::Error { path: path.into(), cause: Cause::System(why) };
            stream.write_all(bytes).map_err(failed)?;
            stream.finish()
        }
        "new" => files::create_new(folder, "file", "txt", bytes).map(drop),
        "secret" => files::create_secret(&folder.join("secret"), bytes),
        _ => unreachable!("{way}"),
    }
}

#[track_caller]
fn assert_protected(path: &Path, owner: Kind) {
    for way in WAYS {
        let error = write(way, path, Kind::Save, b"new").unwrap_err();
        assert!(matches!(error.cause, Cause::Protected(kind) if kind == owner), "{way}: {error}");
    }
    assert!(files::check(path, Kind::Save).is_err() && files::remove(path, Kind::Save).is_err());
}

#[test]
fn a_protected_file_is_known_by_any_name_and_only_its_own_kind_replaces_it() {
    let (folder, path) = folder_with("home/identity");
    files::protect(&path, Kind::Identity);
    fs::hard_link(&path, folder.path().join("hard")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("home/identity", folder.path().join("soft")).unwrap();
    let soft = if cfg!(unix) { "soft" } else { "hard" };
    for name in ["home/identity", "home/../home/./identity", "hard", soft] {
        assert_protected(&folder.path().join(name), Kind::Identity);
    }
    assert_eq!(text(&path), OLD);
    files::replace(&path, Kind::Identity, b"new").unwrap();
    assert_eq!(text(&path), "new");

    let later = folder.path().join("home/scores.sqlite");
    files::protect(&later, Kind::Scoreboard);
    assert_protected(&later, Kind::Scoreboard);
}

#[test]
fn a_protected_folder_guards_its_files_and_those_that_it_links_to() {
    let (folder, script) = folder_with("mod/scripts/script.lua");
    files::protect(&folder.path().join("mod"), Kind::Mod);
    assert_protected(&script, Kind::Mod);
    fs::hard_link(&script, folder.path().join("hard")).unwrap();
    assert_protected(&folder.path().join("hard"), Kind::Mod);
    #[cfg(unix)]
    {
        fs::write(folder.path().join("common.lua"), OLD).unwrap();
        std::os::unix::fs::symlink("../common.lua", folder.path().join("mod/a.lua")).unwrap();
        std::os::unix::fs::symlink(".", folder.path().join("mod/circle")).unwrap();
        assert_protected(&folder.path().join("common.lua"), Kind::Mod);
    }
    for _ in 0..2 {
        files::replace(&folder.path().join("beside"), Kind::Save, OLD.as_bytes()).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    for way in WAYS {
        let (folder, path) = folder_with("real");
        let [soft, hard, dangling] = ["soft", "hard", "dangling"].map(|it| folder.path().join(it));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real", &soft).unwrap();
        write(way, &soft, Kind::Save, b"new").unwrap();
        assert!(soft.is_symlink() && text(&path) == "new", "{way}");

        fs::hard_link(&path, &hard).unwrap();
        for new in ["something much longer", "short"] {
            write(way, &hard, Kind::Save, new.as_bytes()).unwrap();
            assert_eq!(text(&path), new, "{way}");
        }
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640, "{way}");

        symlink("later", &dangling).unwrap();
        write(way, &dangling, Kind::Save, b"new").unwrap();
        assert!(dangling.is_symlink(), "{way}");
        assert_eq!(names(folder.path()), ["dangling", "hard", "later", "real", "soft"]);
    }
}

#[test]
fn writers_at_once_lose_no_line_and_share_no_name() {
    let folder = tempdir().unwrap();
    let list = folder.path().join("list");
    let fresh = folder.path().join("fresh");
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let list = &list;
            let fresh = &fresh;
            scope.spawn(move || {
                for turn in 0..5 {
                    let line = format!("{writer} {turn}\n");
                    let update = Update::begin(list, Kind::KnownHosts).unwrap();
                    let longer = [update.old().unwrap_or_default(), line.as_bytes()].concat();
                    update.commit(&longer).unwrap();
                    let path = files::create_new(fresh, "a", "txt", line.as_bytes()).unwrap();
                    let mut stream = Stream::create_new(fresh, "a", "txt").unwrap();
                    stream.write_all(line.as_bytes()).unwrap();
                    assert!(text(&path) == line && text(stream.path()) == line);
                }
            });
        }
    });
    assert_eq!(text(&list).lines().count(), 40);
    assert_eq!(names(&fresh).len(), 80);
    assert_eq!(names(folder.path()), ["fresh", "list"]);
}

#[test]
fn a_stream_is_not_written_over_while_it_is_open() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.replay");
    let mut stream = Stream::create(&path, Kind::Replay).unwrap();
    stream.write_all(b"so far").unwrap();
    assert!(files::replace(&path, Kind::Save, b"new").is_err());
    assert!(Stream::create(&path, Kind::Replay).is_err());
    assert_eq!(text(&path), "so far");
    assert!(files::unwritten().contains(&path));
    stream.finish().unwrap();
    files::replace(&path, Kind::Save, b"new").unwrap();
    assert!(!files::unwritten().contains(&path));
}

#[test]
fn trying_an_output_finds_what_a_write_would_and_leaves_nothing() {
    let (folder, path) = folder_with("old");
    files::check(&path, Kind::Save).unwrap();
    files::check(&folder.path().join("new"), Kind::Save).unwrap();
    for name in ["", "missing/new", "old/new", "new/", &"long".repeat(100)] {
        assert!(files::check(&folder.path().join(name), Kind::Save).is_err(), "{name}");
    }
    assert!(text(&path) == OLD && names(folder.path()) == ["old"]);
}

#[test]
fn of_two_secrets_the_first_stays() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("home/identity");
    files::create_secret(&path, b"first").unwrap();
    files::create_secret(&path, b"second").unwrap();
    assert_eq!(text(&path), "first");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn a_sweep_takes_only_the_drafts_that_nobody_holds() {
    let (folder, _) = folder_with("mine.part");
    fs::write(folder.path().join(".tickwright-dead00.part"), "half").unwrap();
    let live = fs::File::create(folder.path().join(".tickwright-live00.part")).unwrap();
    live.lock().unwrap();
    files::sweep(folder.path());
    assert_eq!(names(folder.path()), [".tickwright-live00.part", "mine.part"]);
}

/// Accidents need a process of their own, so these tests run this program again.
#[cfg(unix)]
mod accidents {
    use super::*;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};

    const EVERY_WAY: [&str; 5] = ["replace", "update", "stream", "new", "secret"];
    const REPORTED: i32 = 7;

    /// In the test's own process, this does nothing.
    fn write_if_asked() {
        let Ok(way) = std::env::var("WAY_TO_WRITE") else { return };
        let written = write(&way, Path::new("./file.txt"), Kind::Save, &vec![b'x'; 100_000]);
        let is_reported = written.is_err() && !files::unwritten().is_empty();
        std::process::exit(if is_reported { REPORTED } else { 0 });
    }

    fn writer(program: &Path, test: &str, setting: &str, way: &str, folder: &Path) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("{setting}; exec \"$0\" --exact accidents::{test}"));
        command.arg(program).env("WAY_TO_WRITE", way).current_dir(folder);
        command
    }

    fn run(test: &str, setting: &str, way: &str, folder: &Path) -> ExitStatus {
        let program = std::env::current_exe().unwrap();
        writer(&program, test, setting, way, folder).output().unwrap().status
    }

    #[test]
    fn a_full_disk() {
        write_if_asked();
        for is_linked in [false, true] {
            for way in EVERY_WAY {
                let (folder, path) = folder_with("file.txt");
                if is_linked {
                    fs::hard_link(&path, folder.path().join("link")).unwrap();
                }
                let status = run("a_full_disk", "trap '' XFSZ; ulimit -f 8", way, folder.path());
                assert_eq!(status.code(), Some(REPORTED), "{way}");
                assert_eq!(text(&path), OLD, "{way}");
                let mut left = names(folder.path());
                left.retain(|name| name != "link" && name != "file.txt.unfinished");
                assert_eq!(left, ["file.txt"], "{way}");
            }
        }
    }

    #[test]
    fn killed_part_way() {
        write_if_asked();
        for way in EVERY_WAY {
            let (folder, path) = folder_with("file.txt");
            // The system kills a process at the byte that passes this limit.
            let status = run("killed_part_way", "ulimit -c 0; ulimit -f 8", way, folder.path());
            assert!(status.signal().is_some(), "{way}: {status}");
            assert_eq!(text(&path), OLD, "{way}");
            assert!(names(folder.path()).len() > 1, "{way}");

            write(way, &path, Kind::Save, b"new").unwrap();
            let mut left = names(folder.path());
            left.retain(|name| name != "file (2).txt" && name != "secret");
            assert_eq!(left, ["file.txt"], "{way}");
        }
    }

    #[test]
    fn no_permission() {
        write_if_asked();
        let set_mode = |path: &Path, mode| {
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        };
        // Root may write anywhere, so it runs the writer as another user, from where that can.
        let copies = tempdir().unwrap();
        let program = copies.path().join("writer");
        let copied =
            Command::new("cp").arg(std::env::current_exe().unwrap()).arg(&program).status();
        assert!(copied.unwrap().success());
        set_mode(copies.path(), 0o755);
        set_mode(&program, 0o755);
        for (ways, folder_mode, file_mode) in
            [(&EVERY_WAY[..], 0o555, 0o666), (&WAYS, 0o777, 0o444)]
        {
            for way in ways {
                let (folder, path) = folder_with("file.txt");
                set_mode(&path, file_mode);
                set_mode(folder.path(), folder_mode);
                let mut command = writer(&program, "no_permission", ":", way, folder.path());
                if path.metadata().unwrap().uid() == 0 {
                    command.uid(65534).gid(65534);
                }
                let status = command.output().unwrap().status;
                set_mode(folder.path(), 0o700);
                assert_eq!(status.code(), Some(REPORTED), "{way}");
                assert!(text(&path) == OLD && names(folder.path()) == ["file.txt"], "{way}");
            }
        }
    }
}
