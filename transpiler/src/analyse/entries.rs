//! The places at which the runtime can enter a function, and what must hold there.

use super::calls::{CallKind, Calls};
use super::graph::{Action, Graph, NodeId, Openness};
use super::loops::Pairs;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use zx2rs_language::program::constants::constant;
use zx2rs_language::program::{Position, Program, StatementId};
use zx2rs_language::syntax::{Command, ForHeader, Letter};

pub(crate) type Entries = BTreeMap<Position, NodeId>;

/// For an entry and a variable, the FORs that may have the variable there.
pub(crate) type OpenLoops = BTreeMap<(Position, Letter), Vec<StatementId>>;

/// A loop with fewer turns is over too soon to be worth a function.
const MANY_TURNS: f64 = 500.0;
/// Leaving a FOR out of a fact only keeps the interpreter running a little longer.
const MOST_FORS: usize = 8;

/// The places that must be the heads of functions.
pub(super) fn required(program: &Program, graph: &Graph, calls: &Calls) -> Entries {
    let mut entries = Entries::new();
    for &root in &graph.roots {
        add_statement(program, graph, root, &mut entries);
    }
    let reachable = graph.reachable();
    for &id in &reachable {
        match &graph.nodes[id].action {
            Action::Call { next, .. }
                if calls.kinds[&id] != CallKind::Native && calls.may_return(graph, id) =>
            {
                entries.insert(program.position(graph.nodes[id].statement).following(), *next);
            }
            Action::Repeat { bodies, .. } => {
                entries.extend(
                    bodies
                        .iter()
                        .map(|&(origin, body)| (program.position(origin).following(), body)),
                );
            }
            _ => {}
        }
    }
    if graph.openness != Openness::Closed {
        for head in long_loops(program, graph, calls, &reachable) {
            add_statement(program, graph, head, &mut entries);
        }
    }
    entries
}

/// Makes a node an entry, if the interpreter can stand just before it.
pub(super) fn add_statement(program: &Program, graph: &Graph, node: NodeId, entries: &mut Entries) {
    let own = graph.nodes[node].statement;
    let is_its_next = |&id: &StatementId| {
        matches!(program.command(id), Command::Next(_))
            && graph.nodes[id].action == Action::Run { next: node }
    };
    let statement = match program.command(own) {
        _ if own == node => Some(own),
        Command::For(_) => (own..program.statements.len()).find(is_its_next),
        _ => None,
    };
    // A number that two lines have stands for the first.
    let is_first = |&id: &StatementId| {
        program.line_index_from(program.position(id).line) == program.statements[id].line_index
    };
    if let Some(id) = statement.filter(is_first) {
        entries.entry(program.position(id)).or_insert(node);
    }
}

/// The heads of the outermost loops in which the interpreter could otherwise be left for long.
fn long_loops(
    program: &Program,
    graph: &Graph,
    calls: &Calls,
    reachable: &[NodeId],
) -> Vec<NodeId> {
    let edges = reachable.iter().flat_map(|&id| {
        calls
            .successors(graph, id)
            .into_iter()
            .map(move |next| (NodeIndex::new(id), NodeIndex::new(next)))
    });
    let flow = DiGraph::<(), ()>::from_edges(edges);
    let head = |members: &[NodeIndex]| {
        let inside: HashSet<_> = members.iter().copied().collect();
        let is_way_in = |node: &&NodeIndex| {
            flow.neighbors_directed(**node, petgraph::Incoming).any(|from| !inside.contains(&from))
        };
        let head = members
            .iter()
            .filter(is_way_in)
            .map(|node| node.index())
            .min_by_key(|&id| graph.order(id))?;
        // The FOR of the loop itself stands just before its head.
        let before = flow.neighbors_directed(NodeIndex::new(head), petgraph::Incoming);
        let statements =
            members.iter().copied().chain(before).map(|node| graph.nodes[node.index()].statement);
        let headers = BTreeSet::from_iter(statements).into_iter().filter_map(|id| {
            match program.command(id) {
                Command::For(header) => Some(turns(program, header)),
                _ => None,
            }
        });
        let turns: Vec<_> = headers.collect();
        let is_bounded = !turns.is_empty()
            && turns.iter().all(Option::is_some)
            && members.iter().all(|node| {
                !matches!(program.command(graph.nodes[node.index()].statement), Command::GoTo(_))
            });
        // A subroutine is soon called afresh, so only a loop that is known to be long counts there.
        let is_long = turns.into_iter().flatten().product::<f64>() >= MANY_TURNS
            || !is_bounded && !calls.returns[head];
        is_long.then_some(head)
    };
    kosaraju_scc(&flow)
        .iter()
        .filter(|members| members.len() > 1)
        .filter_map(|members| head(members))
        .collect()
}

fn turns(program: &Program, ForHeader { first, limit, step, .. }: &ForHeader) -> Option<f64> {
    let value = |expression| Some(constant(program, expression)?.to_f64());
    Some(((value(limit)? - value(first)?) / step.as_ref().map_or(Some(1.0), value)? + 1.0).max(1.0))
}

/// A NEXT is compiled for the FORs that it was paired with. So from an entry, each NEXT that can
/// come before a new FOR of its variable narrows down the loops that may be under way.
pub(super) fn open_loops(
    program: &Program,
    graph: &Graph,
    pairs: &Pairs,
    entries: &Entries,
) -> OpenLoops {
    let mut nexts: BTreeMap<Letter, Vec<StatementId>> = BTreeMap::new();
    for (id, command) in program.commands() {
        if let Command::Next(variable) = command {
            nexts.entry(*variable).or_default().push(id);
        }
    }
    let (mut predecessors, mut open) = (vec![Vec::new(); graph.nodes.len()], OpenLoops::new());
    for id in graph.reachable() {
        graph.onward(id).for_each(|next| predecessors[next].push(id));
    }
    for (variable, nexts) in nexts {
        let is_its_for = |id: NodeId| {
            id < program.statements.len()
                && matches!(program.command(id), Command::For(header) if header.variable == variable)
        };
        let mut allowed: Vec<Option<Vec<StatementId>>> = vec![None; graph.nodes.len()];
        let latest = |next| pairs[next][pairs[next].len().saturating_sub(MOST_FORS)..].to_vec();
        let mut pending: Vec<_> = nexts.iter().map(|next| (*next, latest(next))).collect();
        while let Some((id, mut fors)) = pending.pop() {
            if let Some(known) = &allowed[id] {
                fors.retain(|each| known.contains(each));
            }
            if !is_its_for(id) && allowed[id].as_ref().is_none_or(|known| fors.len() < known.len())
            {
                pending.extend(predecessors[id].iter().map(|&before| (before, fors.clone())));
                allowed[id] = Some(fors);
            }
        }
        open.extend(
            entries.iter().filter_map(|(&position, &head)| {
                Some(((position, variable), allowed[head].clone()?))
            }),
        );
    }
    open
}
