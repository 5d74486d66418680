//! Which variables may yet be read, at each node and as each function returns.

use super::Port;
use crate::analyse::graph::{Action, NodeId};
use crate::form::passes::Numbering;
use crate::form::{Expr, Step};
use fixedbitset::FixedBitSet;
use std::collections::BTreeMap;

pub(super) struct Liveness {
    pub numbering: Numbering,
    /// Those that an FN or an item of DATA reads, which are not followed.
    pub pinned: FixedBitSet,
    /// By node, on arrival.
    pub live: Vec<FixedBitSet>,
    /// By head, those that a caller reads after the function has changed them.
    pub results: BTreeMap<NodeId, FixedBitSet>,
    /// By head, those that may have changed by the time that it returns.
    pub changed: BTreeMap<NodeId, FixedBitSet>,
}

impl Liveness {
    pub fn of(port: &Port) -> Self {
        let numbering = Numbering::of(&port.form);
        let shared = port.form.shared_expressions();
        let empty = || port.routines.keys().map(|&head| (head, numbering.none())).collect();
        let mut own = Self {
            pinned: numbering.set(shared.flat_map(Expr::descendants).filter_map(Expr::variable)),
            live: vec![numbering.none(); port.plan.graph.nodes.len()],
            results: empty(),
            changed: empty(),
            numbering,
        };
        while own.spread_changes(port) {}
        while own.spread_reads(port) {}
        own
    }

    /// The bit of a variable that is followed.
    pub fn bit(&self, expression: &Expr) -> Option<usize> {
        self.numbering.bit(expression.variable()?).filter(|&bit| !self.pinned[bit])
    }

    /// What is live once a node's own steps are done.
    pub fn after(&self, port: &Port, head: NodeId, node: NodeId) -> FixedBitSet {
        let mut live = self.numbering.none();
        match port.plan.graph.nodes[node].action {
            Action::Return => live.union_with(&self.results[&head]),
            Action::Call { callee, next } => {
                if port.plan.returns[callee] {
                    live.extend(self.live[next].difference(&self.changed[&callee]));
                }
                live.union_with(&self.live[callee]);
            }
            _ => {
                port.plan.graph.successors(node).for_each(|next| live.union_with(&self.live[next]))
            }
        }
        live
    }

    /// Takes `live` back over a step, and says whether the step sets something that is never read.
    pub fn pass_back(&self, step: &Step, live: &mut FixedBitSet) -> bool {
        let (mut roots, mut is_dead) = (step.expressions(), false);
        if let Step::Assign { place, value, .. } = step
            && let Some(bit) = self.bit(place)
        {
            is_dead = !live[bit];
            live.remove(bit);
            roots = if is_dead && value.is_pure() { Vec::new() } else { vec![value] };
        }
        live.extend(
            roots.into_iter().flat_map(Expr::descendants).filter_map(|part| self.bit(part)),
        );
        is_dead
    }

    fn spread_changes(&mut self, port: &Port) -> bool {
        let mut has_spread = false;
        for (&head, routine) in port.routines.iter().rev() {
            let mut changed = self.numbering.none();
            for &node in routine.nodes.iter().filter(|&&node| port.plan.returns[node]) {
                changed.extend(port.form.steps(node).iter().filter_map(|step| match step {
                    Step::Assign { place, .. } => self.bit(place.root()),
                    _ => None,
                }));
            }
            let others = routine.callees.iter().chain(&routine.tails);
            others.for_each(|other| changed.union_with(&self.changed[other]));
            has_spread |= self.changed.insert(head, changed.clone()) != Some(changed);
        }
        has_spread
    }

    fn spread_reads(&mut self, port: &Port) -> bool {
        let mut has_spread = false;
        for (&head, routine) in port.routines.iter().rev() {
            let tails = routine.tails.iter().filter(|&&tail| port.plan.returns[tail]);
            let mut wanted = Vec::from_iter(tails.map(|&tail| (tail, self.results[&head].clone())));
            for &node in routine.nodes.iter().rev() {
                let mut live = self.after(port, head, node);
                port.form
                    .steps(node)
                    .iter()
                    .rev()
                    .for_each(|step| _ = self.pass_back(step, &mut live));
                has_spread |= live != self.live[node];
                self.live[node] = live;
                if let Action::Call { callee, next } = port.plan.graph.nodes[node].action {
                    wanted.push((callee, &self.live[next] & &self.changed[&callee]));
                }
            }
            for (other, wanted) in wanted {
                let results = self.results.entry(other).or_default();
                has_spread |= !wanted.is_subset(results);
                results.union_with(&wanted);
            }
        }
        has_spread
    }
}
