//! Finds the FOR loops that can be Rust `for` loops.
//!
//! The iterator borrows the variable, so the body may neither set it nor hand all the variables to
//! something else, as GO SUB, FN, VAL, PEEK and POKE need.

use super::Subject;
use crate::analyse::graph::{Action, Graph, NodeId, Test};
use crate::analyse::structure::Item;
use crate::form::{Form, Step};
use std::collections::HashSet;
use zx2rs_language::Machine;
use zx2rs_language::program::StatementId;
use zx2rs_language::program::variables::Variable;
use zx2rs_language::syntax::Letter;

pub(super) fn run(Subject { program, plan, is_marked }: Subject<'_>, form: &mut Form) {
    let mut found = HashSet::new();
    plan.functions.iter().for_each(|function| find(form, &plan.graph, &function.body, &mut found));
    form.counted = found;
    // A ZX81's last report names the line that ran last, so a NEXT that ends the program keeps its marker.
    let last =
        program.statements.len().checked_sub(1).filter(|_| program.machine() == Machine::Zx81);
    for (start, _) in program.skip_targets().into_iter().filter(|&(_, next)| Some(next) == last) {
        if let [Step::For { turns, .. }] = &mut form.statements[start][..] {
            turns.is_whole = false;
        }
    }
    let sweep = |(start, next): (StatementId, StatementId)| {
        let only_calculates = |id| {
            matches!(form.steps(id), [Step::Assign { .. }])
                && !form.effects(id).uses_machine
                && is_marked[id] == (id == start + 1)
        };
        let is_in_line =
            program.statements[start].line_index == program.statements[next].line_index;
        let is_sweep = is_in_line
            && form.is_whole_next(&plan.graph, next)
            && plan.graph.nodes[start].action == plan.graph.nodes[next].action
            && (start + 1..next).all(only_calculates);
        (is_sweep && next > start + 1).then_some(start + 1)
    };
    form.swept = program.skip_targets().into_iter().filter_map(sweep).collect();
}

/// Adds the headers of such loops among `items` to `found`.
fn find(form: &Form, graph: &Graph, items: &[Item], found: &mut HashSet<NodeId>) {
    for pair in items.windows(2) {
        if let (&Item::Do(start), Item::While { header, body }) =
            (&pair[0], pair[1].inside_blocks())
            && let Action::Branch { test: Test::Turn(variable), .. } = graph.nodes[*header].action
            && graph.nodes[*header].statement == start
            && !form.effects(start).runs_machine_code
            && (Body { form, graph, header: *header, variable }).leaves_alone(body)
        {
            found.insert(*header);
        }
    }
    items.iter().flat_map(Item::parts).for_each(|part| find(form, graph, part, found));
}

struct Body<'a> {
    form: &'a Form,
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
        let steps = self.form.steps(vertex.statement);
        let is_own_next =
            matches!(steps, [Step::Next(_)]) && vertex.action == Action::Run { next: self.header };
        let counter = Some(Variable::Number(self.variable.to_string()));
        let needs_variables = self.graph.callee(node).is_some()
            || self.form.effects(vertex.statement).sees_all_variables;
        is_own_next || !needs_variables && steps.iter().all(|step| step.assigned() != counter)
    }
}
