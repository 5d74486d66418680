//! Finds the reads of a variable that is certainly set, which therefore cannot fail.

use super::Subject;
use super::numbering::Numbering;
use crate::analyse::graph::{Graph, NodeId};
use crate::analyse::sweep::backward;
use crate::form::{Expr, Form, Op, Step};
use fixedbitset::FixedBitSet;
use std::collections::BTreeSet;
use zx2rs_language::program::Program;
use zx2rs_language::program::constants::constant_word;
use zx2rs_language::program::variables::{Variable, saved};
use zx2rs_language::syntax::{Command, TapeCommand, TapeContent, Type};
use zx2rs_language::tape::{StoredValue, decode_variables};

struct Analysis<'a> {
    graph: &'a Graph,
    /// For each node, the variables that are set once it has succeeded, whatever came before.
    made: Vec<FixedBitSet>,
    is_clear: Vec<bool>,
    /// For each node, the variables that are set on every way from there to a RETURN.
    made_by_return: Vec<FixedBitSet>,
    may_clear: Vec<bool>,
}

pub(super) fn run(Subject { program, plan, .. }: Subject<'_>, form: &mut Form) {
    let (numbering, graph) = (Numbering::of(form), &plan.graph);
    let analysis = Analysis::of(program, graph, form, &numbering);
    let mut arrivals = vec![None; graph.nodes.len()];
    // RUN leaves nothing set, and a program that starts itself has what was saved with it.
    let runs = program.commands().filter_map(|(_, command)| match command {
        Command::Run(line) => line.as_ref().map_or(Some(0), |line| constant_word(program, line)),
        _ => None,
    });
    let autostart = program.image.autostart;
    let start = (
        autostart.unwrap_or(0),
        autostart.map_or(numbering.none(), |_| numbering.set(&saved(program))),
    );
    let starts = runs.map(|line| (line, numbering.none())).chain([start]);
    analysis.spread(
        &mut arrivals,
        starts.filter_map(|(line, set)| Some((program.landing(line)?, set))),
    );
    let others: Vec<_> = graph
        .roots
        .iter()
        .filter(|&&root| arrivals[root].is_none())
        .map(|&root| (root, analysis.hoped_for(root, &arrivals)))
        .collect();
    analysis.spread(&mut arrivals, others);

    let tables = numbering.set(&string_tables(program));
    for function in &plan.functions {
        let set = arrivals[function.head].iter().flat_map(|set| numbering.members(set));
        form.assumed.insert(function.head, set.cloned().collect());
    }
    for (steps, arrival) in form.statements.iter_mut().zip(arrivals) {
        let Some(mut set) = arrival else { continue };
        set.difference_with(&tables);
        for step in steps.iter_mut().filter(|step| !matches!(step, Step::Dim { .. })) {
            for root in step.expressions_mut() {
                root.rewrite(&mut |expression| {
                    if let Some(bit) =
                        expression.variable().and_then(|variable| numbering.bit(variable))
                    {
                        expression.can_fail = !set[bit];
                    }
                });
            }
        }
    }
}

impl<'a> Analysis<'a> {
    fn of(program: &Program, graph: &'a Graph, form: &Form, numbering: &Numbering) -> Self {
        let ids = 0..graph.nodes.len();
        let is_clear: Vec<_> = ids
            .clone()
            .map(|id| {
                id < program.statements.len() && matches!(program.command(id), Command::Clear(_))
            })
            .collect();
        let made_at = |id: NodeId| {
            let (mut made, steps) =
                (numbering.none(), if is_clear[id] { &[] } else { form.steps(id) });
            made.extend(steps.iter().filter_map(|step| numbering.bit(&step.assigned()?)));
            steps
                .iter()
                .flat_map(Step::expressions)
                .for_each(|root| add_reads(root, numbering, &mut made));
            made
        };
        let made: Vec<_> = ids.map(made_at).collect();
        let made_by_return = backward(graph, numbering.all(), |id, later| {
            let mut set = if graph.may_return_at(id) { numbering.none() } else { numbering.all() };
            graph.successors(id).for_each(|next| set.intersect_with(&later[next]));
            graph.callee(id).into_iter().for_each(|callee| set.union_with(&later[callee]));
            set.union_with(&made[id]);
            set
        });
        let may_clear = backward(graph, false, |id, later| {
            is_clear[id] || graph.onward(id).any(|next| later[next])
        });
        Self { graph, made, is_clear, made_by_return, may_clear }
    }

