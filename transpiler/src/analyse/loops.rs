//! Pairs each NEXT with the FOR statements that can have run last for its variable.
//!
//! This is reaching definitions, one variable at a time, with a summary for each subroutine so that
//! its callers do not see each other's loops. A NEXT that only one FOR reaches becomes a plain jump.

use super::constants::constant;
use super::graph::{Action, Arrival, Exit, Graph, NodeId, Test};
use super::link::skip_targets;
use crate::program::{Program, StatementId};
use fixedbitset::FixedBitSet;
use std::collections::BTreeMap;
use zx2rs_language::number::{Number, passes_limit};
use zx2rs_language::syntax::{Command, ForHeader, Letter};

/// A FOR statement, with the node that tests for a first turn and the start of its body.
#[derive(Clone, Copy)]
struct For {
    statement: StatementId,
    test: NodeId,
    body: NodeId,
}

pub(super) fn pair(program: &Program, graph: &mut Graph) {
    let mut loops: BTreeMap<Letter, Vec<For>> = BTreeMap::new();
    for (statement, command) in program.commands() {
        if let (Command::For(header), &Action::Run { next: test }) =
            (command, &graph.nodes[statement].action)
            && let Action::Branch { yes: body, .. } = graph.nodes[test].action
        {
            loops.entry(header.variable).or_default().push(For { statement, test, body });
        }
    }
    // A loop that is sure to have a turn cannot be skipped, and the analysis is better for knowing it.
    let untested: Vec<_> = loops
        .values()
        .flatten()
        .map(|each| (*each, graph.nodes[each.test].action.clone()))
        .collect();
    for (&variable, fors) in &loops {
        for each in fors.iter().filter(|each| always_enters(program, each.statement)) {
            graph.nodes[each.test].action = Action::Enter { variable, next: each.body };
        }
    }
    // Each new pairing is a new edge, along which other loops may reach further.
    loop {
        let predecessors = graph.predecessors();
        let changes =
            loops.iter().filter(|(variable, fors)| link(graph, &predecessors, **variable, fors));
        if changes.count() == 0 {
            break;
        }
    }
    let nexts = make_plain_jumps(program, graph);
    let skips = skip_targets(program);
    for (each, test) in untested {
        match (nexts.get(&each.statement).map(Vec::as_slice), skips.get(&each.statement)) {
            // FOR and NEXT then ask the same question and have the same two exits, so they share a test.
            (Some([only]), Some(skip)) if only == skip => {
                graph.nodes[each.test].action = test;
                graph.nodes[*only].action = Action::Run { next: each.test };
            }
            // Skipping to the first of several NEXTs is a jump into the loop, which would break it up.
            (Some([_, _, ..]), Some(&skip)) if graph.needs_stretches => {
                let resume = graph.add(each.statement, Action::Exit(Exit::Resume(skip)));
                if let Action::Branch { no, .. } = &mut graph.nodes[each.test].action {
                    *no = resume;
                }
            }
            _ => {}
        }
    }
}

fn always_enters(program: &Program, id: StatementId) -> bool {
    let Command::For(ForHeader { first, limit, step, .. }) = program.command(id) else {
        return false;
    };
    let step = step.as_ref().map_or(Some(Number::whole(1)), |step| constant(program, step));
    match (constant(program, first), constant(program, limit), step) {
        (Some(first), Some(limit), Some(step)) => passes_limit(first, limit, step) == Ok(false),
        _ => false,
    }
}

/// Gives each NEXT of a variable the loops that reach it, and says whether any gained one.
fn link(graph: &mut Graph, predecessors: &[Vec<NodeId>], variable: Letter, fors: &[For]) -> bool {
    let reaching = Reaching { graph, fors }.solve(predecessors);
    let mut has_changed = false;
    for (node, reaching) in graph.nodes.iter_mut().zip(reaching) {
        if let Action::Repeat { variable: own, bodies } = &mut node.action
            && *own == variable
        {
            let found: Vec<_> = reaching
                .ones()
                .filter_map(|index| fors.get(index))
                .map(|each| (each.statement, each.body))
                .collect();
            has_changed |= found.len() > bodies.len();
            *bodies = found;
        }
    }
    has_changed
}

