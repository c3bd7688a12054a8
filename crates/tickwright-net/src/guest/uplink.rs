//! A guest's intents on their way to the host.

use super::HOST;
use super::clock::{InputClock, timestamp};
use crate::TICK;
use crate::peer::{Channel, Quality};
use crate::role::Context;
use crate::round::RoundTag;
use crate::sliding_window::SendWindow;
use crate::snapshot::MAX_SILENT_TICKS;
use crate::tunnel::is_tunnelled;
use crate::wire::{GuestDatagram, Timestamp, ToHost, encode, encode_intents};
use serde::Serialize;
use std::time::Duration;
use tickwright_sim::{Intent, Tick};

/// Bytes of intents that each datagram may repeat.
const INTENT_BUDGET: usize = 400;
/// With nothing from the host for this long, it is the host that we are waiting for.
const HOST_SILENCE: Duration = Duration::from_millis(500);
/// With no new intent for this long, it sends again in case of loss.
const RESEND_INTERVAL: Duration = TICK.saturating_mul(3).checked_div(2).unwrap();
/// A change goes out in this many ticks in a row at least. The clock's margin has time for so many.
const COPIES_OF_A_CHANGE: u32 = 2;

pub struct Uplink {
    /// Whether the connection has lost a packet lately.
    pub is_lossy: bool,
    pub round: RoundTag,
    intents: SendWindow,
    clock: InputClock,
    next_send: Duration,
    /// What the last datagram acknowledged, and the tick of its last intent.
    sent_ack: Tick,
    sent_through: Tick,
    /// How many more datagrams have to carry the last change.
    copies_owed: u32,
    /// When the host's last datagram arrived.
    last_heard: Duration,
}

impl Uplink {
    /// An uplink whose first intent is for the tick that follows `after`.
    pub fn new(now: Duration, round: RoundTag, after: Tick) -> Self {
        Self {
            is_lossy: false,
            round,
            intents: SendWindow::new(after),
            clock: InputClock::default(),
            next_send: now,
            sent_ack: Tick(0),
            sent_through: after,
            copies_owed: 0,
            last_heard: now,
        }
    }

    pub fn note_quality(&mut self, quality: &Quality) {
        self.is_lossy = quality.is_lossy;
        self.clock.is_tunnelled = quality.address.is_some_and(is_tunnelled);
    }

    /// Takes in what every datagram of the host's says. `host_tick` need only be roughly right.
    pub fn note_datagram(
        &mut self,
        now: Duration,
        host_tick: Tick,
        ack: Tick,
        lead: Option<Timestamp>,
    ) {
        self.intents.acknowledge(ack);
        if let Some(lead) = lead {
            self.clock.measure(now, lead, host_tick);
        }
        self.last_heard = now;
    }

    /// The last tick whose intent is due, once the match has a clock.
    pub fn advance_clock(&mut self, now: Duration) -> Option<Tick> {
        self.clock.advance(now, self.is_lossy)
    }

    /// If the host has fallen silent, what to call it in the status.
    pub fn waiting_for_host(&self) -> Option<String> {
        let is_silent = self.next_send > self.last_heard + HOST_SILENCE;
        is_silent.then(|| "the host".into())
    }

    /// The tick of the last intent that was issued.
    pub fn newest_intent(&self) -> Tick {
        self.intents.newest()
    }

    /// Queues the players' intents for `tick`, to be sent at once.
    pub fn issue(&mut self, now: Duration, tick: Tick, intents: &[Intent]) {
        let record = encode_intents(intents);
        if record.is_some() {
            self.copies_owed = COPIES_OF_A_CHANGE;
        }
        self.intents.push(tick, record.map(Into::into));
        self.next_send = now;
    }

    /// Holds back the intents that were just issued, if they change nothing and `ack` is no news
    /// either. It is for snapshot mode, where the host waits for nobody and repeats the last input.
    pub fn hold_back_if_idle(&mut self, now: Duration, ack: Tick) {
        // A relay's TCP notices a loss only by the packets that follow.
        let is_link_sound = !self.is_lossy && !self.clock.is_tunnelled;
        let has_news = self.copies_owed > 0 || ack != self.sent_ack;
        let silent_ticks = self.intents.newest().since(self.sent_through);
        if is_link_sound && !has_news && silent_ticks <= MAX_SILENT_TICKS {
            self.next_send = now + RESEND_INTERVAL;
        }
    }

    /// Sends what is not yet acknowledged, if that is due. Each datagram ends with `trailer`.
    pub fn send<T: Serialize>(
        &mut self,
        context: &mut Context,
        ack: Tick,
        trailer: impl Fn() -> T,
    ) {
        if context.now < self.next_send {
            return;
        }
        let due = self.intents.flush(INTENT_BUDGET);
        for batch in due.stream {
            context.send(HOST, Channel::Control, &ToHost::Intents(self.round, batch));
        }
        for intents in due.datagrams {
            let datagram =
                GuestDatagram { ack, round: self.round, stamp: timestamp(context.now), intents };
            context.send_datagram(HOST, encode(&(datagram, trailer())));
        }
        self.sent_ack = ack;
        self.sent_through = self.intents.newest();
        self.copies_owed = self.copies_owed.saturating_sub(1);
        self.next_send = context.now + RESEND_INTERVAL;
    }

    pub fn wake(&self) -> Duration {
        self.next_send.min(self.clock.next_tick().unwrap_or(Duration::MAX))
    }
}
