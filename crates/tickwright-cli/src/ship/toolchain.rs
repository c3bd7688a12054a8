//! The compilers on this machine.

use crate::cargo::answer;
use crate::error::Error;
use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Debian's and Fedora's LLVM tools have their major version in their name.
const LLVM_VERSIONS: std::ops::RangeInclusive<u32> = 11..=40;
/// Homebrew keeps LLVM off the path, and so does its installer for Windows.
const LLVM_FOLDERS: [&str; 3] =
    ["/opt/homebrew/opt/llvm/bin", "/usr/local/opt/llvm/bin", "C:/Program Files/LLVM/bin"];

/// A program of LLVM's that the `cc` crate runs.
pub struct CTool {
    program: &'static str,
    description: &'static str,
    /// Chooses it for WebAssembly.
    pub variable: &'static str,
    /// Others that do so.
    other_variables: [&'static str; 2],
    /// With this argument, one that will do prints `expected`.
    probe: &'static str,
    expected: &'static str,
}

pub const C_TOOLS: [CTool; 2] = [
    CTool {
        program: "clang",
        description: "a clang that compiles C to WebAssembly (Apple's does not)",
        variable: "CC_wasm32_unknown_unknown",
        other_variables: ["CC_wasm32-unknown-unknown", "TARGET_CC"],
        probe: "--print-targets",
        expected: "wasm32",
    },
    CTool {
        program: "llvm-ar",
        description: "llvm-ar",
        variable: "AR_wasm32_unknown_unknown",
        other_variables: ["AR_wasm32-unknown-unknown", "TARGET_AR"],
        probe: "--version",
        expected: "LLVM",
    },
];

impl CTool {
    /// The value for its variable: the user's, or else the first program that will do.
    pub fn find(&self) -> Result<String, Error> {
        for variable in [self.variable].into_iter().chain(self.other_variables) {
            if let Ok(value) = env::var(variable) {
                // It may be a command with arguments, such as `ccache clang`.
                let first_word = value.split_whitespace().next().unwrap_or_default();
                if Path::new(&value).is_file() || self.run_probe(first_word).is_some() {
                    return Ok(value);
                }
                return Err(Error::BadTool { variable: variable.into(), value });
            }
        }
        for program in self.candidates() {
            if self.run_probe(&program).is_some_and(|printed| printed.contains(self.expected)) {
                return Ok(program);
            }
        }
        let install = llvm_install_command();
        Err(Error::NoTool { tool: self.description, install, variable: self.variable })
    }

    fn candidates(&self) -> Vec<String> {
        let mut candidates = vec![self.program.to_string()];
        for version in LLVM_VERSIONS.rev() {
            candidates.push(format!("{}-{version}", self.program));
        }
        for folder in LLVM_FOLDERS {
            candidates.push(format!("{folder}/{}", self.program));
        }
        candidates
    }

    /// What the program prints, or `None` if it cannot be run.
    fn run_probe(&self, program: &str) -> Option<String> {
        let output = Command::new(program).arg(self.probe).stdin(Stdio::null()).output().ok()?;
        Some(String::from_utf8_lossy(&output.stdout).into())
    }
}

fn llvm_install_command() -> &'static str {
    if cfg!(target_os = "macos") {
        "brew install llvm"
    } else if cfg!(windows) {
        "winget install LLVM.LLVM"
    } else if Path::new("/etc/fedora-release").exists() {
        "sudo dnf install clang llvm"
    } else if Path::new("/etc/arch-release").exists() {
        "sudo pacman -S clang llvm"
    } else {
        "sudo apt install clang llvm"
    }
}

/// The target that the project in `folder` is built for when none is named.
pub fn host(folder: &Path) -> Result<String, Error> {
    answer(rustc(folder).arg("--print=host-tuple").output().map_err(Error::RunRustc)?)
}

pub fn check_wasm_target(folder: &Path) -> Result<(), Error> {
    let mut command = rustc(folder);
    // The flags may name a sysroot that has the target.
    command.args(["--print=target-libdir", "--target", WASM_TARGET]).args(wasm_rustflags());
    let printed = answer(command.output().map_err(Error::RunRustc)?)?;
    if Path::new(&printed).is_dir() { Ok(()) } else { Err(Error::NoWasmTarget) }
}

/// Those that cargo takes from the environment.
fn wasm_rustflags() -> Vec<String> {
    if let Ok(flags) = env::var("CARGO_ENCODED_RUSTFLAGS") {
        return flags.split_terminator('\x1f').map(String::from).collect();
    }
    let variables =
        ["RUSTFLAGS", "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS"];
    for variable in variables {
        if let Ok(flags) = env::var(variable) {
            return flags.split_whitespace().map(String::from).collect();
        }
    }
    Vec::new()
}

fn rustc(folder: &Path) -> Command {
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.current_dir(folder).stdin(Stdio::null());
    command
}

#[test]
fn a_missing_tool_is_named_with_the_command_that_installs_it() {
    let tool = CTool {
        program: "no-such-clang",
        variable: "NO_SUCH_CC",
        other_variables: ["NO_SUCH_CC"; 2],
        ..C_TOOLS[0]
    };
    let message = tool.find().unwrap_err().to_string();
    assert!(message.contains("a page needs a clang"), "{message}");
    assert!(message.contains(llvm_install_command()), "{message}");
}
