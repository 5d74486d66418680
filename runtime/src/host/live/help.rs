//! The line of help beside the screen: what is wanted now, or a passing message.

use super::{Device, Live};
use crate::host::{Commands, Offer};
use std::time::Duration;
use zx2rs_language::printable;

pub(super) const KEYS: &str =
    "F2 speed, F3 mute, F4 screenshot, F5 pause, F6 save state, F9 restore it, F11 full screen";
/// A want outlasts the wait or the read that showed it, so that the line does not flicker.
const LINGER: Duration = Duration::from_millis(700);
const MESSAGE_TIME: Duration = Duration::from_secs(3);
const TIME_TO_READ_A_LETTER: Duration = Duration::from_millis(40);
const LONGEST_MESSAGE: usize = 200;

/// What the program wants of the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Want {
    #[default]
    Nothing,
    Answer,
    Key,
    Steering,
    /// It has stopped.
    Choice(Offer),
    Command,
}

#[derive(Default)]
pub(super) struct Help {
    /// Each with the wall time at which it goes.
    want: (Want, Duration),
    message: Option<(String, Duration)>,
}

impl Help {
    pub fn want(&self, wall: Duration) -> Want {
        if wall < self.want.1 { self.want.0 } else { Want::Nothing }
    }

    /// Shows a want until further notice.
    pub fn hold(&mut self, want: Want) {
        self.want = (want, Duration::MAX);
    }

    /// Shows a want for a moment.
    pub fn hint(&mut self, want: Want, wall: Duration) {
        self.want = (want, wall + LINGER);
    }

    pub fn dismiss_message(&mut self) {
        self.message = None;
    }
}

impl<D: Device> Live<D> {
    pub(super) fn announce(&mut self, message: &str) {
        let text = String::from_iter(printable(message).chars().take(LONGEST_MESSAGE));
        let time = MESSAGE_TIME + TIME_TO_READ_A_LETTER * text.len() as u32;
        self.help.message = Some((text, self.device.clock() + time));
    }

    pub(super) fn caption(&self) -> String {
        let keys = if D::HAS_FUNCTION_KEYS { "Esc stops, F1 helps" } else { "Esc (Break) stops" };
        match (&self.help.message, self.help.want(self.wall)) {
            (Some((message, until)), _) if self.wall < *until => message.clone(),
            _ if self.is_paused => "Paused. Any key goes on".to_owned(),
            (_, Want::Nothing) => keys.to_owned(),
            (_, Want::Answer) => format!("Type, then press Enter. {keys}"),
            (_, Want::Key) => format!("Press a key. {keys}"),
            (_, Want::Steering) => format!("Press a key, or steer with the arrows. {keys}"),
            (_, Want::Command | Want::Choice(Offer { commands: Commands::ByAnyKey, .. })) => {
                "Type a command, or Esc to go back".to_owned()
            }
            (_, Want::Choice(offer)) => choices(offer, D::CAN_QUIT),
        }
    }
}

fn choices(Offer { is_finished, can_continue, commands }: Offer, can_quit: bool) -> String {
    let choices = [
        ("R runs again", true),
        ("C continues", can_continue),
        ("Enter takes a command", commands != Commands::Never),
        ("Esc quits", can_quit),
    ];
    let offered =
        choices.into_iter().filter_map(|(choice, is_offered)| is_offered.then_some(choice));
    format!(
        "{}. {}",
        if is_finished { "Finished" } else { "Stopped" },
        Vec::from_iter(offered).join(", ")
    )
}
