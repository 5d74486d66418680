//! A person's keyboard, as the machine sees it.
//!
//! A program looks at the keys only now and then. So that no quick tap is lost, each press also
//! waits in a queue until INKEY$, PAUSE or INPUT has taken it.

use super::Button;
use crate::host::{Cycles, Edit, Key, Keys};
use std::collections::VecDeque;
use std::time::Duration;
use zx2rs_language::{Machine, Steering};

/// The least time for which a tap shows, in frames, since a program may test one key after another.
const TAP_FRAMES: u64 = 4;
const TAP_TIME: Duration = Duration::from_millis(80);
/// A press that the program has ignored for this long was not meant for what it asks next.
const PATIENCE: Duration = Duration::from_secs(1);
const LONGEST_QUEUE: usize = 1 << 16;

pub struct Keyboard {
    machine: Machine,
    pub steering: Steering,
    /// In the order in which they went down.
    held: Vec<(Button, Key)>,
    queue: VecDeque<Stroke>,
    /// The press that was last taken from the queue, and the machine time until which it shows.
    tap: Option<(Key, Cycles)>,
    /// Whether the last read found a character.
    found_key: bool,
    /// When the program last took from the queue, or tried to.
    attended: Duration,
    /// The presses that [`Keyboard::held`] has yet to show for long enough.
    recent: Vec<(Key, Duration)>,
    typed: Option<char>,
}

#[derive(Clone, Copy)]
struct Stroke {
    key: Key,
    origin: Origin,
    time: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Press,
    Repeat,
    Paste,
}

impl Keyboard {
    pub fn new(machine: Machine, steering: Steering) -> Self {
        Self {
            machine,
            steering,
            held: Vec::new(),
            queue: VecDeque::new(),
            tap: None,
            found_key: false,
            attended: Duration::ZERO,
            recent: Vec::new(),
            typed: None,
        }
    }

    pub fn press(&mut self, button: Button, key: Key, time: Duration) {
        let repeats = self.held.iter().any(|&(held, _)| held == button);
        self.release(button);
        self.held.push((button, key));
        self.typed = key.steered(self.steering).character().or(self.typed);
        if !repeats {
            self.recent.retain(|&(recent, _)| recent != key);
            self.recent.push((key, time));
        }
        if !matches!(key, Key::CapsShift | Key::SymbolShift) {
            self.enqueue(key, if repeats { Origin::Repeat } else { Origin::Press }, time);
        }
    }

