//! The operands that are numbers of lines.

use crate::syntax::*;

/// Which line a number that no line has stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    ToNext,
    /// The end of a DELETE.
    ToPrevious,
}

/// Each operand of a statement that names a line.
pub fn line_references(command: &Command) -> Vec<(&NumberExpr, Rounding)> {
    let (first, last) = match command {
        Command::GoTo(line) | Command::GoSub(line) | Command::OnErr(OnErr::GoTo(line)) => {
            (Some(line), None)
        }
        Command::Run(line)
        | Command::Restore(line)
        | Command::List { from: line, .. }
        | Command::Tape(TapeCommand {
            content: TapeContent::Program { autostart: line }, ..
        }) => (line.as_ref(), None),
        Command::Delete(first, last) => (first.as_ref(), last.as_ref()),
        _ => (None, None),
    };
    first
        .zip(Some(Rounding::ToNext))
        .into_iter()
        .chain(last.zip(Some(Rounding::ToPrevious)))
        .collect()
}
