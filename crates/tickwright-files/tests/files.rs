//! Each way to write, with links, second writers, full disks, and processes that are killed.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};
use tickwright_files::{self as files, Cause, Kind, Stream, Update};

const OLD: &str = "what was there before";

/// One of the crate's ways to write a file.
#[derive(Clone, Copy, Debug)]
enum Way {
    Replace,
    Update,
    Stream,
    /// Makes another `file.txt` in the path's folder.
    #[cfg(unix)]
    CreateNew,
    /// Makes `secret` in the path's folder.
    #[cfg(unix)]
    CreateSecret,
}

const WAYS_TO_OVERWRITE: [Way; 3] = [Way::Replace, Way::Update, Way::Stream];

/// Writes a file as a save.
fn write(way: Way, path: &Path, bytes: &[u8]) -> Result<(), files::Error> {
    match way {
        Way::Replace => files::replace(path, Kind::Save, bytes),
        Way::Update => Update::begin(path, Kind::Save)?.commit(bytes),
        Way::Stream => {
            let mut stream = Stream::create(path, Kind::Save)?;
            if let Err(error) = stream.write_all(bytes) {
                return Err(files::Error { path: path.into(), cause: Cause::System(error) });
            }
            stream.finish()
        }
        #[cfg(unix)]
        Way::CreateNew => {
            files::create_new(path.parent().unwrap(), "file", "txt", bytes)?;
            Ok(())
        }
        #[cfg(unix)]
        Way::CreateSecret => files::create_secret(&path.with_file_name("secret"), bytes),
    }
}

/// A temporary folder, and the path in it of a file that holds [`OLD`].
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

/// The names in a folder, sorted, less those of the lock files, which stay on Windows.
fn names(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if cfg!(unix) || !name.ends_with(".lock") {
            names.push(name);
        }
    }
    names.sort();
    names
}

#[cfg(unix)]
fn mode(path: &Path) -> u32 {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

#[track_caller]
fn assert_protected(path: &Path, expected: Kind) {
    for way in WAYS_TO_OVERWRITE {
        let error = write(way, path, b"new").unwrap_err();
        let is_refused = matches!(error.cause, Cause::Protected(kind) if kind == expected);
        assert!(is_refused, "{way:?}: {error}");
    }
    assert!(files::check(path, Kind::Save).is_err());
    assert!(files::remove(path, Kind::Save).is_err());
}

#[test]
fn a_protected_file_is_known_by_any_name_and_only_its_own_kind_replaces_it() {
    let (folder, identity) = folder_with("home/identity");
    files::protect(&identity, Kind::Identity);
    assert_protected(&identity, Kind::Identity);
    assert_protected(&folder.path().join("home/../home/./identity"), Kind::Identity);

    let hard_link = folder.path().join("hard");
    fs::hard_link(&identity, &hard_link).unwrap();
    assert_protected(&hard_link, Kind::Identity);
    #[cfg(unix)]
    {
        let soft_link = folder.path().join("soft");
        std::os::unix::fs::symlink("home/identity", &soft_link).unwrap();
        assert_protected(&soft_link, Kind::Identity);
    }
    assert_eq!(text(&identity), OLD);

    files::replace(&identity, Kind::Identity, b"new").unwrap();
    assert_eq!(text(&identity), "new");

    let not_there_yet = folder.path().join("home/scores.sqlite");
    files::protect(&not_there_yet, Kind::Scoreboard);
    assert_protected(&not_there_yet, Kind::Scoreboard);
}

#[test]
fn a_protected_folder_guards_its_files_and_those_that_it_links_to() {
    let (folder, script) = folder_with("mod/scripts/script.lua");
    files::protect(&folder.path().join("mod"), Kind::Mod);
    assert_protected(&script, Kind::Mod);

    let hard_link = folder.path().join("hard");
    fs::hard_link(&script, &hard_link).unwrap();
    assert_protected(&hard_link, Kind::Mod);

    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        let outside = folder.path().join("common.lua");
        fs::write(&outside, OLD).unwrap();
        symlink("../common.lua", folder.path().join("mod/a.lua")).unwrap();
        symlink(".", folder.path().join("mod/circle")).unwrap();
        assert_protected(&outside, Kind::Mod);
    }

    // Any other file can be made, and then written over.
    let beside = folder.path().join("beside");
    files::replace(&beside, Kind::Save, OLD.as_bytes()).unwrap();
    files::replace(&beside, Kind::Save, OLD.as_bytes()).unwrap();
}

