//! The file of bans, which people edit too.

use std::fs;
use std::net::IpAddr;
use tickwright_server::Bans;

const BYTE_ORDER_MARK: char = '\u{feff}';

fn address(last_byte: u8) -> IpAddr {
    [192, 0, 2, last_byte].into()
}

/// A way in which an editor saves text.
type Encoding = fn(&str) -> Vec<u8>;

fn utf8(text: &str) -> Vec<u8> {
    text.into()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn utf8_with_cr(text: &str) -> Vec<u8> {
    text.replace('\n', "\r").into()
}

fn utf8_with_crlf(text: &str) -> Vec<u8> {
    text.replace('\n', "\r\n").into()
}

fn utf8_with_mark_and_crlf(text: &str) -> Vec<u8> {
    utf8_with_crlf(&format!("{BYTE_ORDER_MARK}{text}"))
}

fn utf16_little_endian(text: &str) -> Vec<u8> {
    format!("{BYTE_ORDER_MARK}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn utf16_big_endian(text: &str) -> Vec<u8> {
    format!("{BYTE_ORDER_MARK}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
}

#[test]
fn a_ban_keeps_the_file_as_any_editor_has_saved_it() {
    let cases: [(Encoding, Encoding); 6] = [
        (utf8, utf8),
        (latin1, latin1),
        (utf8_with_cr, utf8_with_cr),
        (utf8_with_mark_and_crlf, utf8_with_crlf),
        (utf16_little_endian, utf8),
        (utf16_big_endian, utf8),
    ];
    for (as_saved, after_a_ban) in cases {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bans.txt");
        let start = "# Jürgen's list\n192.0.2.1 # again\n\n";
        fs::write(&path, as_saved(start)).unwrap();
        let mut bans = Bans::read(path.clone()).unwrap();
        assert!(bans.contains(address(1)));

        // Somebody adds a line while the server runs.
        fs::write(&path, as_saved(&format!("{start}192.0.2.2"))).unwrap();
        bans.add(address(1)).unwrap();
        bans.add(address(3)).unwrap();
        let expected = format!("{start}192.0.2.2\n192.0.2.3\n");
        assert_eq!(fs::read(&path).unwrap(), after_a_ban(&expected));

        bans.remove(address(3)).unwrap();
        let expected = format!("{start}192.0.2.2\n");
        assert_eq!(fs::read(&path).unwrap(), after_a_ban(&expected));
        assert_eq!(bans.addresses().collect::<Vec<_>>(), [address(1), address(2)]);
    }
}

#[cfg(unix)]
#[test]
fn a_ban_keeps_a_link_and_a_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("shared.txt");
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    let link = folder.path().join("bans.txt");
    symlink(&real, &link).unwrap();

    Bans::read(link.clone()).unwrap().add(address(1)).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "192.0.2.1\n");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn servers_that_share_the_file_lose_none_of_each_others_bans() {
    const SERVERS: u8 = 8;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bans.txt");
    std::thread::scope(|scope| {
        for server in 0..SERVERS {
            let mut bans = Bans::read(path.clone()).unwrap();
            scope.spawn(move || bans.add(address(server)).unwrap());
        }
    });
    assert_eq!(Bans::read(path).unwrap().addresses().count(), usize::from(SERVERS));
}
