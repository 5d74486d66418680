//! What a window, a terminal or a web page provides.

use super::Want;
use crate::host::{Flash, Key, View};
use std::time::Duration;

/// A screen with a keyboard, and the wall clock.
pub trait Device {
    /// Whether there is anywhere to go when the user quits.
    const CAN_QUIT: bool = true;

    /// Whether F1 and the other function keys work here.
    const HAS_FUNCTION_KEYS: bool = true;

    /// The time since the device was opened.
    fn clock(&self) -> Duration;

    /// Shows the screen, and beside it a line of help.
    fn show(&mut self, view: &dyn View, flash: Flash, caption: &str);

    /// Waits for at most `timeout`, and returns what has happened since the last call.
    fn wait(&mut self, timeout: Duration) -> Vec<Event>;

    /// Learns what the program wants now, and whether it is paused.
    fn prepare_for(&mut self, _want: Want, _is_paused: bool) {}

    /// Keeps a picture of the screen, and returns a caption that says where.
    fn screenshot(&mut self, _view: &dyn View) -> Option<String> {
        None
    }

    fn explain(&mut self, rows: &[String]) {
        rows.iter().for_each(|row| self.notify(row));
    }

    fn notify(&mut self, message: &str);
}

/// Plays samples one batch after another, without making the caller wait.
pub trait Loudspeaker {
    fn play(&mut self, samples: Vec<i16>);
}

/// A physical key, whose meaning may change with the shift keys while it is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Button(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A button goes down, or repeats if it is down already.
    Press(Button, Key),
    Release(Button),
    /// The keyboard has gone elsewhere, so no release will be heard of.
    ReleaseAll,
    Paste(String),
    Break,
    Close,
    Help,
    ToggleFullSpeed,
    ToggleMute,
    Screenshot,
    TogglePause,
    SaveState,
    RestoreState,
}

impl Event {
    /// What a function key does, by its number.
    pub fn of_function_key(number: u8) -> Option<Self> {
        Some(match number {
            1 => Self::Help,
            2 => Self::ToggleFullSpeed,
            3 => Self::ToggleMute,
            4 => Self::Screenshot,
            5 => Self::TogglePause,
            6 => Self::SaveState,
            9 => Self::RestoreState,
            _ => return None,
        })
    }
}
