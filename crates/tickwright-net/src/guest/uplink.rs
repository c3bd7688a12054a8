//! A guest's intents on their way to the host.

use super::{HOST, clock::Clock};
use crate::TICK;
use crate::feed::Outbox;
use crate::role::{Context, Lane, Outgoing};
use crate::wire::{ToHost, Up, encode};
use serde::Serialize;
use std::time::Duration;
use tickwright_sim::{Intent, Tick};

/// Bytes of intents that each datagram may repeat.
const INTENT_BUDGET: usize = 400;
/// With nothing from the host for this long, it is the host that we are waiting for.
const HOST_SILENCE: Duration = Duration::from_millis(500);

pub struct Uplink {
    pub intents: Outbox,
    pub clock: Clock,
    pub next_send: Duration,
    heard_at: Duration,
}

impl Uplink {
    pub fn new(now: Duration, after: Tick) -> Self {
        Self { intents: Outbox::new(after), clock: Clock::default(), next_send: now, heard_at: now }
    }

    /// Takes in what every datagram of the host's says. `host` is roughly its tick.
    pub fn hear(&mut self, now: Duration, host: Tick, ack: Tick, lead: Option<[u8; 2]>) {
        self.intents.acknowledge(ack);
        lead.into_iter().for_each(|lead| self.clock.measure(now, lead, host));
        self.heard_at = now;
    }

    /// Whom to name if the host has fallen silent.
    pub fn silence(&self) -> Option<String> {
        (self.next_send > self.heard_at + HOST_SILENCE).then(|| "the host".into())
    }

    pub fn issue(&mut self, now: Duration, tick: Tick, intent: &Intent) {
        self.intents.push(tick, (*intent != Intent::default()).then(|| encode(intent).into()));
        self.next_send = now;
    }

    /// Sends what is not yet acknowledged, if that is due, with `more` after each datagram's `Up`.
    pub fn send<T: Serialize>(&mut self, context: &mut Context, ack: Tick, more: impl Fn() -> T) {
        if context.now < self.next_send {
            return;
        }
        let flush = self.intents.flush(INTENT_BUDGET);
        for batch in flush.stream {
            context.send(HOST, Lane::Control, &ToHost::Intents(batch));
        }
        for intents in flush.datagrams {
            let up = Up { ack, stamp: Clock::stamp(context.now), intents };
            context.outgoing.push((HOST, Outgoing::Datagram(encode(&(up, more())))));
        }
        // A new intent brings this forward. The rest is in case of loss while there is none.
        self.next_send = context.now + TICK * 3 / 2;
    }

    pub fn wake(&self) -> Duration {
        self.next_send.min(self.clock.next_tick().unwrap_or(Duration::MAX))
    }
}
