//! A virtual display, with a mouse, a keyboard and a network of its own.

mod pads;
mod sound;

use crate::folder::Folder;
use crate::namespace::Namespace;
use crate::process::{Running, send_signal};
use crate::wait::{eventually, wait_until};
use serde_json::Value;
use sound::SoundServer;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use tickwright_sim::Vec2;

const WIDTH: u32 = 960;
const HEIGHT: u32 = 540;
/// In pixels. A game's window fills the screen.
pub const SCREEN_SIZE: Vec2 = Vec2::new(WIDTH as f32, HEIGHT as f32);

/// How many frames a window renders before it shows what an event has done. One may be under way,
/// the next takes the event, and a new panel needs two more.
const FRAMES_TO_SETTLE: u64 = 4;

pub struct Desktop {
    display_server: Child,
    display: Display,
    network: Rc<Namespace>,
    /// For sockets, and for the window's readout.
    files: tempfile::TempDir,
}

enum Display {
    /// `name` is such as `:1`.
    X11 {
        name: String,
    },
    Wayland {
        socket: PathBuf,
    },
}

impl Display {
    /// Has a command use this display.
    fn select_for(&self, command: &mut Command) {
        match self {
            Self::X11 { name } => command.env("DISPLAY", name),
            Self::Wayland { socket } => command.env("WAYLAND_DISPLAY", socket),
        };
    }
}

impl Desktop {
    /// An X server.
    pub fn new() -> Self {
        Self::x11_on(Rc::new(Namespace::new()))
    }

    /// A second X server, on the same network.
    pub fn another(&self) -> Self {
        Self::x11_on(self.network.clone())
    }

    /// An X server on each machine of a [LAN](Namespace::lan).
    pub fn on_lan() -> [Self; 2] {
        Namespace::lan().map(|machine| Self::x11_on(Rc::new(machine)))
    }

    pub fn network(&self) -> &Namespace {
        &self.network
    }

