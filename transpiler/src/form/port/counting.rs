//! FOR and NEXT. They are first spelled out as LETs and tests, so that the other passes need not know
//! them. Then those that fit become ranges.

use super::simplify::whole_number;
use super::{Kind, Port, SlotId};
use crate::analyse::graph::{Action, NodeId, Test};
use crate::analyse::structure::Item;
use crate::form::{Expr, Interval, Manner, Op, Step};
use std::collections::{HashMap, HashSet};
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::{Binary, Comparison, Letter, Type};

const LIMIT: (usize, &str) = (1, "_limit");
const STEP: (usize, &str) = (2, "_step");
/// Which FOR ran last.
const ORIGIN: &str = "_loop";

/// The first value, the limit and the step of each FOR.
type Headers = HashMap<NodeId, Vec<Expr>>;

pub(super) fn spell_out(port: &mut Port) {
    let (graph, statements, mut headers) =
        (&port.plan.graph, &mut port.form.statements, Headers::new());
    let lets = statements.iter().flatten().filter(|step| matches!(step, Step::Assign { .. }));
    let set_by_let = HashSet::<_>::from_iter(lets.filter_map(Step::assigned));
    for (id, steps) in statements.iter_mut().enumerate() {
        let Some(Step::For { counter, mut operands, .. }) =
            steps.pop_if(|step| matches!(step, Step::For { .. }))
        else {
            continue;
        };
        operands.resize(3, whole_number(&operands[0], 1));
        let set = |suffix, value: &Expr| assign(variable(value, counter, suffix), value.clone());
        *steps = vec![set("", &operands[0]), set(LIMIT.1, &operands[1]), set(STEP.1, &operands[2])];
        // The limit and the step are worked out before the variable is set.
        let own = Variable::Number(counter.to_string());
        let may_read =
            |part: &Expr| part.variable() == Some(&own) || matches!(part.op, Op::Call(_));
        if operands[1..].iter().flat_map(Expr::descendants).any(may_read) {
            steps.rotate_left(1);
        }
        steps.push(set(ORIGIN, &whole_number(&operands[0], port.plan.loop_number(id))));
        headers.insert(id, operands);
    }
    let sample = Expr::new(Op::Pi, Type::Number, Vec::new(), 0..0);
    for (node, vertex) in graph.nodes.iter().enumerate() {
        let is_next = statements[node].pop_if(|step| matches!(step, Step::Next(_))).is_some();
        let test = match vertex.action {
            Action::Run { next } if is_next => next,
            _ => node,
        };
        let (counter, origins) = match graph.nodes[test].action {
            Action::Branch { test: Test::Turn(counter), .. } => (counter, port.plan.origins(test)),
            Action::Repeat { variable: counter, ref bodies } if bodies.len() > 1 => {
                statements[node].push(Step::Jump(variable(&sample, counter, ORIGIN)));
                continue;
            }
            _ => continue,
        };
        let own = Vec::from_iter(origins.iter().filter_map(|origin| headers.get(origin)));
        let [limit, step] = [LIMIT, STEP].map(|(index, suffix)| match &own[..] {
            [first, rest @ ..]
                if first[index].is_constant()
                    && rest.iter().all(|other| other[index].is_like(&first[index])) =>
            {
                first[index].clone()
            }
            _ => {
                let range = own.iter().map(|operands| operands[index].range).reduce(Interval::hull);
                Expr { range: range.unwrap_or(Interval::ANY), ..variable(&sample, counter, suffix) }
            }
        });
        let value = variable(&sample, counter, "");
        if is_next {
            let mut sum = sample.with(Op::Binary(Binary::Add), vec![value.clone(), step.clone()]);
            if value.variable().is_some_and(|variable| !set_by_let.contains(variable)) {
                let ends = own.iter().flat_map(|operands| &operands[..2]).map(|end| end.range);
                let stepped = ends
                    .reduce(Interval::hull)
                    .and_then(|turns| turns.binary(Binary::Add, step.range));
                sum.range = stepped.unwrap_or(Interval::ANY);
            }
            statements[node].push(assign(value.clone(), sum));
        }
        if test == node {
            let compare = |test| {
                sample.with(Op::Binary(Binary::Compare(test)), vec![value.clone(), limit.clone()])
            };
            statements[node].push(Step::If(match step.range {
                Interval { low: 0.0.., .. } => compare(Comparison::LessOrEqual),
                Interval { high: ..0.0, .. } => compare(Comparison::GreaterOrEqual),
                _ => sample.with(Op::HasTurn, vec![value.clone(), limit.clone(), step]),
            }));
        }
    }
    // A test or a NEXT that has no Rust must not count as a use.
    let kept = HashSet::<_>::from_iter(port.nodes());
    for (node, steps) in port.form.statements.iter_mut().enumerate() {
        steps.retain(|step| kept.contains(&node) && !changes_nothing(step));
    }
}

