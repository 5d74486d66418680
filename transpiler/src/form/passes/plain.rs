//! Finds the LETs that can be plain Rust, with no part for the machine.
//!
//! The runtime counts statements from each marker, to number a report. A plain LET is not counted, so
//! nothing between it and the next marker may need its number.

use super::Subject;
use crate::analyse::graph::Action;
use crate::form::{Form, Manner, Op, Step};
use zx2rs_language::syntax::{Command, Type};

pub(super) fn run(Subject { program, plan, is_marked }: Subject<'_>, form: &mut Form) {
    form.statements.iter_mut().flatten().for_each(gather_additions);
    let mut is_count_needed = false;
    for id in (0..form.statements.len()).rev() {
        let action = &plan.graph.nodes[id].action;
        let is_safe_next = form.is_whole_next(&plan.graph, id);
        is_count_needed |= match (&mut form.statements[id][..], program.command(id)) {
            ([Step::Assign { place, value, manner }], _)
                if !is_count_needed
                    && !place.can_fail
                    && !value.can_fail
                    && place.kind == Type::Number =>
            {
                *manner = Manner::Plain;
                false
            }
            ([Step::If(condition)], _) => condition.can_fail,
            ([Step::Next(_)], _) => !is_safe_next,
            (_, Command::GoTo(_)) => !matches!(action, Action::Run { .. }),
            (_, command) => !command.does_nothing(),
        };
        is_count_needed &= !is_marked[id];
    }
}

/// `LET a$=a$+b$+c$` becomes `LET a$=a$+(b$+c$)`, which need not copy `a$`.
fn gather_additions(step: &mut Step) {
    let Step::Assign { place, value, .. } = step else { return };
    let (mut first, mut joins) = (&*value, 0);
    while first.op == Op::Join {
        (first, joins) = (&first.operands[0], joins + 1);
    }
    if joins < 2 || !first.is_like(place) || value.effects.displaces {
        return;
    }
    let mut join = &mut *value;
    for _ in 1..joins {
        join = &mut join.operands[0];
    }
    *join = join.operands.remove(1);
    let operands = vec![place.clone(), value.clone()];
    value.operands = operands;
}
