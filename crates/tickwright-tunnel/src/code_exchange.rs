//! How a code is exchanged for a match's pass.
//!
//! The guest confirms first, so it learns nothing about its guess before the host's verdict. The
//! limit is checked and counted in one step with that verdict, however many guesses are under way.

use crate::guess_limit::GuessLimit;
use crate::message;
use iroh::PublicKey;
use iroh::endpoint::Connection;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, PoisonError};
use tickwright_net::parts::{PasswordExchange, Secret, Side};
use tickwright_net::tunnel::Invitation;
use tickwright_net::{CodeError, JoinCode};
use web_time::Instant;

/// What the right code is exchanged for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Admission {
    pub pass: Secret,
    pub invitation: Invitation,
}

#[derive(Serialize, Deserialize)]
enum Verdict {
    Right { confirmation: Secret, admission: Admission },
    Wrong,
    TooManyGuesses,
}

/// The host's side.
#[derive(Clone)]
pub struct CodeHost {
    pub code: JoinCode,
    pub admission: Admission,
    pub limit: Arc<Mutex<GuessLimit>>,
}

/// A guess that is under way. It counts when it is dropped, unless it has been right.
struct Guess<'a> {
    limit: &'a Mutex<GuessLimit>,
    guesser: PublicKey,
    is_right: bool,
}

impl Drop for Guess<'_> {
    fn drop(&mut self) {
        if !self.is_right {
            let mut limit = self.limit.lock().unwrap_or_else(PoisonError::into_inner);
            limit.count(self.guesser, Instant::now());
        }
    }
}

impl CodeHost {
    /// `None` if the guest breaks off, or says something else.
    pub async fn answer(self, connection: Connection) -> Option<()> {
        let (mut output, mut input) = connection.accept_bi().await.ok()?;
        let theirs: Vec<u8> = message::read(&mut input).await?;
        let guess = Guess { limit: &self.limit, guesser: connection.remote_id(), is_right: false };

        let binding = binding(&connection)?;
        let (exchange, ours) = PasswordExchange::start(Side::Host, &self.code.secret(), &binding);
        let confirmations = exchange.finish(&theirs)?;
        message::write(&mut output, &ours).await?;

        let shown: Secret = message::read(&mut input).await?;
        let verdict = self.judge(guess, shown.matches(&confirmations.guest), confirmations.host);
        message::write(&mut output, &verdict).await?;

        // Closing first could lose the verdict.
        connection.closed().await;
        Some(())
    }

    /// Not `async`: no other guess is judged before this one has been dropped, and so counted.
    fn judge(&self, mut guess: Guess, is_right: bool, confirmation: Secret) -> Verdict {
        let limit = self.limit.lock().unwrap_or_else(PoisonError::into_inner);
        let is_allowed = limit.allows(guess.guesser, Instant::now());
        drop(limit);
        if !is_allowed {
            return Verdict::TooManyGuesses;
        }
        if !is_right {
            return Verdict::Wrong;
        }
        guess.is_right = true;
        Verdict::Right { confirmation, admission: self.admission.clone() }
    }
}

/// The guest's side. `None` if the host breaks off, or says something else.
pub async fn ask(connection: Connection, code: JoinCode) -> Option<Result<Admission, CodeError>> {
    let binding = binding(&connection)?;
    let (exchange, ours) = PasswordExchange::start(Side::Guest, &code.secret(), &binding);
    let (mut output, mut input) = connection.open_bi().await.ok()?;
    message::write(&mut output, &ours).await?;

    let theirs: Vec<u8> = message::read(&mut input).await?;
    let confirmations = exchange.finish(&theirs)?;
    message::write(&mut output, &confirmations.guest).await?;

    Some(match message::read(&mut input).await? {
        Verdict::Right { confirmation, admission } if confirmation.matches(&confirmations.host) => {
            Ok(admission)
        }
        // Whoever says that the code is right, and cannot confirm it, has only its first half.
        Verdict::Right { .. } | Verdict::Wrong => Err(CodeError::Wrong),
        Verdict::TooManyGuesses => Err(CodeError::TooManyGuesses),
    })
}

/// The same at both ends of one connection, and in no other.
fn binding(connection: &Connection) -> Option<[u8; 32]> {
    let mut binding = [0; 32];
    connection.export_keying_material(&mut binding, b"tickwright code", b"").ok()?;
    Some(binding)
}