    /// Narrows what is set on arrival at each node, from these starts.
    fn spread(
        &self,
        arrivals: &mut [Option<FixedBitSet>],
        starts: impl IntoIterator<Item = (NodeId, FixedBitSet)>,
    ) {
        let mut pending = BTreeSet::new();
        let arrive = |arrivals: &mut [Option<FixedBitSet>],
                      pending: &mut BTreeSet<_>,
                      id: NodeId,
                      set: &FixedBitSet| {
            if arrivals[id].as_ref().is_none_or(|known| !known.is_subset(set)) {
                arrivals[id].get_or_insert_with(|| set.clone()).intersect_with(set);
                pending.insert(self.graph.order(id));
            }
        };
        starts.into_iter().for_each(|(id, set)| arrive(arrivals, &mut pending, id, &set));
        while let Some((_, id)) = pending.pop_first() {
            let Some(mut set) = arrivals[id].clone() else { continue };
            set.union_with(&self.made[id]);
            if let Some(callee) = self.graph.callee(id) {
                arrive(arrivals, &mut pending, callee, &set);
                set.union_with(&self.made_by_return[callee]);
            }
            if self.is_clear[id]
                || self.graph.callee(id).is_some_and(|callee| self.may_clear[callee])
            {
                set.clear();
            }
            self.graph.successors(id).for_each(|next| arrive(arrivals, &mut pending, next, &set));
        }
    }

    /// What to assume at a root that the run does not start from, such as an error handler, so that
    /// the code that it leads into loses nothing. The runtime checks it before it enters.
    fn hoped_for(&self, root: NodeId, arrivals: &[Option<FixedBitSet>]) -> FixedBitSet {
        let (mut wanted, mut own) = (
            FixedBitSet::with_capacity(self.made[root].len()),
            FixedBitSet::with_capacity(self.made[root].len()),
        );
        let (mut seen, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop().filter(|_| seen.len() < LONGEST_APPROACH) {
            match &arrivals[id] {
                Some(set) => wanted.union_with(set),
                None if seen.insert(id) => {
                    own.union_with(&self.made[id]);
                    pending.extend(self.graph.onward(id));
                }
                None => {}
            }
        }
        wanted.difference_with(&own);
        if pending.is_empty() { wanted } else { FixedBitSet::with_capacity(own.len()) }
    }
}

/// A root that has more statements than this to itself is taken for a program of its own.
const LONGEST_APPROACH: usize = 100;

/// A read that has succeeded shows that its variable is set. An FN may ignore its argument.
fn add_reads(expression: &Expr, numbering: &Numbering, made: &mut FixedBitSet) {
    made.extend(expression.variable().and_then(|variable| numbering.bit(variable)));
    if !matches!(expression.op, Op::Call(_)) {
        expression.operands.iter().for_each(|operand| add_reads(operand, numbering, made));
    }
}

/// The strings that may be arrays of strings, which cannot be read whole.
fn string_tables(program: &Program) -> Vec<Variable> {
    let made = program.commands().filter_map(|(_, command)| match command {
        Command::Dim(name, sizes) if sizes.len() > 1 && name.kind == Type::Text => {
            Some(Variable::array(*name))
        }
        Command::Tape(TapeCommand { content: TapeContent::Array(name), .. }) => {
            Some(Variable::array(*name))
        }
        _ => None,
    });
    let stored = decode_variables(program.machine(), &program.image.variables);
    let is_table = |value: &StoredValue| matches!(value, StoredValue::TextArray { dimensions, .. } if dimensions.len() > 1);
    made.chain(
        stored.iter().filter(|variable| is_table(&variable.value)).filter_map(Variable::saved),
    )
    .collect()
}
