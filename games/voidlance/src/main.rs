//! Voidlance's program.

fn main() -> tickwright::ExitCode {
    tickwright::run::<voidlance::Voidlance>()
}
