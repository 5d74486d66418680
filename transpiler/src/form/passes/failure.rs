//! Finds the expressions that cannot fail.

use super::Subject;
use crate::form::{Expr, Form, Op, Question};
use zx2rs_language::syntax::Unary;

pub(super) fn run(_: Subject<'_>, form: &mut Form) {
    form.rewrite(|expression| {
        expression.can_fail = can_fail_itself(expression)
            || expression.operands.iter().any(|operand| operand.can_fail);
    });
}

fn can_fail_itself(expression: &Expr) -> bool {
    let operand = |index: usize| expression.operands[index].range;
    match expression.op {
        Op::Variable(_) => expression.can_fail,
        _ if expression.is_displaced() => true,
        Op::Binary(operator) => operand(0).binary(operator, operand(1)).is_none(),
        Op::Chr => !operand(0).is_within(0.0, 255.0),
        Op::Unary(Unary::Negate | Unary::Abs | Unary::Not | Unary::Sgn | Unary::Int)
        | Op::Ask(Question::Rnd | Question::PlainPeek)
        | Op::Number(_)
        | Op::Pi
        | Op::Text(_)
        | Op::CompareText(_)
        | Op::Code
        | Op::Len
        | Op::KeepIf => false,
        _ => true,
    }
}
