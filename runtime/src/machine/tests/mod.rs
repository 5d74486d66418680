//! The computer, driven directly. The screens and addresses expected are those that the ROM gives.

mod corrupted;
mod drawing;
mod input;
mod memory;
mod outside;
mod printing;
mod zx81;

use super::{Answer, Computer, Stream};
use crate::host::{
    Console, Cycles, Edit, Keys, Printed, PrinterLine, Recorder, Session, Sound, View, Waited,
};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use zx2rs_language::number::Number;
use zx2rs_language::{Halt, Machine, Report, charset};

/// A computer on the bench, and the world as it sees it.
struct Rig {
    computer: Computer,
    world: Rc<RefCell<World>>,
}

#[derive(Default)]
struct World {
    is_filter: bool,
    /// The time between syncs, if the host wants any.
    sync_period: Option<Cycles>,
    syncs: usize,
    break_pressed: bool,
    held: Keys,
    typed: Option<char>,
    edits: VecDeque<Edit>,
    transcript: String,
    paper: Vec<String>,
    sounds: Vec<Sound>,
    notes: Vec<String>,
}

struct Window(Rc<RefCell<World>>);

impl Rig {
    fn new(machine: Machine) -> Self {
        Self::with(machine, None, World::default())
    }

    fn scripted(machine: Machine, script: &str) -> Self {
        Self::with(machine, Some(script), World::default())
    }

    fn with(machine: Machine, script: Option<&str>, world: World) -> Self {
        let world = Rc::new(RefCell::new(world));
        let mut session = Session::new(Box::new(Window(world.clone())));
        session.script = script.map(|script| script.parse().unwrap());
        session.recorders.push(Box::new(Window(world.clone())));
        Self { computer: Computer::new(machine, Box::new(session), None), world }
    }

    fn view(&self) -> &dyn View {
        &self.computer.board.hardware
    }

    /// `PRINT "text";`, in which a line feed stands for the machine's own newline.
    fn print(&mut self, text: &str) -> Result<(), Halt> {
        self.begin_print(Stream::Screen)?;
        self.more(text)
    }

    /// Goes on with a PRINT that has been begun.
    fn more(&mut self, text: &str) -> Result<(), Halt> {
        let machine = self.view().machine();
        text.chars().try_for_each(|character| match character {
            '\n' => self.print_newline(),
            _ => self.print_codes(&[charset::from_char(machine, character).unwrap()]),
        })
    }

    fn answer(&mut self, kind: Answer) -> Result<String, Halt> {
        let codes = self.ask(kind, &mut |_| Ok(()))?;
        Ok(charset::decode(self.view().machine(), &codes))
    }

    fn row(&self, row: usize) -> String {
        let cells = self.view().cells();
        let text = cells[row * 32..][..32].iter().map(|cell| cell.character.unwrap_or('▒'));
        text.collect::<String>().trim_end().to_owned()
    }

    fn attribute(&self, row: usize, column: usize) -> u8 {
        self.view().screen()[6144 + row * 32 + column]
    }

    fn word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address + 1)])
    }

    /// A digest of the whole screen.
    fn fingerprint(&self) -> u32 {
        let add = |sum: u32, &byte: &u8| sum.wrapping_mul(31).wrapping_add(byte.into());
        self.view().screen().iter().fold(0, add)
    }
}

fn n(value: i32) -> Number {
    Number::whole(value)
}

fn fails<T>(report: Report) -> Result<T, Halt> {
    Err(report.into())
}

impl Deref for Rig {
    type Target = Computer;

    fn deref(&self) -> &Computer {
        &self.computer
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Computer {
        &mut self.computer
    }
}

impl Console for Window {
    fn sync(&mut self, view: &dyn View) -> Result<Cycles, Halt> {
        let mut world = self.0.borrow_mut();
        world.syncs += 1;
        if std::mem::take(&mut world.break_pressed) {
            return fails(Report::Break);
        }
        Ok(world.sync_period.map_or(Cycles::MAX, |period| view.now() + period))
    }

    fn read_keys(&mut self, _: &dyn View) -> Result<Keys, Halt> {
        Ok(self.held_keys())
    }

    fn held_keys(&mut self) -> Keys {
        self.0.borrow().held
    }

    fn take_typed(&mut self) -> Option<char> {
        self.0.borrow_mut().typed.take()
    }

    fn edit(&mut self, view: &dyn View, _: Cycles) -> Result<Waited<Option<Edit>>, Halt> {
        let edit = self.0.borrow_mut().edits.pop_front().ok_or(Halt::EndOfScript)?;
        Ok(Waited { value: Some(edit), until: view.now() })
    }

    fn sound(&mut self, _: Cycles, sound: Sound) {
        self.0.borrow_mut().sounds.push(sound);
    }

    fn is_filter(&self) -> bool {
        self.0.borrow().is_filter
    }

    fn transcribe(&mut self, printed: Printed) {
        match printed {
            Printed::Character(character) => self.0.borrow_mut().transcript.push(character),
            Printed::Newline => self.0.borrow_mut().transcript.push('\n'),
            Printed::Moved { .. } => {}
        }
    }

    fn notify(&mut self, message: &str) {
        self.0.borrow_mut().notes.push(message.to_owned());
    }
}

impl Recorder for Window {
    fn is_printer(&self) -> bool {
        true
    }

    fn print_line(&mut self, line: &PrinterLine) {
        self.0.borrow_mut().paper.push(line.text.clone());
    }
}
