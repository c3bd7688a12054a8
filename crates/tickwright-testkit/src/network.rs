//! Guests and a scraper for a server on loopback.
#![expect(clippy::disallowed_methods, reason = "they run in real time")]

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_net::{JoinOptions, Notice, Observer, Request, Session, Status};
use tickwright_sim::Program;

/// The value of a sample, such as `rooms` or `bytes_total{direction="in"}`.
pub fn metric(address: SocketAddr, name: &str) -> f64 {
    let mut stream = TcpStream::connect(address).unwrap();
    let mut text = String::new();
    stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: server\r\n\r\n").unwrap();
    stream.read_to_string(&mut text).unwrap();
    let start = format!("tickwright_{name} ");
    text.lines().find_map(|line| line.strip_prefix(&start)?.parse().ok()).expect(name)
}

/// A guest with a socket of its own, which runs only while it is pumped.
pub struct Client {
    pub session: Session,
    pub heard: Heard,
    /// What becomes of each packet that it sends, by its number: how many copies go out.
    pub copies: fn(u64) -> usize,
    socket: UdpSocket,
    epoch: Instant,
    sent: u64,
}

#[derive(Default)]
pub struct Heard(pub Vec<String>);

impl Observer for Heard {
    fn notice(&mut self, notice: Notice) {
        self.0.push(notice.to_string());
    }
}

impl Client {
    pub fn new(program: Arc<dyn Program>, address: SocketAddr, options: JoinOptions) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        let session = Session::join(program, Duration::ZERO, address, options).unwrap();
        Self {
            session,
            heard: Heard::default(),
            copies: |_| 1,
            socket,
            epoch: Instant::now(),
            sent: 0,
        }
    }

    pub fn pump(&mut self) {
        let now = self.epoch.elapsed();
        let mut packet = [0; 2048];
        while let Ok((size, from)) = self.socket.recv_from(&mut packet) {
            self.session.handle(now, from, &packet[..size]);
        }
        self.session.update(now, &mut self.heard);
        let mut packet = Vec::new();
        while let Some(to) = self.session.transmit(now, &mut packet) {
            self.sent += 1;
            (0..(self.copies)(self.sent)).for_each(|_| _ = self.socket.send_to(&packet, to));
        }
    }

    pub fn request(&mut self, request: Request) {
        self.session.request(request);
    }

    pub fn status(&self) -> Status {
        self.session.status()
    }

    /// Empty if it has not failed.
    pub fn failure(&self) -> String {
        self.session.failure().map(ToString::to_string).unwrap_or_default()
    }

    /// Pumps them all until `done`. The limit is only so that a failure ends.
    #[track_caller]
    pub fn run<const N: usize>(
        mut all: [&mut Self; N],
        mut done: impl FnMut(&[&mut Self; N]) -> bool,
    ) {
        let began = Instant::now();
        while !done(&all) {
            assert!(
                began.elapsed().as_secs() < 90,
                "{:#?}",
                all.map(|it| (it.status(), it.failure()))
            );
            all.iter_mut().for_each(|it| it.pump());
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