    fn x11_on(network: Rc<Namespace>) -> Self {
        let mut display_server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", &format!("{WIDTH}x{HEIGHT}x24")])
            .args(["-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");

        // It prints its number once it is ready.
        let mut number = String::new();
        BufReader::new(display_server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = Display::X11 { name: format!(":{}", number.trim()) };
        Self { display_server, display, network, files: tempfile::tempdir().unwrap() }
    }

    /// A Wayland compositor, which has no mouse or keyboard. It hides every window once
    /// `idle_seconds` have passed, unless that is 0.
    pub fn wayland(idle_seconds: u32) -> Self {
        let files = tempfile::tempdir().unwrap();
        let display_server = Command::new("weston")
            .args(["--backend=headless-backend.so", "--use-pixman", "--no-config"])
            .args(["--socket=wayland", &format!("--idle-time={idle_seconds}")])
            .env("XDG_RUNTIME_DIR", files.path())
            .stderr(Stdio::null())
            .spawn()
            .expect("weston is installed");

        let socket = files.path().join("wayland");
        wait_until("the compositor listens", || socket.exists());
        let display = Display::Wayland { socket };
        Self { display_server, display, network: Rc::new(Namespace::new()), files }
    }

    fn readout_path(&self) -> PathBuf {
        self.files.path().join("readout.json")
    }

    fn sound_socket(&self) -> PathBuf {
        self.files.path().join("sound")
    }

    /// Runs the game on this desktop's network, with no display.
    pub fn start(&self, folder: &Folder, arguments: &str) -> Running {
        self.network.start(folder, arguments)
    }

    /// The command that runs the game on this desktop.
    pub fn command(&self, folder: &Folder, arguments: &str) -> Command {
        let mut command = folder.command(&format!("{arguments} --resolution {WIDTH}x{HEIGHT}"));
        self.display.select_for(&mut command);
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("TICKWRIGHT_READOUT", self.readout_path());
        command.env("TICKWRIGHT_PADS", self.pads_file());
        command.env("PULSE_SERVER", self.sound_socket()).env_remove("XDG_RUNTIME_DIR");
        self.network.enter(&command)
    }

    /// Starts the game, and waits until its window shows something and has the keyboard.
    pub fn open(&self, folder: &Folder, arguments: &str) -> Running {
        let _ = std::fs::remove_file(self.readout_path());
        let game = Running::new(self.command(folder, arguments));
        let _first_frame = self.readout();

        if let Display::X11 { .. } = self.display {
            let window = self.window();
            self.xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window}"));
        }
        self.settle();
        game
    }

    /// Starts the sound server that this desktop's windows play on.
    pub fn sound_server(&self) -> SoundServer {
        SoundServer::start(&self.sound_socket())
    }

    /// What the window reports of its last rendered frame. It waits for the first.
    pub fn readout(&self) -> Value {
        let bytes = eventually("it draws", || std::fs::read(self.readout_path()).ok());
        serde_json::from_slice(&bytes).unwrap()
    }

    /// Waits until the window has taken in all that was done to it, and shows the result.
    pub fn settle(&self) {
        let settled_frame = frame_number(&self.readout()) + FRAMES_TO_SETTLE;
        wait_until("the window catches up", || {
            let readout = self.readout();
            frame_number(&readout) >= settled_frame && readout["busy"] == false
        });
    }

    /// Every text that the window shows.
    pub fn texts(&self) -> Vec<String> {
        let readout = self.readout();
        let shown = readout["texts"].as_array().unwrap();
        shown.iter().map(|shown| shown["text"].as_str().unwrap().into()).collect()
    }

    /// Where the window shows exactly this text, if it does.
    pub fn find(&self, text: &str) -> Option<Vec2> {
        let readout = self.readout();
        let shown = readout["texts"].as_array()?.iter().find(|shown| shown["text"] == text)?;
        Some(Vec2::new(shown["x"].as_f64()? as f32, shown["y"].as_f64()? as f32))
    }

    /// Waits until the window shows this text, and returns where.
    #[track_caller]
    pub fn wait_for_text(&self, text: &str) -> Vec2 {
        eventually(&format!("it shows {text:?}"), || self.find(text))
    }

    /// Clicks on this text.
    #[track_caller]
    pub fn press(&self, text: &str) {
        self.wait_for_text(text);
        // A panel moves while it finds its size.
        self.settle();
        self.click(self.wait_for_text(text));
    }

    /// Presses keys by xdotool's names, each once the last has had its effect.
    pub fn keys(&self, keys: &str) {
        for key in keys.split_whitespace() {
            self.xdotool(&format!("key {key}"));
            self.settle();
        }
    }

    /// The X id of the game's window.
    pub fn window(&self) -> String {
        let search = "search --onlyvisible --name ^(Arena|Expedition|Redoubt|Voidlance)$";
        let output = self.run_tool("xdotool", search);
        String::from_utf8(output).unwrap().trim().into()
    }

    /// Whether the icon that the window gives to the desktop has an opaque pixel of this colour.
    pub fn icon_has_color(&self, rgb: u32) -> bool {
        let arguments = format!("-id {} -notype -len 1000000 32c _NET_WM_ICON", self.window());
        let numbers = String::from_utf8(self.run_tool("xprop", &arguments)).unwrap();
        let wanted = (0xff00_0000 | rgb).to_string();
        numbers.split([' ', ',', '\n']).any(|number| number == wanted)
    }

    /// Runs an xdotool command, and does not wait for the window to react.
    pub fn xdotool(&self, arguments: &str) {
        self.run_tool("xdotool", arguments);
    }

    pub fn type_word(&self, word: &str) {
        self.xdotool(&format!("type {word}"));
        self.settle();
    }

    pub fn click(&self, pixel: Vec2) {
        self.xdotool(&mouse_move(pixel));
        self.settle();
        self.xdotool("click 1");
        self.settle();
    }

    pub fn drag(&self, from: Vec2, to: Vec2) {
        self.xdotool(&format!("{} mousedown 1 {} mouseup 1", mouse_move(from), mouse_move(to)));
    }

    /// Sets the keyboard's layout, such as `fr`.
    pub fn set_layout(&self, layout: &str) {
        let mut command = Command::new("setxkbmap");
        self.display.select_for(&mut command);
        let status = command.arg(layout).status().expect("setxkbmap is installed");
        assert!(status.success());
    }

    /// Signals the display server. `STOP` freezes it, which blocks whoever draws to it, and `TERM`
    /// ends it.
    pub fn signal(&self, name: &str) {
        let _ = send_signal(&self.display_server, name);
    }

    pub fn screenshot(&self) -> image::RgbImage {
        // The dump ends with the pixels, each as blue, green, red and a byte of padding.
        const BYTES_PER_PIXEL: usize = 4;
        let dump = self.run_tool("xwd", "-root -silent");
        let header_size = dump.len() - BYTES_PER_PIXEL * (WIDTH * HEIGHT) as usize;

        let mut rgb = Vec::new();
        for pixel in dump[header_size..].chunks(BYTES_PER_PIXEL) {
            rgb.extend([pixel[2], pixel[1], pixel[0]]);
        }
        image::RgbImage::from_raw(WIDTH, HEIGHT, rgb).unwrap()
    }

    /// Writes the screen to `NAME.png` for a person to look at, if `SCREENSHOTS` names a folder.
    pub fn keep_screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        self.settle();
        self.screenshot().save(PathBuf::from(folder).join(format!("{name}.png"))).unwrap();
    }

    /// The red, green and blue of one of the screen's pixels.
    pub fn pixel(&self, at: Vec2) -> [u8; 3] {
        let image::Rgb(channels) = *self.screenshot().get_pixel(at.x as u32, at.y as u32);
        channels
    }

    /// Runs a program on this display, and returns its standard output.
    fn run_tool(&self, program: &str, arguments: &str) -> Vec<u8> {
        let mut command = Command::new(program);
        self.display.select_for(&mut command);
        match command.args(arguments.split_whitespace()).output() {
            Ok(output) => output.stdout,
            Err(error) => panic!("cannot run {program}: {error}"),
        }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // On SIGTERM it removes its socket, which it would not if it were killed.
        self.signal("CONT");
        self.signal("TERM");
        let _ = self.display_server.wait();
    }
}

/// How many frames the window had rendered when it wrote `readout`.
fn frame_number(readout: &Value) -> u64 {
    readout["picture"].as_u64().unwrap()
}

/// The xdotool command that moves the mouse to `pixel`.
fn mouse_move(pixel: Vec2) -> String {
    format!("mousemove {:.0} {:.0}", pixel.x, pixel.y)
}
