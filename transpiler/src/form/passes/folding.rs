//! Works out the whole numbers that use no variable and cannot fail, such as `VAL "100"` and `NOT PI`,
//! and joins the conditions on a string.

use super::Subject;
use crate::form::{Expr, Form, Op, as_integer};
use zx2rs_language::cost::meter;
use zx2rs_language::number::Number;
use zx2rs_language::syntax::{Binary, Literal};

pub(super) fn run(_: Subject<'_>, form: &mut Form) {
    // Fractions stay as they are written, so their values wait here until an operator takes them.
    let mut values: Vec<Option<Number>> = Vec::new();
    form.rewrite(|expression| {
        let operands = values.split_off(values.len() - expression.operands.len());
        let value = value(expression, &operands).filter(|value| !value.is_fault());
        if let Some(whole) = value.and_then(as_integer).filter(|_| !operands.is_empty()) {
            expression.op =
                Op::Number(Literal { value: Number::whole(whole), digits: whole.to_string() });
            expression.operands.clear();
        }
        values.push(value);
    });
    form.rewrite(join_conditions);
}

/// `a$ AND b AND c` becomes `a$ AND (b AND c)`, which reads as one condition.
fn join_conditions(expression: &mut Expr) {
    if let (Op::KeepIf, [inner, later]) = (&expression.op, &mut expression.operands[..])
        && inner.op == Op::KeepIf
        && !later.asks_or_calls()
    {
        let earlier = inner.operands.remove(1);
        let (span, operands) = (earlier.span.start..later.span.end, vec![earlier, later.clone()]);
        *later = Expr { op: Op::Binary(Binary::And), operands, span, ..later.clone() };
        *inner = inner.operands.remove(0);
    }
}

fn value(expression: &Expr, operands: &[Option<Number>]) -> Option<Number> {
    let text = || if let Op::Text(codes) = &expression.operands[0].op { Some(codes) } else { None };
    meter::reset();
    let value = match expression.op {
        Op::Number(Literal { value, .. }) => Some(value),
        Op::Pi => Some(Number::PI),
        Op::Unary(function) => function.apply(operands[0]?),
        Op::Binary(operator) => Some(operator.apply(operands[0]?, operands[1]?)),
        Op::Code => Some(Number::whole(text()?.first().copied().unwrap_or(0).into())),
        Op::Len => Some(Number::whole(text()?.len().try_into().ok()?)),
        _ => None,
    };
    // What changes its own price must be worked out in the run.
    value.filter(|_| !meter::reset())
}
