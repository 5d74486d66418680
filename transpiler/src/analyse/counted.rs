//! Finds the FOR loops that can be Rust `for` loops.
//!
//! The iterator borrows the variable, so the body may neither set it nor hand all the variables to
//! something else, as GO SUB, FN, VAL, PEEK and POKE need.

use super::graph::{Action, Graph, NodeId, Test};
use super::structure::Item;
use std::collections::HashSet;
use zx2rs_language::program::Program;
use zx2rs_language::program::variables::{Variable, written_by};
use zx2rs_language::syntax::*;

/// Adds the headers of such loops among `items` to `found`.
pub(super) fn find(program: &Program, graph: &Graph, items: &[Item], found: &mut HashSet<NodeId>) {
    for pair in items.windows(2) {
        if let (&Item::Do(start), Item::While { header, body }) =
            (&pair[0], first_inside_blocks(&pair[1]))
            && let Action::Branch { test: Test::Turn(variable), .. } = graph.nodes[*header].action
            && graph.nodes[*header].statement == start
            && !program.calls_machine_code(start)
            && (Body { program, graph, header: *header, variable }).leaves_alone(body)
        {
            found.insert(*header);
        }
    }
    items.iter().flat_map(Item::parts).for_each(|part| find(program, graph, part, found));
}

fn first_inside_blocks(item: &Item) -> &Item {
    match item {
        Item::Block { body, .. } => body.first().map_or(item, first_inside_blocks),
        _ => item,
    }
}

struct Body<'a> {
    program: &'a Program,
    graph: &'a Graph,
    header: NodeId,
    variable: Letter,
}

impl Body<'_> {
    fn leaves_alone(&self, items: &[Item]) -> bool {
        items.iter().all(|item| {
            let is_harmless = match item {
                Item::Do(node)
                | Item::Exit(node)
                | Item::If { node, .. }
                | Item::Match { node, .. } => self.is_harmless(*node),
                Item::While { header, .. } => self.is_harmless(*header),
                Item::Loop { .. } | Item::Block { .. } | Item::Jump(_) => true,
            };
            is_harmless && item.parts().into_iter().all(|part| self.leaves_alone(part))
        })
    }

    fn is_harmless(&self, node: NodeId) -> bool {
        let vertex = &self.graph.nodes[node];
        let (id, command) = (vertex.statement, self.program.command(vertex.statement));
        let is_own_next = matches!(command, Command::Next(_))
            && vertex.action == Action::Run { next: self.header };
        let sets_variable =
            written_by(command).contains(&Variable::Number(self.variable.to_string()));
        let needs_variables = |node: Node<'_>| match node {
            Node::Number(NumberExpr::Unary(Unary::Peek | Unary::Usr, _) | NumberExpr::Free) => true,
            Node::Number(NumberExpr::OfText(OfText::Val, _)) | Node::Text(TextExpr::Val(_)) => {
                self.program.val_literal(node).is_none()
            }
            _ => node.callee().is_some(),
        };
        match command {
            Command::GoSub(_) | Command::Read(_) | Command::Input(_) | Command::Clear(_) => false,
            Command::Tape(_) | Command::Simple(Simple::Poke, _) => false,
            Command::Data(_) | Command::DefFn(_) => true,
            _ => is_own_next || !sets_variable && !self.program.nodes_of(id).any(needs_variables),
        }
    }
}
