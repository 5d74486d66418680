//! Takes out what nobody observes, and makes arrays and strings of a fixed length plain to see.

use super::{Port, truth};
use crate::analyse::graph::Action;
use crate::form::{Expr, Manner, Op, Question, Selector, Step};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use zx2rs_language::Report;
use zx2rs_language::number::Number;
use zx2rs_language::program::Program;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::*;
use zx2rs_language::tape::{StoredValue, decode_variables};

/// The strings that are arrays of strings, each with the number of subscripts that choose a row.
pub(super) type Tables = BTreeMap<Variable, usize>;

/// Drops the statements, the functions and the DATA that nothing leads to.
pub(super) fn drop_what_never_runs(port: &mut Port) {
    let mut kept = Vec::from_iter(port.plan.graph.nodes.iter().map(|_| Vec::new()));
    for node in port.nodes() {
        kept[node] = port.form.statements.get_mut(node).map(mem::take).unwrap_or_default();
    }
    let form = &mut port.form;
    form.statements = kept;
    let mut pending = Vec::from_iter(form.statements.iter().flatten().flat_map(Step::expressions));
    let (mut called, mut read) = (BTreeSet::new(), BTreeSet::new());
    while let Some(next) = pending.pop() {
        pending.extend(&next.operands);
        match next.op {
            Op::Call(name) if called.insert(name) => pending.push(&form.functions[&name].body),
            Op::Ask(Question::Read) if read.insert(next.kind) => {
                pending.extend(form.data.values().flatten().filter(|item| item.kind == next.kind))
            }
            _ => {}
        }
    }
    form.functions.retain(|name, _| called.contains(name));
    form.data.values_mut().for_each(|items| items.retain(|item| read.contains(&item.kind)));
}

pub(super) fn tables(program: &Program, port: &Port) -> Tables {
    let mut ranks = BTreeMap::new();
    for variable in decode_variables(program.machine(), &program.image.variables) {
        if let (Some(name), StoredValue::TextArray { dimensions, .. }) =
            (Variable::saved(&variable), &variable.value)
            && program.image.autostart.is_some()
        {
            ranks.insert(name, dimensions.len());
        }
    }
    for step in port.form.statements.iter().flatten() {
        if let Step::Dim { array: array @ Variable::Text(_), sizes } = step {
            ranks
                .entry(array.clone())
                .and_modify(|rank| *rank = sizes.len().max(*rank))
                .or_insert(sizes.len());
        }
    }
    for (_, command) in program.commands() {
        if let Command::Tape(TapeCommand { content: TapeContent::Array(name), .. }) = command
            && name.kind == Type::Text
        {
            ranks.entry(Variable::array(*name)).or_insert(2);
        }
    }
    ranks.into_iter().filter(|&(_, rank)| rank > 1).map(|(name, rank)| (name, rank - 1)).collect()
}

