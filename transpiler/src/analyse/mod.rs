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

use entries::Entries;
use graph::{Graph, NodeId};
use std::collections::HashMap;
use structure::Item;
use zx2rs_language::program::{Program, StatementId};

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
}

pub(crate) struct Function {
    pub head: NodeId,
    pub body: Vec<Item>,
}

/// `is_merged` says that the program is entered in the middle, by the MERGE that makes it.
pub(crate) fn plan(program: &Program, is_merged: bool) -> Plan {
    let mut graph = Graph::build(program, is_merged);
    let mut pairs = loops::pair(program, &mut graph);
    let calls = calls::classify(program, &mut graph);

    let mut entries = entries::required(program, &graph, &calls);
    let regions = partition::divide(program, &graph, &calls, entries.values().copied());
    for region in &regions {
        entries::add_statement(program, &graph, region.head, &mut entries);
    }
    let exposed = entries::exposed_tests(program, &graph, &entries);
    pairs.retain(|test, _| exposed.contains(test));
    let functions = regions.iter().map(|region| Function {
        head: region.head,
        body: tidy::tidy(&graph, structure::nest(&graph, &calls, region)),
    });
    let functions = functions.collect();
    Plan { functions, checked_tests: pairs, entries, returns: calls.returns, graph }
}