#[cfg(unix)]
#[test]
fn a_protected_folder_guards_the_folders_that_it_links_to() {
    for destination in ["../library", ".."] {
        let (folder, outside) = folder_with("library/common.lua");
        let protected = folder.path().join("mod");
        fs::create_dir(&protected).unwrap();
        std::os::unix::fs::symlink(destination, protected.join("link")).unwrap();

        files::protect(&protected, Kind::Mod);
        assert_protected(&outside, Kind::Mod);
    }
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept() {
    use std::os::unix::fs::symlink;
    for way in WAYS_TO_OVERWRITE {
        let (folder, real) = folder_with("real");
        set_mode(&real, 0o640);

        let soft_link = folder.path().join("soft");
        symlink("real", &soft_link).unwrap();
        write(way, &soft_link, b"new").unwrap();
        assert!(soft_link.is_symlink(), "{way:?}");
        assert_eq!(text(&real), "new", "{way:?}");

        let hard_link = folder.path().join("hard");
        fs::hard_link(&real, &hard_link).unwrap();
        for new_text in ["something much longer", "short"] {
            write(way, &hard_link, new_text.as_bytes()).unwrap();
            assert_eq!(text(&real), new_text, "{way:?}");
        }
        assert_eq!(mode(&real), 0o640, "{way:?}");

        let dangling_link = folder.path().join("dangling");
        symlink("later", &dangling_link).unwrap();
        write(way, &dangling_link, b"new").unwrap();
        assert!(dangling_link.is_symlink(), "{way:?}");
        assert_eq!(names(folder.path()), ["dangling", "hard", "later", "real", "soft"]);
    }
}

#[test]
fn writers_at_once_lose_no_line_and_share_no_name() {
    const WRITERS: usize = 8;
    const TURNS: usize = 5;
    let folder = tempdir().unwrap();
    let list = folder.path().join("list");
    let new_files = folder.path().join("fresh");

    let take_turn = |line: &str| {
        let update = Update::begin(&list, Kind::KnownHosts).unwrap();
        let longer = [update.old().unwrap_or_default(), line.as_bytes()].concat();
        update.commit(&longer).unwrap();

        let whole_file = files::create_new(&new_files, "a", "txt", line.as_bytes()).unwrap();
        let mut stream = Stream::create_new(&new_files, "a", "txt").unwrap();
        stream.write_all(line.as_bytes()).unwrap();
        assert_eq!(text(&whole_file), line);
        assert_eq!(text(stream.path()), line);
    };
    std::thread::scope(|scope| {
        for writer in 0..WRITERS {
            scope.spawn(move || {
                for turn in 0..TURNS {
                    take_turn(&format!("{writer} {turn}\n"));
                }
            });
        }
    });

    assert_eq!(text(&list).lines().count(), WRITERS * TURNS);
    assert_eq!(names(&new_files).len(), 2 * WRITERS * TURNS);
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
fn checking_an_output_finds_what_a_write_would_and_leaves_nothing() {
    let (folder, old) = folder_with("old");
    files::check(&old, Kind::Save).unwrap();
    files::check(&folder.path().join("new"), Kind::Save).unwrap();

    let too_long = "long".repeat(100);
    for name in ["", "missing/new", "old/new", "new/", &too_long] {
        assert!(files::check(&folder.path().join(name), Kind::Save).is_err(), "{name}");
    }

    assert_eq!(text(&old), OLD);
    assert_eq!(names(folder.path()), ["old"]);
}

#[test]
fn of_two_secrets_the_first_stays() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("home/identity");
    files::create_secret(&path, b"first").unwrap();
    files::create_secret(&path, b"second").unwrap();

    assert_eq!(text(&path), "first");
    #[cfg(unix)]
    assert_eq!(mode(&path), 0o600);
}

#[test]
fn only_the_temporary_files_that_nobody_has_locked_are_removed() {
    let (folder, _) = folder_with("mine.part");
    fs::write(folder.path().join(".tickwright-dead00.part"), "half").unwrap();
    let in_use = fs::File::create(folder.path().join(".tickwright-live00.part")).unwrap();
    in_use.lock().unwrap();

    files::remove_stale_temp_files(folder.path());
    assert_eq!(names(folder.path()), [".tickwright-live00.part", "mine.part"]);
}

/// A write that meets a limit of the system's needs a process of its own. So each of these tests
/// runs this program again, as a writer.
#[cfg(unix)]
mod system_limits {
    use super::*;
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};

    const EVERY_WAY: [Way; 5] =
        [Way::Replace, Way::Update, Way::Stream, Way::CreateNew, Way::CreateSecret];
    const WAY_VARIABLE: &str = "WAY_TO_WRITE";
    /// The writer's exit code when its write has failed, and is listed as unwritten.
    const FAILURE_REPORTED: i32 = 7;
    /// The user and the group `nobody`.
    const NOBODY: u32 = 65534;

    /// In a writer this writes a large file and exits. In the test's own process it does nothing.
    fn write_if_asked() {
        let Ok(name) = std::env::var(WAY_VARIABLE) else { return };
        let way = EVERY_WAY.into_iter().find(|way| format!("{way:?}") == name).unwrap();

        let result = write(way, Path::new("./file.txt"), &vec![b'x'; 100_000]);
        let is_reported = result.is_err() && !files::unwritten().is_empty();
        std::process::exit(if is_reported { FAILURE_REPORTED } else { 0 });
    }

    /// Runs `test` of `program` as a writer in `folder`, after a line of shell.
    fn writer(program: &Path, test: &str, shell_setup: &str, way: Way, folder: &Path) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("{shell_setup}; exec \"$0\" --exact system_limits::{test}"));
        command.arg(program).env(WAY_VARIABLE, format!("{way:?}")).current_dir(folder);
        command
    }

    fn run_writer(test: &str, shell_setup: &str, way: Way, folder: &Path) -> ExitStatus {
        let program = std::env::current_exe().unwrap();
        writer(&program, test, shell_setup, way, folder).output().unwrap().status
    }

    #[test]
    fn a_full_disk() {
        write_if_asked();
        let fail_past_a_small_size = "trap '' XFSZ; ulimit -f 8";
        for has_hard_link in [false, true] {
            for way in EVERY_WAY {
                let (folder, path) = folder_with("file.txt");
                if has_hard_link {
                    fs::hard_link(&path, folder.path().join("link")).unwrap();
                }

                let status = run_writer("a_full_disk", fail_past_a_small_size, way, folder.path());
                assert_eq!(status.code(), Some(FAILURE_REPORTED), "{way:?}");
                assert_eq!(text(&path), OLD, "{way:?}");
                let mut left = names(folder.path());
                left.retain(|name| name != "link" && name != "file.txt.unfinished");
                assert_eq!(left, ["file.txt"], "{way:?}");
            }
        }
    }

    #[test]
    fn killed_part_way() {
        write_if_asked();
        // The system kills a process at the byte that passes this limit.
        let die_past_a_small_size = "ulimit -c 0; ulimit -f 8";
        for way in EVERY_WAY {
            let (folder, path) = folder_with("file.txt");
            let status = run_writer("killed_part_way", die_past_a_small_size, way, folder.path());
            assert!(status.signal().is_some(), "{way:?}: {status}");
            assert_eq!(text(&path), OLD, "{way:?}");
            assert!(names(folder.path()).len() > 1, "{way:?}");

            // The next write clears up.
            write(way, &path, b"new").unwrap();
            let mut left = names(folder.path());
            left.retain(|name| name != "file (2).txt" && name != "secret");
            assert_eq!(left, ["file.txt"], "{way:?}");
        }
    }

    #[test]
    fn no_permission() {
        write_if_asked();
        // Root may write anywhere, so it runs the writer as another user, from where that can.
        let public_folder = tempdir().unwrap();
        let program = public_folder.path().join("writer");
        let mut copy = Command::new("cp");
        copy.arg(std::env::current_exe().unwrap()).arg(&program);
        assert!(copy.status().unwrap().success());
        set_mode(public_folder.path(), 0o755);
        set_mode(&program, 0o755);

        let assert_refused = |way: Way, folder_mode: u32, file_mode: u32| {
            let (folder, path) = folder_with("file.txt");
            set_mode(&path, file_mode);
            set_mode(folder.path(), folder_mode);
            let mut command = writer(&program, "no_permission", ":", way, folder.path());
            let is_root = path.metadata().unwrap().uid() == 0;
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }

            let status = command.output().unwrap().status;
            set_mode(folder.path(), 0o700);
            assert_eq!(status.code(), Some(FAILURE_REPORTED), "{way:?}");
            assert_eq!(text(&path), OLD, "{way:?}");
            assert_eq!(names(folder.path()), ["file.txt"], "{way:?}");
        };

        let read_only_folder = 0o555;
        for way in EVERY_WAY {
            assert_refused(way, read_only_folder, 0o666);
        }
        let read_only_file = 0o444;
        for way in WAYS_TO_OVERWRITE {
            assert_refused(way, 0o777, read_only_file);
        }
    }
}