pub(super) fn run(program: &Program, port: &mut Port, tables: &Tables) {
    let fixed = fixed_strings(program, port);
    port.form.rewrite(|part| part.operands.retain(|operand| operand.op != Op::Variables));
    port.form.rewrite(drop_neutral_operand);
    for id in 0..program.statements.len() {
        let (steps, action) =
            (mem::take(&mut port.form.statements[id]), &port.plan.graph.nodes[id].action);
        let mut kept = Vec::new();
        for step in steps {
            match step {
                Step::Jump(_) if matches!(action, Action::Run { .. }) => {}

                Step::Dim { array, sizes } => kept.push(dimension(array, sizes, tables)),
                Step::Assign { place, value, manner }
                    if place
                        .variable()
                        .and_then(|name| fixed.get(name))
                        .is_some_and(|is_fixed| is_fixed[id]) =>
                {
                    kept.push(Step::Assign {
                        place: place.with(Op::Select, vec![place.clone()]),
                        value,
                        manner,
                    });
                }
                Step::Operate(chain) | Step::Leave(chain) => {
                    kept.extend(operation(program.command(id), action, chain, tables))
                }
                other => kept.push(other),
            }
        }
        port.form.statements[id] = kept;
    }
    for name in Vec::from_iter(port.form.functions.keys().copied()) {
        let Some((_, definition)) = program.definition(name) else { continue };
        // Both sides of AND are worked out, so nothing can stop an FN that calls itself.
        if program.involves((&definition.body).into(), |node| node.callee() == Some(name))
            && let Some(function) = port.form.functions.get_mut(&name)
        {
            function.body = function.body.with(Op::Fault(Report::OutOfMemory), Vec::new());
        }
    }
    port.form.rewrite(|expression| index(expression, tables));
    let whole_places = port.form.statements.iter_mut().flatten().filter_map(|step| match step {
        Step::Assign { place, value, .. } if !matches!(value.op, Op::Dimensioned | Op::Chain) => {
            Some((place, value))
        }
        _ => None,
    });
    for (place, value) in whole_places {
        // The machine cannot set a table whole.
        if place.variable().is_some_and(|name| tables.contains_key(name)) {
            *value = value.with(Op::Dimensioned, vec![whole_number(value, 0); 2]);
        }
    }
}

/// Adding 0 or multiplying by 1 matters only to the machine's own form of a number.
fn drop_neutral_operand(expression: &mut Expr) {
    let (neutral, sides): (_, &[usize]) = match expression.op {
        Op::Binary(Binary::Add) => (false, &[0, 1]),
        Op::Binary(Binary::Subtract) => (false, &[1]),
        Op::Binary(Binary::Multiply) => (true, &[0, 1]),
        _ => return,
    };
    if let Some(side) =
        sides.iter().find(|&&side| truth(&expression.operands[side]) == Some(neutral))
    {
        *expression = expression.operands.swap_remove(1 - side);
    }
}

/// For each string that DIM gives a length, the nodes at which it may have that length.
fn fixed_strings(program: &Program, port: &Port) -> BTreeMap<Variable, Vec<bool>> {
    let graph = &port.plan.graph;
    let mut starts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for variable in decode_variables(program.machine(), &program.image.variables) {
        if matches!(variable.value, StoredValue::TextArray { .. }) {
            starts.extend(Variable::saved(&variable).map(|name| (name, graph.roots.clone())));
        }
    }
    for (node, steps) in port.form.statements.iter().enumerate() {
        if let [Step::Dim { array: array @ Variable::Text(_), .. }] = &steps[..] {
            starts.entry(array.clone()).or_default().push(node);
        }
    }
    let flood = |mut starts: Vec<_>| loop {
        let is_cleared = |node| {
            node < program.statements.len()
                && matches!(program.command(node), Command::Clear(_) | Command::Run(_))
        };
        let reached = graph
            .flood(starts.clone(), |node| graph.onward(node).filter(move |_| !is_cleared(node)));
        // A subroutine that has the DIM comes back to what follows its calls.
        let has_dim = graph.flood(starts.clone(), {
            let predecessors = graph.predecessors();
            move |node| {
                Vec::from_iter(
                    predecessors[node].iter().copied().filter(|&before| port.plan.returns[before]),
                )
            }
        });
        let calls = (0..graph.nodes.len())
            .filter(|&node| graph.callee(node).is_some_and(|callee| has_dim[callee]));
        let more = Vec::from_iter(
            calls.flat_map(|call| graph.successors(call)).filter(|&next| !reached[next]),
        );
        if more.is_empty() {
            break reached;
        }
        starts.extend(more);
    };
    starts.into_iter().map(|(name, starts)| (name, flood(starts))).collect()
}

fn dimension(array: Variable, mut sizes: Vec<Expr>, tables: &Tables) -> Step {
    let kind = if matches!(array, Variable::Text(_)) { Type::Text } else { Type::Number };
    if tables.contains_key(&array) && sizes.len() == 1 {
        sizes.insert(0, whole_number(&sizes[0], 1));
    }
    let place = Expr { kind, ..sizes[0].with(Op::Variable(array), Vec::new()) };
    Step::Assign { value: place.with(Op::Dimensioned, sizes), place, manner: Manner::Last }
}

