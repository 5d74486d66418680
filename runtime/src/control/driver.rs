//! The loop of the state machine.

use super::{Code, Flow, Next, Position, Routine, Transfer, stepper};
use crate::program::Outcome;
use crate::value::stored;
use crate::zx::Zx;
use std::ops::ControlFlow;
use zx2rs_language::tape::StoredVariable;
use zx2rs_language::{Halt, Report};

/// Runs a program until it ends or loads another.
pub(crate) fn run<V: Code>(
    zx: &Zx,
    variables: &[u8],
    mut transfer: Transfer,
) -> (Outcome, Vec<StoredVariable>) {
    let mut v = V::default();
    zx.load_variables(&mut v, variables);
    let outcome = loop {
        zx.is_stepping.set(matches!(transfer, Transfer::Step(_) | Transfer::RunStepping(_)));
        let result = match transfer {
            Transfer::Routine(routine) => match routine.downcast::<Routine<V>>() {
                Ok(routine) => drive(zx, &mut v, Ok(Next::GoTo(*routine)), 0),
                Err(_) => Err(Report::StatementLost.into()),
            },
            Transfer::Run(line) => {
                v = V::default();
                drive(zx, &mut v, Ok(Next::At(Position::start_of(line))), 0)
            }
            Transfer::RunStepping(line) => {
                v = V::default();
                stepper::step_from(zx, &mut v, Position::start_of(line))
            }
            Transfer::Enter(position) => drive(zx, &mut v, Ok(Next::At(position)), 0),
            Transfer::Step(position) => stepper::step_from(zx, &mut v, position),
            Transfer::Stop(halt) => Err(halt),
            Transfer::Chain(launch) => break Outcome::Chain(launch),
        };
        match zx.after_halt(result.err().unwrap_or(Report::Ok.into()), !V::STRETCHES.is_empty()) {
            ControlFlow::Continue(next) => transfer = next,
            ControlFlow::Break(end) => break Outcome::End(end),
        }
    };
    (outcome, stored(&v))
}

/// Follows `flow` from function to function, until a RETURN takes the GO SUB stack below `depth`.
#[inline(never)]
pub(super) fn drive<V: Code>(
    zx: &Zx,
    v: &mut V,
    mut flow: Flow<V>,
    depth: usize,
) -> Result<(), Halt> {
    loop {
        flow = match flow? {
            Next::GoTo(routine) => routine(zx, v),
            Next::Return if depth > 0 && zx.ledger.depth() == depth => return Ok(()),
            Next::Return => zx.pop_caller().map(Next::After),
            Next::At(position) => zx.find(position).and_then(|position| enter(zx, position)),
            Next::After(position) => {
                zx.find_after(position).and_then(|position| enter(zx, position))
            }
            Next::Statement | Next::Line => Err(Report::StatementLost.into()),
        };
    }
}

fn enter<V: Code>(zx: &Zx, position: Position) -> Flow<V> {
    let entry =
        V::ENTRIES.iter().find(|&&(line, statement, _)| Position { line, statement } == position);
    entry
        .map(|&(.., routine)| Next::GoTo(routine))
        .ok_or_else(|| zx.transfer(Transfer::Step(position)))
}
