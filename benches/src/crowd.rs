//! A whole match of Arena between 256 guests, on the simulated wire.

use crate::Failure;
use crate::format::Format;
use serde_json::json;
use std::time::Duration;
use tickwright::Tick;
use tickwright::data::MapChoice;
use tickwright::testing::{Conditions, HostOptions, JoinOptions, Lan, Mode, Pilot, Table};

const GUESTS: u16 = 256;
/// On the simulated clock.
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Arena is a program with no library, so its source is compiled in here.
mod arena {
    #![expect(dead_code, reason = "its `main`")]
    include!("../../games/arena/src/main.rs");

    pub fn table() -> Result<super::Table<impl Game>, Error> {
        super::Table::<Arena>::new(super::MapChoice::Any, super::GUESTS, 1)
    }
}

pub fn run(format: Format) -> Result<(), Failure> {
    play(Mode::Lockstep, format)?;
    play(Mode::Rollback, format)
}

/// A guest that a bot plays. Each `number` below 256 gives another identity.
fn bot_guest(number: u16) -> JoinOptions {
    let mut options = JoinOptions::default();
    options.pilot = Pilot::Bot(1);
    options.secret = [number as u8; 32];
    options
}

fn play(mode: Mode, format: Format) -> Result<(), Failure> {
    let Table { program, world, .. } = arena::table()?;
    let mut lan = Lan::seeded(1);
    let mut options = HostOptions::default();
    options.mode = mode;
    let host = lan.host(program.clone(), world, options);
    let mut guests = Vec::new();
    for number in 0..GUESTS {
        let conditions = Conditions::default().delay_ms(15..25).loss(0.01);
        guests.push(lan.join(program.clone(), host, bot_guest(number), conditions));
    }

    lan.run_to(host, Tick(1));
    let began = lan.now();
    let sent_before = lan.traffic(host).sent;
    lan.run_out(TIME_LIMIT);
    let seconds = (lan.now() - began).as_secs_f64();
    let upload = (lan.traffic(host).sent - sent_before) as f64 / seconds;

    let hashes = &lan.journal(host).hashes;
    let is_decided = lan.confirmed_world(host).is_some_and(|world| world.outcome().is_some());
    let all_agree = guests.iter().all(|&guest| lan.journal(guest).hashes == *hashes);
    if !is_decided || !all_agree {
        let message = format!("in {mode:?}, the match has no result or a guest has other hashes");
        return Err(message.into());
    }

    let ticks = hashes.len();
    format.print(
        &format!(
            "{mode:?}: {ticks} ticks in {seconds:.1} s, all hashes equal; \
            the host sends {upload:.0} B/s"
        ),
        &json!({
            "name": format!("crowd_{mode:?}").to_lowercase(),
            "ticks": ticks,
            "seconds": seconds,
            "upload": upload,
        }),
    );
    Ok(())
}
