//! The frames that a rollback guest runs ahead on.

use std::collections::{BTreeMap, VecDeque};
use tickwright_sim::{Frame, Intent, Occupant, Payload, Seat, Tick};

/// A predicted frame holds the guest's own intents, and has everyone else carry on.
#[derive(Default)]
pub struct PredictedFrames {
    /// One for each tick past the confirmed one.
    frames: VecDeque<Frame>,
    /// In the order in which a frame lists their orders.
    seats: BTreeMap<Seat, SentOrders>,
}

/// What has been sent for one of our seats.
#[derive(Default)]
struct SentOrders {
    /// Its changes of input, from the one in force at the confirmed tick.
    inputs: VecDeque<(Tick, Payload)>,
    /// Its commands that no confirmed frame has held yet.
    commands: VecDeque<(Tick, Payload)>,
    /// How many of those, from the first, are in predicted frames.
    predicted_commands: usize,
    /// Its input after the confirmed tick.
    confirmed_input: Option<Payload>,
    /// Its input after the last predicted frame.
    predicted_input: Option<Payload>,
    /// Whether a confirmed frame has given us the seat. Until then its commands are a bot's.
    is_seated: bool,
}

impl PredictedFrames {
    /// Predicts for these seats from now on. `is_seated` says whether the frame that gives us one of
    /// the new ones has been confirmed already.
    pub fn set_seats(&mut self, seats: &[Seat], is_seated: impl Fn(Seat) -> bool) {
        self.seats.retain(|seat, _| seats.contains(seat));
        for &seat in seats {
            let new = || SentOrders { is_seated: is_seated(seat), ..SentOrders::default() };
            self.seats.entry(seat).or_insert_with(new);
        }
    }

    /// Notes an intent that was sent for `tick`.
    pub fn note_intent(&mut self, seat: Seat, tick: Tick, intent: Intent) {
        let Some(sent) = self.seats.get_mut(&seat) else { return };
        if let Some(input) = intent.input {
            sent.inputs.push_back((tick, input));
        }
        for command in intent.commands {
            sent.commands.push_back((tick, command));
        }
    }

    /// Predicts the frame of `tick`, the next one.
    pub fn predict(&mut self, tick: Tick) -> &Frame {
        let frame = self.frames.push_back_mut(Frame::default());
        for (&seat, sent) in &mut self.seats {
            frame.add(seat, sent.predict(tick));
        }
        frame
    }

    /// Takes the confirmed frame of `tick`, and returns whether it was predicted exactly. If not,
    /// every prediction is dropped.
    pub fn confirm(&mut self, tick: Tick, frame: &Frame) -> bool {
        for (&seat, sent) in &mut self.seats {
            sent.confirm(seat, tick, frame);
        }
        let was_predicted = self.frames.pop_front().is_some_and(|predicted| predicted == *frame);
        if !was_predicted {
            self.clear();
        }
        was_predicted
    }

    /// Drops every prediction.
    pub fn clear(&mut self) {
        self.frames.clear();
        for sent in self.seats.values_mut() {
            sent.predicted_commands = 0;
            sent.predicted_input.clone_from(&sent.confirmed_input);
        }
    }
}

impl SentOrders {
    /// What the host passed over as late is expected in the first frame that it has yet to confirm.
    fn predict(&mut self, tick: Tick) -> Intent {
        let mut intent = Intent::default();
        if let Some((_, held)) = self.inputs.iter().rfind(|(from, _)| *from <= tick)
            && self.predicted_input.as_ref() != Some(held)
        {
            intent.input = Some(held.clone());
            self.predicted_input = Some(held.clone());
        }

        let unpredicted = self.commands.range(self.predicted_commands..);
        let due = unpredicted.take_while(|(meant_for, _)| *meant_for <= tick);
        intent.commands = due.map(|(_, command)| command.clone()).collect();
        self.predicted_commands += intent.commands.len();
        intent
    }

    fn confirm(&mut self, seat: Seat, tick: Tick, frame: &Frame) {
        if let Some((_, occupant)) = frame.seats.iter().rfind(|(changed, _)| *changed == seat) {
            self.is_seated = matches!(occupant, Occupant::Player(_));
            self.confirmed_input = None;
        }

        if let Some((_, input)) = frame.inputs.iter().rfind(|(owner, _)| *owner == seat) {
            self.confirmed_input = Some(input.clone());
        }
        while self.inputs.get(1).is_some_and(|(from, _)| *from <= tick) {
            self.inputs.pop_front();
        }

        if self.is_seated {
            let confirmed = frame.commands.iter().filter(|(owner, _)| *owner == seat).count();
            self.commands.drain(..confirmed.min(self.commands.len()));
            self.predicted_commands = self.predicted_commands.saturating_sub(confirmed);
        }
    }
}
