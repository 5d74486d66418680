//! Splits each variable into webs: the LETs and the reads that can see each other.
//!
//! A listing uses `i` for a dozen unrelated things, and each can have a type and a home of its own.

use super::Port;
use super::liveness::Liveness;
use crate::analyse::graph::{Action, NodeId};
use crate::form::{Expr, Op, Step};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap as HashMap;
use zx2rs_language::program::variables::Variable;

/// Where a variable has a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Point {
    Arrival(NodeId),
    /// As the function with this head returns.
    Return(NodeId),
    /// After a step of a node.
    Set(NodeId, usize),
    /// Everywhere, for a variable that is not followed.
    Pinned,
}

/// Each use of a variable is left as an [`Op::Slot`] that holds a strand, which [`Webs::web`] resolves.
pub(super) struct Webs {
    strands: HashMap<(Point, Variable), usize>,
    pub variables: Vec<Variable>,
    joined: UnionFind<usize>,
}

impl Webs {
    /// Also drops each LET that nothing reads.
    pub fn weave(port: &mut Port, liveness: &Liveness) -> Self {
        let mut webs = Self {
            strands: HashMap::default(),
            variables: Vec::new(),
            joined: UnionFind::new_empty(),
        };
        for (head, nodes) in Vec::from_iter(
            port.routines.iter().map(|(&head, routine)| (head, routine.nodes.clone())),
        ) {
            for &tail in port.routines[&head].tails.iter().filter(|&&tail| port.plan.returns[tail])
            {
                for variable in liveness.numbering.members(&liveness.results[&head]) {
                    webs.join(variable, Point::Return(head), Point::Return(tail));
                }
            }
            for node in nodes {
                drop_dead_steps(port, liveness, head, node);
                let latest = webs.name_steps(&mut port.form.statements[node], liveness, node);
                webs.join_onward(port, liveness, (head, node), &latest);
            }
        }
        port.form.rewrite(|part| {
            if let Op::Variable(variable) = &part.op {
                part.op = Op::Slot(webs.strand(Point::Pinned, variable));
            }
        });
        webs
    }

    pub fn web(&self, strand: usize) -> usize {
        self.joined.find(strand)
    }

    pub fn web_at(&self, point: Point, variable: &Variable) -> Option<usize> {
        self.strands.get(&(point, variable.clone())).map(|&strand| self.web(strand))
    }

    fn strand(&mut self, point: Point, variable: &Variable) -> usize {
        *self.strands.entry((point, variable.clone())).or_insert_with(|| {
            self.variables.push(variable.clone());
            self.joined.new_set()
        })
    }

    fn join(&mut self, variable: &Variable, first: Point, second: Point) {
        let (first, second) = (self.strand(first, variable), self.strand(second, variable));
        self.joined.union(first, second);
    }

    /// Gives where each variable that the steps set was set last.
    fn name_steps(
        &mut self,
        steps: &mut [Step],
        liveness: &Liveness,
        node: NodeId,
    ) -> HashMap<Variable, Point> {
        let mut latest = HashMap::default();
        for (index, step) in steps.iter_mut().enumerate() {
            let set = step.assigned();
            // A place is named last, since the value reads what it held before.
            for (place, root) in step.expressions_mut().into_iter().enumerate().rev() {
                latest.extend(
                    set.clone().filter(|_| place == 0).map(|set| (set, Point::Set(node, index))),
                );
                root.rewrite(&mut |part: &mut Expr| {
                    if let (Op::Variable(variable), Some(_)) = (&part.op, liveness.bit(part)) {
                        let point = latest.get(variable).copied().unwrap_or(Point::Arrival(node));
                        part.op = Op::Slot(self.strand(point, variable));
                    }
                });
            }
        }
        latest
    }

    fn join_onward(
        &mut self,
        port: &Port,
        liveness: &Liveness,
        (head, node): (NodeId, NodeId),
        latest: &HashMap<Variable, Point>,
    ) {
        let here =
            |variable: &Variable| latest.get(variable).copied().unwrap_or(Point::Arrival(node));
        let (graph, numbering) = (&port.plan.graph, &liveness.numbering);
        let callee = graph.callee(node);
        if graph.nodes[node].action == Action::Return {
            for variable in numbering.members(&liveness.results[&head]) {
                self.join(variable, here(variable), Point::Return(head));
            }
        }
        let comes_back = callee.is_none_or(|callee| port.plan.returns[callee]);
        for (next, passed) in
            (graph.successors(node).filter(|_| comes_back).map(|next| (next, callee)))
                .chain(callee.map(|callee| (callee, None)))
        {
            for (bit, variable) in
                liveness.live[next].ones().zip(numbering.members(&liveness.live[next]))
            {
                let changer = passed.filter(|callee| liveness.changed[callee][bit]);
                self.join(
                    variable,
                    changer.map_or(here(variable), Point::Return),
                    Point::Arrival(next),
                );
            }
        }
    }
}

fn drop_dead_steps(port: &mut Port, liveness: &Liveness, head: NodeId, node: NodeId) {
    let mut live = liveness.after(port, head, node);
    let steps = std::mem::take(&mut port.form.statements[node]).into_iter().rev();
    let kept = steps.filter_map(|step| match (liveness.pass_back(&step, &mut live), step) {
        (true, Step::Assign { value, .. }) => (!value.is_pure()).then_some(Step::Operate(value)),
        (_, step) => Some(step),
    });
    port.form.statements[node] = Vec::from_iter(kept).into_iter().rev().collect();
}
