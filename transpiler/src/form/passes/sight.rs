//! Finds the PEEKs and POKEs that cannot reach the program or its variables, and so need neither,
//! and the STR$s that cannot disturb the calculator's stack.

use super::{Subject, effects};
use crate::form::{Expr, Form, Op, Question};
use zx2rs_language::Machine;

pub(super) fn run(subject: Subject<'_>, form: &mut Form) {
    let (machine, mut has_changed) = (subject.program.machine(), false);
    form.rewrite(|expression| match expression.op {
        Op::Ask(Question::Peek) if is_plain(machine, &expression.operands[0]) => {
            (expression.op, has_changed) = (Op::Ask(Question::PlainPeek), true);
        }
        Op::Link("poke") if is_plain(machine, &expression.operands[1]) => {
            (expression.op, has_changed) = (Op::Link("poke_plain"), true);
            expression.operands.remove(0);
        }
        Op::Ask(Question::Str) if expression.operands[0].range.is_whole => {
            (expression.op, has_changed) = (Op::Ask(Question::WholeStr), true);
        }
        _ => {}
    });
    if has_changed {
        effects::run(subject, form);
    }
}

/// Whether an expression can itself change a variable, given the bounds of its operands.
pub(super) fn changes_variables(machine: Machine, expression: &Expr) -> bool {
    match expression.op {
        Op::Link("poke") => !is_plain(machine, &expression.operands[1]),
        Op::Chain => false,
        _ => expression.effects.changes_variables,
    }
}

fn is_plain(machine: Machine, address: &Expr) -> bool {
    machine
        .plain_memory()
        .iter()
        .any(|plain| address.range.is_within(f64::from(*plain.start()), f64::from(*plain.end())))
}
