//! The limits on guessing a code.

use crate::stranger::{self, Stranger, TOO_MANY_GUESSES, WRONG};
use crate::*;

#[test]
fn a_key_has_five_wrong_guesses_and_any_number_of_right_ones() {
    let relay = start_relay();
    let Match { host: _host, mut guest, rendezvous } = Match::at(&relay);
    let code = rendezvous.code;
    for _ in 0..5 {
        look_up(&mut guest, code).unwrap();
        assert_eq!(look_up(&mut guest, code.with_another_secret()).unwrap_err(), CodeError::Wrong);
    }
    assert_eq!(look_up(&mut guest, code).unwrap_err(), CodeError::TooManyGuesses);
    look_up(&mut tunnel_at(&relay), code).unwrap();
}

#[test]
fn a_match_has_twenty_wrong_guesses_even_if_they_come_at_once() {
    let relay = start_relay();
    let mut host = tunnel_at(&relay);
    let code = open(&mut host).code;
    let verdicts = stranger::run(async {
        let mut strangers = Vec::new();
        for _ in 0..6 {
            strangers.push(Stranger::new(&relay.url()).await);
        }
        let mut guesses = Vec::new();
        for stranger in &strangers {
            for _ in 0..4 {
                guesses.push(stranger.start_guess(code.with_another_secret()).await);
            }
        }
        for guess in &mut guesses {
            guess.confirm().await;
        }
        let mut verdicts = Vec::new();
        for guess in &mut guesses {
            verdicts.push(guess.verdict().await);
        }
        verdicts
    });
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    assert_eq!(count(WRONG), 20);
    assert_eq!(count(TOO_MANY_GUESSES), 4);

    // Opening the code again is no fresh start.
    open(&mut host);
    assert_eq!(look_up(&mut tunnel_at(&relay), code).unwrap_err(), CodeError::TooManyGuesses);
}

#[test]
fn abandoned_guesses_count() {
    let relay = start_relay();
    let mut host = tunnel_at(&relay);
    let code = open(&mut host).code;
    stranger::run(async {
        let stranger = Stranger::new(&relay.url()).await;
        for _ in 0..5 {
            drop(stranger.start_guess(code).await);
        }
        loop {
            let mut guess = stranger.start_guess(code).await;
            guess.confirm().await;
            if guess.verdict().await == TOO_MANY_GUESSES {
                return;
            }
        }
    });
}
