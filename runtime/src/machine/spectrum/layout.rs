//! Power on, NEW and CLEAR, and where the program and its variables lie.

use super::variables::*;
use super::variant::ExtraKeywords;
use super::{Spectrum, cost, print};
use crate::machine::board::RAM;
use crate::machine::firmware::Firmware;
use crate::machine::screen::BLACK_ON_WHITE;
use zx2rs_language::{Halt, Keyword, Machine, Report};

const END_MARKER: u8 = 0x80;
/// What lies at the bottom of the GO SUB stack.
const STACK_MARKER: u8 = 0x3E;
const UDG_BYTES: u16 = 21 * 8;
/// The space that CLEAR insists on between the calculator's stack and RAMTOP.
const LEAST_FREE: u32 = 50;
/// More than the longest command that starts a run.
const LONGEST_COMMAND: usize = 32;

impl Spectrum<'_> {
    pub(super) fn start_cold(&mut self) {
        let graphics = 0u16.wrapping_sub(UDG_BYTES);
        let letter_a = self.board.hardware.model.font.address + u16::from(b'A' - b' ') * 8;
        self.memory().copy(letter_a, graphics, usize::from(UDG_BYTES));
        self.set(UDG, graphics);
        self.set(P_RAMT, 0xFFFF);
        self.set(RAMTOP, graphics - 1);
        self.set(RASP, 64);
        self.start_warm();
        self.board.hardware.clock.rewind_to(0);
    }

    /// Wipes all that is below RAMTOP, apart from the few variables that NEW keeps.
    pub(super) fn start_warm(&mut self) {
        let words = [UDG, P_RAMT, RAMTOP].map(|word| (word, self.get(word)));
        let bytes = [RASP, PIP].map(|byte| (byte, self.get(byte)));
        let ramtop = self.get(RAMTOP).max(self.variant.channels);
        self.memory().fill(RAM, usize::from(ramtop - RAM) + 1, 0);
        words.into_iter().for_each(|(word, value)| self.set(word, value));
        bytes.into_iter().for_each(|(byte, value)| self.set(byte, value));

        for (byte, value) in [
            (KSTATE[0], 0xFF),
            (KSTATE[1], 0xFF),
            (REPDEL, 35),
            (REPPER, 5),
            (ERR_NR, 0xFF),
            (FLAGS, 0xC0),
            (NSPPC, 0xFF),
            (BORDCR, BLACK_ON_WHITE),
            (ATTR_P, BLACK_ON_WHITE),
            (DF_SZ, 2),
        ] {
            self.set(byte, value);
        }
        for &(address, value) in self.variant.extra_variables {
            self.memory().store(address, &value.to_le_bytes());
        }
        self.set(CODE_PAGE, self.variant.extra_keywords != ExtraKeywords::None);
        self.set(CHARS, self.board.hardware.model.font.address - 256);
        self.set(MEM, MEMBOT);
        self.board.write_ula(7);
        self.board.hardware.latches.mode = 0;
        self.reset_stack();
        let after_channels = self.set_up_channels();
        self.set(PROG, after_channels + self.variant.gap_before_program);
        self.lay_out_program(&[]);
        self.set(TO_PRINTER, true);
        self.clear_printer_buffer();
        self.clear_screen();
    }

    /// Takes a snapshot's memory, as it would be once its user had stopped it and typed a command.
    pub(super) fn restore_snapshot(&mut self, saved: &[(u16, &[u8])]) {
        for &(address, bytes) in saved {
            self.memory().store(address, bytes);
        }
        self.board.hardware.latches.border = self.get(BORDCR) >> 3 & 7;
        self.set(FLAGX, 0);
        self.set(ERR_NR, 0xFF);
        self.enter_command();
    }

    pub(super) fn lay_out_program(&mut self, area: &[u8]) -> bool {
        let start = self.get(PROG);
        let fits =
            usize::from(start) + area.len() + LONGEST_COMMAND < usize::from(self.get(RAMTOP));
        let end = self.memory().store(start, if fits { area } else { &[] });
        self.set(VARS, end);
        self.set(DATADD, start.wrapping_sub(1));
        self.lay_out_variables(&[], &command(None));
        fits
    }

    pub(super) fn lay_out_variables(&mut self, variables: &[u8], command: &[u8]) -> bool {
        let start = self.get(VARS);
        let length = variables.len() + command.len() + 1;
        if usize::from(start) + length > usize::from(self.get(RAMTOP)) {
            return false;
        }
        let marker = self.memory().store(start, variables);
        let edit_line = self.memory().store(marker, &[END_MARKER]);
        let end = self.memory().store(edit_line, command);
        self.set(E_LINE, edit_line);
        self.set(K_CUR, end.wrapping_sub(2));
        for pointer in [WORKSP, STKBOT, STKEND] {
            self.set(pointer, end);
        }
        true
    }

    pub(super) fn lay_out_command(&mut self, line: Option<u16>) {
        let area = self.get(VARS)..self.get(E_LINE).saturating_sub(1);
        let variables = self.memory().slice(area).to_vec();
        self.lay_out_variables(&variables, &command(line));
    }

    /// The contents of the edit line.
    pub(super) fn command(&self) -> Vec<u8> {
        let line = self.board.hardware.memory.slice(self.get(E_LINE)..self.get(WORKSP));
        line[..line.len().min(LONGEST_COMMAND)].to_vec()
    }

    /// CLEAR, where 0 leaves RAMTOP as it is.
    pub(super) fn clear_memory(&mut self, ramtop: u16) -> Result<(), Halt> {
        let ramtop = if ramtop == 0 { self.get(RAMTOP) } else { ramtop };
        self.spend(cost::CLEAR);
        self.write_variables(&[]);
        self.clear_screen();
        let too_low = u32::from(self.get(STKEND)) + LEAST_FREE >= u32::from(ramtop);
        if too_low || ramtop > self.get(P_RAMT) {
            return Err(Report::RamtopNoGood.into());
        }
        self.set(RAMTOP, ramtop);
        self.reset_stack();
        Ok(())
    }

    /// Prints what the machine shows when it has been switched on.
    pub fn greet(&mut self) {
        // Only a program that has corrupted the system variables can make this fail.
        let _ = self.own_text(|spectrum| spectrum.put_all(spectrum.variant.greeting));
    }

    fn reset_stack(&mut self) {
        let top = self.variant.fixed_stack.unwrap_or(self.get(RAMTOP));
        self.memory().write(top, STACK_MARKER);
        self.set(ERR_SP, top.wrapping_sub(3));
    }
}

/// `GO TO line` or `RUN`, as the edit line holds it while it runs.
fn command(line: Option<u16>) -> Vec<u8> {
    let keyword = if line.is_some() { Keyword::GoTo } else { Keyword::Run };
    let mut codes = Vec::from_iter(keyword.code(Machine::Spectrum48));
    if let Some(line) = line {
        let [low, high] = line.to_le_bytes();
        codes.extend(line.to_string().bytes().chain([print::NUMBER, 0, 0, low, high, 0]));
    }
    codes.extend([print::ENTER, END_MARKER]);
    codes
}
