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
    let start = Instant::now();
    let mut verdicts = Vec::new();
    stranger::run(async {
        let mut strangers = Vec::new();
        for _ in 0..6 {
            strangers.push(Stranger::new(&relay.url()).await);
        }
        // In the last round, six guesses are under way and two are left.
        for _ in 0..4 {
            let mut guesses = Vec::new();
            for stranger in &strangers {
                guesses.push(stranger.start_guess(code.with_another_secret()).await);
            }
            for guess in &mut guesses {
                guess.confirm().await;
            }
            for guess in &mut guesses {
                verdicts.push(guess.verdict().await);
            }
        }
    });
    let earned_since = || start.elapsed().as_secs() as usize / 10;
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    assert!((20..=20 + earned_since()).contains(&count(WRONG)), "{verdicts:?}");
    assert_eq!(count(WRONG) + count(TOO_MANY_GUESSES), 24);

    // Opening the code again is no fresh start.
    open(&mut host);
    match look_up(&mut tunnel_at(&relay), code) {
        Ok(_) => assert!(earned_since() > 0),
        Err(error) => assert_eq!(error, CodeError::TooManyGuesses),
    }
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
