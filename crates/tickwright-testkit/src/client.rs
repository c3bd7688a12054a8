//! A guest of a server on loopback.
#![expect(clippy::disallowed_methods, reason = "it runs in real time")]

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_net::{JoinOptions, Notice, Observer, Request, Session, Status};
use tickwright_sim::Program;

/// Only so that a test that has failed ends.
const RUN_TIMEOUT: Duration = Duration::from_secs(90);
const PUMP_INTERVAL: Duration = Duration::from_millis(1);
/// More than any of QUIC's packets.
const MAX_PACKET_BYTES: usize = 2048;

/// A guest with a socket of its own, which runs only while it is pumped.
pub struct Client {
    pub session: Session,
    /// The text of each notice so far, chat included.
    pub notices: Vec<String>,
    /// How many copies of a packet go out, given the packet's number from 1. It fakes loss and
    /// duplication.
    pub copies_of_packet: fn(u64) -> usize,
    socket: UdpSocket,
    epoch: Instant,
    packets_sent: u64,
}

struct NoticeCollector<'a> {
    notices: &'a mut Vec<String>,
}

impl Observer for NoticeCollector<'_> {
    fn notice(&mut self, notice: Notice) {
        self.notices.push(notice.to_string());
    }
}

impl Client {
    pub fn new(program: Arc<dyn Program>, address: SocketAddr, options: JoinOptions) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        Self {
            session: Session::join(program, Duration::ZERO, address, options).unwrap(),
            notices: Vec::new(),
            copies_of_packet: |_| 1,
            socket,
            epoch: Instant::now(),
            packets_sent: 0,
        }
    }

    /// Receives what has arrived, updates the session, and sends what that has to send.
    pub fn pump(&mut self) {
        let now = self.epoch.elapsed();
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Ok((size, sender)) = self.socket.recv_from(&mut buffer) {
            self.session.handle(now, sender, &buffer[..size]);
        }

        self.session.update(now, &mut NoticeCollector { notices: &mut self.notices });

        let mut packet = Vec::new();
        while let Some(receiver) = self.session.transmit(now, &mut packet) {
            self.packets_sent += 1;
            for _ in 0..(self.copies_of_packet)(self.packets_sent) {
                let _ = self.socket.send_to(&packet, receiver);
            }
        }
    }

    pub fn request(&mut self, request: Request) {
        self.session.request(request);
    }

    pub fn status(&self) -> Status {
        self.session.status()
    }

    /// Why the session has failed. It is empty if that has not happened.
    pub fn failure(&self) -> String {
        match self.session.failure() {
            Some(error) => error.to_string(),
            None => String::new(),
        }
    }

    /// Pumps this client until `is_done`.
    #[track_caller]
    pub fn run_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        Self::run([self], |[client]| is_done(client));
    }

    /// Pumps several clients until `is_done`.
    #[track_caller]
    pub fn run<const N: usize>(
        mut clients: [&mut Self; N],
        mut is_done: impl FnMut(&[&mut Self; N]) -> bool,
    ) {
        let began = Instant::now();
        while !is_done(&clients) {
            if began.elapsed() >= RUN_TIMEOUT {
                let states = clients.map(|client| (client.status(), client.failure()));
                panic!("gave up waiting for these clients: {states:#?}");
            }
            for client in &mut clients {
                client.pump();
            }
            std::thread::sleep(PUMP_INTERVAL);
        }
    }
}
