//! Bounds each numeric expression.
//!
//! Nothing is known at the head of a function, since the interpreter may hand over there. Nothing
//! outlasts what could change a variable behind the program's back: POKE, USR, VAL, INPUT or LOAD.

use super::Subject;
use super::numbering::Numbering;
use super::sight::changes_variables;
use crate::analyse::graph::{Action, NodeId, Test};
use crate::analyse::sweep::backward;
use crate::form::{Expr, Form, Function, Interval, Op, Question, Step};
use fixedbitset::FixedBitSet;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use zx2rs_language::Machine;
use zx2rs_language::number::Number;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::{Binary, Letter, TypedLetter};

/// After this many visits to a node, a bound that still moves there is given up.
const PATIENCE: u8 = 3;
/// The most variables that are followed at once, which keeps the work in proportion to the program.
const MOST_KNOWN: usize = 24;

#[derive(Clone, Default, PartialEq)]
struct Known {
    /// By the variable's bit.
    values: BTreeMap<usize, Interval>,
    /// For a variable that only FOR and NEXT have changed, its values whenever the loop has a turn.
    turns: BTreeMap<usize, Interval>,
}

struct Bounds<'a> {
    machine: Machine,
    numbering: &'a Numbering,
    functions: &'a BTreeMap<TypedLetter, Function>,
}

pub(super) fn run(Subject { program, plan, .. }: Subject<'_>, form: &mut Form) {
    let (graph, numbering) = (&plan.graph, &Numbering::of(form));
    form.rewrite(|expression| expression.range = own_range(expression));
    let changed_by_return = backward(graph, numbering.none(), |id, later| {
        let mut set =
            if form.effects(id).changes_variables { numbering.all() } else { numbering.none() };
        set.extend(form.steps(id).iter().filter_map(|step| numbering.bit(&step.assigned()?)));
        graph.onward(id).for_each(|next| set.union_with(&later[next]));
        set
    });
    let bounds = Bounds { machine: program.machine(), numbering, functions: &form.functions };
    let heads: HashSet<_> = plan.functions.iter().map(|function| function.head).collect();
    let mut arrivals: Vec<(Option<Known>, u8)> = vec![(None, 0); graph.nodes.len()];
    let mut pending: BTreeSet<_> = heads.iter().map(|&head| graph.order(head)).collect();
    while let Some((_, id)) = pending.pop_first() {
        let mut known = arrivals[id].0.clone().unwrap_or_default();
        form.statements
            .get_mut(id)
            .into_iter()
            .flatten()
            .for_each(|step| bounds.follow(step, &mut known));
        if let Some(callee) = graph.callee(id) {
            known.forget(&changed_by_return[callee]);
        }
        for next in graph.successors(id).filter(|next| !heads.contains(next)) {
            let mut known = known.clone();
            if let Some(bit) =
                turning(&graph.nodes[id].action, next).and_then(|counter| bounds.counter(counter))
            {
                known.values.extend(known.turns.get(&bit).map(|&turns| (bit, turns)));
            }
            let (arrival, visits) = &mut arrivals[next];
            let joined = Some(
                arrival
                    .as_ref()
                    .map_or(known.clone(), |before| before.join(&known, *visits >= PATIENCE)),
            );
            if joined != *arrival {
                (*arrival, *visits) = (joined, visits.saturating_add(1));
                pending.insert(graph.order(next));
            }
        }
    }
}

/// The variable whose loop has a turn, if control goes from this node to `next`.
fn turning(action: &Action, next: NodeId) -> Option<Letter> {
    match *action {
        Action::Branch { test: Test::Turn(counter), yes, no } if yes == next && no != next => {
            Some(counter)
        }
        Action::Enter { variable, .. } => Some(variable),
        _ => None,
    }
}

impl Known {
    fn forget(&mut self, variables: &FixedBitSet) {
        self.values.retain(|&bit, _| !variables[bit]);
        self.turns.retain(|&bit, _| !variables[bit]);
    }

    fn join(&self, other: &Self, gives_up: bool) -> Self {
        let join = |own: &BTreeMap<usize, Interval>, other: &BTreeMap<usize, Interval>| {
            let both =
                own.iter().filter_map(|(&bit, own)| Some((bit, own.hull(*other.get(&bit)?))));
            both.filter(|(bit, joined)| !gives_up || own[bit] == *joined).collect()
        };
        Self { values: join(&self.values, &other.values), turns: join(&self.turns, &other.turns) }
    }
}

