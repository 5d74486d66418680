//! A terminal's keys. It tells only of presses, so a key counts as held while it keeps repeating.

use crate::host::Key;
use crate::host::live::{Button, Event};
use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use std::time::Duration;

const BUTTON: Button = Button(0);
/// Longer than the gap between repeats, and shorter than that between two taps of one key.
const HOLD_TIME: Duration = Duration::from_millis(70);
/// Keys that come faster than any repeat were typed separately and sent together.
const FASTEST_REPEAT: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Input {
    /// The last key, and when it came.
    held: Option<(Key, Duration)>,
}

impl Input {
    pub fn translate(&mut self, event: event::Event, now: Duration) -> Vec<Event> {
        match event {
            event::Event::Paste(text) => vec![Event::Paste(text)],
            event::Event::Key(event) if !event.is_release() => match command(event) {
                Some(command) => vec![command],
                None => key(event).map_or_else(Vec::new, |key| self.press(key, now)),
            },
            _ => Vec::new(),
        }
    }

    pub fn release(&mut self, now: Duration) -> Option<Event> {
        self.held.take_if(|(_, since)| now - *since >= HOLD_TIME).map(|_| Event::Release(BUTTON))
    }

    fn press(&mut self, key: Key, now: Duration) -> Vec<Event> {
        let repeats =
            |(held, since)| held == key && (FASTEST_REPEAT..HOLD_TIME).contains(&(now - since));
        if self.held.replace((key, now)).is_some_and(repeats) {
            vec![Event::Press(BUTTON, key)]
        } else {
            vec![Event::Release(BUTTON), Event::Press(BUTTON, key)]
        }
    }
}

fn command(event: KeyEvent) -> Option<Event> {
    match event.code {
        KeyCode::Char('c') if event.modifiers == KeyModifiers::CONTROL => Some(Event::Close),
        KeyCode::Esc => Some(Event::Break),
        KeyCode::F(1) => Some(Event::Help),
        KeyCode::F(2) => Some(Event::ToggleFullSpeed),
        KeyCode::F(3) => Some(Event::ToggleMute),
        KeyCode::F(4) => Some(Event::Screenshot),
        _ => None,
    }
}

fn key(event: KeyEvent) -> Option<Key> {
    let control = event.modifiers == KeyModifiers::CONTROL;
    match event.code {
        KeyCode::Char('h') if control => Some(Key::Backspace),
        KeyCode::Char('j') if control => Some(Key::Enter),
        KeyCode::Char(character) if !control => Key::typing(character),
        KeyCode::Enter => Some(Key::Enter),
        KeyCode::Backspace => Some(Key::Backspace),
        KeyCode::Delete => Some(Key::Delete),
        KeyCode::Left => Some(Key::Left),
        KeyCode::Right => Some(Key::Right),
        KeyCode::Up => Some(Key::Up),
        KeyCode::Down => Some(Key::Down),
        KeyCode::Home => Some(Key::Home),
        KeyCode::End => Some(Key::End),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_steady_repeat_holds_a_key() {
        let mut input = Input::default();
        let mut is_fresh = |time| input.press(Key::Left, Duration::from_millis(time)).len() == 2;
        assert_eq!([0, 1, 500, 533, 566].map(&mut is_fresh), [true, true, true, false, false]);
        assert_eq!(input.release(Duration::from_millis(600)), None);
        assert_eq!(input.release(Duration::from_millis(700)), Some(Event::Release(BUTTON)));
    }
}