/// What is left of a statement that is a chain of operations.
fn operation(command: &Command, action: &Action, mut chain: Expr, tables: &Tables) -> Vec<Step> {
    let only = |name, operands| chain.with(Op::Chain, vec![chain.with(Op::Link(name), operands)]);
    let lost = |what: &str| {
        let words = Expr { kind: Type::Text, ..chain.with(Op::Words(what.to_owned()), Vec::new()) };
        vec![Step::Leave(only("not_ported", vec![words]))]
    };
    match command {
        Command::OnErr(_) | Command::List { .. } | Command::Delete(..) => Vec::new(),
        Command::Continue => lost("CONTINUE"),
        Command::Microdrive => lost("a Microdrive"),
        Command::Run(_) => {
            let line = matches!(action, Action::Switch { .. })
                .then(|| Step::Jump(chain.operands[0].operands[0].clone()));
            [Step::Operate(only("start_over", Vec::new()))].into_iter().chain(line).collect()
        }
        Command::Tape(TapeCommand { content: TapeContent::Program { .. }, .. }) => {
            if matches!(action, Action::Exit(_)) { lost("loading a program") } else { Vec::new() }
        }
        Command::Tape(TapeCommand { action, content: TapeContent::Array(name), .. }) => {
            let place = Expr {
                kind: name.kind,
                ..chain.with(Op::Variable(Variable::array(*name)), Vec::new())
            };
            let mut ending = |name, operands| {
                chain.operands.truncate(chain.operands.len() - 2);
                chain.operands.push(chain.with(Op::Link(name), operands));
                chain.clone()
            };
            match action {
                _ if name.kind == Type::Text && !tables.contains_key(&Variable::array(*name)) => {
                    Vec::new()
                }
                TapeAction::Save => vec![Step::Operate(ending("save_array", vec![place]))],
                TapeAction::Load => vec![Step::Assign {
                    place,
                    value: ending("load_array", Vec::new()),
                    manner: Manner::Last,
                }],
                _ => Vec::new(),
            }
        }
        _ => {
            if chain.operands[0].op == Op::Link("poke_plain") {
                chain.operands[0].op = Op::Link("poke");
            }
            vec![if matches!(action, Action::Exit(_)) {
                Step::Leave(chain)
            } else {
                Step::Operate(chain)
            }]
        }
    }
}

/// Makes an element, or a row of a table, an index into its array.
fn index(expression: &mut Expr, tables: &Tables) {
    let mut operands = mem::take(&mut expression.operands);
    match expression.op {
        Op::Element(letter) => {
            operands.insert(0, expression.with(Op::Variable(Variable::Array(letter)), Vec::new()));
            expression.op = Op::Index;
        }
        Op::Select
            if let Some(&rank) = operands[0].variable().and_then(|name| tables.get(name)) =>
        {
            let mut rest = operands.split_off(1);
            match rest.first_mut() {
                Some(first) if matches!(first.op, Op::Selector(Selector::At | Selector::Row)) => {
                    operands.extend(first.operands.drain(..rank.min(first.operands.len())));
                }
                _ => operands.push(whole_number(expression, 0)),
            }
            rest.retain(|selector| !selector.operands.is_empty());
            if rest.is_empty() {
                expression.op = Op::Index;
            } else {
                operands = [vec![expression.with(Op::Index, operands)], rest].concat();
            }
        }
        _ => {}
    }
    expression.operands = operands;
}

pub(super) fn whole_number(beside: &Expr, value: i32) -> Expr {
    let literal = Literal { value: Number::whole(value), digits: value.to_string() };
    let range = crate::form::Interval::whole(value, value);
    Expr { kind: Type::Number, range, ..beside.with(Op::Number(literal), Vec::new()) }
}
