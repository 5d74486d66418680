//! The lower screen: the answer to INPUT, and reports.

use super::display::INVERSE;
use super::print::ZERO;
use super::variables::*;
use super::{Zx81, cost};
use crate::machine::arguments::line_digits;
use crate::machine::editor::EditLine;
use zx2rs_language::{Halt, Machine, Report, charset};

const SLASH: u8 = 24;
const CURSOR: u8 = 49 | INVERSE;
const SYNTAX_MARK: u8 = 56 | INVERSE;

impl Zx81<'_> {
    /// Prints the edit line. The lower screen grows to hold it, at the cost of the lines above.
    pub(super) fn echo(&mut self, line: &EditLine) {
        self.set(DF_SZ, self.get(DF_SZ).clamp(2, TOP_LINE));
        loop {
            self.clear_lower_screen();
            let size = self.get(DF_SZ);
            if self.untranscribed(|zx81| zx81.print_edit_line(line)).is_ok() || size == TOP_LINE {
                return;
            }
            self.set(DF_SZ, size + 1);
        }
    }

    pub(super) fn leave_editor(&mut self) {
        self.board.spend(cost::EDITOR);
        self.clear_lower_screen();
        let [column, line] = self.get(T_ADDR).to_le_bytes();
        // The position was there before the answer, so there is no want of memory to reach it.
        let _ = self.locate(line, column);
        self.set(DF_SZ, 2);
        self.set(AFTER_SPACE, false);
    }

    pub(super) fn print_report(&mut self, report: Report, line: u16) -> String {
        let report = if report == Report::Break { Report::BreakRepeats } else { report };
        let digits = line_digits(if line < 0x8000 { line } else { 0 }).into_iter().flatten();
        let mut codes = vec![ZERO + report.number().min(35), SLASH];
        codes.extend(digits.map(|digit| ZERO + digit));
        self.flush_printer();
        self.set(TO_PRINTER, false);
        self.set(DF_SZ, 2);
        // A machine with no memory left shows as much as it can.
        let _ = self.untranscribed(|zx81| {
            zx81.locate(1, LEFT_EDGE)?;
            codes.iter().try_for_each(|&code| zx81.put(code))
        });
        charset::decode(Machine::Zx81, &codes)
    }

    /// Clears the lower screen and moves to its second line, since the first is always left blank.
    fn clear_lower_screen(&mut self) {
        self.clear_bottom_lines(self.get(DF_SZ));
        self.clear_bottom_lines(self.get(DF_SZ).saturating_sub(1));
    }

    fn print_edit_line(&mut self, line: &EditLine) -> Result<(), Halt> {
        self.set(AFTER_SPACE, true);
        for offset in 0..=line.codes.len() {
            if line.fault == Some(offset) {
                self.put(SYNTAX_MARK)?;
            }
            if line.cursor == offset {
                self.put(CURSOR)?;
            }
            if let Some(&code) = line.codes.get(offset) {
                self.print_code(code)?;
            }
        }
        Ok(())
    }
}
