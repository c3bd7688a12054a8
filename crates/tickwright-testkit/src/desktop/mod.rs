//! A virtual display, with a mouse, a keyboard and a network of its own.

mod namespace;
mod sound;

use crate::process::{Folder, Running, eventually};
use namespace::Namespace;
use serde_json::Value;
use sound::SoundServer;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use tickwright_sim::Vec2;

pub const SIZE: Vec2 = Vec2::new(960.0, 540.0);

pub struct Desktop {
    server: Child,
    /// The environment variable that leads to it, and its value.
    display: (&'static str, String),
    network: Rc<Namespace>,
    /// For sockets, and for the window's readout.
    files: tempfile::TempDir,
}

impl Desktop {
    /// An X server.
    pub fn new() -> Self {
        Self::on(Rc::new(Namespace::new()))
    }

    /// A second X server, on the same network.
    pub fn another(&self) -> Self {
        Self::on(self.network.clone())
    }

    fn on(network: Rc<Namespace>) -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "960x540x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = ("DISPLAY", format!(":{}", number.trim()));
        Self { server, display, network, files: tempfile::tempdir().unwrap() }
    }

    /// A Wayland compositor, which has no mouse or keyboard. It hides every window once
    /// `idle_seconds` have passed, unless that is 0.
    pub fn wayland(idle_seconds: u32) -> Self {
        let files = tempfile::tempdir().unwrap();
        let server = Command::new("weston")
            .args(["--backend=headless-backend.so", "--use-pixman", "--no-config"])
            .args(["--socket=wayland", &format!("--idle-time={idle_seconds}")])
            .env("XDG_RUNTIME_DIR", files.path())
            .stderr(Stdio::null())
            .spawn()
            .expect("weston is installed");
        let socket = files.path().join("wayland");
        eventually("the compositor listens", || socket.exists().then_some(()));
        let display = ("WAYLAND_DISPLAY", socket.display().to_string());
        Self { server, display, network: Rc::new(Namespace::new()), files }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    /// Runs the game on this desktop's network, with no display.
    pub fn start(&self, folder: &Folder, arguments: &str) -> Running {
        Running::new(self.network.enter(&folder.command(arguments)))
    }

    /// The game on this desktop.
    pub fn command(&self, folder: &Folder, arguments: &str) -> Command {
        let mut command = folder.command(&format!("{arguments} --resolution 960x540"));
        command.env(self.display.0, &self.display.1).env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("TICKWRIGHT_READOUT", self.path("readout.json"));
        command.env("PULSE_SERVER", self.path("sound")).env_remove("XDG_RUNTIME_DIR");
        self.network.enter(&command)
    }

    /// Starts the game, and waits until its window shows something and has the keyboard.
    pub fn open(&self, folder: &Folder, arguments: &str) -> Running {
        let _ = std::fs::remove_file(self.path("readout.json"));
        let game = Running::new(self.command(folder, arguments));
        self.readout();
        if self.display.0 == "DISPLAY" {
            self.act(&format!("windowmove {0} 0 0 windowfocus --sync {0}", self.window()));
        }
        self.settle();
        game
    }

    /// The one that this desktop's windows play on.
    pub fn sound_server(&self) -> SoundServer {
        SoundServer::start(&self.path("sound"))
    }

    /// What the window says of its last picture.
    pub fn readout(&self) -> Value {
        let bytes = eventually("it draws", || std::fs::read(self.path("readout.json")).ok());
        serde_json::from_slice(&bytes).unwrap()
    }

    /// Waits until the window has taken in all that was done to it, and shows the result.
    pub fn settle(&self) {
        let picture = |readout: &Value| readout["picture"].as_u64().unwrap();
        // One may be under way, the next takes the events, and a new panel needs two more.
        let wanted = picture(&self.readout()) + 4;
        eventually("the window catches up", || {
            let readout = self.readout();
            (picture(&readout) >= wanted && readout["busy"] == false).then_some(())
        });
    }

    /// Where the window shows exactly this text, if it does.
    pub fn find(&self, text: &str) -> Option<Vec2> {
        let readout = self.readout();
        let found = readout["texts"].as_array()?.iter().find(|it| it["text"] == text)?;
        Some(Vec2::new(found["x"].as_f64()? as f32, found["y"].as_f64()? as f32))
    }

    /// Waits until the window shows this text, and returns where.
    #[track_caller]
    pub fn see(&self, text: &str) -> Vec2 {
        eventually(&format!("it shows {text:?}"), || self.find(text))
    }

    /// Clicks on this text.
    #[track_caller]
    pub fn press(&self, text: &str) {
        self.see(text);
        // A panel moves while it finds its size.
        self.settle();
        self.click(self.see(text));
    }

    /// Presses keys by xdotool's names, each once the last has had its effect.
    pub fn keys(&self, keys: &str) {
        for key in keys.split_whitespace() {
            self.act(&format!("key {key}"));
            self.settle();
        }
    }

    /// Types one word.
    pub fn write(&self, word: &str) {
        self.act(&format!("type {word}"));
        self.settle();
    }

    pub fn window(&self) -> String {
        String::from_utf8(self.tool("xdotool", "search --onlyvisible --name ^(Redoubt|Voidlance)$"))
            .unwrap()
            .trim()
            .into()
    }

    /// Runs an xdotool command.
    pub fn act(&self, arguments: &str) {
        self.tool("xdotool", arguments);
    }

    pub fn click(&self, pixel: Vec2) {
        self.act(&format!("mousemove {:.0} {:.0}", pixel.x, pixel.y));
        self.settle();
        self.act("click 1");
        self.settle();
    }

    pub fn drag(&self, from: Vec2, to: Vec2) {
        self.act(&format!(
            "mousemove {:.0} {:.0} mousedown 1 mousemove {:.0} {:.0} mouseup 1",
            from.x, from.y, to.x, to.y
        ));
    }

    /// Sets the keyboard's layout, such as `fr`.
    pub fn set_layout(&self, layout: &str) {
        assert!(
            Command::new("setxkbmap")
                .arg(layout)
                .env(self.display.0, &self.display.1)
                .status()
                .expect("setxkbmap is installed")
                .success()
        );
    }

    /// `STOP` freezes the display, which blocks whoever draws to it, and `TERM` ends it.
    pub fn signal(&self, name: &str) {
        let _ =
            Command::new("sh").args(["-c", &format!("kill -{name} {}", self.server.id())]).status();
    }

    /// What the screen shows.
    pub fn picture(&self) -> image::RgbImage {
        let dump = self.tool("xwd", "-root -silent");
        let pixels = &dump[dump.len() - 4 * (SIZE.x * SIZE.y) as usize..];
        let pixels = pixels.chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        image::RgbImage::from_raw(SIZE.x as u32, SIZE.y as u32, pixels).unwrap()
    }

    pub fn pixel(&self, at: Vec2) -> [u8; 3] {
        self.picture()[(at.x as u32, at.y as u32)].0
    }

    fn tool(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(program)
            .args(arguments.split_whitespace())
            .env(self.display.0, &self.display.1)
            .output();
        output.unwrap_or_else(|why| panic!("cannot run {program}: {why}")).stdout
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked politely, it removes its socket.
        self.signal("CONT");
        self.signal("TERM");
        let _ = self.server.wait();
    }
}