/// Turns each NEXT with a single FOR into a branch to its body. Gives the NEXTs of each such FOR.
fn make_plain_jumps(
    program: &Program,
    graph: &mut Graph,
) -> BTreeMap<StatementId, Vec<StatementId>> {
    let mut nexts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for id in 0..program.statements.len() {
        if let Action::Branch { test: test @ Test::Turn(_), yes, no } = graph.nodes[id].action
            && let Action::Repeat { bodies, .. } = &graph.nodes[yes].action
            && let [(origin, body)] = bodies[..]
        {
            graph.nodes[id].action = Action::Branch { test, yes: body, no };
            nexts.entry(origin).or_default().push(id);
        }
    }
    nexts
}

/// Sets of FOR statements of one variable. The bit after the last means that none has run.
struct Reaching<'a> {
    graph: &'a Graph,
    fors: &'a [For],
}

impl Reaching<'_> {
    /// For each node, the FORs that can have run last on arrival.
    fn solve(&self, predecessors: &[Vec<NodeId>]) -> Vec<FixedBitSet> {
        let summaries = self.summaries(predecessors);
        let (mut sets, mut pending) = (vec![self.empty(); self.graph.nodes.len()], Vec::new());
        for root in &self.graph.roots {
            sets[root.node]
                .insert_range(if root.arrival == Arrival::Run { self.none() } else { 0 }..);
            pending.push(root.node);
        }
        while let Some(id) = pending.pop() {
            let before = sets[id].clone();
            let mut pass = |target: NodeId, set: &FixedBitSet| {
                if !set.is_subset(&sets[target]) {
                    sets[target].union_with(set);
                    pending.push(target);
                }
            };
            match &self.graph.nodes[id].action {
                &Action::Call { callee, next } => {
                    pass(callee, &before);
                    pass(next, &self.then(&before, &summaries[callee]));
                }
                Action::Repeat { bodies, .. } => {
                    for &(origin, body) in bodies {
                        pass(body, &self.defined_by(origin).unwrap_or_else(|| before.clone()));
                    }
                }
                _ => {
                    let after = self.defined_by(id).unwrap_or(before);
                    self.graph.successors(id).into_iter().for_each(|next| pass(next, &after));
                }
            }
        }
        sets
    }

    /// For each node, the FORs that can run last between there and a RETURN. Empty if it cannot return.
    fn summaries(&self, predecessors: &[Vec<NodeId>]) -> Vec<FixedBitSet> {
        let mut sets = vec![self.empty(); self.graph.nodes.len()];
        let mut pending: Vec<_> =
            (0..sets.len()).filter(|&id| self.graph.nodes[id].action == Action::Return).collect();
        while let Some(id) = pending.pop() {
            let mut later = self.empty();
            self.graph.successors(id).into_iter().for_each(|next| later.union_with(&sets[next]));
            let set = match self.graph.nodes[id].action {
                Action::Return => self.only(self.none()),
                Action::Call { callee, .. } if sets[callee].is_clear() => self.empty(),
                Action::Call { callee, .. } => self.then(&sets[callee], &later),
                _ => self.defined_by(id).map_or(later.clone(), |own| self.then(&own, &later)),
            };
            if set != sets[id] {
                sets[id] = set;
                pending.extend(&predecessors[id]);
            }
        }
        sets
    }

    /// What can have run last after `first` and then `second`.
    fn then(&self, first: &FixedBitSet, second: &FixedBitSet) -> FixedBitSet {
        let mut both = second.clone();
        if both.contains(self.none()) {
            both.remove(self.none());
            both.union_with(first);
        }
        both
    }

    fn defined_by(&self, id: NodeId) -> Option<FixedBitSet> {
        self.fors
            .binary_search_by_key(&id, |each| each.statement)
            .ok()
            .map(|index| self.only(index))
    }

    fn none(&self) -> usize {
        self.fors.len()
    }

    fn empty(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.none() + 1)
    }

    fn only(&self, index: usize) -> FixedBitSet {
        let mut set = self.empty();
        set.insert(index);
        set
    }
}
