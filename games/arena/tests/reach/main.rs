//! Join codes and host migration, between real processes. Each test has a relay of its own.
#![cfg(all(target_os = "linux", feature = "codes"))]

mod codes;
mod lab;
mod machine;
mod migration;
mod nat;
mod player;

type Case = dyn Fn() + Sync;

/// Runs cases side by side, since they mostly wait. Each one's thread has its name, for a panic.
fn run_together(cases: &[(&str, &Case)]) {
    std::thread::scope(|scope| {
        for &(name, case) in cases {
            std::thread::Builder::new().name(name.into()).spawn_scoped(scope, case).unwrap();
        }
    });
}
