//! A live console on a device whose clock moves only when it is waited on.

mod states;

use super::*;
use crate::host::fixture::Still;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

const MACHINE: Machine = Machine::Spectrum48;
const SECOND: Cycles = MACHINE.hertz();

#[derive(Default)]
struct Rehearsal {
    clock: Duration,
    /// Each with its time in milliseconds.
    events: VecDeque<(u64, Event)>,
    /// Each one that has been shown.
    captions: Rc<RefCell<Vec<String>>>,
}

impl Device for Rehearsal {
    fn clock(&self) -> Duration {
        self.clock
    }

    fn show(&mut self, _: &dyn View, _: Flash, caption: &str) {
        let mut captions = self.captions.borrow_mut();
        if captions.last().is_none_or(|last| last != caption) {
            captions.push(caption.to_owned());
        }
    }

    fn wait(&mut self, timeout: Duration) -> Vec<Event> {
        self.clock += timeout;
        let now = self.clock.as_millis() as u64;
        let due = std::iter::from_fn(|| self.events.pop_front_if(|(time, _)| *time <= now));
        due.map(|(_, event)| event).collect()
    }

    fn notify(&mut self, _: &str) {}
}

impl Loudspeaker for Rc<RefCell<Vec<i16>>> {
    fn play(&mut self, samples: Vec<i16>) {
        self.borrow_mut().extend(samples);
    }
}

fn live<const N: usize>(speed: Speed, events: [(u64, Event); N]) -> Live<Rehearsal> {
    Live::new(Rehearsal { events: events.into(), ..Default::default() }, setup(speed))
}

fn setup(speed: Speed) -> Setup {
    Setup {
        machine: MACHINE,
        speed,
        steering: Steering::default(),
        loudspeaker: None,
        states: None,
    }
}

fn press(character: char) -> Event {
    Event::Press(Button(character.into()), Key::typing(character).unwrap())
}

fn milliseconds(live: &Live<Rehearsal>) -> u64 {
    (live.device.clock.as_secs_f64() * 1000.0).round() as u64
}

#[test]
fn the_wall_clock_follows_the_machine_at_the_chosen_speed() {
    for (speed, expected) in [(Speed::ORIGINAL, 2000), (Speed::Times(4.0), 500), (Speed::Max, 0)] {
        let mut live = live(speed, []);
        live.sync(&Still::at(SECOND)).unwrap();
        live.pause(&Still::at(SECOND), 2 * SECOND).unwrap();
        assert_eq!(milliseconds(&live), expected);
    }
}

#[test]
fn a_stall_is_not_made_up_for() {
    let mut live = live(Speed::ORIGINAL, []);
    live.device.clock = Duration::from_secs(10);
    live.sync(&Still::at(0)).unwrap();
    live.sync(&Still::at(SECOND)).unwrap();
    assert_eq!(milliseconds(&live), 11_000);
}

#[test]
fn machine_time_passes_during_a_wait_for_a_key() {
    for speed in [Speed::ORIGINAL, Speed::Max] {
        let waited = live(speed, [(3000, press('y'))]).key(&Still::at(0), Cycles::MAX).unwrap();
        assert_eq!(waited, Waited { value: Some(Key::Character('y')), until: 3 * SECOND });
    }
}

#[test]
fn break_cuts_a_long_wait_short() {
    let mut live = live(Speed::ORIGINAL, [(100, Event::Break)]);
    assert_eq!(live.sync(&Still::at(10 * SECOND)), Err(Report::Break.into()));
    live.sync(&Still::at(10 * SECOND)).unwrap();
    assert_eq!(milliseconds(&live), 100);
}

#[test]
fn a_closed_device_stays_closed() {
    let mut live = live(Speed::ORIGINAL, [(0, Event::Close)]);
    let view = Still::at(0);
    assert_eq!(live.sync(&view), Err(Halt::Closed));
    assert_eq!(live.edit(&view, Cycles::MAX), Err(Halt::Closed));
    assert_eq!(live.after_report(&view, Offer::default(), Cycles::MAX).value, AfterReport::Quit);
}

