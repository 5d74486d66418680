//! Tells which machine saved a program. The Spectrums and the TS2068 share their file formats.

use crate::diagnostic::Diagnostic;
use crate::read::Listed;
use crate::read::codes::{Part, first_operands, parts};
use zx2rs_language::image::Line;
use zx2rs_language::syntax::parse_line;
use zx2rs_language::{Keyword, Machine};

/// The machine for these programs, whose images so far name the one that their container implies.
pub(super) fn settle(programs: &[Listed], wanted: Option<Machine>) -> Result<Machine, Diagnostic> {
    let implied = programs.first().map_or(Machine::Spectrum48, |program| program.image.machine);
    match wanted {
        Some(wanted) if (wanted == Machine::Zx81) != (implied == Machine::Zx81) => {
            let message =
                format!("this program was saved by a {implied}, so a {wanted} cannot load it");
            Err(Diagnostic::error(message).with_help("leave out --machine"))
        }
        Some(wanted) => Ok(wanted),
        None if implied != Machine::Spectrum48 => Ok(implied),
        None => Ok(evident_machine(programs)),
    }
}

/// The machine that the lines of these programs show they need.
pub(crate) fn evident_machine(programs: &[Listed]) -> Machine {
    let lines = || programs.iter().flat_map(|program| &program.image.lines);
    let is_needed = |&machine: &Machine| lines().any(|line| needs(machine, line));
    match [Machine::Ts2068, Machine::Spectrum128].into_iter().find(is_needed) {
        Some(machine) => machine,
        None if lines().any(calls_into_timex_remark) => Machine::Ts2068,
        None => Machine::Spectrum48,
    }
}

/// Whether the line makes sense with a keyword, or the `!`, that `machine` adds to the 48K's.
fn needs(machine: Machine, line: &Line) -> bool {
    let is_added = |(_, part): &(usize, Part)| match part {
        Part::Keyword(keyword) => keyword.code(Machine::Spectrum48).is_none(),
        other => *other == Part::Character('!'),
    };
    parts(machine, &line.bytes).iter().any(is_added)
        && parse_line(machine, &line.bytes).error.is_none()
        && parse_line(Machine::Spectrum48, &line.bytes).error.is_some()
}

/// Machine code in a first-line REM is at an address that only the TS2068 gives it.
fn calls_into_timex_remark(line: &Line) -> bool {
    let remark = f64::from(Machine::Ts2068.program_start() + 5);
    first_operands(Machine::Ts2068, &line.bytes).contains(&(Keyword::Usr, remark))
}
