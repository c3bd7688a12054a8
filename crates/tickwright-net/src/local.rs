use crate::wire::COMMAND_LIMIT;
use crate::{Error, Notice, Observer};
use std::collections::VecDeque;
use tickwright_sim::{Bot, Intent, Payload, Program, Seat, Skill, World};

/// Who plays the seat of this machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pilot {
    /// A person, through [`Request::Orders`](crate::Request::Orders).
    #[default]
    Person,
    /// The game's bot, with this seed.
    Bot(u64),
}

/// What a command costs besides its bytes, so that empty ones are not free.
pub(crate) const COMMAND_OVERHEAD: usize = 4;

/// Held input is repeated in many datagrams, so it has to be small.
pub(crate) fn check_input(input: Option<&Payload>) -> Result<(), Error> {
    const LIMIT: usize = 256;
    match input.map(|input| input.len()) {
        Some(size) if size > LIMIT => {
            Err(Error::Protocol(format!("a held input of {size} bytes; the limit is {LIMIT}")))
        }
        _ => Ok(()),
    }
}

/// Turns the wishes of a person or a bot on this machine into one intent a tick.
#[derive(Default)]
pub(crate) struct Controls {
    bot: Option<Bot>,
    wanted: Option<Payload>,
    sent: Option<Payload>,
    commands: VecDeque<Payload>,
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
    pub fn forget(&mut self) {
        self.sent = None;
        self.commands.clear();
        self.bot.iter_mut().for_each(Bot::forget);
    }

    /// Takes a person's orders, unless a bot has the seat.
    pub fn order(&mut self, orders: Intent) {
        if self.bot.is_none() {
            self.accept(orders);
        }
    }

    fn accept(&mut self, orders: Intent) {
        self.wanted = orders.input.or(self.wanted.take());
        self.commands.extend(orders.commands);
    }

    /// The input if it has changed, and the commands that fit in a tick.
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
        let mut intent = Intent::default();
        if self.wanted != self.sent {
            check_input(self.wanted.as_ref())?;
            self.sent.clone_from(&self.wanted);
            intent.input.clone_from(&self.wanted);
        }
        let mut room = COMMAND_LIMIT + COMMAND_OVERHEAD;
        while let Some(command) = self.commands.pop_front() {
            if command.len() > COMMAND_LIMIT {
                let size = command.len();
                observer.notice(Notice::Warning(format!(
                    "a command of {size} bytes was not sent: the limit is 1 MiB"
                )));
            } else if let Some(left) = room.checked_sub(command.len() + COMMAND_OVERHEAD) {
                room = left;
                intent.commands.push(command);
            } else {
                self.commands.push_front(command);
                break;
            }
        }
        Ok(intent)
    }
}
