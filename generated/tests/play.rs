//! Plays each example. The expected screens are those of the original machines.

use zx2rs::{Ending, Headless, Outcome, Program, Report, spectrum_basic};

static WORD_GAMES: Program = spectrum_basic!(file = "../examples/word-games.bas");
static BOTTLE: Program = spectrum_basic!(file = "../examples/spin-the-bottle.bas");
static ROULETTE: Program = spectrum_basic!(file = "../examples/russian-roulette.bas");
static SUNSET: Program = spectrum_basic!(file = "../examples/sunset.bas");

/// The games wait for one key to come up before they take the next.
fn tap(run: Headless, keys: &str) -> Headless {
    keys.chars().fold(run, |run, key| run.idle(1).keys(&key.to_string()))
}

fn play(run: Headless, keys: &str) -> Outcome {
    tap(run, keys).max_seconds(3600.0).run()
}

/// With this seed the first word is HEDGEHOG, and the first tiles are ALNIFER.
fn word_games() -> Headless {
    WORD_GAMES.headless().seed(7).answers(["2", "Ann", "Bob"])
}

fn message(outcome: &Outcome) -> &str {
    outcome.row(18).trim()
}

#[test]
fn word_games_take_two_to_six_players() {
    let answers = ["", "1", "7", "two", "6", "Ann", "Bob", "Christopher", "Dee", "", "Fay"];
    let menu = WORD_GAMES.headless().answers(answers).run();
    assert_eq!(menu.row(20), "ANN 0      BOB 0      CHRISTO 0");
    assert_eq!(menu.row(21), "DEE 0      PLAYER5 0  FAY 0");
}

#[test]
fn a_missed_anagram_passes_on_for_fewer_points() {
    let solved = play(word_games().answers(["hogshead", "hedgehog"]), "a");
    assert_eq!(solved.row(6), " G   D   H   O   E   H   E   G");
    assert_eq!(solved.row(11), " H   E   D   G   E   H   O   G");
    assert_eq!(message(&solved), "BOB wins 12 points!");

    assert_eq!(message(&play(word_games().answers([""; 7]), "a")), "Nobody got it.");
}

#[test]
fn hangman_ends_in_a_rescue_or_after_ten_misses() {
    let saved = play(word_games(), "hhedgo");
    assert_eq!(message(&saved), "ANN saves him: 5 bonus!");
    assert_eq!(saved.row(20), "ANN 13     BOB 0");
    assert!(!saved.point(70, 140), "there is no rope");

    let hanged = play(word_games(), "heazqxjvwkyb");
    assert_eq!(message(&hanged), "BOB hanged him: lose 3.");
    assert!(hanged.row(7).ends_with("H E D G E H O G"));
    assert!(hanged.point(70, 140), "there is a rope");
}

#[test]
fn a_jumble_word_scores_unless_its_challenge_is_upheld() {
    let scores = |verdict| play(word_games(), &format!("j linef0ar\n{verdict} "));
    assert_eq!(scores("yy").row(9), "   L   I   N   E   A   R");
    assert_eq!(scores("yn").numbers("s").unwrap().elements, [0.0, 5.0]);
    let [ann, bob] = scores("yy").numbers("s").unwrap().elements[..] else { panic!() };
    assert!(ann > 6.0 && bob == 0.0, "{ann} and {bob}");
}

#[test]
fn the_jumble_clock_runs_out() {
    let late = tap(word_games(), "j ").idle(1_000_000).max_seconds(45.0).run();
    assert_eq!(message(&late), "No word, no score.");
    let in_time = tap(word_games(), "j ").idle(1_000_000).max_seconds(30.0).run();
    assert_eq!(message(&in_time), "Go!");
}

#[test]
fn word_games_crown_a_winner() {
    let end = play(word_games(), "hhedgo q");
    assert!(end.row(3).starts_with(" ANN") && end.row(3).ends_with("13 WINS"), "{end:?}");
    assert_eq!(end.report(), Some(Report::Stop));
}

#[test]
fn the_bottle_picks_until_one_player_is_left() {
    let party = BOTTLE.headless().seed(7).answers(["Ann", "", "Bob", "Cy", ""]);
    let forfeit = play(party.clone(), " ");
    let lines = [19, 20, 21].map(|row| forfeit.row(row));
    assert_eq!(lines, ["ANN:", "Invent a secret handshake", "with CY."]);
    assert_eq!(play(party, " d o o").row(0).trim(), "BOB wins!");
}

#[test]
fn the_bottle_can_pick_any_of_twenty_players() {
    let party = BOTTLE.headless().seed(7).answers(('A'..='T').map(String::from));
    let forfeits = play(party.clone(), &" d".repeat(120)).numbers("d").unwrap().elements;
    assert!(forfeits.iter().all(|&count| count > 0.0), "{forfeits:?}");

    let end = play(party, &" o".repeat(19));
    assert_eq!(end.text().matches(" out\n").count(), 19);
    assert_eq!(end.report(), Some(Report::Stop));
}

#[test]
fn roulette_can_be_won_or_lost() {
    let game = |seed, keys| play(ROULETTE.headless().seed(seed), keys);
    assert_eq!(game(500, "xf").row(19), "YOUR TURN. THE RISK IS 1 IN 4.");
    assert_eq!(game(500, "xffw").row(19), "YOU WALK AWAY WITH $60.");
    let lost = game(7, "xf");
    assert!(lost.row(6).contains("BANG"));
    assert_eq!(lost.row(19), "YOU LOSE THE LOT.");
}

#[test]
fn the_sun_sets_until_a_key_is_pressed() {
    let picture = SUNSET.headless().seed(7).idle(20).run();
    assert_eq!(picture.ending(), &Ending::EndOfScript);
    let [sun, sky, mountain] = [(128, 55), (60, 52), (10, 105)].map(|(x, y)| picture.pixel(x, y));
    assert_eq!([sun, sky, mountain].map(|colour| colour % 8), [6, 1, 0]);
    assert_eq!(SUNSET.headless().idle(20).keys("x").run().report(), Some(Report::Stop));
}
