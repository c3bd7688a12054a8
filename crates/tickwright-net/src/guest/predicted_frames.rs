//! The frames that a rollback guest runs ahead on.

use std::collections::VecDeque;
use tickwright_sim::{Frame, Intent, Occupant, Payload, Seat, Tick};

/// A predicted frame holds the guest's own intents, and has everyone else carry on.
#[derive(Default)]
pub struct PredictedFrames {
    /// One for each tick past the confirmed one.
    frames: VecDeque<Frame>,
    /// Our changes of input, from the one in force at the confirmed tick.
    inputs: VecDeque<(Tick, Payload)>,
    /// Our commands that no confirmed frame has held yet.
    commands: VecDeque<(Tick, Payload)>,
    /// How many of those, from the first, are in `frames`.
    predicted_commands: usize,
    /// Our input after the confirmed tick.
    confirmed_input: Option<Payload>,
    /// Our input after the last predicted frame.
    predicted_input: Option<Payload>,
    /// Whether a confirmed frame has given us the seat. Until then its commands are a bot's.
    is_seated: bool,
}

impl PredictedFrames {
    /// Notes an intent that was sent for `tick`.
    pub fn note_intent(&mut self, tick: Tick, intent: Intent) {
        if let Some(input) = intent.input {
            self.inputs.push_back((tick, input));
        }
        for command in intent.commands {
            self.commands.push_back((tick, command));
        }
    }

    /// Predicts the frame of `tick`, the next one. What the host passed over as late is expected
    /// in the first frame that it has yet to confirm.
    pub fn predict(&mut self, seat: Seat, tick: Tick) -> &Frame {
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

        let frame = self.frames.push_back_mut(Frame::default());
        frame.add(seat, intent);
        frame
    }

    /// Takes the confirmed frame of `tick`, and returns whether it was predicted exactly. If not,
    /// every prediction is dropped.
    pub fn confirm(&mut self, seat: Seat, tick: Tick, frame: &Frame) -> bool {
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

        let was_predicted = self.frames.pop_front().is_some_and(|predicted| predicted == *frame);
        if !was_predicted {
            self.clear();
        }
        was_predicted
    }

    /// Drops every prediction.
    pub fn clear(&mut self) {
        self.frames.clear();
        self.predicted_commands = 0;
        self.predicted_input.clone_from(&self.confirmed_input);
    }
}