    pub fn release(&mut self, button: Button) {
        self.held.retain(|&(held, _)| held != button);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    pub fn paste(&mut self, text: &str, time: Duration) {
        for key in text.replace("\r\n", "\n").chars().filter_map(Key::typing) {
            self.enqueue(key, Origin::Paste, time);
        }
    }

    /// Drops every press that the program has not taken.
    pub fn forget(&mut self) {
        self.queue.clear();
        self.tap = None;
    }

    /// After a command, hides its key from the program but keeps the presses that came after it.
    pub fn hand_over(&mut self) {
        let mut queue = std::mem::take(&mut self.queue);
        queue.retain(|stroke| stroke.origin != Origin::Repeat);
        *self = Self { queue, attended: self.attended, ..Self::new(self.machine, self.steering) };
    }

    /// One read by INKEY$ or IN at machine time `now`.
    pub fn read(&mut self, now: Cycles, time: Duration) -> Keys {
        self.attend(time);
        // To a read, a key that repeats is simply still down.
        while self.queue.pop_front_if(|stroke| stroke.origin == Origin::Repeat).is_some() {}
        self.tap.take_if(|&mut (_, until)| now >= until);
        let mut shown = self.tap.map(|(key, _)| key);
        if shown.is_none() {
            shown = match self.queue.front() {
                // Two presses have a gap between them, for programs that wait for a release.
                Some(_) if self.found_key => None,
                Some(_) => self.take_for_reading(now),
                None => {
                    self.held.iter().map(|&(_, key)| key).rfind(|key| key.character().is_some())
                }
            };
        }
        let waiting = |key: &Key| self.queue.iter().take(8).any(|stroke| stroke.key == *key);
        let held = self.held.iter().map(|&(_, key)| key).filter(|key| !waiting(key));
        let character = shown.and_then(|key| key.steered(self.steering).character());
        let keys = Keys { character, ..self.combine(held.chain(shown)) };
        self.found_key = keys.character.is_some();
        keys
    }

    /// The keys that are down, or that were tapped just now. It takes nothing from the queue.
    pub fn held(&mut self, time: Duration) -> Keys {
        self.recent.retain(|&(_, pressed)| time.saturating_sub(pressed) < PATIENCE);
        let recent = self.recent.iter().map(|&(key, _)| key);
        let keys = self.combine(recent.chain(self.held.iter().map(|&(_, key)| key)));
        self.recent.retain(|&(_, pressed)| time.saturating_sub(pressed) < TAP_TIME);
        keys
    }

    pub fn take_typed(&mut self) -> Option<char> {
        self.typed.take()
    }

    /// The next key for PAUSE. It stays down for an INKEY$ that follows at once.
    pub fn take_key(&mut self, now: Cycles, time: Duration) -> Option<Key> {
        self.attend(time);
        // Or a slow program would go on seeing a key long after it was let go.
        let is_over = |stroke: &Stroke| {
            stroke.origin == Origin::Repeat && self.held.iter().all(|&(_, key)| key != stroke.key)
        };
        while self
            .queue
            .pop_front_if(|stroke| stroke.key.character().is_none() || is_over(stroke))
            .is_some()
        {}
        Some(self.take_for_reading(now)?.steered(self.steering))
    }

    /// The next step for INPUT. Characters that are waiting go in together.
    pub fn take_edit(&mut self, time: Duration) -> Option<Edit> {
        self.attend(time);
        self.tap = None;
        let mut edit =
            std::iter::from_fn(|| self.queue.pop_front()).find_map(|stroke| stroke.key.edit())?;
        while let Edit::Insert(text) = &mut edit
            && let Some(&Stroke { key: Key::Character(character), .. }) = self.queue.front()
        {
            text.push(character);
            self.queue.pop_front();
        }
        Some(edit)
    }

    /// The next key that went down afresh or was pasted. It stays in the queue.
    pub fn next_fresh(&mut self) -> Option<Key> {
        while self.queue.pop_front_if(|stroke| stroke.origin == Origin::Repeat).is_some() {}
        self.queue.front().map(|stroke| stroke.key)
    }

    /// Takes that key, so that the program will not see it.
    pub fn take_command(&mut self) -> Option<Key> {
        self.next_fresh().inspect(|_| _ = self.queue.pop_front())
    }

    fn take_for_reading(&mut self, now: Cycles) -> Option<Key> {
        let key = self.queue.pop_front()?.key;
        self.tap = Some((key, now.saturating_add(TAP_FRAMES * self.machine.frame_cycles())));
        Some(key)
    }

    fn enqueue(&mut self, key: Key, origin: Origin, time: Duration) {
        if self.queue.len() < LONGEST_QUEUE {
            self.queue.push_back(Stroke { key, origin, time });
        }
    }

    fn attend(&mut self, time: Duration) {
        let was_away = time.saturating_sub(self.attended) > PATIENCE;
        self.attended = time;
        let is_stale = |stroke: &mut Stroke| {
            let is_old = time.saturating_sub(stroke.time) > PATIENCE;
            match stroke.origin {
                Origin::Press => is_old && was_away,
                Origin::Repeat => is_old,
                Origin::Paste => false,
            }
        };
        while self.queue.pop_front_if(is_stale).is_some() {}
    }

    fn combine(&self, keys: impl Iterator<Item = Key> + Clone) -> Keys {
        // Shift on a PC may type a symbol for which the machine uses its other shift, or none.
        let is_symbol =
            |key| matches!(key, Key::Character(c) if !c.is_ascii_alphanumeric() && c != ' ');
        let shift_is_spent = keys.clone().any(is_symbol);
        let mut all = Keys::default();
        for key in keys.filter(|&key| !(shift_is_spent && key == Key::CapsShift)) {
            let one = key.steered(self.steering).alone(self.machine);
            all.matrix = std::array::from_fn(|row| all.matrix[row] | one.matrix[row]);
            all.character = one.character.or(all.character);
            all.joystick |= key.joystick();
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Cycles = Machine::Spectrum48.frame_cycles();
    const START: Duration = Duration::ZERO;

    fn press(keyboard: &mut Keyboard, character: char) {
        keyboard.press(Button(character.into()), Key::typing(character).unwrap(), START);
    }

    fn tapped(text: &str) -> Keyboard {
        let mut keyboard = Keyboard::new(Machine::Spectrum48, Steering::default());
        for character in text.chars() {
            press(&mut keyboard, character);
            keyboard.release(Button(character.into()));
        }
        keyboard
    }

    /// What INKEY$ finds in every other frame.
    fn reads(keyboard: &mut Keyboard, count: u64) -> String {
        (0..count).map(|n| keyboard.read(2 * n * FRAME, START).character.unwrap_or('-')).collect()
    }

    #[test]
    fn quick_taps_show_one_by_one_with_gaps() {
        assert_eq!(reads(&mut tapped("aab"), 10), "aa-aa-bb--");
    }

    #[test]
    fn a_held_key_stays_down_through_its_repeats() {
        let mut keyboard = tapped("");
        (0..3).for_each(|_| press(&mut keyboard, 'a'));
        assert_eq!(reads(&mut keyboard, 6), "aaaaaa");
        keyboard.release_all();
        assert_eq!(keyboard.read(99 * FRAME, START), Keys::default());
    }

    #[test]
    fn two_held_keys_are_both_in_the_matrix() {
        let mut keyboard = tapped("");
        "qp".chars().for_each(|character| press(&mut keyboard, character));
        reads(&mut keyboard, 4);
        assert_eq!(keyboard.read(99 * FRAME, START).matrix, [0, 0, 1, 0, 0, 1, 0, 0]);
    }

    #[test]
    fn the_key_that_ends_a_pause_is_there_for_inkey_but_not_for_input() {
        let mut keyboard = tapped("y");
        assert_eq!(keyboard.take_key(0, START), Some(Key::Character('y')));
        assert_eq!(keyboard.read(FRAME, START).character, Some('y'));
        assert_eq!(keyboard.take_edit(START), None);
    }

    #[test]
    fn a_tap_during_a_long_delay_is_dropped_and_a_paste_is_not() {
        let mut keyboard = tapped("x");
        keyboard.paste("ann\r\n\x1bb", START);
        let edits = [(); 4].map(|()| keyboard.take_edit(3 * PATIENCE));
        let insert = |text: &str| Some(Edit::Insert(text.into()));
        assert_eq!(edits, [insert("ann"), Some(Edit::Enter), insert("b"), None]);
    }

    #[test]
    fn a_tap_just_after_a_command_reaches_the_program() {
        let mut keyboard = tapped("cx");
        assert_eq!(keyboard.take_command(), Some(Key::Character('c')));
        keyboard.hand_over();
        assert_eq!(reads(&mut keyboard, 3), "xx-");
    }

    #[test]
    fn a_tapped_arrow_moves_the_joystick_once() {
        let mut keyboard = tapped("");
        keyboard.press(Button(0), Key::Left, START);
        keyboard.release(Button(0));
        assert_eq!([(); 2].map(|()| keyboard.held(2 * TAP_TIME).joystick), [2, 0]);
    }

    #[test]
    fn an_arrow_steers_a_read_and_the_joystick_but_still_edits_an_answer() {
        let mut keyboard = Keyboard::new(Machine::Spectrum48, "7658".parse().unwrap());
        keyboard.press(Button(0), Key::Left, START);
        let five = Keys { matrix: [0, 0, 0, 16, 0, 0, 0, 0], character: Some('5'), joystick: 2 };
        assert_eq!(keyboard.read(0, START), five);
        keyboard.press(Button(1), Key::Right, START);
        assert_eq!(keyboard.take_edit(START), Some(Edit::Right));
    }

    #[test]
    fn pause_takes_no_repeat_of_a_key_that_has_been_let_go() {
        let mut keyboard = tapped("");
        (0..9).for_each(|_| press(&mut keyboard, 'a'));
        assert!((0..2).all(|_| keyboard.take_key(0, START).is_some()));
        keyboard.release_all();
        assert_eq!(keyboard.take_key(0, START), None);
    }

    #[test]
    fn shift_is_caps_shift_unless_it_types_a_symbol() {
        let mut keyboard = tapped("");
        keyboard.press(Button(0), Key::CapsShift, START);
        assert_eq!(keyboard.held(START).matrix, [1, 0, 0, 0, 0, 0, 0, 0]);
        press(&mut keyboard, '!');
        assert_eq!(keyboard.held(START).matrix, [0, 0, 0, 1, 0, 0, 0, 2]);
    }
}
