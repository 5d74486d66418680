//! Runs a program a statement at a time, from any place at all.
//!
//! Structured code can be entered only where the transpiler foresaw it. CONTINUE, DELETE, a POKE to
//! NEWPPC and a GO TO that nobody could predict come here instead, and stay until the next RUN.

use super::{Code, Next, Position, Stretch};
use crate::zx::Zx;
use zx2rs_language::{Halt, Report};

/// A statement of a stretch.
struct Step {
    position: Position,
    cycles: u32,
    stretch: usize,
    /// The place of its line in memory order.
    line_index: usize,
}

/// Every statement of the program, in order.
struct Steps(Vec<Step>);

pub(super) fn step_from<V: Code>(zx: &Zx, v: &mut V, position: Position) -> Result<(), Halt> {
    if V::STRETCHES.is_empty() {
        let Position { line, statement } = zx.find(position)?;
        return Err(zx.unsupported(&format!(
            "the compiled program has no way in at line {line}, statement {statement}"
        )));
    }
    let tables: Vec<_> = V::STRETCHES.iter().map(|stretch| stretch.statements).collect();
    let steps = Steps::new(&tables);
    let mut index = steps.index(zx, zx.find(position)?)?;
    loop {
        let step = steps.begin(zx, &mut index)?;
        let Stretch { run, .. } = V::STRETCHES[step.stretch];
        let next = run(zx, v, step.position.line, step.position.statement);
        if next.is_ok() {
            zx.set_position(step.position);
        }
        index = match next? {
            Next::Statement => index + 1,
            Next::Line => steps.first_of_line(step.line_index + 1),
            Next::At(position) => steps.index(zx, zx.find(position)?)?,
            Next::After(position) => steps.index(zx, zx.find_after(position)?)?,
            Next::Return => steps.index(zx, zx.find_after(zx.pop_caller()?)?)?,
            Next::GoTo(routine) => return zx.leave(routine).map(drop),
        };
    }
}

impl Steps {
    fn new(tables: &[&[(u16, u8, u32)]]) -> Self {
        let (mut steps, mut lines) = (Vec::new(), 0_usize);
        for (stretch, table) in tables.iter().enumerate() {
            for &(line, statement, cycles) in *table {
                lines += usize::from(statement == 1);
                let line_index = lines.saturating_sub(1);
                steps.push(Step {
                    position: Position { line, statement },
                    cycles,
                    stretch,
                    line_index,
                });
            }
        }
        Self(steps)
    }

    /// Starts the statement at `index`, or the first after it that has not been deleted.
    fn begin(&self, zx: &Zx, index: &mut usize) -> Result<&Step, Halt> {
        loop {
            let step = self.0.get(*index).ok_or(Report::Ok)?;
            if !zx.lines.is_deleted(step.line_index) {
                zx.statement(step.position.line, step.position.statement, step.cycles)?;
                return Ok(step);
            }
            *index += 1;
        }
    }

    fn first_of_line(&self, line_index: usize) -> usize {
        self.0.partition_point(|step| step.line_index < line_index)
    }

    fn index(&self, zx: &Zx, position: Position) -> Result<usize, Halt> {
        let line_index = zx.lines.index_of(position.line).ok_or(Report::StatementLost)?;
        let index =
            self.first_of_line(line_index) + usize::from(position.statement.saturating_sub(1));
        if index <= self.first_of_line(line_index + 1) {
            Ok(index)
        } else {
            Err(Report::StatementLost.into())
        }
    }
}
