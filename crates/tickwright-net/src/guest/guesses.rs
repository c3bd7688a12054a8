use std::collections::VecDeque;
use tickwright_sim::{Frame, Intent, Payload, Seat, Tick};

/// The frames that a rollback guest has run ahead on: its own intents, with everyone else
/// carrying on.
#[derive(Default)]
pub struct Guesses {
    /// One for each tick past the confirmed one.
    frames: VecDeque<Frame>,
    /// Our changes of input, from the one in force at the confirmed tick.
    inputs: VecDeque<(Tick, Payload)>,
    /// Our commands that no confirmed frame has held yet. The first `placed` are in `frames`.
    commands: VecDeque<(Tick, Payload)>,
    placed: usize,
    /// Our input after the confirmed tick, and after the last guess.
    confirmed_input: Option<Payload>,
    guessed_input: Option<Payload>,
    /// Whether a confirmed frame has given us the seat. Until then its commands are a bot's.
    seated: bool,
}

impl Guesses {
    /// Notes an intent that was sent for `tick`.
    pub fn sent(&mut self, tick: Tick, intent: Intent) {
        self.inputs.extend(intent.input.map(|input| (tick, input)));
        self.commands.extend(intent.commands.into_iter().map(|command| (tick, command)));
    }

    /// Guesses the frame of `tick`, the next one. What the host passed over as late is expected
    /// in the first frame still open.
    pub fn guess(&mut self, seat: Seat, tick: Tick) -> &Frame {
        let wanted = self.inputs.iter().rfind(|(from, _)| *from <= tick).map(|(_, input)| input);
        let input = wanted.filter(|&input| self.guessed_input.as_ref() != Some(input)).cloned();
        self.guessed_input = input.clone().or(self.guessed_input.take());
        let due =
            self.commands.range(self.placed..).take_while(|(meant_for, _)| *meant_for <= tick);
        let commands: Vec<Payload> = due.map(|(_, command)| command.clone()).collect();
        self.placed += commands.len();
        let frame = self.frames.push_back_mut(Frame::default());
        frame.add(seat, Intent { input, commands });
        frame
    }

    /// Takes the confirmed frame of `tick`, and says whether it was guessed. If not, every guess
    /// is dropped.
    pub fn confirm(&mut self, seat: Seat, tick: Tick, frame: &Frame) -> bool {
        if let Some((_, occupant)) = frame.seats.iter().rfind(|(changed, _)| *changed == seat) {
            self.seated = matches!(occupant, tickwright_sim::Occupant::Player(_));
            self.confirmed_input = None;
        }
        if let Some((_, input)) = frame.inputs.iter().rfind(|(owner, _)| *owner == seat) {
            self.confirmed_input = Some(input.clone());
        }
        let ours = frame.commands.iter().filter(|(owner, _)| self.seated && *owner == seat).count();
        self.commands.drain(..ours.min(self.commands.len()));
        self.placed = self.placed.saturating_sub(ours);
        while self.inputs.get(1).is_some_and(|(from, _)| *from <= tick) {
            self.inputs.pop_front();
        }
        let right = self.frames.pop_front().is_some_and(|guess| guess == *frame);
        if !right {
            self.forget();
        }
        right
    }

    /// Drops every guess.
    pub fn forget(&mut self) {
        self.frames.clear();
        self.placed = 0;
        self.guessed_input.clone_from(&self.confirmed_input);
    }
}
