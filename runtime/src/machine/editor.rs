//! Typing the answer to INPUT.

use super::Answer;
use super::firmware::Firmware;
use crate::host::Edit;
use zx2rs_language::{Halt, Machine, charset};

/// A check of an answer's syntax, which fails with the offset of the fault.
pub type SyntaxCheck<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), usize>;

pub struct EditLine {
    pub codes: Vec<u8>,
    /// The offset of the code that follows the cursor.
    pub cursor: usize,
    /// Where the last attempt to enter the line went wrong.
    pub fault: Option<usize>,
    machine: Machine,
    /// The quotes that the line started with, at each end.
    margin: usize,
}

/// Runs the editor until an answer is accepted, and returns it.
pub fn ask(
    firmware: &mut dyn Firmware,
    kind: Answer,
    accept: SyntaxCheck,
) -> Result<Vec<u8>, Halt> {
    let on_break = firmware.open_editor()?;
    let machine = firmware.board().hardware.model.machine;
    let mut line = EditLine::new(machine, kind);
    loop {
        firmware.show_edit_line(&line);
        let edit = firmware.board().edit(on_break);
        // The statement will begin again, and must find the screen as it did.
        if edit == Err(Halt::Transfer) {
            firmware.close_editor(&line);
            firmware.end_input();
        }
        let edit = edit?;
        line.fault = None;
        if let Edit::Answer(text) | Edit::Insert(text) = &edit
            && let Some(lacking) = text
                .chars()
                .find(|&key| !key.is_control() && charset::from_char(machine, key).is_none())
        {
            firmware
                .board()
                .host
                .notify(&format!("the {machine} has no {lacking:?}, so it is left out"));
        }
        if let Edit::Answer(text) = edit {
            let mut whole = EditLine::new(machine, kind);
            whole.insert(&text, firmware.caps_lock());
            if accept(&whole.codes).is_ok() {
                line = whole;
                let before = firmware.board().hardware.clock.now();
                firmware.show_whole_answer(&line);
                firmware.board().hardware.clock.rewind_to(before);
                firmware.click()?;
                break;
            }
            if firmware.board().is_filter() {
                firmware.board().host.notify(&format!("INPUT does not accept {text:?}"));
            }
            continue;
        }
        firmware.click()?;
        if edit == Edit::Enter {
            match accept(&line.codes) {
                Ok(()) => break,
                Err(offset) => line.fault = Some(offset.min(line.codes.len())),
            }
        }
        line.apply(edit, firmware.caps_lock());
    }
    firmware.close_editor(&line);
    firmware.board().finish_transcribed_line();
    Ok(line.codes)
}

impl EditLine {
    fn new(machine: Machine, kind: Answer) -> Self {
        let quotes = if kind == Answer::Text { "\"\"" } else { "" };
        let codes = charset::encode(machine, quotes).collect();
        let margin = quotes.len() / 2;
        Self { codes, cursor: margin, fault: None, machine, margin }
    }

    fn apply(&mut self, edit: Edit, caps_lock: bool) {
        let length = self.codes.len();
        match edit {
            Edit::Insert(text) => self.insert(&text, caps_lock),
            Edit::Left => self.cursor = self.cursor.saturating_sub(1),
            Edit::Right => self.cursor = length.min(self.cursor + 1),
            Edit::Home => self.cursor = self.margin.min(length),
            Edit::End => self.cursor = length.saturating_sub(self.margin),
            Edit::Backspace if self.cursor > 0 => {
                self.cursor -= 1;
                self.codes.remove(self.cursor);
            }
            Edit::Delete if self.cursor < length => {
                self.codes.remove(self.cursor);
            }
            Edit::Backspace | Edit::Delete | Edit::Enter | Edit::Answer(_) => {}
        }
    }

    fn insert(&mut self, text: &str, caps_lock: bool) {
        let printable = text.chars().filter(|character| !character.is_control());
        let typed = printable.map(|key| if caps_lock { key.to_ascii_uppercase() } else { key });
        let codes: Vec<u8> =
            typed.filter_map(|key| charset::from_char(self.machine, key)).collect();
        self.codes.splice(self.cursor..self.cursor, codes.iter().copied());
        self.cursor += codes.len();
    }
}