impl Bounds<'_> {
    fn counter(&self, counter: Letter) -> Option<usize> {
        self.numbering.bit(&Variable::Number(counter.to_string()))
    }

    /// Bounds a step's expressions, and takes what is known past it.
    fn follow(&self, step: &mut Step, known: &mut Known) {
        let mut is_undone = false;
        for root in step.expressions_mut() {
            root.rewrite(&mut |expression| expression.range = self.range(expression, known));
            is_undone |= root.effects.changes_variables
                && root.descendants().any(|part| changes_variables(self.machine, part));
        }
        if let Some(bit) = step.assigned().and_then(|variable| self.numbering.bit(&variable)) {
            known.values.remove(&bit);
            match step {
                Step::Assign { value, .. } => {
                    known.turns.remove(&bit);
                    if value.range != Interval::ANY && known.values.len() < MOST_KNOWN {
                        known.values.insert(bit, value.range);
                    }
                }
                Step::For { operands, turns, .. } => {
                    *turns = turns_of(operands);
                    known.turns.insert(bit, *turns);
                }
                _ => {}
            }
        }
        if is_undone {
            *known = Known::default();
        }
    }

    fn range(&self, expression: &Expr, known: &Known) -> Interval {
        match &expression.op {
            Op::Variable(variable) => self
                .numbering
                .bit(variable)
                .and_then(|bit| known.values.get(&bit).copied())
                .unwrap_or(Interval::ANY),
            Op::Call(name)
                if let Some(function) =
                    self.functions.get(name).filter(|function| !function.is_stored) =>
            {
                let mut body = function.body.clone();
                body.rewrite(&mut |part| {
                    let argument = function
                        .parameters
                        .iter()
                        .position(|&parameter| part.op == Op::Parameter(parameter));
                    part.range = argument
                        .map_or_else(|| own_range(part), |index| expression.operands[index].range);
                });
                body.range
            }
            _ => own_range(expression),
        }
    }
}

/// The values between a FOR's first value and its limit.
fn turns_of(operands: &[Expr]) -> Interval {
    let (first, limit) = (operands[0].range, operands[1].range);
    let step = operands.get(2).map_or(Interval::whole(1, 1), |step| step.range);
    // A fraction can pass for equal to a limit that it is just beyond.
    let slack = if first.is_whole && step.is_whole && limit.is_whole { 0.0 } else { 1.0 };
    let both = first.hull(limit);
    let (low, high) = (
        if step.low >= 0.0 { first.low } else { both.low },
        if step.high < 0.0 { first.high } else { both.high },
    );
    let turns = Interval {
        low: low - slack,
        high: high + slack,
        is_whole: first.is_whole && step.is_whole,
    };
    // A loop that steps on to -65536 takes that for 0, and carries on.
    if turns.is_within(-65_535.0 - step.low.min(0.0), 65_535.0) { turns } else { Interval::ANY }
}

/// The bounds that follow from those of an expression's operands.
fn own_range(expression: &Expr) -> Interval {
    let operand = |index: usize| expression.operands[index].range;
    match &expression.op {
        Op::Number(literal) => Interval::of(literal.value),
        Op::Pi => Interval::of(Number::PI),
        Op::CompareText(_) | Op::Ask(Question::Point) => Interval::whole(0, 1),
        _ if expression.is_displaced() => Interval::ANY,
        Op::Unary(function) => operand(0).unary(*function),
        Op::Binary(Binary::Compare(_)) => Interval::whole(0, 1),
        Op::Binary(operator) => operand(0).binary(*operator, operand(1)).unwrap_or(Interval::ANY),
        Op::Code
        | Op::Ask(
            Question::Peek | Question::PlainPeek | Question::In | Question::Attr | Question::Stick,
        ) => Interval::whole(0, 255),
        Op::Len | Op::Ask(Question::Udg | Question::Free) => Interval::whole(0, 65_535),
        Op::Ask(Question::Rnd) => Interval::real(0.0, 65_535.0 / 65_536.0),
        _ => Interval::ANY,
    }
}
