//! The input of the seats that are played on this machine.

use crate::wire::{COMMAND_LIMIT, check_input, command_cost};
use crate::{Error, Notice, Observer};
use std::collections::VecDeque;
use tickwright_sim::{Bot, Intent, Payload, Program, Seat, Skill, World};

/// Who plays the seats of this machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pilot {
    /// A person, through [`Request::Orders`](crate::Request::Orders).
    #[default]
    Person,
    /// The game's bot, with this seed.
    Bot(u64),
}

/// Turns the orders of a person or a bot on this machine into one intent a tick.
#[derive(Default)]
pub(crate) struct Controls {
    bot: Option<Bot>,
    held_input: Option<Payload>,
    /// The last input that went into an intent.
    sent_input: Option<Payload>,
    /// Commands that have yet to go into an intent.
    commands: VecDeque<Payload>,
    /// How many intents have been made.
    pub samples: u64,
}

impl Controls {
    pub fn new(pilot: Pilot, seat: Seat, skill: Skill) -> Self {
        let bot = match pilot {
            Pilot::Person => None,
            Pilot::Bot(seed) => Some(Bot::new(seat, seed, skill)),
        };
        Self { bot, ..Self::default() }
    }

    pub fn is_bot(&self) -> bool {
        self.bot.is_some()
    }

    /// For a world that has jumped: the held input is sent again, and a bot starts afresh.
    pub fn reset(&mut self) {
        self.sent_input = None;
        self.commands.clear();
        if let Some(bot) = &mut self.bot {
            bot.forget();
        }
    }

    /// Takes the place of `old`. A person goes on holding what they held.
    pub fn inherit(&mut self, old: &Self) {
        self.samples = old.samples;
        if self.bot.is_none() {
            self.held_input.clone_from(&old.held_input);
        }
    }

    /// Takes a person's orders, unless a bot has the seat.
    pub fn order(&mut self, orders: Intent) {
        if self.bot.is_none() {
            self.accept(orders);
        }
    }

    fn accept(&mut self, orders: Intent) {
        if orders.input.is_some() {
            self.held_input = orders.input;
        }
        self.commands.extend(orders.commands);
    }

    /// The next intent: the input if it has changed, and the commands that fit in a tick.
    pub fn sample(
        &mut self,
        program: &dyn Program,
        world: &World,
        observer: &mut dyn Observer,
    ) -> Result<Intent, Error> {
        if let Some(bot) = &mut self.bot {
            let orders = program.think(world, bot)?;
            self.accept(orders);
        }
        self.samples += 1;

        let mut input = None;
        if self.held_input != self.sent_input {
            check_input(self.held_input.as_ref())?;
            self.sent_input.clone_from(&self.held_input);
            input = self.held_input.clone();
        }
        Ok(Intent { input, commands: self.take_commands(observer) })
    }

    fn take_commands(&mut self, observer: &mut dyn Observer) -> Vec<Payload> {
        let mut commands = Vec::new();
        // Just enough for the largest command.
        let mut space = command_cost(COMMAND_LIMIT);
        while let Some(command) = self.commands.pop_front() {
            let size = command.len();
            if size > COMMAND_LIMIT {
                let text = format!("a command of {size} bytes was not sent: the limit is 1 MiB");
                observer.notice(Notice::Warning(text));
            } else if command_cost(size) <= space {
                space -= command_cost(size);
                commands.push(command);
            } else {
                self.commands.push_front(command);
                break;
            }
        }
        commands
    }
}

/// The seats of a guest's players, each with its controls. A spectator has none.
pub(crate) struct LocalSeats {
    pilot: Pilot,
    seats: Vec<Seat>,
    controls: Vec<Controls>,
}

impl LocalSeats {
    pub fn new(pilot: Pilot, seats: &[Seat]) -> Self {
        let mut local = Self { pilot, seats: Vec::new(), controls: Vec::new() };
        local.change_to(seats);
        local
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn controls(&self) -> Vec<&Controls> {
        self.controls.iter().collect()
    }

    /// Those who stay in their seats go on as they were.
    pub fn change_to(&mut self, seats: &[Seat]) {
        let kept = self.seats.iter().zip(seats).take_while(|(old, new)| old == new).count();
        self.controls.truncate(kept);
        for &seat in &seats[kept..] {
            self.controls.push(Controls::new(self.pilot, seat, Skill::default()));
        }
        self.seats = seats.to_vec();
    }

    pub fn inherit(&mut self, old: &[&Controls]) {
        for (controls, old) in self.controls.iter_mut().zip(old) {
            controls.inherit(old);
        }
    }

    pub fn has_bots(&self) -> bool {
        self.controls.iter().any(Controls::is_bot)
    }

    /// How many times the players' orders have been taken.
    pub fn samples(&self) -> u64 {
        self.controls.first().map_or(0, |controls| controls.samples)
    }

    pub fn order(&mut self, player: usize, orders: Intent) {
        if let Some(controls) = self.controls.get_mut(player) {
            controls.order(orders);
        }
    }

    /// The next intent of each seat.
    pub fn sample(
        &mut self,
        program: &dyn Program,
        world: &World,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Intent>, Error> {
        self.controls.iter_mut().map(|controls| controls.sample(program, world, observer)).collect()
    }
}
