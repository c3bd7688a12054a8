//! A PulseAudio server that plays to nothing.

use crate::process::kill_and_wait;
use crate::wait::wait_until;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Killed when dropped, as if it had crashed.
pub struct SoundServer {
    server: Child,
    socket: PathBuf,
}

impl SoundServer {
    pub(super) fn start(socket: &Path) -> Self {
        let folder = socket.parent().unwrap();
        let _ = std::fs::remove_file(socket);

        let socket_module =
            format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display());
        let server = Command::new("pulseaudio")
            .args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"])
            .arg("--disable-shm=yes")
            .args(["-L", "module-null-sink sink_name=nothing norewinds=1"])
            .args(["-L", &socket_module])
            .env_clear()
            .envs([("HOME", folder), ("XDG_RUNTIME_DIR", folder)])
            .stderr(Stdio::null())
            .spawn()
            .expect("pulseaudio is installed");

        wait_until("the sound server listens", || socket.exists());
        Self { server, socket: socket.into() }
    }

    /// Waits until something is played that is not silence.
    pub fn wait_for_sound(&self) {
        let mut recorder = Command::new("timeout")
            .args(["120", "parec", "--device=nothing.monitor", "--latency-msec=50", "--server"])
            .arg(&self.socket)
            .env("HOME", self.socket.parent().unwrap())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();

        let samples = BufReader::new(recorder.stdout.take().unwrap());
        let has_sound = samples.bytes().any(|byte| byte.unwrap() != 0);
        // It ends as soon as it finds that nobody reads.
        recorder.wait().unwrap();
        assert!(has_sound, "there is only silence");
    }
}

impl Drop for SoundServer {
    fn drop(&mut self) {
        kill_and_wait(&mut self.server);
    }
}
