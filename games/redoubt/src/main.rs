//! Redoubt's program.

fn main() -> tickwright::ExitCode {
    tickwright::run::<redoubt::Redoubt>()
}
