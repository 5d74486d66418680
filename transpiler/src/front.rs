//! From a file to parsed programs, with all that is wrong with them.

use crate::Transpiled;
use crate::bundle::Bundle;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::form::port::Port;
use crate::lints::lints;
use crate::options::{Options, Style};
use crate::read::{self, Form, Listed};
use crate::syntax_help::habit_help;
use std::ops::Range;
use zx2rs_language::Machine;
use zx2rs_language::program::{Line, Program};

/// A report has one byte for the statement, and the last value has a meaning of its own.
const MOST_STATEMENTS: usize = 254;

/// Whether to look for what is valid but unlikely to be meant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scrutiny {
    Errors,
    Lints,
}

/// Gives the programs with their warnings, or the errors.
pub(crate) fn load(
    file_name: &str,
    bytes: &[u8],
    options: &Options,
    scrutiny: Scrutiny,
) -> Result<Transpiled, Diagnostics> {
    let reading = read::read(file_name, bytes, options.machine, options.notation)
        .map_err(|rejection| Diagnostics::new(file_name, rejection.text, rejection.diagnostics))?;
    let mut blocks = reading.blocks;
    for (name, tape) in &options.tapes {
        blocks.extend(
            read::read_blocks(name, tape)
                .map_err(|error| Diagnostics::new(name, String::new(), vec![error]))?,
        );
    }
    let mut found = reading.warnings;
    let mut programs = reading.programs.iter().map(|listed| {
        let program = Program::parse(listed.name.clone(), listed.image.clone());
        let lines = program.lines.iter().enumerate();
        found.extend(lines.filter_map(|(index, line)| problem(listed, index, line, reading.form)));
        (listed, program)
    });
    let (first, _others) = (programs.next(), programs.count());
    let Some((listed, program)) = first else {
        return Err(Diagnostics::new(
            file_name,
            reading.text,
            vec![Diagnostic::error("there is no program in this file")],
        ));
    };
    found.extend(size_warning(&program));
    let is_refused = found.iter().any(|diagnostic| diagnostic.severity == crate::Severity::Error);
    if is_refused {
        return Err(Diagnostics::new(file_name, reading.text, found));
    }
    let machine = program.machine();
    let mut port = (options.style == Style::Port).then(|| machine.scope(|| Port::of(&program)));
    let mut lints =
        if scrutiny == Scrutiny::Lints { machine.scope(|| lints(&program)) } else { Vec::new() };
    lints.extend(port.iter_mut().flat_map(|port| port.losses.drain(..)));
    found.extend(lints.into_iter().map(|lint| {
        let placed = &program.statements[lint.statement];
        let warning =
            Diagnostic::warning(format!("line {}: {}", placed.position.line, lint.message));
        let warning = warning.at(source(listed, placed.line_index, placed.statement.span.clone()));
        lint.help.into_iter().fold(warning, Diagnostic::with_help)
    }));
    let mut bundle = Bundle::gather(program, &blocks);
    bundle.units[0].is_open |= options.compiles_every_line;
    let warnings = Diagnostics::new(file_name, reading.text, found);
    Ok(Transpiled { bundle, port, keeps_basic: options.keeps_basic, warnings })
}

fn problem(listed: &Listed, index: usize, line: &Line, form: Form) -> Option<Diagnostic> {
    if line.statements.len() > MOST_STATEMENTS && form == Form::Listing {
        let message =
            format!("line {}: more than {MOST_STATEMENTS} statements in one line", line.number);
        return Some(Diagnostic::error(message).at(source(listed, index, 0..0)));
    }
    let error = line.error.as_ref()?;
    let message = format!("line {}: {}", line.number, error.problem);
    let diagnostic = match form {
        Form::Saved if !error.problem.is_limit() => Diagnostic::warning(message)
            .with_help("the run will stop with report C if it gets here"),
        _ => {
            let help =
                habit_help(listed.image.machine, &listed.image.lines[index].bytes, error.offset);
            help.into_iter().fold(Diagnostic::error(message), Diagnostic::with_help)
        }
    };
    Some(diagnostic.at(source(listed, index, error.offset..error.offset)))
}

fn size_warning(program: &Program) -> Option<Diagnostic> {
    let ram_end = if program.machine() == Machine::Zx81 { 32_768 } else { 65_368 };
    let room = ram_end - usize::from(program.machine().program_start());
    let size: usize = program.image.lines.iter().map(|line| 4 + line.bytes.len()).sum();
    (size > room).then(|| {
        Diagnostic::warning(format!("the program takes {size} bytes, and the {} has room for {room}", program.machine()))
            .with_help("it will run with 256K for its variables, but PEEK will find neither them nor its lines")
    })
}

/// The text that some bytes of a line came from.
fn source(listed: &Listed, line_index: usize, bytes: Range<usize>) -> Range<usize> {
    let origins = listed.origins.get(line_index).map_or(&[][..], Vec::as_slice);
    let origin = |offset: usize| origins.get(offset).or(origins.last()).copied().unwrap_or(0);
    origin(bytes.start)..origin(bytes.end)
}