#[test]
fn continue_is_offered_only_where_it_can_work() {
    let cases = [
        (true, AfterReport::Continue, "Stopped. R runs again, C continues, Esc quits"),
        (false, AfterReport::Run, "Stopped. R runs again, Esc quits"),
    ];
    for (can_continue, choice, caption) in cases {
        let mut live = live(Speed::ORIGINAL, [(100, press('c')), (200, press('r'))]);
        assert_eq!(
            live.after_report(
                &Still::at(0),
                Offer { can_continue, ..Offer::default() },
                Cycles::MAX
            )
            .value,
            choice
        );
        assert_eq!(live.device.captions.take(), [caption]);
        assert_eq!(live.read_keys(&Still::at(0)), Ok(Keys::default()));
    }
}

#[test]
fn a_beep_is_played_whole_and_then_the_loudspeaker_is_left_alone() {
    let heard = Rc::new(RefCell::new(Vec::new()));
    let mut live = Live::new(
        Rehearsal::default(),
        Setup { loudspeaker: Some(Box::new(heard.clone())), ..setup(Speed::ORIGINAL) },
    );
    live.sync(&Still::at(SECOND)).unwrap();
    assert!(heard.borrow().is_empty());
    live.sound(SECOND, Sound::Tone { half_period: 4000.0, length: SECOND });
    live.sync(&Still::at(2 * SECOND)).unwrap();
    live.sync(&Still::at(60 * SECOND)).unwrap();
    let heard = heard.borrow();
    assert!(heard.iter().rposition(|&sample| sample != 0).unwrap().abs_diff(44_100) <= 1);
    assert!(heard.len() < 2 * 44_100);
}

#[test]
fn the_command_line_opens_by_more_keys_the_likelier_a_command_is() {
    use crate::host::Commands::*;
    let choice = |commands, first| {
        let mut live = live(Speed::ORIGINAL, [(100, press(first)), (200, press('r'))]);
        live.after_report(
            &Still::at(0),
            Offer { can_continue: true, commands, is_finished: false },
            Cycles::MAX,
        )
        .value
    };
    let keys = [(Never, '\n'), (ByEnter, 'p'), (ByOtherKeys, 'r')];
    assert!(keys.into_iter().all(|(commands, key)| choice(commands, key) == AfterReport::Run));
    let keys = [(ByEnter, '\n'), (ByOtherKeys, 'p'), (ByAnyKey, 'r')];
    assert!(keys.into_iter().all(|(commands, key)| choice(commands, key) == AfterReport::Type));
}

#[test]
fn leaving_full_speed_neither_freezes_the_game_nor_loses_a_tap() {
    let mut live = live(Speed::Max, [(0, Event::ToggleFullSpeed), (10, press('x'))]);
    let due = live.sync(&Still::at(100 * SECOND)).unwrap();
    let due = live.sync(&Still::at(due)).unwrap();
    live.sync(&Still::at(due)).unwrap();
    assert!(milliseconds(&live) <= 40 && due <= 100 * SECOND + SECOND / 20);
    assert_eq!(live.read_keys(&Still::at(due)).unwrap().character, Some('x'));
}

#[test]
fn no_machine_time_passes_in_a_pause_and_the_key_that_ends_it_goes_no_further() {
    let mut live = live(Speed::ORIGINAL, [(500, Event::TogglePause), (5500, press('x'))]);
    assert_eq!(live.pause(&Still::at(0), SECOND), Ok(Waited { value: None, until: SECOND }));
    assert_eq!(milliseconds(&live), 6000);
    assert_eq!(live.device.captions.borrow()[1], "Paused. Any key goes on");
}

#[test]
fn the_help_follows_what_is_wanted_and_a_message_clears_itself() {
    let mut live =
        live(Speed::ORIGINAL, [(100, press('é')), (9000, press('\n')), (9100, press('k'))]);
    live.edit(&Still::at(0), Cycles::MAX).unwrap();
    live.key(&Still::at(9 * SECOND), Cycles::MAX).unwrap();
    live.sync(&Still::at(11 * SECOND)).unwrap();
    let captions = live.device.captions.take();
    let starts =
        Vec::from_iter(captions.iter().filter_map(|caption| caption.split(['.', ',']).next()));
    assert_eq!(
        starts,
        ["Type", "The ZX Spectrum 48K has no 'é'", "Type", "Press a key", "Esc stops"]
    );
}
