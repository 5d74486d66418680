//! What happens when a program stops: STOP, BREAK, CONTINUE and errors.

use crate::host::AfterReport;
use crate::machine::dialect::Jumps;
use crate::zx::{End, Flow, Transfer, Zx};
use std::ops::ControlFlow::{self, Break, Continue};
use zx2rs_language::program::Position;
use zx2rs_language::{Halt, Report};

/// Where CONTINUE goes: a line, and on the Spectrum a statement after it.
const OLDPPC: u16 = 23_662;
const ZX81_OLDPPC: u16 = 16_427;

impl Zx {
    /// STOP. The program waits here, and goes on if the user asks it to CONTINUE.
    pub fn stop(&self) -> Result<(), Halt> {
        self.finish(self.wait_in_place(Report::Stop))
    }

    /// CONTINUE, as a statement of the program.
    pub fn continue_program<V>(&self) -> Flow<V> {
        match self.dialect.jumps {
            Jumps::ByAddress => self.go_to(self.read_word(ZX81_OLDPPC)),
            Jumps::ByNumber => {
                self.go_to_statement(self.read_word(OLDPPC), self.read_word(OLDPPC + 2) as u8)
            }
        }
    }

    /// Lets the host show the screen and keep the pace, and notices BREAK.
    pub(crate) fn keep_pace(&self) -> Result<(), Halt> {
        let result = self.computer().sync();
        result.or_else(|halt| self.interrupted(halt))
    }

    /// Deals with a BREAK on the spot, and passes any other halt on. `Ok` means CONTINUE.
    #[cold]
    pub(crate) fn interrupted(&self, halt: Halt) -> Result<(), Halt> {
        match halt {
            Halt::Report(Report::Break) if self.is_handling_error() => Ok(()),
            Halt::Report(report @ (Report::Break | Report::BreakRepeats | Report::StopInInput)) => {
                self.wait_in_place(report)
            }
            _ => Err(halt),
        }
    }

    /// Stops with a message about something that the machine could do and this runtime cannot.
    pub(crate) fn unsupported(&self, message: &str) -> Halt {
        let line = self.position().line;
        self.computer().host().notify(&format!("line {line}: {message}"));
        Halt::Unsupported
    }

    /// Decides what follows a halt that has come up through every function of the program.
    pub(crate) fn after_halt(&self, mut halt: Halt) -> ControlFlow<End, Transfer> {
        if let Halt::Report(report) = halt {
            halt = match self.trap(report) {
                Some(handler) => self.transfer(Transfer::Resume(handler)),
                None => self.report(report, false).err().unwrap_or(Halt::Closed),
            };
        }
        match (self.control.ending.take(), self.control.pending.take()) {
            (Some(end), _) => Break(end),
            (None, Some(transfer)) if halt == Halt::Transfer => Continue(transfer),
            _ => Break(End::Halted(halt)),
        }
    }

    fn wait_in_place(&self, report: Report) -> Result<(), Halt> {
        if self.is_trapping_errors() { Err(report.into()) } else { self.report(report, true) }
    }

    /// Shows a report and asks the user what to do. `Ok` means CONTINUE.
    fn report(&self, report: Report, can_continue: bool) -> Result<(), Halt> {
        let Position { line, statement } = self.position();
        let text = self.computer().show_report(report, line, statement);
        let choice = self.computer().after_report(report, can_continue);
        if choice == AfterReport::Quit {
            self.control.ending.set(Some(End::Report { report, text, line, statement }));
            return Err(Halt::Closed);
        }
        self.computer().resume_after_report();
        match choice {
            AfterReport::Continue if can_continue => Ok(()),
            _ => self.run::<()>(0).map(drop),
        }
    }
}