fn changes_nothing(step: &Step) -> bool {
    matches!(step, Step::Assign { place, value, .. } if place.is_pure() && place.is_like(value))
}

fn variable(beside: &Expr, counter: Letter, suffix: &str) -> Expr {
    beside.with(Op::Variable(Variable::Number(format!("{counter}{suffix}"))), Vec::new())
}

fn assign(place: Expr, value: Expr) -> Step {
    Step::Assign { place, value, manner: Manner::Last }
}

/// Makes a range of each loop over whole numbers that nothing else sets, or reads afterwards.
pub(super) fn find_ranges(port: &mut Port) {
    let mut users: HashMap<SlotId, HashSet<NodeId>> = HashMap::new();
    for node in port.nodes() {
        for slot in port.slots_at(node) {
            users.entry(slot).or_default().insert(node);
        }
    }
    let mut found = Vec::new();
    for function in &port.plan.functions {
        let routine = &port.routines[&function.head];
        let own = HashSet::<_>::from_iter(routine.nodes.iter().copied());
        let sequences = Item::all(&function.body).flat_map(Item::parts).chain([&function.body[..]]);
        for pair in sequences.flat_map(|items| items.windows(2)) {
            let (&Item::Do(start), whole @ Item::While { header, body }) =
                (&pair[0], pair[1].inside_blocks())
            else {
                continue;
            };
            let inside = HashSet::<_>::from_iter(
                Item::all(std::slice::from_ref(whole)).filter_map(Item::node),
            );
            let is_confined = |slot: SlotId| {
                let jumps = Item::all(&function.body)
                    .filter(|item| !Item::all(body).any(|inner| std::ptr::eq(inner, *item)));
                !port.slots[slot].is_field
                    && routine.result != Some(slot)
                    && users[&slot]
                        .iter()
                        .all(|node| *node == start || inside.contains(node) || !own.contains(node))
                    && (routine.tails.is_empty()
                        || !jumps
                            .into_iter()
                            .any(|item| port.slots_handed_on(item).contains(&slot)))
            };
            found.extend(
                range(port, start, *header, &inside, is_confined)
                    .map(|(next, step)| (start, *header, next, step)),
            );
        }
    }
    for (start, header, next, step) in found {
        port.form.counted.insert(header);
        port.form.statements[start] = vec![step];
        [header, next].into_iter().for_each(|node| port.form.statements[node].clear());
    }
}

/// The NEXT of a loop that can be a range, and the step that stands for all of its counting. The
/// operands are the counter, and then those of the FOR.
fn range(
    port: &Port,
    start: NodeId,
    header: NodeId,
    inside: &HashSet<NodeId>,
    is_confined: impl Fn(SlotId) -> bool,
) -> Option<(NodeId, Step)> {
    let (graph, form) = (&port.plan.graph, &port.form);
    let (Action::Branch { test: Test::Turn(counter), .. }, [Step::If(test)]) =
        (&graph.nodes[header].action, form.steps(header))
    else {
        return None;
    };
    let (value, limit) = (&test.operands[0], &test.operands[1]);
    let slot =
        value.slot().filter(|&slot| port.slots[slot].kind == Kind::Whole && is_confined(slot))?;
    let mut setters = inside.iter().filter(|&&node| port.is_set_at(node, slot));
    let (&next, None) = (setters.next()?, setters.next()) else { return None };
    let [Step::Assign { value: sum, .. }] = form.steps(next) else { return None };
    let given = |wanted: &Expr| match wanted.slot() {
        Some(slot) if is_confined(slot) => form.steps(start).iter().find_map(|step| match step {
            Step::Assign { place, value, .. } if place.slot() == Some(slot) => Some(value.clone()),
            _ => None,
        }),
        _ => Some(wanted.clone()).filter(Expr::is_constant),
    };
    let operands = vec![value.clone(), given(value)?, given(limit)?, given(sum.operands.get(1)?)?];
    let used = [value, limit, &sum.operands[1]]
        .into_iter()
        .filter(|operand| operand.slot().is_some())
        .count();
    let Interval { low, high, .. } = operands[3].range;
    let fits = graph.nodes[header].statement == start
        && graph.nodes[next].action == Action::Run { next: header }
        && sum.operands[0].slot() == Some(slot)
        && form.steps(start).len() == used
        && (low >= 1.0 || low == high && high < 0.0);
    fits.then_some((next, Step::For { counter: *counter, operands, turns: Interval::ANY }))
}
