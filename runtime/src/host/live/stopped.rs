//! What the keys do once a program has stopped.

use super::keyboard::Keyboard;
use super::{Device, Live};
use crate::host::{AfterReport, Commands, Cycles, Key, Offer, View, Waited};
use zx2rs_language::Halt;

const TYPING: &str = "Type a command, or Esc to go back";

impl<D: Device> Live<D> {
    pub(super) fn ask_what_next(
        &mut self,
        view: &dyn View,
        mut offer: Offer,
        until: Cycles,
    ) -> Waited<AfterReport> {
        if offer.commands != Commands::ByAnyKey {
            self.keyboard.forget();
        }
        let choice = loop {
            self.choices = Some(caption(offer, D::CAN_QUIT));
            match self.wait(view, until, |keyboard, _, _| choose(keyboard, offer)) {
                Ok(Waited { value: Some(value), until }) => break Waited { value, until },
                Err(Halt::Report(_)) if offer.commands == Commands::ByAnyKey => {
                    offer.commands = Commands::ByOtherKeys
                }
                Err(Halt::Report(_)) if !D::CAN_QUIT => {}
                _ => break Waited { value: AfterReport::Quit, until: view.now() },
            }
        };
        self.choices = (choice.value == AfterReport::Type).then(|| TYPING.to_owned());
        self.passing_caption = None;
        self.keyboard.hand_over();
        choice
    }
}

fn caption(Offer { can_continue, commands }: Offer, can_quit: bool) -> String {
    let choices = [
        ("R run", true),
        ("C continue", can_continue),
        ("Enter command", commands != Commands::Never),
        ("Esc quit", can_quit),
    ];
    let offered =
        choices.into_iter().filter_map(|(choice, is_offered)| is_offered.then_some(choice));
    if commands == Commands::ByAnyKey {
        TYPING.to_owned()
    } else {
        Vec::from_iter(offered).join("  ")
    }
}

/// A key that opens the command line is also its first character, so that one stays in the queue.
fn choose(keyboard: &mut Keyboard, offer: Offer) -> Option<AfterReport> {
    loop {
        let choice = match (keyboard.next_fresh()?, offer.commands) {
            (Key::Character(_), Commands::ByAnyKey) => return Some(AfterReport::Type),
            (Key::Character('r' | 'R'), _) => Some(AfterReport::Run),
            (Key::Character('c' | 'C'), _) if offer.can_continue => Some(AfterReport::Continue),
            (Key::Character(letter), Commands::ByOtherKeys) if letter.is_ascii_alphabetic() => {
                return Some(AfterReport::Type);
            }
            (Key::Enter, commands) if commands != Commands::Never => Some(AfterReport::Type),
            _ => None,
        };
        keyboard.take_command();
        if choice.is_some() {
            return choice;
        }
    }
}
