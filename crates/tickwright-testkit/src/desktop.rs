//! A virtual X display, with a mouse and a keyboard.

use crate::process::{Folder, Running, eventually};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use tickwright_sim::Vec2;

pub const SIZE: Vec2 = Vec2::new(960.0, 540.0);

pub struct Desktop {
    server: Child,
    display: String,
}

impl Desktop {
    pub fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "960x540x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut server, mut number) = (server.spawn().expect("Xvfb is installed"), String::new());
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { server, display: format!(":{}", number.trim()) }
    }

    /// Starts the game, and waits until its window shows something and has the keyboard.
    pub fn open(&self, folder: &Folder, arguments: &str) -> Running {
        let mut command = folder.command(&format!("{arguments} --resolution 960x540"));
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        let game = Running::new(command);
        eventually("the window opens", || Some(self.window()).filter(|id| !id.is_empty()));
        self.act(&format!("windowmove {0} 0 0 windowfocus --sync {0}", self.window()));
        eventually("it draws", || (self.pixel(Vec2::splat(3.0)) != [0; 3]).then_some(()));
        game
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
        self.act(&format!("mousemove {:.0} {:.0} sleep 0.3 click 1", pixel.x, pixel.y));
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
                .env("DISPLAY", &self.display)
                .status()
                .expect("setxkbmap is installed")
                .success()
        );
    }

    /// `STOP` freezes the display, which blocks whoever draws to it.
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
            .env("DISPLAY", &self.display)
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
