//! From a row of statements to functions with loops and conditions in them.
//!
//! The phases, in order: [`targets`] works out where computed jumps can go, [`link`] makes a
//! [`graph`] of the statements, [`loops`] pairs each NEXT with its FOR, [`calls`] decides which GO SUBs can be Rust
//! calls, [`entries`] says where the runtime comes in, [`partition`] divides the graph into functions, and [`structure`] nests each one.

mod calls;
mod entries;
pub(crate) mod functions;
pub(crate) mod graph;
mod link;
mod loops;
mod partition;
mod reaching;
pub(crate) mod structure;
pub(crate) mod sweep;
mod targets;
mod tidy;

use calls::Calls;
use entries::Entries;
use graph::{Action, Graph, NodeId};
use std::collections::{HashMap, HashSet};
use structure::Item;
use zx2rs_language::program::{Program, StatementId};
use zx2rs_language::syntax::Command;

/// How a program is to be laid out in Rust.
pub(crate) struct Plan {
    pub graph: Graph,
    /// In the order of the listing.
    pub functions: Vec<Function>,
    /// The places that the runtime can enter by number, and their functions' heads.
    pub entries: Entries,
    /// The tests that must check which FOR has their variable, each with the FOR that it expects.
    pub checked_tests: HashMap<NodeId, StatementId>,
    /// For each node, whether a RETURN can follow. Code that cannot return never runs inside a call.
    pub returns: Vec<bool>,
    /// For each node, whether a GO SUB can follow.
    pub calls_later: Vec<bool>,
    /// The calls that can be made again before they return.
    pub recursive_calls: HashSet<NodeId>,
    /// The FOR of each test that has only one.
    pairs: HashMap<NodeId, StatementId>,
    /// The FOR statements, in order.
    loops: Vec<StatementId>,
}

/// How control may come into a program.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// At its start, and wherever its own statements resume.
    Closed,
    /// At any line too, as after a MERGE or by a call from Rust.
    Open,
    /// At its start alone, with no interpreter and no table of entries to fall back on.
    Port,
}

impl Plan {
    /// The FOR statements that a FOR's test or a NEXT can belong to.
    pub fn origins(&self, test: NodeId) -> Vec<StatementId> {
        let vertex = &self.graph.nodes[test];
        match (self.pairs.get(&test), &vertex.action) {
            (Some(&only), _) => vec![only],
            _ if vertex.statement != test => vec![vertex.statement],
            (_, &Action::Branch { yes, .. })
                if let Action::Repeat { bodies, .. } = &self.graph.nodes[yes].action =>
            {
                bodies.iter().map(|&(origin, _)| origin).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A FOR's place among them all, from 1.
    pub fn loop_number(&self, start: StatementId) -> i32 {
        self.loops.partition_point(|&other| other <= start) as i32
    }
}

pub(crate) struct Function {
    pub head: NodeId,
    pub body: Vec<Item>,
}

pub(crate) fn plan(program: &Program, layout: Layout) -> Plan {
    let mut graph = Graph::build(program, layout);
    let pairs = loops::pair(program, &mut graph);
    let calls = calls::classify(program, &mut graph);

    let mut entries = entries::required(program, &graph, &calls);
    let regions = partition::divide(program, &graph, &calls, entries.values().copied());
    for region in &regions {
        entries::add_statement(program, &graph, region.head, &mut entries);
    }
    let exposed = entries::exposed_tests(program, &graph, &entries);
    let mut checked_tests = pairs.clone();
    checked_tests.retain(|test, _| exposed.contains(test));
    let functions = regions.iter().map(|region| Function {
        head: region.head,
        body: tidy::tidy(&graph, structure::nest(&graph, &calls, region)),
    });
    let functions = functions.collect();
    let loops = program
        .commands()
        .filter(|(_, command)| matches!(command, Command::For(_)))
        .map(|(id, _)| id)
        .collect();
    let Calls { returns, calls_later, recursive: recursive_calls, .. } = calls;
    Plan {
        functions,
        checked_tests,
        entries,
        returns,
        calls_later,
        recursive_calls,
        pairs,
        loops,
        graph,
    }
}
