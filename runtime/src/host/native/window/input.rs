//! The window's key events. Polling would lose a quick tap, so they come through a callback.

use super::clipboard;
use crate::host::Key;
use crate::host::live::{Button, Event};
use minifb::{InputCallback, Key as PcKey};
use std::sync::mpsc::{self, Receiver, Sender};

/// Stands for the keys that type a character but have no name in minifb.
const NAMELESS: Button = Button(PcKey::Unknown as u32);

pub struct Input {
    signals: Receiver<Signal>,
    down: Vec<PcKey>,
    /// The key that has just gone down. The character that it types follows, if there is one.
    typing: Option<PcKey>,
}

enum Signal {
    Down(PcKey),
    Up(PcKey),
    Typed(char),
}

struct Callback(Sender<Signal>);

impl InputCallback for Callback {
    fn add_char(&mut self, code: u32) {
        if let Some(character) = char::from_u32(code) {
            let _ = self.0.send(Signal::Typed(character));
        }
    }

    fn set_key_state(&mut self, key: PcKey, down: bool) {
        let _ = self.0.send(if down { Signal::Down(key) } else { Signal::Up(key) });
    }
}

impl Input {
    pub fn attach(window: &mut minifb::Window) -> Self {
        let (sender, signals) = mpsc::channel();
        window.set_input_callback(Box::new(Callback(sender)));
        Self { signals, down: Vec::new(), typing: None }
    }

    pub fn events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        while let Ok(signal) = self.signals.try_recv() {
            let typing = self.typing.take();
            match signal {
                Signal::Down(key) => events.extend(self.press(key)),
                Signal::Up(key) => {
                    self.down.retain(|&down| down != key);
                    events.push(Event::Release(Button(key as u32)));
                }
                Signal::Typed(character) => events.extend(self.typed(typing, character)),
            }
        }
        events
    }

    pub fn lose_focus(&mut self) -> Event {
        self.down.clear();
        Event::ReleaseAll
    }

    fn press(&mut self, pc_key: PcKey) -> Option<Event> {
        let repeats = self.down.contains(&pc_key);
        if !repeats {
            self.down.push(pc_key);
        }
        if let Some(command) = self.command(pc_key) {
            return (!repeats).then(command);
        }
        let key = named_key(pc_key).or_else(|| self.letter_under_control(pc_key));
        if key.is_none() {
            self.typing = Some(pc_key);
        }
        key.map(|key| Event::Press(Button(pc_key as u32), key))
    }

    fn typed(&self, pc_key: Option<PcKey>, character: char) -> Vec<Event> {
        // macOS reports its function and arrow keys as private-use characters too.
        let is_text = !character.is_control() && !('\u{F700}'..='\u{F8FF}').contains(&character);
        // Programs that type for the user send a line feed for ENTER.
        let key = if character == '\n' { Key::Enter } else { Key::Character(character) };
        match pc_key {
            _ if !is_text && key != Key::Enter || self.is_shortcut() => Vec::new(),
            Some(pc_key) => vec![Event::Press(Button(pc_key as u32), key)],
            None => vec![Event::Press(NAMELESS, key), Event::Release(NAMELESS)],
        }
    }

    fn command(&self, key: PcKey) -> Option<fn() -> Event> {
        let paste = || Event::Paste(clipboard::text().unwrap_or_default());
        Some(match key {
            PcKey::Escape | PcKey::Pause => || Event::Break,
            PcKey::V if self.is_shortcut() => paste,
            PcKey::Insert if self.holds([PcKey::LeftShift, PcKey::RightShift]) => paste,
            PcKey::F1 => || Event::Help,
            PcKey::F2 => || Event::ToggleFullSpeed,
            PcKey::F3 => || Event::ToggleMute,
            PcKey::F4 if !self.holds([PcKey::LeftAlt, PcKey::RightAlt]) => || Event::Screenshot,
            _ => return None,
        })
    }

    /// Ctrl is SYMBOL SHIFT, and a key that is pressed with it must still reach the matrix.
    fn letter_under_control(&self, key: PcKey) -> Option<Key> {
        let letter = char::from_digit(key as u32, 36);
        letter.filter(|_| self.is_shortcut()).map(Key::Character)
    }

    /// Windows reports AltGr, which types characters, as Ctrl with Alt.
    fn is_shortcut(&self) -> bool {
        self.holds([PcKey::LeftCtrl, PcKey::RightCtrl])
            && !self.holds([PcKey::LeftAlt, PcKey::RightAlt])
            || cfg!(target_os = "macos") && self.holds([PcKey::LeftSuper, PcKey::RightSuper])
    }

    fn holds(&self, either: [PcKey; 2]) -> bool {
        either.iter().any(|key| self.down.contains(key))
    }
}

fn named_key(key: PcKey) -> Option<Key> {
    Some(match key {
        PcKey::Enter | PcKey::NumPadEnter => Key::Enter,
        PcKey::Backspace => Key::Backspace,
        PcKey::Delete => Key::Delete,
        PcKey::Left => Key::Left,
        PcKey::Right => Key::Right,
        PcKey::Up => Key::Up,
        PcKey::Down => Key::Down,
        PcKey::Home => Key::Home,
        PcKey::End => Key::End,
        PcKey::LeftShift | PcKey::RightShift => Key::CapsShift,
        PcKey::LeftCtrl | PcKey::RightCtrl => Key::SymbolShift,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Signal::{Down, Typed, Up};
    use super::*;

    fn events<const N: usize>(signals: [Signal; N]) -> Vec<Event> {
        let (sender, receiver) = mpsc::channel();
        signals.into_iter().for_each(|signal| sender.send(signal).unwrap());
        Input { signals: receiver, down: Vec::new(), typing: None }.events()
    }

    #[test]
    fn a_key_types_what_the_layout_says_until_it_is_released() {
        let button = Button(PcKey::Key3 as u32);
        assert_eq!(
            events([Down(PcKey::Key3), Typed('£'), Up(PcKey::Key3)]),
            [Event::Press(button, Key::Character('£')), Event::Release(button)]
        );
    }

    #[test]
    fn a_character_from_an_unknown_key_is_a_tap() {
        let tap = [Event::Press(NAMELESS, Key::Character('1')), Event::Release(NAMELESS)];
        assert_eq!(events([Typed('1')]), tap);
    }

    #[test]
    fn a_held_escape_breaks_once() {
        let held = [Down(PcKey::Escape), Typed('\x1B'), Down(PcKey::Escape), Typed('\x1B')];
        assert_eq!(events(held), [Event::Break]);
    }
}
