//! Finds the variables that each function counts on being set when it starts.

use super::Subject;
use super::numbering::Numbering;
use crate::analyse::sweep::backward;
use crate::form::{Expr, Form, Manner, Op, Step};
use fixedbitset::FixedBitSet;
use zx2rs_language::syntax::{Binary, Unary};

pub(super) fn run(Subject { plan, .. }: Subject<'_>, form: &mut Form) {
    let (graph, numbering) = (&plan.graph, Numbering::of(form));
    let own = |id| {
        let (mut needed, mut proved) = (numbering.none(), numbering.none());
        for step in form.steps(id) {
            let is_relied_on =
                matches!(step, Step::If(_) | Step::Assign { manner: Manner::Plain, .. });
            for root in step.expressions() {
                add_needs(root, is_relied_on, &numbering, &mut needed);
            }
            proved.extend(step.assigned().and_then(|variable| numbering.bit(&variable)));
        }
        (needed, proved)
    };
    let own: Vec<_> = (0..graph.nodes.len()).map(own).collect();
    let live = backward(graph, numbering.none(), |id, later| {
        let mut set = numbering.none();
        graph.onward(id).for_each(|next| set.union_with(&later[next]));
        set.difference_with(&own[id].1);
        set.union_with(&own[id].0);
        set
    });
    // What is not yet set at the head is set on the way to each place that needs it.
    for (head, assumed) in &mut form.assumed {
        assumed.retain(|variable| numbering.bit(variable).is_some_and(|bit| live[*head][bit]));
    }
}

/// Arithmetic passes a fault on, so only a test or a plain LET relies on there being none.
fn add_needs(
    expression: &Expr,
    is_relied_on: bool,
    numbering: &Numbering,
    needed: &mut FixedBitSet,
) {
    let is_test = matches!(
        expression.op,
        Op::CompareText(_)
            | Op::Unary(Unary::Not)
            | Op::Binary(Binary::Compare(_) | Binary::And | Binary::Or)
    );
    let is_relied_on = is_relied_on || is_test;
    if is_relied_on && !expression.can_fail {
        needed.extend(expression.variable().and_then(|variable| numbering.bit(variable)));
    }
    expression
        .operands
        .iter()
        .for_each(|operand| add_needs(operand, is_relied_on, numbering, needed));
}
