//! A whole match of Arena between 256 guests, on the simulated wire.

use crate::Failure;
use std::time::Duration;
use tickwright::testing::{Conditions, HostOptions, JoinOptions, Lan, Mode, Pilot, Table};
use tickwright::{Tick, data::MapChoice};

const GUESTS: u16 = 256;

mod arena {
    #![expect(dead_code, reason = "its `main`")]
    include!("../../games/arena/src/main.rs");

    pub fn table() -> Result<super::Table<impl Game>, Error> {
        super::Table::<Arena>::new(super::MapChoice::Any, super::GUESTS, 1)
    }
}

pub fn run(json: bool) -> Result<(), Failure> {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let Table { program, world, .. } = arena::table()?;
        let mut lan = Lan::seeded(1);
        let mut hosting = HostOptions::default();
        hosting.mode = mode;
        let host = lan.host(program.clone(), world, hosting);
        let join = |number: u16| {
            let mut joining = JoinOptions::default();
            joining.pilot = Pilot::Bot(1);
            joining.secret = [number as u8; 32];
            lan.join(
                program.clone(),
                host,
                joining,
                Conditions::default().delay_ms(15..25).loss(0.01),
            )
        };
        let guests: Vec<_> = (0..GUESTS).map(join).collect();
        lan.run_to(host, Tick(1));
        let began = lan.now();
        let before = lan.traffic(host).sent;
        lan.run_out(Duration::from_secs(600));
        let hashes = &lan.journal(host).hashes;
        let seconds = (lan.now() - began).as_secs_f64();
        let is_decided = lan.confirmed_world(host).is_some_and(|it| it.outcome().is_some());
        if !is_decided || guests.iter().any(|&guest| lan.journal(guest).hashes != *hashes) {
            return Err(format!(
                "in {mode:?}, the match has no result or a guest has other hashes"
            )
            .into());
        }
        let ticks = hashes.len();
        let rate = (lan.traffic(host).sent - before) as f64 / seconds;
        match json {
            true => println!(
                "{}",
                serde_json::json!({"name": format!("crowd_{mode:?}").to_lowercase(), "ticks": ticks, "seconds": seconds, "upload": rate})
            ),
            false => println!(
                "{mode:?}: {ticks} ticks in {seconds:.1} s, all hashes equal; the host sends {rate:.0} B/s"
            ),
        }
    }
    Ok(())
}
