use super::*;
use std::sync::Barrier;

fn key(number: u8) -> Fingerprint {
    format!("{number:032x}").parse().unwrap()
}

fn known(folder: &tempfile::TempDir, typed: &str, invited: Option<Fingerprint>) -> KnownHost {
    let home = Home::new(Some(folder.path().into()), "game");
    KnownHost::new(&home, &Endpoint::parse(typed, 7).unwrap(), invited)
}

#[test]
fn guests_that_join_at_once_each_leave_their_line() {
    let folder = tempfile::tempdir().unwrap();
    let hosts: Vec<_> = (1..=8).map(|port| known(&folder, &format!("a:{port}"), None)).collect();
    let start = Barrier::new(hosts.len());
    std::thread::scope(|scope| {
        for (number, host) in (1..).zip(&hosts) {
            let start = &start;
            scope.spawn(move || {
                start.wait();
                host.remember(key(number)).unwrap();
            });
        }
    });
    for (number, host) in (1..).zip(&hosts) {
        assert_eq!(host.pin().unwrap(), Some(key(number)));
    }
}

#[test]
fn only_the_key_changes_in_a_file_that_a_person_has_edited() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("known_hosts");
    let edited = |number| {
        let line = format!("\r\n\r\n  Example.org:7\t{}  # Ann's\r\n# last", key(number));
        [b"# caf\xe9", line.as_bytes()].concat()
    };
    std::fs::write(&path, edited(1)).unwrap();
    assert_eq!(known(&folder, "example.org", None).pin().unwrap(), Some(key(1)));

    known(&folder, "example.org", Some(key(2))).remember(key(2)).unwrap();
    known(&folder, "[::1]", None).remember(key(3)).unwrap();
    let added = format!("\r\n[::1]:7 {}\r\n", key(3));
    assert_eq!(std::fs::read(&path).unwrap(), [edited(2), added.into_bytes()].concat());
}

#[test]
fn a_key_is_found_however_an_editor_saved_the_file() {
    let line = format!("\u{feff}a:7 {}", key(1));
    let utf16 = line.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [line.into_bytes(), utf16] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("known_hosts"), bytes).unwrap();
        known(&folder, "b", None).remember(key(2)).unwrap();
        assert_eq!(known(&folder, "a", None).pin().unwrap(), Some(key(1)));
        assert_eq!(known(&folder, "b", None).pin().unwrap(), Some(key(2)));
    }
}

#[test]
fn a_damaged_line_is_named_and_an_invite_mends_it() {
    for line in ["a:7", "a:7 \n", "a:7 nonsense\n"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("known_hosts"), line).unwrap();
        let error = known(&folder, "a", None).pin().unwrap_err().to_string();
        assert!(error.contains("known_hosts: a:7: "), "{error}");
        let invited = known(&folder, "a", Some(key(1)));
        assert_eq!(invited.pin().unwrap(), Some(key(1)));
        invited.remember(key(1)).unwrap();
        assert_eq!(known(&folder, "a", None).pin().unwrap(), Some(key(1)));
    }
}

#[test]
fn of_two_first_visits_the_second_does_not_replace_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let first = known(&folder, "a", None);
    let second = known(&folder, "a", None);
    assert_eq!(second.pin().unwrap(), None);
    first.remember(key(1)).unwrap();
    assert!(second.remember(key(2)).unwrap_err().to_string().contains("but is known by"));
    assert_eq!(second.pin().unwrap(), Some(key(1)));
}

#[cfg(unix)]
#[test]
fn a_link_and_a_mode_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real");
    std::fs::write(&real, "").unwrap();
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, folder.path().join("known_hosts")).unwrap();
    known(&folder, "a", None).remember(key(1)).unwrap();
    assert_eq!(std::fs::read_to_string(&real).unwrap(), format!("a:7 {}\n", key(1)));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
