//! The file of bans, which people edit too.

use std::fs;
use std::net::IpAddr;
use tickwright_server::Bans;

fn address(last: u8) -> IpAddr {
    [192, 0, 2, last].into()
}

#[test]
fn a_ban_keeps_the_file_as_any_editor_has_saved_it() {
    type Save = fn(&str) -> Vec<u8>;
    let utf8: Save = |text| text.into();
    let latin1: Save = |text| text.chars().map(|it| it as u8).collect();
    let returns: Save = |text| text.replace('\n', "\r").into();
    // How it is saved, and how it is after a ban.
    let editors: [(Save, Save); 6] = [
        (utf8, utf8),
        (latin1, latin1),
        (returns, returns),
        (
            |text| format!("\u{feff}{text}").replace('\n', "\r\n").into(),
            |text| text.replace('\n', "\r\n").into(),
        ),
        (
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            utf8,
        ),
        (
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            utf8,
        ),
    ];
    for (save, kept) in editors {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bans.txt");
        let start = "# Jürgen's list\n192.0.2.1 # again\n\n";
        fs::write(&path, save(start)).unwrap();
        let mut bans = Bans::read(path.clone()).unwrap();
        assert!(bans.has(address(1)));

        fs::write(&path, save(&format!("{start}192.0.2.2"))).unwrap();
        bans.set(address(1), true).unwrap();
        bans.set(address(3), true).unwrap();
        assert_eq!(fs::read(&path).unwrap(), kept(&format!("{start}192.0.2.2\n192.0.2.3\n")));
        bans.set(address(3), false).unwrap();
        assert_eq!(fs::read(&path).unwrap(), kept(&format!("{start}192.0.2.2\n")));
        assert_eq!(bans.addresses().collect::<Vec<_>>(), [address(1), address(2)]);
    }
}

#[cfg(unix)]
#[test]
fn a_ban_keeps_a_link_and_a_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, real] = ["bans.txt", "shared.txt"].map(|name| folder.path().join(name));
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    Bans::read(link.clone()).unwrap().set(address(1), true).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "192.0.2.1\n");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn servers_that_share_the_file_lose_none_of_each_others_bans() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bans.txt");
    std::thread::scope(|scope| {
        for last in 0..8 {
            let mut bans = Bans::read(path.clone()).unwrap();
            scope.spawn(move || bans.set(address(last), true).unwrap());
        }
    });
    assert_eq!(Bans::read(path).unwrap().addresses().count(), 8);
}
